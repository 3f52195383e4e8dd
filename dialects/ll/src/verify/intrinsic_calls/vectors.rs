//! The intrinsics of vectors and matrices.

use phiral_sdk::Type;

use super::{Ruling, least_lanes};
use crate::prelude::*;
use crate::verify::Verifier;
use crate::verify::calls::Call;

const PART: &str = "needs a part that lies within the whole, at a multiple of its own length";
const ALIGNMENT: &str = "needs an alignment that is a power of two";
const CELLS: &str = "needs a lane for each row and column";
const WOVEN: &str = "needs equal parts that make up the whole";

impl Verifier<'_> {
    pub(super) fn vector_ruling(&self, call: &Call<'_>, name: &str) -> Ruling {
        let (result, types) = (call.signature.result, call.argument_types());
        let number = |index| self.number_argument(call, index);
        let holds_cells = |ty: Type, rows, columns| {
            let cells = number(rows).zip(number(columns)).map(|(rows, columns)| rows * columns);
            cells == ty.lanes().map(u64::from) && ty.scalar_bits().is_some()
        };
        Some(match name {
            "get.active.lane.mask" => (result.scalar() == types::i1(), "gives a vector of `i1`"),
            "experimental.get.vector.length" => {
                (self.ir.int_of(call.arguments[1]) > Some(0), "needs a positive number of lanes")
            }
            "stepvector" => {
                (result.scalar().int_width() >= Some(8), "gives integers of 8 bits or more")
            }
            "vector.extract" => (is_part(result, types[0], number(1)), PART),
            "vector.insert" => (is_part(types[1], result, number(2)), PART),
            "vector.splice.left" | "vector.splice.right" => {
                let most =
                    result.lanes().map(|it| u64::from(it) - u64::from(name.ends_with("left")));
                (most.is_none() || number(2) <= most, "needs an offset within its vectors")
            }
            "vector.splice" => {
                let (offset, lanes) = (self.ir.int_of(*call.arguments.get(2)?)?, result.lanes()?);
                (
                    (-i64::from(lanes)..lanes.into()).contains(&offset),
                    "needs an offset within its vectors",
                )
            }
            _ if name.starts_with("vector.reduce.") => {
                (types.last()?.is_vector(), "needs a vector")
            }
            "vector.partial.reduce.add" | "vector.partial.reduce.fadd" => (
                least_lanes(types[1]).is_multiple_of(least_lanes(result)),
                "needs a multiple of its result's lanes",
            ),
            "experimental.vector.match" => (
                types[0].scalar().is_int()
                    && types[0].scalar() == types[1].scalar()
                    && types[1].lanes().is_some(),
                "looks for a fixed vector of integers among the same integers",
            ),
            "matrix.transpose" => (holds_cells(result, 1, 2), CELLS),
            "matrix.multiply" => (
                holds_cells(types[0], 2, 3)
                    && holds_cells(types[1], 3, 4)
                    && holds_cells(result, 2, 4),
                CELLS,
            ),
            "matrix.column.major.load" | "matrix.column.major.store" => {
                let (ty, stride) = if result.is_void() { (types[0], 2) } else { (result, 1) };
                let skips_column = number(stride).is_none_or(|it| Some(it) >= number(stride + 2));
                (
                    holds_cells(ty, stride + 2, stride + 3) && skips_column,
                    "needs a lane for each row and column, and a stride of a column or more",
                )
            }
            "masked.load" | "masked.gather" if types.len() == 4 => {
                (is_alignment(number(1), name == "masked.gather"), ALIGNMENT)
            }
            "masked.store" | "masked.scatter" if types.len() == 4 => {
                (is_alignment(number(2), name == "masked.scatter"), ALIGNMENT)
            }
            _ if let Some(count) = name.strip_prefix("vector.interleave") => {
                (are_woven(types, result, count.parse().ok()?), WOVEN)
            }
            _ if let Some(count) = name.strip_prefix("vector.deinterleave") => {
                let parts: Vec<Type> =
                    (0..).map_while(|at| result.member(self.ir, at)).take(9).collect();
                (are_woven(&parts, *types.first()?, count.parse().ok()?), WOVEN)
            }
            _ => return None,
        })
    }
}

fn is_part(part: Type, whole: Type, index: Option<u64>) -> bool {
    let (length, is_comparable) = (least_lanes(part), part.head() == whole.head());
    let fits = |index: u64| !is_comparable || index.saturating_add(length) <= least_lanes(whole);
    part.scalar() == whole.scalar()
        && index.is_some_and(|index| index.is_multiple_of(length) && fits(index))
}

fn are_woven(parts: &[Type], whole: Type, count: usize) -> bool {
    let is_share = |&part: &Type| {
        part.head() == whole.head()
            && part.scalar() == whole.scalar()
            && least_lanes(part) * count as u64 == least_lanes(whole)
    };
    parts.len() == count && parts.iter().all(is_share)
}

/// Zero is the old way to leave an alignment unstated.
fn is_alignment(bytes: Option<u64>, may_be_unstated: bool) -> bool {
    bytes.is_some_and(|bytes| bytes == 0 && may_be_unstated || bytes.is_power_of_two())
}
