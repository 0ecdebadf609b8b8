//! Works on one node until it is cut off, branches, or has used its turn.

use super::lp::{Bound, Buffers, Program};
use super::pace::{Next, Pace};
use super::proof::Leaf;
use super::{Active, Candidate, Decision, Goal, Relaxation, branching};
use crate::control::Control;
use crate::random::{self, Rng};
use crate::tuning::*;

/// Where a node's iteration stands.
pub type Warm<R> = Box<(Program, <R as Relaxation>::State)>;
pub type Workspace<R> = (Buffers, <R as Relaxation>::Space);

pub struct Node<R: Relaxation> {
    pub id: u64,
    /// The branches that lead here.
    pub decisions: Vec<Decision>,
    /// No solution of this node costs less.
    pub bound: i64,
    pub estimate: f64,
    /// Absent at the root and in a parked node; the node's next turn then starts cold.
    pub warm: Option<Warm<R>>,
    pub pace: Pace,
    pub rng: Rng,
}

impl<R: Relaxation> Node<R> {
    pub fn new(problem: &R, id: u64, seed: u64) -> Self {
        let (pace, rng) = (Pace::new(problem, false), random::stream(seed, id));
        Node { id, decisions: Vec::new(), bound: 0, estimate: 0.0, warm: None, pace, rng }
    }

    pub fn size(&self) -> usize {
        self.warm.as_ref().map_or(0, |warm| warm.0.size())
    }
}

pub enum Fate<R: Relaxation> {
    Bounded(Option<Leaf>),
    Excluded,
    Unfinished,
    /// A variable's name, and for each of its values the child's start and its expected gain.
    Branched(u32, [(Warm<R>, f64); 2]),
}

/// One node's turn: what it may read, and what it found.
pub struct Turn<'a, R: Relaxation> {
    pub problem: &'a R,
    pub restart: &'a Option<Warm<R>>,
    pub goal: Goal,
    /// The cost of the incumbent, or of `found`.
    pub best: i64,
    pub control: &'a Control<'a>,
    pub budget: u64,
    pub found: Option<Candidate<R>>,
}

impl<R: Relaxation> Turn<'_, R> {
    /// A node whose bound reaches this holds nothing worth finding.
    fn cutoff(&self) -> i64 {
        self.best - self.goal.slack
    }

    fn try_rounding(&mut self, active: &mut Active<R>) {
        let found = R::round(active);
        if found.1 < self.best {
            (self.best, self.found) = (found.1, Some(found));
        }
    }

    /// The node's fate, and the work that it took.
    pub fn advance(&mut self, node: &mut Node<R>, (buffers, space): &mut Workspace<R>) -> (Fate<R>, u64) {
        let &mut Turn { problem, control, goal: Goal { certify, .. }, .. } = self;
        if control.should_stop() {
            return (Fate::Unfinished, 0);
        }
        let cold = node.warm.is_none();
        let (lp, state) =
            node.warm.take().or_else(|| self.restart.clone()).map_or_else(|| problem.root(), |warm| *warm);
        let rng = &mut node.rng.fork();
        let mut active = Active { problem, lp, state, space, rng, control, certify, work: 0 };
        if cold {
            node.pace = Pace::new(self.problem, true);
        }
        R::load(&mut active, self.restart.is_none() && cold);
        let fate = if R::fix(&mut active, &node.decisions) && !active.lp.breaks_a_constraint() {
            active.lp.price(buffers);
            self.iterate(node, &mut active, buffers)
                .unwrap_or_else(|| self.branch(node, &mut active, buffers))
        } else if certify {
            // A checker sees from the decisions alone that they put a constraint out of reach.
            Fate::Bounded(Some(Leaf { denominator: 1, triangles: Vec::new(), cuts: Vec::new() }))
        } else {
            Fate::Excluded
        };
        if matches!(fate, Fate::Unfinished) {
            node.warm = Some(Box::new((active.lp, active.state)));
        }
        (fate, active.work)
    }

    /// Sums what the multipliers prove. Returns that bound, or the node's fate if that is now known.
    fn prove(&self, node: &mut Node<R>, active: &Active<R>) -> Result<Bound, Fate<R>> {
        let bound = active.lp.exact_bound(self.control).ok_or(Fate::Unfinished)?;
        node.bound = node.bound.max(bound.value());
        if bound.value() < self.cutoff() {
            return Ok(bound);
        }
        Err(Fate::Bounded(self.goal.certify.then(|| active.lp.leaf(|var| R::name(active, var)))))
    }

    /// Runs rounds until the node's fate is known, or returns `None` when it is time to branch.
    fn iterate(
        &mut self,
        node: &mut Node<R>,
        active: &mut Active<R>,
        buffers: &mut Buffers,
    ) -> Option<Fate<R>> {
        if node.bound == 0
            && active.lp.size() > SLOW_ROUND
            && let Err(fate) = self.prove(node, active)
        {
            return Some(fate);
        }
        while !self.control.should_stop() {
            let (schedule, cold, rounds) = (node.pace.schedule, node.pace.cold, node.pace.rounds() + 1);
            if node.pace.separates() {
                R::separate(active, &schedule);
            }
            let reading = active.lp.round(&schedule, cold || rounds > SHORT_LIFE, buffers, self.control);
            active.work += ((STEP_WORK * schedule.steps + ROUND_WORK) * active.lp.size()) as u64;
            node.estimate = reading.estimate;
            if cold
                && rounds.is_multiple_of(schedule.rounding.recip().round() as usize)
                && reading.estimate < self.cutoff() as f64 - 0.5
            {
                self.try_rounding(active);
            }
            // Costs are whole, so any bound above this rounds up to the cutoff.
            let target = (self.cutoff() - 1) as f64;
            let (stopped, long) = (self.control.should_stop(), active.work > LONG_TURN);
            let paused = active.work >= self.budget && (!cold || rounds >= FIRST_ROUNDS || long);
            if (stopped || reading.may_exceed(target) || (paused && long))
                && let Err(fate) = self.prove(node, active)
            {
                return Some(fate);
            }
            match node.pace.next(reading, target, &mut active.lp) {
                _ if stopped => break,
                Next::Branch => return None,
                Next::AddCuts => R::add_cuts(active, &schedule),
                Next::Iterate => {}
            }
            if paused {
                break;
            }
        }
        Some(Fate::Unfinished)
    }

    fn branch(&mut self, node: &mut Node<R>, active: &mut Active<R>, buffers: &mut Buffers) -> Fate<R> {
        if node.pace.cold || active.rng.f64() < node.pace.schedule.rounding || node.pace.rounds() > LONG_LIFE
        {
            self.try_rounding(active);
        }
        let bound = match self.prove(node, active) {
            Ok(bound) => bound,
            Err(fate) => return fate,
        };
        if !self.goal.certify {
            let forced = bound.forced(self.cutoff()).map(|(var, value)| (R::name(active, var), value));
            let forced: Vec<Decision> = forced.collect();
            if !R::fix(active, &forced) || active.lp.breaks_a_constraint() {
                return Fate::Bounded(None);
            }
        }
        if self.control.should_stop() {
            return Fate::Unfinished;
        }
        R::separate(active, &node.pace.schedule);
        active.work += (BRANCH_WORK * active.lp.size()) as u64;
        branching::branch(active, self.cutoff() as f64 - node.estimate, buffers).unwrap_or_else(|| {
            // Every variable is fixed. Either separation adds one, or one solution is left and bounds itself.
            self.try_rounding(active);
            active.lp.forget_multipliers();
            node.pace = Pace::new(self.problem, false);
            Fate::Unfinished
        })
    }
}
