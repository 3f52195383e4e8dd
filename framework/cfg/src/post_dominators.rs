//! Post-dominators: the dominators of the reversed graph, under one virtual exit.

use crate::{Graph, Node, Tree};

/// How many times over the searches for endless loops may walk the graph.
const SEARCH_ROUNDS: usize = 16;

impl Tree {
    /// The post-dominators of every node. The roots are the nodes without successors, and one
    /// node of each endless loop, chosen as LLVM chooses it.
    pub fn post_dominators(graph: &Graph) -> Self {
        let mut reversed = graph.reversed();
        let roots = roots(graph, &reversed);
        reversed.push(roots);
        Self::rooted_at(&reversed, graph.node_count() as Node).without_last_node()
    }
}

fn roots(graph: &Graph, reversed: &Graph) -> Vec<Node> {
    let mut roots: Vec<Node> =
        graph.nodes().filter(|&node| graph.successors(node).is_empty()).collect();
    let mut covered = vec![false; graph.node_count()];
    roots.iter().for_each(|&exit| flood(reversed, exit, &mut covered));

    let mut finder = FarNodes { graph, seen_in: vec![0; graph.node_count()], search: 0, steps: 0 };
    let (mut still_covered, mut endless) = (covered.clone(), Vec::new());
    for node in graph.nodes() {
        if !covered[node as usize] {
            let far = finder.farthest_from(node);
            flood(reversed, far, &mut covered);
            endless.push(far);
        }
    }
    // A root that leads to another is not needed, and can only lead to one found later.
    for &root in endless.iter().rev() {
        if !still_covered[root as usize] {
            flood(reversed, root, &mut still_covered);
            roots.push(root);
        }
    }
    roots
}

fn flood(graph: &Graph, start: Node, covered: &mut [bool]) {
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut covered[node as usize], true) {
            pending.extend(graph.successors(node));
        }
    }
}

struct FarNodes<'a> {
    graph: &'a Graph,
    seen_in: Vec<u32>,
    search: u32,
    steps: usize,
}

impl FarNodes<'_> {
    /// The last node that a depth-first search finds. Any node that `start` reaches is a sound
    /// root, so once searches have overlapped too much, `start` itself will do.
    fn farthest_from(&mut self, start: Node) -> Node {
        if self.steps > SEARCH_ROUNDS * self.graph.node_count() {
            return start;
        }
        self.search += 1;
        let (mut pending, mut last) = (vec![start], start);
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut self.seen_in[node as usize], self.search) != self.search {
                let first_new = pending.len();
                pending.extend(self.graph.successors(node));
                pending[first_new..].sort_unstable();
                self.steps += 1;
                last = node;
            }
        }
        last
    }
}
