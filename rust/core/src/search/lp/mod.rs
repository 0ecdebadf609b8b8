//! A linear program over variables `z` in [0, 1], solved by a first-order method.
//!
//! Any multipliers give a valid bound, so floats steer the iteration and only `exact` has to be right.

mod exact;
mod lanes;
mod probe;
mod round;
mod sweep;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use self::exact::Bound;
pub use self::lanes::LANES;
pub use self::round::{Buffers, Reading};
use self::sweep::{Linear, Real};
use crate::random::Rng;
use crate::tuning::{CUT_STEP, FRACTIONAL, NEARLY_TIGHT};

/// Keeps a ratio or a product of things that may be 0 meaningful.
pub const TINY: f64 = 1e-9;

/// The row `0 <= z_a + z_b - z_c <= 1`. These are most rows of an ordering problem, so they have their own loop.
#[derive(Clone, Copy)]
pub struct Triangle<R = f64> {
    pub vars: [u32; 3],
    /// For the relaxation to recognise it by.
    pub key: u32,
    /// Positive for the upper side, negative for the lower.
    multiplier: R,
}

impl<R> Triangle<R> {
    #[inline(always)]
    fn indices(&self) -> [usize; 3] {
        [self.vars[0] as usize, self.vars[1] as usize, self.vars[2] as usize]
    }
}

/// A variable and its factor.
pub type Term = (u32, i32);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// At most the limit. It is dropped when its multiplier stays 0.
    Cut,
    /// Constraints stay, and may be long.
    AtMost,
    Equal,
}

/// Compares `Σ factor · z` with `limit`.
#[derive(Clone)]
struct Row {
    span: Range<u32>,
    limit: i32,
    kind: Kind,
    idle: u8,
    step: f64,
    key: u64,
    /// How a certificate derives it.
    origin: Option<Arc<[u32]>>,
}

/// The rows other than triangles, with their terms end to end.
#[derive(Clone, Default)]
struct Rows {
    heads: Vec<Row>,
    terms: Vec<Term>,
}

impl Rows {
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (&Row, &[Term])> {
        self.heads.iter().map(|row| (row, &self.terms[row.span.start as usize..row.span.end as usize]))
    }
}

#[derive(Clone, Default)]
pub struct Program {
    costs: Vec<i64>,
    pub fixed: Vec<Option<bool>>,
    /// The point. Variables are never removed.
    pub z: Vec<f64>,
    triangles: Vec<Triangle>,
    rows: Rows,
    multipliers: Vec<f64>,
    /// The cost where every `z` is 0.
    pub base: i64,
    /// The cost that a multiplier of 1 stands for. Smaller moves `z` faster and the multipliers slower.
    pub scale: f64,
}

