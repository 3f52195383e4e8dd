//! Functions from values to a value, shared by instructions, constant expressions and intrinsics.

use std::ops::Index;

use phiral_ll::Expression;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::arithmetic::Lane;
use phiral_sdk::semantics::{Action, Builder, Formula, Quality, Routine, Scalar, Step, Stop, Word};
use phiral_sdk::{Field, Ir, Op, Type};
use smallvec::{SmallVec, smallvec};

use crate::shape::{Leaf, Shape, unsupported_type};

pub(crate) type Words = SmallVec<[Word; 4]>;

/// Some values, end to end.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub(crate) words: &'a [Word],
    pub(crate) ends: &'a [usize],
}

impl Index<usize> for Values<'_> {
    type Output = [Word];

    #[inline]
    fn index(&self, index: usize) -> &[Word] {
        &self.words
            [index.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[index]]
    }
}

/// Computes a whole value.
pub(crate) type Compute = Box<dyn Fn(&mut Step<'_>, Values<'_>) -> Result<Words, Stop>>;

/// Computes one lane, into the last slice, from one lane of each operand.
pub(crate) type Kernel = Box<dyn Fn(&mut Step<'_>, &[&[Word]], &mut [Word]) -> Result<(), Stop>>;

/// What is known of a computation before it runs.
#[derive(Clone)]
pub(crate) struct Site<'a> {
    pub(crate) ir: &'a Ir,
    /// None for a constant expression.
    pub(crate) op: Option<Op>,
    pub(crate) attrs: &'a [Field],
    pub(crate) flags: Flags,
    pub(crate) operands: Vec<Type>,
    /// Each operand that is a constant.
    pub(crate) constants: Vec<Option<Constant>>,
    /// What a `getelementptr` steps over.
    pub(crate) element: Option<Type>,
    pub(crate) result: Type,
    pub(crate) ends: Vec<usize>,
}

impl<'a> Site<'a> {
    pub(crate) fn new(ir: &'a Ir, operands: Vec<Type>, result: Type) -> Result<Self, Stop> {
        let mut ends = Vec::with_capacity(operands.len());
        for &ty in &operands {
            ends.push(ends.last().unwrap_or(&0) + Shape::of(ir, ty)?.words);
        }
        let (flags, constants) = (Flags::NONE, vec![None; operands.len()]);
        Ok(Self {
            ir,
            op: None,
            attrs: &[],
            flags,
            operands,
            constants,
            element: None,
            result,
            ends,
        })
    }

    pub(crate) fn of_expression(
        ir: &'a Ir,
        ty: Type,
        expression: Expression,
    ) -> Result<Self, Stop> {
        let site =
            Self::new(ir, expression.operands.iter().map(|operand| operand.ty).collect(), ty)?;
        let constants = expression.operands.iter().map(Some).collect();
        Ok(Self { flags: expression.flags, constants, element: expression.element_type, ..site })
    }

    /// For a call, the operands are its arguments.
    pub(crate) fn of(ir: &'a Ir, op: Op) -> Result<Self, Stop> {
        let operands = ir.view::<CallOp>(op).map_or(ir.operands(op), |call| call.arguments(ir));
        let result = ir.results(op).first().map_or_else(types::void, |&value| ir.type_of(value));
        let site = Self::new(ir, ir.types_of(operands), result)?;
        let constants = operands.iter().map(|&value| ir.constant_of(value)).collect();
        let element = ir.view::<GepOp>(op).map(|gep| gep.element_type(ir));
        Ok(Self {
            op: Some(op),
            attrs: ir.attrs(op),
            flags: ir.flags(op),
            constants,
            element,
            ..site
        })
    }

    /// The value of an operand that must be a constant.
    pub(crate) fn immediate(&self, index: usize) -> Option<i64> {
        (*self.constants.get(index)?)?.uniform()?.as_i64()
    }

