//! Whatever happens to a build or its cache, the object is right.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Project, many_functions};
use crate::support::{PATIENCE, PHIRAL};

const CC: &str = "phiral cc --incremental --units=8 --remarks --stats";
const BUILD: &str = "clang-22 -O1 -c a.c";

/// A project with an empty cache, and the object that a cold build gives.
fn project_and_object() -> (Project, Vec<u8>) {
    let project = Project::with("a.c", &many_functions(48));
    assert_eq!(project.counts(&format!("{CC} {BUILD}")), (0, 8));
    let object = project.read("a.o");
    fs::remove_dir_all(project.path("cache")).unwrap();
    fs::remove_file(project.path("a.o")).unwrap();
    (project, object)
}

fn entries(project: &Project) -> Vec<PathBuf> {
    let list =
        |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|it| it.unwrap().path());
    list(project.path("cache/units")).flat_map(list).collect()
}

/// Writes `./spy`, a clang that runs the shell's `around_unit` in place of compiling a unit. There,
/// `compile` does the real work.
fn write_spy(project: &Project, around_unit: &str) {
    let script = format!(
        r#"#!/bin/bash
arguments=("$@")
compile() {{ clang-22 "${{arguments[@]}}"; }}
case "$*" in
  -###*) compile 2>&1 | sed 's|^ "[^"]*" "-cc1"| "./spy" "-cc1"|' >&2 ;;
  *"-x ir -") {around_unit} ;;
  *) compile ;;
esac
"#
    );
    // A file that this process has written could still be open in another test's child.
    project.write("spy.txt", &script);
    project.run("install -m 755 spy.txt spy").ok();
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn a_build_that_is_killed_midway_does_no_harm() {
    let (project, object) = project_and_object();
    write_spy(
        &project,
        "echo >> started; [ $(wc -l < started) = 4 ] && echo $$ > stuck && exec sleep 600; compile",
    );
    let line = format!("{CC} -j1 ./spy -O1 -c a.c");
    for (name, number) in [("TERM", 15), ("KILL", 9)] {
        let mut build = project.command(&line).spawn().unwrap();
        let start = Instant::now();
        let stuck = loop {
            match fs::read_to_string(project.path("stuck")) {
                Ok(id) if id.ends_with('\n') => break id,
                _ => assert!(start.elapsed() < PATIENCE),
            }
            std::thread::sleep(Duration::from_millis(20));
        };
        let kill =
            |what: String| project.command("bash -c").arg(format!("kill {what}")).output().unwrap();
        kill(format!("-{name} {}", build.id()));
        assert_eq!(build.wait().unwrap().signal(), Some(number));
        if name == "TERM" {
            assert!(!project.has_temporary_files());
            assert!(!kill(format!("-0 {stuck}")).status.success(), "the compiler still runs");
        } else {
            kill(stuck);
        }
        assert!(!project.path("a.o").exists());
        assert_eq!(project.counts(&line), (3, 5));
        assert!(project.read("a.o") == object);
        project.run("rm -r cache started stuck a.o").ok();
    }
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn a_damaged_cache_is_mended() {
    let (project, object) = project_and_object();
    project.counts(&format!("{CC} {BUILD}"));
    let entries = entries(&project);
    let mut flipped = fs::read(&entries[0]).unwrap();
    flipped[200] ^= 1;
    fs::write(&entries[0], &flipped).unwrap();
    fs::write(&entries[1], &fs::read(&entries[1]).unwrap()[..300]).unwrap();
    fs::write(&entries[2], "").unwrap();
    fs::copy(&entries[4], &entries[3]).unwrap();
    assert_eq!(project.counts(&format!("{CC} {BUILD}")), (4, 4));
    assert!(project.read("a.o") == object);
    assert_eq!(project.counts(&format!("{CC} {BUILD}")), (8, 0));
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let (project, object) = project_and_object();
    project.write("cache", "a file is in the way");
    assert!(
        project.run(&format!("{CC} {BUILD}")).stderr.contains("warning: compiling without a cache")
    );
    assert!(project.read("a.o") == object);
    assert!(project.run(&format!("{CC} {BUILD} -o /dev/full")).failed(1).contains("cannot write"));
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn eight_builds_share_one_small_private_cache() {
    let (project, object) = project_and_object();
    let build = |n: usize| {
        project.counts(&format!("{CC} --cache-size={} {BUILD} -o {n}.o", ["48kB", "1GB"][n % 2]))
    };
    std::thread::scope(|scope| (0..8).for_each(|n| drop(scope.spawn(move || build(n)))));
    assert!((0..8).all(|n| project.read(&format!("{n}.o")) == object));
    assert_eq!(project.path("cache/units").metadata().unwrap().permissions().mode() & 0o777, 0o700);

    fs::remove_dir_all(project.path("cache")).unwrap();
    project.counts(&format!("{CC} --cache-size=8kB {BUILD}"));
    assert!(entries(&project).iter().map(|it| it.metadata().unwrap().len()).sum::<u64>() <= 8000);
}

#[test]
#[ignore = "needs clang-22, lld-22 and make"]
fn makes_jobserver_sets_how_many_compilers_run() {
    let project = Project::with("a.c", &many_functions(48));
    write_spy(
        &project,
        "touch running/$$; sleep 0.2; ls running | wc -l >> seen; compile; rm running/$$",
    );
    project.write(
        "Makefile",
        &format!("all:\n\t+'{PHIRAL}' cc --incremental --units=8 ./spy -c a.c\n"),
    );
    project.run("mkdir running").ok();
    let made = project.run("make -j3");
    // make complains if a token is not handed back.
    assert_eq!((made.status, made.stderr.as_str()), (Some(0), ""));
    let seen = String::from_utf8(project.read("seen")).unwrap();
    assert!(matches!(seen.lines().max(), Some("2" | "3")), "{seen}");
}
