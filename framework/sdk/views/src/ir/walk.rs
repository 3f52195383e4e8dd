//! Iterating over ops, blocks, edges and uses. To edit on the way, collect first.

use std::iter::successors;

use crate::abi::{OpRow, host};
use crate::{Block, Ir, Op, Region, Traits, Use, Value};

/// The use that was `read` in place, or without that the one that the host's getter gives.
#[inline(always)]
fn present(read: Option<Use>, ask: impl FnOnce() -> Use) -> Option<Use> {
    let site = read.unwrap_or_else(|| super::rarely(ask));
    site.op.some().map(|_| site)
}

#[inline(always)]
fn is_branch(traits: Traits, is_last: impl FnOnce() -> bool) -> bool {
    traits.contains(Traits::TERMINATOR) || traits.contains(Traits::UNREGISTERED) && is_last()
}

impl Ir {
    /// The ops of `block`, in order.
    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> + '_ {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The blocks of `region`, in the written order.
    #[inline]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> + '_ {
        successors(self.entry_block(region), |&block| self.next_block(block))
    }

    /// Every op inside `root`, at any depth, in the written order. `root` is not among them.
    pub fn walk(&self, root: Op) -> Vec<Op> {
        let first_ops = |op: Op, pending: &mut Vec<Op>| {
            let start = pending.len();
            for &region in self.regions(op) {
                pending.extend(self.blocks(region).filter_map(|block| self.first_op(block)));
            }
            pending[start..].reverse();
        };
        let (mut found, mut pending) = (Vec::new(), Vec::new());
        first_ops(root, &mut pending);
        while let Some(first) = pending.pop() {
            for op in successors(Some(first), |&op| self.next_op(op)) {
                found.push(op);
                if !self.regions(op).is_empty() {
                    pending.extend(self.next_op(op));
                    first_ops(op, &mut pending);
                    break;
                }
            }
        }
        found
    }

    /// Every op in [`top`](Self::top), at any depth, in the written order.
    pub fn module_ops(&self) -> Vec<Op> {
        self.ops(self.top()).flat_map(|op| std::iter::once(op).chain(self.walk(op))).collect()
    }

    /// The phis at the top of `block`.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Op> + '_ {
        self.ops(block).take_while(|&op| self.is_phi(op))
    }

    /// A phi's values with the blocks that they arrive from, in order.
    #[inline]
    pub fn incomings(&self, phi: Op) -> impl Iterator<Item = (Value, Block)> + '_ {
        self.operands(phi).iter().copied().zip(self.block_refs(phi).iter().copied())
    }

    /// The value that reaches `phi` from `predecessor`.
    pub fn incoming_from(&self, phi: Op, predecessor: Block) -> Option<Value> {
        self.incomings(phi).find(|&(_, block)| block == predecessor).map(|(value, _)| value)
    }

    /// Whether the blocks that `op` names are its block's successors.
    #[inline]
    fn branches(&self, op: Op) -> bool {
        is_branch(self.declared_traits(op), || self.next_op(op).is_none())
    }

    /// Where control goes from `block`, once for each edge.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.last_op(block).filter(|&op| self.branches(op)).map_or(&[], |op| self.block_refs(op))
    }

    /// Where control comes to `block` from, once for each edge, the newest edge first.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let mut read = self.storage().branches_to(block);
        let mut asked =
            if read.is_some() { Vec::new() } else { self.ask_predecessors(block) }.into_iter();
        let is_edge = |op: &&OpRow| is_branch(op.traits, || op.next == Op::NONE);
        std::iter::from_fn(move || match &mut read {
            Some(ops) => ops.find(is_edge).map(|op| op.block),
            None => asked.next(),
        })
    }

    #[cold]
    fn ask_predecessors(&self, block: Block) -> Vec<Block> {
        let sites = self.block_uses(block).take_while(|site| !self.is_phi(site.op));
        let edges = sites.filter(|site| self.branches(site.op));
        edges.filter_map(|site| self.block_of(site.op)).collect()
    }

    /// Every place that names `block`, the newest first, except that phis come last.
    #[inline]
    pub fn block_uses(&self, block: Block) -> impl Iterator<Item = Use> + '_ {
        let first = present(self.storage().first_block_use(block), move || {
            host!(self.first_block_use(block))
        });
        successors(first, move |&site| {
            present(self.storage().next_block_use(site), move || host!(self.next_block_use(site)))
        })
    }

    /// Every place that reads `value`, debug ops included, the newest first.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> + '_ {
        let mut link = self.storage().first_link(value);
        let mut asked = if link.is_some() { None } else { self.ask_use(value, None) };
        std::iter::from_fn(move || match &mut link {
            Some(link) => self.storage().take_use(link),
            None => asked.take().inspect(|&site| asked = self.ask_use(value, Some(site))),
        })
    }

    #[cold]
    #[inline(never)]
    fn ask_use(&self, value: Value, after: Option<Use>) -> Option<Use> {
        let site = match after {
            Some(site) => host!(self.next_use(site)),
            None => host!(self.first_use(value)),
        };
        site.op.some().map(|_| site)
    }

    /// The ops that read `value`, once for each use, without debug ops.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> + '_ {
        self.uses(value).map(|site| site.op).filter(|&op| !self.is_debug(op))
    }

    /// Whether anything but a debug op reads `value`.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.users(value).next().is_some()
    }

    /// The op that holds the only use of `value`, debug ops aside.
    #[inline]
    pub fn sole_user(&self, value: Value) -> Option<Op> {
        let mut users = self.users(value);
        users.next().filter(|_| users.next().is_none())
    }

    /// The block in which a use happens: for a phi, the one that the value arrives from.
    #[inline]
    pub fn use_block(&self, site: Use) -> Option<Block> {
        if self.is_phi(site.op) {
            return self.block_refs(site.op).get(site.index as usize).copied();
        }
        self.block_of(site.op)
    }

    /// Whether `op` [is removable](Self::is_removable), and nothing but debug ops reads its results.
    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        !self.results(op).iter().any(|&value| self.is_used(value)) && self.is_removable(op)
    }
}