    /// Runs the formula that `describe` makes of the operands.
    pub(crate) fn routine(
        &self,
        describe: impl for<'t> FnOnce(&Builder<'t>, &[Vec<Lane<'t>>]) -> Result<Vec<Lane<'t>>, Stop>,
    ) -> Result<Compute, Stop> {
        let scalars = |&ty| Ok(Shape::of(self.ir, ty)?.scalars().collect());
        let operands = self.operands.iter().map(scalars).collect::<Result<Vec<_>, Stop>>()?;
        let formula = Formula::new(&operands, scalars(&self.result)?, |this| {
            let lanes = Vec::from_iter((0..operands.len()).map(|at| this.operand(at).to_vec()));
            this.produce(&describe(this, &lanes)?)
        });
        let routine = Routine::new(formula).map_err(Stop::unsupported)?;
        Ok(Box::new(move |step, operands| Ok(routine.compute(step, operands.words)?.1.into())))
    }

    /// The same op, at other types.
    pub(crate) fn retyped(&self, operands: &[Type], result: Type) -> Result<Self, Stop> {
        let site = Self::new(self.ir, operands.to_vec(), result)?;
        Ok(Self { op: self.op, attrs: self.attrs, flags: self.flags, ..site })
    }

    pub(crate) fn leaf(&self, ty: Type) -> Result<Leaf, Stop> {
        Leaf::of(self.ir, ty).ok_or_else(|| unsupported_type(ty))
    }

    /// The lanes of one operand.
    pub(crate) fn operand(&self, index: usize) -> Result<Leaf, Stop> {
        self.leaf(self.operands[index])
    }

    /// What each lane of the result is.
    pub(crate) fn output(&self) -> Result<Scalar, Stop> {
        Ok(self.leaf(self.result)?.scalar)
    }

    /// Whether the types are as `pattern` spells them, the result's first: `i`, `f` and `p` for
    /// integers, floats and pointers or vectors of them, `v` for void, `*` for anything, and a
    /// last `.` for any more.
    pub(crate) fn matches(&self, pattern: &str) -> bool {
        let (fixed, is_open) =
            pattern.strip_suffix('.').map_or((pattern, false), |fixed| (fixed, true));
        let suits = |(letter, ty): (char, &Type)| match letter {
            'i' => ty.scalar().is_int(),
            'f' => ty.scalar().is_float(),
            'p' => ty.scalar().is_pointer(),
            'v' => ty.is_void(),
            _ => true,
        };
        let count = 1 + self.operands.len();
        let mut pairs = fixed.chars().zip([&self.result].into_iter().chain(&self.operands));
        (count == fixed.len() || is_open && count > fixed.len()) && pairs.all(suits)
    }

    /// Applies `kernel` to each lane. A scalar operand serves every lane.
    pub(crate) fn lanewise(&self, kernel: Kernel) -> Result<Compute, Stop> {
        let result = self.leaf(self.result)?;
        let mut layouts = Vec::new();
        for (index, end) in self.ends.iter().enumerate() {
            let leaf = self.operand(index)?;
            if leaf.lanes != 1 && leaf.lanes != result.lanes {
                return Err(Stop::unsupported("vectors of different lengths"));
            }
            let words = leaf.scalar.words();
            layouts.push((end - leaf.words(), if leaf.lanes == 1 { 0 } else { words }, words));
        }
        Ok(Box::new(move |step, operands| {
            let mut output: Words = smallvec![Word::POISON; result.words()];
            for (lane, output) in output.chunks_mut(result.scalar.words()).enumerate() {
                let mut lanes = SmallVec::<[&[Word]; 4]>::new();
                for &(start, stride, words) in &layouts {
                    lanes.push(&operands.words[start + lane * stride..][..words]);
                }
                kernel(step, &lanes, output)?;
            }
            Ok(output)
        }))
    }

    /// The action of an instruction that does nothing but `compute`.
    pub(crate) fn action(&self, compute: Compute) -> Action {
        let ends = self.ends.clone();
        Action::new(move |step| {
            let words = step.operands(0..);
            let result = compute(step, Values { words, ends: &ends })?;
            step.produce(&result)
        })
    }
}

/// How much of a result another execution could change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Taint {
    Exact,
    Loose,
    MaybePoison,
    Poison,
}

impl Taint {
    #[inline]
    pub(crate) fn of(lane: &[Word]) -> Self {
        let of_word = |word: &Word| match word.quality {
            Quality::Poison => Self::Poison,
            Quality::MaybePoison => Self::MaybePoison,
            _ if word.loose != 0 => Self::Loose,
            _ => Self::Exact,
        };
        lane.iter().map(of_word).max().unwrap_or(Self::Exact)
    }

    /// Makes all of `lane` as uncertain as this says.
    #[inline]
    pub(crate) fn spread(self, scalar: Scalar, lane: &mut [Word]) {
        let quality = match self {
            Self::Exact => return,
            Self::Poison => return lane.fill(Word::POISON),
            Self::Loose => Quality::Defined,
            Self::MaybePoison => Quality::MaybePoison,
        };
        for (index, word) in
            lane.iter_mut().enumerate().filter(|(_, word)| word.quality != Quality::Poison)
        {
            (word.loose, word.quality) = (scalar.mask(index), quality);
        }
    }
}

/// The kernel that runs the formula which `describe` makes of one lane of each operand.
pub(crate) fn kernel(
    operands: &[Scalar],
    result: Scalar,
    describe: impl for<'t> FnOnce(&[Lane<'t>]) -> Lane<'t>,
) -> Kernel {
    let operands = [operands.to_vec()];
    let formula =
        Formula::new(&operands, vec![result], |this| this.produce(&[describe(this.operand(0))]));
    let routine = Routine::new(formula);
    Box::new(move |step, lanes, result| {
        let routine = routine.as_ref().map_err(|&what| Stop::unsupported(what))?;
        let words: SmallVec<[Word; 8]> = lanes.iter().copied().flatten().copied().collect();
        result.copy_from_slice(&routine.compute(step, &words)?.1);
        Ok(())
    })
}

/// A value of one word.
pub(crate) fn one(word: Word) -> Result<Words, Stop> {
    Ok(smallvec![word])
}

/// The value of a `void` call.
pub(crate) fn nothing() -> Result<Words, Stop> {
    Ok(Words::new())
}
