//! `phiral opt --watch`, with the ways in which editors and build tools write files.
#![cfg(feature = "passes")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{PATIENCE, PHIRAL, compile_c, root};

fn module(constant: i32) -> String {
    format!(
        "define i32 @f(i32 %x) {{\n  %y = add i32 {constant}, %x\n  ret i32 %y\n}}\n\ndefine void @g() {{\n  ret void\n}}\n"
    )
}

struct Watch {
    child: Child,
    lines: Receiver<String>,
    folder: tempfile::TempDir,
}

impl Watch {
    fn start(folder: tempfile::TempDir, arguments: &[&str]) -> Self {
        fs::write(folder.path().join("in.ll"), module(1)).unwrap();
        let mut command = Command::new(PHIRAL);
        command
            .current_dir(&folder)
            .args(["opt", "--watch", "in.ll", "-o", "out.ll"])
            .args(arguments);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let watch = Self { child, lines, folder };
        assert!(watch.next().contains("reused 0 of 2"));
        watch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Replaces a file at one stroke, as most editors do.
    fn save(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path("draft"), text).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    /// All that it says, up to the end of the next attempt.
    fn next(&self) -> String {
        let mut said = String::new();
        while !said
            .lines()
            .any(|line| line.starts_with("rebuilt") || line.starts_with("not rebuilt"))
        {
            said += &(self.lines.recv_timeout(PATIENCE).expect(&said) + "\n");
        }
        said
    }

    fn output(&self) -> String {
        fs::read_to_string(self.path("out.ll")).unwrap()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_follows_saves_and_outlives_errors() {
    let watch = Watch::start(tempfile::tempdir().unwrap(), &["-passes=dce"]);
    watch.save("in.ll", module(2));
    assert!(watch.next().contains("reused 1 of 2"));
    assert!(watch.output().contains("add i32 2"));

    fs::write(watch.path("in.ll"), module(3).replace("ret i32 %y", "ret i32 %z")).unwrap();
    assert!(watch.next().starts_with("in.ll:3:11: error: `%z` is not defined"));
    assert!(watch.output().contains("add i32 2"));

    fs::remove_file(watch.path("in.ll")).unwrap();
    assert!(watch.next().contains("cannot read"));
    fs::write(watch.path("in.ll"), module(4)).unwrap();
    assert!(watch.next().starts_with("rebuilt"));
    assert!(watch.output().contains("add i32 4"));
}

#[test]
#[cfg(target_os = "linux")]
fn it_does_not_build_a_file_that_is_truncated_and_not_yet_filled() {
    let watch = Watch::start(tempfile::tempdir().unwrap(), &[]);
    let mut file = fs::File::create(watch.path("in.ll")).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    file.write_all(module(5).as_bytes()).unwrap();
    drop(file);
    assert!(watch.next().contains("reused 1 of 2"));
    assert!(watch.output().contains("add i32 5"));
}

#[test]
fn it_loads_a_rebuilt_plugin_but_not_half_of_one() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let source = fs::read_to_string(root().join("tests/c/swap.c")).unwrap();
    let build = |source: &str| {
        fs::write(elsewhere.path().join("swap.c"), source).unwrap();
        fs::read(compile_c(&elsewhere.path().join("swap.c"), elsewhere.path(), &[])).unwrap()
    };
    let (idle, working) =
        (build(&source.replace("&& !is_constant", "&& is_constant")), build(&source));
    fs::write(folder.path().join("plugin.so"), idle).unwrap();
    let watch = Watch::start(folder, &["--load-pass-plugin=plugin.so", "-passes=swap"]);
    assert!(watch.output().contains("add i32 1, %x"));

    fs::write(watch.path("plugin.so"), &working[..working.len() / 2]).unwrap();
    assert!(watch.next().contains("truncated"));
    fs::write(watch.path("plugin.so"), working).unwrap();
    assert!(watch.next().starts_with("rebuilt"));
    assert!(watch.output().contains("add i32 %x, 1"));
}

/// Builds `tests/c/misbehave.c` as `name`, with a pass that does `action`.
fn build_pass(folder: &Path, name: &str, action: &str) {
    let elsewhere = tempfile::tempdir().unwrap();
    let flag = format!("-DACTION={action}");
    let built = compile_c(&root().join("tests/c/misbehave.c"), elsewhere.path(), &[&flag]);
    fs::copy(built, folder.join("draft")).unwrap();
    fs::rename(folder.join("draft"), folder.join(name)).unwrap();
}

fn watch_with_a_pass() -> Watch {
    let folder = tempfile::tempdir().unwrap();
    build_pass(folder.path(), "plugin.so", "");
    Watch::start(folder, &["--load-pass-plugin=plugin.so", "-passes=misbehave"])
}

#[test]
fn a_plugin_that_was_rebuilt_while_the_input_was_away_is_loaded() {
    let watch = watch_with_a_pass();
    fs::remove_file(watch.path("in.ll")).unwrap();
    assert!(watch.next().contains("cannot read"));
    build_pass(watch.folder.path(), "plugin.so", r#"say("new code")"#);
    assert!(watch.next().contains("cannot read"));
    fs::write(watch.path("in.ll"), module(2)).unwrap();
    assert!(watch.next().contains("new code"));
}

#[test]
#[cfg(unix)]
fn it_gives_up_on_a_pass_that_never_ends() {
    let watch = watch_with_a_pass();
    build_pass(watch.folder.path(), "plugin.so", r#"say("stuck"); for (;;) pause()"#);
    assert_eq!(watch.lines.recv_timeout(PATIENCE).unwrap(), "stuck");
    build_pass(watch.folder.path(), "plugin.so", r#"say("mended")"#);
    let said = watch.next();
    assert!(said.contains("starting afresh") && said.contains("mended"), "{said}");
    fs::write(watch.path("in.ll"), module(2)).unwrap();
    assert!(watch.next().contains("reused 1 of 2"));
}

#[test]
fn a_new_symbol_rebuilds_only_what_had_asked_for_it() {
    let watch = Watch::start(tempfile::tempdir().unwrap(), &[]);
    let save = |head: &str| {
        let caller = "define void @h() {\n  call void @g()\n  ret void\n}\n";
        watch.save("in.ll", format!("{head}\n{}{caller}", module(1)));
        watch.next()
    };
    save("@a = global i8 0");
    assert!(save("@b = global i8 0").contains("reused 3 of 4"));
    // The functions had asked for a layout, and found none.
    save("target datalayout = \"P1\"");
    assert!(watch.output().contains("call addrspace(1) void @g()"));
}

#[test]
fn a_dialect_file_is_loaded_again_when_it_or_the_project_changes() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("phiral.toml"), "dialects = []").unwrap();
    let watch = Watch::start(folder, &[]);
    fs::write(watch.path("mine.pest"), "//! dialect mine\n/// op a\n").unwrap();
    fs::write(watch.path("phiral.toml"), "dialects = [\"mine.pest\"]").unwrap();
    assert!(watch.next().contains("reused 0 of 2"));
    fs::write(watch.path("mine.pest"), "//! dialect mine\n/// op a; puer\n").unwrap();
    assert!(watch.next().contains("mine.pest:2:11: error:"));
    fs::write(watch.path("mine.pest"), "//! dialect mine\n/// op a; pure\n").unwrap();
    assert!(watch.next().starts_with("rebuilt"));
}

#[test]
#[cfg(unix)]
fn it_starts_afresh_once_old_versions_have_left_much_behind() {
    let watch = Watch::start(tempfile::tempdir().unwrap(), &[]);
    let filler = "x".repeat(2 << 20);
    let is_cold = |take: i32| {
        let text = format!("@a = global i8 0, section \"{take}{filler}\"\n\n{}", module(1));
        watch.save("in.ll", &text);
        let said = watch.next();
        assert!(watch.output() == text, "{said}");
        said.contains("reused 0 of")
    };
    assert!((1..30).position(is_cold).is_some_and(|warm_builds| warm_builds > 10));
}

#[test]
fn a_rule_file_is_loaded_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let rule = |after: &str| format!("dialect ll\nrule r\n%r = add $T %x, 1\nto %r = {after}\n");
    fs::write(folder.path().join("mine.rules"), rule("sub $T %x, -1")).unwrap();
    let watch = Watch::start(folder, &["--load-rules=mine.rules", "-passes=mine"]);
    assert!(watch.output().contains("%y = sub i32 %x, -1"));
    let save = |text: String| {
        watch.save("mine.rules", text);
        watch.next()
    };
    assert!(save(rule("%y")).contains("mine.rules:4:9: error:"));
    assert!(save(rule("xor $T %x, 1")).starts_with("rebuilt"));
    assert!(watch.output().contains("%y = xor i32 %x, 1"));
}
