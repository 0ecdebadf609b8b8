//! Many copies of one number, in 16-bit fixed point, for trials that run side by side.
//!
//! Sums wrap, so a row's total is right whenever it fits, even if its partial sums do not. Trials only steer
//! the search: a value out of range costs time, never the proof.

use std::ops::{Add, Sub};

use super::sweep::{Linear, Real};

pub const LANES: usize = 32;
/// What stands for 1. The range is ±32.
pub const UNIT: f64 = 1024.0;
/// Values start within this, which leaves them room to move.
pub const REACH: f64 = 14.0;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Lanes(pub [i16; LANES]);

/// The fixed-point number nearest to `value` within `REACH`.
#[inline(always)]
pub fn narrow(value: f64) -> i16 {
    // Adding 1.5 * 2^52 leaves the nearest whole number in the low bits of the float.
    (value.most(-REACH).least(REACH) * UNIT + (3u64 << 51) as f64).to_bits() as i16
}

impl Lanes {
    #[inline(always)]
    pub fn of(value: f64) -> Lanes {
        Lanes([narrow(value); LANES])
    }

    #[inline(always)]
    fn zip(mut self, other: Lanes, combine: impl Fn(i16, i16) -> i16) -> Lanes {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Add for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn add(self, other: Lanes) -> Lanes {
        self.zip(other, i16::wrapping_add)
    }
}

impl Sub for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn sub(self, other: Lanes) -> Lanes {
        self.zip(other, i16::wrapping_sub)
    }
}

impl Linear for Lanes {
    #[inline(always)]
    fn times(self, factor: i32) -> Lanes {
        self.zip(Lanes([factor as i16; LANES]), i16::wrapping_mul)
    }
}

impl Real for Lanes {
    #[inline(always)]
    fn whole(value: i32) -> Lanes {
        Lanes([(value as i16).wrapping_mul(UNIT as i16); LANES])
    }

    #[inline(always)]
    fn half(self) -> Lanes {
        self.zip(self, |value, _| value >> 1)
    }

    #[inline(always)]
    fn share(self, share: f64) -> Lanes {
        let share = Lanes([(share * 65536.0) as i16; LANES]);
        self.zip(share, |a, b| ((i32::from(a) * i32::from(b)) >> 16) as i16)
    }

    #[inline(always)]
    fn least(self, other: Lanes) -> Lanes {
        self.zip(other, i16::min)
    }

    #[inline(always)]
    fn most(self, other: Lanes) -> Lanes {
        self.zip(other, i16::max)
    }
}
