//! Keeping debug records true while the code that they describe changes.

pub(crate) mod expression;
mod salvage;

use phiral_sdk::{Attr, Field, Ir, NESTING_LIMIT, Type, name};
pub(crate) use salvage::drop_debug_use;

use crate::{DataLayout, DebugRecordOp, Metadata};

impl DebugRecordOp {
    /// Whether a value of type `ty` is as large as what the record describes: its fragment, or else
    /// its variable. A variable of unknown size counts as filled.
    pub fn is_filled_by(self, ir: &Ir, ty: Type) -> bool {
        let wanted = self.fragment_bits(ir).or_else(|| variable_bits(ir, self.variable(ir)));
        let bytes = DataLayout::of(ir).size(ir, ty);
        wanted.is_none_or(|bits| bytes.is_some_and(|bytes| bits.div_ceil(8) <= bytes))
    }

    fn fragment_bits(self, ir: &Ir) -> Option<u64> {
        match Metadata::resolved(ir, self.expression(ir)?) {
            Metadata::Expression(&[.., step, _, bits]) if step == expression::fragment() => {
                Some(bits.as_int()? as u64)
            }
            _ => None,
        }
    }
}

/// A typedef or a qualifier has no size of its own, and may lead round in a circle.
fn variable_bits(ir: &Ir, variable: Attr) -> Option<u64> {
    let field = |node, key| match Metadata::resolved(ir, node) {
        Metadata::Specialized(_, fields) => Field::find(fields, key),
        _ => None,
    };
    let chain =
        std::iter::successors(field(variable, name!("type")), |&ty| field(ty, name!("baseType")));
    let size = |ty| field(ty, name!("size"))?.as_int().filter(|&bits| bits > 0);
    chain.take(NESTING_LIMIT).find_map(size).map(|bits| bits as u64)
}
