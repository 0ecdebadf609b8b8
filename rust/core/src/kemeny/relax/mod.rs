//! The linear relaxation of one node, solved by a first-order method.
//!
//! Items are numbered along a good order. For `i < j`, `z_ij` in [0, 1] says that `j` goes first, at cost
//! `m_ij`. A pair has a variable only if its margin is negative or a row has needed it; all others rest at 0.
//! Any multipliers give a valid bound, so floats steer the iteration and only `exact` has to be right.

pub mod exact;
mod lanes;
pub mod lookahead;
mod odd_cycles;
mod packing;
mod probe;
mod round;
mod scan;
mod sweep;

use std::sync::Arc;

pub use self::round::Reading;
use self::sweep::{Real, Triangle};
use super::precedence::Precedence;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;

const ABSENT: u32 = u32::MAX;
/// One visit moves a cut's multiplier by this many times what would just repair it. From 2 on that diverges.
const CUT_STEP: f64 = 1.4;
/// The first scale, as a share of the mean margin that the numbering reverses.
const FIRST_SCALE: f64 = 0.4;
/// A child keeps an idle triangle that has less slack than the first of these, and a pair further than the
/// second from 0 and 1. Its trials would otherwise escape through the missing rows, and misjudge the pairs.
const NEARLY_TIGHT: f64 = 0.08;
const UNDECIDED: f64 = 0.1;

/// The row `Σ factor · z <= limit`.
pub struct Cut {
    terms: Vec<(u32, i32)>,
    limit: i32,
    step: f64,
    /// The paths that derive it (see `odd_cycles`); none for the row that keeps the order in a ball.
    paths: Vec<[u16; 3]>,
}

impl Cut {
    fn new(terms: Vec<(u32, i32)>, limit: i32, paths: Vec<[u16; 3]>) -> Arc<Cut> {
        let norm: f64 = terms.iter().map(|&(_, factor)| f64::from(factor).powi(2)).sum();
        Arc::new(Cut { terms, limit, step: CUT_STEP / norm.max(1.0), paths })
    }
}

/// The values that a variable may still take.
#[derive(Clone, Copy, PartialEq)]
enum Domain {
    Free,
    Zero,
    One,
}

#[derive(Clone)]
pub struct Relaxation {
    pairs: Vec<[u16; 2]>,
    costs: Vec<f64>,
    domains: Vec<Domain>,
    z: Vec<f64>,
    triangles: Vec<Triangle<f64>>,
    cuts: Vec<(Arc<Cut>, f64)>,
    fixed: Precedence,
    /// The excess of the numbering itself, where every `z` is 0.
    base: i64,
    /// The cost that a multiplier of 1 stands for. Smaller moves `z` faster and the multipliers slower.
    scale: f64,
    /// The mean violation that the last scan saw, in the scanner's fixed point.
    violation: f64,
}

/// One thread's tables for the node that it has loaded.
#[derive(Default)]
pub struct Workspace {
    /// The variable of each pair `i < j`.
    index: Vec<u32>,
    loaded: Vec<[u16; 2]>,
    y: Vec<f64>,
    reduced: Vec<f64>,
    z_before: Vec<f64>,
    reduced_before: Vec<f64>,
    scanner: scan::Scanner,
    graph: odd_cycles::Graph,
    probes: probe::Probes,
}

impl Relaxation {
    /// With a `radius`, only orders that reverse at most that many pairs are feasible.
    pub fn new(margins: &Margins, radius: Option<u64>) -> Relaxation {
        let n = margins.n();
        let mut relaxation = Relaxation {
            pairs: Vec::new(),
            costs: Vec::new(),
            domains: Vec::new(),
            z: Vec::new(),
            triangles: Vec::new(),
            cuts: Vec::from_iter(radius.map(|radius| (Cut::new(Vec::new(), radius as i32, Vec::new()), 0.0))),
            // Reversing two items takes as many swaps as they are places apart.
            fixed: radius.map_or_else(|| Precedence::new(n), |radius| Precedence::beyond(n, radius as usize)),
            base: 0,
            scale: 1.0,
            violation: 0.0,
        };
        for i in 0..n {
            for (j, &margin) in margins.row(i).iter().enumerate().skip(i + 1) {
                if margin < 0 {
                    relaxation.push_variable(i, j, margin);
                    relaxation.base -= margin;
                }
            }
        }
        relaxation.scale =
            FIRST_SCALE * (relaxation.base as f64 / relaxation.pairs.len().max(1) as f64).max(1.0);
        relaxation
    }

    fn push_variable(&mut self, i: usize, j: usize, margin: i64) {
        self.pairs.push([i as u16, j as u16]);
        self.costs.push(margin as f64);
        self.domains.push(if self.fixed.holds(i, j) { Domain::Zero } else { Domain::Free });
        self.z.push(0.0);
    }

    /// The variable of `i < j`, made on first use.
    #[inline]
    fn variable(&mut self, i: usize, j: usize, margins: &Margins, space: &mut Workspace) -> u32 {
        let var = &mut space.index[i * margins.n() + j];
        if *var == ABSENT {
            *var = self.pairs.len() as u32;
            self.push_variable(i, j, margins.get(i, j));
            space.loaded.push([i as u16, j as u16]);
        }
        *var
    }

