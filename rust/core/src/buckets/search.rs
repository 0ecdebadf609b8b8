//! Branch and bound over the relaxation, for free bucket orders and for those of one shape.

use super::costs::Costs;
use super::fixings::Fixings;
use super::relaxation::{Dual, Equation, Model, Relaxation};
use super::{Plan, Solution, local};
use crate::control::Control;
use crate::order::Order;
use crate::random::{self, Rng};

/// The relaxation's scale, as a share of the mean cost: smaller moves the point faster, larger the multipliers.
const SCALE: f64 = 0.3;
/// Rounds of the relaxation between roundings, fixings and the choice to branch.
const WINDOW: usize = 3;
/// A node is split once a window closes less than this share of its gap.
const STALL: f64 = 0.25;
/// The root may stall for this many windows first: its multipliers start cold, and it often closes alone.
const ROOT_PATIENCE: usize = 4;
/// How much a variable that places an item in a bucket is preferred to a pair when branching.
const ANCHOR_MERIT: f64 = 10.0;

pub struct Problem<'a> {
    pub costs: &'a Costs,
    pub plan: Plan<'a>,
    /// Rows that hold the search to the plan. They and `fixings` may use extra items, which cost nothing.
    pub equations: &'a [Equation],
    pub fixings: Fixings,
    pub tolerance: i64,
}

#[derive(Clone)]
struct Node {
    relaxation: Relaxation,
    fixings: Fixings,
    bound: i64,
    /// Stalled windows to sit out before branching.
    patience: usize,
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    model: Model<'a>,
    control: &'a Control<'a>,
    /// All totals are multiples of this.
    step: i64,
    best: Solution,
    dual: Dual,
    random: Rng,
}

/// Improves `start` and its bound until they meet or the job stops. `report` sees the bound and the cost.
pub fn solve(problem: &Problem, start: Solution, control: &Control, report: &dyn Fn(i64, i64)) -> Solution {
    let (n, size) = (problem.costs.n(), problem.fixings.n());
    let padded = Costs::new(size, |i, j| if i < n && j < n { problem.costs.get(i, j) } else { 0 });
    let mean = padded.cells().iter().map(|cost| cost.abs() as f64).sum::<f64>() / (n * n) as f64;
    let model = Model { costs: &padded, equations: problem.equations, scale: (SCALE * mean).max(1e-3) };
    let step = problem.costs.step();
    if control.should_stop() {
        return start;
    }
    let level = |item: usize| if item < n { start.levels[item] } else { (item - n) as u32 };
    let mut x = Vec::with_capacity(size * size);
    (0..size).for_each(|i| x.extend((0..size).map(|j| f64::from(level(i) < level(j)))));
    let relaxation = Relaxation::new(&model, x);
    let mut open = vec![Node {
        relaxation,
        fixings: problem.fixings.clone(),
        bound: start.bound,
        patience: ROOT_PATIENCE,
    }];
    let (dual, random) = (Dual::default(), random::stream(0, 0));
    let mut search = Search { problem, model, control, step, best: start, dual, random };
    // The least bound of the closed nodes, which is below the best cost only within the tolerance.
    let mut closed = i64::MAX;
    while let Some(mut node) = open.pop() {
        let others = open.iter().map(|node| node.bound).fold(closed, i64::min);
        let branch = search.tighten(&mut node, &|bound, cost| report(bound.min(others).min(cost), cost));
        match branch {
            None => closed = closed.min(search.best.cost - problem.tolerance),
            Some(_) if control.should_stop() => {
                closed = others.min(node.bound);
                break;
            }
            Some(variable) => {
                let likely = node.relaxation.x[variable] > 0.5;
                for (mut child, value) in [(node.clone(), !likely), (node, likely)] {
                    child.fixings.set(variable, value);
                    open.push(child);
                }
            }
        }
    }
    search.best.bound = closed.min(search.best.cost).max(search.best.bound);
    search.best
}

impl Search<'_> {
    /// The most that a bucket order may cost and still be worth finding.
    fn target(&self) -> i64 {
        (self.best.cost - self.problem.tolerance - 1).div_euclid(self.step) * self.step
    }

    /// Raises the node's bound until that stalls. Returns a variable to branch on, or `None` if the node holds
    /// nothing within the target.
    fn tighten(&mut self, node: &mut Node, report: &dyn Fn(i64, i64)) -> Option<usize> {
        let mut last_gap = f64::INFINITY;
        loop {
            if node.bound > self.target() || !node.fixings.close(self.control) {
                return None;
            }
            node.relaxation.impose(&node.fixings);
            let mut gap = last_gap;
            for _ in 0..WINDOW {
                if self.control.should_stop() {
                    return Some(0);
                }
                node.relaxation.round(&self.model, &mut self.random, self.control);
                if self.control.is_cancelled() {
                    return Some(0);
                }
                node.relaxation.bound(&self.model, &node.fixings, &mut self.dual);
                let step = i128::from(self.step) << self.dual.shift;
                let bound = -(-self.dual.value).div_euclid(step) * i128::from(self.step);
                node.bound = bound.clamp(node.bound.into(), self.best.cost.into()) as i64;
                report(node.bound, self.best.cost);
                if node.bound > self.target() {
                    return None;
                }
                gap = gap.min(self.room() as f64);
            }
            self.round(&node.relaxation.x);
            let room = self.room();
            for (variable, &reduced) in self.dual.reduced.iter().enumerate() {
                if reduced.abs() > room && node.fixings.values()[variable].is_none() {
                    node.fixings.set(variable, reduced < 0);
                }
            }
            let stalled = gap >= (1.0 - STALL) * last_gap;
            if stalled && node.patience > 0 {
                node.patience -= 1;
            } else if stalled {
                if node.bound > self.target() || !node.fixings.close(self.control) {
                    return None;
                }
                return self.choose(node);
            }
            last_gap = gap;
        }
    }

    /// How far the latest bound may still rise before it passes the target.
    fn room(&self) -> i128 {
        (i128::from(self.target()) << self.dual.shift) - self.dual.value
    }

    /// Tries the bucket order that the point suggests.
    fn round(&mut self, x: &[f64]) {
        let (n, size) = (self.problem.costs.n(), self.model.costs.n());
        let score = |i: usize| (0..n).map(|j| x[i * size + j] - x[j * size + i]).sum::<f64>();
        let order = Order::by_score(&(0..n).map(score).collect::<Vec<_>>());
        let found = local::from_order(self.problem.costs, self.problem.plan, &order, self.control);
        if found.0 < self.best.cost {
            (self.best.cost, self.best.levels) = found;
        }
    }

    /// A free variable that is fractional and carries heavy multipliers. With none free, the node is one
    /// bucket order, which is tried.
    fn choose(&mut self, node: &mut Node) -> Option<usize> {
        node.relaxation.impose(&node.fixings);
        let (x, loads) = (&node.relaxation.x, node.relaxation.loads());
        let (n, size) = (self.problem.costs.n(), self.model.costs.n());
        let favour = |v: usize| if v / size >= n || v % size >= n { ANCHOR_MERIT } else { 1.0 };
        let merit = |v: usize| (x[v] * (1.0 - x[v]) + 1e-6) * (loads[v] + 0.1) * favour(v);
        let free = (0..x.len()).filter(|&variable| node.fixings.values()[variable].is_none());
        let chosen = free.map(|v| (merit(v), v)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, v)| v);
        if chosen.is_none() {
            self.round(x);
            return self.control.should_stop().then_some(0);
        }
        chosen
    }
}
