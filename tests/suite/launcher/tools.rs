//! Bitcode, and `llvm(..)` in a pipeline.

use super::Project;

const ANSWER: &str = "define i32 @main() {\n  %slot = alloca i32\n  store i32 42, ptr %slot\n  \
    %value = load i32, ptr %slot\n  ret i32 %value\n}\n";

#[test]
fn a_missing_tool_is_named_and_no_file_is_made() {
    let project = Project::with("a.ll", ANSWER);
    let without_path =
        crate::support::run(project.command("phiral opt a.ll -o a.bc").env("PATH", ""), "");
    assert!(without_path.failed(1).contains("cannot find LLVM's `llvm-as`: install"));
    let named = project.run("phiral opt --llvm-tools=temporary -passes=llvm(sroa) a.ll -o a.bc");
    assert!(named.failed(1).contains("has no `opt`"));
    assert!(!project.path("a.bc").exists());
}

#[test]
#[ignore = "needs llvm-22"]
fn bitcode_goes_in_and_out() {
    let project = Project::with("a.ll", ANSWER);
    project.run("phiral opt -passes=mem2reg a.ll -o a.bc").ok();
    assert!(project.read("a.bc").starts_with(b"BC\xc0\xde"));
    assert!(project.run("phiral opt a.bc").ok().contains("ret i32 42"));
    assert!(project.run("phiral analyze a.bc").ok().contains("main"));
    assert_eq!(project.run("phiral run a.bc").status, Some(42));
    project.run("phiral opt --emit=generic a.ll -o generic.bc").failed(1);
    assert!(!project.path("generic.bc").exists());
}

#[test]
#[ignore = "needs opt-22"]
fn llvms_passes_run_among_ours() {
    let project = Project::with("a.ll", ANSWER);
    assert!(
        project
            .run("phiral opt -passes=cse,llvm(default<O2>),dce a.ll")
            .ok()
            .contains("ret i32 42")
    );
    assert!(project.run("phiral opt -passes=llvm(nonsense) a.ll").failed(1).contains("nonsense"));
}
