//! The triangle relaxation of orders, on a matrix of margins.
//!
//! Items are numbered along a good order. For `i < j`, `z_ij` in [0, 1] says that `j` goes first, at cost
//! `m_ij`. A pair has a variable only if its margin is negative or a row has needed it; all others rest at 0.

mod crowding;
mod explore;
mod odd_cycles;
mod packing;
mod scan;
#[cfg(test)]
mod tests;

use super::feasible::Feasible;
use super::precedence::Precedence;
use super::{ball, local, proof};
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::search::lp::{Kind, Program, Term};
use crate::search::{self, Active, Candidate, Decision, Explorer, Goal, Relaxation, Search};
use crate::tuning::*;

const ABSENT: u32 = u32::MAX;

pub struct Triangles {
    margins: Margins,
    /// `None` allows every order.
    feasible: Option<Feasible>,
    /// The incumbent, and the number of swaps within which every order at least as good lies.
    ball: Option<(Order, u64)>,
}

#[derive(Clone)]
pub struct State {
    /// The items `i < j` of each variable.
    pairs: Vec<[u16; 2]>,
    fixed: Precedence,
    /// The mean violation that the last scan saw, in the scanner's fixed point.
    violation: f64,
    /// How many variables the constraints' rows cover.
    constrained: Option<usize>,
}

#[derive(Default)]
pub struct Space {
    /// The variable of each pair `i < j`.
    index: Vec<u32>,
    loaded: Vec<[u16; 2]>,
    scanner: scan::Scanner,
    graph: odd_cycles::Graph,
}

type Node<'a> = Active<'a, Triangles>;

/// The numbering is the first incumbent: the better it is, the faster the search.
pub fn search(margins: Margins, feasible: Option<Feasible>, goal: Goal) -> Search<Triangles> {
    let order = Order::identity(margins.n());
    let excess = margins.excess(&order);
    Search::new(Triangles { margins, feasible, ball: None }, (order, excess), goal)
}

pub fn name_of([i, j]: [u32; 2]) -> u32 {
    i << u16::BITS | j
}

pub fn pair_named(name: u32) -> [u16; 2] {
    [(name >> u16::BITS) as u16, name as u16]
}

/// A step of the search, in the words of a certificate.
pub fn certify(step: search::proof::Step) -> proof::Step {
    let leaf = match step {
        search::proof::Step::Branch(name) => return proof::Step::Branch(pair_named(name).map(u32::from)),
        search::proof::Step::Leaf(leaf) => leaf,
    };
    let cycle = |&([ij, jk, _], weight): &([u32; 3], i128)| {
        let ([i, j], [_, k]) = (pair_named(ij), pair_named(jk));
        (if weight < 0 { [i, j, k] } else { [k, j, i] }, weight.abs())
    };
    let paths =
        |items: &[u32]| items.as_chunks::<3>().0.iter().map(|path| path.map(|item| item as u16)).collect();
    // A rule's row has two numbers for its origin, and a cut three for each path.
    let (rules, cuts): (Vec<_>, Vec<_>) = leaf.cuts.iter().partition(|(origin, _)| origin.len() == 2);
    proof::Step::Leaf(proof::Leaf {
        denominator: leaf.denominator,
        cycles: leaf.triangles.iter().map(cycle).collect(),
        cuts: cuts.iter().map(|(origin, weight)| (paths(origin), *weight)).collect(),
        rules: rules
            .iter()
            .map(|(origin, weight)| [origin[0].into(), i128::from(origin[1] as i32) * weight])
            .collect(),
    })
}

impl State {
    #[inline]
    fn push_variable(&mut self, lp: &mut Program, i: usize, j: usize, margin: i64) -> u32 {
        let var = lp.push_variable(margin);
        self.pairs.push([i as u16, j as u16]);
        if self.fixed.holds(i, j) || self.fixed.holds(j, i) {
            lp.fix(var as usize, self.fixed.holds(j, i));
        }
        var
    }
}

