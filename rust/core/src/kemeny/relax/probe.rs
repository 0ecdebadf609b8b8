//! Runs the iteration in many lanes at once, each with one more pair fixed.

use std::sync::Arc;

use super::lanes::{LANES, Lanes, REACH, UNIT, narrow};
use super::round::SLOW_STEP;
use super::sweep::{self, Real, Triangle};
use super::{Cut, Domain, Relaxation};
use crate::control::Control;

/// Proximal steps per trial: more judge a pair better and start its children better.
const PROBE_STEPS: usize = 7;

#[derive(Default)]
pub struct Probes {
    z: Vec<Lanes>,
    y: Vec<Lanes>,
    triangles: Vec<Triangle<Lanes>>,
    cuts: Vec<(Arc<Cut>, Lanes)>,
}

impl Relaxation {
    /// Iterates with candidate `k` at 0 in lane `2k`, and at 1 in the next.
    #[inline(always)]
    pub(super) fn probe(
        &self,
        candidates: &[usize],
        reduced: &[f64],
        probes: &mut Probes,
        control: &Control,
    ) {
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
    }

    /// What each lane of the last probe adds to the Lagrangian.
    #[inline(always)]
    pub(super) fn gains(&self, reduced: &[f64], probes: &mut Probes) -> [f64; LANES] {
        let Probes { z, y, triangles, cuts } = probes;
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

    /// Takes the point and the multipliers at which one lane ended.
    pub(super) fn adopt(&mut self, probes: &Probes, lane: usize) {
        let take = |own: &mut f64, lanes: &Lanes| {
            *own = *own - own.clamp(-REACH, REACH) + f64::from(lanes.0[lane]) / UNIT;
        };
        // A hard push can move a fixed variable in the lanes, where nothing is infinite.
        for ((z, lanes), &domain) in self.z.iter_mut().zip(&probes.z).zip(&self.domains) {
            if domain == Domain::Free {
                take(z, lanes);
            }
        }
        for (own, probed) in self.triangles.iter_mut().zip(&probes.triangles) {
            take(&mut own.multiplier, &probed.multiplier);
        }
        self.cuts.iter_mut().zip(&probes.cuts).for_each(|(own, probed)| take(&mut own.1, &probed.1));
    }
}
