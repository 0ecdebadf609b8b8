//! One search of a whole table, under rules, which can be paused, written down and shared out.
//!
//! Components, twins and the subset solver assume that every order is allowed, so it uses none of them.

use super::dense::{self, Triangles};
use super::feasible::{self, Feasible, Rule, Walk};
use super::proof;
use crate::control::Control;
use crate::margins::{Margins, Source};
use crate::order::Order;
use crate::search::{Decision, Effort, Goal, Search};
use crate::tuning::FIRST_PENALTY;

/// A node that is still to be searched: pairs of items whose first goes first, and a bound on its excess. The
/// lines of the rules are numbered after all items, from the top.
pub type Open = (Vec<[u32; 2]>, i64);

pub struct Tree {
    /// The items and lines, in the order along which the search numbers them.
    names: Vec<u32>,
    n_items: usize,
    unit: i64,
    /// Only orders of a smaller excess, in `unit`s, count as found.
    ceiling: i64,
    search: Search<Triangles>,
    /// The nodes that replace the root's children, once it has branched and so left a start for them.
    pending: Option<Vec<(Vec<Decision>, i64)>>,
}

impl Tree {
    /// A search of the orders of `start` that meet the rules and have an excess below `cutoff`. If `start` is one,
    /// it stays the answer unless another is better. `None` if the rules' precedences form a cycle.
    pub fn new(
        source: &impl Source,
        start: &[u32],
        rules: &[Rule],
        cutoff: Option<i64>,
        goal: Goal,
        control: &Control,
    ) -> Option<Tree> {
        let (own, n_items, n) = (source.select(start), source.n(), start.len());
        let total: i64 = (0..n).flat_map(|i| own.row(i)).map(|margin| margin.max(&0)).sum();
        let rules = Vec::from_iter(rules.iter().map(|rule| rule.along(start)));
        let prices = vec![FIRST_PENALTY * (total as f64 / (n * n) as f64).max(1.0); rules.len()];
        let mut walk = Walk::new(&own, &rules, Order::identity(n).0, prices.clone());
        if !rules.is_empty() {
            walk.settle(control);
        }
        let (mut order, prices) = match walk.best {
            Some((order, _)) => (order, walk.prices),
            None => (Order::identity(n).0, prices),
        };
        let allowed = rules.iter().all(|rule| (rule.least..=rule.most).contains(&rule.count(&order)));
        for (line, top) in feasible::tops(&rules).into_iter().enumerate().rev() {
            order.insert(top, (n + line) as u32);
        }
        let margin = |i: usize, j: usize| {
            let (i, j) = (order[i] as usize, order[j] as usize);
            if i.max(j) < n { own.get(i, j) } else { 0 }
        };
        let mut margins = Margins::from_pairs(order.len(), margin);
        let unit = margins.reduce();
        let ceiling = cutoff
            .map_or(total / unit + 1 + goal.slack / unit, |cutoff| (cutoff + unit - 1).div_euclid(unit));
        let set = match rules.is_empty() && cutoff.is_none() {
            true => None,
            false => Some(Feasible::new(
                order.len(),
                rules.iter().map(|rule| rule.along(&order)).collect(),
                prices,
            )?),
        };
        let mut search = dense::search(margins, set, Goal { slack: goal.slack / unit, ..goal });
        search.incumbent.1 = if allowed { search.incumbent.1.min(ceiling) } else { ceiling };
        let name =
            |&at: &u32| start.get(at as usize).copied().unwrap_or_else(|| at - n as u32 + n_items as u32);
        Some(Tree { names: order.iter().map(name).collect(), n_items, unit, ceiling, search, pending: None })
    }

    /// Searches only these nodes. False if one names something that is not here.
    pub fn restrict(&mut self, nodes: &[Open]) -> bool {
        let position = foldhash::HashMap::from_iter(self.names.iter().copied().zip(0_u32..));
        let decision = |pair: &[u32; 2]| {
            let (first, second) = (*position.get(&pair[0])?, *position.get(&pair[1])?);
            (first != second)
                .then(|| (dense::name_of([first.min(second), first.max(second)]), first > second))
        };
        let node = |(pairs, bound): &Open| {
            Some((pairs.iter().map(decision).collect::<Option<_>>()?, bound / self.unit))
        };
        self.pending = nodes.iter().map(node).collect();
        self.pending.is_some()
    }

    /// What is left to search.
    pub fn open(&self) -> Vec<Open> {
        let pair = |&(name, reversed): &Decision| {
            let [i, j] = dense::pair_named(name).map(|at| self.names[usize::from(at)]);
            if reversed { [j, i] } else { [i, j] }
        };
        let node =
            |decisions: &[Decision], bound: i64| (decisions.iter().map(pair).collect(), bound * self.unit);
        match self.pending.as_ref().filter(|_| !self.search.is_done()) {
            Some(nodes) => nodes.iter().map(|own| node(&own.0, own.1.max(self.search.bound()))).collect(),
            None => self.search.queue.nodes().map(|own| node(&own.decisions, own.bound)).collect(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.search.is_done() || self.pending.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn epoch(&mut self, control: &Control) {
        self.search.epoch(control);
        if self.search.effort.nodes > 1
            && let Some(nodes) = self.pending.take()
        {
            self.search.replace_open(nodes);
        }
    }

    /// Limits the memory of the open nodes, and so their number: the search goes deep sooner.
    pub fn set_room(&mut self, room: usize) {
        self.search.queue.room = room;
    }

    /// The best order found, and its excess.
    pub fn best(&self) -> Option<(Vec<u32>, i64)> {
        let (order, excess) = &self.search.incumbent;
        let items = order.of(&self.names).into_iter().filter(|&item| (item as usize) < self.n_items);
        (*excess < self.ceiling).then(|| (items.collect(), excess * self.unit))
    }

    /// No order of the open nodes has a smaller excess, unless it is no better than the best.
    pub fn bound(&self) -> i64 {
        let saved =
            self.pending.iter().flat_map(|nodes| nodes.iter().map(|node| node.1).min().or(Some(i64::MAX)));
        self.unit * saved.map(|bound| bound.min(self.search.incumbent.1)).fold(self.search.bound(), i64::max)
    }

    pub fn effort(&self) -> Effort {
        self.search.effort
    }

    /// `None` unless a certified search is done.
    pub fn proof(&mut self) -> Option<proof::Part> {
        let steps = self.search.proof()?.into_iter().map(dense::certify).collect();
        Some(proof::Part { items: self.names.clone(), steps })
    }
}
