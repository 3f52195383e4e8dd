//! The graph that is drawn: named nodes, their edges, and what dominance says of them.

use rustc_hash::FxHashSet;

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// Each successor once.
    pub(crate) successors: Vec<usize>,
    pub(crate) reachable: bool,
    pub(crate) innermost: Option<usize>,
    dominator: Option<usize>,
    /// Its position in reverse postorder, or if it is unreachable, in the written order.
    rank: usize,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) header: usize,
    pub(crate) parent: Option<usize>,
    /// 1 for an outermost loop.
    pub(crate) depth: usize,
    /// One past the last loop inside it.
    end: usize,
}

/// Node 0 is the entry. Each loop comes directly before those inside it.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) loops: Vec<Loop>,
}

impl Graph {
    /// Takes each node's name and successors.
    pub(crate) fn new(nodes: impl IntoIterator<Item = (String, Vec<usize>)>) -> Self {
        let mut plain = phiral_cfg::Graph::default();
        let node = |(rank, (name, mut successors)): (usize, (String, Vec<usize>))| {
            let mut seen = FxHashSet::default();
            successors.retain(|&to| seen.insert(to));
            plain.push(successors.iter().map(|&to| to as u32));
            Node { name, successors, reachable: false, innermost: None, dominator: None, rank }
        };
        let mut nodes: Vec<Node> = nodes.into_iter().enumerate().map(node).collect();
        if nodes.is_empty() {
            return Self::default();
        }
        let tree = phiral_cfg::Tree::dominators(&plain);
        for (rank, index) in plain.reverse_postorder().into_iter().enumerate() {
            let node = &mut nodes[index as usize];
            (node.reachable, node.rank) = (true, rank);
            node.dominator = tree.parent(index).map(|parent| parent as usize);
        }
        let loops = read_loops(&phiral_cfg::Forest::new(&plain, &tree), &mut nodes);
        Self { nodes, loops }
    }

    /// The same nodes, with an edge from each to those that it immediately dominates.
    pub(crate) fn dominator_tree(&self) -> Self {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.dominator {
                children[parent].push(index);
            }
        }
        Self::new(self.nodes.iter().map(|node| node.name.clone()).zip(children))
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(from, node)| node.successors.iter().map(move |&to| (from, to)))
    }

    /// Whether the edge is one of a set that has no cycle and spans the reachable nodes.
    pub(crate) fn is_forward(&self, from: usize, to: usize) -> bool {
        let (from, to) = (&self.nodes[from], &self.nodes[to]);
        from.reachable == to.reachable && from.rank < to.rank
    }

    pub(crate) fn loop_headed_by(&self, node: usize) -> Option<usize> {
        self.nodes[node].innermost.filter(|&innermost| self.loops[innermost].header == node)
    }

    pub(crate) fn loop_contains(&self, outer: usize, node: usize) -> bool {
        let nest = outer..self.loops[outer].end;
        self.nodes[node].innermost.is_some_and(|innermost| nest.contains(&innermost))
    }
}

fn read_loops(forest: &phiral_cfg::Forest, nodes: &mut [Node]) -> Vec<Loop> {
    let mut loops: Vec<Loop> = Vec::new();
    for (index, extent) in forest.loops.iter().enumerate() {
        let own_end = forest.loops.get(index + 1).map_or(extent.end, |next| next.start);
        let own = &forest.nodes[extent.start as usize..own_end as usize];
        own.iter().for_each(|&node| nodes[node as usize].innermost = Some(index));
        let parent = extent.parent.map(|parent| parent as usize);
        let depth = parent.map_or(1, |parent| loops[parent].depth + 1);
        let end = forest.loops.partition_point(|later| later.start < extent.end);
        loops.push(Loop { header: own[0] as usize, parent, depth, end });
    }
    loops
}
