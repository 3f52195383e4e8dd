//! Proving that a value is not poison, by a search of bounded size.

use phiral_sdk::{Ir, Op, Origin, Use, Value, name};
use smallvec::{SmallVec, smallvec};

use crate::prelude::*;

/// How many values one proof may look at.
const MOST_VALUES: usize = 48;
/// How many ops after a definition are searched for a use that forbids poison.
const MOST_FOLLOWING_OPS: usize = 32;

/// Whether no part of `value` can be poison in a run without undefined behaviour. It may still be
/// `undef`. False means only that no proof was found.
pub fn is_never_poison(ir: &Ir, value: Value) -> bool {
    let mut needed: SmallVec<[Value; 16]> = smallvec![value];
    let mut next = 0;
    while let Some(&value) = needed.get(next) {
        next += 1;
        let op = match ir.origin(value) {
            Origin::Constant(_) if ir.constant_of(value).is_some_and(is_defined) => continue,
            Origin::Argument(_) if is_noundef_parameter(ir, value) => continue,
            Origin::Result(op) if is_defined_result(ir, op) => continue,
            _ if is_required_soon(ir, value) => continue,
            Origin::Result(op) if only_passes_poison_on(ir, op) => op,
            _ => return false,
        };
        // A cycle of phis makes no poison of its own, so each value is needed only once.
        for operand in ir.operands(op) {
            if !needed.contains(operand) {
                needed.push(*operand);
            }
            if needed.len() > MOST_VALUES {
                return false;
            }
        }
    }
    true
}

fn is_defined(constant: Constant) -> bool {
    match constant.kind() {
        ConstantKind::Poison | ConstantKind::Foreign => false,
        ConstantKind::Splat(lane) => is_defined(lane),
        ConstantKind::Aggregate(members) => members.iter().all(is_defined),
        ConstantKind::Expression(expression) => {
            expression.flags.is_empty()
                && expression.in_range.is_none()
                && is_total(expression.opcode)
                && expression.operands.iter().all(is_defined)
        }
        _ => true,
    }
}

fn forbids_poison(has: impl Fn(phiral_sdk::Name) -> bool) -> bool {
    has(name!("noundef")) || has(name!("dereferenceable")) || has(name!("dereferenceable_or_null"))
}

fn is_noundef_parameter(ir: &Ir, value: Value) -> bool {
    let owner = ir.defining_block(value).and_then(|block| ir.owner(ir.region_of(block)?));
    let Some(function) = owner.and_then(|op| ir.view::<FuncOp>(op)) else { return false };
    let index = function.params(ir).iter().position(|&param| param == value);
    index.is_some_and(|index| forbids_poison(|key| function.param_attrs(ir, index).has(ir, key)))
}

fn is_defined_result(ir: &Ir, op: Op) -> bool {
    if let Some(call) = ir.view::<CallOp>(op) {
        let declared = call.callee_summary(ir).and_then(|callee| callee.field(&keys::RESULT_ATTRS));
        let sets = [call.result_attrs(ir), crate::AttributeSet::of(declared)];
        return forbids_poison(|key| sets.iter().any(|set| set.has(ir, key)));
    }
    match ir.opcode(op) {
        Some(Opcode::Freeze | Opcode::Alloca) => true,
        Some(Opcode::Load) => ir.attr(op, name!("!noundef")).is_some(),
        _ => false,
    }
}

/// Whether `opcode`, without flags, gives poison only where an operand has some.
fn is_total(opcode: Opcode) -> bool {
    use Opcode::*;
    match opcode {
        Shl | LShr | AShr | FPToSI | FPToUI | AddrSpaceCast => false,
        FNeg | ICmp | FCmp | Phi | Select | GetElementPtr | ExtractValue | InsertValue => true,
        _ => opcode.is_binary() || opcode.is_cast(),
    }
}

fn only_passes_poison_on(ir: &Ir, op: Op) -> bool {
    let Some(opcode) = ir.opcode(op).filter(|_| ir.flags(op).is_empty()) else { return false };
    let ty = |index: usize| ir.type_of(ir.operand(op, index));
    let is_below = |index: usize, bound: Option<u32>| {
        ir.uint_of(ir.operand(op, index)).zip(bound).is_some_and(|(n, bound)| n < bound.into())
    };
    match opcode {
        _ if opcode.is_shift() => is_below(1, ty(0).scalar_bits()),
        Opcode::ExtractElement => is_below(1, ty(0).lanes()),
        Opcode::InsertElement => is_below(2, ty(0).lanes()),
        Opcode::ShuffleVector => {
            let mask = ir.view::<ShuffleOp>(op).and_then(|shuffle| shuffle.mask(ir));
            mask.is_some_and(|mask| mask.iter().all(Option::is_some))
        }
        _ => is_total(opcode),
    }
}

/// Whether an op that is sure to run after the definition of `value` is undefined on poison.
fn is_required_soon(ir: &Ir, value: Value) -> bool {
    let first = match ir.origin(value) {
        Origin::Result(op) => ir.next_op(op),
        Origin::Argument(block) => ir.first_op(block),
        _ => None,
    };
    let following = std::iter::successors(first, |&op| ir.next_op(op));
    for op in following.filter(|&op| !ir.is_debug(op)).take(MOST_FOLLOWING_OPS) {
        let sites = ir.operands(op).iter().zip(0..).filter(|&(&operand, _)| operand == value);
        if sites.map(|(_, index)| Use { op, index }).any(|site| requires_value(ir, site)) {
            return true;
        }
        if ir.view::<CallOp>(op).is_some() || ir.attr(op, &keys::VOLATILE).is_some() {
            return false;
        }
    }
    false
}

fn requires_value(ir: &Ir, site: Use) -> bool {
    if let Some(call) = ir.view::<CallOp>(site.op) {
        let Some(index) = (site.index as usize).checked_sub(1) else { return true };
        return index < call.arguments(ir).len()
            && forbids_poison(|key| call.param_attr(ir, index, key).is_some());
    }
    match ir.opcode(site.op) {
        Some(Opcode::Br | Opcode::Switch | Opcode::Load) => site.index == 0,
        Some(opcode) => (opcode == Opcode::Store || opcode.is_division()) && site.index == 1,
        None => false,
    }
}
