//! The open nodes, within a budget of memory.
//!
//! The lowest go first until they fill it, and then the deepest, which frees memory. A share of the work still
//! goes to the lowest, so that the bound keeps rising. Nodes that find no room are parked with their decisions alone.

use std::collections::BTreeMap;

use super::Relaxation;
use super::node::Node;
use crate::tuning::*;

pub struct Queue<R: Relaxation> {
    pub room: usize,
    open: Vec<Node<R>>,
    /// By their bounds.
    parked: BTreeMap<(i64, u64), Node<R>>,
    /// The work that is due to the lowest nodes.
    credit: i64,
    /// How many nodes at the front of the last batch were taken for that.
    raising: usize,
}

impl<R: Relaxation> Queue<R> {
    pub fn new(root: Node<R>) -> Self {
        Queue { room: ROOM, open: vec![root], parked: BTreeMap::new(), credit: 0, raising: 0 }
    }

    pub fn push(&mut self, node: Node<R>) {
        self.open.push(node);
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node<R>> {
        self.open.iter().chain(self.parked.values())
    }

    /// Drops all nodes, for these, which have no warm start.
    pub fn replace(&mut self, nodes: impl Iterator<Item = Node<R>>) {
        self.open.clear();
        self.parked = nodes.map(|node| ((node.bound, node.id), node)).collect();
    }

    /// `None` if no node is left.
    pub fn bound(&self) -> Option<i64> {
        self.open.iter().chain(self.parked.values().next()).map(|node| node.bound).min()
    }

    /// Drops the nodes whose bounds reach `cutoff`, and returns their number.
    pub fn prune(&mut self, cutoff: i64) -> usize {
        let before = self.open.len();
        self.open.retain(|node| node.bound < cutoff);
        before - self.open.len() + self.parked.split_off(&(cutoff, 0)).len()
    }

    fn pop_lowest(&mut self) -> Option<Node<R>> {
        let lowest = (0..self.open.len()).min_by_key(|&index| (self.open[index].bound, self.open[index].id));
        let parked = self.parked.keys().next();
        match lowest.filter(|&index| parked.is_none_or(|parked| self.open[index].bound <= parked.0)) {
            Some(index) => Some(self.open.remove(index)),
            None => self.parked.pop_first().map(|(_, node)| node),
        }
    }

    pub fn next_batch(&mut self) -> Vec<Node<R>> {
        let mut held: usize = self.open.iter().map(Node::size).sum();
        let count = (self.room / BATCHES_IN_ROOM * self.open.len() / held.max(1)).clamp(2, BATCH);
        let full = held > self.room || !self.parked.is_empty();
        if !full || self.parked.len() >= MOST_PARKED {
            self.credit = 0;
        }
        let due = if self.credit > 0 { count.div_ceil(RAISE_SHARE as usize) } else { 0 };
        let mut batch = Vec::from_iter((0..due).map_while(|_| self.pop_lowest()));
        self.raising = batch.len();
        let depth = |node: &Node<R>| if full { node.decisions.len() } else { 0 };
        self.open.sort_by(|a, b| depth(a).cmp(&depth(b)).then(b.estimate.total_cmp(&a.estimate)));
        while batch.len() < count
            && let Some(node) = self.open.pop().or_else(|| self.parked.pop_last().map(|(_, node)| node))
        {
            batch.push(node);
        }
        let evicts = |node: &&Node<R>| {
            let over = held > EVICT * self.room;
            held -= node.size();
            over
        };
        for node in self.open.drain(..self.open.iter().take_while(evicts).count()) {
            self.parked.insert((node.bound, node.id), Node { warm: None, ..node });
        }
        batch
    }

    /// Takes note of the work of the last batch's node at `index`.
    pub fn charge(&mut self, index: usize, work: u64) {
        self.credit += work as i64 / RAISE_SHARE - if index < self.raising { work as i64 } else { 0 };
    }
}
