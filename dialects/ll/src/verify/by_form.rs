//! Passes an op because another of its [form](crate::form) has passed.
//!
//! Invariant: this only ever says yes, and only where the full check would. So whether an op has a
//! form never shows.

use phiral_sdk::{Attr, Field, Op, Value, name};

use super::operands::swift_error_index;
use super::{Verifier, attachments, role_key};
use crate::form::{Form, PLAIN_LOCATION, bits, is_reference};
use crate::intrinsics;
use crate::prelude::*;

/// What is left to check of each op of a sound form. Attributes go by their positions.
#[derive(Clone, Copy, Default)]
pub(super) struct Remainder {
    /// References that may name any node.
    plain: u16,
    /// Those whose nodes have rules of their own.
    ruled: u16,
    /// Whether its last operand must be an `alloca`.
    marks_slot: bool,
}

/// Whether the rules of such an op look at nothing but its form and its references.
fn stands_alone(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Load | Store | Alloca | GetElementPtr | ICmp | FCmp | Select | Br | Phi)
        || matches!(opcode, ExtractValue | InsertValue | ExtractElement | InsertElement)
        || matches!(opcode, ShuffleVector | FNeg | Freeze | Unreachable)
        || opcode.is_binary()
        || opcode.is_cast()
        || opcode.is_debug_record()
}

impl Verifier<'_> {
    #[inline(always)]
    pub(super) fn passes_by_form(&mut self, op: Op) -> bool {
        let Some(form) = self.ir.form(op) else { return false };
        match self.passed.forms.get(form) {
            Some(Remainder { plain: 0, ruled: 0, marks_slot: false }) => true,
            Some(&remainder) => self.is_sound(op, remainder),
            None => form == PLAIN_LOCATION && self.is_sound_location(op),
        }
    }

    /// The reader has checked all but the nodes that it names.
    #[inline(never)]
    fn is_sound_location(&mut self, op: Op) -> bool {
        let fields = self.ir.attr(op, &keys::VALUE).map_or(&[][..], Attr::fields);
        let names_node = |it: &&Field| it.name == name!("scope") || it.name == name!("inlinedAt");
        fields.iter().filter(names_node).all(|field| self.is_defined_node(field))
    }

    #[inline]
    fn is_sound(&mut self, op: Op, Remainder { plain, ruled, marks_slot }: Remainder) -> bool {
        let (ir, attrs) = (self.ir, self.ir.attrs(op));
        let is_slot = |&value: &Value| ir.opcode_of(value) == Some(Opcode::Alloca);
        let has_passed = |Field { name, value }| self.passed.pairs.contains(&role_key(name, value));
        (!marks_slot || ir.operands(op).last().is_some_and(is_slot))
            && bits(ruled).all(|index| attrs.get(index).copied().is_some_and(has_passed))
            && bits(plain).all(|index| attrs.get(index).is_some_and(|it| self.is_defined_node(it)))
    }

    #[inline]
    fn is_defined_node(&mut self, field: &Field) -> bool {
        let is_node = || {
            let op = field.value.as_symbol().and_then(|symbol| self.ir.symbol_op(symbol));
            op == Some(Opcode::Metadata.name())
        };
        self.passed.terms.contains(field.value)
            || is_node() && self.passed.terms.insert(field.value)
    }

    /// Notes that `op`, which is of `form`, has passed the full check.
    #[inline(never)]
    pub(super) fn learn_form(&mut self, op: Op, opcode: Opcode, form: Form) -> Option<()> {
        (!self.has_trusted_size).then_some(())?;
        let mut remainder = match opcode {
            Opcode::Call => self.remainder_of_call(op)?,
            _ => stands_alone(opcode).then(Remainder::default)?,
        };
        for (index, field) in (0..).zip(self.ir.attrs(op)).filter(|(_, it)| is_reference(it.value))
        {
            (!attachments::depends_on_op(field.name)).then_some(())?;
            let has_rules = attachments::has_rules(field.name);
            *(if has_rules { &mut remainder.ruled } else { &mut remainder.plain }) |=
                1_u16.checked_shl(index)?;
        }
        self.passed.forms.insert(form, remainder);
        Some(())
    }

    /// None if the rules of such a call look at its arguments, or at what is around it.
    fn remainder_of_call(&self, op: Op) -> Option<Remainder> {
        let (ir, call) = (self.ir, self.ir.view::<CallOp>(op)?);
        let last = call.arguments(ir).len().saturating_sub(1);
        let is_bound = ir.attr(op, &keys::BUNDLES).is_some()
            || call.must_return_at_once(ir)
            || call.param_attrs(ir, last).has(ir, &keys::INALLOCA)
            || ir.attr(op, &keys::PARAM_ATTRS).and_then(swift_error_index).is_some();
        let marks_slot = match ir.constant_of(call.callee(ir)).map(Constant::kind) {
            Some(ConstantKind::Global(callee)) if !intrinsics::is_reserved(callee) => false,
            None => false,
            _ => match call.intrinsic_base(ir).filter(|_| !call.wraps_local(ir))? {
                "lifetime.start" | "lifetime.end" => true,
                // The common ones that have no rule but their signatures and literal arguments.
                "memcpy" | "memmove" | "memset" | "assume" | "fmuladd" | "fabs" | "abs" => false,
                "smin" | "smax" | "umin" | "umax" => false,
                _ => return None,
            },
        };
        (!is_bound).then_some(Remainder { marks_slot, ..Remainder::default() })
    }
}
