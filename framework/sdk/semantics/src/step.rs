//! [`Step`]: one op's view of the machine.

use std::ops::RangeFrom;

use super::raw::{CHOICE, Machine, RawStep, SliceMut};
use super::{Argument, Cell, Effects, Extent, Flow, Object, Quality, Scalar, Stop, Storage, Word};
use phiral_views::abi::Slice;
use phiral_views::{Ir, Symbol};

/// The operands and results of the running op, and the services of the machine.
pub struct Step<'a> {
    ir: &'a Ir,
    operands: &'a [Word],
    operand_ends: &'a [u32],
    results: &'a mut [Word],
    resumed: Option<&'a [Word]>,
    surplus: &'a [Word],
    counter: &'a mut u64,
    filler: u64,
    pub(super) machine: Machine<'a>,
}

fn check(succeeded: bool) -> Result<(), Stop> {
    if succeeded { Ok(()) } else { Err(Stop::RECORDED) }
}

/// Values and control.
impl<'a> Step<'a> {
    #[inline]
    pub(super) fn new(ir: &'a Ir, raw: RawStep<'a>, machine: Machine<'a>) -> Self {
        Self {
            ir,
            operands: raw.operands.get(),
            operand_ends: raw.operand_ends.get(),
            results: raw.results.get(),
            resumed: raw.is_resumed.then(|| raw.resumed.get()),
            surplus: raw.surplus.get(),
            counter: raw.counter,
            filler: raw.filler,
            machine,
        }
    }

    /// The IR that holds the op.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    #[inline]
    fn start(&self, operand: usize) -> usize {
        operand.checked_sub(1).map_or(0, |previous| self.operand_ends[previous] as usize)
    }

    /// The value of one operand.
    #[inline]
    pub fn operand(&self, index: usize) -> &'a [Word] {
        &self.operands[self.start(index)..self.operand_ends[index] as usize]
    }

    /// The values of several operands, end to end.
    #[inline]
    pub fn operands(&self, range: RangeFrom<usize>) -> &'a [Word] {
        &self.operands[self.start(range.start)..]
    }

    /// The low 64 bits of an operand, which must be neither poison nor undef.
    #[inline]
    pub fn integer(&mut self, index: usize) -> Result<i64, Stop> {
        Ok(self.decide(self.operand(index)[0], "an operand")? as i64)
    }

    /// The bits of `word`, on which the course of the run depends. Poison and undef are undefined
    /// behaviour, and `role` names the word in the message: "the branch condition".
    #[inline]
    pub fn decide(&mut self, word: Word, role: &str) -> Result<u64, Stop> {
        if word.is_exact() {
            return Ok(word.bits);
        }
        if word.quality == Quality::Poison {
            return Err(Stop::undefined(format!("{role} is poison")));
        }
        if self.varies(word) {
            return Err(Stop::undefined(format!("{role} is undef")));
        }
        self.chose();
        Ok(word.bits)
    }

    /// Some of what `word` could be for other choices of the undef that it was computed from.
    pub fn variants(&mut self, word: Word) -> Vec<Word> {
        let variant = |index| {
            let mut other = word;
            self.machine.variant(&mut other, index).then_some(other)
        };
        (0..).map_while(variant).collect()
    }

    /// Whether `word` is undef, or was computed from undef and could surely be another number.
    #[inline]
    pub fn varies(&mut self, word: Word) -> bool {
        word.has_undef()
            || word.loose != 0 && self.variants(word).iter().any(|other| other.bits != word.bits)
    }

    /// The words of all results, end to end.
    #[inline]
    pub fn results(&mut self) -> &mut [Word] {
        self.results
    }

    /// Sets all results, and goes on to the next op.
    #[inline]
    pub fn produce(&mut self, words: &[Word]) -> Result<Flow, Stop> {
        if words.len() != self.results.len() {
            return Err(Stop::unsupported("a value of another type than the op's result"));
        }
        self.results.copy_from_slice(words);
        Ok(Flow::Next)
    }

    /// Adds to the values that go with the [`Flow`]: a block's, a region's or a callee's
    /// arguments, or what is yielded or returned.
    #[inline]
    pub fn pass(&mut self, words: &[Word]) {
        self.machine.pass(Slice::new(words));
    }

    /// Passes these operands along with `flow`.
    #[inline]
    pub fn forward(&mut self, operands: RangeFrom<usize>, flow: Flow) -> Result<Flow, Stop> {
        self.pass(self.operands(operands));
        Ok(flow)
    }

    /// What came back, if the op runs again because its callee returned or its region yielded.
    #[inline]
    pub fn resumed(&self) -> Option<&'a [Word]> {
        self.resumed
    }

    /// A number that starts at zero and is kept until the op is [resumed](Self::resumed).
    #[inline]
    pub fn counter(&mut self) -> &mut u64 {
        self.counter
    }

    /// What the running function was passed beyond its parameters.
    pub fn surplus(&self) -> &'a [Word] {
        self.surplus
    }

    /// The bits to use where any will do. Validation varies them.
    #[inline]
    pub fn filler(&self) -> u64 {
        self.filler
    }

    /// Writes to standard output.
    pub fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        check(self.machine.print(Slice::new(bytes)))
    }

    /// Counts `steps` more against the limit, ahead of work that is not constant.
    pub fn charge(&mut self, steps: u64) -> Result<(), Stop> {
        check(self.machine.charge(steps))
    }
}