    /// Makes `space` serve this node, in time proportional to the variables.
    pub fn load(&self, space: &mut Workspace) {
        let n = self.fixed.n();
        if space.index.len() != n * n {
            space.index = vec![ABSENT; n * n];
            space.scanner = scan::Scanner::new(n);
            space.loaded.clear();
        }
        for [i, j] in space.loaded.drain(..) {
            space.index[i as usize * n + j as usize] = ABSENT;
            space.scanner.set(i as usize, j as usize, 0);
        }
        space.scanner.shown.clear();
        space.loaded.extend(&self.pairs);
        for (var, &[i, j]) in self.pairs.iter().enumerate() {
            space.index[i as usize * n + j as usize] = var as u32;
        }
    }

    /// Puts `first` before `second`, with all that follows. False if the opposite is already fixed.
    pub fn fix(&mut self, first: usize, second: usize, margins: &Margins, space: &mut Workspace) -> bool {
        let mut implied = Vec::new();
        let consistent = self.fixed.insert(first, second, |a, b| implied.push((a, b)));
        for (a, b) in implied {
            let var =
                if a < b { space.index[a * margins.n() + b] } else { self.variable(b, a, margins, space) };
            if var != ABSENT {
                (self.domains[var as usize], self.z[var as usize]) =
                    if a < b { (Domain::Zero, 0.0) } else { (Domain::One, 1.0) };
            }
        }
        consistent
    }

    /// Fixes each pair whose reduced cost, rules out its other direction. False if they form a cycle.
    pub fn fix_by_cost(
        &mut self,
        bound: &exact::Bound,
        cutoff: i64,
        margins: &Margins,
        space: &mut Workspace,
        control: &Control,
    ) -> bool {
        bound.forced(cutoff).take_while(|&(var, _)| var % 256 != 255 || !control.should_stop()).all(
            |(var, reversed)| {
                let [i, j] = self.pairs[var].map(usize::from);
                if reversed { self.fix(j, i, margins, space) } else { self.fix(i, j, margins, space) }
            },
        )
    }

    pub fn fixed(&self) -> &Precedence {
        &self.fixed
    }

    /// A measure of the time that one sweep takes, and of the memory that the node holds.
    pub fn size(&self) -> usize {
        let terms: usize = self.cuts.iter().map(|(cut, _)| cut.terms.len()).sum();
        self.triangles.len() + terms / 3 + self.pairs.len() / 4 + self.fixed.n()
    }

    pub fn rescale(&mut self, factor: f64) {
        // Costs are whole and below 2^53. These limits keep scaled costs finite, even in single precision.
        let factor = factor.clamp(1e-6 / self.scale, 1e18 / self.scale);
        self.scale *= factor;
        self.triangles.iter_mut().for_each(|triangle| triangle.multiplier /= factor);
        self.cuts.iter_mut().for_each(|(_, multiplier)| *multiplier /= factor);
    }

    pub fn forget_multipliers(&mut self) {
        self.triangles.clear();
        self.cuts.iter_mut().for_each(|(_, multiplier)| *multiplier = 0.0);
    }

    /// Drops the triangles that carry nothing.
    fn drop_idle_triangles(&mut self) {
        self.retain_triangles(|triangle, _| triangle.multiplier != 0.0);
    }

    /// Drops the triangles that carry nothing and that the next branching is unlikely to need.
    fn drop_slack_triangles(&mut self) {
        self.retain_triangles(|triangle, z| {
            let [a, b, c] = [0, 1, 2].map(|side| z[triangle.vars[side] as usize] - 0.5);
            let undecided = a.abs().least(b.abs()).least(c.abs()) < 0.5 - UNDECIDED;
            (triangle.multiplier != 0.0) | (((a + b - c).abs() > 0.5 - NEARLY_TIGHT) & undecided)
        });
    }

    #[inline(always)]
    fn retain_triangles(&mut self, keep: impl Fn(&Triangle<f64>, &[f64]) -> bool) {
        // Unlike `Vec::retain`, this has no branch to mispredict.
        let (triangles, z, mut kept) = (&mut self.triangles[..], &self.z[..], 0);
        for index in 0..triangles.len() {
            let triangle = triangles[index];
            triangles[kept] = triangle;
            kept += usize::from(keep(&triangle, z));
        }
        self.triangles.truncate(kept);
    }

    /// Drops the cuts that carry nothing, except the ball's row.
    fn drop_idle_cuts(&mut self) {
        self.cuts.retain(|(cut, multiplier)| *multiplier > 0.0 || cut.paths.is_empty());
    }

    /// Extends the ball's row to the new variables. The pairs without one add nothing to it.
    fn widen_ball(&mut self) {
        if let Some((ball, _)) = self.cuts.first_mut().filter(|(cut, _)| cut.paths.is_empty()) {
            let open = (0..self.pairs.len() as u32).filter(|&var| self.domains[var as usize] != Domain::Zero);
            *ball = Cut::new(open.map(|var| (var, 1)).collect(), ball.limit, Vec::new());
        }
    }

    /// The items by their expected place under `z`.
    pub fn rounded(&self) -> Order {
        let mut scores: Vec<f64> = (0..self.fixed.n()).map(|place| -(place as f64)).collect();
        for (&[i, j], &z) in self.pairs.iter().zip(&self.z) {
            scores[i as usize] -= z;
            scores[j as usize] += z;
        }
        Order::by_score(&scores)
    }
}
