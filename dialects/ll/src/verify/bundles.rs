//! Operand bundles.

use phiral_sdk::{Attr, Name, Value, name};

use super::{Check, Site, Verifier, is_one_of};
use crate::prelude::*;

/// The tags of which a call may have one bundle at most.
const SINGLE_BUNDLES: &str = "deopt gc-transition gc-live funclet cfguardtarget ptrauth kcfi \
    preallocated convergencectrl clang.arc.attachedcall";

/// The ends of the names of the runtime's functions that may be attached to a call.
const ATTACHABLE: [&[u8]; 3] = [
    b"retainAutoreleasedReturnValue",
    b"claimAutoreleasedReturnValue",
    b"unsafeClaimAutoreleasedReturnValue",
];

impl Verifier<'_> {
    pub(super) fn check_bundles(&mut self, site: &Site<'_>, call: CallOp, bundles: Attr) -> Check {
        let ir = self.ir;
        let is_whole = call.bundles(ir).count() == bundles.items().len();
        ensure!(is_whole, "`bundles` must give each bundle's tag and its number of operands");
        let mut seen: Vec<Name> = Vec::new();
        for (tag, operands) in call.bundles(ir) {
            if is_one_of(tag.as_str(), SINGLE_BUNDLES) {
                ensure!(
                    !seen.contains(&tag),
                    "a `{}` can have only one \"{tag}\" bundle",
                    site.opcode
                );
                seen.push(tag);
            }
            let wanted = match call.is_intrinsic(ir, "assume") {
                true => self.wanted_in_assumption(tag, operands),
                false => self.wanted_in_bundle(site, call, tag, operands),
            };
            if let Some(what) = wanted {
                fail!("the bundle \"{tag}\" must hold {what}");
            }
        }
        let is_direct = seen.contains(&name!("ptrauth")) && call.callee_summary(ir).is_some();
        ensure!(!is_direct, "a direct call cannot have a \"ptrauth\" bundle");
        Ok(())
    }

    /// What the bundle should hold, if `operands` are not that.
    fn wanted_in_bundle(
        &self,
        site: &Site<'_>,
        call: CallOp,
        tag: Name,
        operands: &[Value],
    ) -> Option<&'static str> {
        let ir = self.ir;
        let only = if let [only] = *operands { Some(only) } else { None };
        let is_key = |value| ir.type_of(value) == types::i32() && ir.int_of(value).is_some();
        let source = || ir.producer::<CallOp>(only?)?.intrinsic_base(ir);
        let (fits, what) = match tag.as_str() {
            "funclet" => (
                matches!(
                    only.and_then(|pad| ir.opcode_of(pad)),
                    Some(Opcode::CatchPad | Opcode::CleanupPad)
                ),
                "a `catchpad` or a `cleanuppad`",
            ),
            "preallocated" => (
                source() == Some("call.preallocated.setup"),
                "the token of an `llvm.call.preallocated.setup`",
            ),
            "convergencectrl" => (
                source().is_some_and(|name| name.starts_with("experimental.convergence.")),
                "the token of a convergence intrinsic",
            ),
            "ptrauth" => (
                matches!(*operands, [key, extra] if is_key(key) && ir.type_of(extra) == types::i64()),
                "a constant `i32` and an `i64`",
            ),
            "kcfi" => (only.is_some_and(is_key), "a constant `i32`"),
            "cfguardtarget" => (only.is_some(), "one operand"),
            "clang.arc.attachedcall" => {
                let function = only.and_then(|it| ir.constant_of(it)?.as_global());
                let is_known = |name: &[u8]| ATTACHABLE.iter().any(|end| name.ends_with(end));
                let never_returns = site.result.is_void() && call.has_function_attr(ir, "noreturn");
                (
                    function.is_some_and(|it| is_known(it.text()))
                        && (site.result.is_pointer() || never_returns),
                    "a function that claims the pointer which the call returns",
                )
            }
            _ => return None,
        };
        (!fits).then_some(what)
    }

    fn wanted_in_assumption(&self, tag: Name, operands: &[Value]) -> Option<&'static str> {
        let is_pointer = |&value: &Value| self.ir.type_of(value).is_pointer();
        let is_int = |&value: &Value| self.ir.type_of(value).is_int();
        let (fits, what) = match (tag.as_str(), operands) {
            ("ignore", _) => return None,
            ("separate_storage", _) => {
                (operands.len() == 2 && operands.iter().all(is_pointer), "two pointers")
            }
            ("align", _) => (
                matches!(operands, [address, rest @ ..]
                    if is_pointer(address) && matches!(rest.len(), 1 | 2) && rest.iter().all(is_int)),
                "a pointer, an alignment and perhaps an offset",
            ),
            ("dereferenceable" | "dereferenceable_or_null", _) => (
                matches!(operands, [address, size] if is_pointer(address) && is_int(size)),
                "a pointer and a size",
            ),
            ("nonnull" | "noundef" | "noalias", _) => (operands.len() == 1, "one operand"),
            ("cold", _) => (operands.is_empty(), "nothing"),
            _ => (operands.len() <= 2, "two operands at most"),
        };
        (!fits).then_some(what)
    }
}
