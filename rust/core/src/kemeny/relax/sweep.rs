//! The proximal iteration, written once for a single problem (`f64`) and for many side by side (`Lanes`).
//!
//! Between proximal steps `y = z - r`, where `z` is the last primal point and `r` the scaled reduced costs.
//! A fixed variable has an infinite `y`, which no update moves. In the lanes it is only far outside [0, 1].

use std::ops::{Add, Sub};
use std::sync::Arc;

use super::Cut;

/// Sweeps per proximal step: more solve each step better, fewer take more steps.
const SWEEPS: usize = 2;

pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> {
    fn whole(value: i32) -> Self;
    fn half(self) -> Self;
    fn times(self, factor: i32) -> Self;
    /// The product with a positive number, which the lanes cap at ½.
    fn share(self, share: f64) -> Self;
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;

    #[inline(always)]
    fn clip(self) -> Self {
        self.most(Self::whole(0)).least(Self::whole(1))
    }
}

impl Real for f64 {
    #[inline(always)]
    fn whole(value: i32) -> f64 {
        value.into()
    }

    #[inline(always)]
    fn half(self) -> f64 {
        0.5 * self
    }

    #[inline(always)]
    fn times(self, factor: i32) -> f64 {
        self * f64::from(factor)
    }

    #[inline(always)]
    fn share(self, share: f64) -> f64 {
        self * share
    }

    #[inline(always)]
    fn least(self, other: f64) -> f64 {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn most(self, other: f64) -> f64 {
        if self > other { self } else { other }
    }
}

/// The row `0 <= z_ij + z_jk - z_ik <= 1`, with those variables in that order.
#[derive(Clone, Copy)]
pub struct Triangle<R> {
    pub vars: [u32; 3],
    /// A hash of the three items.
    pub key: u32,
    /// Positive for the upper side, negative for the lower.
    pub multiplier: R,
}

#[inline(always)]
unsafe fn visit_triangles<R: Real>(triangles: &mut [Triangle<R>], y: &mut [R]) {
    for triangle in triangles {
        let [a, b, c] = triangle.vars.map(|var| var as usize);
        // SAFETY: the promise of `step`'s caller.
        unsafe {
            let (ya, yb, yc) = (*y.get_unchecked(a), *y.get_unchecked(b), *y.get_unchecked(c));
            // A third of the violation would just repair it; half converges faster.
            let push = (ya.clip() + yb.clip() - yc.clip()).half();
            let change = (R::whole(0) - triangle.multiplier).least(push).most(push - R::whole(1).half());
            triangle.multiplier = triangle.multiplier + change;
            *y.get_unchecked_mut(a) = ya - change;
            *y.get_unchecked_mut(b) = yb - change;
            *y.get_unchecked_mut(c) = yc + change;
        }
    }
}

#[inline(always)]
fn visit_cuts<R: Real>(cuts: &mut [(Arc<Cut>, R)], y: &mut [R]) {
    for (cut, multiplier) in cuts {
        let mut excess = R::whole(-cut.limit);
        for &(var, factor) in &cut.terms {
            excess = excess + y[var as usize].clip().times(factor);
        }
        let change = excess.share(cut.step).most(R::whole(0) - *multiplier);
        *multiplier = *multiplier + change;
        for &(var, factor) in &cut.terms {
            y[var as usize] = y[var as usize] - change.times(factor);
        }
    }
}

/// One proximal step: a few sweeps over the rows, then the point moves.
///
/// # Safety
/// Every variable of `triangles` must index `y`. This is the solver's hottest loop.
#[inline(always)]
pub unsafe fn step<R: Real>(
    triangles: &mut [Triangle<R>],
    cuts: &mut [(Arc<Cut>, R)],
    z: &mut [R],
    y: &mut [R],
) {
    for _ in 0..SWEEPS {
        visit_cuts(cuts, y);
        // SAFETY: the caller's promise.
        unsafe { visit_triangles(triangles, y) };
    }
    for (z, y) in z.iter_mut().zip(y) {
        let next = y.clip();
        *y = *y + (next - *z);
        *z = next;
    }
}

/// Adds `Aᵀλ` to `reduced`, and returns `λᵀb`.
#[inline(always)]
pub fn price(triangles: &[Triangle<f64>], cuts: &[(Arc<Cut>, f64)], reduced: &mut [f64]) -> f64 {
    let mut limits = 0.0;
    for &Triangle { vars, multiplier, .. } in triangles {
        let [a, b, c] = vars.map(|var| var as usize);
        reduced[a] += multiplier;
        reduced[b] += multiplier;
        reduced[c] -= multiplier;
        limits += multiplier.most(0.0);
    }
    for (cut, multiplier) in cuts {
        for &(var, factor) in &cut.terms {
            reduced[var as usize] += multiplier.times(factor);
        }
        limits += multiplier.times(cut.limit);
    }
    limits
}
