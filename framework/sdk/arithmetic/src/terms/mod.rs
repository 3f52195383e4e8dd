//! Numbers that may not be known yet.
//!
//! Invariant: equal computations are one node, and a node whose arguments are all constants is a
//! constant, unless it is unknown or approximate.

mod primitive;
mod simplify;
mod substitute;
mod term;

use std::cell::{Cell, RefCell};

pub(crate) use primitive::float_parameter;
pub use primitive::{Node, Primitive};
use rustc_hash::FxHashMap;
pub use substitute::Substitution;
pub use term::Term;

use crate::Int;

/// Holds [`Term`]s, and the conditions under which computing them is undefined behaviour.
#[derive(Default)]
pub struct Terms {
    graph: RefCell<Graph>,
    hazards: RefCell<Vec<(u32, String)>>,
    choices: Cell<u32>,
    /// Whether every choice is zero, and nothing is approximated.
    is_settled: bool,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    positions: FxHashMap<Node, u32>,
    /// By the parameter of a constant node.
    constants: Vec<Int>,
    parameters: FxHashMap<Int, u32>,
}

impl Terms {
    /// Terms in which all that is left open takes its usual value.
    pub(crate) fn settled() -> Self {
        Self { is_settled: true, ..Self::default() }
    }

    /// How many there are.
    pub fn count(&self) -> u32 {
        self.graph.borrow().nodes.len() as u32
    }

    /// The term whose [`position`](Term::position) this is.
    pub fn at(&self, position: u32) -> Term<'_> {
        Term { terms: self, position }
    }

    /// A known number.
    pub fn constant(&self, value: impl Into<Int>) -> Term<'_> {
        let (value, mut graph) = (value.into(), self.graph.borrow_mut());
        let Graph { constants, parameters, .. } = &mut *graph;
        let width = value.width();
        let parameter = *parameters.entry(value).or_insert_with_key(|value| {
            constants.push(value.clone());
            constants.len() as u32 - 1
        });
        drop(graph);
        self.intern(node(Primitive::Constant, width, parameter, &[]))
    }

    /// The constant that [`Int::new`] makes.
    pub fn int(&self, width: u32, value: impl Into<i128>) -> Term<'_> {
        self.constant(Int::new(width, value))
    }

    /// Bits that may be anything. Zero should stand for what is usual.
    pub fn choose(&self, width: u32) -> Term<'_> {
        if self.is_settled {
            return self.int(width, 0);
        }
        let serial = self.choices.replace(self.choices.get() + 1);
        self.apply(Primitive::Choice, width, serial, &[])
    }

    /// States that the behaviour is undefined if `condition` holds. `cause` is a clause: "division
    /// by zero".
    pub fn undefined_if(&self, condition: Term<'_>, cause: impl Into<String>) {
        if !condition.is(0) {
            self.hazards.borrow_mut().push((condition.position, cause.into()));
        }
    }

    /// Takes what [`undefined_if`](Self::undefined_if) has stated so far.
    pub fn take_hazards(&self) -> Vec<(Term<'_>, String)> {
        let hazards = self.hazards.take().into_iter();
        hazards.map(|(condition, cause)| (self.at(condition), cause)).collect()
    }

    /// Any node but a constant, in the simplest form that is known for it. It takes at most three
    /// arguments, of the widths that suit the primitive.
    pub fn apply<'a>(
        &'a self,
        primitive: Primitive,
        width: u32,
        parameter: u32,
        arguments: &[Term<'a>],
    ) -> Term<'a> {
        let node = node(primitive, width, parameter, arguments);
        if primitive == Primitive::Approximate {
            return if self.is_settled { arguments[0] } else { self.intern(node) };
        }
        if let Some(value) = self.evaluate(&node) {
            return self.constant(value);
        }
        simplify::simplify(&node, arguments).unwrap_or_else(|| self.intern(node))
    }

    fn evaluate(&self, node: &Node) -> Option<Int> {
        let graph = self.graph.borrow();
        let mut values = [graph.constant(*node.arguments().first()?)?; 3];
        for (value, &argument) in values.iter_mut().zip(node.arguments()) {
            *value = graph.constant(argument)?;
        }
        node.evaluate(&values[..node.arguments().len()])
    }

    fn intern(&self, node: Node) -> Term<'_> {
        let Graph { nodes, positions, .. } = &mut *self.graph.borrow_mut();
        self.at(*positions.entry(node).or_insert_with(|| {
            nodes.push(node);
            nodes.len() as u32 - 1
        }))
    }
}

impl Graph {
    fn constant(&self, position: u32) -> Option<&Int> {
        let node = &self.nodes[position as usize];
        (node.primitive == Primitive::Constant).then(|| &self.constants[node.parameter as usize])
    }
}

fn node(primitive: Primitive, width: u32, parameter: u32, arguments: &[Term<'_>]) -> Node {
    let position = |index| arguments.get(index).map_or(0, |term: &Term<'_>| term.position);
    let count = arguments.len() as u8;
    Node { primitive, width, parameter, arguments: [0, 1, 2].map(position), count }
}
