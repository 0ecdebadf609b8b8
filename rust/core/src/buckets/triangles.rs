//! Finds the rows `x_ik <= x_ij + x_jk` and `x_ij + x_ji <= 1` that a point violates.

use crate::control::Control;
use crate::random::Rng;
use crate::search::lp::Program;
use crate::search::thirds::{self, ONE, WIDTH};
use crate::simd;
use crate::tuning::CHECK_EVERY;

/// Adds the most violated row of each pair `ik`, unless `lp` holds it.
pub fn add_violated(lp: &mut Program, n: usize, rng: &mut Rng, control: &Control) {
    let stride = n.next_multiple_of(WIDTH);
    let mask = stride.next_power_of_two() as i32 - 1;
    // Half of `1 - x`, so that two of them add up to at most `ONE`; by rows, and by columns.
    let (mut rows, mut columns) = (vec![0; n * stride], vec![0; n * stride]);
    for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
        let room = ((1.0 - lp.z[i * n + j]) * f64::from(ONE / 2)) as i32 & !mask;
        (rows[i * stride + j], columns[j * stride + i]) = (room, room);
    }
    let mut known: foldhash::HashSet<u32> = lp.triangles().iter().map(|row| row.key).collect();
    for i in (0..n).take_while(|_| n * n <= CHECK_EVERY || !control.should_stop()) {
        let row = &rows[i * stride..];
        let mut found =
            Vec::from_iter((0..i).filter(|&j| row[j] + columns[i * stride + j] < ONE / 2).map(|j| [i, j, i]));
        simd::dispatch(
            #[inline(always)]
            || {
                for k in (0..n).filter(|&k| row[k] < ONE / 2) {
                    // The salt spreads the choice among equally violated rows.
                    let salt = rng.i32(..) & mask;
                    let worst = thirds::largest(row, &columns[k * stride..], 0..n, salt, |a, b| a + b);
                    if worst - ONE / 2 - row[k] > 2 * mask + 1 {
                        found.push([i, ((worst ^ salt) & mask) as usize, k]);
                    }
                }
            },
        );
        for [i, j, k] in found {
            let key = thirds::key([i, j, k].map(|item| item as u16));
            if known.insert(key) {
                lp.push_triangle([i * n + j, j * n + k, i * n + k].map(|var| var as u32), key, 0.0, rng);
            }
        }
    }
}
