//! The linear relaxation of one node, solved by a first-order method.
//!
//! Items are numbered along a good order. For `i < j`, `z_ij` in [0, 1] says that `j` goes first, at cost
//! `m_ij`. A pair has a variable only if its margin is negative or a row has needed it; all others rest at 0.
//! Any multipliers give a valid bound, so floats steer the iteration and only `exact` has to be right.

pub mod exact;
pub mod lookahead;
mod odd_cycles;
mod packing;
mod scan;
mod sweep;

use std::sync::Arc;

use self::sweep::Triangle;
use super::precedence::Precedence;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;
use crate::simd;

const ABSENT: u32 = u32::MAX;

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
        Arc::new(Cut { terms, limit, step: knob!("CS", 1.5) / norm.max(1.0), paths })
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
    scanner: scan::Scanner,
    graph: odd_cycles::Graph,
    probes: lookahead::Probes,
}

/// Where a round of iterations ended, in floats.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// What the multipliers prove.
    pub bound: f64,
    /// The Lagrangian at the current point: no bound, but much nearer to the relaxation's value.
    pub estimate: f64,
    pub primal_move: f64,
    pub dual_move: f64,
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
        relaxation.scale = knob!("SCALE", 0.5) * (relaxation.base as f64 / relaxation.pairs.len().max(1) as f64).max(1.0);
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
            let var = if a < b { space.index[a * margins.n() + b] } else { self.variable(b, a, margins, space) };
            if var != ABSENT {
                (self.domains[var as usize], self.z[var as usize]) =
                    if a < b { (Domain::Zero, 0.0) } else { (Domain::One, 1.0) };
            }
        }
        consistent
    }

    /// Fixes each pair whose reduced cost, as of the last `exact::Bound`, rules out its other direction.
    pub fn fix_by_cost(&mut self, bound: &exact::Bound, cutoff: i64, margins: &Margins, space: &mut Workspace) -> bool {
        bound.forced(cutoff).all(|(var, reversed)| {
            let [i, j] = self.pairs[var].map(usize::from);
            if reversed { self.fix(j, i, margins, space) } else { self.fix(i, j, margins, space) }
        })
    }

    pub fn fixed(&self) -> &Precedence {
        &self.fixed
    }

    /// A measure of the time that one sweep takes, and of the memory that the node holds.
    pub fn size(&self) -> usize {
        let terms: usize = self.cuts.iter().map(|(cut, _)| cut.terms.len()).sum();
        self.triangles.len() + terms / 3 + self.pairs.len() / 4 + self.fixed.n()
    }

    pub fn describe(&self) -> String {
        let frac = self.z.iter().filter(|&&z| z > 0.01 && z < 0.99).count();
        let free = self.domains.iter().filter(|&&d| d == Domain::Free).count();
        format!("vars {} free {free} frac {frac} tri {} cuts {} scale {:.3}", self.pairs.len(), self.triangles.len(), self.cuts.len(), self.scale)
    }

    pub fn rescale(&mut self, factor: f64) {
        self.scale *= factor;
        self.triangles.iter_mut().for_each(|triangle| triangle.multiplier /= factor);
        self.cuts.iter_mut().for_each(|(_, multiplier)| *multiplier /= factor);
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn forget_multipliers(&mut self) {
        self.triangles.clear();
        self.cuts.iter_mut().for_each(|(_, multiplier)| *multiplier = 0.0);
    }

    /// Drops the rows that carry nothing, and keeps the ball's row over all the variables.
    fn tidy(&mut self) {
        let mut kept = 0;
        for index in 0..self.triangles.len() {
            let triangle = self.triangles[index];
            self.triangles[kept] = triangle;
            kept += usize::from(triangle.multiplier != 0.0);
        }
        self.triangles.truncate(kept);
        self.cuts.retain(|(cut, multiplier)| *multiplier > 0.0 || cut.paths.is_empty());
    }

    fn widen_ball(&mut self) {
        if let Some((ball, _)) = self.cuts.first_mut().filter(|(cut, _)| cut.paths.is_empty()) {
            let open = (0..self.pairs.len() as u32).filter(|&var| self.domains[var as usize] != Domain::Zero);
            *ball = Cut::new(open.map(|var| (var, 1)).collect(), ball.limit, Vec::new());
        }
    }

    /// Computes the scaled reduced costs afresh, and returns the part of the bound that is free of `z`.
    #[inline(always)]
    fn price(&self, reduced: &mut Vec<f64>) -> f64 {
        let inverse = 1.0 / self.scale;
        reduced.resize(self.costs.len(), 0.0);
        reduced.iter_mut().zip(&self.costs).for_each(|(reduced, cost)| *reduced = cost * inverse);
        self.base as f64 - self.scale * sweep::price(&self.triangles, &self.cuts, reduced)
    }

    #[inline(always)]
    fn start_point(&self, reduced: &[f64], y: &mut Vec<f64>) {
        y.resize(reduced.len(), 0.0);
        for (((y, &r), &z), &domain) in y.iter_mut().zip(reduced).zip(&self.z).zip(&self.domains) {
            *y = if domain == Domain::Free { z - r } else { (z - 0.5) * f64::INFINITY };
        }
    }

    /// Adds violated triangles, and takes `steps` proximal steps.
    pub fn round(&mut self, steps: usize, margins: &Margins, space: &mut Workspace, rng: &mut Rng, control: &Control) -> Reading {
        self.add_triangles(margins, space, rng, control);
        self.widen_ball();
        let large = self.size() > 20_000;
        let z0 = self.z.clone();
        simd::dispatch(
            #[inline(always)]
            || {
                let Workspace { y, reduced, .. } = space;
                self.price(reduced);
                let r0 = reduced.clone();
                self.start_point(reduced, y);
                'steps: for step in 0..steps {
                    for _ in 0..knob!("SW", 2.0) as usize {
                        if large && control.should_stop() {
                            break 'steps;
                        }
                        sweep::cuts(&mut self.cuts, y);
                        // SAFETY: `y` has an entry per variable, and variables are never removed.
                        unsafe { sweep::triangles(&mut self.triangles, y) };
                    }
                    sweep::proximal_step(&mut self.z, y);
                    if step == 0 && knob!("EARLY", 0.0) > 0.0 {
                        self.tidy();
                    }
                }
                self.tidy();
                let constant = self.price(reduced);
                let estimate = constant + self.scale * sum(reduced, &self.z, |r, z| r * z);
                let loss = |r: f64, z: f64| r * z - sweep::Real::least(r, 0.0);
                for (((y, &r), &z), &domain) in y.iter_mut().zip(&*reduced).zip(&self.z).zip(&self.domains) {
                    *y = if domain == Domain::Free { loss(r, z) } else { 0.0 };
                }
                let loss = sum(y, y, |loss, _| loss);
                let primal_move = sum(&z0, &self.z, |a, b| (a - b) * (a - b)).sqrt();
                let dual_move = sum(&r0, reduced, |a, b| (a - b) * (a - b)).sqrt();
                Reading { bound: estimate - self.scale * loss, estimate, primal_move, dual_move }
            },
        )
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

/// A sum in eight fixed lanes, so that it vectorises and rounds alike on every CPU.
#[inline(always)]
fn sum(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
}
