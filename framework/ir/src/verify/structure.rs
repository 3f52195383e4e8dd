//! What must hold of any op, block and region, whatever its dialect.

use phiral_sdk::abi::OpRow;
use phiral_sdk::{Arity, Block, Field, NESTING_LIMIT, Name, Op, Region, Traits, name};

use super::dominance::uses_only_near_values;
use super::{Inventory, block_name};
use crate::{Body, Context, OpEntry};

pub(super) fn check(context: &Context<'_>, trusts_unedited: bool) -> Inventory {
    let ops_by_dialect = vec![Vec::new(); context.catalog.dialects().len()];
    let inventory = Inventory { far_users: Vec::new(), ops_by_dialect };
    let body = context.body();
    let mut checker = Checker {
        context,
        body,
        inventory,
        trusts_unedited,
        trusts_flow: trusts_unedited && body.keeps_dominance(),
        allows_unregistered: None,
        edges_of: Block::NONE,
        edges: Vec::new(),
        listed: Vec::new(),
    };
    checker.ops_of(Body::TOP, Body::TOP, 0);
    checker.inventory
}

#[inline]
fn allows(arity: Arity, count: usize) -> bool {
    (arity.least <= count as u32) & (count as u32 <= arity.most)
}

struct Checker<'a, 'body> {
    context: &'a Context<'body>,
    body: &'a Body,
    inventory: Inventory,
    /// Whether a self-contained op that was not edited is known to fit its definition and dialect.
    trusts_unedited: bool,
    /// Whether an op that was not edited also has the blocks and the definitions around it that it had.
    trusts_flow: bool,
    /// None until an op is unregistered.
    allows_unregistered: Option<bool>,
    edges_of: Block,
    /// The predecessors of that block, and the blocks of the current phi, both sorted.
    edges: Vec<Block>,
    listed: Vec<Block>,
}

impl Checker<'_, '_> {
    #[cold]
    fn error(&self, op: Op, message: String) {
        self.context.error(self.body.span(op), message);
    }

    /// `entry` is the first block of the region that holds `block`.
    fn ops_of(&mut self, block: Block, entry: Block, depth: usize) {
        let body = self.body;
        let (mut past_phis, mut next) = (false, body.block(block).first);
        while let Some(op) = next.some() {
            let data = body.op(op);
            next = data.next;
            let is_trusted = self.trusts_unedited && !body.is_edited(op);
            let is_settled = is_trusted && self.trusts_flow;
            if !is_trusted || !data.traits.contains(Traits::SELF_CONTAINED) {
                self.against_definition(op, data);
            }
            if !is_settled && !uses_only_near_values(body, data, entry) {
                self.inventory.far_users.push(op);
            }
            let [.., regions, block_refs] = data.counts();
            let is_phi = data.traits.contains(Traits::PHI);
            if !is_phi && !data.traits.contains(Traits::TERMINATOR) && regions + block_refs == 0 {
                past_phis = true;
                continue;
            }
            // Which block an unknown op leads to also depends on whether it is last.
            let is_settled = is_settled && !body.may_have(Traits::UNREGISTERED);
            match is_phi {
                false => past_phis = true,
                true if past_phis => self.late_phi(op),
                true if !is_settled => self.phi(op, block),
                true => {}
            }
            if data.traits.contains(Traits::TERMINATOR) && next.some().is_some() {
                self.early_terminator(op);
            }
            if block_refs > 0 && (!is_settled || data.traits.contains(Traits::FORWARDS_OPERANDS)) {
                self.block_refs(op, block);
            }
            body.regions(op).iter().for_each(|&region| self.region(op, region, depth + 1));
        }
    }

    #[cold]
    fn late_phi(&self, phi: Op) {
        self.error(phi, "a phi must come before the other ops of its block".to_owned());
    }

    #[cold]
    fn early_terminator(&self, op: Op) {
        let name = self.body.name(op);
        self.error(op, format!("`{name}` ends its block, so nothing may follow it"));
    }

    #[inline(never)]
    fn region(&mut self, owner: Op, region: Region, depth: usize) {
        let body = self.body;
        if body.region(region).first.some().is_none() {
            return;
        }
        // Twice the parsers' limit: lowering may nest what was read a little deeper.
        if depth > 2 * NESTING_LIMIT {
            return self
                .error(owner, format!("regions nest deeper than the limit of {NESTING_LIMIT}"));
        }
        let traits = body.traits(owner);
        let may_end_open =
            traits.contains(Traits::NO_TERMINATOR) || traits.contains(Traits::UNREGISTERED);
        for block in body.blocks_in(region) {
            self.ops_of(block, body.region(region).first, depth);
            let last = body.block(block).last;
            let ends = |traits: Traits| {
                traits.contains(Traits::TERMINATOR) || traits.contains(Traits::UNREGISTERED)
            };
            if !may_end_open && !ends(body.traits(last)) {
                let message = format!("{} does not end in a terminator", block_name(body, block));
                self.error(last.some().unwrap_or(owner), message);
            }
        }
    }

    #[inline(always)]
    fn against_definition(&mut self, op: Op, data: &OpRow) {
        let Some(placed) = self.context.catalog.placed_op(data.name) else {
            return self.undeclared(op);
        };
        let has = |&name: &Name| Field::find(data.attrs.of(&self.body.rows.attrs), name).is_some();
        let counts = std::iter::zip(placed.arities, data.counts());
        if !counts.fold(true, |all, (wanted, found)| all & allows(wanted, found))
            || !placed.attributes.iter().all(has)
        {
            self.explain_misfit(op, placed.entry);
        }
        let ops = &mut self.inventory.ops_by_dialect[placed.dialect];
        if ops.len() == ops.capacity() {
            ops.reserve(self.body.op_limit());
        }
        ops.push(op);
    }