/// Memory. Each access checks its pointer, bounds, alignment and lifetime.
impl Step<'_> {
    /// A pointer to a function or a variable of the module.
    pub fn address_of(&mut self, symbol: Symbol) -> Result<Word, Stop> {
        let mut pointer = Word::POISON;
        check(self.machine.address_of(symbol, &mut pointer)).map(|()| pointer)
    }

    /// Whether anything defines the symbols that the module declares but can do without. Nothing
    /// does for `phiral run`, and validation tries both.
    pub fn has_weak_symbols(&mut self) -> bool {
        self.machine.has_weak_symbols()
    }

    /// The function or variable that `object` is.
    pub fn symbol_of(&mut self, object: Object) -> Option<Symbol> {
        let mut symbol = phiral_views::Attr::NONE;
        self.machine.symbol_of(object, &mut symbol).then(|| symbol.as_symbol())?
    }

    /// A new object on the stack or the heap, which holds zeros or else undef.
    pub fn allocate(
        &mut self,
        storage: Storage,
        size: u64,
        align: u64,
        zeroed: bool,
    ) -> Result<Word, Stop> {
        let mut pointer = Word::POISON;
        check(self.machine.allocate(storage, size, align, zeroed, &mut pointer)).map(|()| pointer)
    }

    /// Ends the heap object that `pointer` is the start of.
    pub fn free(&mut self, pointer: Word) -> Result<(), Stop> {
        check(self.machine.free(pointer))
    }

    /// Starts or ends the lifetime of a stack object. Either way it forgets its contents.
    pub fn set_alive(&mut self, object: Object, alive: bool) {
        self.machine.set_alive(object, alive);
    }

    /// How many objects the stack holds.
    pub fn stack_height(&mut self) -> u64 {
        let mut height = 0;
        self.machine.stack_height(&mut height);
        height
    }

    /// Ends the stack objects above `height`.
    pub fn cut_stack(&mut self, height: u64) {
        self.machine.cut_stack(height);
    }

    /// The object that `pointer` may reach; none if there is none, or no longer.
    #[inline]
    pub fn extent(&mut self, pointer: Word) -> Option<Extent> {
        let mut extent = Extent::default();
        self.machine.extent(pointer, &mut extent).then_some(extent)
    }

    /// Lets pointers that are made from numbers reach `object`.
    pub fn expose(&mut self, object: Object) {
        self.machine.expose(object);
    }

    /// Reads memory. Where that is an input not read before, it is made up as `expected` scalars.
    #[inline]
    pub fn read(
        &mut self,
        pointer: Word,
        align: u64,
        expected: Scalar,
        cells: &mut [Cell],
    ) -> Result<(), Stop> {
        check(self.machine.read(pointer, align, expected, SliceMut::new(cells)))
    }

    /// Writes memory.
    #[inline]
    pub fn write(&mut self, pointer: Word, align: u64, cells: &[Cell]) -> Result<(), Stop> {
        check(self.machine.write(pointer, align, Slice::new(cells)))
    }
}

/// What validation must know, so that it compares all that matters and raises no false alarm.
impl Step<'_> {
    /// Another execution could have gone another way from here.
    #[cold]
    pub fn chose(&mut self) {
        self.doubt(CHOICE);
    }

    /// This run is not the whole truth, so a difference from it proves nothing.
    #[cold]
    pub fn doubt(&mut self, reason: &str) {
        self.machine.doubt(Slice::of_str(reason));
    }

    /// The program promises that certain pointers do not alias, and nothing checks it.
    pub fn trust_no_aliasing(&mut self) {
        self.machine.trust_no_aliasing();
    }

    /// The program promises that `object` does not change, and nothing checks it.
    pub fn trust_unchanged(&mut self, object: Object) {
        self.machine.trust_unchanged(object);
    }

    /// Holds the function being entered, or the one about to be called, to `effects`.
    pub fn promise(&mut self, effects: Effects) {
        self.machine.promise(effects);
    }

    /// Records something that a pass must keep, such as a volatile access.
    pub fn observe(&mut self, name: &str, arguments: &[Argument<'_>]) -> Result<(), Stop> {
        check(self.machine.observe(Slice::of_str(name), Slice::new(arguments)))
    }

    /// Lets the next [unknown callee](Self::call_unknown) use memory that it is not passed, and not
    /// return, as far as `conduct` says that it may.
    pub fn allow(&mut self, conduct: crate::Conduct) {
        self.machine.allow(conduct.bits());
    }

    /// Calls a function that has no body, and sets the results, which consist of `returns`.
    /// Validation makes up an answer and compares the call; `phiral run` cannot go on.
    pub fn call_unknown(
        &mut self,
        name: &str,
        effects: Effects,
        arguments: &[Argument<'_>],
        returns: &[Scalar],
    ) -> Result<(), Stop> {
        let (name, arguments) = (Slice::of_str(name), Slice::new(arguments));
        let (returns, results) = (Slice::new(returns), SliceMut::new(self.results));
        check(self.machine.call_unknown(name, effects, arguments, returns, results))
    }
}
