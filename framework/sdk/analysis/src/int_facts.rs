//! Known bits and ranges together, each narrowing the other.

use phiral_views::{HandleMap, Ir, Op, Origin, Traits, Value};
use rustc_hash::FxHashMap;

use crate::{Dataflow, IntBits, IntRange, IntRanges, KnownBits};

/// How many ops a question about one value looks at.
const MOST_OPS: u32 = 24;

/// How often the range of a value may grow before only its bits bound it.
const MOST_GROWTHS: u32 = 4;

/// What holds of an integer wherever it is defined, unless it is poison.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct IntFacts {
    pub bits: KnownBits,
    pub range: IntRange,
}

impl IntFacts {
    /// From whichever of the two is known.
    pub fn new(bits: Option<KnownBits>, range: Option<IntRange>) -> Option<Self> {
        let range = match (bits.and_then(KnownBits::range), range) {
            (Some(first), Some(second)) => first.intersection(second)?,
            (first, second) => first.or(second)?,
        };
        Some(Self { bits: bits.map_or(range.into(), |bits| bits.both(range.into())), range })
    }

    /// What the last few ops that compute `value` tell of it, in constant time. It does not look
    /// through phis; [`of_all`](Self::of_all) does.
    pub fn of(ir: &Ir, value: Value) -> Option<Self> {
        Self::look_back(ir, value, None, &mut { MOST_OPS })
    }

    fn look_back(ir: &Ir, value: Value, user: Option<Op>, budget: &mut u32) -> Option<Self> {
        let op = match ir.origin(value) {
            Origin::Result(op) => op,
            Origin::Argument(block) => {
                let function = ir.function_around(block)?;
                (ir.entry_block(*ir.regions(function).first()?) == Some(block)).then_some(())?;
                return Self::new(None, parameters(ir, function).find(|it| it.0 == value)?.1);
            }
            _ => return Self::of_constant(ir, user?, value),
        };
        *budget = budget.checked_sub(1).filter(|_| !ir.is_phi(op) && !ir.is_erased(op))?;
        let is_computed = ir.has(op, Traits::PURE);
        let look = |&it: &Value| is_computed.then(|| Self::look_back(ir, it, Some(op), budget))?;
        let operands: Vec<_> = ir.operands(op).iter().map(look).collect();
        Self::of_result(ir, op, &operands)
    }

    /// What holds of each value in `function`, in the written order. It takes near-linear time.
    pub fn of_all(ir: &Ir, function: Op) -> Vec<(Value, Self)> {
        let (parameters, growths) = (parameters(ir, function).collect(), HandleMap::default());
        let solution = Propagation { function, parameters, growths }.solve(ir, function);
        let entry = ir.regions(function).first().and_then(|&body| ir.entry_block(body));
        let mut values = entry.map_or(&[][..], |entry| ir.arguments(entry)).to_vec();
        values.extend(ir.walk(function).into_iter().flat_map(|op| ir.results(op)));
        values.into_iter().filter_map(|value| Some((value, (*solution.fact(value)?)?))).collect()
    }

    /// Of a pooled constant in the dialect of `owner`.
    fn of_constant(ir: &Ir, owner: Op, value: Value) -> Option<Self> {
        let ranges = ir.op_interface::<dyn IntRanges>(owner)?;
        Self::new(None, ranges.of_constant(ir, ir.type_of(value), ir.as_constant(value)?))
    }

    fn of_result(ir: &Ir, op: Op, operands: &[Option<Self>]) -> Option<Self> {
        let [_] = ir.results(op) else { return None };
        let bits = ir.op_interface::<dyn IntBits>(op).and_then(|dialect| {
            dialect.of_result(ir, op, operands.iter().map(|it| it.map(|it| it.bits)).collect())
        });
        let range = ir.op_interface::<dyn IntRanges>(op).and_then(|dialect| {
            dialect.of_result(ir, op, operands.iter().map(|it| it.map(|it| it.range)).collect())
        });
        Self::new(bits, range)
    }
}

/// Each parameter of `function`, with the range that it is stated to have.
fn parameters(ir: &Ir, function: Op) -> impl Iterator<Item = (Value, Option<IntRange>)> {
    let entry = ir.regions(function).first().and_then(|&body| ir.entry_block(body));
    let ranges =
        ir.op_interface::<dyn IntRanges>(function).map(|it| it.of_parameters(ir, function));
    let values = entry.map_or(&[][..], |entry| ir.arguments(entry));
    values.iter().copied().zip(ranges.unwrap_or_default())
}

struct Propagation {
    function: Op,
    parameters: FxHashMap<Value, Option<IntRange>>,
    growths: HandleMap<Value, u32>,
}

impl Dataflow for Propagation {
    type Fact = Option<IntFacts>;

    fn boundary(&mut self, ir: &Ir, value: Value) -> Self::Fact {
        match self.parameters.get(&value) {
            Some(&range) => IntFacts::new(None, range),
            None => IntFacts::of_constant(ir, self.function, value),
        }
    }

    fn transfer(&mut self, ir: &Ir, op: Op, operands: &[Self::Fact]) -> Vec<Self::Fact> {
        vec![IntFacts::of_result(ir, op, operands)]
    }

    /// Bits are only ever lost, so they end the rise.
    fn join(&mut self, _: &Ir, value: Value, old: &Self::Fact, new: &Self::Fact) -> Self::Fact {
        let (old, new) = old.zip(*new)?;
        let (bits, mut range) = (old.bits.either(new.bits), old.range.union(new.range));
        let growths = self.growths.slot(value).get_or_insert(0);
        *growths += u32::from(range != old.range);
        if range != old.range && *growths > MOST_GROWTHS {
            range = range.union(bits.range()?);
        }
        Some(IntFacts { bits, range })
    }
}

/// The facts of a whole function in the form that the host caches.
impl IntFacts {
    /// The name of the registered analysis, for [`Ir::analysis`].
    pub const ANALYSIS: &str = "known-bits";

    /// [`of_all`](Self::of_all) as little-endian 64-bit words, eight for each value: its handle,
    /// its width, its zeros, its ones, and its unsigned and signed bounds.
    pub fn encode_all(ir: &Ir, function: Op) -> Vec<u8> {
        let encode = |(value, Self { bits, range }): (Value, Self)| {
            let [(low, high), (least, most)] = [false, true].map(|signed| range.bounds(signed));
            let head = [value.raw().into(), bits.width().into(), bits.zeros(), bits.ones()];
            head.into_iter().chain([low, high, least, most].map(|bound| bound as u64))
        };
        Self::of_all(ir, function).into_iter().flat_map(encode).flat_map(u64::to_le_bytes).collect()
    }

    /// Reads what [`encode_all`](Self::encode_all) gave.
    pub fn decode_all(result: &[u8]) -> impl Iterator<Item = (Value, Self)> + '_ {
        result.as_chunks().0.as_chunks().0.iter().filter_map(|words: &[[u8; 8]; 8]| {
            let [value, width, zeros, ones, low, high, least, most] = words.map(u64::from_le_bytes);
            let (width, [least, most]) = (width as u32, [least, most].map(u64::cast_signed));
            let signed = IntRange::wrapping(width, least.into(), most.into())?;
            let range = IntRange::wrapping(width, low.into(), high.into())?.intersection(signed)?;
            Some((
                Value::from_raw(value as u32),
                Self { bits: KnownBits::new(width, zeros, ones), range },
            ))
        })
    }
}
