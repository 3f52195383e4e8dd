//! Gives each item its x.
//!
//! Invariant: of two items that share a layer, the earlier in the order stays to the left, at least
//! their reaches away. The mean of two placements that obey this obeys it too, so each round pushes
//! the wished-for places apart to the right, then to the left, and takes the mean.

use std::collections::BTreeMap;

use super::order::{Item, Order, Pull};

const ROUNDS: usize = 48;

/// The centre of each item.
pub(super) fn place(order: &Order) -> Vec<f64> {
    let placer = Placer::new(order);
    let mut xs = placer.separate(&vec![0.0; order.items.len()]);
    for _ in 0..ROUNDS {
        xs = placer.separate(&placer.wishes(&xs));
    }
    placer.straighten(&mut xs);
    placer.hug(&mut xs);
    xs
}

/// An item's neighbours: those that it touches in some layer, and those that edges link it to.
#[derive(Clone, Default)]
struct Around {
    left: Vec<usize>,
    right: Vec<usize>,
    above: Vec<usize>,
    below: Vec<usize>,
}

struct Placer<'a> {
    items: &'a [Item],
    around: Vec<Around>,
    top_down: Vec<usize>,
}

impl<'a> Placer<'a> {
    fn new(order: &'a Order) -> Self {
        let items = &order.items;
        let mut around = vec![Around::default(); items.len()];
        for (left, right) in touching(items) {
            around[left].right.push(right);
            around[right].left.push(left);
        }
        for edge in &order.downward {
            let mut upper = order.of_node[edge.from];
            for lower in edge.lane.into_iter().chain([order.of_node[edge.to]]) {
                around[upper].below.push(lower);
                around[lower].above.push(upper);
                upper = lower;
            }
        }
        let mut top_down: Vec<usize> = (0..items.len()).collect();
        top_down.sort_by_key(|&item| items[item].layers.start());
        Self { items, around, top_down }
    }

    fn least(&self, item: usize, xs: &[f64]) -> f64 {
        let edges = self.around[item].left.iter().map(|&other| xs[other] + self.items[other].reach);
        edges.fold(f64::NEG_INFINITY, f64::max) + self.items[item].reach
    }

    fn most(&self, item: usize, xs: &[f64]) -> f64 {
        let edges =
            self.around[item].right.iter().map(|&other| xs[other] - self.items[other].reach);
        edges.fold(f64::INFINITY, f64::min) - self.items[item].reach
    }

    fn separate(&self, wishes: &[f64]) -> Vec<f64> {
        let (mut rightwards, mut leftwards) = (wishes.to_vec(), wishes.to_vec());
        for item in 0..wishes.len() {
            rightwards[item] = wishes[item].max(self.least(item, &rightwards));
        }
        for item in (0..wishes.len()).rev() {
            leftwards[item] = wishes[item].min(self.most(item, &leftwards));
        }
        leftwards.into_iter().zip(rightwards).map(|(left, right)| left.midpoint(right)).collect()
    }

    /// The item before `item`, if each is the other's only link that way.
    fn chained_to(&self, item: usize) -> Option<usize> {
        let &[upper] = self.around[item].above.as_slice() else { return None };
        (self.around[upper].below.len() == 1).then_some(upper)
    }

    /// Each item wishes to be between what is above and below it, and a chain to move as one.
    fn wishes(&self, xs: &[f64]) -> Vec<f64> {
        let mut wishes = xs.to_vec();
        for &item in &self.top_down {
            let Around { above, below, .. } = &self.around[item];
            let above = self.chained_to(item).map(|upper| wishes[upper]).or(mean(above, xs));
            wishes[item] = match (above, mean(below, xs)) {
                (Some(above), Some(below)) => above.midpoint(below),
                (above, below) => above.or(below).unwrap_or(xs[item]).midpoint(xs[item]),
            };
        }
        self.hug(&mut wishes);
        wishes
    }

    /// Draws loops' borders, and the lanes that climb, tight around what they enclose.
    fn hug(&self, xs: &mut [f64]) {
        for item in (0..xs.len()).filter(|&item| self.items[item].pull == Pull::Left) {
            xs[item] = self.least(item, xs);
        }
        for item in (0..xs.len()).rev().filter(|&item| self.items[item].pull == Pull::Right) {
            xs[item] = self.most(item, xs);
        }
    }

    /// Lines up each chain where there is room: first downwards, and then upwards.
    fn straighten(&self, xs: &mut [f64]) {
        let links =
            || self.top_down.iter().filter_map(|&item| Some((self.chained_to(item)?, item)));
        for (leader, item) in links().chain(links().rev().map(|(upper, lower)| (lower, upper))) {
            xs[item] = xs[leader].max(self.least(item, xs)).min(self.most(item, xs));
        }
    }
}

fn mean(items: &[usize], xs: &[f64]) -> Option<f64> {
    let sum: f64 = items.iter().map(|&item| xs[item]).sum();
    (!items.is_empty()).then(|| sum / items.len() as f64)
}

/// The pairs of items that are side by side in some layer. Each item paints over the runs of layers
/// that earlier items hold, and splits at most two, so the pairs are linear in number.
fn touching(items: &[Item]) -> Vec<(usize, usize)> {
    let mut runs: BTreeMap<usize, Option<usize>> = BTreeMap::from([(0, None)]);
    let mut pairs = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let (start, end) = (*item.layers.start(), item.layers.end() + 1);
        for cut in [start, end] {
            let holder = runs.range(..=cut).next_back().and_then(|(_, &holder)| holder);
            runs.insert(cut, holder);
        }
        let covered = runs.extract_if(start..end, |_, _| true);
        pairs.extend(covered.filter_map(|(_, holder)| Some((holder?, index))));
        runs.insert(start, Some(index));
    }
    pairs
}
