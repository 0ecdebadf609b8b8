//! The balls around an order that hold every order at least as good (thesis, chapter 4).

use crate::margins::Margins;
use crate::order::Order;

pub struct Ball {
    pub cosine: f64,
    /// Formula (4.5), in integers.
    pub k_min: u64,
    /// The largest `k` whose `k` smallest margins, signed along the centre, sum to at most 0.
    pub radius: u64,
}

pub fn around(margins: &Margins, center: &Order) -> Ball {
    let mut signed = signed_margins(margins, center);
    let pairs = signed.len() as u64;
    let product: i64 = signed.iter().sum();
    let square = |value: i64| u128::from(value.unsigned_abs()).pow(2);
    let norm: u128 = signed.iter().map(|&margin| square(margin)).sum();
    Ball {
        cosine: if norm == 0 { 0.0 } else { product as f64 / (norm as f64 * pairs as f64).sqrt() },
        k_min: if product > 0 { pairs - square(product).div_ceil(norm) as u64 } else { pairs },
        radius: most_within(&mut signed, 0),
    }
}

/// What reversing each pair of `center` adds to its cost.
pub fn signed_margins(margins: &Margins, center: &Order) -> Vec<i64> {
    let mut signed = Vec::with_capacity(center.len() * center.len().saturating_sub(1) / 2);
    for (place, &i) in center.iter().enumerate() {
        let row = margins.row(i as usize);
        signed.extend(center[place + 1..].iter().map(|&j| row[j as usize]));
    }
    signed
}

/// The most `values` that sum to at most `budget >= 0`, in linear time.
pub fn most_within(mut values: &mut [i64], mut budget: i64) -> u64 {
    let mut taken = 0;
    while !values.is_empty() {
        let (smaller, middle, larger) = values.select_nth_unstable(values.len() / 2);
        let sum = smaller.iter().sum::<i64>() + *middle;
        if sum <= budget {
            budget -= sum;
            taken += smaller.len() as u64 + 1;
            values = larger;
        } else {
            values = smaller;
        }
    }
    taken
}
