//! [`Lowering`]: what a conversion's pattern edits with.

use std::ops::{Deref, DerefMut};

use super::casts::{Parts, cast};
use super::types::Types;
use phiral_views::{
    Block, HandleMap, InsertPoint, Ir, Label, Name, Op, OpSpec, Region, Rewriter, Type, Value,
};

/// A [`Rewriter`] that also converts types and turns regions into plain control flow.
pub struct Lowering<'a> {
    rewriter: Rewriter<'a>,
    types: &'a Types<'a>,
    original: &'a HandleMap<Value, Type>,
    merges: &'a mut Merges,
    reason: Option<String>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        ir: &'a mut Ir,
        op: Op,
        types: &'a Types<'a>,
        original: &'a HandleMap<Value, Type>,
        merges: &'a mut Merges,
    ) -> Self {
        Self { rewriter: ir.before(op), types, original, merges, reason: None }
    }

    /// Gives `None`, for a pattern to return. If the op stays, its error says `reason`.
    pub fn decline<T>(&mut self, reason: impl std::fmt::Display) -> Option<T> {
        self.reason = Some(reason.to_string());
        None
    }

    pub(super) fn take_reason(&mut self) -> Option<String> {
        self.reason.take()
    }

    /// The values that `value` becomes: several if its type [expands](super::Conversion::expand_types).
    pub fn parts(&mut self, value: Value) -> Parts {
        match &*self.types.parts(self, self.type_of(value)) {
            [_] => Parts::from_slice(&[value]),
            types => cast(&mut self.rewriter, &[value], types),
        }
    }

    /// A value of the old type `ty`, whose [`parts`](Self::parts) are these.
    pub fn join(&mut self, ty: Type, parts: &[Value]) -> Value {
        if let [only] = *parts { only } else { cast(&mut self.rewriter, parts, &[ty])[0] }
    }

    /// What `ty` converts to, for a type that stands in an attribute.
    pub fn converted(&self, ty: Type) -> Type {
        self.types.converted(self, ty)
    }

    /// The type that `value` had before the conversion.
    pub fn original_type(&self, value: Value) -> Type {
        self.original.get(value).copied().unwrap_or_else(|| self.type_of(value))
    }

    /// Replaces the results of `op` by `values`, which take their names, and erases `op`.
    pub fn replace_with(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        for (old, &new) in self.results(op).to_vec().into_iter().zip(values) {
            if self.label(new) == Label::None && self.as_constant(new).is_none() {
                self.name_after(new, old, "");
            }
            self.replace_uses(old, new);
        }
        self.erase(op);
    }

    /// Replaces `op` by an op called `name` that has its operands, attributes and regions.
    pub fn rename(&mut self, op: impl Into<Op>, name: impl Into<Name>) -> Op {
        let op = op.into();
        let (operands, attrs, regions) =
            (self.operands(op).to_vec(), self.attrs(op).to_vec(), self.regions(op).to_vec());
        let (types, blocks) = (self.types_of(self.results(op)), self.block_refs(op).to_vec());
        let spec =
            OpSpec::new(name).operands(&operands).attrs(&attrs).results(&types).blocks(&blocks);
        let new = self.create(spec.regions(regions.len() as u32));
        for (from, to) in regions.into_iter().zip(self.regions(new).to_vec()) {
            self.move_region(from, to);
        }
        let results = self.results(new).to_vec();
        self.replace_with(op, &results);
        new
    }

    /// Moves what follows `op` to a new block, just after the old one. The new block has an
    /// argument for each result of `op`, and those arguments take over the results' uses.
    pub fn split_after(&mut self, op: impl Into<Op>) -> Block {
        let op = op.into();
        let new = crate::control_flow::split_after(self, op).expect("the op is in a region");
        for result in self.results(op).to_vec() {
            let ty = self.type_of(result);
            let argument = self.add_argument(new, ty);
            self.name_after(argument, result, "");
            self.replace_uses(result, argument);
        }
        new
    }

    /// Moves the blocks of `region` to just before `before`, and returns them.
    pub fn inline_region(&mut self, region: Region, before: Block) -> Vec<Block> {
        let target = self.region_of(before).expect("the block is in a region");
        let blocks: Vec<Block> = self.blocks(region).collect();
        blocks.iter().for_each(|&block| self.move_block(block, target, Some(before)));
        blocks
    }

    /// Moves the blocks of `from` to the end of `to`.
    pub fn move_region(&mut self, from: Region, to: Region) {
        for block in self.blocks(from).collect::<Vec<_>>() {
            self.move_block(block, to, None);
        }
    }

    /// Has `branch` give `values` to the arguments of its successor `target`. Call it for the
    /// successors in order. If the function's dialect has phis, the arguments become phis when the
    /// conversion ends; otherwise the values become operands of `branch`.
    pub fn pass_arguments(&mut self, branch: Op, target: Block, values: &[Value]) {
        let from = self.block_of(branch).expect("the branch is in a block");
        match self.merges.phis(&mut self.rewriter, target) {
            Some(phis) => {
                for (&phi, &value) in phis.iter().zip(values) {
                    self.rewriter.add_incoming(phi, value, from);
                }
            }
            None => values.iter().for_each(|&value| self.rewriter.push_operand(branch, value)),
        }
    }
}

impl<'a> Deref for Lowering<'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Rewriter<'a> {
        &self.rewriter
    }
}

impl DerefMut for Lowering<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.rewriter
    }
}

/// The phi for each block argument. The arguments stay until the end, since patterns hold them.
#[derive(Default)]
pub(super) struct Merges(HandleMap<Block, Vec<Op>>);

impl Merges {
    fn phis(&mut self, ir: &mut Ir, block: Block) -> Option<&[Op]> {
        let name = ir.phi_name(block)?;
        let phis = self.0.slot(block).get_or_insert_default();
        while let Some(&argument) = ir.arguments(block).get(phis.len()) {
            let point =
                phis.last().map_or(InsertPoint::Start(block), |&phi| InsertPoint::After(phi));
            let types = [ir.type_of(argument)];
            phis.push(ir.create_op(point, OpSpec::new(name).results(&types)));
        }
        Some(phis)
    }

    /// Replaces the arguments of every block that holds one of `ops`, entry blocks aside.
    pub(super) fn finish(mut self, ir: &mut Ir, ops: &[Op]) {
        for &op in ops {
            let Some(block) = ir.block_of(op) else { continue };
            if ir.arguments(block).is_empty() || ir.previous_block(block).is_none() {
                continue;
            }
            for (index, &phi) in self.phis(ir, block).unwrap_or_default().iter().enumerate().rev() {
                let (argument, result) = (ir.arguments(block)[index], ir.result(phi));
                ir.name_after(result, argument, "");
                ir.replace_uses(argument, result);
                ir.remove_argument(block, index);
            }
        }
    }
}
