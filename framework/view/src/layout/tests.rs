use super::{Layout, Rect, Size, Stroke};
use crate::graph::Graph;

fn lay_out(successors: Vec<Vec<usize>>, mut size: impl FnMut() -> Size) -> (Graph, Layout) {
    let sizes: Vec<Size> = successors.iter().map(|_| size()).collect();
    let graph = Graph::new(successors.into_iter().map(|edges| (String::new(), edges)));
    let layout = Layout::new(&graph, &sizes);
    (graph, layout)
}

fn overlap(one: Rect, other: Rect) -> bool {
    one.left < other.right
        && other.left < one.right
        && one.top < other.bottom
        && other.top < one.bottom
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.left < inner.left
        && inner.right < outer.right
        && outer.top < inner.top
        && inner.bottom < outer.bottom
}

fn check_boxes(graph: &Graph, Layout { size, nodes, loops, .. }: &Layout) {
    let picture = Rect { left: 0.0, top: 0.0, right: size.width, bottom: size.height };
    assert!(nodes.iter().chain(loops).all(|&rect| encloses(picture, rect)));
    for (node, &rect) in nodes.iter().enumerate() {
        assert!(!nodes[..node].iter().any(|&other| overlap(rect, other)));
        for (index, &outer) in loops.iter().enumerate() {
            assert_eq!(encloses(outer, rect), graph.loop_contains(index, node));
            assert_eq!(overlap(outer, rect), graph.loop_contains(index, node));
        }
    }
    for (index, this) in graph.loops.iter().enumerate() {
        assert!(this.parent.is_none_or(|outer| encloses(loops[outer], loops[index])));
    }
}

fn check_edges(graph: &Graph, layout: &Layout) {
    let mut drawn: Vec<_> = layout.routes.iter().map(|route| (route.from, route.to)).collect();
    let mut edges: Vec<_> = graph.edges().collect();
    drawn.sort_unstable();
    edges.sort_unstable();
    assert_eq!(drawn, edges);
    for route in &layout.routes {
        assert!(!(route.climbs && graph.is_forward(route.from, route.to)));
        let (mut x, mut y) = route.start;
        for &stroke in &route.strokes {
            let (next_x, next_y, far) = match stroke {
                Stroke::Straight { y } => (x, y, y),
                Stroke::Bend { x, y } => (x, y, y),
                Stroke::Turn { x, depth } => (x, y, y + depth),
            };
            let (left, right) = (x.min(next_x), x.max(next_x));
            let swept = Rect { left, top: y.min(far), right, bottom: y.max(far) };
            assert!(!layout.nodes.iter().any(|&node| overlap(node, swept)));
            (x, y) = (next_x, next_y);
        }
        let target = layout.nodes[route.to];
        assert!(y == target.top && target.left < x && x < target.right);
    }
}

#[test]
fn random_graphs_are_drawn_without_overlap() {
    let mut loops = 0;
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..30);
        let edges = |from: usize| -> Vec<usize> {
            let degree = random.choice([0, 1, 1, 1, 2, 2, 2, 2, 4]).unwrap();
            let target = |_| match random.u8(..4) {
                0 => random.usize(..count),
                _ => (from + random.usize(1..4)).min(count - 1),
            };
            (0..degree).map(target).collect()
        };
        let successors = (0..count).map(edges).collect();
        let (graph, layout) = lay_out(successors, || Size {
            width: f64::from(random.u8(26..) as u16 * 2),
            height: f64::from(random.u8(24..90)),
        });
        check_boxes(&graph, &layout);
        check_edges(&graph, &layout);
        loops += graph.loops.len();
    }
    assert!(loops > 400, "only {loops} loops were drawn");
}

#[test]
fn deep_nests_with_long_exits_take_few_strokes() {
    let depth = 5000;
    let header = |at: usize| vec![at + 1, 2 * depth];
    let latch = |at: usize| vec![2 * depth - 1 - at, at + 1];
    let successors = (0..depth).map(header).chain((depth..2 * depth).map(latch)).chain([vec![]]);
    let (graph, layout) = lay_out(successors.collect(), || Size { width: 60.0, height: 24.0 });
    assert_eq!(graph.loops.last().map(|innermost| innermost.depth), Some(depth));
    assert!(layout.routes.iter().all(|route| route.strokes.len() <= 5));
    assert!(layout.nodes[2 * depth].top > layout.loops[0].bottom);
}
