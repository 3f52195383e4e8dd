//! Replays the dialect tutorial, chapter by chapter, in a folder outside the checkout.
//! `tests/tutorial/README.md` says what a chapter's files mean.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use crate::support::{PHIRAL, Ran, root, run, scratch_target};

/// Four rows of Pascal's triangle modulo two, and how many cells live in them.
fn mixed_output() -> String {
    let row = |live: &str| format!("{live:.>64}\n");
    ["#", "##", "#...#", "##......##"].map(row).concat() + "9\n"
}

/// The reader's folder.
struct Project {
    folder: tempfile::TempDir,
    has_tools: bool,
    /// Every project builds its library at the same path.
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    fn after_all_chapters(has_tools: bool) -> Self {
        static TARGET: Mutex<()> = Mutex::new(());
        let _turn = TARGET.lock().unwrap_or_else(PoisonError::into_inner);
        let project = Self { folder: tempfile::tempdir().unwrap(), has_tools, _turn };
        // The tests of `phiral new` build there too, so the sdk is compiled once.
        let target = scratch_target("new");
        fs::create_dir_all(&target).unwrap();
        std::os::unix::fs::symlink(target, project.folder.path().join("target")).unwrap();
        let chapters = entries(&root().join("tests/tutorial"));
        chapters.iter().filter(|it| it.is_dir()).for_each(|chapter| project.follow(chapter));
        project
    }

    fn follow(&self, chapter: &Path) {
        let is_transcript = |path: &PathBuf| path.extension() == Some("console".as_ref());
        let (transcripts, files): (Vec<_>, Vec<_>) =
            files_under(chapter).into_iter().partition(is_transcript);
        let (early, late): (Vec<_>, Vec<_>) = transcripts
            .iter()
            .filter(|it| self.has_tools || !name(it).ends_with(".tools.console"))
            .partition(|it| name(it).starts_with("0-"));
        early.into_iter().for_each(|transcript| self.replay(transcript));
        for file in files {
            let place = self.folder.path().join(file.strip_prefix(chapter).unwrap());
            write(&place, &fs::read_to_string(&file).unwrap());
        }
        late.into_iter().for_each(|transcript| self.replay(transcript));
    }

    fn replay(&self, transcript: &Path) {
        let (expected, mut actual) = (fs::read_to_string(transcript).unwrap(), String::new());
        let home = self.folder.path().canonicalize().unwrap();
        let home = home.to_str().unwrap();
        for command in expected.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let ran = self.shell(&format!("exec 2>&1; {command}"));
            write!(actual, "$ {command}\n{}", ran.stdout.replace(home, "~/cells")).unwrap();
            if let Some(status) = Some(ran.status.expect(command)).filter(|&it| it != 0) {
                writeln!(actual, "[exit status {status}]").unwrap();
            }
        }
        if env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(transcript, actual).unwrap();
        } else {
            assert!(actual == expected, "{} is now:\n{actual}", transcript.display());
        }
    }

    fn shell(&self, command: &str) -> Ran {
        let own = [PHIRAL, env!("CARGO")].map(|it| Path::new(it).parent().unwrap().to_owned());
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(own.into_iter().chain(env::split_paths(&others))).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(&self.folder).env("PATH", path);
        shell.env("CARGO_NET_OFFLINE", "true").env("CARGO_TARGET_DIR", scratch_target("new"));
        run(shell.env_remove("UPDATE_EXPECT"), "")
    }
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(folder.read_dir().unwrap().map(|it| it.unwrap().path()));
    entries.sort();
    entries
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(path).iter().flat_map(|it| files_under(it)).collect(),
        false => vec![path.to_owned()],
    }
}

/// Does with a chapter's file what the reader would.
fn write(place: &Path, text: &str) {
    let edited = place.with_extension("");
    let old = || fs::read_to_string(&edited).unwrap();
    fs::create_dir_all(place.parent().unwrap()).unwrap();
    match place.extension().and_then(|it| it.to_str()) {
        Some("more") => fs::write(&edited, format!("{}\n{text}", old())),
        Some("diff") => fs::write(&edited, text.split("@@\n").fold(old(), changed)),
        _ => fs::write(place, text),
    }
    .unwrap();
}

fn changed(text: String, hunk: &str) -> String {
    let without = |mark: char| -> String {
        let lines = hunk.split_inclusive('\n').filter(|line| !line.starts_with(mark));
        lines.map(|line| &line[1..]).collect()
    };
    let (old, new) = (without('+'), without('-'));
    assert_eq!(text.matches(&old).count(), 1, "this must fit one place:\n{hunk}");
    text.replace(&old, &new)
}

const LOWER_MIXED: &str = "./cellc opt mixed.mlir -passes=lower-to-ll --emit=ll -o mixed.ll";

#[test]
fn each_chapter_prints_what_the_book_shows() {
    let project = Project::after_all_chapters(false);
    assert_eq!(project.shell("./cellc run mixed.mlir").ok(), mixed_output());
    project.shell(LOWER_MIXED).ok();
    assert_eq!(project.shell("phiral run -x ll < mixed.ll").ok(), mixed_output());
}

#[test]
#[ignore = "needs z3, clang-22 and llvm-symbolizer-22"]
fn so_do_the_proofs_and_the_executables_which_may_mix_dialects() {
    let project = Project::after_all_chapters(true);
    project.shell(LOWER_MIXED).ok();
    project.shell("clang-22 -O2 mixed.ll -o mixed").ok();
    assert_eq!(project.shell("./mixed").ok(), mixed_output());
    for program in ["mixed", "chaos"] {
        let interpreted = project.shell(&format!("./cellc run {program}.mlir")).ok();
        assert_eq!(project.shell(&format!("./{program}")).ok(), interpreted);
    }
}
