//! A directed graph in two flat arrays.

use crate::{NONE, Node};

/// Nodes `0..len`, each with its successors in order.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Graph {
    ends: Vec<u32>,
    targets: Vec<Node>,
}

impl Graph {
    /// An empty graph, with room for `nodes` nodes and the edges that so many usually have.
    pub fn with_capacity(nodes: usize) -> Self {
        Self { ends: Vec::with_capacity(nodes), targets: Vec::with_capacity(nodes * 2) }
    }

    /// Adds the next node. Its successors may be nodes that come later.
    #[inline]
    pub fn push(&mut self, successors: impl IntoIterator<Item = Node>) {
        successors.into_iter().for_each(|node| self.targets.push(node));
        self.ends.push(self.targets.len() as u32);
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn nodes(&self) -> std::ops::Range<Node> {
        0..self.ends.len() as Node
    }

    /// Where the edges of `node` lead.
    #[inline]
    pub fn successors(&self, node: Node) -> &[Node] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.targets[start as usize..self.ends[node as usize] as usize]
    }

    /// The graph of `count` nodes with these edges; those of one node keep their order.
    pub fn from_edges(count: usize, edges: impl Iterator<Item = (Node, Node)> + Clone) -> Self {
        let mut ends = vec![0; count];
        edges.clone().for_each(|(from, _)| ends[from as usize] += 1);
        let mut total = 0;
        for slot in &mut ends {
            total += std::mem::replace(slot, total);
        }
        let mut targets = vec![0; total as usize];
        edges.for_each(|(from, to)| {
            targets[ends[from as usize] as usize] = to;
            ends[from as usize] += 1;
        });
        Self { ends, targets }
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Node, Node)> + Clone + '_ {
        self.nodes().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    /// The same nodes with every edge turned round.
    pub fn reversed(&self) -> Self {
        Self::from_edges(self.node_count(), self.edges().map(|(from, to)| (to, from)))
    }

    /// The nodes that the entry reaches, each before its successors, back edges aside.
    pub fn reverse_postorder(&self) -> Vec<Node> {
        if self.ends.is_empty() { Vec::new() } else { self.search(0).reverse_postorder }
    }

    pub(crate) fn search(&self, root: Node) -> Search {
        let mut search = Search {
            number: vec![NONE; self.node_count()],
            preorder: Vec::with_capacity(self.node_count()),
            parent: Vec::with_capacity(self.node_count()),
            reverse_postorder: Vec::with_capacity(self.node_count()),
        };
        search.number[root as usize] = 0;
        search.preorder.push(root);
        search.parent.push(0);
        let mut path = Vec::with_capacity(self.node_count());
        path.push((root, self.successors(root).iter()));
        while let Some((node, remaining)) = path.last_mut() {
            let Some(&next) = remaining.find(|&&next| search.number[next as usize] == NONE) else {
                search.reverse_postorder.push(*node);
                path.pop();
                continue;
            };
            search.number[next as usize] = search.preorder.len() as u32;
            search.preorder.push(next);
            search.parent.push(search.number[*node as usize]);
            path.push((next, self.successors(next).iter()));
        }
        search.reverse_postorder.reverse();
        search
    }
}

/// A depth-first search. A node's number is its position in `preorder`.
pub(crate) struct Search {
    pub(crate) number: Vec<u32>,
    pub(crate) preorder: Vec<Node>,
    /// By number, the number of the node that the search came from.
    pub(crate) parent: Vec<u32>,
    pub(crate) reverse_postorder: Vec<Node>,
}
