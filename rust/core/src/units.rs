//! Real numbers as whole units, which is what every search works in.

/// With weights that are not decimals, a cost is optimal to this share of the weight of all comparisons.
pub const TOLERANCE: f64 = 1e-9;

/// Rounded costs within this part of the slack are equal. It is far above the rounding, and small enough to be
/// spent many times.
pub const NOISE_SHARE: i64 = 64;

/// The gap at which a search over rounded weights of this total may stop. It is half the tolerance: the
/// other half covers the rounding.
#[inline(always)]
pub fn slack(total: i64) -> i64 {
    (total as f64 * (TOLERANCE / 2.0)) as i64
}

/// The greatest common divisor of the values, or 1 if all are 0.
pub fn gcd(values: &[i64]) -> i64 {
    // Powers of two, which an even number of voters gives, need no division and no full pass of Euclid's.
    let twos = values.iter().fold(0, |bits, value| bits | value).trailing_zeros() % i64::BITS;
    let mut odd = 0;
    for value in values {
        let mut rest = value.abs() >> twos;
        while rest != 0 {
            (odd, rest) = (rest, odd % rest);
        }
        if odd == 1 {
            break;
        }
    }
    odd.max(1) << twos
}

/// Scales floats by a power of two, and rounds them away from zero so that none loses its sign.
pub struct Grid {
    /// Two factors, as one could be past the range of a float.
    factors: [f64; 2],
    room: i64,
}

impl Grid {
    /// Multiplies by `2^shift`. No value becomes larger than `room`.
    #[inline(always)]
    pub fn new(shift: i64, room: i64) -> Grid {
        let power = |by: i64| f64::from_bits(((1023 + by) as u64) << 52);
        Grid { factors: [power(shift / 2), power(shift - shift / 2)], room }
    }

    /// The finest grid on which values up to `top` fit in `room`.
    #[inline(always)]
    pub fn finest(top: f64, room: i64) -> Grid {
        Grid::new(i64::from(room.ilog2()) - ((top.to_bits() >> 52) as i64 - 1022), room)
    }

    #[inline(always)]
    pub fn units(&self, value: f64) -> i64 {
        let size = (value.abs() * self.factors[0] * self.factors[1]).ceil().min(self.room as f64);
        // SAFETY: `min` leaves a number from 0 to `room`, even of a NaN.
        let size = unsafe { size.to_int_unchecked::<i64>() }.max(i64::from(value != 0.0));
        if value < 0.0 { -size } else { size }
    }
}
