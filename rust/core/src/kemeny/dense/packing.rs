//! The first multipliers: a greedy packing of cycles.
//!
//! Each margin that the numbering reverses is charged to the widest path of two forward margins that spans
//! it. On real data this proves most of the bound at once, and leaves `z` at the starting order.

use super::Node;
use crate::search::thirds::{ONE, WIDTH, largest};
use crate::simd;
use crate::tuning::{CHECK_EVERY, CHECK_ROWS, MOST_PATHS, MOST_TRIANGLES};

/// Widths are fixed-point, and reach this many times the heaviest reversed margin.
const HEADROOM: f64 = 8.0;

impl Node<'_> {
    pub(super) fn pack_cycles(&mut self) {
        let (margins, control) = (&self.problem.margins, self.control);
        let n = margins.n();
        let stride = n.next_multiple_of(WIDTH);
        let mask = stride.next_power_of_two() as i32 - 1;
        // Short spans first, as they have the fewest paths to choose from.
        let mut by_span = vec![Vec::new(); n];
        let mut heaviest = 1;
        for &[i, k] in self.state.pairs.iter().filter(|&&[i, k]| margins.get(i.into(), k.into()) < 0) {
            by_span[usize::from(k - i)].push([i, k]);
            heaviest = heaviest.max(-margins.get(i.into(), k.into()));
        }
        let unit = heaviest as f64 * HEADROOM / f64::from(ONE);
        let per_cost = 1.0 / unit;
        simd::dispatch(
            #[inline(always)]
            || {
                // What is left of each forward margin: positive in its first item's row, negative in the other's.
                let mut left = Vec::with_capacity(n * stride);
                for i in 0..n {
                    if control.stops_at(i, CHECK_ROWS) {
                        return;
                    }
                    let width = |margin: i64| {
                        let fixed = (margin as f64 * per_cost).clamp(0.0, f64::from(ONE));
                        (fixed + (1u64 << 52) as f64).to_bits() as i32 & !mask
                    };
                    left.extend(margins.row(i)[..i].iter().map(|&margin| -width(-margin)));
                    left.extend(margins.row(i)[i..].iter().map(|&margin| width(margin)));
                    left.resize((i + 1) * stride, 0);
                }
                for (count, [i, k]) in
                    by_span.into_iter().flatten().map(|arc| arc.map(usize::from)).enumerate()
                {
                    if self.lp.triangles().len() >= MOST_TRIANGLES || control.stops_at(count, CHECK_EVERY) {
                        break;
                    }
                    let mut owed = (-margins.get(i, k) as f64 * per_cost) as i32 & !mask;
                    for _ in 0..MOST_PATHS {
                        let salt = self.rng.u32(..) as i32 & mask;
                        let widest =
                            largest(&left[i * stride..], &left[k * stride..], i..k, salt, |a, b| a.min(-b));
                        let (j, flow) = (((widest ^ salt) & mask) as usize, owed.min(widest & !mask));
                        if flow == 0 {
                            break;
                        }
                        for (first, second) in [(i, j), (j, k)] {
                            left[first * stride + second] -= flow;
                            left[second * stride + first] += flow;
                        }
                        self.push_triangle([i as u16, j as u16, k as u16], -f64::from(flow) * unit);
                        owed -= flow;
                        if owed <= 4 * mask {
                            break;
                        }
                    }
                }
            },
        );
    }
}
