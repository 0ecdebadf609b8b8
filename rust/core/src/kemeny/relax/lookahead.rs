//! Chooses the pair to branch on by trying several, both ways, one to a vector lane.

use std::cmp::Ordering;
use std::sync::Arc;

use super::lanes::{LANES, Lanes, REACH, UNIT, narrow};
use super::round::{SLOW_STEP, sum};
use super::scan::Scanner;
use super::sweep::{self, Real, Triangle};
use super::{Cut, Domain, Relaxation, Workspace};
use crate::control::Control;
use crate::margins::Margins;
use crate::random::Rng;
use crate::simd;

/// Proximal steps per trial: more judge a pair better and start its children better.
const PROBE_STEPS: usize = 7;
/// Pairs whose triangles are looked at, to choose those that get a trial.
const SHORTLIST: usize = 64;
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
        // The last term decides only where nothing is fractional, and picks what keeps the bound from closing.
        let promise = |var: usize| {
            let (z, r) = (self.z[var], reduced[var]);
            (z * (1.0 - z) + 1e-9) * (load[var] + 1e-9) + 1e-3 * (r * z - r.min(0.0))
        };
        let free = (0..self.pairs.len()).filter(|&var| self.domains[var] == Domain::Free);
        let mut ranked: Vec<_> = free.map(|var| (promise(var), var)).collect();
        keep_best(&mut ranked, SHORTLIST);
        for (promise, var) in &mut ranked {
            let z = self.z[*var];
            *promise *= (scanner.strain(self.pairs[*var]).sqrt() * (z * (1.0 - z) + 1e-9)).sqrt();
        }
        keep_best(&mut ranked, LANES / 2);
        ranked.sort_unstable_by(better);
        ranked.into_iter().map(|(_, var)| var).collect()
    }

    /// Iterates with each candidate at 0 and at 1, and returns what each lane adds to the Lagrangian.
    #[inline(always)]
    fn probe(
        &self,
        candidates: &[usize],
        reduced: &[f64],
        probes: &mut Probes,
        control: &Control,
    ) -> [f64; LANES] {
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
        for _ in 0..PROBE_STEPS {
            if self.size() > SLOW_STEP && control.should_stop() {
                break;
            }
            for (slot, &var) in candidates.iter().enumerate() {
                y[var].0[2 * slot..][..2].copy_from_slice(&[-REACH, REACH].map(narrow));
            }
            // SAFETY: `y` has an entry per variable.
            unsafe { sweep::step(triangles, cuts, z, y) };
        }
        // What the multipliers' moves add to the reduced costs, and to the rows' limits.
        y.fill(Lanes::whole(0));
        let mut limits = [0i32; LANES];
        let mut add_limit = |moved: Lanes, limit: i32| {
            for lane in 0..LANES {
                limits[lane] = limits[lane].wrapping_add(i32::from(moved.0[lane]).wrapping_mul(limit));
            }
        };
        for (own, probed) in self.triangles.iter().zip(triangles.iter()) {
            let (start, [a, b, c]) = (Lanes::of(own.multiplier), own.vars.map(|var| var as usize));
            let moved = probed.multiplier - start;
            y[a] = y[a] + moved;
            y[b] = y[b] + moved;
            y[c] = y[c] - moved;
            add_limit(probed.multiplier.most(Lanes::whole(0)) - start.most(Lanes::whole(0)), 1);
        }
        for ((cut, own), probed) in self.cuts.iter().zip(cuts.iter()) {
            let moved = probed.1 - Lanes::of(*own);
            for &(var, factor) in &cut.terms {
                y[var as usize] = y[var as usize] + moved.times(factor);
            }
            add_limit(moved, cut.limit);
        }
        let mut gains = [0f32; LANES];
        for (((z, added), &start), &reduced) in z.iter().zip(y.iter()).zip(&self.z).zip(reduced) {
            std::hint::black_box(()); // keeps the compiler from vectorising across variables
            let (start, reduced) = (f32::from(narrow(start)), (reduced * UNIT) as f32);
            for lane in 0..LANES {
                let z = f32::from(z.0[lane]);
                gains[lane] += (z - start) * reduced + z * f32::from(added.0[lane]);
            }
        }
        std::array::from_fn(|lane| {
            self.scale * (f64::from(gains[lane]) / UNIT - f64::from(limits[lane])) / UNIT
        })
    }

    /// The child of one lane. With `probes`, it starts where that lane ended.
    fn side(&self, var: usize, lane: usize, gain: f64, probes: Option<&Probes>) -> Side {
        let mut relaxation = Box::new(self.clone());
        if let Some(probes) = probes {
            let pick =
                |own: f64, lanes: &Lanes| own - own.clamp(-REACH, REACH) + f64::from(lanes.0[lane]) / UNIT;
            for ((z, lanes), &domain) in relaxation.z.iter_mut().zip(&probes.z).zip(&self.domains) {
                *z = if domain == Domain::Free { pick(*z, lanes) } else { *z };
            }
            for (own, probed) in relaxation.triangles.iter_mut().zip(&probes.triangles) {
                own.multiplier = pick(own.multiplier, &probed.multiplier);
            }
            relaxation
                .cuts
                .iter_mut()
                .zip(&probes.cuts)
                .for_each(|(own, probed)| own.1 = pick(own.1, &probed.1));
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
            || self.probe(&candidates, reduced, probes, control),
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
