//! Asks the solver for the optimum that best meets a second wish.
//!
//! The wish is added to the margins with a small weight. If the answer is still optimal for the margins alone,
//! no optimum meets the wish better, whatever the weight was. Otherwise the weight is lowered.

use std::cell::Cell;

use crate::control::Control;
use crate::kemeny::{self, Options, subsets};
use crate::margins::{MAX_COUNT, MAX_TOTAL, Margins};
use crate::order::Order;

/// The first weight of a wish, in units of margin: larger keeps numbers small, smaller needs fewer retries.
const FIRST_WEIGHT: f64 = 1.0 / 64.0;
/// With large margins, the first weight is instead this share of the largest.
const FIRST_SHARE: f64 = 1.0 / (1 << 24) as f64;

/// A question has no answer: the job was stopped, or the margins are too large to add a wish to.
#[derive(Clone, Copy, Debug)]
pub struct Unsettled;

pub struct Oracle<'a> {
    pub control: &'a Control<'a>,
    /// Costs that differ by no more than this are equal.
    pub noise: i64,
    /// A margin as large as any, for the pairs that all optima agree on.
    pub firm: i64,
    weight: Cell<f64>,
}

/// The largest margin, and the sum of the positive ones.
fn sizes(margins: &Margins) -> (i64, i128) {
    let cells = (0..margins.n()).flat_map(|i| margins.row(i));
    cells.fold((0, 0), |(top, total), &margin| (margin.max(top), total + i128::from(margin.max(0))))
}

impl<'a> Oracle<'a> {
    /// The oracle for one problem, and that problem in the smallest numbers that keep its optima.
    /// `tolerance` is zero for exact margins.
    pub fn new(margins: Margins, tolerance: i64, control: &'a Control<'a>) -> (Oracle<'a>, Margins) {
        let (n, (top, total)) = (margins.n(), sizes(&margins));
        let unit = if tolerance > 0 { (top >> 46).max((total >> 56) as i64).max(1) } else { margins.unit() };
        let noise = tolerance / unit / crate::units::NOISE_SHARE;
        let reduced =
            |i, j| Some(margins.get(i, j) / unit).filter(|margin| margin.abs() > noise).unwrap_or(0);
        let margins = if unit == 1 && noise == 0 { margins } else { Margins::from_pairs(n, reduced) };
        let firm = (top / unit).min(MAX_TOTAL / 16 / (n * n).max(1) as i64).max(2 * noise + 1);
        let weight = Cell::new(FIRST_WEIGHT.max((top / unit) as f64 * FIRST_SHARE));
        (Oracle { control, noise, firm, weight }, margins)
    }

    pub fn check(&self) -> Result<(), Unsettled> {
        if self.control.should_stop() { Err(Unsettled) } else { Ok(()) }
    }

    /// Among the optima, of which `known` is one, one that meets the most wishes. For `i < j`, `wish(i, j)` is
    /// 1 to have `i` first, -1 to have `j` first, or 0.
    pub fn favour(
        &self,
        margins: &Margins,
        known: &Order,
        wish: impl Fn(usize, usize) -> i64,
    ) -> Result<Order, Unsettled> {
        let (n, (top, total), least) = (margins.n(), sizes(margins), margins.excess(known));
        loop {
            let weight = self.weight.get();
            let (scale, step) = ((1.0 / weight).ceil() as i64, (weight as i64).max(1));
            let grown =
                |size: i128, count: usize| size * i128::from(scale) + i128::from(step) * count as i128;
            if grown(total, n * n) > MAX_TOTAL.into()
                || (n > subsets::FASTEST_UP_TO && grown(top.into(), 1) > MAX_COUNT.into())
            {
                return Err(Unsettled);
            }
            let tilted = Margins::from_pairs(n, |i, j| scale * margins.get(i, j) + step * wish(i, j));
            let order = if n <= subsets::FASTEST_UP_TO {
                subsets::solve(&tilted)
            } else {
                self.check()?;
                // One more wish is worth `step`, so a smaller gap hides none.
                let options =
                    Options { tolerance: step / 2, center: Some(known.clone()), ..Default::default() };
                let best = kemeny::solve(&tilted, &options, &self.control.inner(self.control.threads()));
                if best.excess - best.bound > options.tolerance {
                    return Err(Unsettled);
                }
                best.order
            };
            if margins.excess(&order) <= least + self.noise {
                return Ok(order);
            }
            self.weight.set(weight / 8.0);
        }
    }
}
