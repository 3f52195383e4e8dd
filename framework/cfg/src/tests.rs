//! The fast algorithms against the definitions, on seeded random graphs.

use std::collections::BTreeSet;

use crate::{Forest, Graph, Node, Tree};

fn random_graphs() -> impl Iterator<Item = Graph> {
    (0..600).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (count, mut graph) = (random.u32(1..14), Graph::default());
        for _ in 0..count {
            let edges = [0, 1, 1, 2, 2, 2, 3][random.usize(..7)];
            graph.push((0..edges).map(|_| random.u32(..count)));
        }
        graph
    })
}

fn reached(graph: &Graph, starts: &[Node], avoiding: Option<Node>) -> BTreeSet<Node> {
    let (mut seen, mut pending) = (BTreeSet::new(), starts.to_vec());
    while let Some(node) = pending.pop() {
        if Some(node) != avoiding && seen.insert(node) {
            pending.extend(graph.successors(node));
        }
    }
    seen
}

fn assert_dominance(tree: &Tree, graph: &Graph, roots: &[Node]) {
    let reachable = reached(graph, roots, None);
    for above in graph.nodes() {
        let without = reached(graph, roots, Some(above));
        for below in graph.nodes() {
            let expected = reachable.contains(&below) && !without.contains(&below);
            assert_eq!(tree.dominates(above, below), expected, "{above} over {below} in {graph:?}");
        }
        let strict =
            tree.preorder().iter().rfind(|&&node| node != above && tree.dominates(node, above));
        assert_eq!(tree.parent(above), strict.copied());
    }
}

#[test]
fn a_dominator_lies_on_every_path_from_the_entry() {
    random_graphs().for_each(|graph| assert_dominance(&Tree::dominators(&graph), &graph, &[0]));
}

#[test]
fn a_post_dominator_lies_on_every_path_to_an_exit() {
    for graph in random_graphs() {
        let tree = Tree::post_dominators(&graph);
        assert_eq!(tree.preorder().len(), graph.node_count());
        let exits: Vec<Node> =
            graph.nodes().filter(|&node| graph.successors(node).is_empty()).collect();
        if reached(&graph.reversed(), &exits, None).len() == graph.node_count() {
            assert_dominance(&tree, &graph.reversed(), &exits);
        }
    }
}

#[test]
fn a_loop_is_what_reaches_its_back_edges() {
    for graph in random_graphs() {
        let (tree, reversed) = (Tree::dominators(&graph), graph.reversed());
        let mut expected = BTreeSet::new();
        for header in graph.nodes() {
            let mut latches = reversed.successors(header).to_vec();
            latches.retain(|&from| tree.dominates(header, from));
            if !latches.is_empty() {
                let mut members = reached(&reversed, &latches, Some(header));
                members.retain(|&node| tree.contains(node));
                members.insert(header);
                expected.insert((header, members));
            }
        }
        let forest = Forest::new(&graph, &tree);
        let found = forest.loops.iter().map(|extent| {
            let members = &forest.nodes[extent.start as usize..extent.end as usize];
            (members[0], members.iter().copied().collect())
        });
        assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{graph:?}");
    }
}
