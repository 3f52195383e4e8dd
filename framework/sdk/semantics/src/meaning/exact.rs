//! The usual case of a [`Routine`](super::Routine), in machine words: no operand is poison or loose,
//! no result is a NaN, and nothing has more than 64 bits.

use std::cell::RefCell;
use std::ops::Range;

use phiral_arithmetic::{Int, Node, Primitive, Substitution, Term, Terms};

use super::Formula;
use super::routine::Exit;
use crate::{Flow, Object, Quality, Word};

struct Instruction {
    node: Node,
    register: u32,
    arguments: [u32; 3],
    widths: [u32; 3],
    mask: u64,
}

pub(super) struct Exact {
    /// One for each term. Those of constants are never written.
    registers: RefCell<Vec<u64>>,
    /// Each register that holds a part of an operand, with its word and whether it is the object.
    loads: Vec<(u32, u32, bool)>,
    instructions: Vec<Instruction>,
    /// The conditions under which this is not the usual case.
    unusual: Vec<u32>,
    hazards: Vec<(u32, &'static str)>,
    exits: Vec<Exit>,
}

impl Exact {
    pub(super) fn new(
        formula: &Formula,
        inputs: &[Range<usize>],
        hazards: &[(u32, &'static str)],
        exits: &[Exit],
    ) -> Option<Self> {
        let terms = Terms::default();
        let (mut substitution, mut unusual) = (Substitution::new(&terms), Vec::new());
        let mut roots = Vec::new();
        let mut special = |position: u32| {
            let new = substitution.apply(formula.terms.at(position), |term, arguments| {
                let node = term.node();
                match node.primitive {
                    Primitive::Unknown if node.parameter % 3 == 1 => Some(terms.constant(false)),
                    Primitive::Varies => Some(terms.constant(false)),
                    Primitive::Frozen => Some(arguments[0]),
                    // A choice between equals is none.
                    Primitive::Select if arguments[0].node().primitive == Primitive::Choice => {
                        unusual.push((!arguments[1].equals(arguments[2])).position());
                        Some(arguments[2])
                    }
                    Primitive::WithNan => {
                        let is_nan =
                            terms.apply(Primitive::IsNan, 1, node.parameter, &arguments[..1]);
                        unusual.push(is_nan.position());
                        Some(arguments[0])
                    }
                    _ => None,
                }
            });
            roots.push(new);
            new.position()
        };
        let hazards = hazards.iter().map(|&(condition, cause)| (special(condition), cause));
        let mut hazards: Vec<_> = hazards.collect();
        hazards.retain(|hazard| !terms.at(hazard.0).is(0));
        let exit = |exit: &Exit| Exit {
            condition: exit.condition.map(&mut special),
            flow: exit.flow,
            lanes: exit.lanes.iter().map(|lane| lane.map(&mut special)).collect(),
        };
        let exits = exits.iter().map(exit).collect();
        let cone = terms.cone(roots.into_iter().chain(unusual.iter().map(|&at| terms.at(at))));
        let registers = vec![0; terms.count() as usize].into();
        let (loads, instructions) = (Vec::new(), Vec::new());
        let mut exact = Self { registers, loads, instructions, unusual, hazards, exits };
        cone.into_iter().try_for_each(|term| exact.add(term, inputs))?;
        Some(exact)
    }

    fn add(&mut self, term: Term<'_>, inputs: &[Range<usize>]) -> Option<()> {
        let (node, register) = (term.node(), term.position());
        let mask = u64::MAX >> 64_u32.checked_sub(node.width)?;
        match node.primitive {
            Primitive::Choice | Primitive::Approximate => return None,
            Primitive::Constant => {
                self.registers.get_mut()[register as usize] = term.as_constant()?.digit(0);
            }
            Primitive::Unknown => {
                let word = inputs.get(node.parameter as usize / 3)?.start as u32;
                self.loads.push((register, word, node.parameter % 3 == 2));
            }
            _ => {
                let arguments = [0, 1, 2].map(|at| *node.arguments().get(at).unwrap_or(&0));
                let widths = arguments.map(|argument| term.terms().at(argument).width().min(64));
                self.instructions.push(Instruction { node, register, arguments, widths, mask });
            }
        }
        Some(())
    }

    /// None if this is not the usual case.
    #[inline]
    pub(super) fn run(
        &self,
        operands: &[Word],
        output: &mut Vec<Word>,
    ) -> Option<Result<Flow, &'static str>> {
        if operands.iter().any(|word| word.loose != 0 || word.quality != Quality::Defined) {
            return None;
        }
        let registers = &mut self.registers.borrow_mut()[..];
        for &(register, word, is_object) in &self.loads {
            let word = &operands[word as usize];
            registers[register as usize] =
                if is_object { word.object.raw().into() } else { word.bits };
        }
        for instruction in &self.instructions {
            let [a, b, c] = instruction.arguments;
            let values = [registers[a as usize], registers[b as usize], registers[c as usize]];
            registers[instruction.register as usize] =
                instruction.compute(values) & instruction.mask;
        }
        let holds = |register: u32| registers[register as usize] != 0;
        if self.unusual.iter().any(|&condition| holds(condition)) {
            return None;
        }
        if let Some(&(_, cause)) = self.hazards.iter().find(|hazard| holds(hazard.0)) {
            return Some(Err(cause));
        }
        let Some(exit) = self.exits.iter().find(|exit| exit.condition.is_none_or(holds)) else {
            return Some(Ok(Flow::Next));
        };
        for &[bits, poison, object] in &exit.lanes {
            let object = Object::from_raw(registers[object as usize] as u32);
            let word = Word { object, ..Word::new(registers[bits as usize]) };
            output.push(if holds(poison) { Word::POISON } else { word });
        }
        Some(Ok(exit.flow))
    }
}

impl Instruction {
    /// What [`Node::evaluate`] gives, in the low bits.
    #[inline]
    fn compute(&self, values: [u64; 3]) -> u64 {
        use Primitive::*;
        let ([a, b, c], spare) = (values, 64 - self.widths[0]);
        let signed = |bits: u64| (bits << spare).cast_signed() >> spare;
        match self.node.primitive {
            Not => !a,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            Shl if b < 64 => a << b,
            LShr if b < 64 => a >> b,
            AShr => (signed(a) >> b.min(63)).cast_unsigned(),
            Equal => (a == b).into(),
            ULess => (a < b).into(),
            SLess => (signed(a) < signed(b)).into(),
            UMulOverflows => (a << spare).checked_mul(b).is_none().into(),
            SMulOverflows => (a << spare).cast_signed().checked_mul(signed(b)).is_none().into(),
            Select => [c, b][a as usize],
            Concat => a << self.widths[1] | b,
            Extract => a >> self.node.parameter,
            ZExt => a,
            SExt => signed(a).cast_unsigned(),
            _ => self.evaluate(values),
        }
    }

    fn evaluate(&self, values: [u64; 3]) -> u64 {
        let [a, b, c] = [0, 1, 2].map(|at| Int::from_u128(self.widths[at], values[at].into()));
        let arguments = &[&a, &b, &c][..self.node.arguments().len()];
        self.node.evaluate(arguments).map_or(0, |value| value.digit(0))
    }
}
