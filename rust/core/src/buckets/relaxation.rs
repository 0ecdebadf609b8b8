//! The linear relaxation of bucket orders, solved by proximal steps with coordinate ascent on the multipliers.
//!
//! Any multipliers give a valid bound. They are found in floats, then rounded, and the bound is summed in
//! integers, so a proof never rests on the accuracy of the iteration.

use super::costs::Costs;
use super::fixings::Fixings;
use super::triangles::{self, Triangle};
use crate::control::Control;
use crate::random::Rng;

/// The share of a row's violation that one visit corrects; above 2/3 a triangle can diverge.
const STEP: f64 = 0.5;
/// Proximal steps between scans for violated rows: more saves scans, fewer finds rows sooner.
const STEPS_PER_ROUND: usize = 4;
/// Sweeps over the rows within one proximal step.
const SWEEPS: usize = 2;
/// A fixed variable sits this far outside [0, 1], where no multiplier can move it.
const FAR: f64 = 1e100;
/// The largest cost is stretched to about this many bits before the multipliers are rounded.
const BITS: u32 = 44;

/// `Σ coefficient * variable = total`.
pub struct Equation {
    pub terms: Vec<(usize, i64)>,
    pub total: i64,
}

pub struct Model<'a> {
    pub costs: &'a Costs,
    pub equations: &'a [Equation],
    /// The cost that moves a variable from 0 to 1 in one proximal step.
    pub scale: f64,
}

/// A lower bound, and what it would gain from each variable being 1 (if positive) or 0 (if negative).
/// All are in units of `2^-shift` costs.
#[derive(Default)]
pub struct Dual {
    pub value: i128,
    pub reduced: Vec<i128>,
    pub shift: u32,
}

#[derive(Clone)]
pub struct Relaxation {
    pub x: Vec<f64>,
    /// `x` less the scaled reduced costs.
    y: Vec<f64>,
    triangles: Vec<Triangle>,
    /// The rows `x_ij + x_ji <= 1` in use, and their multipliers.
    pairs: Vec<([u32; 2], f64)>,
    /// One multiplier per equation.
    prices: Vec<f64>,
    /// The equations over the variables that are still free.
    open: Vec<OpenEquation>,
}

#[derive(Clone)]
struct OpenEquation {
    terms: Vec<(usize, f64)>,
    total: f64,
}

#[inline(always)]
fn clip(value: f64) -> f64 {
    let raised = if value > 0.0 { value } else { 0.0 };
    if raised < 1.0 { raised } else { 1.0 }
}

impl Relaxation {
    pub fn new(model: &Model, x: Vec<f64>) -> Relaxation {
        let y = x.iter().zip(model.costs.cells()).map(|(x, &cost)| x - cost as f64 / model.scale).collect();
        let open = |equation: &Equation| OpenEquation {
            terms: equation.terms.iter().map(|&(variable, weight)| (variable, weight as f64)).collect(),
            total: equation.total as f64,
        };
        let (prices, open) = (vec![0.0; model.equations.len()], model.equations.iter().map(open).collect());
        Relaxation { x, y, triangles: Vec::new(), pairs: Vec::new(), prices, open }
    }

    pub fn impose(&mut self, fixings: &Fixings) {
        for (variable, value) in fixings.values().iter().enumerate() {
            if let Some(value) = *value {
                (self.x[variable], self.y[variable]) = if value { (1.0, FAR) } else { (0.0, -FAR) };
            }
        }
        for OpenEquation { terms, total } in &mut self.open {
            terms.retain(|&(variable, weight)| {
                let fixed = fixings.values()[variable];
                *total -= if fixed == Some(true) { weight } else { 0.0 };
                fixed.is_none()
            });
        }
    }

    /// Renews the rows in use, then takes a few proximal steps.
    pub fn round(&mut self, model: &Model, random: &mut Rng, control: &Control) {
        let n = model.costs.n();
        let point: Vec<f64> = self.y.iter().map(|&y| clip(y)).collect();
        self.triangles.retain(|row| row.multiplier > 0.0);
        triangles::add_violated(&point, n, &mut self.triangles, random, control);
        if n > 100 && control.should_stop() {
            return;
        }
        random.shuffle(&mut self.triangles);
        self.pairs.retain(|&(_, multiplier)| multiplier > 0.0);
        let mut held = vec![false; n * n];
        self.pairs.iter().for_each(|&([ij, _], _)| held[ij as usize] = true);
        for i in 0..n {
            for (ij, ji) in (0..i).map(|j| (i * n + j, j * n + i)) {
                if point[ij] + point[ji] > 1.0 && !held[ij] {
                    self.pairs.push(([ij as u32, ji as u32], 0.0));
                }
            }
        }
        for _ in 0..STEPS_PER_ROUND {
            for _ in 0..SWEEPS {
                if n > 100 && control.should_stop() {
                    return;
                }
                self.sweep();
            }
            for (x, y) in self.x.iter_mut().zip(&mut self.y) {
                let moved = clip(*y);
                (*y, *x) = (*y + moved - *x, moved);
            }
        }
    }

