//! A shuffle as a list of where each of its lanes comes from.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, OpView, Rewriter, Type, Value};

/// Wider vectors are left alone, as are scalable ones.
const MOST_LANES: u32 = 1024;
/// How many shuffles in a row [`Lanes::simplified`] looks through.
const MOST_DEPTH: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Poison,
    /// Any other constant. `undef` is one: unlike poison, it may not become just any lane.
    Constant(Constant),
    Of(Value, u32),
}

#[derive(Clone)]
pub(crate) struct Lanes {
    ty: Type,
    lanes: Vec<Lane>,
}

fn width(ty: Type) -> Option<u32> {
    ty.lanes().filter(|&count| count <= MOST_LANES)
}

fn lane_of(ir: &Ir, vector: Value, index: u32) -> Lane {
    match ir.constant_of(vector).and_then(|constant| constant.lane(index)) {
        Some(lane) if lane.is_poison() => Lane::Poison,
        Some(lane) => Lane::Constant(lane),
        None => Lane::Of(vector, index),
    }
}

impl Lanes {
    pub(crate) fn of(ir: &Ir, shuffle: ShuffleOp) -> Option<Self> {
        let (lhs, rhs, ty) = (shuffle.lhs(ir), shuffle.rhs(ir), shuffle.result_type(ir));
        if ty.lanes().max(ir.type_of(lhs).lanes()) > Some(MOST_LANES) {
            ir.remark(
                shuffle.op(),
                format_args!("this shuffle is not folded: the limit is {MOST_LANES} lanes"),
            );
        }
        let count = width(ty).and(width(ir.type_of(lhs)))?;
        let lane = |index: Option<u32>| match index {
            None => Lane::Poison,
            Some(index) if index < count => lane_of(ir, lhs, index),
            Some(index) => lane_of(ir, rhs, index - count),
        };
        Some(Self { ty, lanes: shuffle.mask(ir)?.into_iter().map(lane).collect() })
    }

    /// The vectors that it takes lanes from, constants aside, in the order of first use.
    pub(crate) fn sources(&self) -> Vec<Value> {
        let mut sources = Vec::new();
        for lane in &self.lanes {
            match *lane {
                Lane::Of(source, _) if !sources.contains(&source) => sources.push(source),
                _ => {}
            }
        }
        sources
    }

    pub(crate) fn has_constants(&self) -> bool {
        self.lanes.iter().any(|lane| matches!(lane, Lane::Constant(_)))
    }

    fn map(&self, source: Value, lane_at: impl Fn(u32) -> Lane) -> Self {
        let lane = |&lane: &Lane| match lane {
            Lane::Of(from, index) if from == source => lane_at(index),
            _ => lane,
        };
        Self { ty: self.ty, lanes: self.lanes.iter().map(lane).collect() }
    }

    /// The same shuffle of `new` in place of `old`.
    pub(crate) fn substituted(&self, ir: &Ir, old: Value, new: Value) -> Self {
        self.map(old, |index| lane_of(ir, new, index))
    }

    /// The same lanes, taken from the operands of `source`, if that is a shuffle.
    pub(crate) fn through(&self, ir: &Ir, source: Value) -> Option<Self> {
        let inner = Self::of(ir, ir.producer(source)?)?;
        Some(self.map(source, |index| inner.lanes[index as usize]))
    }

    /// A constant, or a value that exists already, with these lanes.
    pub(crate) fn simplified(&self, ir: &mut Ir) -> Option<Value> {
        let mut lanes = self.clone();
        for depth in 0..=MOST_DEPTH {
            let sources = lanes.sources();
            match sources[..] {
                [] => return Some(lanes.constant().value(ir)),
                [source] if lanes.is_identity(ir, source) => return Some(source),
                _ if depth == MOST_DEPTH => break,
                _ => {}
            }
            if sources.iter().all(|&source| ir.producer::<ShuffleOp>(source).is_none()) {
                break;
            }
            for source in sources {
                lanes = lanes.through(ir, source).unwrap_or(lanes);
            }
        }
        None
    }

    fn is_identity(&self, ir: &Ir, source: Value) -> bool {
        let is_in_place = |(&lane, index)| lane == Lane::Poison || lane == Lane::Of(source, index);
        ir.type_of(source) == self.ty && self.lanes.iter().zip(0..).all(is_in_place)
    }

    fn constant(&self) -> Constant {
        let constant = |lane: &Lane| match *lane {
            Lane::Constant(constant) => constant,
            _ => Constant::poison(self.ty.scalar()),
        };
        Constant::vector(&self.lanes.iter().map(constant).collect::<Vec<_>>())
    }

    /// One shuffle with these lanes, if two operands of one type can supply them all.
    pub(crate) fn as_one_shuffle(&self, ir: &Ir) -> Option<Recipe> {
        let (lhs, rhs) = match self.sources()[..] {
            [lhs] => (lhs, None),
            [lhs, rhs] if !self.has_constants() && ir.type_of(lhs) == ir.type_of(rhs) => {
                (lhs, Some(rhs))
            }
            _ => return None,
        };
        let count = width(ir.type_of(lhs))?;
        let mut constants = vec![Constant::poison(self.ty.scalar()); count as usize];
        let mut mask = Vec::with_capacity(self.lanes.len());
        for (position, &lane) in self.lanes.iter().enumerate() {
            mask.push(match lane {
                Lane::Poison => None,
                Lane::Of(source, index) => Some(if source == lhs { index } else { count + index }),
                Lane::Constant(constant) => {
                    Some(count + place(&mut constants, constant, position)?)
                }
            });
        }
        Some(Recipe { lhs, rhs, constants, mask })
    }
}

/// Finds `constant` a lane. It keeps its `position` if it can, so that a blend stays a blend.
fn place(lanes: &mut [Constant], constant: Constant, position: usize) -> Option<u32> {
    let own = lanes.get(position).is_some_and(|lane| lane.is_poison()).then_some(position);
    let index = own
        .or_else(|| lanes.iter().position(|&lane| lane == constant))
        .or_else(|| lanes.iter().position(|lane| lane.is_poison()))?;
    lanes[index] = constant;
    Some(index as u32)
}

/// A shuffle that is yet to be built.
pub(crate) struct Recipe {
    lhs: Value,
    /// Without it, the second operand is the vector of `constants`.
    rhs: Option<Value>,
    constants: Vec<Constant>,
    mask: Vec<Option<u32>>,
}

impl Recipe {
    pub(crate) fn build(&self, rw: &mut Rewriter<'_>) -> Value {
        let rhs = self.rhs.unwrap_or_else(|| Constant::vector(&self.constants).value(rw));
        rw.shuffle(self.lhs, rhs, &self.mask)
    }
}
