//! Prints the module of one seed: `phiral-generator [--program] SEED`.

use std::process::ExitCode;

use phiral_generator::{Recipe, module};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (recipe, seed) = match &arguments[..] {
        [option, seed] if option == "--program" => (Recipe::program(), seed.parse().ok()),
        [seed] => (Recipe::default(), seed.parse().ok()),
        _ => (Recipe::default(), None),
    };
    let Some(seed) = seed else {
        eprintln!("usage: phiral-generator [--program] SEED");
        return ExitCode::from(2);
    };
    print!("{}", module(seed, &recipe));
    ExitCode::SUCCESS
}
