//! Running a formula on [`Word`]s.

use std::ops::Range;

use phiral_arithmetic::{Int, Lane, Node, Primitive, Term};

use super::exact::Exact;
use super::known::Known;
use super::{Effect, Formula};
use crate::{Flow, Object, Quality, Step, Stop, Word};

/// One way in which a formula ends: a condition, where control goes, and the lanes that go along.
/// Each term is given by its position, and a lane by those of its bits, poison and object.
pub(super) struct Exit {
    pub(super) condition: Option<u32>,
    pub(super) flow: Flow,
    pub(super) lanes: Vec<[u32; 3]>,
}

/// How a run of a [`Routine`] ended.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// Where control goes. The output is the results if that is to the next op.
    pub flow: Flow,
    /// Whether another execution could have gone another way.
    pub is_choice: bool,
}

/// A formula that only computes and branches, ready to run.
pub struct Routine {
    formula: Formula,
    /// Those of all its terms.
    nodes: Vec<Node>,
    /// The words of each input.
    inputs: Vec<Range<usize>>,
    hazards: Vec<(u32, &'static str)>,
    exits: Vec<Exit>,
    exact: Option<Exact>,
    freezes: bool,
    cost: u64,
}

impl Routine {
    /// Fails, with the name of what cannot be run, if the formula does anything else.
    pub fn new(formula: Formula) -> Result<Self, &'static str> {
        let (mut hazards, mut exits) = (Vec::new(), Vec::new());
        for statement in formula.statements() {
            let lanes = formula.lanes(statement);
            let first = lanes.first().map(|lane| lane.bits.position());
            let (flow, condition) = match (statement.effect, first) {
                (Effect::Undefined, Some(condition)) => {
                    hazards.push((condition, statement.text()));
                    continue;
                }
                (Effect::Produce, _) => (Flow::Next, None),
                (Effect::Yield, _) => (Flow::Yield, None),
                (Effect::Return, _) => (Flow::Return, None),
                (Effect::Jump, Some(_)) => (Flow::Jump(statement.number), first),
                (Effect::Enter, Some(_)) => (Flow::Enter(statement.number), first),
                (Effect::Unsupported | Effect::Unmodelled, _) => return Err(statement.text()),
                _ => return Err("an op that uses memory and has no action"),
            };
            let parts = |lane: &Lane<'_>| [lane.bits, lane.poison, lane.object].map(Term::position);
            let lanes = lanes[usize::from(condition.is_some())..].iter().map(parts).collect();
            exits.push(Exit { condition, flow, lanes });
        }
        let mut inputs: Vec<Range<usize>> = Vec::new();
        for width in formula.inputs() {
            let start = inputs.last().map_or(0, |last| last.end);
            inputs.push(start..start + width.div_ceil(64) as usize);
        }
        let roots = formula.statements().iter().flat_map(|statement| &statement.lanes);
        let cone = formula.terms.cone(roots.map(|&position| formula.terms.at(position)));
        let nodes = (0..formula.terms.count()).map(|at| formula.terms.at(at).node()).collect();
        Ok(Self {
            exact: Exact::new(&formula, &inputs, &hazards, &exits),
            freezes: cone.iter().any(|term| term.node().primitive == Primitive::Frozen),
            cost: cone.iter().map(|term| cost(&term.node(), &formula)).sum::<u64>() / 64,
            formula,
            nodes,
            inputs,
            hazards,
            exits,
        })
    }

    /// How many words its operands have.
    pub fn operand_words(&self) -> usize {
        self.inputs.last().map_or(0, |last| last.end)
    }

    /// How many steps it counts for beyond the first.
    #[inline]
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether it gives undef one value, so that its results do not vary with that.
    pub fn freezes(&self) -> bool {
        self.freezes
    }

