//! Works on one node until it is cut off, branches, or has used its turn.

use super::pace::{Next, Pace};
use super::{Goal, Incumbent};
use crate::control::Control;
use crate::kemeny::proof::Leaf;
use crate::kemeny::relax::exact::Bound;
use crate::kemeny::relax::lookahead::Side;
use crate::kemeny::relax::{Relaxation, Workspace};
use crate::kemeny::{local, within};
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;

/// A cold node rounds its point to an order this often, and a warm one with this chance before it branches.
/// More finds the optimum sooner, at about the price of a round each time.
const ROUND_EVERY: usize = 3;
const ROUND_CHANCE: f64 = 0.15;
/// Rounds that a cold node gets before the explorers do: most real instances are proved by then.
const FIRST_ROUNDS: usize = 11;
/// A turn with more work than this ends by updating the node's bound, which then costs little beside it.
const LONG_TURN: u64 = 1_000_000;
/// Above this size one round is slow enough to be worth a bound before it.
const SLOW_ROUND: usize = 300_000;

pub struct Node {
    pub id: u64,
    /// The branches that lead here, each with the item that goes first.
    pub decisions: Vec<[u16; 2]>,
    /// No order of this node has a smaller excess.
    pub bound: i64,
    pub estimate: f64,
    /// Absent at the root and after memory ran short; the node's next turn then starts cold.
    pub relaxation: Option<Box<Relaxation>>,
    pub pace: Pace,
    pub rng: Rng,
}

impl Node {
    pub fn size(&self) -> usize {
        self.relaxation.as_ref().map_or(0, |relaxation| relaxation.size())
    }
}

pub enum Fate {
    Bounded(Option<Leaf>),
    OutsideBall,
    Unfinished,
    Branched([Side; 2]),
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

    /// Loads the node's relaxation, making it first if need be, with its decisions applied.
    fn prepare(&mut self, node: &mut Node, space: &mut Workspace) -> Box<Relaxation> {
        let cold = node.relaxation.is_none();
        let new = || Box::new(Relaxation::new(self.margins, self.goal.radius));
        let mut relaxation = node.relaxation.take().unwrap_or_else(new);
        if !self.control.should_stop() {
            relaxation.load(space);
            if cold {
                node.pace = Pace::new(true);
                relaxation.pack_cycles(self.margins, space, &mut node.rng, self.control);
            }
            for &[first, second] in &node.decisions {
                relaxation.fix(first.into(), second.into(), self.margins, space);
            }
        }
        relaxation
    }

    pub fn advance(&mut self, node: &mut Node, budget: u64, space: &mut Workspace) -> Fate {
        if self.control.should_stop() {
            return Fate::Unfinished;
        }
        let mut relaxation = self.prepare(node, space);
        let fate = if self.is_outside_ball(&relaxation) {
            Fate::OutsideBall
        } else {
            let settled = self.iterate(node, &mut relaxation, budget, space);
            settled.unwrap_or_else(|| self.branch(node, &mut relaxation, space))
        };
        if matches!(fate, Fate::Unfinished) {
            node.relaxation = Some(relaxation);
        }
        fate
    }

    /// What the multipliers prove, which the node keeps unless it knew more.
    fn raise_bound(&self, node: &mut Node, relaxation: &Relaxation) -> Option<Bound> {
        relaxation.exact_bound(self.control).inspect(|bound| node.bound = node.bound.max(bound.value()))
    }

    /// Runs rounds until the node's fate is known, or returns `None` when it is time to branch.
    fn iterate(
        &mut self,
        node: &mut Node,
        relaxation: &mut Relaxation,
        budget: u64,
        space: &mut Workspace,
    ) -> Option<Fate> {
        let (margins, control) = (self.margins, self.control);
        while !control.should_stop() {
            if node.bound == 0 && relaxation.size() > SLOW_ROUND {
                self.raise_bound(node, relaxation);
            }
            if node.pace.scans() {
                relaxation.add_triangles(node.pace.least_violation(), margins, space, &mut node.rng, control);
            }
            let reading = relaxation.round(node.pace.steps(), node.pace.tidies(), space, control);
            self.work += ((4 * node.pace.steps() + 12) * relaxation.size()) as u64;
            node.estimate = reading.estimate;
            let rounds = node.pace.rounds() + 1;
            if node.pace.is_cold()
                && rounds.is_multiple_of(ROUND_EVERY)
                && reading.estimate < self.cutoff() as f64 - 0.5
            {
                self.try_rounding(relaxation);
            }
            let target = (self.cutoff() - 1) as f64;
            let stopped = control.should_stop();
            let paused = self.work >= budget
                && (!node.pace.is_cold() || rounds >= FIRST_ROUNDS || self.work > LONG_TURN);
            let worth_checking =
                stopped || reading.bound > target * (1.0 - 1e-13) || (paused && self.work > LONG_TURN);
            if worth_checking
                && self.raise_bound(node, relaxation).is_some_and(|bound| bound.value() >= self.cutoff())
            {
                return Some(self.bounded(relaxation));
            }
            match node.pace.next(reading, target, relaxation) {
                _ if stopped => break,
                Next::Branch => return None,
                Next::AddCuts => {
                    self.work +=
                        relaxation.add_cuts(node.pace.undecided(), margins, space, &mut node.rng, control)
                }
                Next::Iterate => {}
            }
            if paused {
                break;
            }
        }
        Some(Fate::Unfinished)
    }

    fn branch(&mut self, node: &mut Node, relaxation: &mut Relaxation, space: &mut Workspace) -> Fate {
        if node.pace.is_cold() || node.rng.f64() < ROUND_CHANCE || node.pace.rounds() > 2 * FIRST_ROUNDS {
            self.try_rounding(relaxation);
        }
        let Some(bound) = self.raise_bound(node, relaxation) else { return Fate::Unfinished };
        if bound.value() >= self.cutoff() {
            return self.bounded(relaxation);
        }
        if !self.goal.certify
            && !relaxation.fix_by_cost(&bound, self.cutoff(), self.margins, space, self.control)
        {
            return Fate::Bounded(None);
        }
        if self.control.should_stop() {
            return Fate::Unfinished;
        }
        relaxation.add_triangles(
            node.pace.least_violation(),
            self.margins,
            space,
            &mut node.rng,
            self.control,
        );
        self.work += 45 * relaxation.size() as u64;
        if let Some(sides) =
            relaxation.branch(self.cutoff() as f64, self.margins, space, &mut node.rng, self.control)
        {
            return Fate::Branched(sides);
        }
        // Every variable is fixed. Either the next scan adds one, or one order is left and its cost is the bound.
        self.try_rounding(relaxation);
        relaxation.forget_multipliers();
        node.pace = Pace::new(false);
        Fate::Unfinished
    }
}
