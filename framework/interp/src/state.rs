//! All that an op can see or change, apart from its registers.

use std::io::Write;

use phiral_sdk::abi::Slice;
use phiral_sdk::semantics::raw::{CHOICE, Machine, RawStep, SliceMut};
use phiral_sdk::semantics::{Cell, Effects, Global, Quality, Scalar, Storage, Word};
use phiral_sdk::semantics::{Object, SemanticsTable};
use phiral_sdk::{Attr, Ir, Op, Symbol, Traits, Type};
use rustc_hash::FxHashMap;

use crate::memory::{Allocation, Blank, Memory};
use crate::module::{self, Module, Unit};
use crate::undef::Derivations;
use crate::validate::Environment;
use crate::{Halt, Limits};

/// How many bytes may be read or written for the price of one step.
const BYTES_PER_STEP: u64 = 32;

/// What lies outside the program.
pub(crate) enum Outside<'a> {
    /// Standard output, and nothing else.
    Host(&'a mut dyn Write),
    /// A world that validation makes up.
    Simulated(Box<Environment>),
}

/// The oldest stack or heap object that the running functions' promises let them read and write.
/// Zero means that there is no promise.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    reads: u32,
    writes: u32,
}

pub(crate) struct State<'a> {
    pub(crate) module: Module<'a>,
    pub(crate) memory: Memory,
    pub(crate) derivations: Derivations,
    pub(crate) outside: Outside<'a>,
    pub(crate) limits: Limits,
    pub(crate) steps: u64,
    pub(crate) filler: u64,
    pub(crate) reach: Reach,
    /// How many calls have not returned.
    pub(crate) depth: usize,
    /// How often anything but a register has changed. A write of what is there already counts only
    /// within the first `patience` steps.
    pub(crate) changes: u64,
    /// After this many steps, the run is watched for a cycle.
    pub(crate) patience: u64,
    pub(crate) has_weak_symbols: bool,
    /// Whether an op has asked for that.
    pub(crate) names_weak_symbols: bool,
    /// The values that go with the running op's flow.
    pub(crate) passed: Vec<Word>,
    /// Why a service or an action failed.
    pub(crate) halt: Option<Halt>,
    addresses: FxHashMap<Symbol, Word>,
    /// The globals whose initializers have yet to run, while one is running.
    uninitialized: Option<Vec<(Unit<'a>, Op, Word)>>,
}

/// A step with no more than these operands and results.
fn lone_step<'a>(
    operands: &'a [Word],
    results: &'a mut [Word],
    counter: &'a mut u64,
) -> RawStep<'a> {
    RawStep {
        operands: Slice::new(operands),
        operand_ends: Slice::new(if operands.is_empty() { &[] } else { &[1] }),
        results: SliceMut::new(results),
        is_resumed: false,
        resumed: Slice::new(&[]),
        surplus: Slice::new(&[]),
        counter,
        filler: 0,
    }
}

/// `word` with its undef bits chosen.
#[inline]
pub(crate) fn filled(word: Word, filler: u64) -> Word {
    let undef = if word.quality == Quality::Undef { word.loose } else { 0 };
    Word { bits: word.bits & !undef | filler & undef, ..word }
}

impl<'a> State<'a> {
    pub(crate) fn new(module: Module<'a>, outside: Outside<'a>, limits: Limits) -> Self {
        Self {
            module,
            memory: Memory::new(limits.memory),
            derivations: Derivations::default(),
            outside,
            limits,
            steps: 0,
            filler: 0,
            reach: Reach::default(),
            depth: 0,
            changes: 0,
            patience: u64::MAX,
            has_weak_symbols: false,
            names_weak_symbols: false,
            passed: Vec::new(),
            halt: None,
            addresses: FxHashMap::default(),
            uninitialized: None,
        }
    }

