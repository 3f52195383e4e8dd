//! Running a whole program.

use std::io::Write;

use phiral_sdk::semantics::{Quality, Scalar, ScalarKind, Storage, Word};
use phiral_sdk::{Ir, Op, Symbol};

use crate::machine::Machine;
use crate::memory::{Allocation, Blank};
use crate::module::{self, Module};
use crate::pages::cells_of;
use crate::state::{Outside, State};
use crate::{Halt, Limits};

/// Why a program has no exit status, and where it stood.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The cause.
    pub halt: Halt,
    /// The op that was running, and then the calls that led to it.
    pub stack: Vec<Op>,
}

/// Runs the module in `ir.top()` from `main`, and gives its exit status. None if it does not
/// define `main`.
pub fn run(
    ir: &Ir,
    main: Symbol,
    limits: Limits,
    output: &mut dyn Write,
) -> Option<Result<i32, Failure>> {
    let module = Module::whole(ir);
    let (_, op) = module.find(main)?;
    ir.entry_block(*ir.regions(op).first()?)?;
    let functions = module::semantics(ir, op).and_then(|table| table.program(ir, main));
    let mut machine = Machine::new(State::new(module, Outside::Host(output), limits));
    let status = run_all(&mut machine, &functions.unwrap_or_else(|| vec![main]), main);
    Some(status.map_err(|halt| Failure { halt, stack: machine.call_stack().rev().collect() }))
}

/// An exit skips to the functions after `main`, and among those it is final.
fn run_all(machine: &mut Machine<'_>, functions: &[Symbol], main: Symbol) -> Result<i32, Halt> {
    let after_main = functions.iter().position(|&function| function == main).map_or(0, |at| at + 1);
    let (leading, trailing) = functions.split_at(after_main);
    let mut status = 0;
    for stage in [leading, trailing] {
        for &function in stage {
            match call(machine, function) {
                Ok(returned) if function == main => {
                    status = exit_status(&machine.state, &returned)?
                }
                Ok(_) => {}
                Err(Halt::Exit(given)) => {
                    status = given;
                    break;
                }
                Err(Halt::Abort(status)) => return Ok(status),
                Err(halt) => return Err(halt),
            }
        }
    }
    Ok(status)
}

fn exit_status(state: &State<'_>, returned: &[Word]) -> Result<i32, Halt> {
    match returned.first() {
        Some(word) if word.quality == Quality::Poison => {
            Err(Halt::Undefined("the exit status is poison".into()))
        }
        Some(&word) if state.derivations.varies(word) => {
            Err(Halt::Undefined("the exit status is undef".into()))
        }
        word => Ok(word.map_or(0, |word| word.bits as i32)),
    }
}

/// Calls `function` as C's `main` is called with no arguments: a number is 1, and a pointer leads
/// to a list of one name.
fn call(machine: &mut Machine<'_>, function: Symbol) -> Result<Vec<Word>, Halt> {
    let object = machine.state.address(function)?.object;
    let code = machine.function(object)?;
    let mut arguments = Vec::new();
    for scalar in code.parameter_scalars() {
        if scalar.kind == ScalarKind::Pointer {
            arguments.push(argument_list(&mut machine.state, scalar)?);
        } else {
            arguments.extend((0..scalar.words()).map(|index| Word::new((index == 0).into())));
        }
    }
    machine.run(&code, &arguments)
}

fn argument_list(state: &mut State<'_>, pointer: Scalar) -> Result<Word, Halt> {
    let mut allocate =
        |size| state.memory.allocate(Storage::Global, 16, Allocation::new(size, Blank::Zero));
    let (name, list) = (allocate(1)?, allocate(2 * pointer.bytes() as u64)?);
    state.store(list, 1, &cells_of(pointer, &[name]))?;
    Ok(list)
}
