//! Saying what an op does to memory, and whom it calls. Only the prover reads these statements: the
//! interpreter runs the [`Action`](crate::Action) of an op that has any.

use phiral_arithmetic::{Lane, Term};
use phiral_views::{Name, Symbol};

use super::{Builder, Effect, Statement};

bitflags::bitflags! {
    /// What a function may do.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Conduct: u32 {
        /// Read the objects that its arguments point to.
        const READS_ARGUMENTS = 1;
        /// Write them.
        const WRITES_ARGUMENTS = 2;
        /// Read state that the module cannot name.
        const READS_HIDDEN = 4;
        /// Write that.
        const WRITES_HIDDEN = 8;
        /// Read any other memory.
        const READS_OTHER = 16;
        /// Write that.
        const WRITES_OTHER = 32;
        /// Free memory.
        const FREES = 64;
        /// Return.
        const RETURNS = 128;
        /// Throw an exception.
        const UNWINDS = 256;
        /// Run for ever, or end the program.
        const DIVERGES = 512;
        /// Have undefined behaviour.
        const FAILS = 1024;
    }
}

impl Conduct {
    /// Each way to read.
    pub const READS: Self =
        Self::READS_ARGUMENTS.union(Self::READS_HIDDEN).union(Self::READS_OTHER);
    /// Each way to write.
    pub const WRITES: Self =
        Self::WRITES_ARGUMENTS.union(Self::WRITES_HIDDEN).union(Self::WRITES_OTHER);
}

/// Where an object lies, in as many bits as its pointers have. Its end fits those too.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    /// Its first address.
    pub base: Term<'a>,
    /// Its size in bytes.
    pub size: Term<'a>,
}

impl<'a> Bounds<'a> {
    /// Whether it holds the `length` bytes at `address`.
    pub fn holds(self, address: Term<'a>, length: Term<'a>) -> Term<'a> {
        length.at_most(self.size, false) & (address - self.base).at_most(self.size - length, false)
    }
}

/// An access is undefined behaviour if it leaves its object, if that was freed, or if it writes a
/// constant. Whether its pointer may be poison, null or misaligned is for the dialect to say.
impl<'a> Builder<'a> {
    /// A pointer of `width` bits to a function or a variable of the module.
    pub fn address_of(&self, symbol: Symbol, width: u32, align: u64) -> Lane<'a> {
        let (symbol, number) = (Some(symbol), align.max(1).ilog2());
        let statement = Statement { symbol, number, ..Statement::new(Effect::AddressOf, &[]) };
        self.pointer(statement, width)
    }

    /// A pointer to a new object on the stack, which holds undef. It is as wide as `size`.
    pub fn allocate(&self, size: Term<'a>, align: u64) -> Lane<'a> {
        let statement = Statement::new(Effect::Allocate, &[size.into()]);
        self.pointer(Statement { number: align.max(1).ilog2(), ..statement }, size.width())
    }

    /// Where the object of `pointer` lies. That of a number is empty, and at zero.
    pub fn bounds(&self, pointer: Lane<'a>) -> Bounds<'a> {
        let widths = [pointer.bits.width(); 2];
        let parts = self.state(Statement::new(Effect::Bounds, &[pointer]), &widths);
        Bounds { base: parts[0].bits, size: parts[1].bits }
    }

    /// The op makes a number of the address of `pointer`, so where its object lies matters.
    pub fn observe(&self, pointer: Lane<'a>) {
        self.state(Statement::new(Effect::Observe, &[pointer]), &[]);
    }

    /// `number`, which points to whichever object lies there if `condition` holds.
    pub fn locate(&self, condition: Term<'a>, number: Lane<'a>) -> Lane<'a> {
        let statement = Statement::new(Effect::Locate, &[condition.into(), number]);
        let found = self.pointer(statement, number.bits.width());
        Lane { object: condition.select(found.object, number.object), ..number }
    }

    /// The `count` bytes at `pointer`. Each knows the object of the pointer that it is a part of.
    pub fn load(&self, pointer: Lane<'a>, count: usize) -> Vec<Lane<'a>> {
        self.state(Statement::new(Effect::Load, &[pointer]), &vec![8; count])
    }

    /// Writes `bytes` at `pointer`.
    pub fn store(&self, pointer: Lane<'a>, bytes: &[Lane<'a>]) {
        self.state(Statement::new(Effect::Store, &[&[pointer], bytes].concat()), &[]);
    }

    /// Writes `byte` `length` times. A length of zero accesses nothing.
    pub fn fill(&self, pointer: Lane<'a>, length: Term<'a>, byte: Lane<'a>) {
        self.state(Statement::new(Effect::Fill, &[pointer, length.into(), byte]), &[]);
    }

    /// Copies as `memmove` does. A length of zero accesses nothing.
    pub fn copy(&self, to: Lane<'a>, length: Term<'a>, from: Lane<'a>) {
        self.state(Statement::new(Effect::Copy, &[to, length.into(), from]), &[]);
    }

    /// Starts or ends the lifetime of a stack object. Outside it, a load gives poison.
    pub fn lifetime(&self, pointer: Lane<'a>, alive: bool) {
        let statement = Statement::new(Effect::Lifetime, &[pointer]);
        self.state(Statement { number: alive.into(), ..statement }, &[]);
    }

    /// Calls a function whose body is not looked at, and gives what it returns. Anything beyond
    /// `conduct` is undefined behaviour. `promises` names whatever else is promised of this call.
    pub fn call(
        &self,
        name: &str,
        conduct: Conduct,
        promises: &[String],
        arguments: &[Lane<'a>],
    ) -> Vec<Lane<'a>> {
        let texts = [name].into_iter().chain(promises.iter().map(String::as_str));
        let (texts, number) = (texts.map(Name::new).collect(), conduct.bits());
        let widths: Vec<_> = self.results().iter().map(|scalar| scalar.bits).collect();
        self.state(Statement { texts, number, ..Statement::new(Effect::Call, arguments) }, &widths)
    }

    /// Holds the function being entered to `conduct`.
    pub fn restrict(&self, conduct: Conduct) {
        self.state(
            Statement { number: conduct.bits(), ..Statement::new(Effect::Restrict, &[]) },
            &[],
        );
    }

    fn pointer(&self, statement: Statement, width: u32) -> Lane<'a> {
        Lane { poison: self.terms().constant(false), ..self.state(statement, &[width])[0] }
    }
}
