//! [`Formula`] as those who use it see it, and its form between libraries.

use std::ops::Range;

use phiral_arithmetic::{Int, Lane, Primitive, Term, Terms};
use phiral_views::{Name, Symbol, Wire, WireReader, WireWriter, impl_wire};

/// What a [`Statement`] does. The method of [`Builder`](super::Builder) with the same name explains
/// each, and here is what it holds. The list only grows at its end.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Effect {
    /// The text says what is not modelled.
    Unsupported,
    /// A condition, and the cause.
    Undefined,
    /// The text names the promise.
    Unmodelled,
    /// The text is the reason.
    Doubt,
    /// The results.
    Produce,
    /// A condition and the arguments; the number is the successor.
    Jump,
    /// A condition and the arguments; the number is the region.
    Enter,
    /// The values.
    Yield,
    /// The values.
    Return,
    /// Gives the value.
    Undef,
    /// The symbol; the number is the alignment's logarithm. Gives the pointer.
    AddressOf,
    /// The size; the number is the alignment's logarithm. Gives the pointer.
    Allocate,
    /// A pointer; gives the base and the size.
    Bounds,
    /// A pointer.
    Observe,
    /// A condition and an address; gives a pointer.
    Locate,
    /// A pointer; gives the bytes.
    Load,
    /// A pointer and the bytes.
    Store,
    /// A pointer, a length and a byte.
    Fill,
    /// The destination, the length and the source.
    Copy,
    /// A pointer; the number tells whether it is alive.
    Lifetime,
    /// The arguments; the texts are the name and the promises, and the number is the
    /// [`Conduct`](super::Conduct). Gives the results.
    Call,
    /// The number is the [`Conduct`](super::Conduct).
    Restrict,
}

impl_wire!(
    enum Effect {
        Unsupported,
        Undefined,
        Unmodelled,
        Doubt,
        Produce,
        Jump,
        Enter,
        Yield,
        Return,
        Undef,
        AddressOf,
        Allocate,
        Bounds,
        Observe,
        Locate,
        Load,
        Store,
        Fill,
        Copy,
        Lifetime,
        Call,
        Restrict,
    }
);

/// One thing that an op does.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does, which says what the other fields hold.
    pub effect: Effect,
    /// Its number.
    pub number: u32,
    /// Its symbol.
    pub symbol: Option<Symbol>,
    /// Its texts.
    pub texts: Vec<Name>,
    /// The [inputs](Formula::inputs) that it gives a value.
    pub outputs: Range<usize>,
    /// Three positions for each lane.
    pub(super) lanes: Vec<u32>,
}

impl_wire!(struct Statement { effect, number, symbol, texts, outputs, lanes });

impl Statement {
    pub(super) fn new(effect: Effect, lanes: &[Lane<'_>]) -> Self {
        let parts = lanes.iter().flat_map(|lane| [lane.bits, lane.poison, lane.object]);
        let lanes = parts.map(Term::position).collect();
        Self { effect, number: 0, symbol: None, texts: Vec::new(), outputs: 0..0, lanes }
    }

    /// Its first text.
    pub fn text(&self) -> &'static str {
        self.texts.first().map_or("", |text| text.as_str())
    }
}

/// What an op does, as statements over terms. [`Formula::of`] makes one.
#[derive(Default)]
pub struct Formula {
    pub(super) terms: Terms,
    pub(super) statements: Vec<Statement>,
    pub(super) inputs: Vec<u32>,
    pub(super) operand_ends: Vec<u32>,
}

impl Formula {
    /// That of an op that is not modelled. `what` is a noun: "inline assembly".
    pub fn unsupported(what: impl AsRef<str>) -> Self {
        let texts = vec![Name::new(what.as_ref())];
        let statements = vec![Statement { texts, ..Statement::new(Effect::Unsupported, &[]) }];
        Self { statements, ..Self::default() }
    }

    /// What it does, in order.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The lanes that one of its statements holds.
    pub fn lanes(&self, statement: &Statement) -> Vec<Lane<'_>> {
        let lane = |parts: &[u32; 3]| {
            let [bits, poison, object] = parts.map(|position| self.terms.at(position));
            Lane { bits, poison, object }
        };
        statement.lanes.as_chunks().0.iter().map(lane).collect()
    }

    /// The width of each lane that it is given: those of the operands, and then those that its
    /// statements give. The unknown with parameter `3 * n` is the bits of the input at `n`, and the
    /// next two are its poison and its object.
    pub fn inputs(&self) -> &[u32] {
        &self.inputs
    }

    /// For each operand, how many inputs it and those before it take.
    pub fn operand_ends(&self) -> &[u32] {
        &self.operand_ends
    }
}

/// The inputs, the ends of the operands, the nodes and the statements. A node is its primitive, its
/// width, its parameter and the list of its arguments; a constant lists its 32-bit digits there.
impl Wire for Formula {
    fn write(&self, output: &mut WireWriter) {
        self.inputs.write(output);
        self.operand_ends.write(output);
        self.terms.count().write(output);
        for term in (0..self.terms.count()).map(|position| self.terms.at(position)) {
            let node = term.node();
            (node.primitive as u32, (node.width, node.parameter)).write(output);
            let digits = |value: Int| {
                let digit = |at: u32| (value.digit(at as usize / 2) >> (at % 2 * 32)) as u32;
                (0..node.width.div_ceil(32)).map(digit).collect()
            };
            term.as_constant().map_or_else(|| node.arguments().to_vec(), digits).write(output);
        }
        self.statements.write(output);
    }

    fn read(input: &mut WireReader<'_>) -> Self {
        read(input)
            .unwrap_or_else(|| Self::unsupported("an op whose dialect gives no readable meaning"))
    }
}

fn read(input: &mut WireReader<'_>) -> Option<Formula> {
    let (inputs, operand_ends, terms) = (Wire::read(input), Wire::read(input), Terms::default());
    // Another library may simplify in other ways, so positions can change.
    let mut positions = Vec::new();
    for _ in 0..u32::read(input) {
        let [primitive, width, parameter] = [(); 3].map(|()| u32::read(input));
        let words = Vec::<u32>::read(input);
        let term = match Primitive::from_number(primitive).filter(|_| width > 0)? {
            Primitive::Constant => {
                let digit =
                    |pair: &[u32]| pair.iter().rfold(0, |high, &low| high << 32 | u64::from(low));
                terms.constant(Int::from_digits(width, words.chunks(2).map(digit)))
            }
            primitive => {
                let argument = |&at: &u32| Some(terms.at(*positions.get(at as usize)?));
                let arguments = words.iter().take(3).map(argument).collect::<Option<Vec<_>>>()?;
                terms.apply(primitive, width, parameter, &arguments)
            }
        };
        positions.push(term.position());
    }
    let mut statements = Vec::<Statement>::read(input);
    for position in statements.iter_mut().flat_map(|statement| &mut statement.lanes) {
        *position = *positions.get(*position as usize)?;
    }
    (!statements.is_empty()).then_some(Formula { terms, statements, inputs, operand_ends })
}
