//! Editing. The host keeps use lists and order; the verifier judges the result after the pass.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use crate::abi::{RawOp, Slice, host};
use crate::{Attr, Block, Field, Ir, Label, Name, Op, Region, Span, Type, Use, Value};

/// Where an op goes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum InsertPoint {
    /// Just before this op.
    Before(Op),
    /// Just after this op.
    After(Op),
    /// First in this block.
    Start(Block),
    /// After this block's phis.
    AfterPhis(Block),
    /// Last in this block.
    End(Block),
}

/// What a new op consists of.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct OpSpec<'a> {
    name: Name,
    operands: &'a [Value],
    results: &'a [Type],
    attrs: &'a [Field],
    blocks: &'a [Block],
    regions: u32,
    span: Span,
    form: Option<NonZeroU32>,
    pub(crate) origin: Option<Op>,
}

impl<'a> OpSpec<'a> {
    /// An op called `name`, with nothing in it yet.
    #[inline]
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            operands: &[],
            results: &[],
            attrs: &[],
            blocks: &[],
            regions: 0,
            span: Span::default(),
            form: None,
            origin: None,
        }
    }

    /// Sets the operands.
    #[inline]
    pub fn operands(self, operands: &'a [Value]) -> Self {
        Self { operands, ..self }
    }

    /// Sets the types of the results.
    #[inline]
    pub fn results(self, results: &'a [Type]) -> Self {
        Self { results, ..self }
    }

    /// Sets the attributes.
    #[inline]
    pub fn attrs(self, attrs: &'a [Field]) -> Self {
        Self { attrs, ..self }
    }

    /// Sets the successors, or a phi's incoming blocks.
    #[inline]
    pub fn blocks(self, blocks: &'a [Block]) -> Self {
        Self { blocks, ..self }
    }

    /// Gives it this many empty regions.
    #[inline]
    pub fn regions(self, regions: u32) -> Self {
        Self { regions, ..self }
    }

    /// Sets its place in the source.
    #[inline]
    pub fn span(self, span: impl Into<Span>) -> Self {
        Self { span: span.into(), ..self }
    }

    /// Sets its [form](Ir::form). Only a reader that belongs to the op's dialect may give one.
    #[inline]
    pub fn form(self, form: Option<NonZeroU32>) -> Self {
        Self { form, ..self }
    }

    /// Takes the span and the debug location from `origin`.
    #[inline]
    pub fn located_at(self, origin: Op) -> Self {
        Self { origin: Some(origin), ..self }
    }
}

impl Ir {
    /// The block of `point`, and the op that follows it.
    #[inline(always)]
    pub(crate) fn resolve(&self, point: InsertPoint) -> (Block, Option<Op>) {
        let block_of = |op: Op| self.block_of(op).unwrap_or(Block::NONE);
        match point {
            InsertPoint::Before(op) => (block_of(op), Some(op)),
            InsertPoint::After(op) => (block_of(op), self.next_op(op)),
            InsertPoint::Start(block) => (block, self.first_op(block)),
            InsertPoint::AfterPhis(block) => (block, self.ops(block).find(|&op| !self.is_phi(op))),
            InsertPoint::End(block) => (block, None),
        }
    }

    /// Creates an op at `point`.
    #[inline(always)]
    pub fn create_op(&mut self, point: InsertPoint, spec: OpSpec<'_>) -> Op {
        let (block, before) = self.resolve(point);
        let raw = RawOp {
            name: spec.name,
            regions: spec.regions,
            operands: Slice::new(spec.operands),
            result_types: Slice::new(spec.results),
            attributes: Slice::new(spec.attrs),
            blocks: Slice::new(spec.blocks),
            span: spec.span,
            origin: spec.origin.unwrap_or(Op::NONE),
            block,
            before: before.unwrap_or(Op::NONE),
        };
        host!(self.create_op_of_form(&raw, spec.form.map_or(0, NonZeroU32::get)))
    }

