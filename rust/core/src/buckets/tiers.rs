//! The cheapest bucket order of any shape.

use super::costs::{Costs, Levels};
use super::fixings::Fixings;
use super::search::{self, Problem};
use super::{Plan, Solution, local, strict, subsets};
use crate::components::{self, Keep};
use crate::control::Control;
use crate::margins::Margins;

/// Up to this size, dynamic programming is faster than the relaxation.
const SMALL: usize = 7;

/// Groups of items, best first, such that each pair across groups is at its cheapest in that order. Sorting
/// any bucket order by group never raises its cost, so this keeps an optimum.
fn split(costs: &Costs) -> Vec<Vec<u32>> {
    let leads = |i: usize, j: usize| i64::from(costs.get(i, j) <= 0 && costs.get(i, j) < costs.get(j, i));
    components::split(&Margins::from_pairs(costs.n(), |i, j| leads(i, j) - leads(j, i)), Keep::All)
}

/// If no tie is cheaper than the mean of the two strict orders, an order or its reverse unties any bucket at
/// no loss, so some optimum has no ties.
fn needs_no_ties(costs: &Costs) -> bool {
    costs.pairs().all(|(forward, backward)| forward + backward <= 0)
}

fn start(costs: &Costs, control: &Control) -> Solution {
    if costs.n() <= SMALL {
        return Solution::proved(costs, subsets::solve(costs, Plan::Free, 0).0);
    }
    let bound = costs.floor();
    let (cost, levels) = local::from_order(costs, Plan::Free, &costs.borda(), control);
    Solution { levels, cost, bound }
}

pub fn solve(costs: &Costs, tolerance: i64, control: &Control) -> Solution {
    let n = costs.n();
    let groups = split(costs);
    let grouped = Levels::cut(&groups.concat(), &groups.iter().map(Vec::len).collect::<Vec<_>>());
    let across = costs.total(&grouped);
    if control.check().is_err() {
        return Solution { levels: grouped, cost: across, bound: costs.floor() };
    }
    let parts: Vec<Costs> = groups.iter().map(|items| costs.select(items)).collect();
    let mut found: Vec<Solution> = parts.iter().map(|part| start(part, control)).collect();
    let mut bound = across + found.iter().map(|part| part.bound).sum::<i64>();
    let mut cost = across + found.iter().map(|part| part.cost).sum::<i64>();
    // Small groups first, so that a time limit falls on the hard one.
    let mut turns: Vec<usize> = (0..parts.len()).collect();
    turns.sort_by_key(|&index| parts[index].n());
    for index in turns {
        let (part, best) = (&parts[index], &mut found[index]);
        let tolerance = tolerance / n as i64 * part.n() as i64;
        if best.cost - best.bound <= tolerance || control.should_stop() {
            continue;
        }
        control.report(bound, cost);
        (bound, cost) = (bound - best.bound, cost - best.cost);
        if needs_no_ties(part) {
            let ordered = strict(part, tolerance, control);
            *best = if ordered.cost <= best.cost {
                ordered
            } else {
                Solution { bound: ordered.bound, ..best.clone() }
            };
        } else {
            let fixings = Fixings::new(part.n());
            let problem = Problem { costs: part, plan: Plan::Free, equations: &[], fixings, tolerance };
            *best =
                search::solve(&problem, best.clone(), control, &|b, c| control.report(bound + b, cost + c));
        }
        (bound, cost) = (bound + best.bound, cost + best.cost);
    }
    let (mut levels, mut first) = (vec![0; n], 0);
    for (items, part) in groups.iter().zip(&found) {
        items.iter().zip(part.levels.iter()).for_each(|(&item, level)| levels[item as usize] = first + level);
        first += part.levels.count() as u32;
    }
    Solution { levels: Levels(levels), cost, bound }
}