    fn sweep(&mut self) {
        let y = &mut self.y[..];
        for row in &mut self.triangles {
            let [ik, ij, jk] = row.variables();
            let raised = row.multiplier + STEP * (clip(y[ik]) - clip(y[ij]) - clip(y[jk]));
            let multiplier = if raised > 0.0 { raised } else { 0.0 };
            let change = multiplier - std::mem::replace(&mut row.multiplier, multiplier);
            y[ik] -= change;
            y[ij] += change;
            y[jk] += change;
        }
        for (sides, multiplier) in &mut self.pairs {
            let (ij, ji) = (sides[0] as usize, sides[1] as usize);
            let change = (STEP * (clip(y[ij]) + clip(y[ji]) - 1.0)).max(-*multiplier);
            *multiplier += change;
            y[ij] -= change;
            y[ji] -= change;
        }
        for (equation, price) in self.open.iter().zip(&mut self.prices) {
            let change = equation.correction(y);
            *price += change;
            equation.terms.iter().for_each(|&(variable, weight)| y[variable] -= change * weight);
        }
    }

    /// The Lagrangian bound of the rounded multipliers, over the variables that `fixings` leaves free.
    pub fn bound(&self, model: &Model, fixings: &Fixings, dual: &mut Dual) {
        let largest = model.costs.cells().iter().map(|cost| cost.unsigned_abs()).max().unwrap_or(0);
        dual.shift = BITS.saturating_sub(u64::BITS - largest.leading_zeros());
        let unit = model.scale * (1u64 << dual.shift) as f64;
        let whole = |multiplier: f64| i128::from((multiplier * unit) as i64);
        let reduced = &mut dual.reduced;
        reduced.clear();
        reduced.extend(model.costs.cells().iter().map(|&cost| i128::from(cost << dual.shift)));
        let mut value = 0;
        for row in &self.triangles {
            let ([ik, ij, jk], multiplier) = (row.variables(), whole(row.multiplier).max(0));
            reduced[ik] += multiplier;
            reduced[ij] -= multiplier;
            reduced[jk] -= multiplier;
        }
        for &(sides, multiplier) in &self.pairs {
            let multiplier = whole(multiplier).max(0);
            sides.iter().for_each(|&side| reduced[side as usize] += multiplier);
            value -= multiplier;
        }
        for (equation, &price) in model.equations.iter().zip(&self.prices) {
            let price = whole(price);
            equation
                .terms
                .iter()
                .for_each(|&(variable, weight)| reduced[variable] += price * i128::from(weight));
            value -= price * i128::from(equation.total);
        }
        for (&cost, fixed) in reduced.iter().zip(fixings.values()) {
            value += if fixed.unwrap_or(cost < 0) { cost } else { 0 };
        }
        dual.value = value;
    }

    /// For each variable, the sum of the multipliers of its triangles.
    pub fn loads(&self) -> Vec<f64> {
        let mut loads = vec![0.0; self.x.len()];
        for row in &self.triangles {
            row.sides.iter().for_each(|&side| loads[side as usize] += row.multiplier);
        }
        loads
    }
}

impl OpenEquation {
    /// The change of multiplier that about satisfies the equation: a Newton step, cut back if it overshoots.
    fn correction(&self, y: &[f64]) -> f64 {
        let (mut excess, mut slope) = (-self.total, 0.0);
        for &(variable, weight) in &self.terms {
            let value = clip(y[variable]);
            excess += weight * value;
            slope += weight * weight * f64::from(value == y[variable]);
        }
        if excess.abs() < 1e-13 {
            return 0.0;
        }
        let change = excess / (slope + 1.0);
        let moved = |&(variable, weight): &(usize, f64)| weight * clip(y[variable] - change * weight);
        let left = self.terms.iter().map(moved).sum::<f64>() - self.total;
        if left * excess < 0.0 { change * excess / (excess - left) } else { change }
    }
}
