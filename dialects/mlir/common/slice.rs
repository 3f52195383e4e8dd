//! The offsets, sizes and strides of a slice or a view. Each is a number or an operand.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Name, Op, Value, name};

use super::checks::{Checked, ensure};
use super::shapes::{absorb_constants, size_operand};

/// A number is [`DYNAMIC`] where the next of `values` stands for it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Slice {
    pub(crate) offsets: Vec<i64>,
    pub(crate) sizes: Vec<i64>,
    pub(crate) strides: Vec<i64>,
    values: [Vec<Value>; 3],
}

fn keys() -> [Name; 3] {
    [name!("static_offsets"), name!("static_sizes"), name!("static_strides")]
}

impl Slice {
    /// That of an op whose last operands are its dynamic offsets, sizes and strides.
    pub(crate) fn of(ir: &Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        let numbers = keys().map(|key| ir.attr(op, key).and_then(Attr::as_int_array));
        let numbers = numbers.map(Option::unwrap_or_default);
        let counts = numbers.each_ref().map(|all| all.iter().filter(|&&it| it == DYNAMIC).count());
        let operands = ir.operands(op);
        let mut rest = operands.iter().skip(operands.len().saturating_sub(counts.iter().sum()));
        let values = counts.map(|count| rest.by_ref().take(count).copied().collect());
        let [offsets, sizes, strides] = numbers;
        Self { offsets, sizes, strides, values }
    }

    /// Makes this the slice of `op`, whose first operands, `leading`, are no part of it.
    pub(crate) fn assign(&self, ir: &mut Ir, op: Op, leading: &[Value]) {
        for (key, numbers) in keys().into_iter().zip([&self.offsets, &self.sizes, &self.strides]) {
            ir.set_attr(op, key, Attr::int_array(64, numbers));
        }
        let counts = self.values.iter().map(|values| values.len() as i64);
        let segments: Vec<i64> = leading.iter().map(|_| 1).chain(counts).collect();
        ir.set_attr(op, name!("operandSegmentSizes"), Attr::int_array(32, &segments));
        ir.set_operands(op, &[leading, &self.values.concat()].concat());
    }

    /// The same with numbers for its constant operands.
    pub(crate) fn absorbing_constants(&self, ir: &Ir) -> Self {
        let mut new = self.clone();
        new.values = [
            absorb_constants(ir, &mut new.offsets, &self.values[0], 0),
            absorb_constants(ir, &mut new.sizes, &self.values[1], 0),
            absorb_constants(ir, &mut new.strides, &self.values[2], 1),
        ];
        new
    }

    /// Likewise. None if it has none, or if it would then plainly reach outside `whole`, which the
    /// verifier refuses.
    pub(crate) fn with_constants(&self, ir: &Ir, whole: Shaped) -> Option<Self> {
        Some(self.absorbing_constants(ir))
            .filter(|new| new != self && new.check_inside(whole).is_ok())
    }

    pub(crate) fn is_static(&self) -> bool {
        self.values.iter().all(Vec::is_empty)
    }

    pub(crate) fn check_counts(&self, offsets: usize, rank: usize) -> Checked {
        let lists = [
            ("offsets", &self.offsets, offsets),
            ("sizes", &self.sizes, rank),
            ("strides", &self.strides, rank),
        ];
        for (noun, numbers, wanted) in lists {
            ensure!(numbers.len() == wanted, "expected {wanted} {noun}, found {}", numbers.len());
        }
        let mut numbers = self.offsets.iter().chain(&self.sizes);
        ensure!(numbers.all(|&it| it >= 0 || it == DYNAMIC), "an offset or a size is negative");
        Ok(())
    }

    /// Whether it fits `whole`, as far as the numbers tell.
    pub(crate) fn check_inside(&self, whole: Shaped) -> Checked {
        self.check_counts(whole.rank(), whole.rank())?;
        for (dimension, limit) in whole.shape().into_iter().enumerate() {
            let [offset, size, stride] =
                [&self.offsets, &self.sizes, &self.strides].map(|numbers| numbers[dimension]);
            if limit == DYNAMIC || offset == DYNAMIC {
                continue;
            }
            let is_known = size != DYNAMIC && stride != DYNAMIC;
            let reach = if is_known { i128::from(size - 1) * i128::from(stride) } else { 0 };
            let farthest = i128::from(offset) + reach.max(0);
            ensure!(
                farthest < limit.into(),
                "the slice reaches index {farthest} of dimension {dimension}, whose size is {limit}"
            );
        }
        Ok(())
    }

    /// Which of its dimensions `shape` has, if that is its sizes without some that are 1.
    /// `agrees` says whether one of its dimensions may be one of `shape`.
    pub(crate) fn kept_dimensions(
        &self,
        shape: &[i64],
        agrees: impl Fn(usize, usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut kept = Vec::new();
        for (dimension, &size) in self.sizes.iter().enumerate() {
            if shape.get(kept.len()) == Some(&size) && agrees(dimension, kept.len()) {
                kept.push(dimension);
            } else if size != 1 {
                return None;
            }
        }
        (kept.len() == shape.len()).then_some(kept)
    }

    /// The operand that gives a dynamic size of its result, which has the type `result`.
    pub(crate) fn size_operand(&self, result: Shaped, dimension: usize) -> Option<Value> {
        size_operand(result, &self.values[1], dimension)
    }

    /// Whether it is all of a value of the type `whole`.
    pub(crate) fn is_all_of(&self, whole: Shaped) -> bool {
        whole.is_static()
            && self.sizes == whole.shape()
            && self.offsets.iter().all(|&offset| offset == 0)
            && self.strides.iter().all(|&stride| stride == 1)
    }
}

/// The entries of `all` at `positions`.
pub(crate) fn select(all: &[i64], positions: &[usize]) -> Vec<i64> {
    positions.iter().map(|&position| all[position]).collect()
}
