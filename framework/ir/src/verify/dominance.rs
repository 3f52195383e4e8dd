//! Every use must see its definition: in scope, and before it on every path that can run.

use std::hint::select_unpredictable;
use std::sync::Arc;

use phiral_cfg::{Node, Tree};
use phiral_sdk::abi::{OpRow, Tag};
use phiral_sdk::{Block, Handle, Op, Traits, Value};

use super::value_name;
use crate::{Body, Context};

/// The block of `value` and its order there. The block is none for all but results and arguments.
#[inline(always)]
fn home_of(body: &Body, value: Value) -> (Block, u64) {
    let origin = body.value(value).origin;
    let definer =
        body.op(Op::from_raw(select_unpredictable(origin.tag == Tag::OP, origin.handle, 0)));
    let is_argument = origin.tag == Tag::BLOCK;
    (
        select_unpredictable(is_argument, Block::from_raw(origin.handle), definer.block),
        definer.order,
    )
}

/// Whether each operand of `user` is a constant, or comes earlier in its block, or from the `entry`
/// of its region. Most are, so many functions need no dominator tree.
#[inline(always)]
pub(super) fn uses_only_near_values(body: &Body, user: &OpRow, entry: Block) -> bool {
    let own_order = if user.traits.contains(Traits::PHI) { 0 } else { user.order };
    // No processor predicts which case an operand is, so none is a branch.
    user.operands.of(&body.rows.operands.targets).iter().fold(true, |are_near, &value| {
        let (home, order) = home_of(body, value);
        let is_seen = select_unpredictable(home == user.block, order < own_order, home == entry);
        are_near & (is_seen | (body.value(value).origin.tag == Tag::TERM))
    })
}

pub(super) fn check(context: &Context<'_>, users: &[Op]) {
    if users.is_empty() {
        return;
    }
    let body = context.body();
    let mut checker = Checker { body, trees: Vec::new(), places: vec![None; body.block_count()] };
    let mut latest = Block::NONE;
    for &op in users {
        let user = body.op(op);
        if std::mem::replace(&mut latest, user.block) != user.block {
            checker.place_blocks_around(user.block, context);
        }
        if !body.operands(op).iter().all(|&value| checker.is_plainly_defined(user, value)) {
            checker.each_operand(op, context);
        }
    }
}

struct Checker<'a> {
    body: &'a Body,
    trees: Vec<Arc<Tree>>,
    /// By block, its region's tree and its node there; none if it is alone in its region, or if
    /// no user has been inside that.
    places: Vec<Option<(u32, Node)>>,
}

impl Checker<'_> {
    /// Places the blocks of each region that holds `block`.
    fn place_blocks_around(&mut self, mut block: Block, context: &Context<'_>) {
        let body = self.body;
        while self.places[block.index()].is_none()
            && let Some(region) = body.block(block).region.some()
        {
            if body.region(region).first != body.region(region).last {
                let flow = context.flows.of(body, region);
                for (block, node) in flow.blocks.iter().zip(0..) {
                    self.places[block.index()] = Some((self.trees.len() as u32, node));
                }
                self.trees.push(Arc::clone(flow.dominators(context.services())));
            }
            block = body.op(body.owner_of(block)).block;
        }
    }

    /// A constant, or a value from earlier in the block or from one that dominates it.
    #[inline(always)]
    fn is_plainly_defined(&self, user: &OpRow, value: Value) -> bool {
        let (home, order) = home_of(self.body, value);
        self.body.value(value).origin.tag == Tag::TERM
            || !user.traits.contains(Traits::PHI)
                && if home == user.block {
                    order < user.order
                } else {
                    self.dominates(home, user.block)
                }
    }

    #[inline(never)]
    fn each_operand(&self, op: Op, context: &Context<'_>) {
        for (index, &value) in self.body.operands(op).iter().enumerate() {
            if let Err(fault) = self.operand(op, index, value, context) {
                let name = value_name(self.body, value);
                context.error(self.body.span(op), format!("{name} {fault}"));
            }
        }
    }

    fn operand(
        &self,
        user: Op,
        index: usize,
        value: Value,
        context: &Context<'_>,
    ) -> Result<(), &'static str> {
        let (body, origin) = (self.body, self.body.value(value).origin);
        let (definer, home) = match origin.tag {
            Tag::TERM => return Ok(()),
            Tag::OP => (Op::from_raw(origin.handle), body.op(Op::from_raw(origin.handle)).block),
            Tag::BLOCK => (Op::NONE, Block::from_raw(origin.handle)),
            _ => return Err("is used but never defined"),
        };
        let region = body.block(home).region;
        if region.some().is_none() && home != Body::TOP {
            return Err("was erased, but is still used");
        }
        let traits = body.traits(user);
        let mut enclosing = user;
        while body.block(body.op(enclosing).block).region != region {
            enclosing = body.owner_of(body.op(enclosing).block);
            if enclosing.some().is_none() {
                return Err("is used outside the region that defines it");
            }
            if body.traits(enclosing).contains(Traits::ISOLATED) {
                return Err("is defined outside an isolated op, and cannot be used inside it");
            }
        }
        let is_incoming = traits.contains(Traits::PHI) && enclosing == user;
        let at = if is_incoming { body.block_refs(user)[index] } else { body.op(enclosing).block };
        let in_order = || {
            is_incoming
                || definer.some().is_none()
                || body.op(definer).order < body.op(enclosing).order
        };
        let dominated = if at == home { in_order() } else { self.dominates(home, at) };
        let is_left_to_dialect = || context.traits(user).contains(Traits::OWN_DOMINANCE);
        if dominated || traits.contains(Traits::DEBUG) || self.is_exempt(at) || is_left_to_dialect()
        {
            Ok(())
        } else if definer == user {
            Err("is used in its own definition")
        } else if at == home {
            Err("is used before it is defined")
        } else {
            Err("does not dominate this use: a path reaches here without passing its definition")
        }
    }

    #[inline]
    fn dominates(&self, above: Block, below: Block) -> bool {
        match (self.places[above.index()], self.places[below.index()]) {
            (Some((tree, above)), Some((same, below))) if tree == same => {
                self.trees[tree as usize].dominates(above, below)
            }
            _ => false,
        }
    }

    /// Order does not matter in a block that cannot run, nor in a graph region. A lone block of
    /// an unknown op may be one.
    fn is_exempt(&self, block: Block) -> bool {
        let owner = self.body.traits(self.body.owner_of(block));
        owner.contains(Traits::GRAPH_REGIONS)
            || match self.places[block.index()] {
                Some((tree, node)) => !self.trees[tree as usize].contains(node),
                None => block == Body::TOP || owner.contains(Traits::UNREGISTERED),
            }
    }
}
