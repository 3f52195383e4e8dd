//! Reading and printing LLVM IR. The files of `tests/canonical` are spelled as LLVM prints them.

use std::fs;

use fastrand::Rng;

use crate::support::{Ran, phiral, root, tool};

fn canonical_files() -> Vec<String> {
    let entries = fs::read_dir(root().join("tests/canonical")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn reprint(text: impl AsRef<[u8]>) -> Ran {
    phiral(&["opt", "-x", "ll", "-"], text)
}

fn without_module_id(text: &str) -> &str {
    text.strip_prefix("; ModuleID = '<stdin>'\n").unwrap_or(text)
}

/// The lines of `text` without comments. No string in it may span lines.
fn code_lines(text: &str) -> Vec<&str> {
    let code = |line| {
        let mut in_string = false;
        let end = str::find(line, |found| {
            in_string ^= found == '"';
            found == ';' && !in_string
        });
        str::trim(&line[..end.unwrap_or(line.len())])
    };
    text.lines().map(code).filter(|line| !line.is_empty()).collect()
}

#[test]
fn llvms_own_text_comes_back_byte_for_byte() {
    for text in canonical_files() {
        assert_eq!(reprint(&text).ok(), text);
    }
}

#[test]
#[ignore = "needs opt-22"]
fn the_canonical_files_are_llvms_own_text() {
    for text in canonical_files() {
        assert_eq!(tool("opt-22", &["-S"], &text).ok(), text);
    }
}

#[test]
fn nothing_is_lost_in_the_generic_form() {
    for text in canonical_files() {
        let generic = phiral(&["opt", "-x", "ll", "--emit=generic", "-"], &text).ok();
        assert_eq!(phiral(&["opt", "-x", "mlir", "--emit=ll", "-"], generic).ok(), text);
    }
}

#[test]
fn layout_does_not_matter() {
    let gaps =
        [" ", "\r\n", "\n\t", "\n\n   ", " ; } \" define {\n", " /* }\ndefine \" ; */ ", "\r"];
    for text in canonical_files() {
        let lines = code_lines(&text);
        let saved = gaps.iter().map(|gap| lines.join(gap));
        for saved in saved.chain([format!("\u{feff}{}", lines.join("\n"))]) {
            assert_eq!(reprint(saved).ok(), without_module_id(&text));
        }
    }
}

#[test]
fn a_string_may_hold_lines_that_look_like_items() {
    let lines = "\n}\n\ndefine void @g() {\n@h = global i8 0\n";
    let module = |text: &str| {
        let body = format!("  call void asm \"{text}\", \"\"()\n  ret void\n");
        format!("module asm \"{text}\"\n\ndefine void @f() {{\n{body}}}\n\n!0 = !{{!\"{text}\"}}\n")
    };
    assert_eq!(reprint(module(lines)).ok(), module(&lines.replace('\n', "\\0A")));
}

#[test]
fn a_comment_that_never_ends_is_one_mistake() {
    let errors = reprint("@g = /* global i8 0\n".repeat(1000)).failed(1);
    assert!(errors.starts_with("<stdin>:1:6: error: this comment has no `*/`"), "{errors}");
    assert_eq!(errors.matches("error").count(), 1);
}

#[test]
fn long_runs_of_items_keep_their_order() {
    let globals = (0..3000).map(|n| format!("@g{n} = global i32 {n}\n"));
    let nodes = (0..3000).map(|n| format!("!{n} = !{{ptr @g{n}, !{}}}\n", (n + 1) % 3000));
    let text: String = globals.chain(["\n".to_owned()]).chain(nodes).collect();
    assert_eq!(reprint(&text).ok(), text);
}

#[test]
fn damaged_text_is_refused_or_reads_back_the_same() {
    let (files, mut random, mut accepted) = (canonical_files(), Rng::with_seed(22), 0);
    for _ in 0..200 {
        let file = random.choice(&files).unwrap();
        let mut words: Vec<_> = file.split_inclusive([' ', '\n', '(']).collect();
        let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
        match random.u8(..4) {
            0 => words.truncate(at),
            1 => words.insert(at, other),
            2 => words[at] = other,
            _ => words[at] = "",
        }
        let ran = reprint(words.concat());
        if ran.status == Some(0) {
            accepted += 1;
            assert_eq!(code_lines(&reprint(&ran.stdout).ok()), code_lines(&ran.stdout));
        } else {
            let errors = ran.failed(1);
            assert!(errors.starts_with("<stdin>:") && !errors.contains("panic"), "{errors}");
        }
    }
    assert!((10..190).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn nesting_has_a_limit() {
    let nestings = [
        ("@g = external global ", "{ ", "i8", " }"),
        ("@g = external global ", "[1 x ", "i8", "]"),
        ("@g = global ptr ", "getelementptr (i8, ptr ", "null", ", i64 1)"),
        ("!0 = ", "!{", "null", "}"),
        ("^0 = gv: ", "(", "1", ")"),
    ];
    for (start, open, inside, close) in nestings {
        let nested =
            |depth| format!("{start}{}{inside}{}\n", open.repeat(depth), close.repeat(depth));
        assert_eq!(reprint(nested(250)).ok(), nested(250));
        for depth in [300, 100_000] {
            assert!(reprint(nested(depth)).failed(1).contains("limit"), "{open} {depth}");
        }
    }
}

#[test]
fn aliases_cannot_get_around_the_limits() {
    for body in ["[1 x %a]", "[1 x { %a, %a }]"] {
        let alias = |n| format!("%a{} = type {}\n", n + 1, body.replace("%a", &format!("%a{n}")));
        let text = format!("%a0 = type i8\n{}", (0..400).map(alias).collect::<String>());
        assert!(reprint(text).failed(1).contains("limit"));
    }
}

#[test]
#[ignore = "needs opt-22"]
fn floats_are_spelled_as_llvm_spells_them() {
    let mut random = Rng::with_seed(754);
    let mut text = String::new();
    for n in 0..3000 {
        let most = 10_u32.pow(random.u32(1..8));
        let (digits, exponent) = (random.u32(..most), random.i32(-320..300) / random.i32(1..40));
        text += &format!("@d{n} = global double {digits}.0e{exponent}\n");
        let narrow = f64::from(f32::from_bits(random.u32(..) & !0xf_ffff)).to_bits();
        text += &format!("@f{n} = global float 0x{narrow:016X}\n");
    }
    let theirs = tool("opt-22", &["-S"], &text).ok();
    assert_eq!(code_lines(&reprint(text).ok()), code_lines(&theirs)[1..]);
}
