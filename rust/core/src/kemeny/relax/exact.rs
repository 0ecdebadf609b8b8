//! The bound in integers. This is the only place where the relaxation proves anything.

use super::{Domain, Relaxation};
use crate::control::Control;
use crate::kemeny::proof::Leaf;

/// Multipliers are rounded to multiples of `2^-PRECISION`, so a million rows lose less than a unit of cost.
const PRECISION: u32 = 24;

/// Rows or variables between looks at the clock. Smaller nodes are summed even after the deadline.
const CHECK_EVERY: usize = 1 << 19;

/// A bound and its reduced costs, all times `2^PRECISION`.
pub struct Bound {
    value: i128,
    /// Zero for a fixed variable.
    reduced: Vec<i128>,
}

fn ceiling(value: i128) -> i64 {
    (-(-value >> PRECISION)).clamp(0, i64::MAX.into()) as i64
}

impl Bound {
    /// No order of the node has a smaller excess.
    pub fn value(&self) -> i64 {
        ceiling(self.value)
    }

    /// The variables that every order below `cutoff` agrees on, and whether it reverses them.
    pub fn forced(&self, cutoff: i64) -> impl Iterator<Item = (usize, bool)> {
        let decided = move |&(_, &reduced): &(usize, &i128)| {
            reduced != 0 && ceiling(self.value + reduced.abs()) >= cutoff
        };
        self.reduced.iter().enumerate().filter(decided).map(|(var, &reduced)| (var, reduced < 0))
    }
}

impl Relaxation {
    fn whole(&self, multiplier: f64) -> i128 {
        /// Leaves room to add up every row, whatever the iteration has done.
        const LARGEST: f64 = (1u128 << 84) as f64;
        let value = multiplier * self.scale * f64::from(1 << PRECISION);
        if value.abs() < 9e18 { i128::from(value as i64) } else { value.clamp(-LARGEST, LARGEST) as i128 }
    }

    /// `None` if the job stops while a very large node is being summed.
    pub fn exact_bound(&self, control: &Control) -> Option<Bound> {
        let stops_at = |count: usize| count % CHECK_EVERY == CHECK_EVERY - 1 && control.should_stop();
        let mut reduced = Vec::with_capacity(self.costs.len());
        for costs in self.costs.chunks(CHECK_EVERY) {
            if !reduced.is_empty() && control.should_stop() {
                return None;
            }
            // Margins are at most `MAX_COUNT`, so their floats are exact.
            reduced.extend(costs.iter().map(|&cost| i128::from(cost as i64) << PRECISION));
        }
        let mut value = i128::from(self.base) << PRECISION;
        for (count, triangle) in self.triangles.iter().enumerate() {
            if stops_at(count) {
                return None;
            }
            let (multiplier, [a, b, c]) =
                (self.whole(triangle.multiplier), triangle.vars.map(|var| var as usize));
            reduced[a] += multiplier;
            reduced[b] += multiplier;
            reduced[c] -= multiplier;
            value -= multiplier.max(0);
        }
        for (cut, multiplier) in &self.cuts {
            let multiplier = self.whole(*multiplier).max(0);
            cut.terms
                .iter()
                .for_each(|&(var, factor)| reduced[var as usize] += multiplier * i128::from(factor));
            value -= multiplier * i128::from(cut.limit);
        }
        for (reduced, domain) in reduced.iter_mut().zip(&self.domains) {
            match domain {
                Domain::Free => value += (*reduced).min(0),
                Domain::Zero => *reduced = 0,
                Domain::One => value += std::mem::take(reduced),
            }
        }
        Some(Bound { value, reduced })
    }

    /// The multipliers of `exact_bound`, for a certificate.
    pub fn leaf(&self) -> Leaf {
        let cycles = self.triangles.iter().map(|triangle| {
            let ([i, j], [_, k]) =
                (self.pairs[triangle.vars[0] as usize], self.pairs[triangle.vars[1] as usize]);
            let multiplier = self.whole(triangle.multiplier);
            (if multiplier < 0 { [i, j, k] } else { [k, j, i] }, multiplier.abs())
        });
        let cuts = self.cuts.iter().map(|(cut, multiplier)| (cut.paths.clone(), self.whole(*multiplier)));
        Leaf {
            denominator: 1 << PRECISION,
            cycles: cycles.filter(|cycle| cycle.1 > 0).collect(),
            cuts: cuts.filter(|cut| cut.1 > 0).collect(),
        }
    }
}