impl Node<'_> {
    /// The variable of `i < j`, made on first use.
    #[inline]
    fn variable(&mut self, i: usize, j: usize) -> u32 {
        let margins = &self.problem.margins;
        let var = &mut self.space.index[i * margins.n() + j];
        if *var == ABSENT {
            *var = self.state.push_variable(&mut self.lp, i, j, margins.get(i, j));
            self.space.loaded.push([i as u16, j as u16]);
        }
        *var
    }

    /// Extends the constraints to the new variables. A pair without one has no negative factor, so it rests at 0.
    fn constrain(&mut self) {
        let Some(Feasible { rows, over_pairs, .. }) = &self.problem.feasible else { return };
        if self.state.constrained == Some(self.lp.z.len()) {
            return;
        }
        let (n, first) = (self.problem.margins.n(), self.state.constrained.is_none());
        for row in rows.iter().filter(|_| first) {
            for (i, j) in (0..n).flat_map(|j| (0..j).map(move |i| (i, j))) {
                let factor = row.sign * over_pairs[row.rule].passing(j, i);
                if factor < 0 || (factor > 0 && row.equal) {
                    self.variable(i, j);
                }
            }
        }
        let mut prices = self.lp.take_constraints().into_iter();
        for row in rows {
            let factor = |[i, j]: [u16; 2]| row.sign * over_pairs[row.rule].passing(j.into(), i.into());
            let terms = (0..).zip(&self.state.pairs).map(|(var, &pair)| (var, factor(pair)));
            let terms: Vec<Term> = terms
                .filter(|&(var, factor)| factor != 0 && self.lp.fixed[var as usize] != Some(false))
                .collect();
            let (kind, price) =
                (if row.equal { Kind::Equal } else { Kind::AtMost }, prices.next().unwrap_or(0.0));
            let origin = self.certify.then(|| [row.rule as u32, row.sign as u32].into());
            self.lp.push_row(&terms, kind, row.limit, price, origin);
        }
        self.state.constrained = Some(self.lp.z.len());
    }
}

impl Relaxation for Triangles {
    type Solution = Order;
    type State = State;
    type Space = Space;

    fn schedule(&self, cold: bool) -> Schedule {
        match (cold, self.margins.n() >= LONG_LIST) {
            (false, _) => WARM,
            (true, false) => COLD,
            (true, true) => COLD_LONG,
        }
    }

    fn root(&self) -> (Program, State) {
        let n = self.margins.n();
        let fixed = self.feasible.as_ref().map_or_else(|| Precedence::new(n), |set| set.fixed.clone());
        let mut state = State { pairs: Vec::new(), fixed, violation: 0.0, constrained: None };
        let mut lp = Program::default();
        for i in 0..n {
            for (j, &margin) in self.margins.row(i).iter().enumerate().skip(i + 1) {
                if margin < 0 || (self.feasible.is_some() && state.fixed.holds(j, i)) {
                    state.push_variable(&mut lp, i, j, margin);
                    lp.base -= margin.min(0);
                }
            }
        }
        lp.scale = FIRST_SCALE * (lp.base as f64 / lp.z.len().max(1) as f64).max(1.0);
        (lp, state)
    }

    /// Takes time in proportion to the variables, not to the pairs.
    fn load(node: &mut Node, new: bool) {
        let (n, Space { index, loaded, scanner, .. }) = (node.problem.margins.n(), &mut *node.space);
        if index.is_empty() {
            (*index, *scanner) = (vec![ABSENT; n * n], scan::Scanner::new(n));
        }
        for [i, j] in loaded.drain(..) {
            index[i as usize * n + j as usize] = ABSENT;
            scanner.set(i as usize, j as usize, 0);
        }
        scanner.shown.clear();
        loaded.extend(&node.state.pairs);
        for (var, &[i, j]) in node.state.pairs.iter().enumerate() {
            index[i as usize * n + j as usize] = var as u32;
        }
        if new {
            node.pack_cycles();
        }
    }

