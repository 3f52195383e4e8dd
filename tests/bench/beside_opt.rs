//! Times phiral beside LLVM's opt on a file of yours:
//!
//!     cargo bench --bench beside_opt -- FILE.ll [PASSES [PASSES_FOR_OPT]]
//!
//! `OPT` names the peer, and `JOBS` sets phiral's `-j`.

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// After one pair that only warms the file cache.
const PAIRS: usize = 5;

#[derive(Clone, Copy)]
struct Run {
    seconds: f64,
    megabytes: f64,
}

fn measure(command: &mut Command) -> Result<Run, String> {
    let started = Instant::now();
    let ended = command.stdout(Stdio::null()).spawn().and_then(|mut child| child.wait4());
    let ended = ended.map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !ended.status.success() {
        return Err(format!("{command:?} failed: {}", ended.status));
    }
    Ok(Run {
        seconds: started.elapsed().as_secs_f64(),
        megabytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

fn compare(file: &str, passes: &str, peer_passes: &str) -> Result<(), String> {
    let installed = ["opt-22", "opt"]
        .into_iter()
        .find(|name| Command::new(name).arg("--version").output().is_ok());
    let peer_name = std::env::var("OPT")
        .ok()
        .or(installed.map(str::to_owned))
        .ok_or("no opt is on the PATH; set OPT")?;
    let (mut ours, mut peer) =
        (Command::new(env!("CARGO_BIN_EXE_phiral")), Command::new(&peer_name));
    ours.args(["opt", file, &format!("-passes={passes}")])
        .args(std::env::var("JOBS").map(|jobs| format!("-j{jobs}")));
    peer.args(["-S", file, &format!("-passes={peer_passes}")]);

    // Taking turns spreads any noise of the machine over both.
    let pairs = (0..=PAIRS).map(|_| Ok((measure(&mut ours)?, measure(&mut peer)?)));
    let mut pairs = pairs.collect::<Result<Vec<_>, String>>()?.split_off(1);
    let ratio = |(ours, peer): &(Run, Run)| peer.seconds / ours.seconds;
    pairs.sort_by(|left, right| ratio(left).total_cmp(&ratio(right)));
    let median = pairs[PAIRS / 2];
    for (name, run) in [("phiral", median.0), (&peer_name, median.1)] {
        println!("{name:8} {:8.3} s {:7.0} MB", run.seconds, run.megabytes);
    }
    println!("phiral has {:.1}x the speed, in the median of {PAIRS} pairs of runs", ratio(&median));
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let outcome =
        match arguments.as_slice() {
            [file] => compare(file, "verify", "verify"),
            [file, passes] => compare(file, passes, passes),
            [file, passes, peer_passes] => compare(file, passes, peer_passes),
            _ => Err("usage: cargo bench --bench beside_opt -- FILE.ll [PASSES [PASSES_FOR_OPT]]"
                .to_owned()),
        };
    outcome.map_or_else(
        |cause| {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
