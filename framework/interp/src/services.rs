//! The machine's side of the semantics interface.

use phiral_sdk::abi::Slice;
use phiral_sdk::semantics::raw::{Services, SliceMut, StopKind};
use phiral_sdk::semantics::{
    Argument, Cell, Conduct, Effects, Extent, Object, Scalar, Storage, Word,
};
use phiral_sdk::{Attr, Symbol};

use crate::Halt;
use crate::memory::{Allocation, Blank};
use crate::state::{Outside, State};
use crate::validate::UnknownCall;

fn text(bytes: Slice<'_, u8>) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes.get())
}

impl State<'_> {
    /// As [`Self::attempt`], for work that changes something.
    fn change(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Halt>) -> bool {
        self.changes += 1;
        self.attempt(work)
    }

    /// Keeps the cause if `work` fails.
    #[inline]
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Halt>) -> bool {
        work(self).map_err(|halt| self.halt = Some(halt)).is_ok()
    }
}

impl Services for State<'_> {
    fn stop(&mut self, kind: StopKind, message: Slice<'_, u8>) -> bool {
        self.halt = Some(match kind {
            StopKind::Undefined => Halt::Undefined(text(message).into()),
            StopKind::Unsupported => Halt::Unsupported(text(message).into()),
        });
        false
    }

    fn pass(&mut self, words: Slice<'_, Word>) -> bool {
        self.passed.extend_from_slice(words.get());
        true
    }

    fn print(&mut self, bytes: Slice<'_, u8>) -> bool {
        self.change(|state| {
            state.check_side_effect()?;
            state.count_steps(bytes.get().len() as u64)?;
            let written = match &mut state.outside {
                Outside::Host(output) => output.write_all(bytes.get()),
                Outside::Simulated(environment) => {
                    environment.trace.output.extend_from_slice(bytes.get());
                    Ok(())
                }
            };
            written.map_err(|error| Halt::Output(error.kind()))
        })
    }

    fn charge(&mut self, steps: u64) -> bool {
        self.attempt(|state| state.count_steps(steps))
    }

    fn address_of(&mut self, symbol: Symbol, pointer: &mut Word) -> bool {
        self.attempt(|state| state.address(symbol).map(|found| *pointer = found))
    }

    fn has_weak_symbols(&mut self) -> bool {
        self.names_weak_symbols = true;
        self.has_weak_symbols
    }

    fn variant(&mut self, word: &mut Word, index: u32) -> bool {
        self.derivations.variant(*word, index as usize).map(|other| *word = other).is_some()
    }

    fn allow(&mut self, conduct: u32) -> bool {
        if let Outside::Simulated(environment) = &mut self.outside {
            // What the callers of a nested call promise is not known here.
            let is_outermost = self.depth == 1;
            environment.allowed =
                Conduct::from_bits_truncate(if is_outermost { conduct } else { 0 });
        }
        true
    }

    fn symbol_of(&mut self, object: Object, symbol: &mut Attr) -> bool {
        let found = self.memory.get(object).and_then(|allocation| allocation.symbol);
        found.map(|found| *symbol = found.as_attr()).is_some()
    }

    fn allocate(
        &mut self,
        storage: Storage,
        size: u64,
        align: u64,
        zeroed: bool,
        pointer: &mut Word,
    ) -> bool {
        let storage = if storage == Storage::Stack { storage } else { Storage::Heap };
        let allocation = Allocation::new(size, if zeroed { Blank::Zero } else { Blank::Undef });
        let align = align.checked_next_power_of_two().unwrap_or(1);
        self.change(|state| {
            state.memory.allocate(storage, align, allocation).map(|new| *pointer = new)
        })
    }

    fn free(&mut self, pointer: Word) -> bool {
        self.change(|state| {
            state.check_pointer("freeing", pointer)?;
            state.memory.free(pointer)
        })
    }

    fn set_alive(&mut self, object: Object, alive: bool) -> bool {
        if object.storage() == Storage::Stack {
            self.changes += 1;
            self.memory.set_alive(object, alive);
        }
        true
    }

    fn stack_height(&mut self, height: &mut u64) -> bool {
        *height = self.memory.stack_height() as u64;
        true
    }

    fn cut_stack(&mut self, height: u64) -> bool {
        self.changes += 1;
        self.memory.cut_stack(height as usize);
        true
    }

    fn extent(&mut self, pointer: Word, extent: &mut Extent) -> bool {
        let Some((object, found)) = self.memory.resolve(pointer) else { return false };
        *extent = Extent { object, alive: found.alive, base: found.base, size: found.size };
        true
    }

    fn expose(&mut self, object: Object) -> bool {
        self.memory.expose(object);
        true
    }

    fn read(
        &mut self,
        pointer: Word,
        align: u64,
        expected: Scalar,
        cells: SliceMut<'_, Cell>,
    ) -> bool {
        self.attempt(|state| state.load(pointer, align.max(1), expected, cells.get()))
    }

    fn write(&mut self, pointer: Word, align: u64, cells: Slice<'_, Cell>) -> bool {
        self.attempt(|state| state.store(pointer, align.max(1), cells.get()))
    }

    fn doubt(&mut self, reason: Slice<'_, u8>) -> bool {
        self.note_doubt(&text(reason));
        true
    }

    fn trust_no_aliasing(&mut self) -> bool {
        if let Outside::Simulated(environment) = &mut self.outside {
            environment.trace.trusts_no_aliasing = true;
        }
        true
    }

    fn trust_unchanged(&mut self, object: Object) -> bool {
        let Some(allocation) = self.memory.get_mut(object) else { return true };
        allocation.trusted_unchanged = true;
        if !allocation.written.is_empty() {
            self.note_doubt("it writes memory that it promises to leave unchanged");
        }
        true
    }

    fn promise(&mut self, effects: Effects) -> bool {
        self.restrict(effects);
        true
    }

    fn observe(&mut self, name: Slice<'_, u8>, arguments: Slice<'_, Argument<'_>>) -> bool {
        self.change(|state| {
            let Outside::Simulated(environment) = &mut state.outside else { return Ok(()) };
            environment.record(&state.memory, &text(name), arguments.get(), false)?;
            state.check_side_effect()
        })
    }

    fn call_unknown(
        &mut self,
        name: Slice<'_, u8>,
        effects: Effects,
        arguments: Slice<'_, Argument<'_>>,
        returns: Slice<'_, Scalar>,
        results: SliceMut<'_, Word>,
    ) -> bool {
        let name = text(name);
        let call = UnknownCall {
            name: &name,
            effects,
            arguments: arguments.get(),
            returns: returns.get(),
        };
        self.change(|state| {
            if effects.writes && matches!(state.outside, Outside::Simulated(_)) {
                state.check_side_effect()?;
            }
            let Outside::Simulated(environment) = &mut state.outside else {
                return Err(Halt::Unsupported(format!("a call to {name}")));
            };
            let answer = environment.call(&mut state.memory, &call)?;
            results.get().iter_mut().zip(answer).for_each(|(result, word)| *result = word);
            Ok(())
        })
    }
}
