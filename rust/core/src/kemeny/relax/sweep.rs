//! The proximal iteration, written once for a single problem (`f64`) and for many side by side (`Lanes`).
//!
//! Between proximal steps `y = z - r`, where `z` is the last primal point and `r` the scaled reduced costs.
//! A fixed variable has an infinite `y`, which no update moves.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use super::Cut;

/// The share of a triangle's violation that one visit adds to its multiplier; a third would just repair it.
const TRIANGLE_STEP: f64 = 0.5;
/// Sweeps per proximal step: more solve each step better, fewer take more steps.
const SWEEPS: usize = 2;

pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(value: f64) -> Self;
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;

    #[inline(always)]
    fn clip(self) -> Self {
        self.most(Self::of(0.0)).least(Self::of(1.0))
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> f64 {
        value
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

pub const LANES: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

macro_rules! lanewise {
    ($name:ident, |$a:ident, $b:ident| $value:expr) => {
        #[inline(always)]
        fn $name(mut self, other: Lanes) -> Lanes {
            for lane in 0..LANES {
                let ($a, $b) = (self.0[lane], other.0[lane]);
                self.0[lane] = $value;
            }
            self
        }
    };
}

impl Add for Lanes {
    type Output = Lanes;
    lanewise!(add, |a, b| a + b);
}

impl Sub for Lanes {
    type Output = Lanes;
    lanewise!(sub, |a, b| a - b);
}

impl Mul for Lanes {
    type Output = Lanes;
    lanewise!(mul, |a, b| a * b);
}

impl Real for Lanes {
    #[inline(always)]
    fn of(value: f64) -> Lanes {
        Lanes([value as f32; LANES])
    }

    lanewise!(least, |a, b| if a < b { a } else { b });
    lanewise!(most, |a, b| if a > b { a } else { b });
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
    let step = R::of(TRIANGLE_STEP);
    for triangle in triangles {
        let [a, b, c] = triangle.vars.map(|var| var as usize);
        // SAFETY: the promise of `step`'s caller.
        unsafe {
            let (ya, yb, yc) = (*y.get_unchecked(a), *y.get_unchecked(b), *y.get_unchecked(c));
            let push = (ya.clip() + yb.clip() - yc.clip()) * step;
            let change = (R::of(0.0) - triangle.multiplier).least(push).most(push - step);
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
        let mut excess = R::of(-f64::from(cut.limit));
        for &(var, factor) in &cut.terms {
            excess = excess + y[var as usize].clip() * R::of(f64::from(factor));
        }
        let change = (excess * R::of(cut.step)).most(R::of(0.0) - *multiplier);
        *multiplier = *multiplier + change;
        for &(var, factor) in &cut.terms {
            y[var as usize] = y[var as usize] - change * R::of(f64::from(factor));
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
pub fn price<R: Real>(triangles: &[Triangle<R>], cuts: &[(Arc<Cut>, R)], reduced: &mut [R]) -> R {
    let mut limits = R::of(0.0);
    for &Triangle { vars, multiplier, .. } in triangles {
        let [a, b, c] = vars.map(|var| var as usize);
        reduced[a] = reduced[a] + multiplier;
        reduced[b] = reduced[b] + multiplier;
        reduced[c] = reduced[c] - multiplier;
        limits = limits + multiplier.most(R::of(0.0));
    }
    for (cut, multiplier) in cuts {
        for &(var, factor) in &cut.terms {
            reduced[var as usize] = reduced[var as usize] + *multiplier * R::of(f64::from(factor));
        }
        limits = limits + *multiplier * R::of(f64::from(cut.limit));
    }
    limits
}
