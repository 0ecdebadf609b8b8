//! One round of the iteration, and the reading that it ends with.

use super::Program;
use super::probe::Probes;
use super::sweep::{self, Real};
use crate::control::Control;
use crate::simd;
use crate::tuning::{SLOW_STEP, Schedule};

/// One thread's vectors for the program that it has priced.
#[derive(Default)]
pub struct Buffers {
    /// The reduced costs over `scale`.
    pub reduced: Vec<f64>,
    scale: f64,
    pub(super) y: Vec<f64>,
    z_before: Vec<f64>,
    reduced_before: Vec<f64>,
    pub(super) probes: Probes,
}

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

impl Reading {
    /// Whether the exact bound could be above `target`, given the rounding of the floats.
    pub fn may_exceed(&self, target: f64) -> bool {
        const ROUNDING: f64 = 1e-13;
        self.bound > target * (1.0 - ROUNDING)
    }
}

impl Program {
    /// Computes the reduced costs afresh, and returns the part of the bound that is free of `z`.
    #[inline(always)]
    pub fn price(&self, buffers: &mut Buffers) -> f64 {
        buffers.reduced.clear();
        self.refresh(buffers);
        let triangle =
            |index: usize| (self.triangles[index].multiplier, self.triangles[index].multiplier.most(0.0));
        let mut limits = 0.0;
        let limit = |multiplier: f64, factor: i32| limits += multiplier * f64::from(factor);
        self.add_prices(&mut buffers.reduced, triangle, |index| self.multipliers[index], limit);
        self.base as f64 - self.scale * limits
    }

    /// Brings the reduced costs up to date with a new scale and new variables, whose rows must be idle.
    #[inline(always)]
    pub fn refresh(&self, Buffers { reduced, scale, .. }: &mut Buffers) {
        let inverse = 1.0 / self.scale;
        if *scale != self.scale {
            reduced.iter_mut().for_each(|reduced| *reduced *= *scale * inverse);
            *scale = self.scale;
        }
        reduced.extend(self.costs[reduced.len()..].iter().map(|&cost| cost as f64 * inverse));
    }

    /// Sets `y` for the first step.
    #[inline(always)]
    pub(super) fn start(&self, buffers: &mut Buffers) {
        self.refresh(buffers);
        let Buffers { y, reduced, .. } = buffers;
        y.resize(self.z.len(), 0.0);
        for (((y, &r), &z), fixed) in y.iter_mut().zip(&*reduced).zip(&self.z).zip(&self.fixed) {
            *y = if fixed.is_none() { z - r } else { (z - 0.5) * f64::INFINITY };
        }
    }

    /// Takes a few proximal steps, then drops the idle cuts, and with `tidy` the idle triangles.
    pub fn round(
        &mut self,
        schedule: &Schedule,
        tidy: bool,
        buffers: &mut Buffers,
        control: &Control,
    ) -> Reading {
        let slow = self.size() > SLOW_STEP;
        buffers.z_before.clone_from(&self.z);
        simd::dispatch(
            #[inline(always)]
            || {
                self.start(buffers);
                for _ in 0..schedule.steps {
                    if slow && control.should_stop() {
                        break;
                    }
                    let Program { triangles, rows, multipliers, z, .. } = self;
                    // SAFETY: `y` has an entry per variable, and rows are checked when they are added.
                    unsafe { sweep::step(triangles, rows, multipliers, z, &mut buffers.y) };
                }
                if tidy {
                    self.retain_triangles(|triangle, _| triangle.multiplier != 0.0);
                }
                self.drop_idle_cuts(schedule.patience);
                std::mem::swap(&mut buffers.reduced, &mut buffers.reduced_before);
                let constant = self.price(buffers);
                let Buffers { y, reduced, z_before, reduced_before, .. } = buffers;
                let estimate = constant + self.scale * sum(reduced, &self.z, |r, z| r * z);
                // What each free variable would still save by going to its cheaper end.
                for (((y, &r), &z), fixed) in y.iter_mut().zip(&*reduced).zip(&self.z).zip(&self.fixed) {
                    *y = if fixed.is_none() { r * z - r.least(0.0) } else { 0.0 };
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
fn sum(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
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
