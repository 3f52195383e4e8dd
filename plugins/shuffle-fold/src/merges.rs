//! Pushing a shuffle into the arms of a select, or the incomings of a phi.
//!
//! It pays if at most one arm then needs a shuffle that it did not have, and the old select or phi
//! goes; or if no arm needs a shuffle at all.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, HandleMap, InsertPoint, Ir, Op, OpView, Rewriter, Value};

use crate::lanes::{Lanes, Recipe};
use crate::{MOST_USERS, has_few_users_all};

const MOST_CROWDED_INCOMINGS: usize = 64;

/// A shuffle whose only operand that is not a constant is the result of `merge`.
struct Push {
    shuffle: ShuffleOp,
    merge: Op,
    lanes: Lanes,
    /// Whether nothing reads `merge` but itself, this shuffle and identical ones.
    merge_goes: bool,
}

/// What the shuffle comes to on one arm.
enum Arm {
    Free(Value),
    /// The arm is a shuffle that only the merge reads, and this takes its place.
    Combined(Op, Recipe),
    /// The arm needs a copy of the shuffle.
    Shuffled(Value),
}

impl Push {
    fn of(ir: &Ir, shuffle: ShuffleOp, opcode: Opcode) -> Option<Self> {
        let (lhs, rhs) = (shuffle.lhs(ir), shuffle.rhs(ir));
        let (merged, other) = if ir.as_constant(lhs).is_some() { (rhs, lhs) } else { (lhs, rhs) };
        let merge = ir.defining_op(merged).filter(|&op| ir.opcode(op) == Some(opcode))?;
        let lanes = Lanes::of(ir, shuffle).filter(|lanes| lanes.sources() == [merged])?;
        if other != merged && ir.as_constant(other).is_none() {
            return None;
        }
        let goes_too = |user: Op| user == merge || ir.computes_same(user, shuffle.op());
        let merge_goes = has_few_users_all(ir, merged, goes_too);
        Some(Self { shuffle, merge, lanes, merge_goes })
    }

    fn arm(&self, ir: &mut Ir, value: Value) -> Option<Arm> {
        let lanes = self.lanes.substituted(ir, ir.result(self.merge), value);
        if let Some(simple) = lanes.simplified(ir) {
            return Some(Arm::Free(simple));
        }
        self.merge_goes.then(|| self.combined(ir, &lanes, value).unwrap_or(Arm::Shuffled(value)))
    }

    fn combined(&self, ir: &Ir, lanes: &Lanes, value: Value) -> Option<Arm> {
        let inner = ir.producer::<ShuffleOp>(value)?.op();
        let reads_merge = ir.operands(inner).contains(&ir.result(self.merge));
        if reads_merge || ir.sole_user(value) != Some(self.merge) {
            return None;
        }
        Some(Arm::Combined(inner, lanes.through(ir, value)?.as_one_shuffle(ir)?))
    }

    /// A new shuffle goes before `place`.
    fn build_arm(&self, ir: &mut Ir, arm: &Arm, place: Op) -> Value {
        match *arm {
            Arm::Free(value) => value,
            Arm::Combined(inner, ref recipe) => recipe.build(&mut ir.before(inner)),
            Arm::Shuffled(value) => {
                let copy = ir.clone_op(self.shuffle.op(), InsertPoint::Before(place));
                for index in [0, 1] {
                    if ir.operand(copy, index) == ir.result(self.merge) {
                        ir.set_operand(copy, index, value);
                    }
                }
                ir.result(copy)
            }
        }
    }

    /// A copy of the select or phi, with the shuffle's type and the old operands.
    fn copy_merge(&self, ir: &mut Ir) -> Op {
        let copy = ir.clone_op(self.merge, InsertPoint::Before(self.merge));
        ir.set_type(ir.result(copy), self.shuffle.result_type(ir));
        ir.name_after(ir.result(copy), self.shuffle.result(ir), "");
        // A fast-math flag promised nothing of the constant's lanes, which may be NaN or -0.0.
        if self.lanes.has_constants() {
            ir.set_flags(copy, Flags::NONE);
        }
        copy
    }

    /// Puts the result of `new` in the shuffle's place, and erases what that leaves unused.
    fn finish(&self, ir: &mut Ir, new: Op) {
        let mut shuffles = vec![self.shuffle.op()];
        if self.merge_goes {
            shuffles.extend(ir.users(ir.result(self.merge)).filter(|&user| user != self.merge));
            shuffles.retain(|&op| ir.view::<ShuffleOp>(op).is_some());
        }
        let result = ir.result(new);
        for shuffle in shuffles {
            if !ir.is_erased(shuffle) && ir.block_of(shuffle).is_some() {
                ir.replace(shuffle, result);
            }
        }
        // A phi may read itself.
        if ir.users(ir.result(self.merge)).all(|user| user == self.merge) {
            let arms = ir.operands(self.merge).iter().filter_map(|&arm| ir.defining_op(arm));
            let arms: Vec<Op> = arms.collect();
            ir.erase(self.merge);
            arms.into_iter().for_each(|arm| _ = ir.erase_if_dead(arm));
        }
    }
}