    /// Copies `op` to `point`. The copy's regions are empty and its results have no names.
    pub fn clone_op(&mut self, op: Op, point: InsertPoint) -> Op {
        let operands = SmallVec::<[Value; 4]>::from_slice(self.operands(op));
        let attrs = SmallVec::<[Field; 4]>::from_slice(self.attrs(op));
        let blocks = SmallVec::<[Block; 4]>::from_slice(self.block_refs(op));
        let types: SmallVec<[Type; 2]> =
            self.results(op).iter().map(|&v| self.type_of(v)).collect();
        let spec = OpSpec::new(self.op_name(op)).operands(&operands).results(&types).attrs(&attrs);
        let spec = spec.blocks(&blocks).regions(self.regions(op).len() as u32).span(self.span(op));
        self.create_op(point, spec)
    }

    /// Moves `op` to `point`.
    pub fn move_op(&mut self, op: Op, point: InsertPoint) {
        let (block, before) = self.resolve(point);
        host!(self.move_op(op, block, before.unwrap_or(Op::NONE)));
    }

    /// Erases `op` and all inside it. Debug ops lose sight of its results; any other use must be
    /// gone by the end of the pass, so a dead cycle can be erased in any order.
    #[inline]
    pub fn erase(&mut self, op: Op) {
        if self.results(op).iter().any(|&result| self.uses(result).next().is_some()) {
            self.drop_debug_uses(op);
        }
        host!(self.erase_op(op));
    }

    #[inline(never)]
    fn drop_debug_uses(&mut self, op: Op) {
        for index in 0..self.results(op).len() {
            let uses = self.uses(self.results(op)[index]);
            let debug: SmallVec<[Use; 4]> = uses.filter(|site| self.is_debug(site.op)).collect();
            for site in debug {
                if !self.is_erased(site.op) {
                    host!(self.drop_debug_use(site));
                }
            }
        }
    }

    /// Erases `op` if it is dead, and then whatever that leaves dead. Returns how many went.
    pub fn erase_if_dead(&mut self, op: Op) -> usize {
        let mut pending = SmallVec::<[Op; 8]>::from_slice(&[op]);
        let mut erased = 0;
        while let Some(op) = pending.pop() {
            if !self.is_erased(op) && self.is_dead(op) {
                pending.extend(self.operands(op).iter().filter_map(|&v| self.defining_op(v)));
                self.erase(op);
                erased += 1;
            }
        }
        erased
    }