/// Equal rows have equal keys, and others hardly ever.
pub fn key_of(terms: &[Term]) -> u64 {
    let mix = |hash: u64, &(var, factor): &Term| {
        (hash.rotate_left(23) ^ u64::from(var) << 8 ^ u64::from(factor as u8))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    terms.iter().fold(1, mix)
}

impl Program {
    /// Adds a free variable at 0.
    #[inline]
    pub fn push_variable(&mut self, cost: i64) -> u32 {
        self.costs.push(cost);
        self.fixed.push(None);
        self.z.push(0.0);
        self.z.len() as u32 - 1
    }

    #[inline]
    pub fn fix(&mut self, var: usize, value: bool) {
        (self.fixed[var], self.z[var]) = (Some(value), f64::from(value));
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    /// Adds a triangle whose multiplier stands for the cost `price`.
    #[inline]
    pub fn push_triangle(&mut self, vars: [u32; 3], key: u32, price: f64, rng: &mut Rng) {
        assert!(vars.iter().all(|&var| (var as usize) < self.z.len()), "the sweeps do not check indices");
        // A random place keeps neighbouring rows independent, which the CPU and the iteration both need.
        let last = self.triangles.len();
        self.triangles.push(Triangle { vars, key, multiplier: price / self.scale });
        self.triangles.swap(last, rng.usize(..=last));
    }

    /// Adds a row whose multiplier stands for the cost `price`.
    pub fn push_row(
        &mut self,
        terms: &[Term],
        kind: Kind,
        limit: i32,
        price: f64,
        origin: Option<Arc<[u32]>>,
    ) {
        assert!(terms.iter().all(|term| (term.0 as usize) < self.z.len()), "the sweeps do not check indices");
        let norm: f64 = terms.iter().map(|&(_, factor)| f64::from(factor).powi(2)).sum();
        let span = self.rows.terms.len() as u32..(self.rows.terms.len() + terms.len()) as u32;
        let (step, key) = (CUT_STEP / norm.max(1.0), key_of(terms));
        self.rows.heads.push(Row { span, limit, kind, idle: 0, step, key, origin });
        self.rows.terms.extend(terms);
        self.multipliers.push(price / self.scale);
    }

    /// The terms and the limit of each row other than a triangle.
    pub fn rows(&self) -> impl Iterator<Item = (&[Term], i32)> {
        self.rows.iter().map(|(row, terms)| (terms, row.limit))
    }

    pub fn origin(&self, row: usize) -> Option<&[u32]> {
        self.rows.heads[row].origin.as_deref()
    }

    pub fn row_keys(&self) -> foldhash::HashSet<u64> {
        self.rows.heads.iter().map(|row| row.key).collect()
    }

    /// Removes the constraints, and returns the costs that their multipliers stood for.
    pub fn take_constraints(&mut self) -> Vec<f64> {
        let constraints = self.rows.heads.iter().zip(&self.multipliers).filter(|row| row.0.kind != Kind::Cut);
        let prices = constraints.map(|(_, multiplier)| multiplier * self.scale).collect();
        self.retain_rows(|row, _| row.kind == Kind::Cut);
        prices
    }

    /// Whether the fixed variables put a constraint out of reach.
    pub fn breaks_a_constraint(&self) -> bool {
        self.rows.iter().filter(|(row, _)| row.kind != Kind::Cut).any(|(row, terms)| {
            let extreme = |high: bool| -> i64 {
                let counts =
                    |&&(var, factor): &&Term| self.fixed[var as usize].unwrap_or((factor > 0) == high);
                terms.iter().filter(counts).map(|term| i64::from(term.1)).sum()
            };
            extreme(false) > row.limit.into() || (row.kind == Kind::Equal && extreme(true) < row.limit.into())
        })
    }

    /// A measure of the time that one sweep takes, and of the memory that the program holds.
    pub fn size(&self) -> usize {
        self.triangles.len() + self.rows.heads.len() + self.rows.terms.len() / 3 + self.z.len() / 4 + 1
    }

    #[inline(always)]
    pub fn fractionality(&self, var: usize) -> f64 {
        self.z[var] * (1.0 - self.z[var]) + TINY
    }

    /// For each variable, the summed sizes of the multipliers of its triangles and cuts.
    #[inline(always)]
    pub fn loads(&self) -> Vec<f64> {
        let mut loads = vec![0.0; self.z.len()];
        for triangle in &self.triangles {
            triangle.vars.iter().for_each(|&var| loads[var as usize] += triangle.multiplier.abs());
        }
        for ((_, terms), multiplier) in
            self.rows.iter().zip(&self.multipliers).filter(|row| row.0.0.kind != Kind::Equal)
        {
            terms.iter().for_each(|&(var, factor)| loads[var as usize] += multiplier.times(factor.abs()));
        }
        loads
    }

    pub fn rescale(&mut self, factor: f64) {
        // These limits keep scaled costs finite, even in single precision.
        let factor = factor.clamp(1e-6 / self.scale, 1e18 / self.scale);
        self.scale *= factor;
        self.triangles.iter_mut().for_each(|triangle| triangle.multiplier /= factor);
        self.multipliers.iter_mut().for_each(|multiplier| *multiplier /= factor);
    }

    pub fn forget_multipliers(&mut self) {
        self.triangles.clear();
        self.multipliers.fill(0.0);
    }

    /// Drops the idle rows that the next branching is unlikely to need.
    pub fn drop_slack_rows(&mut self, patience: u8) {
        self.retain_triangles(|triangle, z| {
            let [a, b, c] = triangle.indices();
            let (a, b, c) = (z[a] - 0.5, z[b] - 0.5, z[c] - 0.5);
            let fractional = a.abs().least(b.abs()).least(c.abs()) < 0.5 - FRACTIONAL;
            (triangle.multiplier != 0.0) | (((a + b - c).abs() > 0.5 - NEARLY_TIGHT) & fractional)
        });
        self.drop_idle_cuts(patience);
    }

    /// Drops the cuts that have now been found idle more than `patience` times in a row.
    fn drop_idle_cuts(&mut self, patience: u8) {
        self.retain_rows(|row, multiplier| {
            row.idle = if multiplier > 0.0 || row.kind != Kind::Cut { 0 } else { row.idle + 1 };
            row.idle <= patience
        });
    }

    #[inline(always)]
    fn retain_triangles(&mut self, keep: impl Fn(&Triangle, &[f64]) -> bool) {
        // Unlike `Vec::retain`, this has no branch to mispredict.
        let (triangles, z, mut kept) = (&mut self.triangles[..], &self.z[..], 0);
        for index in 0..triangles.len() {
            let triangle = triangles[index];
            triangles[kept] = triangle;
            kept += usize::from(keep(&triangle, z));
        }
        self.triangles.truncate(kept);
    }

    fn retain_rows(&mut self, keep: impl Fn(&mut Row, f64) -> bool) {
        let Program { rows: Rows { heads, terms }, multipliers, .. } = self;
        let (mut index, mut kept, mut end) = (0, 0, 0);
        heads.retain_mut(|row| {
            let stays = keep(row, multipliers[index]);
            if stays {
                terms.copy_within(row.span.start as usize..row.span.end as usize, end as usize);
                row.span = end..end + row.span.len() as u32;
                (multipliers[kept], kept, end) = (multipliers[index], kept + 1, row.span.end);
            }
            index += 1;
            stays
        });
        terms.truncate(end as usize);
        multipliers.truncate(kept);
    }
}
