//! Seeded random LLVM IR, for property tests. The same seed and [`Recipe`] give the same text.
//!
//! Every function is valid, and the loops of a [`module`] end after a few rounds.

mod control;
mod counters;
mod function;
mod masks;
mod memory;
mod pointers;
mod scalars;
mod vectors;

use std::collections::BTreeSet;

pub use counters::counters;
use fastrand::Rng;
pub use masks::masks;
pub use pointers::pointers;

use crate::function::Function;

/// What to generate. The numbers from `arithmetic` on are the weights of kinds of statement.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// How many functions.
    pub functions: usize,
    /// About how many statements each has.
    pub statements: usize,
    /// The target triple.
    pub triple: &'static str,
    /// The widths of integers. Loop counters have 8, 16, 32 or 64 bits whatever these are.
    pub widths: &'static [u32],
    /// The percentage of instructions that get a flag such as `nsw`, or an operand that is poison
    /// or undef. With 0, nothing is poison and no behaviour is undefined.
    pub flags: u32,
    /// Adds a `@main` that calls each function and prints what it computes.
    pub main: bool,
    /// Integer arithmetic, comparisons, casts, selects and intrinsics.
    pub arithmetic: u32,
    /// Floating-point arithmetic and conversions.
    pub floats: u32,
    /// Splats, shuffles, reductions, and arithmetic on lanes.
    pub vectors: u32,
    /// Loads and stores of stack slots, a stack array, a global and a parameter.
    pub memory: u32,
    /// A copy of an earlier instruction.
    pub repeats: u32,
    /// Calls that have a side effect.
    pub calls: u32,
    /// Diamonds, triangles and switches, with phis.
    pub branches: u32,
    /// Counted loops with several counters and exits.
    pub loops: u32,
}

impl Default for Recipe {
    /// Some of everything, for `--validate`.
    fn default() -> Self {
        Self {
            functions: 8,
            statements: 20,
            triple: "x86_64-unknown-linux-gnu",
            widths: &[8, 16, 32, 32, 32, 64, 64],
            flags: 12,
            main: false,
            arithmetic: 10,
            floats: 1,
            vectors: 4,
            memory: 5,
            repeats: 2,
            calls: 1,
            branches: 2,
            loops: 2,
        }
    }
}

impl Recipe {
    /// A program whose output is fully defined, to compare with a native run.
    pub fn program() -> Self {
        let widths = &[1, 5, 8, 16, 24, 32, 32, 64, 64, 65, 128, 200];
        Self { flags: 0, main: true, widths, floats: 4, statements: 40, ..Self::default() }
    }
}

const PRINTING_OBSERVE: &str = r#"@format = private constant [6 x i8] c"%llx\0A\00"

declare i32 @printf(ptr, ...)

define void @observe(i64 %value) {
  %length = call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}
"#;

/// The text of a module, whose functions are `@f0`, `@f1` and so on.
pub fn module(seed: u64, recipe: &Recipe) -> String {
    let mut random = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut text = format!("target triple = \"{}\"\n\n", recipe.triple);
    for name in ["table", "buffer"] {
        text +=
            &format!("@{name} = global [{} x i64] zeroinitializer, align 16\n", memory::ELEMENTS);
    }
    text += if recipe.main { PRINTING_OBSERVE } else { "\ndeclare void @observe(i64)\n" };
    let (mut declarations, mut main) = (BTreeSet::new(), String::new());
    for index in 0..recipe.functions {
        let mut function = Function::new(recipe, random.fork());
        text += &function.definition(&format!("@f{index}"));
        for call in 0..3 {
            let (result, arguments) = (format!("%r{index}.{call}"), function.arguments());
            main += &format!(
                "  {result} = call i64 @f{index}({arguments})\n  call void @observe(i64 {result})\n"
            );
        }
        declarations.append(&mut function.declarations);
    }
    if recipe.main {
        text += &format!("\ndefine i32 @main() {{\n{main}  ret i32 0\n}}\n");
    }
    declarations.iter().fold(text, |text, declaration| text + "\n" + declaration + "\n")
}
