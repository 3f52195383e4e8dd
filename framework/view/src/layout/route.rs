//! The path of each edge, from the bottom of one node to the top of another.

use super::order::{Connection, Order};
use super::{Band, GAP, Rect, SWING};

const PORT_SPACING: f64 = 12.0;
/// How far from a node's right side an edge that climbs leaves or arrives.
const CORNER_PORT: f64 = 9.0;

/// One piece of a path, by the point where it ends.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stroke {
    /// Straight up or down.
    Straight { y: f64 },
    /// An S that leaves and arrives downwards.
    Bend { x: f64, y: f64 },
    /// A U that swings out by `depth` (upwards if negative), and ends at the height where it began.
    Turn { x: f64, depth: f64 },
}

pub(crate) struct Route {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) climbs: bool,
    pub(crate) start: (f64, f64),
    pub(crate) strokes: Vec<Stroke>,
}

/// `bands` holds the band of each node's layer.
pub(super) fn routes(order: &Order, xs: &[f64], nodes: &[Rect], bands: &[Band]) -> Vec<Route> {
    let via = |edge: &Connection, node: usize| edge.lane.map_or(nodes[node].centre(), |at| xs[at]);
    let exits = ports(nodes, order.downward.iter().map(|edge| (edge.from, via(edge, edge.to))));
    let entries = ports(nodes, order.downward.iter().map(|edge| (edge.to, via(edge, edge.from))));

    let down = |(index, &Connection { from, to, lane }): (usize, &Connection)| {
        let mut strokes = vec![Stroke::Straight { y: bands[from].floor }];
        if let Some(lane) = lane {
            strokes.push(Stroke::Bend { x: xs[lane], y: bands[from].floor + GAP });
            strokes.push(Stroke::Straight { y: bands[to].ceiling - GAP });
        }
        strokes.push(Stroke::Bend { x: entries[index], y: bands[to].ceiling });
        strokes.push(Stroke::Straight { y: nodes[to].top });
        Route { from, to, climbs: false, start: (exits[index], nodes[from].bottom), strokes }
    };
    let up = |edge @ &Connection { from, to, .. }: &Connection| {
        let strokes = vec![
            Stroke::Straight { y: bands[from].bottom },
            Stroke::Turn { x: via(edge, to), depth: SWING },
            Stroke::Straight { y: nodes[to].top },
            Stroke::Turn { x: nodes[to].right - CORNER_PORT, depth: -SWING },
        ];
        let start = (nodes[from].right - CORNER_PORT, nodes[from].bottom);
        Route { from, to, climbs: true, start, strokes }
    };
    order.downward.iter().enumerate().map(down).chain(order.upward.iter().map(up)).collect()
}

/// Spreads the edges along one side of each node, in the order of where they head. Takes each
/// edge's node and heading, and returns each edge's x.
fn ports(nodes: &[Rect], edges: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
    let mut edges: Vec<(usize, (usize, f64))> = edges.enumerate().collect();
    edges.sort_by(|(_, one), (_, other)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    let mut xs = vec![0.0; edges.len()];
    for group in edges.chunk_by(|(_, one), (_, other)| one.0 == other.0) {
        let (rect, count) = (nodes[group[0].1.0], group.len() as f64);
        let spacing = PORT_SPACING.min((rect.right - rect.left - 2.0 * CORNER_PORT) / count);
        for (position, &(edge, _)) in group.iter().enumerate() {
            xs[edge] = rect.centre() + (position as f64 - (count - 1.0) / 2.0) * spacing;
        }
    }
    xs
}
