//! Chooses the pair to branch on by trying several, both ways, one to a vector lane.

use std::cmp::Ordering;

use super::lanes::LANES;
use super::probe::Probes;
use super::round::sum;
use super::scan::Scanner;
use super::{Domain, Relaxation, Workspace};
use crate::control::Control;
use crate::margins::Margins;
use crate::random::Rng;
use crate::simd;

/// Pairs whose triangles are looked at, to choose those that get a trial.
const SHORTLIST: usize = 64;
/// Above this size the lanes would take too much memory, and the first candidate is taken untried.
const MOST_PROBED: usize = 200_000;

/// One side of a branching.
pub struct Side {
    /// The pair, with the item that goes first.
    pub decision: [u16; 2],
    /// The parent, iterated as if this side were fixed.
    pub relaxation: Box<Relaxation>,
    pub gain: f64,
}

impl Relaxation {
    /// Free variables, the most promising first: undecided, carrying heavy multipliers, and hemmed in.
    #[inline(always)]
    fn candidates(&self, reduced: &[f64], scanner: &Scanner) -> Vec<usize> {
        let mut load = vec![0.0; self.pairs.len()];
        for triangle in &self.triangles {
            triangle.vars.iter().for_each(|&var| load[var as usize] += triangle.multiplier.abs());
        }
        for (cut, multiplier) in &self.cuts {
            cut.terms
                .iter()
                .for_each(|&(var, factor)| load[var as usize] += multiplier * f64::from(factor.abs()));
        }
        let doubt = |var: usize| self.z[var] * (1.0 - self.z[var]) + 1e-9;
        // The last term decides only where nothing is fractional, and picks what keeps the bound from closing.
        let promise = |var: usize| {
            let (z, r) = (self.z[var], reduced[var]);
            doubt(var) * (load[var] + 1e-9) + 1e-3 * (r * z - r.min(0.0))
        };
        let free = (0..self.pairs.len()).filter(|&var| self.domains[var] == Domain::Free);
        let mut ranked: Vec<_> = free.map(|var| (promise(var), var)).collect();
        keep_best(&mut ranked, SHORTLIST);
        for (promise, var) in &mut ranked {
            *promise *= (scanner.strain(self.pairs[*var]).sqrt() * doubt(*var)).sqrt();
        }
        keep_best(&mut ranked, LANES / 2);
        ranked.sort_unstable_by(better);
        ranked.into_iter().map(|(_, var)| var).collect()
    }

    /// The child of one lane. With `probes`, it starts where that lane ended.
    fn side(&self, var: usize, lane: usize, gain: f64, probes: Option<&Probes>) -> Side {
        let mut relaxation = Box::new(self.clone());
        if let Some(probes) = probes {
            relaxation.adopt(probes, lane);
        }
        relaxation.drop_slack_triangles();
        relaxation.drop_idle_cuts();
        Side { decision: [lane % 2, 1 - lane % 2].map(|end| self.pairs[var][end]), relaxation, gain }
    }

    /// After a scan, the two sides of the best branching, or `None` if every variable is fixed.
    pub fn branch(
        &mut self,
        cutoff: f64,
        margins: &Margins,
        space: &mut Workspace,
        rng: &mut Rng,
        control: &Control,
    ) -> Option<[Side; 2]> {
        self.price(&mut space.reduced);
        let candidates = simd::dispatch(
            #[inline(always)]
            || self.candidates(&space.reduced, &space.scanner),
        );
        if self.size() > MOST_PROBED {
            return candidates.first().map(|&var| [0, 1].map(|lane| self.side(var, lane, 0.0, None)));
        }
        candidates.iter().for_each(|&var| self.surround(self.pairs[var], margins, space, rng));
        let Workspace { reduced, probes, .. } = space;
        let estimate = self.price(reduced) + self.scale * sum(reduced, &self.z, |r, z| r * z);
        let gains = simd::dispatch(
            #[inline(always)]
            || {
                self.probe(&candidates, reduced, probes, control);
                self.gains(reduced, probes)
            },
        );
        // A gain far past the cutoff is worth no more than one just past it, and a tiny one is noise.
        let (floor, cap) = (1e-3 * self.scale, 3.0 * (cutoff - estimate));
        let score = |slot: usize| {
            [0, 1].map(|side| gains[2 * slot + side].min(cap).max(floor)).iter().product::<f64>()
        };
        let slot = (0..candidates.len()).rev().max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
        // The lanes' few digits would undo a parent that has all but converged.
        let side = |lane: usize| {
            self.side(candidates[slot], lane, gains[lane], Some(&*probes).filter(|_| gains[lane] > floor))
        };
        Some([2 * slot, 2 * slot + 1].map(side))
    }
}

fn better(a: &(f64, usize), b: &(f64, usize)) -> Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

fn keep_best(ranked: &mut Vec<(f64, usize)>, count: usize) {
    if ranked.len() > count {
        ranked.select_nth_unstable_by(count, better);
        ranked.truncate(count);
    }
}
