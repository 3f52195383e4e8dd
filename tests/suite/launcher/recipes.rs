//! The book's recipes, run as they are printed.

use std::path::Path;

use super::Project;
use crate::support::{PHIRAL, root, run};

fn follow(recipe: &str, program: &str) {
    let project = Project::new();
    for file in root().join("book/src/builds").read_dir().unwrap() {
        project.copy(file.unwrap().path().to_str().unwrap());
    }
    let ours = Path::new(PHIRAL).with_file_name("");
    let path = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&path))).unwrap();
    run(project.command(&format!("sh -e {recipe}")).env("PATH", path), "").ok();
    assert_eq!(project.run(program).ok(), "hello\n");
    assert!(
        project.path("cache/units").read_dir().unwrap().next().is_some(),
        "the launcher never ran"
    );
}

#[test]
#[ignore = "needs clang-22 and make"]
fn make() {
    follow("make.sh", "./hello");
}

#[test]
#[ignore = "needs clang-22 and CMake"]
fn cmake() {
    follow("cmake.sh", "./build/hello");
}

#[test]
#[ignore = "needs clang-22, Meson and Ninja"]
fn meson() {
    follow("meson.sh", "./build/hello");
}
