//! The exact Kemeny solver: splits the problem, starts each part by local search, and proves it by `search`.

pub mod ball;
pub mod batch;
pub mod components;
mod dense;
mod feasible;
pub mod local;
pub mod optima;
mod precedence;
pub mod proof;
pub mod subsets;

use std::cmp::Reverse;

use self::dense::Triangles;
use self::feasible::Feasible;
use crate::control::Control;
use crate::margins::{Margins, Source};
use crate::order::Order;
use crate::search::{Effort, Goal, Search};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    /// The search may end once the order is within this of the bound. Zero proves optimality.
    pub tolerance: i64,
    /// An order to start from. It is the answer unless another is strictly better.
    pub center: Option<Order>,
    /// Stop as soon as an order beats `center`.
    pub first_better: bool,
    pub certify: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub order: Order,
    /// `Margins::excess` of the order.
    pub excess: i64,
    /// No order has a smaller excess.
    pub bound: i64,
    pub effort: Effort,
    /// The components, best first, if a proof was asked for and the search finished.
    pub proof: Option<Vec<proof::Part>>,
}

/// A component, with its items numbered along its starting order.
struct Part {
    items: Vec<u32>,
    /// The greatest common divisor of its margins, which the search takes as its unit.
    unit: i64,
    /// The excess of `items`, if they need no search.
    excess: i64,
    search: Option<Search<Triangles>>,
}

impl Part {
    fn new(
        margins: &impl Source,
        items: Vec<u32>,
        options: &Options,
        places: Option<&[u32]>,
        control: &Control,
    ) -> Part {
        if items.len() == 1 {
            return Part { items, unit: 1, excess: 0, search: None };
        }
        let own = margins.select(&items);
        if items.len() <= subsets::FASTEST_UP_TO && !options.certify {
            let order = subsets::solve(&own);
            return Part { items: order.of(&items), unit: 1, excess: own.excess(&order), search: None };
        }
        let mut start = match places {
            Some(places) => {
                Order::by_score(&Vec::from_iter(items.iter().map(|&item| Reverse(places[item as usize]))))
            }
            None => own.borda(),
        };
        local::improve(&own, &mut start, control);
        // Shares of the tolerance by size add up to at most the whole.
        let slack = options.tolerance / margins.n() as i64 * items.len() as i64;
        let goal = Goal { slack, certify: options.certify, seed: options.seed };
        Part::searching(own.select(&start), start.of(&items), None, goal)
    }

    fn searching(mut own: Margins, items: Vec<u32>, feasible: Option<Feasible>, goal: Goal) -> Part {
        let unit = own.reduce();
        let search = dense::search(own, feasible, Goal { slack: goal.slack / unit, ..goal });
        Part { items, unit, excess: 0, search: Some(search) }
    }

    fn excess(&self) -> i64 {
        self.search.as_ref().map_or(self.excess, |search| search.incumbent.1 * self.unit)
    }

    fn bound(&self) -> i64 {
        self.search.as_ref().map_or(self.excess, |search| search.bound() * self.unit)
    }
}

/// Gives the parts an epoch each in turn, until all are proved, their excess is below `enough`, or time is up.
fn finish(mut parts: Vec<Part>, enough: i64, certify: bool, control: &Control) -> Solution {
    let totals =
        |parts: &[Part]| parts.iter().fold((0, 0), |sum, part| (sum.0 + part.bound(), sum.1 + part.excess()));
    loop {
        let (bound, excess) = totals(&parts);
        control.report(bound, excess);
        let mut open = parts
            .iter_mut()
            .filter_map(|part| part.search.as_mut().filter(|search| !search.is_done()))
            .peekable();
        if open.peek().is_none() || excess < enough || control.should_stop() {
            break;
        }
        open.take_while(|_| !control.should_stop()).for_each(|search| search.epoch(control));
    }
    let (bound, excess) = totals(&parts);
    let mut solution = Solution {
        order: Order::default(),
        excess,
        bound,
        effort: Effort::default(),
        proof: certify.then(Vec::new),
    };
    for Part { items, search, .. } in parts {
        let mut steps = Some(Vec::new());
        match search {
            None => solution.order.0.extend(&items),
            Some(mut search) => {
                solution.order.0.extend(search.incumbent.0.of(&items));
                solution.effort += search.effort;
                steps = search.proof().map(|steps| steps.into_iter().map(dense::certify).collect());
            }
        }
        solution.proof = solution.proof.zip(steps).map(|(mut proof, steps)| {
            proof.push(proof::Part { items, steps });
            proof
        });
    }
    solution
}

/// The best order found before `control` stops the search.
pub fn solve(margins: &impl Source, options: &Options, control: &Control) -> Solution {
    let places = options.center.as_ref().map(Order::ranks);
    let new_part = |items| Part::new(margins, items, options, places.as_deref(), control);
    let parts = components::split(margins, components::Keep::One).into_iter().map(new_part).collect();
    let start = options
        .center
        .as_ref()
        .map(|center| (center, margins.select(center).excess(&Order::identity(center.len()))));
    let enough = start.filter(|_| options.first_better).map_or(0, |(_, excess)| excess - options.tolerance);
    let mut solution = finish(parts, enough, options.certify, control);
    if let Some((center, _)) = start.filter(|&(_, excess)| excess == solution.excess) {
        solution.order = center.clone();
    }
    solution
}

/// The best order at most `radius` swaps from `center`. The bound holds for those orders only.
pub fn solve_within(
    margins: &impl Source,
    center: &Order,
    radius: u64,
    options: &Options,
    control: &Control,
) -> Solution {
    let goal = Goal { slack: options.tolerance, certify: false, seed: options.seed };
    let ball = Feasible::ball(center.len(), radius);
    finish(
        vec![Part::searching(margins.select(center), center.0.clone(), Some(ball), goal)],
        0,
        false,
        control,
    )
}
