//! Runs the text of a generated function on one wave. It shares no code with the dialect.

use std::collections::HashMap;

pub(super) const LANES: usize = 6;
const MOST_STEPS: usize = 1_000_000;

/// A scalar register has the same number in every lane.
type Lanes = [u64; LANES];
/// For each lane, the variables that it saw and whether they were true.
pub(super) type Traces = [Vec<(u64, bool)>; LANES];

struct Instruction<'a> {
    result: Option<(&'a str, &'a str)>,
    opcode: &'a str,
    operands: Vec<&'a str>,
}

pub(super) struct Function<'a> {
    pub(super) name: &'a str,
    blocks: Vec<(&'a str, Vec<Instruction<'a>>)>,
    classes: HashMap<&'a str, &'a str>,
}

pub(super) fn functions(text: &str) -> Vec<Function<'_>> {
    let mut functions: Vec<Function<'_>> = Vec::new();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("name:") {
            functions.push(Function {
                name: name.trim(),
                blocks: Vec::new(),
                classes: HashMap::new(),
            });
        } else if let Some(label) = line.strip_prefix("  bb.") {
            functions.last_mut().unwrap().blocks.push((label.trim_end_matches(':'), Vec::new()));
        } else if let Some(line) = line.strip_prefix("    ").filter(|line| !line.contains("s: ")) {
            let (result, rest) = line
                .split_once(" = ")
                .map_or((None, line), |(def, rest)| (def.split_once(':'), rest));
            let (opcode, operands) = rest.split_once(' ').unwrap_or((rest, ""));
            let operands = operands.split(", ").filter(|operand| !operand.is_empty()).collect();
            let function = functions.last_mut().unwrap();
            function.classes.extend(result);
            function.blocks.last_mut().unwrap().1.push(Instruction { result, opcode, operands });
        }
    }
    functions
}

struct Wave<'a, F> {
    function: &'a Function<'a>,
    registers: HashMap<&'a str, Lanes>,
    exec: u64,
    /// The lanes that ran the first arm of an if, while the block between the arms runs.
    finished: u64,
    scc: bool,
    undefined: F,
    traces: Traces,
}

/// Runs `function` with the lanes `exec`. `undefined` gives the bits that nothing defines.
pub(super) fn run(
    function: &Function<'_>,
    exec: u64,
    undefined: impl FnMut() -> u64,
) -> Result<Traces, String> {
    let registers = HashMap::from([("$vgpr0", std::array::from_fn(|lane| 7 * lane as u64 + 3))]);
    let mut wave = Wave {
        function,
        registers,
        exec,
        finished: 0,
        scc: false,
        undefined,
        traces: Traces::default(),
    };
    let (mut previous, mut position) = ("", 0);
    for _ in 0..MOST_STEPS {
        let (label, instructions) = &function.blocks[position];
        let rest = wave.enter(previous, instructions)?;
        (previous, position) = (label, position + 1);
        for instruction in rest {
            if instruction.opcode == "S_ENDPGM" {
                return Ok(wave.traces);
            }
            if wave.step(instruction)? {
                let target =
                    instruction.operands.iter().find_map(|operand| operand.strip_prefix("%bb."));
                position =
                    function.blocks.iter().position(|block| Some(block.0) == target).unwrap();
                break;
            }
        }
    }
    Err("it does not end".to_owned())
}

