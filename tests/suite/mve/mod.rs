//! `mve-gather-scatter` keeps the meaning of random loops, interpreted and on an emulated core.

mod kernels;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{phiral, root, run, tool};

const PASS: &str = "-passes=mve-gather-scatter";
const TRIPLE: &str = "thumbv8.1m.main-none-none-eabi";
const KERNELS: usize = 40;

/// Every intrinsic that the pass can emit, and a counter that it made.
const FORMS: [&str; 13] = [
    "gather.offset.v",
    "gather.offset.predicated",
    "gather.base.v",
    "gather.base.predicated",
    "gather.base.wb.v",
    "gather.base.wb.predicated",
    "scatter.offset.p0",
    "scatter.offset.predicated",
    "scatter.base.v",
    "scatter.base.predicated",
    "scatter.base.wb.v",
    "scatter.base.wb.predicated",
    ".iv.next",
];

/// `MVE_SEEDS=1000` makes a longer run.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MVE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_every_form_occurs(lowered: &str) {
    let missing: Vec<&str> = FORMS.into_iter().filter(|form| !lowered.contains(form)).collect();
    assert!(missing.is_empty(), "no kernel came to use {missing:?}");
}

#[test]
fn random_loops_pass_validation() {
    for seed in seeds(1) {
        let ran = phiral(
            &["opt", "-x", "ll", PASS, "--validate", "--solver=none"],
            kernels::module(seed, KERNELS),
        );
        assert!(ran.stderr.contains(" 0 wrong, 0 not judged"), "seed {seed}: {}", ran.stderr);
        assert!(ran.ok().contains(".base.wb."));
    }
}

/// One input for each kernel costs far less than validation, so this reaches the rare forms.
#[test]
fn random_loops_leave_the_same_checksum_when_interpreted() {
    let mut all = String::new();
    for seed in seeds(10) {
        let original = kernels::module(seed, KERNELS);
        let lowered = phiral(&["opt", "-x", "ll", PASS], &original).ok();
        let [before, after] = [&original, &lowered].map(|it| phiral(&["run", "-x", "ll"], it));
        assert_eq!((before.stderr.as_str(), after.stderr.as_str()), ("", ""), "seed {seed}");
        assert_eq!(before.status, after.status, "seed {seed}");
        all += &lowered;
    }
    assert_every_form_occurs(&all);
}

#[test]
#[ignore = "needs llc-22, llvm-mc-22, ld.lld-22 and qemu-arm 10"]
fn random_loops_leave_the_same_memory_on_a_cortex_m55() {
    let mut all = String::new();
    for seed in seeds(10) {
        let original = kernels::module(seed, KERNELS);
        let lowered = phiral(&["opt", "-x", "ll", PASS], &original).ok();
        assert!(emulate(&original) == emulate(&lowered), "seed {seed} leaves other memory");
        all += &lowered;
    }
    assert_every_form_occurs(&all);
}

#[test]
#[ignore = "needs llc-22"]
fn llc_compiles_each_expected_output() {
    let folder = fs::read_dir(root().join("tests/cases/mve-gather-scatter")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let outputs = paths.filter(|path| path.extension() == Some("out".as_ref()));
    let texts = outputs.map(|path| fs::read_to_string(path).unwrap());
    let modules: Vec<String> = texts.filter(|text| text.contains("@llvm.arm.mve.")).collect();
    assert!(!modules.is_empty());
    for module in modules {
        tool("llc-22", &["-mtriple", TRIPLE, "-mattr=+mve.fp"], module).ok();
    }
}

/// Runs `main` on the emulator, and returns `@memory` as it leaves it.
fn emulate(module: &str) -> Vec<u8> {
    let start = format!(
        ".syntax unified\n.thumb\n.globl _start\n.thumb_func\n_start:\n\
         bl main\n\
         movs r0, #1\n ldr r1, =memory\n movw r2, #{}\n movs r7, #4\n svc #0 @ write\n\
         movs r0, #0\n movs r7, #1\n svc #0 @ exit\n",
        kernels::MEMORY_BYTES
    );
    let folder = tempfile::tempdir().unwrap();
    let build = |program: &str, arguments: &str, input: &str| {
        run(Command::new(program).current_dir(&folder).args(arguments.split(' ')), input).ok()
    };
    // With llc's own lowering off, a generic access runs one lane at a time.
    build("llc-22", "-O1 -enable-arm-maskedgatscat=false -filetype=obj -o main.o", module);
    build("llvm-mc-22", &format!("-triple={TRIPLE} -filetype=obj -o start.o"), &start);
    build("ld.lld-22", "--defsym=__aeabi_unwind_cpp_pr0=0 start.o main.o -o program", "");
    execute(&folder.path().join("program"))
}

fn execute(program: &Path) -> Vec<u8> {
    let qemu = std::env::var_os("QEMU_ARM").unwrap_or_else(|| "qemu-arm".into());
    let mut command = Command::new(qemu);
    command.current_dir(program.parent().unwrap()).args(["-cpu", "cortex-m55"]).arg(program);
    let ran = command.output().expect("qemu-arm is on the PATH, or QEMU_ARM names it");
    assert!(ran.status.success(), "{}: {}", ran.status, String::from_utf8_lossy(&ran.stderr));
    assert_eq!(ran.stdout.len(), kernels::MEMORY_BYTES);
    ran.stdout
}
