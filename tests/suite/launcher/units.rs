//! An object that is joined from units means what clang's own does, and edits leave most units be.

use super::{Project, SUM, many_functions};

const CC: &str = "phiral cc --incremental --units=64 --remarks --stats";

/// Builds `features.c` or `features.cpp` in both ways, and compares what each exports and prints.
fn compare(compiler: &str, source: &str, flags: &str, link_flags: &str) {
    let project = Project::new();
    project.copy(&format!("tests/suite/launcher/{source}"));
    let mut outcomes = Vec::new();
    for launcher in ["", CC] {
        for part in 1..=2 {
            let line =
                format!("{launcher} {compiler} -w {flags} -DPART={part} -c {source} -o {part}.o");
            match launcher {
                CC => assert!(project.counts(&line).1 > 4),
                _ => drop(project.run(&line).ok()),
            }
        }
        project.run(&format!("{compiler} {link_flags} 1.o 2.o -o program")).ok();
        // The inline functions that a linker drops leave ranges which the verifier always refuses.
        if source.ends_with(".c") {
            project.run("llvm-dwarfdump-22 --verify --quiet program").ok();
        }
        let described = project.run("llvm-dwarfdump-22 --name=calls --name=zulu program").ok();
        assert_eq!(
            described.matches("DW_AT_location").count(),
            if flags.contains("-g") { 2 } else { 0 }
        );
        let table = project.run("llvm-readelf-22 --symbols --sections --wide 1.o 2.o").ok();
        assert!(!table.contains("phiral"), "{table}");
        // Whether an inline function is still needed is the optimiser's choice.
        let is_fixed = |it: &Vec<&str>| {
            it.len() == 8
                && it[6] != "UND"
                && (it[4] == "GLOBAL" || it[4] == "WEAK" && source.ends_with(".c"))
        };
        let symbols = table.lines().map(|line| line.split_whitespace().collect()).filter(is_fixed);
        let mut exports: Vec<_> =
            symbols.map(|it| [it[7], it[3], it[4], it[5]].join(" ")).collect();
        exports.sort();
        assert!(exports.contains(&"main FUNC GLOBAL DEFAULT".to_owned()));
        outcomes.push((project.run("./program").ok(), exports));
    }
    assert_eq!(outcomes[1], outcomes[0]);
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn c_keeps_its_meaning() {
    compare(
        "clang-22",
        "features.c",
        "-O2 -g -fPIC -ffunction-sections -fdata-sections",
        "-fuse-ld=lld",
    );
    compare("clang-22", "features.c", "-O0 -fcommon -fno-discard-value-names", "-Wl,--gc-sections");
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn cxx_keeps_its_meaning() {
    compare("clang++-22", "features.cpp", "-O2 -g", "");
    compare("clang++-22", "features.cpp", "-O0 -g -fPIC", "-fuse-ld=lld");
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn libraries_and_other_targets_link() {
    let source = "int n; __attribute__((noinline)) int get(void) { return n; }\n\
        int a(void) { return get() + n++; } int b(void) { return get() - n--; }\n";
    let project = Project::with("a.c", source);
    for target in
        ["x86_64-linux-gnu", "aarch64-linux-gnu", "armv7-linux-gnueabihf", "riscv64-linux-gnu"]
    {
        let flags = "-O2 -fPIC -fno-semantic-interposition -c a.c";
        assert!(project.counts(&format!("{CC} clang-22 --target={target} {flags}")).1 > 2);
        project
            .run(
                "ld.lld-22 -shared --no-undefined a.o -o a.so --ignore-data-address-equality \
            --defsym=__aeabi_unwind_cpp_pr0=0",
            )
            .ok();
    }
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn an_edit_compiles_little_and_gives_a_cold_builds_object() {
    let original = many_functions(12);
    let edited =
        original.replace("printf(\"f2 ", "static int n; printf(\"new %d\", n++); printf(\"f2 ");
    let grown = edited.replace("f0(void) {", "g(void) { printf(\"g\"); } void f0(void) { g();");
    for flags in ["-O2", "-O2 -g"] {
        let project = Project::with("a.c", &original);
        let line = format!("{CC} clang-22 {flags} -c a.c");
        let (_, all) = project.counts(&line);
        assert_eq!(project.counts(&line), (all, 0));
        project.write("a.c", &edited);
        assert_eq!(project.counts(&line), (all - 1, 1));
        project.write("a.c", &grown);
        // The new function, the one that calls it, and `main`, which sees that one's linkage change.
        assert!(project.counts(&line).1 <= 3);
        let warm = project.read("a.o");
        std::fs::remove_dir_all(project.path("cache")).unwrap();
        assert_eq!(project.counts(&line).0, 0);
        assert!(warm == project.read("a.o"));
    }
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn flags_their_files_and_passes_are_in_the_key() {
    let project = Project::with("a.c", SUM);
    let line = |ours: &str, flags: &str| format!("{CC} {ours} clang-22 -O1 {flags} -c a.c");
    project.counts(&line("", ""));
    assert_eq!(project.counts(&line("", "-DUNUSED -MD -o other.o")).1, 0);
    assert_eq!(project.counts(&line("", "-ffunction-sections")).0, 0);
    assert!(project.counts(&line("-passes=mem2reg", "")).1 > 0);
    for list in ["fun:one\n", "fun:two\n"] {
        project.write("list", list);
        assert_eq!(project.counts(&line("", "-fsanitize=null -fsanitize-ignorelist=list")).0, 0);
    }
}

#[test]
#[ignore = "needs clang-22 and lld-22"]
fn what_cannot_be_split_is_compiled_whole() {
    let project = Project::with("a.c", "int f(void) { return 1; }\n");
    project.write("blob.c", "__asm__(\".incbin \\\"a.c\\\"\");\n");
    let cases = [
        ("-c blob.c", "reads a file"),
        ("-c a.c -flto", "no object"),
        ("-c a.c -g -gsplit-dwarf", "second file"),
        ("-c a.c -fsanitize=address", "-fsanitize=address"),
        ("-c a.c --target=x86_64-windows-msvc", "cannot be joined"),
    ];
    for (flags, reason) in cases {
        let said = project.run(&format!("{CC} clang-22 {flags} -o out.o")).stderr;
        assert!(said.contains("compiled whole") && said.contains(reason), "{said}");
        std::fs::remove_file(project.path("out.o")).unwrap();
    }
    project.write("wrong.c", "void f(void) { __asm__(\"nonsense\"); }\n");
    assert!(project.run(&format!("{CC} clang-22 -c wrong.c")).failed(1).contains("nonsense"));
}
