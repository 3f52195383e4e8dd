//! `si-i1-copies`: lowers AMDGPU's `vreg_1` values to lane masks.
//!
//! A `vreg_1` holds one truth value for each lane, and its phis and copies mean what they would if
//! each lane ran alone. A lane mask is a scalar register, so a write to it overwrites all lanes,
//! even those that `$exec` has turned off. Where such lanes may still need their old bit, the write
//! becomes a merge:
//!
//! ```text
//! %kept = S_ANDN2_B64 %old, $exec
//! %new  = S_AND_B64 %value, $exec
//! %mask = S_OR_B64 %kept, %new
//! ```

mod copies;
mod cycles;
mod flow;
mod kills;
mod merge;
mod phis;
mod placement;
mod waves;

use phiral_mir::amdgpu::{self, Wave};
use phiral_mir::{Function, Instruction, Register, class_of, register_type};
use phiral_sdk::{HandleSet, Ir, Name, Op, OpView, Pass, Type, Value, name};

use cycles::Cycles;
use flow::Flow;

phiral_sdk::register!(
    Pass::on_functions("si-i1-copies", "Lowers AMDGPU's vreg_1 values to lane masks", run)
        .for_dialect("mir")
);

/// The state of the pass in one function.
struct Lowering<'a> {
    ir: &'a mut Ir,
    flow: &'a Flow,
    cycles: Cycles<'a>,
    wave: Wave,
    mask_type: Type,
    /// The ops that read a register where it was not read before.
    new_readers: Vec<Op>,
    /// The ops other than phis that defined a `vreg_1`, whatever its class is by now.
    copies_to_i1: HandleSet<Op>,
}

fn run(ir: &mut Ir, op: Op) {
    let Some(function) = ir.view::<Function>(op) else { return };
    // GlobalISel has lowered its own truth values by the time it selects.
    if function.is(ir, "selected") {
        return;
    }
    let mut work = function.instructions(ir);
    work.retain(|instruction| touches_i1(ir, instruction.op()));
    let Some(&first) = work.first() else { return };
    let target = function.target(ir);
    if !amdgpu::may_be_target(&target) {
        return;
    }
    let wave = match Wave::of(&target) {
        Ok(wave) => wave,
        Err(why) => return ir.error(first, why),
    };
    if let Some((instruction, why)) =
        work.iter().find_map(|&at| Some((at, objection(ir, wave, at)?)))
    {
        return ir.error(instruction, why);
    }

    let flow = Flow::new(ir, ir.body(op));
    let (cycles, mask_type) = (Cycles::new(&flow), register_type(wave.mask_class()));
    let (new_readers, copies_to_i1) = Default::default();
    Lowering { ir, flow: &flow, cycles, wave, mask_type, new_readers, copies_to_i1 }.run(work);
    function.reclassify_unused_registers(ir, i1_class(), wave.mask_class());
}

impl Lowering<'_> {
    fn run(mut self, work: Vec<Instruction>) {
        let defines_i1 =
            |at: &Instruction| self.ir.results(at.op()).first().is_some_and(|&v| is_i1(self.ir, v));
        let (definitions, readers): (Vec<_>, Vec<_>) = work.into_iter().partition(defines_i1);
        let (phis, mut others): (Vec<_>, Vec<_>) =
            definitions.into_iter().partition(|at| self.ir.is_phi(at.op()));

        let selects: Vec<_> =
            readers.into_iter().filter_map(|at| self.lower_copy_from_i1(at)).collect();
        others.iter().for_each(|other| _ = self.copies_to_i1.insert(other.op()));
        // Phis look through copies, which leaves many of those unused.
        for phi in phis {
            others.extend(self.copy_for_late_readers(phi));
            self.lower_phi(phi);
        }
        self.lower_copies_to_i1(&others);
        selects.into_iter().for_each(|select| self.constrain_selector(select));
        kills::repair(self.ir, &self.flow.dominators, &self.new_readers);
    }

    /// Whether `register` is a scalar register with a bit for each lane.
    fn is_mask(&self, register: Register) -> bool {
        amdgpu::scalar_width(self.ir, register) == Some(self.wave.lanes())
    }
}

fn i1_class() -> Name {
    name!("vreg_1")
}

fn is_i1(ir: &Ir, value: Value) -> bool {
    class_of(ir, value) == i1_class()
}

fn is_i1_operand(ir: &Ir, register: Register) -> bool {
    register.value().is_some_and(|value| is_i1(ir, value))
}

fn touches_i1(ir: &Ir, op: Op) -> bool {
    ir.results(op).iter().chain(ir.operands(op)).any(|&value| is_i1(ir, value))
}

/// The destination and the source of a `COPY`.
fn as_copy(ir: &Ir, instruction: Instruction) -> Option<(Register, Register)> {
    if ir.op_name(instruction.op()) != name!("mir.COPY") {
        return None;
    }
    let mut operands = instruction.operands(ir);
    let (to, from) = (operands.next()?.as_register()?, operands.next()?.as_register()?);
    (to.is_def() && !from.is_def()).then_some((to, from))
}

/// Why an instruction that touches a `vreg_1` cannot be lowered.
fn objection(ir: &Ir, wave: Wave, instruction: Instruction) -> Option<String> {
    let is_reassigned = |register: Register| {
        register.is_def()
            && register.value().is_some_and(|v| is_i1(ir, v) && ir.defining_op(v).is_none())
    };
    if instruction.registers(ir).any(is_reassigned) {
        return Some("si-i1-copies needs SSA form, and this `vreg_1` is no SSA value".to_owned());
    }
    let (to, from) = as_copy(ir, instruction)?;
    if instruction.is_inside_bundle(ir) {
        return Some("si-i1-copies cannot lower a copy inside a bundle".to_owned());
    }
    let lanes = wave.lanes();
    // A scalar of 32 bits may be copied to a `vreg_1` as a number that is zero or not.
    let source_width = amdgpu::scalar_width(ir, from).filter(|&width| width != 32);
    let width = amdgpu::scalar_width(ir, to).or(source_width).filter(|&width| width != lanes)?;
    Some(format!("this is a mask of {width} lanes, but a wave has {lanes}: check -mcpu and -mattr"))
}
