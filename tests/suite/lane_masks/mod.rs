//! `si-i1-copies` keeps what each lane sees, and fits into the pipeline of `llc`.

mod machine;
mod program;

use machine::{Function, LANES, functions};
use program::Shape;

use crate::support::{phiral, root, tool};

const LOWER: &[&str] = &["opt", "-x", "mir", "-mcpu=gfx900", "-passes=si-i1-copies", "-"];

/// `SEEDS=n` tries more programs.
fn programs(shape: Shape) -> String {
    let count = std::env::var("SEEDS").map_or(60, |count| count.parse().unwrap());
    (0..count).map(|seed| program::function(seed, shape)).collect()
}

/// Checks that a whole wave in `lowered` sees what each lane sees alone in `original`.
fn compare(original: &Function<'_>, lowered: &Function<'_>) -> Result<(), String> {
    let mut noise = fastrand::Rng::with_seed(1);
    let together = machine::run(lowered, (1 << LANES) - 1, || noise.u64(..))?;
    for lane in 0..LANES {
        // What is undefined differs between these two, and then either answer is right.
        let [low, high] =
            [0, u64::MAX].map(|bits| machine::run(original, 1 << lane, || bits).unwrap());
        let allowed = low[lane].iter().zip(&high[lane]);
        let agrees = together[lane]
            .iter()
            .zip(allowed)
            .all(|(seen, (low, high))| seen == low || seen == high);
        if !agrees || together[lane].len() != low[lane].len() {
            return Err(format!(
                "lane {lane} sees {:?}, and alone {:?}",
                together[lane], low[lane]
            ));
        }
    }
    Ok(())
}

#[test]
fn a_wave_sees_what_its_lanes_see_alone() {
    let text = programs(Shape::Any);
    let lowered = phiral(LOWER, &text).ok();
    assert!(!lowered.contains("vreg_1"));
    assert!(lowered.contains("S_CSELECT_B32"), "no program defines a mask after its compare");
    let (originals, lowered) = (functions(&text), functions(&lowered));
    assert_eq!(originals.len(), lowered.len());
    for (seed, (original, lowered)) in (0..).zip(originals.iter().zip(&lowered)) {
        if let Err(why) = compare(original, lowered) {
            panic!("{}: {why}\n{}", original.name, program::function(seed, Shape::Any));
        }
    }
}

#[test]
fn most_programs_go_wrong_without_the_pass() {
    let text = programs(Shape::Any);
    let functions = functions(&text);
    let wrong = functions.iter().filter(|function| compare(function, function).is_err()).count();
    assert!(2 * wrong > functions.len(), "only {wrong} of {}", functions.len());
}

#[test]
fn the_order_of_incomings_changes_nothing() {
    let text = programs(Shape::Any);
    let swap = |line: &str| match line.split_once(":vreg_1 = PHI ") {
        Some((result, incomings)) => {
            let operands: Vec<&str> = incomings.split(", ").collect();
            format!(
                "{result}:vreg_1 = PHI {}\n",
                operands.rchunks(2).collect::<Vec<_>>().concat().join(", ")
            )
        }
        None => format!("{line}\n"),
    };
    let swapped: String = text.lines().map(swap).collect();
    assert_ne!(swapped, text);
    assert!(phiral(LOWER, swapped).ok() == phiral(LOWER, text).ok());
}

fn llc(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let common = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-verify-machineinstrs", "-o", "-"];
    tool("llc-22", &[&common, arguments].concat(), input).ok()
}

#[test]
#[ignore = "needs llc-22"]
fn llc_accepts_what_the_pass_makes() {
    let lowered = phiral(LOWER, programs(Shape::Any)).ok();
    assert!(llc(&["-x", "mir", "-run-pass=none"], lowered).contains("S_ANDN2_B64"));
}

#[test]
#[ignore = "needs llc-22"]
fn each_block_gets_the_instructions_that_llc_gives_it() {
    let opcodes = |mir: String| -> Vec<String> {
        let lines =
            mir.lines().filter(|line| line.starts_with("    ") || line.starts_with("  bb."));
        let words = lines.filter_map(|line| line.rsplit(" = ").next()?.split_whitespace().next());
        words.filter(|word| !matches!(*word, "PHI" | "IMPLICIT_DEF")).map(str::to_owned).collect()
    };
    let text = programs(Shape::AsSelected);
    let ours = opcodes(llc(&["-x", "mir", "-run-pass=none"], phiral(LOWER, &text).ok()));
    let theirs = opcodes(llc(&["-x", "mir", "-run-pass=si-i1-copies"], text));
    assert_eq!(ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs), None);
    assert_eq!(ours.len(), theirs.len());
}

#[test]
#[ignore = "needs llc-22"]
fn a_kernel_compiles_with_the_pass_in_the_middle_of_llc() {
    let kernel = std::fs::read(root().join("tests/suite/lane_masks/kernel.ll")).unwrap();
    let selected = llc(&["-stop-before=si-i1-copies"], &kernel);
    assert!(selected.contains(":vreg_1 = PHI"));
    let lowered = phiral(&["opt", "-passes=si-i1-copies", "-"], selected).ok();
    assert!(!lowered.contains("vreg_1"));
    let assembly = llc(&["-x", "mir", "-start-after=si-i1-copies"], lowered);

    let mnemonics = |assembly: &str| {
        let words = assembly.lines().filter_map(|line| line.split_whitespace().next());
        let is_instruction =
            |word: &&str| ["s_", "v_", "global_"].iter().any(|unit| word.starts_with(unit));
        let mut found: Vec<String> = words.filter(is_instruction).map(str::to_owned).collect();
        found.sort();
        found
    };
    assert!(assembly.contains("s_andn2_b64") && assembly.contains("s_endpgm"));
    assert_eq!(mnemonics(&assembly), mnemonics(&llc(&[], kernel)));
}
