//! The exact Kemeny solver: splits the problem, starts each part by local search, and proves it by `search`.

pub mod ball;
pub mod batch;
mod dense;
pub mod feasible;
pub mod local;
pub mod optima;
mod part;
mod plan;
mod precedence;
pub mod proof;
mod sparse;
pub mod subsets;
pub mod tree;
mod twins;
mod windows;

use self::part::Part;
use self::plan::{Plan, Planner};
use crate::control::Control;
use crate::graph::Graph;
use crate::margins::{self, Source};
use crate::order::Order;
use crate::search::Effort;
use crate::tuning::MOST_SPLITS;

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
    /// Whether the search was given up, as the system refused the memory for it.
    pub short_of_memory: bool,
    /// The components, if a proof was asked for and the search finished.
    pub proof: Option<Vec<proof::Part>>,
}

/// Gives the parts an epoch each in turn, until all are proved, an order beats the centre and that is enough, or
/// time is up. `start` is the excess of the centre.
fn finish(
    plan: Plan,
    planner: Planner,
    start: Option<i64>,
    options: &Options,
    control: &Control,
) -> Solution {
    let Planner { mut parts, paid, unproved, short_of_memory, .. } = planner;
    let enough = start.filter(|_| options.first_better).map_or(0, |excess| excess - options.tolerance);
    let (bound, excess) = loop {
        let (bound, excess) = parts
            .iter()
            .fold((paid, paid + unproved), |sum, part| (sum.0 + part.bound(), sum.1 + part.excess()));
        control.report(bound, excess);
        if parts.iter().all(Part::is_done) || excess < enough || short_of_memory || control.should_stop() {
            break (bound, excess);
        }
        let open = parts.iter_mut().filter(|part| !part.is_done());
        open.take_while(|_| !control.should_stop()).for_each(|part| part.epoch(control));
    };
    let (order, excess) = match options.center.as_ref().zip(start) {
        Some((center, start)) if start <= excess => (center.clone(), start),
        _ => (plan.order(&parts), excess),
    };
    let mut effort = Effort::default();
    parts.iter().for_each(|part| effort += part.effort());
    let mut proof: Option<Vec<_>> =
        (options.certify && unproved == 0).then(|| parts.iter_mut().map(Part::proof).collect()).flatten();
    if let Some(proof) = &mut proof {
        let mut alone = vec![true; order.len()];
        proof.iter().flat_map(|part| &part.items).for_each(|&item| alone[item as usize] = false);
        proof.extend(
            order
                .iter()
                .filter(|&&item| alone[item as usize])
                .map(|&item| proof::Part { items: vec![item], steps: Vec::new() }),
        );
    }
    Solution { order, excess, bound, effort, proof, short_of_memory }
}

/// The best order found before `control` stops the search.
pub fn solve(margins: &impl Source, options: &Options, control: &Control) -> Solution {
    let start = options.center.as_ref().map(|center| margins::excess(margins, center));
    let mut planner = Planner::new(margins.n(), options, control);
    finish(planner.of_matrix(margins, &Order::identity(margins.n())), planner, start, options, control)
}

/// The same for margins given as a graph.
pub fn solve_graph(graph: &Graph, options: &Options, control: &Control) -> Solution {
    let start = options.center.as_ref().map(|center| graph.excess(center));
    let mut planner = Planner::new(graph.n(), options, control);
    finish(
        planner.of_graph(graph, &Order::identity(graph.n()), MOST_SPLITS),
        planner,
        start,
        options,
        control,
    )
}
