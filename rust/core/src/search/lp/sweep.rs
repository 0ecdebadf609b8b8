//! The proximal iteration, written once for a single problem (`f64`) and for many side by side (`Lanes`).
//!
//! Between proximal steps `y = z - r`, where `z` is the last primal point and `r` the scaled reduced costs.
//! A fixed variable has an infinite `y`, which no update moves. In the lanes it is only far outside [0, 1].

use std::ops::{Add, Mul, Sub};

use super::{Kind, Program, Row, Rows, Term, Triangle};
use crate::tuning::{CUTBACKS, SWEEPS};

/// What pricing needs of a number.
pub trait Linear: Copy + Add<Output = Self> + Sub<Output = Self> {
    fn times(self, factor: i32) -> Self;
}

impl<T: Copy + From<i32> + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Linear for T {
    #[inline(always)]
    fn times(self, factor: i32) -> T {
        self * T::from(factor)
    }
}

pub(super) trait Real: Linear {
    fn whole(value: i32) -> Self;
    fn half(self) -> Self;
    /// The product with a positive number, which the lanes cap at ½.
    fn share(self, share: f64) -> Self;
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;

    #[inline(always)]
    fn clip(self) -> Self {
        self.most(Self::whole(0)).least(Self::whole(1))
    }

    /// The change of a constraint's multiplier that about removes its `excess`.
    #[inline(always)]
    fn correction(excess: Self, row: &Row, _terms: &[Term], _y: &[Self]) -> Self {
        excess.share(row.step)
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

    /// A Newton step, cut back if it overshoots. Most terms of a long row rest at a bound, so the step that is
    /// safe for all of them would be far too short.
    #[inline(always)]
    fn correction(excess: f64, row: &Row, terms: &[Term], y: &[f64]) -> f64 {
        let inside = |&(var, factor): &Term| {
            f64::from(y[var as usize].clip() == y[var as usize]).times(factor).times(factor)
        };
        let mut change = excess / (terms.iter().map(inside).sum::<f64>() + 1.0);
        for _ in 0..CUTBACKS {
            let moved = |&(var, factor): &Term| (y[var as usize] - change.times(factor)).clip().times(factor);
            let left = terms.iter().map(moved).sum::<f64>() - f64::from(row.limit);
            if left * excess < 0.0 {
                change *= excess / (excess - left);
            }
            if left * excess.signum() > -0.5 {
                break;
            }
        }
        change
    }
}

/// One proximal step: a few sweeps over the rows, then the point moves.
///
/// # Safety
/// Every variable of a row must index `y`. These are the solver's hottest loops.
#[inline(always)]
pub(super) unsafe fn step<R: Real>(
    triangles: &mut [Triangle<R>],
    rows: &Rows,
    multipliers: &mut [R],
    z: &mut [R],
    y: &mut [R],
) {
    for _ in 0..SWEEPS {
        for ((row, terms), multiplier) in rows.iter().zip(&mut *multipliers) {
            let mut excess = R::whole(-row.limit);
            for &(var, factor) in terms {
                // SAFETY: the caller's promise, here and below.
                excess = excess + unsafe { y.get_unchecked(var as usize) }.clip().times(factor);
            }
            let change = match row.kind {
                Kind::Cut => excess.share(row.step).most(R::whole(0) - *multiplier),
                Kind::AtMost => R::correction(excess, row, terms, y).most(R::whole(0) - *multiplier),
                Kind::Equal => R::correction(excess, row, terms, y),
            };
            *multiplier = *multiplier + change;
            for &(var, factor) in terms {
                let y = unsafe { y.get_unchecked_mut(var as usize) };
                *y = *y - change.times(factor);
            }
        }
        for triangle in &mut *triangles {
            let [a, b, c] = triangle.indices();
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
    for (z, y) in z.iter_mut().zip(y) {
        let next = y.clip();
        *y = *y + (next - *z);
        *z = next;
    }
}

impl Program {
    /// Adds `Aᵀλ` to `reduced`, and passes each term of `λᵀb` to `limit` as a multiplier and a factor.
    /// `triangle` gives a triangle's `λ` and its positive part, and `row` another row's `λ`, by their indices.
    #[inline(always)]
    pub(super) fn add_prices<R: Linear>(
        &self,
        reduced: &mut [R],
        triangle: impl Fn(usize) -> (R, R),
        row: impl Fn(usize) -> R,
        mut limit: impl FnMut(R, i32),
    ) {
        for (index, own) in self.triangles.iter().enumerate() {
            let ((multiplier, positive), [a, b, c]) = (triangle(index), own.indices());
            reduced[a] = reduced[a] + multiplier;
            reduced[b] = reduced[b] + multiplier;
            reduced[c] = reduced[c] - multiplier;
            limit(positive, 1);
        }
        for (index, (own, terms)) in self.rows.iter().enumerate() {
            let multiplier = row(index);
            for &(var, factor) in terms {
                reduced[var as usize] = reduced[var as usize] + multiplier.times(factor);
            }
            limit(multiplier, own.limit);
        }
    }
}
