//! The cycle relaxation of orders, on a graph of margins.
//!
//! Items are numbered along a good order. Each arc has a variable, which is 1 if the order goes against it.

mod exchange;
mod explore;
mod moves;
mod packing;
mod parity;
mod paths;
pub mod reduce;
mod rounding;
pub mod split;
#[cfg(test)]
mod tests;

use self::moves::Mover;
use super::proof;
use crate::control::Control;
use crate::graph::Graph;
use crate::order::Order;
use crate::random;
use crate::search::lp::{self, Kind, Program, Term};
use crate::search::{self, Active, Candidate, Decision, Explorer, Goal, Relaxation, Search};
use crate::tuning::*;

/// Stands between the groups of items in a row's origin.
const BREAK: u32 = u32::MAX;

pub struct Cycles {
    graph: Graph,
    /// Of the arcs' weights.
    mean: f64,
}

#[derive(Default)]
pub struct Space {
    paths: paths::Paths,
    /// The keys of the node's rows.
    known: foldhash::HashSet<u64>,
}

type Node<'a> = Active<'a, Cycles>;

/// A good order, no worse than the one given.
pub fn start(graph: &Graph, given: Option<Order>, seed: u64, control: &Control) -> Order {
    let orders = [given.unwrap_or_else(|| Order::identity(graph.n())), rounding::greedy(graph, |_| 1.0)];
    let mut mover =
        Mover::new(graph, &orders[usize::from(graph.excess(&orders[1]) < graph.excess(&orders[0]))]);
    mover.descend(&mut random::stream(seed, 0), control);
    mover.order()
}

/// The items are best numbered along a good order.
pub fn search(graph: Graph, goal: Goal) -> Search<Cycles> {
    let order = Order::identity(graph.n());
    let (excess, mean) = (graph.excess(&order), graph.total() as f64 / graph.arcs().len() as f64);
    Search::new(Cycles { graph, mean }, (order, excess), goal)
}

impl Cycles {
    /// The item that an edge of a cycle leads to.
    fn end(&self, (arc, factor): Term) -> u32 {
        let arc = self.graph.arcs()[arc as usize];
        if factor < 0 { arc.head } else { arc.tail }
    }

    /// A step of the search, in the words of a certificate.
    pub fn certify(&self, step: search::proof::Step) -> proof::Step {
        match step {
            search::proof::Step::Branch(arc) => {
                proof::Step::Branch([1, -1].map(|factor| self.end((arc, factor))))
            }
            search::proof::Step::Leaf(leaf) => {
                let groups = |origin: &[u32]| origin.split(|&item| item == BREAK).map(Vec::from).collect();
                let rows = leaf.cuts.iter().map(|(origin, weight)| (groups(origin), *weight)).collect();
                proof::Step::SparseLeaf { denominator: leaf.denominator, rows }
            }
        }
    }
}

impl Node<'_> {
    /// Adds a closed walk, given from its end, unless the program holds it or it has an arc twice.
    fn push_cycle(&mut self, cycle: &mut [Term], mut price: f64) {
        let origin = self.certify.then(|| cycle.iter().rev().map(|&term| self.problem.end(term)).collect());
        cycle.sort_unstable();
        // The fixed arcs alone close it, so the node is empty. A price above all weights shows that at once.
        let closed = cycle.iter().all(|&(arc, factor)| self.lp.fixed[arc as usize] == Some(factor > 0));
        if closed {
            price = 2.0 * self.problem.mean * self.lp.z.len() as f64;
        }
        if price > 0.0
            || (cycle.windows(2).all(|pair| pair[0].0 != pair[1].0)
                && self.space.known.insert(lp::key_of(cycle)))
        {
            let against = cycle.iter().filter(|term| term.1 > 0).count() as i32;
            self.lp.push_row(cycle, Kind::Cut, against - 1, price, origin);
        }
    }
}

impl Relaxation for Cycles {
    type Solution = Order;
    type State = ();
    type Space = Space;

    fn schedule(&self, cold: bool) -> Schedule {
        if cold { COLD_CYCLES } else { WARM_CYCLES }
    }

    fn root(&self) -> (Program, ()) {
        let mut lp = Program::default();
        for arc in self.graph.arcs() {
            let var = lp.push_variable(arc.weight);
            lp.z[var as usize] = f64::from(arc.tail > arc.head);
        }
        lp.scale = CYCLE_SCALE * self.mean;
        (lp, ())
    }

    fn load(node: &mut Node, new: bool) {
        if new {
            node.pack_cycles();
        }
    }

    fn fix(node: &mut Node, decisions: &[Decision]) -> bool {
        decisions.iter().for_each(|&(arc, reversed)| node.lp.fix(arc as usize, reversed));
        true
    }

    fn separate(node: &mut Node, schedule: &Schedule) {
        node.add_cycles(schedule.least_violation);
    }

    fn add_cuts(node: &mut Node, schedule: &Schedule) {
        node.add_parity_cuts(schedule.fractional);
    }

    fn round(node: &mut Node) -> Candidate<Self> {
        node.rounded()
    }

    fn foresee(node: &mut Node, vars: &[usize]) {
        node.surround(vars);
    }

    fn explorable(&self) -> Option<usize> {
        Some((2 * self.graph.arcs().len()).isqrt())
    }

    fn explore(
        &self,
        explorer: &mut Explorer<Self>,
        budget: u64,
        control: &Control,
    ) -> Option<Candidate<Self>> {
        explore::run(self, explorer, budget, control)
    }
}
