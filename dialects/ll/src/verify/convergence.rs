//! Convergence control: the tokens that say which threads run a call together.

use phiral_sdk::{Ir, OpView, Value, name};
use rustc_hash::FxHashSet;

use super::calls::Call;
use super::{Check, Verifier};
use crate::prelude::*;

fn token_of(ir: &Ir, call: CallOp) -> Option<Value> {
    call.bundles(ir).find(|(tag, _)| *tag == name!("convergencectrl"))?.1.first().copied()
}

impl Verifier<'_> {
    /// `call` makes a token, and `kind` is `entry`, `anchor` or `loop`.
    pub(super) fn check_convergence(&mut self, call: &Call<'_>, kind: &str) -> Check {
        let (ir, op) = (self.ir, call.site.op);
        if !std::mem::replace(&mut self.function.has_convergence_control, true) {
            self.check_controlled_calls();
        }
        let has_token = token_of(ir, call.view).is_some();
        let wanted = if kind == "loop" { "needs" } else { "cannot have" };
        ensure!(has_token == (kind == "loop"), "this {wanted} a \"convergencectrl\" bundle");
        if kind == "anchor" {
            return Ok(());
        }
        let earlier = std::iter::successors(ir.previous_op(op), |&op| ir.previous_op(op));
        let is_first = !earlier.filter_map(|op| CallOp::of(ir, op)).any(|it| it.is_convergent(ir));
        ensure!(is_first, "this must be the first convergent call of its block");
        if let Some(function) = self.function.op.and_then(|op| FuncOp::of(ir, op))
            && kind == "entry"
        {
            let fits = ir.block_of(op) == ir.entry_block(ir.body(function.op()))
                && function.function_attrs(ir).has(ir, name!("convergent"));
            ensure!(fits, "this belongs in the entry block of a `convergent` function");
        }
        Ok(())
    }

    /// Once a function has a token, each convergent call needs one. Only a loop's heart, in its
    /// header, may take one from outside the loop.
    fn check_controlled_calls(&self) {
        let ir = self.ir;
        let Some(body) = self.function.op.map(|function| ir.body(function)) else { return };
        let (loops, mut hearts) = (ir.loops(body), FxHashSet::default());
        let ops = ir.blocks(body).flat_map(|block| ir.ops(block).map(move |op| (block, op)));
        for (block, op) in ops {
            let Some(call) = CallOp::of(ir, op).filter(|call| call.is_convergent(ir)) else {
                continue;
            };
            let name =
                call.intrinsic_base(ir).and_then(|it| it.strip_prefix("experimental.convergence."));
            let Some(token) = token_of(ir, call) else {
                // What is convergent by a guess about its name is given the benefit of the doubt.
                if name.is_none() && call.has_function_attr(ir, name!("convergent")) {
                    ir.error(op, "in a function with convergence tokens, this call needs one");
                }
                continue;
            };
            let is_outside = |&of: &_| loops.is_invariant(ir, of, token);
            if let Some(of) = loops.innermost(block).filter(is_outside) {
                let is_heart = name == Some("loop")
                    && loops.header(of) == block
                    && loops.parent(of).filter(is_outside).is_none()
                    && hearts.insert(of);
                if !is_heart {
                    ir.error(
                        op,
                        "only one `convergence.loop`, in the header, may take a token into a loop",
                    );
                }
            }
        }
    }
}
