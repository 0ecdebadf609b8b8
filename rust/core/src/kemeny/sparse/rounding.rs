//! Orders from a preference among the arcs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Node;
use super::exchange::Exchanger;
use super::moves::{self, Mover};
use crate::graph::{Arc, Graph};
use crate::order::Order;
use crate::tuning::{CHECK_ROWS, KEEPING_WORK, ROUNDING_NOISE};

/// An order that keeps the arcs of large `firmness`: it always takes next the item with the least share of
/// that entering it. So it goes against no firm arc if those have no cycle.
pub fn greedy(graph: &Graph, firmness: impl Fn(usize) -> f64) -> Order {
    /// Whole numbers, so that a sum returns to exactly 0.
    const RANGE: f64 = (1u64 << 32) as f64;
    let top = graph.arcs().iter().map(|arc| arc.weight).max().unwrap_or(1) as f64;
    let size = |(arc, own): (usize, &Arc)| (firmness(arc) * own.weight as f64 / top * RANGE).ceil() as i64;
    let sizes = Vec::from_iter(graph.arcs().iter().enumerate().map(size));
    let mut sums = vec![[0; 2]; graph.n()];
    for (arc, size) in graph.arcs().iter().zip(&sizes) {
        sums[arc.head as usize][0] += size;
        sums[arc.tail as usize][1] += size;
    }
    let key = |[entering, leaving]: [i64; 2], item: u32| {
        Reverse(
            u64::from((entering as f32 / (entering + leaving + 1) as f32).to_bits()) << 32 | u64::from(item),
        )
    };
    let mut queue = BinaryHeap::from_iter(sums.iter().zip(0..).map(|(&sums, item)| key(sums, item)));
    let (mut order, mut placed) = (Vec::with_capacity(graph.n()), vec![false; graph.n()]);
    while let Some(entry) = queue.pop() {
        let item = entry.0 as u32;
        if placed[item as usize] || entry != key(sums[item as usize], item) {
            continue;
        }
        placed[item as usize] = true;
        order.push(item);
        for link in graph.links(item).iter().filter(|link| !placed[link.other as usize]) {
            sums[link.other as usize][usize::from(link.margin < 0)] -= sizes[link.arc as usize];
            queue.push(key(sums[link.other as usize], link.other));
        }
    }
    Order(order)
}

impl Node<'_> {
    /// Keeps the arcs in order of rising `z`, the heavier first among equals, unless they close a cycle.
    pub(super) fn rounded(&mut self) -> (Order, i64) {
        /// Far below any `z` that counts as fractional.
        const TIE: f64 = 1e-3;
        let (graph, z, mean) = (&self.problem.graph, &self.lp.z, self.problem.mean);
        let key = |(arc, own): (usize, &Arc)| {
            let doubt =
                z[arc] * (1.0 + ROUNDING_NOISE * self.rng.f64()) + TIE * mean / (mean + own.weight as f64);
            u64::from((doubt as f32).to_bits()) << 32 | arc as u64
        };
        let mut keys = Vec::from_iter(graph.arcs().iter().enumerate().map(key));
        keys.sort_unstable();
        let mut exchanger =
            Exchanger::new(graph, greedy(graph, |arc| (1.0 - z[arc]) * (1.0 - z[arc])), false);
        let mut budget = KEEPING_WORK * z.len() as u64;
        for (count, arc) in keys.iter().map(|&key| key as u32).enumerate() {
            if self.control.stops_at(count, CHECK_ROWS) {
                budget = 0;
            }
            exchanger.counts[arc as usize] =
                !exchanger.reverses(arc) || (exchanger.work < budget && exchanger.turn(arc, 0, 1).is_some());
        }
        let mut mover = Mover::new(graph, &exchanger.order);
        mover.descend(self.rng, self.control);
        self.work += exchanger.work + mover.work + 2 * moves::sweep_work(graph);
        (mover.order(), mover.excess)
    }
}
