//! Works on one node until it is cut off, branches, or has used its turn.

use super::{Goal, Incumbent};
use crate::control::Control;
use crate::kemeny::proof::Leaf;
use crate::kemeny::relax::lookahead::Side;
use crate::kemeny::relax::{Reading, Relaxation, Workspace};
use crate::kemeny::{local, within};
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;

pub struct Node {
    pub id: u64,
    pub depth: u32,
    /// No order of this node has a smaller excess.
    pub bound: i64,
    pub estimate: f64,
    pub relaxation: Relaxation,
    /// The branching decision, until the node's first turn applies it.
    pub decision: Option<(usize, usize)>,
    pub rng: Rng,
    pub history: Vec<Reading>,
    pub moves: (f64, f64),
}

pub enum Fate {
    Bounded(Option<Leaf>),
    OutsideBall,
    Unfinished(Box<Node>),
    Branched(Box<[Side; 2]>, i64, f64),
}

/// One node's turn: what it may read, and what it found.
pub struct Turn<'a> {
    pub margins: &'a Margins,
    pub goal: Goal,
    pub incumbent: &'a Incumbent,
    pub control: &'a Control<'a>,
    pub found: Option<(Order, i64)>,
    pub work: u64,
}

impl Turn<'_> {
    fn best(&self) -> i64 {
        self.found.as_ref().map_or(self.incumbent.excess, |found| found.1)
    }

    /// A node whose bound reaches this holds nothing worth finding.
    fn cutoff(&self) -> i64 {
        self.best() - self.goal.slack
    }

    fn try_rounding(&mut self, relaxation: &Relaxation) {
        let mut order = relaxation.rounded();
        match self.goal.radius {
            Some(radius) => within::improve(self.margins, &mut order, radius, self.control),
            None => _ = local::improve(self.margins, &mut order, self.control),
        }
        let excess = self.margins.excess(&order);
        self.work += (order.len() * order.len()) as u64;
        if excess < self.best() {
            self.found = Some((order, excess));
        }
    }

    /// Both balls keep every order that is at least as good as their centre, and feasible.
    fn is_outside_ball(&self, relaxation: &Relaxation) -> bool {
        let fixed = relaxation.fixed();
        self.incumbent.radius.is_some_and(|radius| fixed.distance(&self.incumbent.order) > radius)
            || self.goal.radius.is_some_and(|radius| fixed.distance(&Order::identity(fixed.n())) > radius)
    }

    fn bounded(&self, relaxation: &Relaxation) -> Fate {
        Fate::Bounded(self.goal.certify.then(|| relaxation.leaf()))
    }

    pub fn advance(&mut self, mut node: Box<Node>, budget: u64, space: &mut Workspace) -> Fate {
        let (margins, control) = (self.margins, self.control);
        if control.should_stop() {
            return Fate::Unfinished(node);
        }
        node.relaxation.load(space);
        if let Some((first, second)) = node.decision.take() {
            node.relaxation.fix(first, second, margins, space);
        }
        if self.is_outside_ball(&node.relaxation) {
            return Fate::OutsideBall;
        }
        let root = node.depth == 0;
        if root && node.history.is_empty() {
            node.relaxation.pack_cycles(margins, space, &mut node.rng, control);
        }
        let mut shrunk = 1.0;
        loop {
            let steps = if root { knob!("STEPS", 4.0) } else { knob!("NSTEPS", 4.0) } as usize;
            let reading = node.relaxation.round(steps, margins, space, &mut node.rng, control);
            self.work += ((2 * steps * knob!("SW", 2.0) as usize + 12) * node.relaxation.size()) as u64;
            node.history.push(reading);
            let rounds = node.history.len();
            let target = |turn: &Turn| (turn.cutoff() - 1) as f64;
            if root && reading.bound < target(self) && rounds % knob!("ROUND", 3.0) as usize == 0 && reading.estimate < target(self) + 0.5 {
                self.try_rounding(&node.relaxation);
            }
            if knob!("LOG", 0.0) > node.depth as f64 {
                eprintln!("d{} r{rounds} best {} gap bound {:.2} est {:.2} moves {:.2} {:.2} {}", node.depth, self.best(), self.best() as f64 - reading.bound, self.best() as f64 - reading.estimate, reading.primal_move, reading.dual_move, node.relaxation.describe());
            }
            let target = target(self);
            let paused = (self.work >= budget && (!root || rounds >= knob!("FIRST", 12.0) as usize)) || control.should_stop();
            if reading.bound > target * (1.0 - 1e-13) || (paused && (self.work > 1_000_000 || control.should_stop())) {
                let bound = node.relaxation.exact_bound().value();
                node.bound = node.bound.max(bound);
                if bound >= self.cutoff() {
                    return self.bounded(&node.relaxation);
                }
            }
            node.estimate = reading.estimate;
            let balance = (reading.dual_move + 1e-9) / (reading.primal_move + 1e-9);
            let drifting = balance < knob!("DRIFT", 0.25);
            if root || drifting {
                node.relaxation.rescale((knob!("ADR", 1.0) * balance).powf(knob!("AD", 0.25)).clamp(knob!("ADLO", 0.5), 1.4));
            }
            let window = if root { knob!("RWIN", 8.0) } else { knob!("WIN", 1.0) } as usize;
            let gap = target - reading.estimate;
            let loss = reading.estimate - reading.bound;
            if !root && gap < knob!("POLG", 0.0) * loss && shrunk > knob!("POLMIN", 0.1) {
                node.relaxation.rescale(knob!("POL", 0.6));
                shrunk *= knob!("POL", 0.6);
            }
            let stalled = rounds > window && {
                let earlier = node.history[rounds - 1 - window];
                let rise = (reading.estimate - earlier.estimate).abs();
                if gap > 0.0 && !drifting {
                    rise < gap * if root { knob!("RSTALL", 0.02) } else { knob!("STALL", 0.2) } && loss < gap * knob!("LOSS", 5.0)
                } else {
                    false
                }
            } || rounds > if root { 400 } else { knob!("MAXR", 60.0) as usize };
            let cut_every = if root { knob!("RCUT", 2.0) } else { knob!("NCUT", 1.0) } as usize;
            if cut_every > 0 && gap > 0.0 && loss < gap * knob!("CLOSS", 2.0) && (rounds - 1) % cut_every == 0 && !stalled && (rounds > knob!("CFIRST", 6.0) as usize || !root) {
                self.work += node.relaxation.add_cuts(margins, space, &mut node.rng, control);
            }
            if stalled && !control.should_stop() {
                break;
            }
            if paused {
                node.relaxation.rescale(1.0 / shrunk);
                return Fate::Unfinished(node);
            }
        }
        node.relaxation.rescale(1.0 / shrunk);
        if root || node.rng.f64() < knob!("PROUND", 0.3) || node.history.len() > 20 {
            self.try_rounding(&node.relaxation);
        }
        let bound = node.relaxation.exact_bound();
        node.bound = node.bound.max(bound.value());
        if bound.value() >= self.cutoff() {
            return self.bounded(&node.relaxation);
        }
        if !self.goal.certify && knob!("FIX", 1.0) > 0.0 && !node.relaxation.fix_by_cost(&bound, self.cutoff(), margins, space) {
            return Fate::Bounded(None);
        }
        if root {
            node.relaxation.rescale(knob!("TSCALE", 0.5));
        }
        self.work += ((knob!("CAND", 8.0) / 8.0).ceil() * (knob!("LSTEPS", 5.0) * knob!("LSW", 2.0) * 2.0 + 10.0) + 10.0) as u64 * node.relaxation.size() as u64;
        match node.relaxation.branch(self.cutoff() as f64, space, control) {
            Some(sides) => Fate::Branched(Box::new(sides), node.bound, node.estimate),
            None => {
                // With nothing left to choose, the bound without multipliers is the cost of the one order left.
                self.try_rounding(&node.relaxation);
                node.relaxation.forget_multipliers();
                node.history.clear();
                Fate::Unfinished(node)
            }
        }
    }
}