    /// Computes `output` from `operands`, or names the undefined behaviour. A choice takes its bits
    /// from `filler`, and `varies` tells whether a word depends on undef in a way that it cannot show.
    #[inline]
    pub fn run(
        &self,
        operands: &[Word],
        filler: u64,
        varies: &dyn Fn(Word) -> bool,
        output: &mut Vec<Word>,
    ) -> Result<Ending, &'static str> {
        output.clear();
        match self.exact.as_ref().and_then(|exact| exact.run(operands, output)) {
            Some(flow) => Ok(Ending { flow: flow?, is_choice: false }),
            None => self.run_loosely(operands, filler, varies, output),
        }
    }

    /// Runs it as a part of the running op, and gives where control goes with its output.
    pub fn compute(
        &self,
        step: &mut Step<'_>,
        operands: &[Word],
    ) -> Result<(Flow, Vec<Word>), Stop> {
        let mut output = Vec::new();
        if self.cost > 0 {
            step.charge(self.cost)?;
        }
        let varying: Vec<_> = operands.iter().copied().filter(|&word| step.varies(word)).collect();
        let ending =
            self.run(operands, step.filler(), &|word| varying.contains(&word), &mut output);
        let ending = ending.map_err(Stop::undefined)?;
        if ending.is_choice {
            step.chose();
        }
        Ok((ending.flow, output))
    }

    fn run_loosely(
        &self,
        operands: &[Word],
        filler: u64,
        varies: &dyn Fn(Word) -> bool,
        output: &mut Vec<Word>,
    ) -> Result<Ending, &'static str> {
        let mut values = vec![None; self.nodes.len()];
        let mut pending = Vec::new();
        let mut value = |root: u32| {
            pending.push(root as usize);
            while let Some(&position) = pending.last() {
                let node = &self.nodes[position];
                if let Some(argument) = Known::next_needed(node, &values) {
                    pending.push(argument);
                    continue;
                }
                pending.pop();
                values[position] = values[position].take().or_else(|| {
                    Some(match node.primitive {
                        Primitive::Constant => {
                            Known::exact(self.formula.terms.at(position as u32).as_constant()?)
                        }
                        Primitive::Unknown => {
                            let input = node.parameter as usize / 3;
                            Known::of_input(
                                node,
                                input,
                                &operands[self.inputs[input].clone()],
                                varies,
                            )
                        }
                        Primitive::Choice => Known::choice(node.width, filler),
                        _ => Known::computed(node, &values),
                    })
                });
            }
            values[root as usize].clone().expect("it was just computed")
        };
        let mut is_choice = false;
        let mut holds = |position: u32| {
            let truth = value(position);
            is_choice |= !truth.is_exact();
            !truth.bits.is_zero()
        };
        if let Some(&(_, cause)) = self.hazards.iter().find(|hazard| holds(hazard.0)) {
            return Err(cause);
        }
        let exit = self.exits.iter().find(|exit| exit.condition.is_none_or(&mut holds));
        for lane in exit.iter().flat_map(|exit| &exit.lanes) {
            let [bits, poison, object] = lane.map(&mut value);
            // Another execution could have picked a pointer into another object.
            let all = if object.is_exact() { 0 } else { u64::MAX };
            let loose = &bits.loose | &Int::new(bits.bits.width(), all.cast_signed());
            output.extend((0..bits.bits.width().div_ceil(64) as usize).map(|index| {
                let (loose, free) = (loose.digit(index), bits.free.digit(index));
                let word = Word {
                    loose,
                    object: Object::from_raw(object.bits.digit(0) as u32),
                    quality: if loose != 0 && loose == free {
                        Quality::Undef
                    } else {
                        Quality::Defined
                    },
                    ..Word::new(bits.bits.digit(index))
                };
                match poison.bits.is_zero() {
                    false => Word::POISON,
                    true if poison.is_exact() => word,
                    true => Word {
                        loose: Int::ones(bits.bits.width()).digit(index),
                        quality: Quality::MaybePoison,
                        ..word
                    },
                }
            }));
        }
        Ok(Ending { flow: exit.map_or(Flow::Next, |exit| exit.flow), is_choice })
    }
}

/// The work of one node, in sixty-fourths of a step. Wide products take more than linear time.
fn cost(node: &Node, formula: &Formula) -> u64 {
    use Primitive::*;
    let width = node.arguments().first().map_or(0, |&first| formula.terms.at(first).width());
    let words = u64::from(width.max(node.width).div_ceil(64));
    match node.primitive {
        Mul | UDiv | SDiv | URem | SRem | UMulOverflows | SMulOverflows => words * words,
        _ => words,
    }
}
