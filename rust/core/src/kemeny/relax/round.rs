//! One round of the iteration, and the reading that it ends with.

use super::sweep::{self, Real};
use super::{Domain, Relaxation, Workspace};
use crate::control::Control;
use crate::simd;

/// From this size on, a step takes long enough to look at the clock before each.
pub const SLOW_STEP: usize = 20_000;

/// Where a round ended, in floats.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// What the multipliers prove.
    pub bound: f64,
    /// The Lagrangian at the current point: no bound, but much nearer to the relaxation's value.
    pub estimate: f64,
    /// How far the point and the scaled reduced costs moved.
    pub primal_move: f64,
    pub dual_move: f64,
}

impl Relaxation {
    /// Computes the scaled reduced costs afresh, and returns the part of the bound that is free of `z`.
    #[inline(always)]
    pub(super) fn price(&self, reduced: &mut Vec<f64>) -> f64 {
        let inverse = 1.0 / self.scale;
        reduced.resize(self.costs.len(), 0.0);
        reduced.iter_mut().zip(&self.costs).for_each(|(reduced, cost)| *reduced = cost * inverse);
        self.base as f64 - self.scale * sweep::price(&self.triangles, &self.cuts, reduced)
    }

    #[inline(always)]
    pub(super) fn start_point(&self, reduced: &[f64], y: &mut Vec<f64>) {
        y.resize(reduced.len(), 0.0);
        for (((y, &r), &z), &domain) in y.iter_mut().zip(reduced).zip(&self.z).zip(&self.domains) {
            *y = if domain == Domain::Free { z - r } else { (z - 0.5) * f64::INFINITY };
        }
    }

    /// Takes `steps` proximal steps. With `tidy`, it then drops the triangles that carry nothing.
    pub fn round(&mut self, steps: usize, tidy: bool, space: &mut Workspace, control: &Control) -> Reading {
        self.widen_ball();
        let slow = self.size() > SLOW_STEP;
        let Workspace { y, reduced, z_before, reduced_before, .. } = space;
        z_before.clone_from(&self.z);
        simd::dispatch(
            #[inline(always)]
            || {
                self.price(reduced_before);
                self.start_point(reduced_before, y);
                for _ in 0..steps {
                    if slow && control.should_stop() {
                        break;
                    }
                    // SAFETY: `y` has an entry per variable, and variables are never removed.
                    unsafe { sweep::step(&mut self.triangles, &mut self.cuts, &mut self.z, y) };
                }
                if tidy {
                    self.drop_idle_triangles();
                }
                self.drop_idle_cuts();
                let estimate = self.price(reduced) + self.scale * sum(reduced, &self.z, |r, z| r * z);
                // What each free variable would still save by going to its cheaper end.
                for (((y, &r), &z), &domain) in y.iter_mut().zip(&*reduced).zip(&self.z).zip(&self.domains) {
                    *y = if domain == Domain::Free { r * z - r.least(0.0) } else { 0.0 };
                }
                let square = |a: f64, b: f64| (a - b) * (a - b);
                Reading {
                    bound: estimate - self.scale * sum(y, y, |saving, _| saving),
                    estimate,
                    primal_move: sum(z_before, &self.z, square).sqrt(),
                    dual_move: sum(reduced_before, reduced, square).sqrt(),
                }
            },
        )
    }
}

/// A sum in eight fixed lanes, so that it vectorises and rounds alike on every CPU.
#[inline(always)]
pub(super) fn sum(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        std::hint::black_box(()); // keeps the compiler from vectorising across chunks
        for lane in 0..8 {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
}
