//! Prints the module of one seed: `phiral-generator [--program | --counters] SEED`.

use std::process::ExitCode;

use phiral_generator::{Recipe, counters, module};

const COUNTER_FUNCTIONS: usize = 500;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let words: Vec<_> = arguments.iter().map(String::as_str).collect();
    let text = match words[..] {
        ["--program", seed] => seed.parse().ok().map(|seed| module(seed, &Recipe::program())),
        ["--counters", seed] => seed.parse().ok().map(|seed| counters(seed, COUNTER_FUNCTIONS)),
        [seed] => seed.parse().ok().map(|seed| module(seed, &Recipe::default())),
        _ => None,
    };
    let Some(text) = text else {
        eprintln!("usage: phiral-generator [--program | --counters] SEED");
        return ExitCode::from(2);
    };
    print!("{text}");
    ExitCode::SUCCESS
}
