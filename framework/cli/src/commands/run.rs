//! `phiral run`.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use clap::Args;
use phiral_engine::Severity;
use phiral_interp::{Halt, Limits};
use phiral_sdk::{Ir, Op, Symbol};

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::say;

/// `EX_SOFTWARE` of `sysexits.h`.
const UNDEFINED_BEHAVIOUR: u8 = 70;
/// What a shell reports of a program whose reader has gone.
const BROKEN_PIPE: u8 = 141;
/// How many callers are shown at each end of a deep stack.
const SHOWN_CALLERS: usize = 5;

#[derive(Args)]
#[command(
    after_help = "The exit status is the program's, or 70 for undefined behaviour, or 1 for \
                        bad input, for a limit,\nand for what the interpreter does not model."
)]
pub(crate) struct Run {
    #[command(flatten)]
    input: Input,

    /// Stop after this many instructions
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps, help_heading = "Limits")]
    max_steps: u64,

    /// Stop at this many nested calls
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth, help_heading = "Limits")]
    max_depth: usize,

    /// Stop once this many MiB are written and live
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20, help_heading = "Limits")]
    max_memory: u64,
}

impl Run {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let document = self.input.open(&self.input.registry(plugins)?)?;
        let (ending, mut diagnostics) = document
            .inspect_lowered(phiral_sdk::semantics::lacks_meaning, |ir| self.interpret(ir))
            .map_err(|errors| self.input.failure(&document, &errors))?;
        for caller in diagnostics.iter_mut().filter(|it| it.severity == Severity::Remark) {
            caller.severity = Severity::Note;
        }
        say(document.render(&self.input.name(), &diagnostics));
        ending.map(ExitCode::from)
    }

    fn interpret(&self, ir: &Ir) -> Outcome<u8> {
        let mut limits = Limits::default();
        (limits.steps, limits.depth) = (self.max_steps, self.max_depth);
        limits.memory = self.max_memory.min(u64::MAX >> 21) << 20;
        let buffer = if io::stdout().is_terminal() { 0 } else { 64 << 10 };
        let mut output = BufWriter::with_capacity(buffer, io::stdout().lock());
        let ending = phiral_interp::run(ir, Symbol::new("main"), limits, &mut output);
        let no_main =
            || Failure::Error(format!("`{}` defines no function `@main`", self.input.name()));
        let (halt, stack) = match (ending.ok_or_else(no_main)?, output.flush()) {
            (Ok(status), Ok(())) => return Ok(status as u8),
            (Ok(_), Err(error)) => (Halt::Output(error.kind()), Vec::new()),
            (Err(failure), _) => (failure.halt, failure.stack),
        };
        if halt == Halt::Output(ErrorKind::BrokenPipe) {
            return Ok(BROKEN_PIPE);
        }
        let Some((&op, callers)) = stack.split_first() else {
            return Err(Failure::Error(halt.to_string()));
        };
        ir.error(op, format!("in `{}`: {halt}{}", function_name(ir, op), advice(&halt)));
        report_callers(ir, callers);
        Ok(if matches!(halt, Halt::Undefined(_)) { UNDEFINED_BEHAVIOUR } else { 1 })
    }
}

fn advice(halt: &Halt) -> &'static str {
    match halt {
        Halt::Steps(_) => "; --max-steps raises it",
        Halt::Depth(_) => "; --max-depth raises it",
        Halt::Memory(_) => "; --max-memory raises it",
        _ => "",
    }
}

/// The name of the function that holds `op`, or that it is.
fn function_name(ir: &Ir, op: Op) -> String {
    let mut owners = std::iter::successors(Some(op), |&op| ir.parent_op(op));
    owners.find_map(|op| ir.symbol_of(op)).map(|symbol| symbol.to_string()).unwrap_or_default()
}

fn report_callers(ir: &Ir, callers: &[Op]) {
    let hidden = SHOWN_CALLERS..callers.len().saturating_sub(SHOWN_CALLERS);
    for (depth, &call) in callers.iter().enumerate().filter(|(depth, _)| !hidden.contains(depth)) {
        let gap = match hidden.len() {
            count @ 1.. if depth == hidden.end => format!(", through {count} more calls"),
            _ => String::new(),
        };
        ir.remark(call, format!("called from `{}`{gap}", function_name(ir, call)));
    }
}