    #[inline(never)]
    fn undeclared(&mut self, op: Op) {
        if self.body.traits(op).contains(Traits::UNREGISTERED) && self.allows_unregistered() {
            return;
        }
        let (catalog, name) = (self.context.catalog, self.body.name(op));
        match catalog.dialect_index(name) {
            Some(index) if catalog.dialects()[index].open => {
                self.inventory.ops_by_dialect[index].push(op)
            }
            Some(_) => {
                self.error(op, format!("the dialect `{}` has no op `{name}`", name.dialect()))
            }
            None => {
                let advice = "load its dialect with --load-dialect-plugin, or give --allow-unregistered-dialect";
                self.error(op, format!("`{name}` is not a known op; {advice}"));
            }
        }
    }

    fn allows_unregistered(&mut self) -> bool {
        let ask = || self.context.services().setting(name!("allow-unregistered-dialect")).is_some();
        *self.allows_unregistered.get_or_insert_with(ask)
    }

    #[cold]
    fn explain_misfit(&self, op: Op, definition: &OpEntry) {
        let body = self.body;
        let [operands, results, regions, blocks] = body.op(op).counts();
        self.count(op, "operand", definition.operands, operands);
        self.count(op, "result", definition.results, results);
        self.count(op, "region", definition.regions, regions);
        self.count(op, "successor", definition.blocks, blocks);
        for &required in &definition.attributes {
            if Field::find(body.attrs(op), required).is_none() {
                self.error(op, format!("`{}` needs the attribute `{required}`", definition.name));
            }
        }
    }

    fn count(&self, op: Op, noun: &str, wanted: Arity, found: usize) {
        if allows(wanted, found) {
            return;
        }
        let (bound, count) = match found < wanted.least as usize {
            _ if wanted.least == wanted.most => ("", wanted.least),
            true => ("at least ", wanted.least),
            false => ("at most ", wanted.most),
        };
        let (name, plural) = (self.body.name(op), if count == 1 { "" } else { "s" });
        self.error(op, format!("`{name}` needs {bound}{count} {noun}{plural}, but has {found}"));
    }

    #[inline(never)]
    fn block_refs(&self, op: Op, block: Block) {
        let (body, data) = (self.body, self.body.op(op));
        let region = body.block(block).region;
        let is_loose = body.traits(body.owner_of(block)).contains(Traits::NO_TERMINATOR);
        for &target in body.block_refs(op) {
            if body.block(target).region != region || region.some().is_none() {
                let target = block_name(body, target);
                return self.error(
                    op,
                    format!("`{}` refers to {target}, which is not in its region", data.name),
                );
            }
            if target == body.region(region).first
                && data.traits.contains(Traits::TERMINATOR)
                && !is_loose
            {
                return self.error(op, "nothing may branch to the entry block".to_owned());
            }
        }
        if data.traits.contains(Traits::FORWARDS_OPERANDS) {
            let wanted =
                body.block_refs(op).iter().flat_map(|&target| body.arguments(target)).rev();
            let mut given = body.operands(op).iter().rev().map(|&value| body.value(value).ty);
            if !wanted.into_iter().all(|&argument| given.next() == Some(body.value(argument).ty)) {
                self.error(
                    op,
                    format!(
                        "the operands of `{}` do not match its successors' arguments",
                        data.name
                    ),
                );
            }
        }
    }

    #[inline(never)]
    fn phi(&mut self, phi: Op, block: Block) {
        let body = self.body;
        if body.operands(phi).len() != body.block_refs(phi).len() {
            return self.error(phi, "a phi needs one block for each of its values".to_owned());
        }
        if std::mem::replace(&mut self.edges_of, block) != block {
            self.edges.clear();
            let mut site = body.first_block_use(block);
            while site.op != Op::NONE && !body.traits(site.op).contains(Traits::PHI) {
                let from = body.op(site.op).block;
                if body.block(from).last == site.op && !body.successors(from).is_empty() {
                    self.edges.push(from);
                }
                site = body.next_block_use(site);
            }
            self.edges.sort_unstable();
        }
        self.listed.clear();
        self.listed.extend(body.block_refs(phi));
        self.listed.sort_unstable();
        if self.listed != self.edges {
            self.error(phi, self.phi_mismatch());
        } else if self.listed.windows(2).any(|pair| pair[0] == pair[1]) {
            self.repeated_incomings(phi);
        }
    }

    fn phi_mismatch(&self) -> String {
        let same =
            self.listed.iter().zip(&self.edges).take_while(|(listed, edge)| listed == edge).count();
        let differing = self.listed.get(same).into_iter().chain(self.edges.get(same));
        let block = differing.copied().min().unwrap_or(Block::NONE);
        let times = |blocks: &[Block]| blocks.iter().filter(|&&other| other == block).count();
        let name = block_name(self.body, block);
        match (times(&self.listed), times(&self.edges)) {
            (0, _) => format!("this phi has no value for {name}, which is a predecessor"),
            (_, 0) => format!("this phi has a value for {name}, which is not a predecessor"),
            (listed, edges) => {
                format!("this phi needs one value for each edge from {name}: {edges}, not {listed}")
            }
        }
    }

    fn repeated_incomings(&self, phi: Op) {
        let mut incomings: Vec<_> =
            self.body.block_refs(phi).iter().zip(self.body.operands(phi)).collect();
        incomings.sort_unstable();
        if let Some(pair) =
            incomings.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
        {
            self.error(
                phi,
                format!("this phi has different values for {}", block_name(self.body, *pair[0].0)),
            );
        }
    }
}
