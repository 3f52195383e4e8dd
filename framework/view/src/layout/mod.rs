//! A layered drawing of a graph, in time and space near linear in its size.
//!
//! Nodes never overlap, a loop's box holds exactly its blocks, and no edge crosses a node: edges run
//! straight through layers and bend only in the gaps between them.

mod layers;
mod order;
mod place;
mod route;
#[cfg(test)]
mod tests;

use crate::graph::Graph;
use layers::Layers;
use order::Order;
pub(crate) use route::{Route, Stroke};

const NODE_ROOM: f64 = 9.0;
const LANE_ROOM: f64 = 6.0;
const LOOP_ROOM: f64 = 5.0;
/// The height in which edges bend between two layers.
const GAP: f64 = 28.0;
/// How far an edge that climbs swings out above or below its nodes.
const SWING: f64 = 14.0;
/// The room between a loop's box and its first or last layer.
const LOOP_PADDING: f64 = SWING + 8.0;
/// The room between the bottoms of nested boxes.
const NEST_PADDING: f64 = 7.0;
const MARGIN: f64 = 12.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Rect {
    pub(crate) fn centre(self) -> f64 {
        self.left.midpoint(self.right)
    }
}

/// Where everything is. Nodes and loops are indexed as in the graph.
pub(crate) struct Layout {
    pub(crate) size: Size,
    pub(crate) nodes: Vec<Rect>,
    pub(crate) loops: Vec<Rect>,
    pub(crate) routes: Vec<Route>,
}

/// The heights of one layer: its nodes lie in `top..bottom`, and the boxes of the loops that start
/// or end in it within `ceiling..floor`.
#[derive(Clone, Copy, Default)]
struct Band {
    ceiling: f64,
    top: f64,
    bottom: f64,
    floor: f64,
}

impl Layout {
    pub(crate) fn new(graph: &Graph, sizes: &[Size]) -> Self {
        let layers = Layers::new(graph);
        let order = Order::new(graph, &layers, sizes);
        let mut xs = place::place(&order);
        let width = shift_into_view(&order, &mut xs);
        let paddings = bottom_paddings(graph, &layers);
        let bands = bands(&order, &layers, sizes, &paddings);

        let node = |(node, size): (usize, &Size)| {
            let left = xs[order.of_node[node]] - size.width / 2.0;
            let top = bands[layers.of_node[node]].top;
            Rect { left, top, right: left + size.width, bottom: top + size.height }
        };
        let nodes: Vec<Rect> = sizes.iter().enumerate().map(node).collect();
        let boxed = |(index, &(left, right)): (usize, &(usize, usize))| Rect {
            left: xs[left],
            top: nodes[graph.loops[index].header].top - LOOP_PADDING,
            right: xs[right],
            bottom: bands[layers.loop_bottom[index]].bottom + paddings[index],
        };
        let loops = order.borders.iter().enumerate().map(boxed).collect();
        let band_of: Vec<Band> = layers.of_node.iter().map(|&layer| bands[layer]).collect();
        let routes = route::routes(&order, &xs, &nodes, &band_of);
        let height = bands.last().map_or(0.0, |last| last.floor) + MARGIN;
        Self { size: Size { width, height }, nodes, loops, routes }
    }
}

/// Moves the leftmost item to the margin and each to a whole pixel. Returns the width of it all.
fn shift_into_view(order: &Order, xs: &mut [f64]) -> f64 {
    let extents = || order.items.iter().zip(&*xs).map(|(item, x)| (x - item.reach, x + item.reach));
    let left = extents().map(|(left, _)| left).reduce(f64::min).unwrap_or(0.0);
    let right = extents().map(|(_, right)| right).reduce(f64::max).unwrap_or(0.0);
    for x in xs {
        *x = (*x - left + MARGIN).round();
    }
    (right - left + 2.0 * MARGIN).ceil()
}

/// How far each loop's box reaches below its last layer.
fn bottom_paddings(graph: &Graph, layers: &Layers) -> Vec<f64> {
    let mut paddings = vec![LOOP_PADDING; graph.loops.len()];
    for (index, this) in graph.loops.iter().enumerate().rev() {
        let ends_too = |&outer: &usize| layers.loop_bottom[outer] == layers.loop_bottom[index];
        if let Some(outer) = this.parent.filter(ends_too) {
            paddings[outer] = paddings[outer].max(paddings[index] + NEST_PADDING);
        }
    }
    paddings
}

fn bands(order: &Order, layers: &Layers, sizes: &[Size], paddings: &[f64]) -> Vec<Band> {
    #[derive(Clone, Copy, Default)]
    struct Needs {
        above: f64,
        height: f64,
        below: f64,
    }
    let mut needs = vec![Needs::default(); layers.count()];
    let raise = |need: &mut f64, to: f64| *need = need.max(to);
    for (&layer, size) in layers.of_node.iter().zip(sizes) {
        raise(&mut needs[layer].height, size.height);
    }
    for edge in &order.upward {
        raise(&mut needs[layers.of_node[edge.to]].above, LOOP_PADDING);
        raise(&mut needs[layers.of_node[edge.from]].below, SWING);
    }
    for (&layer, &padding) in layers.loop_bottom.iter().zip(paddings) {
        raise(&mut needs[layer].below, padding);
    }
    let mut ceiling = MARGIN;
    let band = |Needs { above, height, below }| {
        let (top, bottom) = (ceiling + above, ceiling + above + height);
        let band = Band { ceiling, top, bottom, floor: bottom + below };
        ceiling = band.floor + GAP;
        band
    };
    needs.into_iter().map(band).collect()
}
