//! The folds that look at nothing but shuffles.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, Ir, OpView, Rewriter, Use, Value};

use crate::has_few_users_all;
use crate::lanes::Lanes;

/// A shuffle of constants, or one that puts every lane back where it was.
pub(crate) fn simplify(rw: &mut Rewriter<'_>, shuffle: ShuffleOp) -> Option<Value> {
    Lanes::of(rw, shuffle)?.simplified(rw)
}

/// An operand that no lane comes from becomes poison.
pub(crate) fn drop_unread_operand(rw: &mut Rewriter<'_>, shuffle: ShuffleOp) -> Option<()> {
    let sources = Lanes::of(rw, shuffle)?.sources();
    let is_unread = |value: &Value| rw.as_constant(*value).is_none() && !sources.contains(value);
    let index = [shuffle.lhs(rw), shuffle.rhs(rw)].iter().position(is_unread)?;
    let ty = rw.type_of(shuffle.lhs(rw));
    let poison = rw.poison(ty);
    rw.set_operand(shuffle.op(), index, poison);
    Some(())
}

/// A shuffle of a shuffle becomes one shuffle, if the inner one then has a chance to go.
pub(crate) fn combine(rw: &mut Rewriter<'_>, outer: ShuffleOp) -> Option<Value> {
    let lanes = Lanes::of(rw, outer)?;
    let through = |lanes: &Lanes, source: Value| {
        lanes.through(rw, source).filter(|_| only_feeds_shuffles(rw, source))
    };
    let sources = lanes.sources();
    let through_both = match sources[..] {
        [first, second] => through(&lanes, first).and_then(|lanes| through(&lanes, second)),
        _ => None,
    };
    let through_one = sources.iter().filter_map(|&source| through(&lanes, source));
    let recipe = through_both.into_iter().chain(through_one).find_map(|l| l.as_one_shuffle(rw))?;
    Some(recipe.build(rw))
}

fn only_feeds_shuffles(ir: &Ir, value: Value) -> bool {
    has_few_users_all(ir, value, |user| ir.view::<ShuffleOp>(user).is_some())
}

/// A shuffle moves to the one block that uses it, if that cannot run more often than its own.
pub(crate) fn sink(rw: &mut Rewriter<'_>, shuffle: ShuffleOp) -> Option<()> {
    let (home, result) = (rw.block_of(shuffle.op())?, shuffle.result(rw));
    let target = block_of_all_uses(rw, result, home)?;
    if !rw.successors(target).is_empty() && rw.predecessors(target).any(|from| from != home) {
        return None;
    }
    if rw.users(result).any(|user| rw.opcode(user).is_some_and(Opcode::is_pad)) {
        return None;
    }
    let tree = rw.dominators(rw.region_of(home)?);
    let point = phiral_ll::first_free_point(rw, target).filter(|_| tree.contains(target))?;
    rw.move_op(shuffle.op(), point);

    let is_left_behind =
        |site: &Use| rw.is_debug(site.op) && !tree.is_available_at(rw, result, site.op);
    let left_behind: Vec<Use> = rw.uses(result).filter(is_left_behind).collect();
    let ty = rw.type_of(result);
    for site in left_behind {
        let poison = rw.poison(ty);
        rw.set_use(site, poison);
    }
    Some(())
}

fn block_of_all_uses(ir: &Ir, value: Value, home: Block) -> Option<Block> {
    let uses = ir.uses(value).filter(|site| !ir.is_debug(site.op));
    let mut blocks = uses.map(|site| ir.use_block(site));
    let first = blocks.next()?.filter(|&block| block != home)?;
    blocks.all(|block| block == Some(first)).then_some(first)
}
