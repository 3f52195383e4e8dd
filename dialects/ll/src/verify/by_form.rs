//! Passes an op because another of its [form](crate::form) has passed.
//!
//! Invariant: this only ever says yes, and only where the full check would. So whether an op has a
//! form never shows.

use phiral_sdk::{Field, Op};

use super::{Verifier, attachments, is_swift_error_slot, role_key};
use crate::Opcode;
use crate::form::{Form, bits, is_reference};

/// What is left to check of each op of a sound form, by the positions of attributes.
#[derive(Clone, Copy, Default)]
pub(super) struct References {
    /// They may name any node.
    plain: u16,
    /// Their nodes have rules of their own.
    ruled: u16,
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
    /// Whether any value of the right type may be an operand in `function`.
    pub(super) fn suits_forms(&mut self, function: Op) -> bool {
        let ir = self.ir;
        match self.searched {
            Some((searched, is_plain)) if searched == function => is_plain,
            _ => {
                let mut blocks = ir.blocks(ir.body(function));
                let is_plain = blocks.all(|it| ir.ops(it).all(|op| !is_swift_error_slot(ir, op)));
                self.searched.insert((function, is_plain)).1
            }
        }
    }

    #[inline(always)]
    pub(super) fn passes_by_form(&mut self, op: Op, form: Form) -> bool {
        match self.passed.forms.get(form) {
            Some(References { plain: 0, ruled: 0 }) => true,
            Some(references) => self.are_sound(self.ir.attrs(op), references),
            None => false,
        }
    }

    #[inline]
    fn are_sound(&mut self, attrs: &[Field], References { plain, ruled }: References) -> bool {
        let has_passed = |Field { name, value }| self.passed.pairs.contains(&role_key(name, value));
        bits(ruled).all(|index| attrs.get(index).copied().is_some_and(has_passed))
            && bits(plain).all(|index| attrs.get(index).is_some_and(|it| self.is_defined_node(it)))
    }

    #[inline]
    fn is_defined_node(&mut self, field: &Field) -> bool {
        let is_node = || {
            let summary = field.value.as_symbol().and_then(|symbol| self.ir.symbol(symbol));
            summary.and_then(crate::symbols::opcode) == Some(Opcode::Metadata)
        };
        self.passed.terms.contains(field.value)
            || is_node() && self.passed.terms.insert(field.value)
    }

    /// Notes that an op of `form` has passed the full check.
    #[inline(never)]
    pub(super) fn learn_form(&mut self, form: Form, opcode: Opcode, attrs: &[Field]) -> Option<()> {
        (stands_alone(opcode) && !self.has_trusted_size).then_some(())?;
        let mut references = References::default();
        for (index, field) in (0..).zip(attrs).filter(|(_, field)| is_reference(field.value)) {
            (!attachments::depends_on_op(field.name)).then_some(())?;
            let has_rules = attachments::has_rules(field.name);
            *(if has_rules { &mut references.ruled } else { &mut references.plain }) |=
                1_u16.checked_shl(index)?;
        }
        self.passed.forms.insert(form, references);
        Some(())
    }
}
