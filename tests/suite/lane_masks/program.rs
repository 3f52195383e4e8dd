//! Random wave64 functions with structured control flow, as instruction selection leaves them.

use std::fmt::Write;

use fastrand::Rng;

const VARIABLES: usize = 4;
/// The only variable that may be undefined, so nothing is computed from it.
const UNRELIABLE: usize = 0;
const EXEC_EFFECTS: &str = "implicit-def dead $exec, implicit-def dead $scc, implicit $exec";

/// The `vreg_1` that each variable is in.
type Variables = [usize; VARIABLES];

/// Which of the things that `llc` 22 gets wrong, or refuses, a program may do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// None: a value leaves a loop through a phi, and only a branch follows a compare.
    AsSelected,
    Any,
}

struct Generator {
    rng: Rng,
    shape: Shape,
    /// In the order of the text: each block's number, phis, and other instructions.
    blocks: Vec<(usize, String, String)>,
    last_number: usize,
    variables: Variables,
    /// A scalar register that counts the rounds of the innermost loop.
    counter: usize,
}

pub(super) fn function(seed: u64, shape: Shape) -> String {
    let (rng, blocks) =
        (Rng::with_seed(seed), vec![(0, "    liveins: $vgpr0\n".to_owned(), String::new())]);
    let mut generator =
        Generator { rng, shape, blocks, last_number: 0, variables: [0; VARIABLES], counter: 0 };
    generator.emit("%0:vgpr_32 = COPY $vgpr0");
    generator.counter = generator.define("sreg_32", "S_MOV_B32 1");
    (0..VARIABLES).for_each(|variable| generator.assign_afresh(variable));
    generator.statements(3);
    (0..VARIABLES).for_each(|variable| generator.observe(variable));
    generator.emit("S_ENDPGM 0");

    let mut text = format!("---\nname: seed{seed}\ntracksRegLiveness: true\nbody: |\n");
    for (number, phis, rest) in generator.blocks {
        write!(text, "  bb.{number}:\n{phis}{rest}").unwrap();
    }
    text + "...\n"
}

impl Generator {
    fn number(&mut self) -> usize {
        self.last_number += 1;
        self.last_number
    }

    fn emit(&mut self, line: impl AsRef<str>) {
        writeln!(self.blocks.last_mut().unwrap().2, "    {}", line.as_ref()).unwrap();
    }

    fn define(&mut self, class: &str, instruction: impl AsRef<str>) -> usize {
        let register = self.number();
        self.emit(format!("%{register}:{class} = {}", instruction.as_ref()));
        register
    }

    fn start_block(&mut self, number: usize) {
        self.blocks.push((number, String::new(), String::new()));
    }

    fn current_block(&self) -> usize {
        self.blocks.last().unwrap().0
    }

    fn phi(
        &mut self,
        position: usize,
        register: usize,
        class: &str,
        mut incomings: Vec<(usize, usize)>,
    ) {
        self.rng.shuffle(&mut incomings);
        let incomings: Vec<_> =
            incomings.iter().map(|(value, from)| format!("%{value}, %bb.{from}")).collect();
        writeln!(self.blocks[position].1, "    %{register}:{class} = PHI {}", incomings.join(", "))
            .unwrap();
    }

    fn new_phi(&mut self, incomings: Vec<(usize, usize)>) -> usize {
        let register = self.number();
        self.phi(self.blocks.len() - 1, register, "vreg_1", incomings);
        register
    }

    /// Starts a block that control reaches from each of `ends`, with its variables.
    fn join(&mut self, block: usize, ends: &[(usize, Variables)]) {
        self.start_block(block);
        for variable in 0..VARIABLES {
            let incomings: Vec<_> = ends.iter().map(|(from, all)| (all[variable], *from)).collect();
            let differ = incomings.iter().any(|incoming| incoming.0 != incomings[0].0);
            self.variables[variable] =
                if differ { self.new_phi(incomings) } else { incomings[0].0 };
        }
    }

    fn end(&self) -> (usize, Variables) {
        (self.current_block(), self.variables)
    }

    /// A mask that differs from lane to lane and from round to round.
    fn scattered(&mut self) -> usize {
        let sum = self
            .define("vgpr_32", format!("V_ADD_U32_e64 %{}, %0, 0, implicit $exec", self.counter));
        let [factor, bound] = [(); 2].map(|()| self.rng.i32(..) | 1);
        let factor = self.define("sreg_32", format!("S_MOV_B32 {factor}"));
        let mixed =
            self.define("vgpr_32", format!("V_MUL_LO_U32_e64 %{factor}, %{sum}, implicit $exec"));
        let bound = self.define("sreg_32", format!("S_MOV_B32 {bound}"));
        self.define("sreg_64", format!("V_CMP_LT_U32_e64 %{bound}, %{mixed}, implicit $exec"))
    }

