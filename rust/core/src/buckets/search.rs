//! The relaxation of bucket orders, free or of one shape.
//!
//! Variable `i * n + j` is 1 when `i` is strictly before `j`. Every row of the definition is a triangle:
//! `x_ij + x_jk - x_ik` lies in [0, 1], which for `k = i` says that a pair has at most one direction.

use super::costs::{Costs, Levels};
use super::fixings::Fixings;
use super::{Plan, Solution, local, triangles};
use crate::control::Control;
use crate::order::Order;
use crate::search::lp::{Kind, Program, Term};
use crate::search::thirds::WIDTH;
use crate::search::{Active, Candidate, Decision, Goal, Relaxation, Search};
use crate::tuning::*;

/// `Σ factor · variable = total`.
pub type Equation = (Vec<Term>, i32);

pub struct Problem<'a> {
    pub costs: &'a Costs,
    pub plan: Plan<'a>,
    /// Rows that hold the search to the plan. They and `fixings` may use extra items, which cost nothing.
    pub equations: &'a [Equation],
    pub fixings: Fixings,
    pub tolerance: i64,
}

/// The search counts costs above `floor`, in multiples of `unit`.
pub struct Buckets<'a> {
    problem: &'a Problem<'a>,
    start: &'a Levels,
    floor: i64,
    unit: i64,
}

/// Improves `start` and its bound until they meet or the job stops. `report` sees the bound and the cost.
pub fn solve(problem: &Problem, start: Solution, control: &Control, report: &dyn Fn(i64, i64)) -> Solution {
    let (floor, unit) = (problem.costs.floor(), problem.costs.step());
    let buckets = Buckets { problem, start: &start.levels, floor, unit };
    let goal = Goal { slack: problem.tolerance / unit, ..Goal::default() };
    let mut search = Search::new(buckets, (start.levels.clone(), (start.cost - floor) / unit), goal);
    loop {
        let (bound, cost) =
            (start.bound.max(floor + search.bound() * unit), floor + search.incumbent.1 * unit);
        report(bound, cost);
        if cost - bound <= problem.tolerance || control.should_stop() {
            return Solution { levels: search.incumbent.0, cost, bound };
        }
        search.epoch(control);
    }
}

impl Relaxation for Buckets<'_> {
    type Solution = Levels;
    type State = Fixings;
    type Space = ();

    fn schedule(&self, cold: bool) -> Schedule {
        match (cold, self.problem.equations) {
            (false, _) => WARM,
            (true, []) => COLD,
            (true, _) => COLD_ANCHORED,
        }
    }

    fn root(&self) -> (Program, Fixings) {
        let Problem { costs, equations, fixings, .. } = self.problem;
        let (n, size, mut lp, mut total) = (costs.n(), fixings.n(), Program::default(), 0.0);
        let level = |item: usize| if item < n { self.start[item] } else { (item - n) as u32 };
        for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
            let cost = if i < n && j < n { costs.get(i, j) / self.unit } else { 0 };
            let var = lp.push_variable(cost);
            lp.z[var as usize] = f64::from(level(i) < level(j));
            total += cost.abs() as f64;
        }
        (lp.base, lp.scale) = (-self.floor / self.unit, BUCKET_SCALE * total.max(1.0) / (n * n) as f64);
        equations.iter().for_each(|(terms, total)| lp.push_row(terms, Kind::Equal, *total, 0.0, None));
        (lp, fixings.clone())
    }

    fn fix(node: &mut Active<Self>, decisions: &[Decision]) -> bool {
        decisions.iter().for_each(|&(var, value)| node.state.set(var as usize, value));
        let consistent = node.state.close(node.control);
        for (var, value) in node.state.values().iter().enumerate() {
            value.inspect(|&value| node.lp.fix(var, value));
        }
        consistent
    }

    fn separate(node: &mut Active<Self>, _: &Schedule) {
        triangles::add_violated(&mut node.lp, node.state.n(), node.rng, node.control);
        node.work += (node.state.n().pow(3) / WIDTH) as u64;
    }

    fn round(node: &mut Active<Self>) -> Candidate<Self> {
        let Buckets { problem: &Problem { costs, plan, .. }, floor, unit, .. } = *node.problem;
        let (n, size, x) = (costs.n(), node.state.n(), &node.lp.z);
        let score = |i: usize| (0..n).map(|j| x[i * size + j] - x[j * size + i]).sum::<f64>();
        let order = Order::by_score(&(0..n).map(score).collect::<Vec<_>>());
        let (cost, levels) = local::from_order(costs, plan, &order, node.control);
        (levels, (cost - floor) / unit)
    }

    fn merit(node: &Active<Self>, var: usize) -> f64 {
        let (n, size) = (node.problem.problem.costs.n(), node.state.n());
        if var / size >= n || var % size >= n { ANCHOR_MERIT } else { 1.0 }
    }
}
