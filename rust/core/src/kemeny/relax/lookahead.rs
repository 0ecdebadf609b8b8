//! Chooses the pair to branch on by trying several, both ways, one to a vector lane.

use std::sync::Arc;

use super::round::{SLOW_STEP, sum};
use super::sweep::{self, LANES, Lanes, Real, Triangle};
use super::{Cut, Domain, Relaxation, Workspace};
use crate::control::Control;
use crate::simd;

/// Proximal steps per trial: more judge a pair better and start its children better.
const PROBE_STEPS: usize = 7;
/// Above this size the lanes would take too much memory, and the first candidate is taken untried.
const MOST_PROBED: usize = 200_000;

#[derive(Default)]
pub struct Probes {
    z: Vec<Lanes>,
    y: Vec<Lanes>,
    triangles: Vec<Triangle<Lanes>>,
    cuts: Vec<(Arc<Cut>, Lanes)>,
}

/// One side of a branching.
pub struct Side {
    /// The pair, with the item that goes first.
    pub decision: [u16; 2],
    /// The parent, iterated as if this side were fixed.
    pub relaxation: Box<Relaxation>,
    pub gain: f64,
}

impl Relaxation {
    /// Free variables, the most promising first: undecided, and carrying heavy multipliers.
    fn candidates(&self, reduced: &[f64], count: usize) -> Vec<usize> {
        let mut load = vec![0.0; self.pairs.len()];
        for triangle in &self.triangles {
            triangle.vars.iter().for_each(|&var| load[var as usize] += triangle.multiplier.abs());
        }
        for (cut, multiplier) in &self.cuts {
            cut.terms
                .iter()
                .for_each(|&(var, factor)| load[var as usize] += multiplier * f64::from(factor.abs()));
        }
        // The last term decides only where nothing is fractional, and picks what keeps the bound from closing.
        let promise = |var: usize| {
            let (z, r) = (self.z[var], reduced[var]);
            (z * (1.0 - z) + 1e-9) * (load[var] + 1e-9) + 1e-3 * (r * z - r.min(0.0))
        };
        let free = (0..self.pairs.len()).filter(|&var| self.domains[var] == Domain::Free);
        let mut ranked: Vec<_> = free.map(|var| (promise(var), var)).collect();
        let better = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > count {
            ranked.select_nth_unstable_by(count, better);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by(better);
        ranked.into_iter().map(|(_, var)| var).collect()
    }

    /// Iterates with each candidate at 0 and at 1, and returns each lane's scaled Lagrangian, less `base`.
    #[inline(always)]
    fn probe(&self, candidates: &[usize], reduced: &[f64], probes: &mut Probes, control: &Control) -> Lanes {
        let Probes { z, y, triangles, cuts } = probes;
        z.clear();
        z.extend(self.z.iter().map(|&z| Lanes::of(z)));
        y.clear();
        let mut start = Vec::new();
        self.start_point(reduced, &mut start);
        y.extend(start.into_iter().map(Lanes::of));
        triangles.clear();
        triangles.extend(self.triangles.iter().map(|t| Triangle {
            vars: t.vars,
            key: t.key,
            multiplier: Lanes::of(t.multiplier),
        }));
        cuts.clear();
        cuts.extend(self.cuts.iter().map(|(cut, multiplier)| (cut.clone(), Lanes::of(*multiplier))));
        for (slot, &var) in candidates.iter().enumerate() {
            y[var].0[2 * slot] = f32::NEG_INFINITY;
            y[var].0[2 * slot + 1] = f32::INFINITY;
        }
        for _ in 0..PROBE_STEPS {
            if self.size() > SLOW_STEP && control.should_stop() {
                break;
            }
            // SAFETY: `y` has an entry per variable.
            unsafe { sweep::step(triangles, cuts, z, y) };
        }
        y.clear();
        y.extend(self.costs.iter().map(|&cost| Lanes::of(cost / self.scale)));
        let mut value = Lanes::of(0.0) - sweep::price(triangles, cuts, y);
        for (&z, &reduced) in z.iter().zip(y.iter()) {
            value = value + z * reduced;
        }
        value
    }

    /// The child of one lane. With `probes`, it starts where that lane ended.
    fn side(&self, var: usize, lane: usize, gain: f64, probes: Option<&Probes>) -> Side {
        let mut relaxation = Box::new(self.clone());
        if let Some(probes) = probes {
            let pick = |lanes: &Lanes| f64::from(lanes.0[lane]);
            relaxation.z.iter_mut().zip(&probes.z).for_each(|(z, lanes)| *z = pick(lanes));
            for (own, probed) in relaxation.triangles.iter_mut().zip(&probes.triangles) {
                own.multiplier = pick(&probed.multiplier);
            }
            relaxation.cuts.iter_mut().zip(&probes.cuts).for_each(|(own, probed)| own.1 = pick(&probed.1));
        }
        Side { decision: [lane % 2, 1 - lane % 2].map(|end| self.pairs[var][end]), relaxation, gain }
    }

    /// The two sides of the best branching, or `None` if every variable is fixed.
    pub fn branch(&self, cutoff: f64, space: &mut Workspace, control: &Control) -> Option<[Side; 2]> {
        let Workspace { reduced, probes, .. } = space;
        let estimate = self.price(reduced) + self.scale * sum(reduced, &self.z, |r, z| r * z);
        let candidates = self.candidates(reduced, LANES / 2);
        if self.size() > MOST_PROBED {
            return candidates.first().map(|&var| [0, 1].map(|lane| self.side(var, lane, 0.0, None)));
        }
        let values = simd::dispatch(
            #[inline(always)]
            || self.probe(&candidates, reduced, probes, control),
        );
        let gain = |lane: usize| self.base as f64 + self.scale * f64::from(values.0[lane]) - estimate;
        // A gain far past the cutoff is worth no more than one just past it, and a tiny one is noise.
        let (floor, cap) = (1e-3 * self.scale, 4.0 * (cutoff - estimate));
        let score = |slot: usize| {
            [0, 1].map(|side| gain(2 * slot + side).min(cap).max(floor)).iter().product::<f64>()
        };
        let slot = (0..candidates.len()).rev().max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
        // Single precision would undo a parent that has all but converged.
        let side = |lane| {
            self.side(candidates[slot], lane, gain(lane), Some(&*probes).filter(|_| gain(lane) > floor))
        };
        Some([2 * slot, 2 * slot + 1].map(side))
    }
}
