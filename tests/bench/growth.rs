//! Checks that time grows with the input: each shape is made at N and at 10 N.
//!
//!     cargo bench --bench growth [-- NAME..]
//!
//! `SHRINK=10` divides each N, for a debug build. `KEEP=FOLDER` keeps the inputs there.

#[path = "growth/calls.rs"]
mod calls;
#[path = "growth/control.rs"]
mod control;
#[path = "growth/data.rs"]
mod data;
#[path = "growth/memory.rs"]
mod memory;
#[path = "growth/rules.rs"]
mod rules;
#[path = "growth/server.rs"]
mod server;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use wait4::Wait4;

use Job::{Apply, Ask, Run};

/// Linear growth gives 10, somewhat more once the caches are outgrown. Quadratic growth gives 100.
const MOST_GROWTH: f64 = 25.0;
/// Less than this is mostly starting up.
const LEAST_SECONDS: f64 = 0.02;

enum Job {
    /// The arguments before the file.
    Run(&'static str),
    /// Loading the file as rules, and running them on this text, which has the same N.
    Apply(fn(usize) -> String),
    /// A request to the language server about the file, once that has its diagnostics.
    Ask(&'static str),
}

/// The name of its file, its N, its text, and what is done with it.
type Shape = (&'static str, usize, fn(usize) -> String, Job);

const SHAPES: &[Shape] = &[
    ("deep-calls.ll", 1000, calls::chain, Run("opt -passes=inline")),
    ("wide-calls.ll", 1000, calls::fan, Run("opt -passes=inline")),
    ("branching-callees.ll", 1000, calls::branching_callees, Run("opt -passes=inline")),
    ("doubling-calls.ll", 300, calls::doubling, Run("opt -passes=inline")),
    ("call-cycle.ll", 1000, calls::cycle, Run("opt -passes=inline")),
    ("deep-calls.mlir", 1000, calls::mlir_chain, Run("opt -passes=inline,symbol-dce")),
    ("constant-calls.ll", 2000, calls::chain, Run("opt -passes=sccp")),
    ("constant-calls.mlir", 1000, calls::mlir_chain, Run("opt -passes=sccp")),
    ("modules.mlir", 1000, calls::modules, Run("opt -passes=inline,cse,symbol-dce")),
    ("unnamed-modules.mlir", 1000, calls::unnamed_modules, Run("opt -passes=cse,symbol-dce")),
    ("accesses-cse.ll", 2000, memory::accesses, Run("opt -passes=cse")),
    ("accesses-licm.ll", 2000, memory::accesses, Run("opt -passes=licm")),
    ("slots-cse.ll", 2000, memory::slots, Run("opt -passes=cse")),
    ("slots-licm.ll", 2000, memory::slots, Run("opt -passes=licm")),
    ("memrefs.mlir", 1000, memory::memrefs, Run("opt -passes=cse,licm")),
    ("updating-loops.ll", 500, memory::updating_loops, Run("opt -passes=licm")),
    ("copied-slots.ll", 3000, memory::copied_slots, Run("opt -passes=mem2reg")),
    ("interpreter.ll", 1500, control::interpreter, Run("opt -passes=mem2reg")),
    ("switch-sccp.ll", 3000, control::switch, Run("opt -passes=sccp")),
    ("switch-canonicalize.ll", 3000, control::switch, Run("opt -passes=canonicalize")),
    ("switch-cse.ll", 3000, control::switch, Run("opt -passes=cse,fold,dce")),
    ("switch-licm.ll", 3000, control::switch, Run("opt -passes=licm")),
    ("switch-indvars.ll", 3000, control::switch, Run("opt -passes=indvars")),
    ("switch-run.ll", 3000, control::switch, Run("run")),
    ("switch-sccp.mlir", 2000, control::mlir_switch, Run("opt -passes=sccp")),
    ("switch-canonicalize.mlir", 2000, control::mlir_switch, Run("opt -passes=canonicalize")),
    ("switch-mem2reg.mlir", 2000, control::mlir_switch, Run("opt -passes=mem2reg")),
    ("fall-through.mlir", 2000, control::mlir_fall_through, Run("opt -passes=mem2reg")),
    ("folding-operands.mlir", 2000, control::folding_operands, Run("opt -passes=canonicalize")),
    ("ifs.mlir", 2000, control::ifs_in_a_row, Run("opt -passes=canonicalize")),
    ("counters.ll", 3000, control::counters, Run("opt -passes=indvars")),
    ("block-addresses.ll", 2000, control::block_addresses, Run("opt -passes=cse")),
    ("block-addresses-run.ll", 2000, control::block_addresses, Run("run")),
    ("labels.ll", 3000, control::labels, Run("opt")),
    ("dense.mlir", 100_000, data::dense, Run("opt -passes=canonicalize,cse")),
    ("dense-extracts.mlir", 2000, data::dense_extracts, Run("opt -passes=canonicalize")),
    ("lanes.ll", 1000, data::lanes, Run("opt -passes=fold")),
    ("fields.ll", 2000, data::fields, Run("run")),
    ("fields-cse.ll", 2000, data::fields, Run("opt -passes=cse")),
    ("many.rules", 1000, rules::many, Apply(rules::one_function_for_each)),
    ("lowered-loops.mlir", 1000, rules::loops_in_a_row, Run("opt -passes=lower-to-ll --emit=ll")),
    ("line-symbols.ll", 3000, server::long_line, Ask("documentSymbol")),
    ("line-symbols.mlir", 2000, server::long_mlir_line, Ask("documentSymbol")),
    ("line-errors.ll", 3000, server::long_wrong_line, Ask("foldingRange")),
    ("relay-hover.ll", 500, control::relay, Ask("hover")),
    ("relay-indvars.ll", 500, control::relay, Run("opt -passes=indvars")),
];

/// One piece of text for each number below `n`.
fn each(n: usize, piece: impl Fn(usize) -> String) -> String {
    (0..n).map(piece).collect()
}

/// The processor time that `job` takes on the file at `path`.
fn seconds(job: &Job, path: &Path, n: usize) -> Result<f64, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_phiral"));
    let child = match job {
        Run(arguments) => {
            command.args(arguments.split(' ')).arg(path).stdout(Stdio::null()).spawn()
        }
        Apply(generate) => {
            let (input, pass) = (path.with_extension("ll"), path.file_stem().unwrap_or_default());
            std::fs::write(&input, generate(n)).map_err(|error| error.to_string())?;
            command.args(["opt", "--load-rules"]).arg(path).arg("-passes").arg(pass);
            command.arg(input).stdout(Stdio::null()).spawn()
        }
        Ask(method) => server::ask(command, method, path),
    };
    let ended = child.and_then(|mut child| child.wait4()).map_err(|error| error.to_string())?;
    let time = ended.rusage.utime + ended.rusage.stime;
    ended.status.success().then_some(time.as_secs_f64()).ok_or(ended.status.to_string())
}

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let shrink = std::env::var("SHRINK").map_or(1, |it| it.parse().expect("SHRINK is a number"));
    let temporary = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("KEEP").map_or(temporary.path().to_owned(), PathBuf::from);
    let mut all_hold = true;
    for (name, n, generate, job) in SHAPES {
        if !wanted.is_empty() && !wanted.iter().any(|it| name.contains(it)) {
            continue;
        }
        let measure = |n: usize| {
            std::fs::write(folder.join(name), generate(n)).unwrap();
            seconds(job, &folder.join(name), n)
        };
        let n = n / shrink;
        match measure(n).and_then(|small| Ok((small, measure(10 * n)?))) {
            Ok((small, large)) => {
                let ratio = large / small.max(LEAST_SECONDS);
                let verdict = if ratio > MOST_GROWTH { "  not linear" } else { "" };
                println!("{name:26} N = {n:<7}{small:7.3} s{large:8.3} s{ratio:6.1}x{verdict}");
                all_hold &= ratio <= MOST_GROWTH;
            }
            Err(cause) => {
                println!("{name:26} failed: {cause}");
                all_hold = false;
            }
        }
    }
    ExitCode::from(u8::from(!all_hold))
}
