//! What particular intrinsics ask beyond their signatures.

mod numbers;
mod runtime;
mod vectors;

use phiral_sdk::Type;

use super::calls::Call;
use super::{Check, Verifier, is_one_of};
use crate::prelude::*;
use crate::{Metadata, intrinsics};

/// The known intrinsics that may unwind, or stand for nothing.
const INVOKABLE: &str = "donothing experimental.gc.statepoint experimental.patchpoint \
    experimental.patchpoint.void seh.try.begin seh.try.end seh.scope.begin seh.scope.end \
    coro.resume coro.destroy coro.await.suspend.void coro.await.suspend.bool \
    coro.await.suspend.handle";

/// Whether a call keeps its intrinsic's rule, and the rule in words.
type Ruling = Option<(bool, &'static str)>;

fn least_lanes(ty: Type) -> u64 {
    if let TypeKind::Vector { lanes, .. } = ty.kind() { lanes.into() } else { 1 }
}

fn same_shape(first: Type, second: Type) -> bool {
    first.with_scalar(second.scalar()) == second
}

impl Verifier<'_> {
    /// `name` is the intrinsic's without `llvm.` and suffixes. If it is in the table of
    /// intrinsics, the call fits one of its signatures.
    pub(super) fn check_intrinsic_call(&mut self, call: &Call<'_>, name: &str) -> Check {
        if call.site.opcode == Opcode::Invoke && !is_one_of(name, INVOKABLE) {
            let is_known = call.view.callee_symbol(self.ir).and_then(intrinsics::find).is_some();
            ensure!(!is_known, "`llvm.{name}` cannot be invoked");
        }
        let ruling = match name {
            "experimental.convergence.entry" => return self.check_convergence(call, "entry"),
            "experimental.convergence.anchor" => return self.check_convergence(call, "anchor"),
            "experimental.convergence.loop" => return self.check_convergence(call, "loop"),
            "experimental.noalias.scope.decl" => match self.metadata_argument(call, 0) {
                Some(Metadata::Tuple(scope @ [_])) => return self.check_scopes(scope),
                _ => Some((false, "needs a list of one scope")),
            },
            _ => self
                .runtime_ruling(call, name)
                .or_else(|| self.vector_ruling(call, name))
                .or_else(|| self.number_ruling(call, name)),
        };
        if let Some((false, rule)) = ruling {
            fail!("`llvm.{name}` {rule}");
        }
        if name.starts_with("experimental.constrained.") { self.check_modes(call) } else { Ok(()) }
    }

    fn number_argument(&self, call: &Call<'_>, index: usize) -> Option<u64> {
        self.ir.uint_of(*call.arguments.get(index)?)
    }

    fn metadata_argument(&self, call: &Call<'_>, index: usize) -> Option<Metadata> {
        let constant = self.ir.constant_of(*call.arguments.get(index)?)?;
        let term = constant.content.items().first().filter(|_| constant.ty == types::metadata())?;
        Some(Metadata::resolved(self.ir, *term))
    }

    /// Whether the argument is a metadata string, and one of `words`.
    fn is_word_argument(&self, call: &Call<'_>, index: usize, words: &str) -> bool {
        matches!(self.metadata_argument(call, index), Some(Metadata::String(word))
            if is_one_of(&String::from_utf8_lossy(word), words))
    }
}
