//! The Kemeny embedding: one sign per pair `i < j`, row by row.

use super::{Fault, UNKNOWN, task_rows};
use crate::control::Control;
use crate::simd;

/// Writes 1 where `i` is better, -1 where `j` is, and 0 for a tie. With `gaps`, so is a pair with an
/// `UNKNOWN` level. Rows have `n >= 2` levels, which may be any integers.
pub fn embed(
    levels: &[i64],
    n: usize,
    gaps: bool,
    signs: &mut [f64],
    control: &Control,
) -> Result<(), Fault> {
    let pairs = n * (n - 1) / 2;
    let rows = task_rows(pairs);
    let tasks = levels.chunks(rows * n).zip(signs.chunks_mut(rows * pairs));
    let outcomes = control.map(tasks, |(levels, mut signs)| {
        simd::dispatch(
            #[inline(always)]
            || {
                for levels in levels.chunks_exact(n) {
                    for (i, &own) in levels.iter().enumerate() {
                        let row;
                        (row, signs) = std::mem::take(&mut signs).split_at_mut(n - 1 - i);
                        for (sign, &other) in row.iter_mut().zip(&levels[i + 1..]) {
                            let unknown = gaps & ((own == UNKNOWN) | (other == UNKNOWN));
                            let order = i32::from(own < other) - i32::from(own > other);
                            *sign = if unknown { 0.0 } else { order.into() };
                        }
                        if i % 512 == 511 {
                            control.check()?;
                        }
                    }
                }
                Ok(())
            },
        )
    })?;
    outcomes.into_iter().collect()
}