    /// Why the last hook failed.
    pub(crate) fn take_halt(&mut self, ir: &Ir) -> Halt {
        ir.stop_if_interrupted();
        self.halt.take().unwrap_or(Halt::Broken)
    }

    #[inline]
    pub(crate) fn count_steps(&mut self, steps: u64) -> Result<(), Halt> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.limits.steps { Err(Halt::Steps(self.limits.steps)) } else { Ok(()) }
    }

    pub(crate) fn note_doubt(&mut self, reason: &str) {
        if let Outside::Simulated(environment) = &mut self.outside {
            environment.doubt(reason);
        }
    }

    pub(crate) fn evaluate(
        &mut self,
        ir: &Ir,
        table: &SemanticsTable,
        (ty, value): (Type, Attr),
        length: usize,
    ) -> Result<Box<[Word]>, Halt> {
        let (mut words, mut counter) = (vec![Word::POISON; length], 0);
        let step = lone_step(&[], &mut words, &mut counter);
        let evaluated = table.constant(ir, ty, value, step, Machine::new(self));
        if evaluated { Ok(words.into()) } else { Err(self.take_halt(ir)) }
    }

    /// Places a function or a variable when it is first named.
    pub(crate) fn address(&mut self, symbol: Symbol) -> Result<Word, Halt> {
        if let Some(&pointer) = self.addresses.get(&symbol) {
            return Ok(pointer);
        }
        let undefined =
            || Halt::Unsupported(format!("{symbol}, whose definition is missing or has failed"));
        let (ir, op) = self.module.find(symbol).ok_or_else(undefined)?;
        let unsupported = || Halt::Unsupported(format!("the `{}` {symbol}", ir.op_name(op)));
        let (global, blank) = if ir.declared_traits(op).contains(Traits::FUNCTION) {
            (Global { size: 1, align: 16, constant: true, initialized: false }, Blank::Unknown)
        } else {
            let global = module::semantics(&ir, op).and_then(|table| table.global(&ir, op));
            global.map(|global| (global, self.blank_of(global))).ok_or_else(unsupported)?
        };
        let mut allocation = Allocation::new(global.size, blank);
        (allocation.symbol, allocation.constant) = (Some(symbol), global.constant);
        let pointer = self.memory.allocate(Storage::Global, global.align.max(1), allocation)?;
        self.addresses.insert(symbol, pointer);
        if blank == Blank::Zero {
            self.initialize(ir, op, pointer);
        }
        Ok(pointer)
    }

    /// A function under validation may be called at any time, so a variable may hold anything.
    fn blank_of(&self, global: Global) -> Blank {
        match self.outside {
            Outside::Host(_) if !global.initialized => Blank::Unknown,
            Outside::Simulated(_) if !(global.initialized && global.constant) => Blank::Input,
            _ => Blank::Zero,
        }
    }

    /// Runs an initializer, and those of the globals that it names, without recursion. One that
    /// fails leaves contents that are unknown, which matters only if they are accessed.
    fn initialize(&mut self, ir: Unit<'a>, op: Op, pointer: Word) {
        if let Some(pending) = &mut self.uninitialized {
            return pending.push((ir, op, pointer));
        }
        self.uninitialized = Some(vec![(ir, op, pointer)]);
        // This work is done once, so it does not count against the run that happens to cause it.
        let budget = (std::mem::take(&mut self.steps), self.limits.steps);
        self.limits.steps = Limits::default().steps;
        while let Some((ir, op, pointer)) = self.uninitialized.as_mut().and_then(Vec::pop) {
            let action = module::semantics(&ir, op).and_then(|table| table.prepare(&ir, op));
            let (operands, mut counter) = ([pointer], 0);
            let step = lone_step(&operands, &mut [], &mut counter);
            if action.and_then(|action| action.run(&ir, step, Machine::new(self))).is_none()
                && let Some(allocation) = self.memory.get_mut(pointer.object)
            {
                (allocation.blank, self.halt) = (Blank::Unknown, None);
            }
        }
        (self.steps, self.limits.steps) = budget;
        self.uninitialized = None;
    }

    /// Checks that the pointer of an access, which `verb` names, is a definite one.
    #[inline]
    pub(crate) fn check_pointer(&mut self, verb: &str, pointer: Word) -> Result<(), Halt> {
        if pointer.quality == Quality::Poison {
            return Err(Halt::Undefined(format!("{verb} through a poison pointer")));
        }
        if pointer.loose != 0 && self.derivations.varies(pointer) {
            return Err(Halt::Undefined(format!("{verb} through an undef pointer")));
        }
        if !pointer.is_exact() {
            self.note_doubt(CHOICE);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn load(
        &mut self,
        pointer: Word,
        align: u64,
        expected: Scalar,
        cells: &mut [Cell],
    ) -> Result<(), Halt> {
        self.check_pointer("reading", pointer)?;
        self.count_steps(cells.len() as u64 / BYTES_PER_STEP)?;
        let (object, allocation, offset) =
            self.memory.locate("reading", pointer, cells.len(), align)?;
        let promised = !allocation.constant && !reaches(self.reach.reads, object);
        if allocation.blank != Blank::Input {
            allocation.read(offset, cells);
        } else if let Outside::Simulated(environment) = &mut self.outside {
            environment.inputs.read(&mut self.memory, (object, offset), expected, cells)?;
        }
        if self.filler != 0 {
            for cell in cells.iter_mut().filter(|cell| cell.quality == Quality::Undef) {
                cell.bits = cell.bits & !cell.loose | self.filler as u8 & cell.loose;
            }
        }
        if promised { self.break_promise("read memory") } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn store(&mut self, pointer: Word, align: u64, cells: &[Cell]) -> Result<(), Halt> {
        self.check_pointer("writing", pointer)?;
        let (object, allocation, offset) =
            self.memory.locate("writing", pointer, cells.len(), align)?;
        if self.uninitialized.is_some() {
            self.memory.initialize(object, offset, cells);
            return self.memory.check_limit(0);
        }
        if let (true, Some(symbol)) = (allocation.constant, allocation.symbol) {
            return Err(Halt::Undefined(format!("writing to the constant {symbol}")));
        }
        let is_there = |(at, &cell): (u64, &Cell)| allocation.written.get(at) == Some(cell);
        if self.steps <= self.patience || !(offset..).zip(cells).all(is_there) {
            self.changes += 1;
        }
        if allocation.trusted_unchanged {
            self.note_doubt("it writes memory that it promises to leave unchanged");
        }
        if !reaches(self.reach.writes, object) {
            self.break_promise("write memory")?;
        }
        self.count_steps(cells.len() as u64 / BYTES_PER_STEP)?;
        self.memory.write(object, offset, cells);
        self.memory.check_limit(0)
    }

    pub(crate) fn restrict(&mut self, effects: Effects) {
        let own = self.memory.next_local();
        self.reach.reads = if effects.reads { self.reach.reads } else { own };
        self.reach.writes = if effects.writes { self.reach.writes } else { own };
    }

    /// Checks that the running functions may do something that is seen outside.
    pub(crate) fn check_side_effect(&mut self) -> Result<(), Halt> {
        if self.reach.writes == 0 { Ok(()) } else { self.break_promise("have side effects") }
    }

    /// Validation goes on, since what broke the promise may be its own idea of a callee.
    #[cold]
    fn break_promise(&mut self, deed: &str) -> Result<(), Halt> {
        self.note_doubt("it does what its attributes promise not to");
        match self.outside {
            Outside::Host(_) => Err(Halt::Undefined(format!("a function promised not to {deed}"))),
            Outside::Simulated(_) => Ok(()),
        }
    }
}

#[inline]
fn reaches(oldest: u32, object: Object) -> bool {
    oldest == 0 || object.is_local() && object.serial() >= oldest
}
