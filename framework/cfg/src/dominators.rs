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
        for (number, &dominator) in immediate_dominators(graph, &search).iter().enumerate().skip(1)
        {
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

/// The forest of nodes processed so far, all by search number.
struct Linked {
    ancestor: Vec<u32>,
    /// The node of least semidominator on the compressed path to `ancestor`.
    best: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Linked {
    #[inline]
    fn least_on_path(&mut self, node: usize) -> usize {
        if self.has_grandparent(node) {
            self.compress(node);
        }
        self.best[node] as usize
    }

    #[inline]
    fn has_grandparent(&self, node: usize) -> bool {
        self.ancestor.get(self.ancestor[node] as usize).is_some_and(|&above| above != NONE)
    }

    fn compress(&mut self, node: usize) {
        let mut top = node;
        while self.has_grandparent(top) {
            self.path.push(top);
            top = self.ancestor[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top] as usize] < self.semi[self.best[below] as usize] {
                self.best[below] = self.best[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
    }
}

/// By search number, the number of the immediate dominator.
fn immediate_dominators(graph: &Graph, search: &Search) -> Vec<u32> {
    let (count, predecessors) = (search.preorder.len(), graph.reversed());
    let own: Vec<u32> = (0..count as u32).collect();
    let mut linked =
        Linked { ancestor: vec![NONE; count], best: own.clone(), semi: own, path: Vec::new() };
    let mut dominator = vec![0; count];
    // The nodes that wait for their semidominator to be linked, as one list for each.
    let (mut first_waiting, mut next_waiting) = (vec![NONE; count], vec![NONE; count]);
    for node in (1..count).rev() {
        for &from in predecessors.successors(search.preorder[node]) {
            if search.number[from as usize] != NONE {
                let least = linked.least_on_path(search.number[from as usize] as usize);
                linked.semi[node] = linked.semi[node].min(linked.semi[least]);
            }
        }
        let (semi, parent) = (linked.semi[node] as usize, search.parent[node]);
        next_waiting[node] = std::mem::replace(&mut first_waiting[semi], node as u32);
        linked.ancestor[node] = parent;
        let mut waiting = std::mem::replace(&mut first_waiting[parent as usize], NONE);
        while waiting != NONE {
            let at = waiting as usize;
            let least = linked.least_on_path(at);
            dominator[at] =
                if linked.semi[least] < linked.semi[at] { least as u32 } else { parent };
            waiting = next_waiting[at];
        }
    }
    for node in 1..count {
        if dominator[node] != linked.semi[node] {
            dominator[node] = dominator[dominator[node] as usize];
        }
    }
    dominator
}