fn has_lane(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

impl<'a, F: FnMut() -> u64> Wave<'a, F> {
    fn read(&mut self, operand: &'a str) -> Result<Lanes, String> {
        let name = operand.rsplit(' ').next().unwrap();
        let value = match name.parse::<i64>() {
            Ok(number) => Some([number as u64; LANES]),
            _ if name == "$exec" => Some([self.exec; LANES]),
            _ if operand.contains("killed ") => self.registers.remove(name),
            _ => self.registers.get(name).copied(),
        };
        value.ok_or_else(|| format!("{name} is read before it is defined, or after it is killed"))
    }

    fn mask_of(&self, is_set: impl Fn(usize) -> bool) -> u64 {
        (0..LANES)
            .filter(|&lane| has_lane(self.exec, lane) && is_set(lane))
            .map(|lane| 1 << lane)
            .sum()
    }

    /// Runs the phis, and returns what follows them.
    fn enter(
        &mut self,
        from: &str,
        block: &'a [Instruction<'a>],
    ) -> Result<&'a [Instruction<'a>], String> {
        let (phis, rest) = block.split_at(block.iter().take_while(|at| at.opcode == "PHI").count());
        let mut values = Vec::new();
        for phi in phis {
            let incoming =
                phi.operands.chunks(2).find(|pair| pair[1].strip_prefix("%bb.") == Some(from));
            values.push((phi.result.unwrap().0, self.read(incoming.unwrap()[0])?));
        }
        self.registers.extend(values);
        // The lanes of the second arm come back at the top of the block that leads to it.
        if let Some(switch) = rest.iter().find(|at| at.opcode == "SI_ELSE") {
            self.finished = self.exec;
            self.exec |= self.read(switch.operands[0])?[0];
        }
        Ok(rest)
    }

    /// Returns whether it branches.
    fn step(&mut self, instruction: &'a Instruction<'a>) -> Result<bool, String> {
        let is_input = |operand: &&&str| {
            !operand.contains("%bb.")
                && !operand.contains("implicit-def")
                && !operand.ends_with("$scc")
        };
        let inputs = instruction.operands.iter().filter(is_input).map(|operand| self.read(operand));
        let inputs = inputs.collect::<Result<Vec<Lanes>, String>>()?;
        let [first, second] = [0, 1].map(|index| inputs.get(index).map_or(0, |input| input[0]));
        let mut branches = false;
        let scalar = match instruction.opcode {
            "SI_IF" | "SI_ELSE" | "SI_LOOP" => {
                let staying = match instruction.opcode {
                    "SI_IF" => first,
                    "SI_ELSE" => !self.finished,
                    _ => !first,
                };
                let waiting = self.exec & !staying;
                self.exec &= staying;
                branches = (self.exec == 0) != (instruction.opcode == "SI_LOOP");
                waiting
            }
            "SI_END_CF" => {
                self.exec |= first;
                0
            }
            "S_BRANCH" => return Ok(true),
            "S_CBRANCH_SCC1" => return Ok(self.scc),
            "S_NOP" => {
                let exec = self.exec;
                let active =
                    self.traces.iter_mut().enumerate().filter(|(lane, _)| has_lane(exec, *lane));
                active.for_each(|(lane, trace)| trace.push((first, inputs[1][lane] != 0)));
                0
            }
            "V_CMP_LT_U32_e64" => {
                self.mask_of(|lane| (inputs[0][lane] as u32) < inputs[1][lane] as u32)
            }
            "V_CMP_NE_U32_e64" => {
                self.mask_of(|lane| inputs[0][lane] as u32 != inputs[1][lane] as u32)
            }
            opcode if opcode.starts_with("V_") || opcode == "COPY" => {
                let lanes = self.by_lane(instruction, &inputs);
                self.registers.insert(instruction.result.unwrap().0, lanes);
                return Ok(false);
            }
            opcode => self.scalar(opcode, first, second),
        };
        if instruction.operands.contains(&"implicit-def dead $scc") {
            self.scc = (self.undefined)() & 1 == 1;
        }
        self.registers.extend(instruction.result.map(|(name, _)| (name, [scalar; LANES])));
        Ok(branches)
    }

    fn by_lane(&self, instruction: &Instruction<'_>, inputs: &[Lanes]) -> Lanes {
        let source = instruction.operands[0].rsplit(' ').next().unwrap();
        let classes = (instruction.result.unwrap().1, self.function.classes.get(source).copied());
        std::array::from_fn(|lane| match (instruction.opcode, classes) {
            ("COPY", ("vgpr_32", Some("vreg_1"))) => u64::from(has_lane(inputs[0][0], lane)),
            ("COPY", ("vreg_1", Some("vgpr_32"))) => self.mask_of(|lane| inputs[0][lane] != 0),
            ("COPY", _) => inputs[0][lane],
            ("V_ADD_U32_e64", _) => inputs[0][lane].wrapping_add(inputs[1][lane]),
            ("V_MUL_LO_U32_e64", _) => inputs[0][lane].wrapping_mul(inputs[1][lane]),
            ("V_CNDMASK_B32_e64", _) => {
                inputs[if has_lane(inputs[4][0], lane) { 3 } else { 1 }][lane]
            }
            (opcode, _) => panic!("unknown opcode {opcode}"),
        })
    }

    fn scalar(&mut self, opcode: &str, first: u64, second: u64) -> u64 {
        let nonzero = |result: u64| (result, result != 0);
        let (result, scc) = match opcode {
            "IMPLICIT_DEF" => ((self.undefined)(), self.scc),
            "S_MOV_B32" | "S_MOV_B64" | "KILL" => (first, self.scc),
            "S_CSELECT_B32" => (if self.scc { first } else { second }, self.scc),
            "S_ADD_U32" => (first + second, false),
            "S_SUB_U32" | "S_CMP_LT_U32" => first.overflowing_sub(second),
            "S_SUBB_U32" => first.overflowing_sub(second + u64::from(self.scc)),
            "S_CMP_LG_U32" => (0, first != second),
            "S_AND_B64" => nonzero(first & second),
            "S_ANDN2_B64" => nonzero(first & !second),
            "S_OR_B64" => nonzero(first | second),
            "S_ORN2_B64" => nonzero(first | !second),
            "S_XOR_B64" => nonzero(first ^ second),
            "SI_IF_BREAK" => nonzero(first & self.exec | second),
            _ => panic!("unknown opcode {opcode}"),
        };
        self.scc = scc;
        result
    }
}
