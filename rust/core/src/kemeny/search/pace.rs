//! Reads the relaxation's progress at one node, and decides what to do between rounds.
//!
//! Nothing here affects what is proved, only how soon. The numbers were fitted together, on real and random
//! instances, to the least total work.

use crate::kemeny::relax::{Reading, Relaxation};

/// The schedule of a node that starts from nothing, or of one that starts from its parent's multipliers.
struct Schedule {
    /// Proximal steps per round: more spend less on scans, fewer notice violated rows sooner.
    steps: usize,
    /// The node branches once `window` rounds have closed less than the share `stall` of its gap.
    window: usize,
    stall: f64,
    /// Cuts are sought in these rounds: earlier and more often makes fewer but dearer nodes.
    first_cuts: usize,
    cut_every: usize,
    /// The node branches by then whatever its progress.
    most_rounds: usize,
    /// A triangle is added if its violation reaches this share of the mean: higher keeps the rows fewer.
    least_violation: f64,
    /// Cuts are sought among the pairs this far from 0 and 1: lower finds more, slowly.
    undecided: f64,
}

const COLD: Schedule = Schedule {
    steps: 4,
    window: 6,
    stall: 0.02,
    first_cuts: 7,
    cut_every: 3,
    most_rounds: 400,
    least_violation: 0.28,
    undecided: 0.22,
};
const WARM: Schedule = Schedule {
    steps: 3,
    window: 1,
    stall: 0.45,
    first_cuts: 1,
    cut_every: 1,
    most_rounds: 60,
    least_violation: 0.13,
    undecided: 0.15,
};

/// Cuts are worth finding only while the bound trails the estimate by less than this share of the gap.
const CUT_LAG: f64 = 0.7;
/// A cold node steers its scale so that the multipliers move this much more than the point does.
const BALANCE: f64 = 1.1;
/// Its children take a scale this much larger.
const TREE_SCALE: f64 = 1.3;
/// Below this ratio the point drifts with the multipliers at rest: the scale is far too large.
const DRIFT: f64 = 0.25;
/// When the estimate has all but closed the gap, the scale shrinks by this each round, down to the floor.
/// That lets the bound catch up, at the price of a noisier point.
const POLISH: f64 = 0.6;
const POLISH_FLOOR: f64 = 0.08;
const POLISH_GAP: f64 = 0.15;
/// Few warm nodes take more rounds than this.
const SHORT_LIFE: usize = 6;

pub struct Pace {
    cold: bool,
    estimates: Vec<f64>,
    polished: f64,
}

#[derive(PartialEq)]
pub enum Next {
    Iterate,
    AddCuts,
    Branch,
}

impl Pace {
    pub fn new(cold: bool) -> Pace {
        Pace { cold, estimates: Vec::new(), polished: 1.0 }
    }

    fn schedule(&self) -> &Schedule {
        if self.cold { &COLD } else { &WARM }
    }

    pub fn is_cold(&self) -> bool {
        self.cold
    }

    pub fn rounds(&self) -> usize {
        self.estimates.len()
    }

    pub fn steps(&self) -> usize {
        self.schedule().steps
    }

    pub fn least_violation(&self) -> f64 {
        self.schedule().least_violation
    }

    pub fn undecided(&self) -> f64 {
        self.schedule().undecided
    }

    /// Whether the next round looks for violated triangles. While polishing, the point needs few new rows.
    pub fn scans(&self) -> bool {
        self.polished == 1.0 || self.rounds().is_multiple_of(2)
    }

    /// Whether the next round drops its idle triangles. A short-lived node leaves that to its children.
    pub fn tidies(&self) -> bool {
        self.cold || self.rounds() >= SHORT_LIFE
    }

    /// Takes in a round that had to bring the bound above `target`, and adapts the relaxation's scale.
    pub fn next(&mut self, reading: Reading, target: f64, relaxation: &mut Relaxation) -> Next {
        self.estimates.push(reading.estimate);
        let &Schedule { window, stall, first_cuts, cut_every, most_rounds, .. } = self.schedule();
        let (rounds, gap, lag) = (self.rounds(), target - reading.estimate, reading.estimate - reading.bound);
        let balance = (reading.dual_move + 1e-9) / (reading.primal_move + 1e-9);
        // Roots damp the change and, unlike powers, round alike on every platform.
        if balance < DRIFT {
            relaxation.rescale(balance.sqrt().sqrt().max(0.5));
        } else if self.cold {
            relaxation.rescale((balance / BALANCE).sqrt().sqrt().sqrt().min(1.4));
        }
        if !self.cold && gap < POLISH_GAP * lag && self.polished > POLISH_FLOOR {
            relaxation.rescale(POLISH);
            self.polished *= POLISH;
        }
        let stalled = rounds > window
            && balance >= DRIFT
            && (reading.estimate - self.estimates[rounds - 1 - window]).abs().max(0.02 * lag) < stall * gap;
        if stalled || rounds > most_rounds {
            relaxation.rescale(if self.cold { TREE_SCALE } else { 1.0 / self.polished });
            Next::Branch
        } else if lag < CUT_LAG * gap && rounds >= first_cuts && (rounds - first_cuts) % cut_every == 0 {
            Next::AddCuts
        } else {
            Next::Iterate
        }
    }
}
