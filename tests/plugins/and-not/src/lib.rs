//! Turns `a & !b` into the one instruction that AMDGPU has for it.

// ANCHOR: register
use phiral_mir::{Builder, Flags, Function, Instruction, clear_kills};
use phiral_sdk::{InsertPoint, Ir, Op, OpView, Pass};

phiral_sdk::register!(
    Pass::on_functions("and-not", "Fuses S_NOT into S_AND", run).for_dialect("mir")
);

fn run(ir: &mut Ir, op: Op) {
    let Some(function) = ir.view::<Function>(op) else { return };
    for instruction in function.instructions(ir) {
        let is_fused = fuse(ir, instruction).is_some();
        ir.count("instructions fused", is_fused.into());
    }
}
// ANCHOR_END: register

// ANCHOR: fuse
fn fuse(ir: &mut Ir, and: Instruction) -> Option<()> {
    if and.opcode(ir) != "S_AND_B64" || and.is_inside_bundle(ir) {
        return None;
    }
    // Operand 0 is the definition, and operand 3 is `implicit-def $scc`.
    let old = ir.results(and.op()).first().copied()?;
    let (left, right, scc) = (and.operand(ir, 1)?, and.operand(ir, 2)?, and.operand(ir, 3)?);
    let right = right.as_register().filter(|register| register.subregister.is_none())?;
    let not =
        ir.producer::<Instruction>(right.value()?).filter(|at| at.opcode(ir) == "S_NOT_B64")?;
    // Only an SSA value is sure to hold the same bits further down.
    let inverted = not.operand(ir, 1)?.as_register()?.without(Flags::KILLED);
    let value = inverted.value().filter(|&value| ir.defining_op(value).is_some())?;

    clear_kills(ir, value);
    let new = Builder::new("S_ANDN2_B64")
        .result(ir.type_of(old))
        .operand(left)
        .operand(inverted)
        .operand(scc)
        .located_at(and)
        .insert_value(ir, InsertPoint::Before(and.op()));
    ir.replace(and, new);
    ir.erase_if_dead(not.op());
    Some(())
}
// ANCHOR_END: fuse
