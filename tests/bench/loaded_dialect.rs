//! Times reading one file with a dialect that is loaded, and with the same dialect compiled.
//!
//! `cargo build --release -p kit-dialect && cargo bench --bench loaded_dialect`

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const COPIES: usize = 12_000;
const RUNS: usize = 7;

fn main() {
    let (root, phiral) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_BIN_EXE_phiral")));
    let library = phiral.with_file_name(format!("{DLL_PREFIX}kit_dialect{DLL_SUFFIX}"));
    assert!(library.exists(), "first run `cargo build --release -p kit-dialect`");
    let sample =
        std::fs::read_to_string(root.join("tests/cases/dialect-file/everything.mlir")).unwrap();
    let text: String = (0..COPIES).map(|copy| sample.replace('@', &format!("@n{copy}_"))).collect();
    let file = tempfile::Builder::new().suffix(".mlir").tempfile().unwrap();
    std::fs::write(&file, &text).unwrap();

    let ways = [
        ("loaded", "--load-dialect", root.join("tests/plugins/kit-dialect/kit.pest")),
        ("compiled", "--load-dialect-plugin", library),
    ];
    let mut times = [(); 2].map(|()| Vec::<Duration>::new());
    for _ in 0..RUNS {
        for ((_, flag, path), times) in ways.iter().zip(&mut times) {
            let (mut command, started) = (Command::new(phiral), Instant::now());
            command.args(["opt", "-j1", "--disable-output", flag]).arg(path).arg(file.path());
            assert!(command.stdout(Stdio::null()).status().unwrap().success());
            times.push(started.elapsed());
        }
    }
    println!(
        "{:.1} MB, read and verified on one thread; the median of {RUNS} runs",
        text.len() as f64 / 1e6
    );
    for ((name, ..), mut times) in ways.into_iter().zip(times) {
        times.sort();
        println!("{name:9}{:6} ms", times[RUNS / 2].as_millis());
    }
}
