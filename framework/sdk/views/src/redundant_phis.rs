//! Finding phis, and cycles of phis, through which only one value flows.
//!
//! Let values flow from a root to every leaf, and from each input to its phi. A phi is redundant
//! exactly when something other than the root dominates it in that graph, and its outermost such
//! dominator stands in for it.
#![allow(missing_docs, clippy::len_without_is_empty)]

use std::hash::Hash;

use phiral_cfg::{Graph, Node, Tree};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{Ir, Op, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Input<L> {
    Leaf(L),
    /// The phi of this index.
    Phi(u32),
}

/// Phis by index, each with its inputs.
pub struct PhiGraph<L> {
    inputs: SmallVec<[Input<L>; 12]>,
    ends: SmallVec<[usize; 4]>,
}

impl<L> Default for PhiGraph<L> {
    fn default() -> Self {
        Self { inputs: SmallVec::new(), ends: SmallVec::new() }
    }
}

impl<L: Copy + Eq + Hash> PhiGraph<L> {
    /// How many phis are finished.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push_input(&mut self, input: Input<L>) {
        self.inputs.push(input);
    }

    pub fn finish_phi(&mut self) {
        self.ends.push(self.inputs.len());
    }

    fn inputs(&self, phi: usize) -> &[Input<L>] {
        &self.inputs[phi.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[phi]]
    }

    /// For each phi, what replaces it: itself if it is needed.
    pub fn stand_ins(&self) -> SmallVec<[Input<L>; 4]> {
        let mut stand_ins: SmallVec<_> = (0..self.len() as u32).map(Input::Phi).collect();
        let doubtful = self.doubtful();
        if doubtful.is_empty() {
            return stand_ins;
        }
        let (mut outermost, graph) = self.flow_graph(&doubtful);
        let tree = Tree::dominators(&graph);
        for &node in &tree.preorder()[1..] {
            if let Some(parent) = tree.parent(node).filter(|&parent| parent != ROOT) {
                outermost[position(node)] = outermost[position(parent)];
                stand_ins[doubtful[position(node)] as usize] = outermost[position(node)];
            }
        }
        stand_ins
    }

    /// The phis for which two sweeps find no two inputs that are leaves, or phis known to be needed.
    fn doubtful(&self) -> Vec<u32> {
        let mut is_needed: SmallVec<[bool; 32]> = smallvec![false; self.len()];
        for phi in (0..self.len()).rev().chain(0..self.len()) {
            let is_own = |input: &&Input<L>| match **input {
                Input::Leaf(_) => true,
                Input::Phi(other) => is_needed[other as usize],
            };
            let mut own = self.inputs(phi).iter().filter(is_own);
            is_needed[phi] =
                is_needed[phi] || own.next().is_some_and(|first| own.any(|other| other != first));
        }
        (0..self.len() as u32).filter(|&phi| !is_needed[phi as usize]).collect()
    }

    /// The `doubtful` phis and then their other inputs, which all count as leaves, and the graph of
    /// the root followed by those.
    fn flow_graph(&self, doubtful: &[u32]) -> (Vec<Input<L>>, Graph) {
        let mut inputs: Vec<_> = doubtful.iter().copied().map(Input::Phi).collect();
        let (mut leaves, mut edges) = (FxHashMap::default(), Vec::new());
        for (to, &phi) in doubtful.iter().enumerate() {
            for &input in self.inputs(phi as usize) {
                let from = match input {
                    Input::Phi(other) if let Ok(from) = doubtful.binary_search(&other) => from,
                    _ => *leaves.entry(input).or_insert_with(|| {
                        inputs.push(input);
                        inputs.len() - 1
                    }),
                };
                edges.push((node(from), node(to)));
            }
        }
        edges.extend((doubtful.len()..inputs.len()).map(|leaf| (ROOT, node(leaf))));
        let graph = Graph::from_edges(inputs.len() + 1, edges.iter().copied());
        (inputs, graph)
    }
}

const ROOT: Node = 0;

fn node(position: usize) -> Node {
    position as Node + 1
}

fn position(node: Node) -> usize {
    node as usize - 1
}

impl Ir {
    /// Replaces each of `phis` that merges only one value, alone or in a cycle with others of
    /// them, by that value. They are distinct, in reachable blocks. Returns how many went.
    pub fn remove_redundant_phis(&mut self, phis: &[Op]) -> usize {
        let results: Vec<Value> = phis.iter().map(|&phi| self.result(phi)).collect();
        let indices: FxHashMap<Value, u32> = results.iter().copied().zip(0..).collect();
        let mut graph = PhiGraph::default();
        for &phi in phis {
            for value in self.operands(phi) {
                graph
                    .push_input(indices.get(value).map_or(Input::Leaf(*value), |&i| Input::Phi(i)));
            }
            graph.finish_phi();
        }
        let mut removed = 0;
        for (&phi, stand_in) in phis.iter().zip(graph.stand_ins()) {
            let value = match stand_in {
                Input::Leaf(value) => value,
                Input::Phi(index) => results[index as usize],
            };
            if value != self.result(phi) {
                self.replace(phi, value);
                removed += 1;
            }
        }
        removed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a leaf can flow to `phi` without passing `blocked`.
    fn is_fed(graph: &PhiGraph<u8>, phi: u32, blocked: Option<Input<u8>>) -> bool {
        let mut seen = vec![Input::Phi(phi)];
        for next in 0.. {
            match seen.get(next) {
                None => break,
                Some(Input::Leaf(_)) => return true,
                Some(&Input::Phi(phi)) => {
                    for &input in graph.inputs(phi as usize) {
                        if Some(input) != blocked && !seen.contains(&input) {
                            seen.push(input);
                        }
                    }
                }
            }
        }
        false
    }

    #[test]
    fn a_phi_goes_exactly_when_one_value_cuts_it_off() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (count, mut graph) = (random.u32(1..9), PhiGraph::default());
            for _ in 0..count {
                for _ in 0..random.u8(1..4) {
                    let (leaf, phi) =
                        (Input::Leaf(random.u8(..3)), Input::Phi(random.u32(..count)));
                    graph.push_input(if random.u8(..4) == 0 { leaf } else { phi });
                }
                graph.finish_phi();
            }
            let stand_ins = graph.stand_ins();
            for phi in (0..count).filter(|&phi| is_fed(&graph, phi, None)) {
                let others = (0..count).filter(|&other| other != phi).map(Input::Phi);
                let mut cuts = others.chain((0..3).map(Input::Leaf));
                match stand_ins[phi as usize] {
                    own if own == Input::Phi(phi) => {
                        assert!(cuts.all(|cut| is_fed(&graph, phi, Some(cut))));
                    }
                    cut => {
                        assert!(!is_fed(&graph, phi, Some(cut)));
                        assert!(!matches!(cut, Input::Phi(i) if stand_ins[i as usize] != cut));
                    }
                }
            }
        }
    }
}