    /// Makes every use of `old` read `new`.
    #[inline]
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        host!(self.replace_uses(old, new));
    }

    /// Replaces the only result of `op` by `new`, and erases `op`.
    pub fn replace(&mut self, op: impl Into<Op>, new: Value) {
        let op = op.into();
        self.replace_uses(self.result(op), new);
        self.erase(op);
    }

    /// Points one operand at `value`.
    #[inline]
    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        host!(self.set_operand(op, index as u32, value));
    }

    /// Points the operand at `site` at `value`.
    #[inline]
    pub fn set_use(&mut self, site: Use, value: Value) {
        host!(self.set_operand(site.op, site.index, value));
    }

    /// Replaces all operands.
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        host!(self.set_operands(op, Slice::new(values)));
    }

    /// Adds an operand, in amortized constant time.
    pub fn push_operand(&mut self, op: Op, value: Value) {
        host!(self.push_operand(op, value));
    }

    /// Points one successor, or one incoming block, at `block`. Phis are not updated.
    pub fn set_block_ref(&mut self, op: Op, index: usize, block: Block) {
        host!(self.set_block_ref(op, index as u32, block));
    }

    /// Replaces all successors, or all incoming blocks.
    pub fn set_block_refs(&mut self, op: Op, blocks: &[Block]) {
        host!(self.set_block_refs(op, Slice::new(blocks)));
    }

    /// Adds an incoming to a phi, in amortized constant time.
    pub fn add_incoming(&mut self, phi: Op, value: Value, from: Block) {
        self.push_operand(phi, value);
        host!(self.push_block_ref(phi, from));
    }

    /// Replaces all incomings of a phi.
    pub fn set_incomings(&mut self, phi: Op, incomings: &[(Value, Block)]) {
        let (values, blocks): (Vec<Value>, Vec<Block>) = incomings.iter().copied().unzip();
        self.set_operands(phi, &values);
        self.set_block_refs(phi, &blocks);
    }

    /// Sets an attribute. A new one goes last.
    #[inline]
    pub fn set_attr(&mut self, op: Op, name: impl Into<Name>, value: impl Into<Attr>) {
        let field = Field::new(name, value);
        host!(self.set_attr(op, field.name, field.value));
    }

    /// Removes an attribute, if `op` has it.
    #[inline]
    pub fn remove_attr(&mut self, op: Op, name: impl Into<Name>) {
        let name = name.into();
        host!(self.set_attr(op, name, Attr::NONE));
    }

    /// Sets the op's place in the source.
    #[inline]
    pub fn set_span(&mut self, op: Op, span: impl Into<Span>) {
        let span = span.into();
        host!(self.set_span(op, span));
    }

    /// As [`OpSpec::form`], for an op whose form shows only once its regions are read.
    pub fn set_form(&mut self, op: Op, form: NonZeroU32) {
        host!(self.set_form(op, form.get()));
    }

    /// Creates a block that is in no region yet.
    #[inline]
    pub fn create_block(&mut self) -> Block {
        host!(self.create_block())
    }

    /// Creates a block at the end of `region`.
    pub fn append_block(&mut self, region: Region) -> Block {
        let block = self.create_block();
        self.move_block(block, region, None);
        block
    }

    /// Puts `block` in `region`, before `before` or else last.
    #[inline]
    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        host!(self.move_block(block, region, before.unwrap_or(Block::NONE)));
    }

    /// Erases `block` and its ops. Nothing may refer to it by the end of the pass.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.erase(op);
            if !self.is_erased(op) {
                break;
            }
        }
        host!(self.erase_block(block));
    }

    /// Adds an argument to `block`.
    #[inline]
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        host!(self.add_argument(block, ty))
    }

    /// Removes one argument of `block`. It must be unused by the end of the pass.
    pub fn remove_argument(&mut self, block: Block, index: usize) {
        host!(self.remove_argument(block, index as u32));
    }

    /// Names `block`.
    #[inline]
    pub fn set_block_label<'a>(&mut self, block: Block, label: impl Into<Label<'a>>) {
        let label = label.into().raw();
        host!(self.set_block_label(block, label));
    }

    /// The pooled constant of this type and content. Equal constants are one value.
    #[inline]
    pub fn constant(&mut self, ty: Type, content: Attr) -> Value {
        host!(self.constant(ty, content))
    }

    /// A stand-in for a value that comes later; [`replace_uses`](Self::replace_uses) resolves it.
    #[inline]
    pub fn placeholder(&mut self, ty: Type) -> Value {
        host!(self.placeholder(ty))
    }

    /// Changes the type of a result or an argument.
    #[inline]
    pub fn set_type(&mut self, value: Value, ty: Type) {
        host!(self.set_type(value, ty));
    }

    /// Names `value`.
    #[inline(always)]
    pub fn set_label<'a>(&mut self, value: Value, label: impl Into<Label<'a>>) {
        match label.into() {
            Label::Number(number) => host!(self.set_number(value, number)),
            label => {
                let label = label.raw();
                host!(self.set_label(value, label));
            }
        }
    }

    /// Names `value` as `model` plus `suffix`, if `model` has a name.
    pub fn name_after(&mut self, value: Value, model: Value, suffix: &str) {
        if let Label::Text(text) = self.label(model) {
            let text = [text, suffix.as_bytes()].concat();
            self.set_label(value, Label::Text(&text));
        }
    }

    /// Starts or stops the record that [`take_changes`](Self::take_changes) returns.
    pub fn watch_changes(&mut self, on: bool) {
        host!(self.watch_changes(on));
    }

    /// The ops that were created, moved or edited, or that lost a use, since the last call. They
    /// may repeat, and may be erased by now.
    pub fn take_changes(&mut self) -> &[Op] {
        host!(self.take_changes()).lent()
    }
}