    fn name(node: &Node, var: usize) -> u32 {
        name_of(node.state.pairs[var].map(u32::from))
    }

    fn fix(node: &mut Node, decisions: &[Decision]) -> bool {
        let (n, mut implied) = (node.problem.margins.n(), Vec::new());
        for (count, &(name, reversed)) in decisions.iter().enumerate() {
            if node.control.stops_at(count, CHECK_ROWS) {
                break;
            }
            let [i, j] = pair_named(name).map(usize::from);
            let (first, second) = if reversed { (j, i) } else { (i, j) };
            if !node.state.fixed.insert(first, second, |a, b| implied.push((a, b))) {
                return false;
            }
            for (a, b) in implied.drain(..) {
                let var = if a < b { node.space.index[a * n + b] } else { node.variable(b, a) };
                if var != ABSENT {
                    node.lp.fix(var as usize, a > b);
                }
            }
        }
        node.constrain();
        node.problem.ball.as_ref().is_none_or(|(center, radius)| node.state.fixed.distance(center) <= *radius)
    }

    fn separate(node: &mut Node, schedule: &Schedule) {
        node.add_triangles(schedule.least_violation);
        node.add_crowding_cuts();
        node.constrain();
    }

    fn add_cuts(node: &mut Node, schedule: &Schedule) {
        node.add_odd_cycles(schedule.fractional);
    }

    /// Sorts the items by their expected place, or by the pairs that pass a threshold, then searches locally.
    fn round(node: &mut Node) -> Candidate<Self> {
        let Triangles { margins, feasible, .. } = node.problem;
        let mut scores: Vec<f64> = (0..margins.n()).map(|place| -(place as f64)).collect();
        // Where the point mixes whole blocks, one threshold for all pairs keeps each block together.
        let threshold = (node.rng.f64() < THRESHOLD_SHARE).then(|| node.rng.f64());
        for (&[i, j], &z) in node.state.pairs.iter().zip(&node.lp.z) {
            let z = threshold.map_or(z, |threshold| f64::from(z > threshold));
            scores[i as usize] -= z;
            scores[j as usize] += z;
        }
        let mut order = Order::by_score(&scores);
        if let Some(feasible) = feasible {
            let (found, work) = feasible.improve(margins, &order, 0, node.rng, node.control);
            node.work += work;
            return found.map_or((order, i64::MAX), |order| (order.clone(), margins.excess(&order)));
        }
        local::improve(margins, &mut order, node.control);
        node.work += (order.len() * order.len()) as u64;
        let excess = margins.excess(&order);
        (order, excess)
    }

    #[inline(always)]
    fn merit(node: &Node, var: usize) -> f64 {
        (node.space.scanner.strain(node.state.pairs[var]).sqrt() * node.lp.fractionality(var)).sqrt()
    }

    fn foresee(node: &mut Node, vars: &[usize]) {
        vars.iter().for_each(|&var| node.surround(node.state.pairs[var]));
    }

    fn notice(&mut self, incumbent: &Order) {
        if self.feasible.is_none() && self.ball.as_ref().is_none_or(|ball| ball.0 != *incumbent) {
            self.ball = Some((incumbent.clone(), ball::around(&self.margins, incumbent).radius));
        }
    }

    fn explorable(&self) -> Option<usize> {
        Some(self.margins.n())
    }

    fn explore(
        &self,
        explorer: &mut Explorer<Self>,
        budget: u64,
        control: &Control,
    ) -> Option<Candidate<Self>> {
        let Explorer { walker, rng, .. } = explorer;
        let Some(feasible) = &self.feasible else {
            explorer.work += budget;
            return explore::run(&self.margins, walker, budget, rng, control);
        };
        let (found, work) = feasible.improve(&self.margins, &walker.0, budget, rng, control);
        explorer.work += work;
        let found = found.map(|order| (order.clone(), self.margins.excess(&order)));
        found.filter(|found| found.1 < walker.1).inspect(|found| *walker = found.clone())
    }
}