/// `shuffle(select(c, x, y), C)` becomes `select(c, shuffle(x, C), shuffle(y, C))`.
pub(crate) fn push_into_select(rw: &mut Rewriter<'_>, shuffle: ShuffleOp) -> Option<()> {
    let push = Push::of(rw, shuffle, Opcode::Select)?;
    let select: SelectOp = rw.view(push.merge)?;
    let (condition, arms) = (select.condition(rw), [select.if_true(rw), select.if_false(rw)]);
    // A condition for each lane would be paired with the wrong lanes.
    if rw.type_of(condition).is_vector() {
        return None;
    }
    // A poison condition would spread to the lanes that come from the constant.
    if push.lanes.has_constants() && !phiral_ll::is_never_poison(rw, condition) {
        return None;
    }
    let arms = [push.arm(rw, arms[0])?, push.arm(rw, arms[1])?];
    if arms.iter().all(|arm| matches!(arm, Arm::Shuffled(_))) {
        return None;
    }
    let [if_true, if_false] = arms.map(|arm| push.build_arm(rw, &arm, push.merge));
    let new = push.copy_merge(rw);
    rw.set_operands(new, &[condition, if_true, if_false]);
    push.finish(rw, new);
    Some(())
}

/// `shuffle(phi(x, y), C)` becomes `phi(shuffle(x, C), shuffle(y, C))`. `order` gives the
/// position of each reachable block in reverse postorder.
pub(crate) fn push_into_phi(
    rw: &mut Rewriter<'_>,
    shuffle: ShuffleOp,
    order: &HandleMap<Block, u32>,
) -> Option<()> {
    let push = Push::of(rw, shuffle, Opcode::Phi)?;
    // Each user would go through all incomings, and get a phi of that size.
    let is_crowded = rw.users(rw.result(push.merge)).nth(MOST_USERS).is_some();
    if is_crowded && rw.operands(push.merge).len() > MOST_CROWDED_INCOMINGS {
        let message = format_args!(
            "this shuffle is not pushed into its phi: with more than {MOST_USERS} users, the limit is {MOST_CROWDED_INCOMINGS} incomings"
        );
        rw.remark(shuffle.op(), message);
        return None;
    }
    let arms = plan_incomings(rw, &push, order)?;
    let mut values = Vec::with_capacity(arms.len());
    for (from, arm) in &arms {
        let terminator = rw.last_op(*from)?;
        values.push(arm.as_ref().map(|arm| push.build_arm(rw, arm, terminator)));
    }
    let new = push.copy_merge(rw);
    for (index, from) in rw.block_refs(new).to_vec().into_iter().enumerate() {
        let value = values[arms.partition_point(|(block, _)| *block < from)];
        let value = value.unwrap_or(rw.result(new));
        rw.set_operand(new, index, value);
    }
    push.finish(rw, new);
    Some(())
}

/// The arm for each predecessor, sorted, and once even if it is listed twice. There is none where
/// the phi reads itself.
fn plan_incomings(
    ir: &mut Ir,
    push: &Push,
    order: &HandleMap<Block, u32>,
) -> Option<Vec<(Block, Option<Arm>)>> {
    let (home, ty) = (ir.block_of(push.merge)?, push.shuffle.result_type(ir));
    let mut incomings: Vec<(Value, Block)> = ir.incomings(push.merge).collect();
    incomings.sort_unstable_by_key(|&(_, from)| from);
    incomings.dedup();
    let (mut arms, mut has_copy) = (Vec::with_capacity(incomings.len()), false);
    for (value, from) in incomings {
        let arm = match order.get(from) {
            None => Some(Arm::Free(ir.poison(ty))),
            Some(_) if value == ir.result(push.merge) => None,
            Some(_) => Some(push.arm(ir, value)?),
        };
        if matches!(arm, Some(Arm::Shuffled(_))) {
            // Along a back edge, the shuffle could be pushed round and round the loop.
            let is_forward = order.get(from) < order.get(home);
            if has_copy || !is_forward || !leads_only_to(ir, from, home) {
                return None;
            }
            has_copy = true;
        }
        arms.push((from, arm));
    }
    Some(arms)
}

/// Whether code at the end of `from` runs only on the way to `to`. It never does before an
/// `invoke`, whose result would not exist there yet either.
fn leads_only_to(ir: &Ir, from: Block, to: Block) -> bool {
    let terminator = ir.last_op(from).and_then(|op| ir.opcode(op));
    matches!(terminator, Some(Opcode::Br | Opcode::Switch))
        && ir.successors(from).iter().all(|&successor| successor == to)
}
