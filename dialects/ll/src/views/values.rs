//! Views of the ops that compute a value from values.

use phiral_sdk::{Attr, Ir, Op};

use crate::{Constant, FloatPredicate, IntPredicate, Opcode, keys};

view!(
    /// Arithmetic or logic on two integers or floats.
    BinaryOp, Opcode::is_binary, lhs = 0, rhs = 1
);
view!(
    /// Any conversion.
    CastOp, Opcode::is_cast, source = 0
);
view!(
    /// An `icmp`.
    ICmpOp, Opcode::ICmp, lhs = 0, rhs = 1
);
view!(
    /// An `fcmp`.
    FCmpOp, Opcode::FCmp, lhs = 0, rhs = 1
);
view!(
    /// A `select`.
    SelectOp, Opcode::Select, condition = 0, if_true = 1, if_false = 2
);
view!(
    /// An `extractelement`.
    ExtractElementOp, Opcode::ExtractElement, vector = 0, index = 1
);
view!(
    /// An `insertelement`.
    InsertElementOp, Opcode::InsertElement, vector = 0, element = 1, index = 2
);
view!(
    /// A `shufflevector`.
    ShuffleOp, Opcode::ShuffleVector, lhs = 0, rhs = 1, mask_value = 2
);
view!(
    /// An `extractvalue`.
    ExtractValueOp, Opcode::ExtractValue, aggregate = 0
);
view!(
    /// An `insertvalue`.
    InsertValueOp, Opcode::InsertValue, aggregate = 0, member = 1
);
with_result!(BinaryOp, CastOp, ICmpOp, FCmpOp, SelectOp, ShuffleOp);
with_result!(ExtractElementOp, InsertElementOp, ExtractValueOp, InsertValueOp);

impl ICmpOp {
    /// What it asks.
    #[inline]
    pub fn predicate(self, ir: &Ir) -> IntPredicate {
        let predicate = ir.attr(self.0, &keys::PREDICATE).and_then(IntPredicate::from_attr);
        predicate.expect("a verified `icmp` has a predicate")
    }
}

impl FCmpOp {
    /// What it asks.
    #[inline]
    pub fn predicate(self, ir: &Ir) -> FloatPredicate {
        let predicate = ir.attr(self.0, &keys::PREDICATE).and_then(FloatPredicate::from_attr);
        predicate.expect("a verified `fcmp` has a predicate")
    }
}

impl ShuffleOp {
    /// For each lane of the result, which lane of the two operands in a row it takes, or none
    /// for poison. There is no answer if [`Constant::lanes`] has none, as for a scalable vector.
    pub fn mask(self, ir: &Ir) -> Option<Vec<Option<u32>>> {
        let lanes = Constant::of(ir, self.mask_value(ir))?.lanes()?;
        Some(lanes.iter().map(|lane| lane.as_i64().map(|index| index as u32)).collect())
    }
}

fn indices(ir: &Ir, op: Op) -> impl Iterator<Item = u32> + use<> {
    let items = ir.attr(op, &keys::INDICES).map_or(&[][..], Attr::items);
    items.iter().filter_map(|index| Some(index.as_int()? as u32))
}

impl ExtractValueOp {
    /// The path to the member.
    pub fn indices(self, ir: &Ir) -> impl Iterator<Item = u32> + use<> {
        indices(ir, self.0)
    }
}

impl InsertValueOp {
    /// The path to the member.
    pub fn indices(self, ir: &Ir) -> impl Iterator<Item = u32> + use<> {
        indices(ir, self.0)
    }
}
