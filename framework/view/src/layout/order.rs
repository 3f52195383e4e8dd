//! Puts everything that takes up width in one order, from left to right.
//!
//! An edge that passes layers is one vertical lane, however long, so the number of items is linear.
//! The order is that of a walk down a spanning tree. A loop's blocks descend from its header, and
//! the header's other descendants lie below the loop, so nothing foreign gets between its borders.

use std::ops::RangeInclusive;

use super::layers::Layers;
use super::{LANE_ROOM, LOOP_ROOM, NODE_ROOM, Size};
use crate::graph::Graph;

/// How an item finds its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pull {
    /// Towards the items that edges link it to.
    Links,
    /// Against what stands to its left.
    Left,
    /// Against what stands to its right.
    Right,
}

/// A node, a lane or a loop's border.
pub(super) struct Item {
    pub(super) layers: RangeInclusive<usize>,
    /// The width that it claims on each side of its centre.
    pub(super) reach: f64,
    pub(super) pull: Pull,
}

/// An edge of the graph, and the item that carries it past other layers.
pub(super) struct Connection {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) lane: Option<usize>,
}

/// The items from left to right, and which of them stand for what.
pub(super) struct Order {
    pub(super) items: Vec<Item>,
    pub(super) of_node: Vec<usize>,
    pub(super) borders: Vec<(usize, usize)>,
    pub(super) downward: Vec<Connection>,
    pub(super) upward: Vec<Connection>,
}

enum Step {
    Enter(usize),
    Follow(usize, usize),
    Leave(usize),
}

impl Order {
    pub(super) fn new(graph: &Graph, layers: &Layers, sizes: &[Size]) -> Self {
        let mut order = Self {
            items: Vec::new(),
            of_node: vec![0; graph.nodes.len()],
            borders: vec![(0, 0); graph.loops.len()],
            downward: Vec::new(),
            upward: Vec::new(),
        };
        let layer = &layers.of_node;
        let parents = tree_parents(graph, layer);
        let mut climbers = vec![Vec::new(); graph.nodes.len()];
        for (from, to) in graph.edges().filter(|&(from, to)| layer[to] <= layer[from]) {
            climbers[to].push(from);
        }
        let roots = (0..graph.nodes.len()).rev().filter(|&node| parents[node].is_none());
        let mut steps: Vec<Step> = roots.map(Step::Enter).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(node) => {
                    order.enter(graph, layers, node, sizes[node]);
                    steps.push(Step::Leave(node));
                    let successors = graph.nodes[node].successors.iter().rev();
                    let lower = successors.filter(|&&to| layer[to] > layer[node]);
                    steps.extend(lower.map(|&to| Step::Follow(node, to)));
                }
                Step::Follow(from, to) => {
                    let passed = layer[from] + 1..=layer[to] - 1;
                    let lane =
                        (!passed.is_empty()).then(|| order.add(passed, LANE_ROOM, Pull::Links));
                    order.downward.push(Connection { from, to, lane });
                    if parents[to] == Some(from) {
                        steps.push(Step::Enter(to));
                    }
                }
                Step::Leave(node) => order.leave(graph, layers, node, &climbers[node]),
            }
        }
        order
    }

    fn add(&mut self, layers: RangeInclusive<usize>, reach: f64, pull: Pull) -> usize {
        self.items.push(Item { layers, reach, pull });
        self.items.len() - 1
    }

    fn enter(&mut self, graph: &Graph, layers: &Layers, node: usize, size: Size) {
        let top = layers.of_node[node];
        if let Some(headed) = graph.loop_headed_by(node) {
            let spanned = top..=layers.loop_bottom[headed];
            self.borders[headed].0 = self.add(spanned, LOOP_ROOM, Pull::Right);
        }
        self.of_node[node] = self.add(top..=top, size.width / 2.0 + NODE_ROOM, Pull::Links);
    }

    /// All edges that climb to one node share a lane, to the right of what descends from it.
    fn leave(&mut self, graph: &Graph, layers: &Layers, node: usize, climbers: &[usize]) {
        let top = layers.of_node[node];
        if let Some(lowest) = climbers.iter().map(|&from| layers.of_node[from]).max() {
            let lane = Some(self.add(top..=lowest, LANE_ROOM, Pull::Left));
            self.upward.extend(climbers.iter().map(|&from| Connection { from, to: node, lane }));
        }
        if let Some(headed) = graph.loop_headed_by(node) {
            let spanned = top..=layers.loop_bottom[headed];
            self.borders[headed].1 = self.add(spanned, LOOP_ROOM, Pull::Left);
        }
    }
}

/// Each node hangs from the middle one of its lowest forward predecessors.
fn tree_parents(graph: &Graph, layer: &[usize]) -> Vec<Option<usize>> {
    let mut lowest: Vec<Vec<usize>> = vec![Vec::new(); graph.nodes.len()];
    for (from, to) in graph.edges().filter(|&(from, to)| graph.is_forward(from, to)) {
        lowest[to].push(from);
    }
    let middle = |mut predecessors: Vec<usize>| {
        let bottom = predecessors.iter().map(|&from| layer[from]).max()?;
        predecessors.retain(|&from| layer[from] == bottom);
        Some(predecessors[(predecessors.len() - 1) / 2])
    };
    lowest.into_iter().map(middle).collect()
}
