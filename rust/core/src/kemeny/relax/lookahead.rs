//! Chooses the pair to branch on by trying several, both ways, one to a vector lane.

use std::sync::Arc;

use super::sweep::{self, LANES, Lanes, Real, Triangle};
use super::{Cut, Domain, Relaxation, Workspace};
use crate::control::Control;
use crate::simd;

#[derive(Default)]
pub struct Probes {
    z: Vec<Lanes>,
    y: Vec<Lanes>,
    triangles: Vec<Triangle<Lanes>>,
    cuts: Vec<(Arc<Cut>, Lanes)>,
}

/// One side of a branching.
pub struct Side {
    pub first: usize,
    pub second: usize,
    /// The parent, iterated as if this side were fixed.
    pub relaxation: Relaxation,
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
            cut.terms.iter().for_each(|&(var, factor)| load[var as usize] += multiplier * f64::from(factor.abs()));
        }
        let lw = knob!("LW", 1.0);
        let promise = |var: usize| {
            let (z, r) = (self.z[var], reduced[var]);
            let d = self.pairs[var][1] - self.pairs[var][0];
            (z * (1.0 - z) + 1e-9) * (load[var] + 1e-9).powf(lw) * f64::from(d).powf(knob!("DW", 0.0)) + 1e-3 * (r * z - r.min(0.0))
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

    /// Iterates with each candidate at 0 and at 1, and returns each lane's rise of the Lagrangian.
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
        triangles.extend(self.triangles.iter().map(|t| Triangle { vars: t.vars, key: t.key, multiplier: Lanes::of(t.multiplier) }));
        cuts.clear();
        cuts.extend(self.cuts.iter().map(|(cut, multiplier)| (cut.clone(), Lanes::of(*multiplier))));
        for (slot, &var) in candidates.iter().enumerate() {
            y[var].0[2 * slot] = f32::NEG_INFINITY;
            y[var].0[2 * slot + 1] = f32::INFINITY;
        }
        for _ in 0..knob!("LSTEPS", 5.0) as usize {
            for _ in 0..knob!("LSW", 2.0) as usize {
                sweep::cuts(cuts, y);
                // SAFETY: `y` has an entry per variable.
                unsafe { sweep::triangles(triangles, y) };
            }
            sweep::proximal_step(z, y);
            if self.size() > 20_000 && control.should_stop() {
                break;
            }
        }
        y.clear();
        y.extend(self.costs.iter().map(|&cost| Lanes::of(cost / self.scale)));
        let mut value = Lanes::of(0.0) - sweep::price(triangles, cuts, y);
        for (&z, &reduced) in z.iter().zip(y.iter()) {
            value = value + z * reduced;
        }
        value
    }

    fn side(&self, var: usize, lane: usize, gain: f64, probes: &Probes) -> Side {
        let mut relaxation = self.clone();
        let pick = |lanes: &Lanes| f64::from(lanes.0[lane]);
        // Single precision would undo a parent that has all but converged.
        if gain > 1e-3 * self.scale {
            relaxation.z.iter_mut().zip(&probes.z).for_each(|(z, lanes)| *z = pick(lanes));
            for (own, probed) in relaxation.triangles.iter_mut().zip(&probes.triangles) {
                own.multiplier = pick(&probed.multiplier);
            }
            relaxation.cuts.iter_mut().zip(&probes.cuts).for_each(|(own, probed)| own.1 = pick(&probed.1));
        }
        let [first, second] = [lane % 2, 1 - lane % 2].map(|end| usize::from(self.pairs[var][end]));
        Side { first, second, relaxation, gain }
    }

    /// The two sides of the best branching, or `None` if every variable is fixed.
    pub fn branch(&self, cutoff: f64, space: &mut Workspace, control: &Control) -> Option<[Side; 2]> {
        let Workspace { reduced, probes, .. } = space;
        let constant = self.price(reduced);
        let estimate = constant + self.scale * reduced.iter().zip(&self.z).map(|(r, z)| r * z).sum::<f64>();
        let candidates = self.candidates(reduced, knob!("CAND", 8.0) as usize);
        let mut best: Option<(f64, [Side; 2])> = None;
        for group in candidates.chunks(LANES / 2) {
            let values = simd::dispatch(
                #[inline(always)]
                || self.probe(group, reduced, probes, control),
            );
            let gain = |lane: usize| self.base as f64 + self.scale * f64::from(values.0[lane]) - estimate;
            let floor = 1e-3 * self.scale;
            let cap = ((cutoff - estimate) * knob!("CAP", 2.0)).max(floor);
            let score = |slot: usize| gain(2 * slot).max(floor).min(cap) * gain(2 * slot + 1).max(floor).min(cap);
            let slot = (0..group.len()).rev().max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
            if best.as_ref().is_none_or(|(known, _)| score(slot) > *known) {
                best = Some((score(slot), [2 * slot, 2 * slot + 1].map(|lane| self.side(group[slot], lane, gain(lane), probes))));
            }
        }
        best.map(|(_, sides)| sides)
    }
}
