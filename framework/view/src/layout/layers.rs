//! Gives each node a layer, so that forward edges point down and a loop's exits lie below it.

use crate::graph::Graph;

/// The layer of each node, and the last layer of each loop.
pub(super) struct Layers {
    pub(super) of_node: Vec<usize>,
    pub(super) loop_bottom: Vec<usize>,
}

impl Layers {
    /// Longest paths through the forward edges, with one more vertex for the end of each loop.
    pub(super) fn new(graph: &Graph) -> Self {
        let below = dependencies(graph);
        let mut waiting = vec![0_usize; below.len()];
        for &vertex in below.iter().flatten() {
            waiting[vertex] += 1;
        }
        let mut layers = vec![0; below.len()];
        let mut ready: Vec<usize> = (0..below.len()).filter(|&at| waiting[at] == 0).collect();
        while let Some(vertex) = ready.pop() {
            for &next in &below[vertex] {
                let is_node = next < graph.nodes.len();
                layers[next] = layers[next].max(layers[vertex] + usize::from(is_node));
                waiting[next] -= 1;
                if waiting[next] == 0 {
                    ready.push(next);
                }
            }
        }
        let loop_bottom = layers.split_off(graph.nodes.len());
        Self { of_node: layers, loop_bottom }
    }

    pub(super) fn count(&self) -> usize {
        self.of_node.iter().max().map_or(0, |last| last + 1)
    }
}

/// For each node, and then each loop's end, the vertices that cannot be placed before it.
fn dependencies(graph: &Graph) -> Vec<Vec<usize>> {
    let end_of = |index: usize| graph.nodes.len() + index;
    let mut below = vec![Vec::new(); end_of(graph.loops.len())];
    let mut members = vec![Vec::new(); graph.loops.len()];
    for (from, node) in graph.nodes.iter().enumerate() {
        below[from].extend(node.successors.iter().filter(|&&to| graph.is_forward(from, to)));
        if let Some(innermost) = node.innermost {
            below[from].push(end_of(innermost));
            members[innermost].push(from);
        }
    }
    let mut nest = Vec::new();
    for (index, this) in graph.loops.iter().enumerate() {
        nest.truncate(this.depth - 1);
        below[end_of(index)].extend(nest.last().map(|&outer| end_of(outer)));
        nest.push(index);
        for &from in &members[index] {
            for &to in graph.nodes[from].successors.iter().filter(|&&to| graph.is_forward(from, to))
            {
                let kept = nest.partition_point(|&outer| graph.loop_contains(outer, to));
                if let Some(&outermost_left) = nest.get(kept) {
                    below[end_of(outermost_left)].push(to);
                }
            }
        }
    }
    below
}