    fn reliable(&mut self) -> usize {
        self.variables[self.rng.usize(UNRELIABLE + 1..VARIABLES)]
    }

    fn condition(&mut self) -> usize {
        let variable = self.reliable();
        if self.rng.u8(..3) == 0 {
            self.define("sreg_64", format!("COPY %{variable}"))
        } else {
            self.scattered()
        }
    }

    fn assign_afresh(&mut self, variable: usize) {
        let source = match self.rng.u8(..8) {
            0 | 1 if variable == UNRELIABLE => {
                if self.shape == Shape::AsSelected || self.rng.bool() {
                    self.variables[variable] = self.define("vreg_1", "IMPLICIT_DEF");
                    return;
                }
                self.define("sreg_64", "IMPLICIT_DEF")
            }
            2 => self.define("sreg_64", "S_MOV_B64 0"),
            3 => self.define("sreg_64", "S_MOV_B64 -1"),
            4 if self.shape == Shape::Any => {
                let mask = self.scattered();
                let mask = self.define("sreg_64_xexec", format!("COPY %{mask}"));
                self.define(
                    "vgpr_32",
                    format!("V_CNDMASK_B32_e64 0, 0, 0, 2, %{mask}, implicit $exec"),
                )
            }
            _ => self.scattered(),
        };
        let kills_later = self.shape == Shape::Any && self.rng.u8(..4) == 0;
        let killed = if !kills_later && self.rng.bool() { "killed " } else { "" };
        self.variables[variable] = self.define("vreg_1", format!("COPY {killed}%{source}"));
        if kills_later {
            self.emit(format!("KILL killed %{source}"));
        }
    }

    fn assign(&mut self) {
        let (variable, other) = (self.rng.usize(..VARIABLES), self.reliable());
        match self.rng.u8(..6) {
            0 => self.variables[variable] = other,
            1 if self.shape == Shape::Any => {
                self.variables[variable] = self.define("vreg_1", format!("COPY %{other}"))
            }
            2 => {
                let (left, right) =
                    (self.define("sreg_64", format!("COPY %{other}")), self.condition());
                let logic = ["XOR", "ORN2", "AND"][self.rng.usize(..3)];
                let mask = self.define(
                    "sreg_64",
                    format!("S_{logic}_B64 %{left}, %{right}, implicit-def dead $scc"),
                );
                self.variables[variable] = self.define("vreg_1", format!("COPY %{mask}"));
            }
            _ => self.assign_afresh(variable),
        }
    }

    fn observe(&mut self, variable: usize) {
        let copy = format!("COPY %{}", self.variables[variable]);
        let bits = if self.shape == Shape::Any && self.rng.bool() {
            self.define("vgpr_32", copy)
        } else {
            let mask = self.define("sreg_64_xexec", copy);
            self.define(
                "vgpr_32",
                format!("V_CNDMASK_B32_e64 0, 0, 0, -1, %{mask}, implicit $exec"),
            )
        };
        self.emit(format!("S_NOP {variable}, implicit %{bits}"));
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.rng.usize(1..=4) {
            match self.rng.u8(..if depth == 0 { 4 } else { 10 }) {
                0..=2 => self.assign(),
                3 => {
                    let variable = self.rng.usize(..VARIABLES);
                    self.observe(variable);
                }
                4 | 5 => self.divergent_if(depth - 1),
                6 => self.uniform_if(depth - 1),
                7 => self.repeat(depth - 1, false),
                _ => self.repeat(depth - 1, true),
            }
        }
    }

    fn arm(&mut self, depth: u32) {
        let block = self.number();
        self.emit(format!("S_BRANCH %bb.{block}"));
        self.start_block(block);
        self.statements(depth);
    }

    fn divergent_if(&mut self, depth: u32) {
        let (condition, mut join) = (self.condition(), self.number());
        let mut saved =
            self.define("sreg_64", format!("SI_IF %{condition}, %bb.{join}, {EXEC_EFFECTS}"));
        let head = self.end();
        self.arm(depth);
        let mut ends = vec![head];
        // All lanes of the arm may skip its second half.
        if self.shape == Shape::Any && self.rng.u8(..4) == 0 {
            self.uniform_branch(self.counter, 1, join);
            ends.push(self.end());
            self.arm(depth);
        }
        ends.push(self.end());
        self.join(join, &ends);
        if self.rng.bool() {
            join = self.number();
            saved = self.define("sreg_64", format!("SI_ELSE %{saved}, %bb.{join}, {EXEC_EFFECTS}"));
            let flow = self.end();
            self.variables = head.1;
            self.arm(depth);
            self.join(join, &[flow, self.end()]);
        }
        self.emit(format!("SI_END_CF %{saved}, {EXEC_EFFECTS}"));
    }

