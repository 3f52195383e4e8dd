//! With passes inside it, clang still does all else as it does alone.

use super::{Project, SUM};
use crate::support::run;

const CC: &str = "phiral cc -passes=mem2reg,dce";

#[test]
fn a_compiler_that_is_not_clang_is_refused() {
    let project = Project::with("a.c", SUM);
    assert!(project.run(&format!("{CC} true -c a.c")).failed(1).contains("`true` is not clang"));
    assert!(
        project
            .run(&format!("{CC} no-such-cc -c a.c"))
            .failed(1)
            .contains("cannot run `no-such-cc`")
    );
    assert!(project.run("phiral cc -passes=nothing true").failed(2).contains("unknown pass"));
    assert!(!project.has_temporary_files());
}

#[test]
#[ignore = "needs clang-22"]
fn passes_run_wherever_code_is_made() {
    let project = Project::with("a.c", SUM);
    project.run("clang-22 -S -emit-llvm -Xclang -disable-O0-optnone a.c -o given.ll").ok();
    for (input, flags) in
        [("a.c", ""), ("given.ll", ""), ("a.c", "-save-temps"), ("a.c", "-flto=thin -g")]
    {
        let ir = project.run(&format!("{CC} clang-22 {flags} -S -emit-llvm {input} -o -")).ok();
        assert!(ir.contains(" = phi ") && !ir.contains("alloca"), "{flags}: {ir}");
    }
    let piped = run(&mut project.command(&format!("{CC} clang-22 -x c - -S -emit-llvm -o -")), SUM);
    assert!(piped.ok().contains(" = phi "));
    assert!(!project.has_temporary_files());
}

#[test]
#[ignore = "needs clang-22, lld-22 and the sanitizers' runtime"]
fn programs_build_with_the_usual_flags() {
    let project = Project::with("a.c", SUM);
    project.write("b.c", "int unused(void) { return 1; }\n");
    project.write("flags", "a.c \"b.c\" -o program");
    let modes = [
        "-O2 -g -fPIC",
        "-O1 -flto -fuse-ld=lld",
        "-O2 -flto=thin -fuse-ld=lld",
        "-O1 -fsanitize=address,undefined",
        "-fno-integrated-as -save-temps",
        "-O1 --coverage -g -gsplit-dwarf",
    ];
    for flags in modes {
        project.run(&format!("{CC} clang-22 {flags} @flags")).ok();
        assert_eq!(
            run(project.command("./program").env("ASAN_OPTIONS", "detect_leaks=0"), "").ok(),
            "10\n"
        );
    }
    let cross = project.run(&format!("{CC} clang-22 --target=aarch64-none-elf -S b.c -o -")).ok();
    assert!(cross.contains("w0, #1"), "{cross}");
}

#[test]
#[ignore = "needs clang-22"]
fn messages_status_and_side_files_are_the_compilers() {
    let project = Project::with("a$(b);c.c", SUM);
    project.write("bad.c", "int f(void) { return missing; }\n");
    project.write("warns.c", "int f(void); int main(void) { int unused; return f(); }\n");
    project.write("assembly.c", "void f(void) {\n  __asm__(\"nonsense\");\n}\n");
    let lines = [
        "--version",
        "-dumpmachine",
        "-E warns.c",
        "-c bad.c warns.c -Wall -lm",
        "-c bad.c -fcolor-diagnostics",
        "-c assembly.c",
        "-c absent.c",
        "-c warns.c --no-such-flag",
        "-c a$(b);c.c -MD -MP -MF a.d -MJ a.json -passes -o a.o",
        "-c a$(b);c.c -MD -MP -MF a.d -MJ a.json -o a.o",
    ];
    for line in lines {
        let outcome = |launcher: &str| {
            project.write("bad.o", "old");
            let ran = project.run(&format!("{launcher} clang-22 {line}"));
            let files = ["bad.o", "warns.o", "a.d", "a.json"].map(|name| {
                let found = std::fs::read(project.path(name)).ok();
                let _ = std::fs::remove_file(project.path(name));
                found.map(|bytes| if name.ends_with(".o") { Vec::new() } else { bytes })
            });
            (ran.status, ran.stdout, ran.stderr, files)
        };
        assert_eq!(outcome(CC), outcome(""), "{line}");
    }
    let recorded =
        project.run(&format!("{CC} clang-22 -frecord-command-line -S warns.c -o -")).ok();
    assert!(recorded.contains("clang -frecord-command-line -S"), "{recorded}");
    let linking = project.run(&format!("{CC} clang-22 warns.c")).failed(1);
    assert!(linking.contains("clang-22: error: linker command failed"), "{linking}");
}

#[test]
#[ignore = "needs clang-22"]
fn the_options_of_opt_apply() {
    let project = Project::with("a.c", SUM);
    let ran = project.run("phiral cc -p mem2reg --dce --validate --print-changed clang-22 -c a.c");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    for text in ["IR Dump After mem2reg on", " 0 wrong"] {
        assert!(ran.stderr.contains(text), "{}", ran.stderr);
    }
}

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn llvms_passes_replace_the_optimiser_but_not_the_sanitizers() {
    let project = Project::with("a.c", "int g; int f(int *p) { int x = *p; return x * 2; }\n");
    let cc = "phiral cc -passes=llvm(verify),dce clang-22 -O2 -S a.c -o -";
    assert!(project.run(&format!("{cc} -emit-llvm")).ok().contains("alloca"));
    let checked = project.run(&format!("{cc} -fsanitize=address")).ok();
    assert!(checked.contains("__asan_report_load4") && !checked.contains("stdin"), "{checked}");
}
