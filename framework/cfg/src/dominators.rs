//! Dominator trees, by Lengauer and Tarjan's algorithm with path compression: O(E log N) on every
//! graph, where the iterative algorithms go quadratic on ladders.

use crate::graph::Search;
use crate::{Graph, NONE, Node};

/// A dominator or post-dominator tree.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Tree {
    parent: Vec<Node>,
    preorder: Vec<Node>,
    /// By node, the range of `preorder` that it dominates; empty if it is not in the tree.
    subtree: Vec<(u32, u32)>,
}

impl Tree {
    /// The dominators of the nodes that the entry reaches.
    pub fn dominators(graph: &Graph) -> Self {
        if graph.node_count() == 0 { Self::default() } else { Self::rooted_at(graph, 0) }
    }

    pub(crate) fn rooted_at(graph: &Graph, root: Node) -> Self {
        let search = graph.search(root);
        let mut parent = vec![NONE; graph.node_count()];
        for (number, dominator) in immediate_dominators(graph, &search).enumerate().skip(1) {
            parent[search.preorder[number] as usize] = search.preorder[dominator as usize];
        }

        // A dominator precedes what it dominates in reverse postorder, which so orders siblings.
        let order = &search.reverse_postorder;
        let mut size = vec![1; graph.node_count()];
        for &node in order[1..].iter().rev() {
            size[parent[node as usize] as usize] += size[node as usize];
        }
        let mut subtree = vec![(0, 0); graph.node_count()];
        let mut preorder = vec![root; order.len()];
        subtree[root as usize] = (0, 1);
        for &node in &order[1..] {
            let filled = &mut subtree[parent[node as usize] as usize].1;
            let start = std::mem::replace(filled, *filled + size[node as usize]);
            subtree[node as usize] = (start, start + 1);
            preorder[start as usize] = node;
        }
        Self { parent, preorder, subtree }
    }

    /// Drops the root, which must be the last node, so that its children become roots.
    pub(crate) fn without_last_node(mut self) -> Self {
        self.parent.pop();
        self.subtree.pop();
        let root = self.preorder.remove(0);
        self.parent.iter_mut().filter(|parent| **parent == root).for_each(|parent| *parent = NONE);
        self.subtree.iter_mut().for_each(|(start, end)| (*start, *end) = (*start - 1, *end - 1));
        self
    }

    /// The nodes of the tree, each directly before all that it dominates.
    pub fn preorder(&self) -> &[Node] {
        &self.preorder
    }

    /// The immediate dominator.
    pub fn parent(&self, node: Node) -> Option<Node> {
        Some(self.parent[node as usize]).filter(|&parent| parent != NONE)
    }

    /// Whether `node` is in the tree.
    #[inline]
    pub fn contains(&self, node: Node) -> bool {
        self.subtree[node as usize].1 != 0
    }

    /// Whether both are in the tree, and `above` is `below` or an ancestor of it.
    #[inline]
    pub fn dominates(&self, above: Node, below: Node) -> bool {
        let (start, end) = self.subtree[above as usize];
        self.contains(below) && (start..end).contains(&self.subtree[below as usize].0)
    }
}

/// What is known of one node. All nodes go by their search numbers.
#[derive(Clone, Copy)]
struct Vertex {
    /// In the forest of the nodes that have been processed.
    ancestor: u32,
    /// The node of least semidominator on the compressed path to `ancestor`.
    best: u32,
    semi: u32,
    dominator: u32,
    /// The nodes that wait for their semidominator to be linked form one list for each.
    first_waiting: u32,
    next_waiting: u32,
}

struct Linked {
    all: Vec<Vertex>,
    path: Vec<usize>,
}

impl Linked {
    /// The node of least semidominator on the path up from `node`, with that semidominator.
    #[inline(always)]
    fn least_on_path(&mut self, node: usize) -> (u32, u32) {
        if self.has_grandparent(node) {
            self.compress(node);
        }
        (self.all[node].best, self.best_semi(node))
    }

    #[inline]
    fn best_semi(&self, node: usize) -> u32 {
        self.all[self.all[node].best as usize].semi
    }

    #[inline]
    fn has_grandparent(&self, node: usize) -> bool {
        self.all.get(self.all[node].ancestor as usize).is_some_and(|above| above.ancestor != NONE)
    }

    #[inline(never)]
    fn compress(&mut self, node: usize) {
        let mut top = node;
        while self.has_grandparent(top) {
            self.path.push(top);
            top = self.all[top].ancestor as usize;
        }
        while let Some(below) = self.path.pop() {
            if self.best_semi(top) < self.best_semi(below) {
                self.all[below].best = self.all[top].best;
            }
            self.all[below].ancestor = self.all[top].ancestor;
            top = below;
        }
    }
}

/// By search number, the number of the immediate dominator.
fn immediate_dominators(graph: &Graph, search: &Search) -> impl Iterator<Item = u32> + use<> {
    let (count, predecessors) = (search.preorder.len(), graph.reversed());
    let vertex = |(own, &parent): (u32, &u32)| Vertex {
        ancestor: NONE,
        best: own,
        semi: parent,
        dominator: parent,
        first_waiting: NONE,
        next_waiting: NONE,
    };
    let mut linked =
        Linked { all: (0..).zip(&search.parent).map(vertex).collect(), path: Vec::new() };
    for node in (1..count).rev() {
        let parent = search.parent[node];
        let mut semi = parent;
        for &from in predecessors.successors(search.preorder[node]) {
            match search.number[from as usize] {
                NONE => {}
                from if from as usize <= node => semi = semi.min(from),
                from => semi = semi.min(linked.least_on_path(from as usize).1),
            }
        }
        (linked.all[node].semi, linked.all[node].ancestor) = (semi, parent);
        // If its parent is its semidominator, that is also its dominator.
        if semi != parent {
            linked.all[node].next_waiting =
                std::mem::replace(&mut linked.all[semi as usize].first_waiting, node as u32);
        }
        let mut waiting = std::mem::replace(&mut linked.all[parent as usize].first_waiting, NONE);
        while waiting != NONE {
            let (least, least_semi) = linked.least_on_path(waiting as usize);
            let at = &mut linked.all[waiting as usize];
            at.dominator = if least_semi < at.semi { least } else { parent };
            waiting = at.next_waiting;
        }
    }
    let mut all = linked.all;
    for node in 1..count {
        if all[node].dominator != all[node].semi {
            all[node].dominator = all[all[node].dominator as usize].dominator;
        }
    }
    all.into_iter().map(|vertex| vertex.dominator)
}
