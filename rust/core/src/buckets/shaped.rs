//! The least distortion for a shape, or for a number of buckets.

use super::costs::{Costs, Levels};
use super::fixings::Fixings;
use super::search::{self, Equation, Problem};
use super::{Plan, Solution, dominance, local, peel, strict};
use crate::control::Control;
use crate::tuning::{ALWAYS_PEEL, MOST_ANCHORED, PEEL_FIRST};

/// Ties the relaxation to a shape through one extra item per bucket, its anchor, which sits in that bucket.
pub(super) fn anchor(n: usize, shape: &[usize], leaders: &[Vec<u32>]) -> (Vec<Equation>, Fixings) {
    let (size, count) = (n + shape.len(), shape.len());
    let before = |i: usize, j: usize| i * size + j;
    let term = |i: usize, j: usize, factor: i32| (before(i, j) as u32, factor);
    let (mut equations, mut fixings) = (Vec::new(), Fixings::new(size));
    for i in 0..n {
        fixings.set(before(i, n), false);
        fixings.set(before(size - 1, i), false);
        leaders[i].iter().for_each(|&leader| fixings.set(before(i, leader as usize), false));
        // An item is after one anchor or before the next.
        for anchor in n + 1..size {
            equations.push((vec![term(anchor - 1, i, 1), term(i, anchor, 1)], 1));
        }
        // The items after it are those of the buckets after it, and likewise before it.
        let weight = |j: usize| if j < n { 1 } else { -(shape[j - n] as i32) };
        equations.push(((0..size).map(|j| term(i, j, weight(j))).collect(), 0));
        equations.push(((0..size).map(|j| term(j, i, weight(j))).collect(), 0));
    }
    for bucket in 1..count {
        fixings.set(before(n + bucket - 1, n + bucket), true);
        let terms = (0..n).map(|i| term(i, n + bucket, 1)).collect();
        equations.push((terms, shape[..bucket].iter().sum::<usize>() as i32));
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
    let (Plan::Shape(shape), true) = (plan, n > ALWAYS_PEEL && n * count <= MOST_ANCHORED) else {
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
