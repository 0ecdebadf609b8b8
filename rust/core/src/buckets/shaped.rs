//! The least distortion for a shape, or for a number of buckets.

use super::costs::{Costs, Levels};
use super::fixings::Fixings;
use super::relaxation::Equation;
use super::search::{self, Problem};
use super::{Plan, Solution, dominance, local, peel, strict};
use crate::control::Control;

/// Up to this many items, peeling has so few states that it always runs to its end.
const ALWAYS_PEEL: usize = 16;
/// Above that, a shape is peeled for this many steps per triple of items before the relaxation takes over.
/// More settles more shapes early, and delays the others.
const PEEL_FIRST: u64 = 30;
/// The most items times buckets for the relaxation, which holds one equation for each. Beyond, peeling goes on.
const MAX_ANCHORED: usize = 100_000;

/// Ties the relaxation to a shape through one extra item per bucket, its anchor, which sits in that bucket.
pub(super) fn anchor(n: usize, shape: &[usize], leaders: &[Vec<u32>]) -> (Vec<Equation>, Fixings) {
    let (size, count) = (n + shape.len(), shape.len());
    let before = |i: usize, j: usize| i * size + j;
    let (mut equations, mut fixings) = (Vec::new(), Fixings::new(size));
    for i in 0..n {
        fixings.set(before(i, n), false);
        fixings.set(before(size - 1, i), false);
        leaders[i].iter().for_each(|&leader| fixings.set(before(i, leader as usize), false));
        // An item is after one anchor or before the next.
        for anchor in n + 1..size {
            equations
                .push(Equation { terms: vec![(before(anchor - 1, i), 1), (before(i, anchor), 1)], total: 1 });
        }
        // The items after it are those of the buckets after it, and likewise before it.
        let weight = |j: usize| if j < n { 1 } else { -(shape[j - n] as i64) };
        equations.push(Equation { terms: (0..size).map(|j| (before(i, j), weight(j))).collect(), total: 0 });
        equations.push(Equation { terms: (0..size).map(|j| (before(j, i), weight(j))).collect(), total: 0 });
    }
    for bucket in 1..count {
        fixings.set(before(n + bucket - 1, n + bucket), true);
        let terms = (0..n).map(|i| (before(i, n + bucket), 1)).collect();
        equations.push(Equation { terms, total: shape[..bucket].iter().sum::<usize>() as i64 });
    }
    (equations, fixings)
}

/// `costs` has its items in Borda order.
fn solve_sorted(costs: &Costs, plan: Plan, tolerance: i64, control: &Control) -> Solution {
    let n = costs.n();
    let (cost, levels) = local::from_order(costs, plan, &(0..n as u32).collect::<Vec<_>>(), control);
    let count = levels.count();
    // The best cut of the Borda order is optimal for two buckets, and whenever all pairs are dominated.
    if count <= 2 || cost == 0 {
        return Solution { levels, cost, bound: cost };
    }
    let leaders = dominance::leaders(costs, control);
    if leaders.iter().enumerate().all(|(item, leaders)| leaders.len() == item) && !control.should_stop() {
        return Solution { levels, cost, bound: cost };
    }
    let start = Solution { levels, cost, bound: 0 };
    if control.is_cancelled() {
        return start;
    }
    let (Plan::Shape(shape), true) = (plan, n > ALWAYS_PEEL && n * count <= MAX_ANCHORED) else {
        return peel::solve(costs, plan, &leaders, start, u64::MAX, control);
    };
    let best = peel::solve(costs, plan, &leaders, start, PEEL_FIRST * (n as u64).pow(3), control);
    if best.cost == best.bound || control.should_stop() {
        return best;
    }
    let (equations, fixings) = anchor(n, shape, &leaders);
    let problem = Problem { costs, plan, equations: &equations, fixings, tolerance };
    search::solve(&problem, best, control, &|bound, cost| control.report(bound, cost))
}

pub fn solve(costs: &Costs, plan: Plan, tolerance: i64, control: &Control) -> Solution {
    let count = match plan {
        Plan::Shape(shape) => shape.len(),
        Plan::Count(count) => count,
        Plan::Free => 1,
    };
    if count == costs.n() {
        return strict(costs, tolerance, control);
    }
    let order = costs.borda();
    let best = solve_sorted(&costs.select(&order), plan, tolerance, control);
    Solution {
        levels: Levels(order.ranks().iter().map(|&place| best.levels[place as usize]).collect()),
        ..best
    }
}
