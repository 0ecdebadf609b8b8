//! Pairs whose order is known before any search for a shape or a number of buckets.
//!
//! Let `cost(i, j) + cost(j, i)` be constant, and `j` lie in an earlier bucket than `i`. Swapping the two keeps
//! the shape, and saves `cost(j, i) - cost(i, j)` plus, for each other item `z`, between none and twice
//! `cost(j, z) - cost(i, z)`. If even the worst case saves at least 0 and `i < j`, the swap also sorts the
//! items further, so one optimum has every such `i` no later than its `j`. Under strong stochastic
//! transitivity, with the items in Borda order, that holds for all pairs, which is Theorem 6.9.

use super::costs::Costs;
use crate::control::Control;
use crate::simd;

/// For each item, the lower-numbered items that are never after it. Fewer are found if the job stops.
pub fn leaders(costs: &Costs, control: &Control) -> Vec<Vec<u32>> {
    let mut stopped = false;
    let of = |j: usize| {
        stopped = stopped || (j % 8 == 7 && control.should_stop());
        if stopped {
            return Vec::new();
        }
        simd::dispatch(
            #[inline(always)]
            || {
                let mut found = Vec::new();
                for i in 0..j {
                    let (ij, ji) = (costs.get(i, j), costs.get(j, i));
                    let risk: i64 = costs.row(i).iter().zip(costs.row(j)).map(|(a, b)| (a - b).max(0)).sum();
                    // The term of `z = j` is not one of the other items.
                    if ji - ij >= 2 * (risk - ij) {
                        found.push(i as u32);
                    }
                }
                found
            },
        )
    };
    (0..costs.n()).map(of).collect()
}
