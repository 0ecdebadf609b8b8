//! Reads the iteration's progress at one node, and decides what to do between rounds.

use super::Relaxation;
use super::lp::{Program, Reading, TINY};
use crate::tuning::*;

pub struct Pace {
    pub cold: bool,
    pub schedule: Schedule,
    estimates: Vec<f64>,
    /// The factor by which polishing has shrunk the scale.
    polished: f64,
}

pub enum Next {
    Iterate,
    AddCuts,
    Branch,
}

impl Pace {
    pub fn new(problem: &impl Relaxation, cold: bool) -> Pace {
        Pace { cold, schedule: problem.schedule(cold), estimates: Vec::new(), polished: 1.0 }
    }

    pub fn rounds(&self) -> usize {
        self.estimates.len()
    }

    /// Whether the next round looks for violated rows. While polishing, the point needs few new ones.
    pub fn separates(&self) -> bool {
        self.polished == 1.0 || self.rounds().is_multiple_of(2)
    }

    /// Takes in a round that had to bring the bound above `target`, and adapts the program's scale.
    pub fn next(&mut self, reading: Reading, target: f64, lp: &mut Program) -> Next {
        self.estimates.push(reading.estimate);
        let Schedule { window, stall, first_cuts, cut_every, cut_lag, most_rounds, .. } = self.schedule;
        let (rounds, gap, lag) = (self.rounds(), target - reading.estimate, reading.estimate - reading.bound);
        let balance = (reading.dual_move + TINY) / (reading.primal_move + TINY);
        // Square roots damp the change and, unlike powers, round alike on every platform.
        if balance < DRIFT {
            lp.rescale(balance.sqrt().sqrt().max(RESCALE.0));
        } else if let Some(aim) = self.schedule.balance {
            lp.rescale((balance / aim).sqrt().sqrt().sqrt().min(RESCALE.1));
        }
        if !self.cold && gap < POLISH_GAP * lag && self.polished > POLISH_FLOOR {
            lp.rescale(POLISH);
            self.polished *= POLISH;
        }
        let progress =
            || (reading.estimate - self.estimates[rounds - 1 - window]).abs().max(LAG_CREDIT * lag);
        if rounds > most_rounds || (rounds > window && balance >= DRIFT && progress() < stall * gap) {
            lp.rescale(if self.cold { TREE_SCALE } else { 1.0 / self.polished });
            Next::Branch
        } else if lag < cut_lag * gap && rounds >= first_cuts && (rounds - first_cuts) % cut_every == 0 {
            Next::AddCuts
        } else {
            Next::Iterate
        }
    }
}
