//! Bucket orders: rankings with ties, and the exact searches over them.

pub mod batch;
pub mod costs;
mod dominance;
pub mod extremes;
mod fixings;
pub mod frontier;
mod local;
mod peel;
mod search;
pub mod shaped;
mod subsets;
#[cfg(test)]
mod tests;
pub mod tiers;
mod triangles;

use crate::control::Control;
use crate::kemeny;
use crate::margins::Margins;
use costs::{Costs, Levels};

/// The most items that a search takes. Its relaxation has a variable for every ordered pair.
pub const MAX_ITEMS: usize = 2000;

/// Which bucket orders compete.
#[derive(Clone, Copy, Debug)]
pub enum Plan<'a> {
    /// All of them.
    Free,
    /// Those whose buckets have these sizes.
    Shape(&'a [usize]),
    /// Those with this many buckets.
    Count(usize),
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub levels: Levels,
    pub cost: i64,
    /// No bucket order of the plan costs less.
    pub bound: i64,
}

impl Solution {
    fn proved(costs: &Costs, levels: Levels) -> Solution {
        let cost = costs.total(&levels);
        Solution { levels, cost, bound: cost }
    }
}

/// The best bucket order found before `control` stops the search or the bound comes within `tolerance`, and
/// whether it is the only one of its cost, if that is known.
///
/// Unless the plan is `Free`, costs must be non-negative and `cost(i, j) + cost(j, i)` the same for all pairs.
pub fn solve(costs: &Costs, plan: Plan, tolerance: i64, control: &Control) -> (Solution, Option<bool>) {
    if costs.n() <= subsets::MAX_ITEMS {
        let (levels, unique) = subsets::solve(costs, plan, tolerance);
        return (Solution::proved(costs, levels), Some(unique));
    }
    let best = match plan {
        Plan::Free => tiers::solve(costs, tolerance, control),
        _ => shaped::solve(costs, plan, tolerance, control),
    };
    let tied = best.cost - best.bound <= tolerance
        && local::has_equal_neighbour(costs, plan, &best.levels, tolerance);
    (best, tied.then_some(false))
}

/// The best order with no ties, which is a Kemeny problem.
fn strict(costs: &Costs, tolerance: i64, control: &Control) -> Solution {
    let margins = Margins::from_pairs(costs.n(), |i, j| costs.get(j, i) - costs.get(i, j));
    let options = kemeny::Options { tolerance, ..Default::default() };
    let best = kemeny::solve(&margins, &options, &control.inner(control.threads()));
    let levels = Levels(best.order.ranks().0);
    let cost = costs.total(&levels);
    Solution { levels, cost, bound: cost - best.excess + best.bound }
}
