//! Files, pipes and exit statuses.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{PATIENCE, PHIRAL, phiral, root, run};

const MODULE: &str = "; café\ndefine i32 @f(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}\n";

/// Functions that each give the passes some work.
fn many_functions(count: usize) -> String {
    let function = |n: usize| {
        format!(
            "define i32 @f{n}(i1 %c) {{\n  %slot = alloca i32\n  store i32 {n}, ptr %slot\n  br i1 %c, label %a, label %b\n\
             a:\n  store i32 0, ptr %slot\n  br label %b\nb:\n  %v = load i32, ptr %slot\n  ret i32 %v\n}}\n"
        )
    };
    (0..count).map(function).collect()
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        &["opt", "--no-such-option"][..],
        &["opt", "-x", "cobol"],
        &["opt", "--emit=cobol"],
        &["nothing"],
    ] {
        assert!(phiral(arguments, "").failed(2).starts_with("error: "), "{arguments:?}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = phiral(&["opt"], MODULE).ok();
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{MODULE}");
    for saved in [
        MODULE.replace('\n', "\r\n").into_bytes(),
        MODULE.trim_end().as_bytes().to_vec(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into_bytes(),
    ] {
        assert_eq!(phiral(&["opt"], saved).ok(), clean);
    }
    let unmarked = phiral(&["opt"], utf16(MODULE, u16::to_le_bytes)).failed(1);
    assert!(unmarked.contains(": error: expected"), "{unmarked}");
    let latin1 = b"\xef\xbb\xbf; caf\xe9\n@word = constant [1 x i8] c\"\xe9\"\n";
    assert!(phiral(&["opt"], latin1).ok().contains(r#"c"\E9""#));
}

#[test]
fn what_is_not_a_module_gets_a_clear_answer() {
    assert_eq!(phiral(&["opt"], "").ok(), "");
    assert!(phiral(&["opt"], b"BC\xc0\xde\x35\x14").failed(1).contains("llvm-dis"));
    assert!(phiral(&["opt", "."], "").failed(1).contains("directory"));
    assert!(phiral(&["opt", "no-such-file.ll"], "").failed(1).contains("no-such-file.ll"));
}

#[test]
fn an_error_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.ll");
    fs::write(&output, "precious").unwrap();
    phiral(&["opt", "-o", output.to_str().unwrap()], "define oops").failed(1);
    assert_eq!(fs::read_to_string(&output).unwrap(), "precious");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    let nowhere = folder.path().join("no/such/folder.ll");
    assert!(
        phiral(&["opt", "-o", nowhere.to_str().unwrap()], MODULE)
            .failed(1)
            .contains("cannot write")
    );
}

#[test]
#[cfg(unix)]
fn the_output_may_be_the_input_and_keeps_its_link_and_mode() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file.ll"), folder.path().join("link.ll"));
    fs::write(&file, MODULE).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("file.ll", &link).unwrap();
    phiral(&["opt", link.to_str().unwrap(), "-o", link.to_str().unwrap()], "").ok();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), phiral(&["opt"], MODULE).ok());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    assert!(phiral(&["opt", "-o", "/dev/full"], MODULE).failed(1).contains("No space left"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    fs::write(&file, many_functions(1000)).unwrap();
    let mut command = Command::new(PHIRAL);
    let mut child = command
        .arg("opt")
        .arg(file.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
#[cfg(feature = "passes")]
fn the_thread_count_changes_nothing() {
    let input = many_functions(200);
    let with = |threads: &str| {
        let ran = phiral(
            &["opt", "-passes=mem2reg,cse,dce", "--print-changed", "--stats", "-j", threads],
            &input,
        );
        (ran.stderr.clone(), ran.ok())
    };
    assert_eq!(with("1"), with("7"));
}

#[test]
fn a_large_file_is_read_whole_with_any_thread_count() {
    let text = format!("; {}\n{}", "-".repeat(1 << 20), many_functions(3)) + MODULE;
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    fs::write(&file, format!("@first = global i8 1\n{text}")).unwrap();
    let with = |threads| phiral(&["opt", "-j", threads, file.path().to_str().unwrap()], "").ok();
    assert!(with("2").starts_with("@first") && with("2").ends_with("ret i32 %x\n}\n"));
    assert_eq!(with("1"), with("2"));
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_the_old_output_or_the_new_and_no_draft() {
    use std::os::unix::process::ExitStatusExt;
    let (input, folder) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    let text = format!("module asm \"{}\"\n", "x".repeat(1 << 10)).repeat(1 << 12);
    fs::write(&input, &text).unwrap();
    let output = folder.path().join("out.ll");
    let entries = || folder.path().read_dir().unwrap().count();
    // The draft exists only for a moment, so try until the signal has come before the end.
    let is_interrupted = |_| {
        fs::write(&output, "precious").unwrap();
        let mut child = Command::new(PHIRAL)
            .args(["opt", "-x", "ll", "-o"])
            .arg(&output)
            .arg(input.path())
            .spawn()
            .unwrap();
        let mut killer = Command::new("sh");
        killer.args(["-c", "read go; kill -TERM $0", &child.id().to_string()]);
        let mut killer = killer.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let deadline = std::time::Instant::now() + PATIENCE;
        while entries() == 1 && fs::metadata(&output).unwrap().len() < 100 {
            assert!(std::time::Instant::now() < deadline, "nothing was written");
        }
        drop(killer.stdin.take());
        killer.wait().unwrap();
        let status = child.wait().unwrap();
        let left = fs::read_to_string(&output).unwrap();
        assert!(entries() == 1 && (left == text || left == "precious" && !status.success()));
        status.signal().is_some()
    };
    assert!((0..200).any(is_interrupted));
}

#[test]
#[cfg(feature = "passes")]
fn each_part_of_a_split_file_gets_its_reports() {
    let arguments = ["opt", "--split-input-file", "-passes=dce", "--validate", "--stats"];
    let ran = phiral(&arguments, format!("{MODULE}; -----\n{MODULE}"));
    assert_eq!(
        ["validation: ", "Statistics"].map(|title| ran.stderr.matches(title).count()),
        [2, 2]
    );
}

#[test]
fn a_dialect_without_declarations_has_a_reference_page_too() {
    let page = phiral(&["list", "--dialect=mir"], "").ok();
    assert!(page.contains("## `mir.function`\n\nA machine function.\n\n- Attributes: `sym_name`"));
    let page = phiral(&["list", "--dialect=ll"], "").ok();
    assert!(page.contains("## `ll.fence`\n\nOrders memory accesses."));
    assert!(page.contains("- Operands: `callee`, `arguments: any*`"));
}

#[test]
#[cfg(feature = "passes")]
fn the_first_command_of_the_readme_prints_what_it_shows() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let mut blocks = readme.split("```").skip(1).step_by(2);
    let arguments = blocks.next().unwrap().strip_prefix("sh\ncargo run -- ").unwrap();
    let mut command = Command::new(PHIRAL);
    let printed = run(command.current_dir(root()).args(arguments.split_whitespace()), "").ok();
    assert_eq!(Some(printed.as_str()), blocks.next().unwrap().strip_prefix("mlir\n"));
}
