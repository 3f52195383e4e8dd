//! Deciding whether a stack slot can be promoted, by sorting out its uses.

use std::cmp::Ordering;

use phiral_ll::prelude::*;
use phiral_sdk::{Attr, Block, Ir, Op, Use, Value};

/// A load or a store of the whole slot.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub(crate) block: Block,
    pub(crate) op: Op,
    pub(crate) stores: bool,
}

/// The uses of one promotable slot. One of these serves every slot in turn.
#[derive(Default)]
pub(crate) struct Slot {
    /// Those of one block stand together, in the order that they run.
    pub(crate) accesses: Vec<Access>,
    pub(crate) records: Vec<DebugRecordOp>,
    /// Lifetime markers and the like, and casts that only feed them.
    markers: Vec<Op>,
    /// Where an `llvm.assume` states something of the address.
    assumptions: Vec<Use>,
}

impl Slot {
    /// Lists the uses of `alloca`. False if one of them needs the memory.
    pub(crate) fn survey(&mut self, ir: &Ir, alloca: AllocaOp) -> bool {
        self.accesses.clear();
        self.records.clear();
        self.markers.clear();
        self.assumptions.clear();
        let ty = alloca.element_type(ir);
        for site in ir.uses(alloca.result(ir)) {
            let op = site.op;
            let (stores, value) = match ir.opcode(op) {
                Some(Opcode::Load) => (false, ir.result(op)),
                Some(Opcode::Store) if site.index == 1 => (true, ir.operand(op, 0)),
                _ if self.accepts_other(ir, site) => continue,
                _ => return false,
            };
            // No other thread can see the slot, so an ordering means nothing.
            if ir.type_of(value) != ty || ir.attr(op, &keys::VOLATILE).is_some() {
                return false;
            }
            self.accesses.extend(ir.block_of(op).map(|block| Access { block, op, stores }));
        }
        self.accesses.reverse();
        self.accesses.sort_by(|a, b| a.block.cmp(&b.block).then_with(|| order(ir, a.op, b.op)));
        self.records.reverse();
        !phiral_ll::is_token_like(ty) || self.needs_no_phi(ir)
    }

    /// Whether each load follows a store in its own block, or the only store of all.
    fn needs_no_phi(&self, ir: &Ir) -> bool {
        let mut stores = self.accesses.iter().filter(|access| access.stores);
        let only = stores.next().filter(|_| stores.next().is_none());
        let is_after_only = |block: Block| {
            let tree = ir.region_of(block).map(|body| ir.dominators(body));
            only.zip(tree)
                .is_some_and(|(it, tree)| it.block != block && tree.dominates(it.block, block))
        };
        let mut firsts = self.accesses.chunk_by(|a, b| a.block == b.block).map(|all| all[0]);
        firsts.all(|first| first.stores || is_after_only(first.block))
    }

    fn accepts_other(&mut self, ir: &Ir, site: Use) -> bool {
        if ir.is_debug(site.op) {
            self.records.extend(ir.view::<DebugRecordOp>(site.op));
            return true;
        }
        if respelled_address(ir, site.op).is_none() {
            return self.accepts_marker(ir, site);
        }
        self.markers.push(site.op);
        let mut uses = ir.uses(ir.result(site.op));
        uses.all(|site| ir.is_debug(site.op) || self.accepts_marker(ir, site))
    }

    fn accepts_marker(&mut self, ir: &Ir, site: Use) -> bool {
        let call = ir.view::<CallOp>(site.op).filter(|call| call.opcode(ir) == Opcode::Call);
        match call.and_then(|call| call.intrinsic_base(ir)) {
            Some("lifetime.start" | "lifetime.end" | "fake.use") => self.markers.push(site.op),
            Some("assume") => self.assumptions.push(site),
            _ => return false,
        }
        true
    }

    /// Removes the uses that neither read nor write the slot.
    pub(crate) fn drop_markers(&self, ir: &mut Ir) {
        for &site in &self.assumptions {
            ignore_bundle(ir, site);
        }
        for &marker in self.markers.iter().rev() {
            if !ir.is_erased(marker) {
                ir.erase(marker);
            }
        }
    }
}

pub(crate) fn order(ir: &Ir, first: Op, second: Op) -> Ordering {
    if ir.precedes(first, second) {
        Ordering::Less
    } else if first == second {
        Ordering::Equal
    } else {
        Ordering::Greater
    }
}

/// The pointer that `op` only gives another type or spelling.
pub(crate) fn respelled_address(ir: &Ir, op: Op) -> Option<Value> {
    let is_same_address = match ir.opcode(op)? {
        Opcode::BitCast | Opcode::AddrSpaceCast => true,
        Opcode::GetElementPtr => ir.operands(op)[1..].iter().all(|&i| ir.int_of(i) == Some(0)),
        _ => false,
    };
    is_same_address.then(|| ir.operand(op, 0))
}

/// Retags the bundle of an `llvm.assume` that holds `site`, so that it states nothing.
fn ignore_bundle(ir: &mut Ir, site: Use) {
    let Some(call) = ir.view::<CallOp>(site.op) else { return };
    let mut end = 1 + call.arguments(ir).len();
    let bundles = call.bundles(ir).map(|(tag, operands)| {
        let start = end;
        end = start + operands.len();
        let tag = if (start..end).contains(&(site.index as usize)) { "ignore".into() } else { tag };
        Attr::list(&[tag.into(), Attr::int(operands.len() as i64)])
    });
    let bundles = Attr::list(&bundles.collect::<Vec<_>>());
    ir.set_attr(site.op, &keys::BUNDLES, bundles);
    let ty = ir.type_of(ir.operand(site.op, site.index as usize));
    let poison = ir.poison(ty);
    ir.set_use(site, poison);
}
