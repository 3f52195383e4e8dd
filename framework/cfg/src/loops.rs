//! Natural loops: a header, and the nodes that reach one of its back edges without passing it.

use crate::{Graph, NONE, Node, Tree};

/// One loop of a [`Forest`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LoopExtent {
    /// The position of the loop around it.
    pub parent: Option<u32>,
    /// Where it starts in [`Forest::nodes`].
    pub start: u32,
    /// Where it ends in [`Forest::nodes`].
    pub end: u32,
}

/// All loops of a graph, in space that does not grow with their depth.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Forest {
    /// Each loop directly before those inside it; siblings in reverse postorder.
    pub loops: Vec<LoopExtent>,
    /// For each loop its own nodes in reverse postorder, then those of its inner loops.
    pub nodes: Vec<Node>,
}

impl Forest {
    /// The loops of `graph`, whose dominator tree is `dominators`.
    pub fn new(graph: &Graph, dominators: &Tree) -> Self {
        if !graph.edges().any(|(from, to)| dominators.dominates(to, from)) {
            return Self::default();
        }
        let order = graph.reverse_postorder();
        Self::lay_out(&order, &Nesting::find(graph, dominators, &order))
    }

    fn lay_out(order: &[Node], nesting: &Nesting) -> Self {
        let count = nesting.header_of.len();
        let in_loops =
            order.iter().copied().filter(|&node| nesting.header_of[node as usize] != NONE);
        let headers = in_loops.clone().filter(|&node| nesting.header_of[node as usize] == node);
        let members = in_loops.map(|node| (nesting.header_of[node as usize], node));
        let members = Graph::from_edges(count, members);
        // The extra last node holds the outermost loops.
        let nested =
            headers.map(|header| (nesting.outer[header as usize].min(count as Node), header));
        let nested = Graph::from_edges(count + 1, nested);

        let mut forest = Self::default();
        let mut path = vec![(None, nested.successors(count as Node).iter())];
        while let Some((current, inner)) = path.last_mut() {
            let start = forest.nodes.len() as u32;
            if let Some(&header) = inner.next() {
                let position = forest.loops.len() as u32;
                forest.loops.push(LoopExtent { parent: *current, start, end: start });
                forest.nodes.extend(members.successors(header));
                path.push((Some(position), nested.successors(header).iter()));
            } else if let Some((Some(finished), _)) = path.pop() {
                forest.loops[finished as usize].end = start;
            }
        }
        forest
    }
}

struct Nesting {
    /// By node, the header of its innermost loop.
    header_of: Vec<Node>,
    /// By header, the header of the loop around it.
    outer: Vec<Node>,
}

impl Nesting {
    /// Inner loops come first, and each is then stepped over as if it were its header alone.
    fn find(graph: &Graph, dominators: &Tree, order: &[Node]) -> Self {
        let predecessors = graph.reversed();
        let unset = vec![NONE; graph.node_count()];
        let mut nesting = Self { header_of: unset.clone(), outer: unset };
        let mut merged_into: Vec<Node> = graph.nodes().collect();
        let mut pending = Vec::new();
        for &header in order.iter().rev() {
            let sources = predecessors.successors(header).iter().copied();
            pending.extend(sources.filter(|&from| dominators.dominates(header, from)));
            if !pending.is_empty() {
                nesting.header_of[header as usize] = header;
            }
            while let Some(node) = pending.pop() {
                let node = representative(&mut merged_into, node);
                if node == header || !dominators.contains(node) {
                    continue;
                }
                merged_into[node as usize] = header;
                let is_header = nesting.header_of[node as usize] == node;
                let links = if is_header { &mut nesting.outer } else { &mut nesting.header_of };
                links[node as usize] = header;
                pending.extend(predecessors.successors(node));
            }
        }
        nesting
    }
}

fn representative(merged_into: &mut [Node], mut node: Node) -> Node {
    while merged_into[node as usize] != node {
        let grandparent = merged_into[merged_into[node as usize] as usize];
        merged_into[node as usize] = grandparent;
        node = grandparent;
    }
    node
}