    /// Branches if `counter` is below `bound`, perhaps with masks defined after the compare.
    fn uniform_branch(&mut self, counter: usize, bound: u32, target: usize) {
        if self.shape == Shape::Any && self.rng.bool() {
            self.define("sreg_32", format!("S_SUB_U32 %{counter}, {bound}, implicit-def $scc"));
            if self.rng.bool() {
                self.define("sreg_32", "S_SUBB_U32 0, 0, implicit-def $scc, implicit $scc");
            }
        } else {
            self.emit(format!("S_CMP_LT_U32 %{counter}, {bound}, implicit-def $scc"));
        }
        while self.shape == Shape::Any && self.rng.bool() {
            let variable = self.rng.usize(..VARIABLES);
            self.assign_afresh(variable);
        }
        self.emit(format!("S_CBRANCH_SCC1 %bb.{target}, implicit $scc"));
    }

    fn uniform_if(&mut self, depth: u32) {
        let (other, bound) = (self.number(), self.rng.u32(..4));
        self.uniform_branch(self.counter, bound, other);
        let head = self.end();
        self.arm(depth);
        let first = self.end();
        if self.rng.bool() {
            return self.join(other, &[head, first]);
        }
        let join = self.number();
        self.emit(format!("S_BRANCH %bb.{join}"));
        self.start_block(other);
        self.variables = head.1;
        self.statements(depth);
        self.join(join, &[first, self.end()]);
    }

    fn repeat(&mut self, depth: u32, is_divergent: bool) {
        let (zero, nobody) =
            (self.define("sreg_32", "S_MOV_B32 0"), self.define("sreg_64", "S_MOV_B64 0"));
        let ((entry, before), outer_counter) = (self.end(), self.counter);
        let [header, counter, left, exit] = [(); 4].map(|()| self.number());
        let position = self.blocks.len();
        self.start_block(header);
        self.counter = counter;
        let carried: Vec<usize> = (0..VARIABLES).filter(|_| self.rng.bool()).collect();
        carried.iter().for_each(|&variable| self.variables[variable] = self.number());
        let at_top = self.variables;

        self.statements(depth);
        // Now and then a variable leaves the loop with what another had at the top.
        if self.rng.u8(..4) == 0 {
            self.variables[self.rng.usize(..VARIABLES)] = at_top[VARIABLES - 1];
        }
        let next =
            self.define("sreg_32", format!("S_ADD_U32 %{counter}, 1, implicit-def dead $scc"));
        let leaving = is_divergent.then(|| self.leave_by_lane(next, left, header));
        if !is_divergent {
            self.uniform_branch(next, 3, header);
        }
        self.emit(format!("S_BRANCH %bb.{exit}"));
        let (latch, at_bottom) = self.end();
        self.phi(position, counter, "sreg_32", vec![(zero, entry), (next, latch)]);
        for variable in carried {
            self.phi(
                position,
                at_top[variable],
                "vreg_1",
                vec![(before[variable], entry), (at_bottom[variable], latch)],
            );
        }

        self.start_block(exit);
        self.counter = outer_counter;
        for variable in (0..VARIABLES).filter(|&variable| at_bottom[variable] != before[variable]) {
            if self.shape == Shape::AsSelected || self.rng.bool() {
                self.variables[variable] = self.new_phi(vec![(at_bottom[variable], latch)]);
            }
        }
        if let Some(leaving) = leaving {
            self.phi(position, left, "sreg_64", vec![(nobody, entry), (leaving, latch)]);
            self.emit(format!("SI_END_CF %{leaving}, {EXEC_EFFECTS}"));
        }
    }

    fn leave_by_lane(&mut self, rounds: usize, left: usize, header: usize) -> usize {
        let condition = self.condition();
        let is_late =
            self.define("sreg_64", format!("V_CMP_LT_U32_e64 2, %{rounds}, implicit $exec"));
        let leaves = self.define(
            "sreg_64",
            format!("S_OR_B64 %{condition}, %{is_late}, implicit-def dead $scc"),
        );
        let leaving = self
            .define("sreg_64", format!("SI_IF_BREAK %{leaves}, %{left}, implicit-def dead $scc"));
        self.emit(format!("SI_LOOP %{leaving}, %bb.{header}, {EXEC_EFFECTS}"));
        leaving
    }
}
