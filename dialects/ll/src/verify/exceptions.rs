//! Exception handling: pads, the edges that reach them, and the results of `invoke`.

use phiral_sdk::{Block, Op, Traits, Type, Value};

use super::{Check, Site, Verifier, quoted};
use crate::prelude::*;

impl Verifier<'_> {
    pub(super) fn check_exception_op(&mut self, site: &Site<'_>) -> Check {
        let (ir, opcode) = (self.ir, site.opcode);
        if opcode.is_pad() {
            self.check_pad_place(site)?;
        }
        if self.function.op.is_some() {
            let has_personality = self.function_attr(&keys::PERSONALITY).is_some();
            ensure!(has_personality, "a function with a `{opcode}` needs a `personality`");
        }
        if opcode.is_pad() && opcode != Opcode::LandingPad {
            site.expect_result(types::token())?;
            self.check_funclet(site)?;
        }
        let blocks = ir.block_refs(site.op);
        match (opcode, site.operands.first().copied()) {
            (Opcode::LandingPad, _) => self.check_landing_pad(site),
            (Opcode::Resume, _) => self.check_exception_type(site.types[0]),
            (Opcode::CatchPad, Some(parent)) => self.expect_pad(site, parent, Opcode::CatchSwitch),
            (Opcode::CatchRet, Some(pad)) => self.expect_pad(site, pad, Opcode::CatchPad),
            (Opcode::CleanupPad, Some(parent)) => self.check_parent_pad(site, parent),
            (Opcode::CleanupRet, Some(pad)) => {
                self.expect_pad(site, pad, Opcode::CleanupPad)?;
                blocks.iter().try_for_each(|&block| self.check_unwind_target(opcode, block))
            }
            (Opcode::CatchSwitch, Some(parent)) => {
                self.check_parent_pad(site, parent)?;
                let count = blocks.len() - usize::from(site.has(&keys::UNWINDS));
                let (handlers, unwind) = blocks.split_at(count);
                ensure!(!handlers.is_empty(), "a `catchswitch` needs a handler");
                let is_handler =
                    |&block: &Block| self.first_opcode(block) == Some(Opcode::CatchPad);
                ensure!(handlers.iter().all(is_handler), "a handler must start with a `catchpad`");
                unwind.iter().try_for_each(|&block| self.check_unwind_target(opcode, block))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn first_instruction(&self, block: Block) -> Option<Op> {
        self.ir.ops(block).find(|&op| !self.ir.is_phi(op) && !self.ir.is_debug(op))
    }

    fn first_opcode(&self, block: Block) -> Option<Opcode> {
        self.ir.opcode(self.first_instruction(block)?)
    }

    fn check_pad_place(&self, site: &Site<'_>) -> Check {
        let (ir, opcode) = (self.ir, site.opcode);
        let Some(block) = ir.block_of(site.op) else { return Ok(()) };
        let is_first = self.first_instruction(block) == Some(site.op);
        ensure!(is_first, "a `{opcode}` must come first in its block, after any phis");
        ensure!(ir.previous_block(block).is_some(), "a `{opcode}` cannot be in the entry block");
        let is_branch = |op: Op| ir.declared_traits(op).contains(Traits::TERMINATOR);
        for edge in ir.block_uses(block).filter(|edge| is_branch(edge.op)) {
            let unwinds = match ir.opcode(edge.op) {
                Some(Opcode::Invoke) => edge.index == 1,
                Some(Opcode::CatchSwitch) if opcode == Opcode::CatchPad => {
                    ir.defining_op(site.operands[0]) == Some(edge.op)
                }
                from => matches!(from, Some(Opcode::CatchSwitch | Opcode::CleanupRet)),
            };
            ensure!(unwinds, "the block of a `{opcode}` may be reached only by unwinding to it");
        }
        Ok(())
    }

    fn check_unwind_target(&self, from: Opcode, block: Block) -> Check {
        let first = self.first_opcode(block);
        let is_funclet = matches!(first, Some(Opcode::CatchSwitch | Opcode::CleanupPad));
        if from == Opcode::Invoke {
            let fits = is_funclet || first == Some(Opcode::LandingPad);
            ensure!(
                fits,
                "an `invoke` must unwind to a `landingpad`, `catchswitch` or `cleanuppad`"
            );
        } else {
            ensure!(is_funclet, "a `{from}` must unwind to a `catchswitch` or a `cleanuppad`");
        }
        Ok(())
    }

    fn expect_pad(&self, site: &Site<'_>, pad: Value, wanted: Opcode) -> Check {
        ensure!(self.ir.opcode_of(pad) == Some(wanted), "a `{}` needs a `{wanted}`", site.opcode);
        Ok(())
    }

    fn check_parent_pad(&self, site: &Site<'_>, parent: Value) -> Check {
        let fits = matches!(self.ir.opcode_of(parent), Some(Opcode::CatchPad | Opcode::CleanupPad))
            || self.ir.constant_of(parent) == Some(Constant::none(types::token()));
        ensure!(fits, "a `{}` must be within `none`, a `catchpad` or a `cleanuppad`", site.opcode);
        Ok(())
    }

    fn check_landing_pad(&mut self, site: &Site<'_>) -> Check {
        let is_needed = site.has(&keys::CLEANUP) || !site.operands.is_empty();
        ensure!(is_needed, "a `landingpad` needs a clause, or `cleanup`");
        for (&clause, &ty) in site.operands.iter().zip(site.types) {
            ensure!(self.ir.as_constant(clause).is_some(), "a clause must be a constant");
            let fits = ty.is_pointer() || matches!(ty.kind(), TypeKind::Array { .. });
            ensure!(fits, "a clause catches a pointer or filters an array, not {}", quoted(ty));
        }
        self.check_exception_type(site.result)
    }

    fn check_exception_type(&mut self, ty: Type) -> Check {
        let usual = *self.function.exception_type.get_or_insert(ty);
        ensure!(
            ty == usual,
            "this function's exceptions are {}, not {}",
            quoted(usual),
            quoted(ty)
        );
        Ok(())
    }

    /// An `invoke`'s result exists only along its normal edge.
    pub(super) fn check_invoke_edges(&self, site: &Site<'_>) -> Check {
        let ir = self.ir;
        let (&[normal, unwind], Some(home)) = (ir.block_refs(site.op), ir.block_of(site.op)) else {
            return Ok(());
        };
        self.check_unwind_target(Opcode::Invoke, unwind)?;
        let (&[result], Some(region)) = (ir.results(site.op), ir.region_of(home)) else {
            return Ok(());
        };
        let tree = std::cell::LazyCell::new(|| ir.dominators(region));
        let follows = |block: Block| {
            block == normal || !tree.contains(block) || tree.dominates(normal, block)
        };
        let is_only_way_in = std::cell::LazyCell::new(|| {
            ir.predecessors(normal).all(|from| from == home || follows(from))
        });
        for reader in ir.uses(result).filter(|reader| !ir.is_debug(reader.op)) {
            let Some(block) = ir.use_block(reader) else { continue };
            let is_on_edge =
                block == home && ir.is_phi(reader.op) && ir.block_of(reader.op) == Some(normal);
            let is_available =
                is_on_edge || follows(block) && *is_only_way_in || !tree.contains(block);
            if !is_available {
                ir.error(
                    reader.op,
                    "the result of an `invoke` exists only after it returns normally",
                );
            }
        }
        Ok(())
    }
}
