//! One decision tree for all rules of a file. It reads an op and its producers in preorder, and
//! finds the few rules that have such a shape, however many there are.

use phiral_views::{Ir, Name, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::language::Language;
use crate::rule::{Operand, Rule, Source};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    /// An op with so many operands, which come next.
    Op(Name, usize),
    Literal(i128),
    Constant,
    Any,
}

/// The position of a rule, and a bit for each of its ops whose operands are swapped.
pub(crate) type Candidate = (u32, u32);

#[derive(Default)]
struct Fork {
    /// Whether a `Constant` or a `Literal` leads on, and whether an `Op` does.
    wants: (bool, bool),
    any: Option<u32>,
    candidates: Vec<Candidate>,
}

pub(crate) struct Tree {
    forks: Vec<Fork>,
    edges: FxHashMap<(u32, Shape), u32>,
}

impl Tree {
    pub(crate) fn of(rules: &[Rule]) -> Self {
        let mut tree = Self { forks: vec![Fork::default()], edges: FxHashMap::default() };
        for (rule, index) in rules.iter().zip(0..) {
            let commutative = rule.before.iter().zip(0..).filter(|(node, _)| node.is_commutative);
            let mut variants = vec![0];
            for (_, position) in commutative {
                variants
                    .extend(variants.clone().into_iter().map(|swaps| swaps | 1_u32 << position));
            }
            for swaps in variants {
                let fork = shapes(rule, swaps).into_iter().fold(0, |at, it| tree.step(at, it));
                tree.forks[fork as usize].candidates.push((index, swaps));
            }
        }
        tree
    }

    fn step(&mut self, from: u32, shape: Shape) -> u32 {
        let to = *self.edges.entry((from, shape)).or_insert(self.forks.len() as u32);
        self.forks.resize_with(self.forks.len().max(to as usize + 1), Fork::default);
        let fork = &mut self.forks[from as usize];
        match shape {
            Shape::Op(..) => fork.wants.1 = true,
            Shape::Literal(_) | Shape::Constant => fork.wants.0 = true,
            Shape::Any => fork.any = Some(to),
        }
        to
    }

    /// The rules that may apply to `op`, in the order of the file.
    pub(crate) fn candidates(
        &self,
        ir: &Ir,
        language: &Language,
        op: Op,
    ) -> SmallVec<[Candidate; 8]> {
        type Rest = SmallVec<[Value; 8]>;
        let enter = |fork: u32, op: Op, rest: &Rest| {
            let parts = ir.parts(op);
            let next = *self.edges.get(&(fork, Shape::Op(parts.name, parts.operands.len())))?;
            Some((next, rest.iter().chain(parts.operands.iter().rev()).copied().collect::<Rest>()))
        };
        let mut found = SmallVec::new();
        let Some(start) = enter(0, op, &Rest::new()) else { return found };
        let mut pending: SmallVec<[(u32, Rest); 8]> = smallvec![start];
        while let Some((at, mut rest)) = pending.pop() {
            let fork = &self.forks[at as usize];
            let Some(value) = rest.pop() else {
                found.extend_from_slice(&fork.candidates);
                continue;
            };
            let producer = ir.defining_op(value);
            pending.extend(producer.filter(|_| fork.wants.1).and_then(|it| enter(at, it, &rest)));
            let may_be_constant = || match producer {
                Some(producer) => ir.operands(producer).is_empty(),
                None => ir.as_constant(value).is_some(),
            };
            if fork.wants.0 && may_be_constant() {
                let number = language.number(ir, value);
                let signed = number.as_ref().and_then(|it| it.to_i128());
                let unsigned = number.and_then(|it| it.to_u128()?.try_into().ok());
                let literals = [signed, unsigned.filter(|_| unsigned != signed)];
                for shape in
                    literals.into_iter().flatten().map(Shape::Literal).chain([Shape::Constant])
                {
                    pending.extend(self.edges.get(&(at, shape)).map(|&next| (next, rest.clone())));
                }
            }
            pending.extend(fork.any.map(|next| (next, rest)));
        }
        found.sort_unstable();
        found
    }
}

/// An op that is used twice is looked into once.
fn shapes(rule: &Rule, swaps: u32) -> Vec<Shape> {
    let (mut shapes, mut pending, mut seen) = (Vec::new(), Vec::<&Operand>::new(), 0_u32);
    let mut next = Some(rule.before.len() - 1);
    loop {
        if let Some(position) = next.take() {
            let node = &rule.before[position];
            shapes.push(Shape::Op(node.name, node.operands.len()));
            pending.extend(rule.operands(position, swaps).rev());
            seen |= 1 << position;
        }
        match pending.pop().map(|operand| operand.source) {
            None => return shapes,
            Some(Source::Value(value)) => {
                next = rule.producer(value).filter(|position| seen >> position & 1 == 0);
                shapes.extend(next.is_none().then_some(Shape::Any));
            }
            Some(Source::Number(it)) => {
                shapes.push(it.as_literal().map_or(Shape::Constant, Shape::Literal))
            }
            Some(Source::Float(_) | Source::Pooled(_)) => shapes.push(Shape::Constant),
        }
    }
}
