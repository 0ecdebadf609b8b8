//! The bound in integers. This is the only place where the relaxation proves anything.

use super::{Kind, Program};
use crate::control::Control;
use crate::search::proof::Leaf;

/// Multipliers are rounded to multiples of `2^-PRECISION`, so a million rows lose less than a unit of cost.
const PRECISION: u32 = 24;

/// Up to this size a bound is summed even after the deadline.
const QUICK: usize = 1 << 19;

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
    /// No solution of the node costs less.
    pub fn value(&self) -> i64 {
        ceiling(self.value)
    }

    /// The variables that every solution below `cutoff` agrees on, and their values.
    pub fn forced(&self, cutoff: i64) -> impl Iterator<Item = (usize, bool)> {
        let decided = move |&(_, &reduced): &(usize, &i128)| {
            reduced != 0 && ceiling(self.value + reduced.abs()) >= cutoff
        };
        self.reduced.iter().enumerate().filter(decided).map(|(var, &reduced)| (var, reduced < 0))
    }
}

impl Program {
    fn whole(&self, multiplier: f64) -> i128 {
        /// Leaves room to add up every row, whatever the iteration has done.
        const LARGEST: f64 = (1u128 << 84) as f64;
        let value = multiplier * self.scale * f64::from(1 << PRECISION);
        if value.abs() < 9e18 { i128::from(value as i64) } else { value.clamp(-LARGEST, LARGEST) as i128 }
    }

    fn whole_row(&self, index: usize) -> i128 {
        let multiplier = self.whole(self.multipliers[index]);
        if self.rows.heads[index].kind == Kind::Equal { multiplier } else { multiplier.max(0) }
    }

    /// `None` if the job has stopped and the program is large.
    pub fn exact_bound(&self, control: &Control) -> Option<Bound> {
        if self.size() > QUICK && control.should_stop() {
            return None;
        }
        let mut reduced = Vec::from_iter(self.costs.iter().map(|&cost| i128::from(cost) << PRECISION));
        let mut value = i128::from(self.base) << PRECISION;
        let triangle = |index: usize| {
            let multiplier = self.whole(self.triangles[index].multiplier);
            (multiplier, multiplier.max(0))
        };
        let limit = |multiplier: i128, factor: i32| value -= multiplier * i128::from(factor);
        self.add_prices(&mut reduced, triangle, |index| self.whole_row(index), limit);
        for (reduced, fixed) in reduced.iter_mut().zip(&self.fixed) {
            value += match *fixed {
                None => (*reduced).min(0),
                Some(at) => std::mem::take(reduced) * i128::from(at),
            };
        }
        Some(Bound { value, reduced })
    }

    /// The multipliers of `exact_bound`, for a certificate.
    pub fn leaf(&self, name: impl Fn(usize) -> u32) -> Leaf {
        let triangles = self
            .triangles
            .iter()
            .map(|own| (own.vars.map(|var| name(var as usize)), self.whole(own.multiplier)));
        let origin =
            |index: usize| self.rows.heads[index].origin.clone().expect("certified rows have an origin");
        let active = (0..self.multipliers.len()).filter(|&index| self.whole_row(index) != 0);
        Leaf {
            denominator: 1 << PRECISION,
            triangles: triangles.filter(|triangle| triangle.1 != 0).collect(),
            cuts: active.map(|index| (origin(index), self.whole_row(index))).collect(),
        }
    }
}
