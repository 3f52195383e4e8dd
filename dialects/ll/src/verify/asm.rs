//! Inline assembly's constraints against the call.

use phiral_sdk::name;

use super::calls::Call;
use super::{Check, Verifier, quoted};
use crate::InlineAsm;
use crate::prelude::*;

impl Verifier<'_> {
    pub(super) fn check_inline_asm(&self, call: &Call<'_>, asm: InlineAsm) -> Check {
        ensure!(!call.signature.variadic, "inline assembly cannot be variadic");
        ensure!(call.site.opcode != Opcode::CallBr || !asm.unwind, "a `callbr` cannot unwind");
        let text = asm.constraints.as_bytes();
        let (mut stated, mut outputs, mut inputs, mut labels) = (0, 0, 0, 0);
        let (mut past_outputs, mut past_inputs) = (false, false);
        for constraint in text.split(|&byte| byte == b',').filter(|_| !text.is_empty()) {
            let shown = String::from_utf8_lossy(constraint);
            let (prefix, rest) = match constraint {
                [prefix @ (b'=' | b'~' | b'!'), rest @ ..] => (*prefix, rest),
                _ => (b' ', constraint),
            };
            let codes = rest.iter().skip_while(|byte| b"*&%".contains(byte));
            let is_closed = rest.contains(&b'}') || !rest.contains(&b'{');
            ensure!(codes.count() > 0 && is_closed, "the constraint `{shown}` is incomplete");
            let is_late = if prefix == b'=' { past_outputs } else { past_inputs && prefix != b'~' };
            ensure!(!is_late, "`{shown}` is out of place: outputs come first, and clobbers last");
            let tied = std::str::from_utf8(rest).ok().and_then(|it| it.parse::<usize>().ok());
            ensure!(
                tied.is_none_or(|it| prefix == b' ' && it < stated),
                "`{shown}` names no output"
            );
            ensure!(prefix != b'~' || rest.starts_with(b"{"), "the clobber `{shown}` needs braces");
            stated += usize::from(prefix == b'=');
            past_outputs |= prefix != b'=';
            past_inputs |= prefix == b'~';
            match (prefix, rest.starts_with(b"*")) {
                (b'~', _) => {}
                (b'!', _) => labels += 1,
                (b'=', false) => outputs += 1,
                (_, is_indirect) => {
                    self.check_asm_argument(call, inputs, is_indirect)?;
                    inputs += 1;
                }
            }
        }
        let given = call.arguments.len();
        ensure!(inputs == given, "the constraints take {inputs} arguments, not {given}");
        let blocks = self.ir.block_refs(call.site.op).len();
        let targets = if call.site.opcode == Opcode::CallBr { blocks - 1 } else { 0 };
        ensure!(labels == targets, "the constraints name {labels} labels, not {targets}");
        let result = call.signature.result;
        let fits = match result.resolved(self.ir) {
            TypeKind::Void => outputs == 0,
            TypeKind::Struct { fields, .. } => outputs > 1 && fields.len() == outputs,
            _ => outputs == 1,
        };
        ensure!(fits, "the constraints give {outputs} results, which is not {}", quoted(result));
        Ok(())
    }

    fn check_asm_argument(&self, call: &Call<'_>, index: usize, is_indirect: bool) -> Check {
        let Some(ty) = call.argument_types().get(index) else { return Ok(()) };
        let has_type = call.view.param_attrs(self.ir, index).has(self.ir, name!("elementtype"));
        if is_indirect {
            let fits = ty.is_pointer() && has_type;
            ensure!(fits, "the indirect argument {index} must be a pointer with an `elementtype`");
        } else {
            ensure!(!has_type, "argument {index} has an `elementtype`, but is not indirect");
        }
        Ok(())
    }
}
