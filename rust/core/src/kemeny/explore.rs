//! Iterated local search: shakes a window of the order and repairs it, to find what rounding misses.

use super::local;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;

/// A trial that loses up to this many times the excess per pair may be kept: more escapes, less refines.
const HEAT: f64 = 40.0;
/// A shake makes up to this many moves, half of them of up to `LONGEST_BLOCK` neighbours at once.
const MOST_MOVES: usize = 16;
const LONGEST_BLOCK: usize = 6;
/// Narrow windows are quick to repair; wide ones let items travel.
const WIDTHS: [usize; 5] = [16, 32, 64, 128, 256];

pub struct Explorer {
    order: Order,
    excess: i64,
    record: i64,
    rng: Rng,
}

impl Explorer {
    pub fn new(order: Order, excess: i64, rng: Rng) -> Explorer {
        Explorer { order, excess, record: excess, rng }
    }

    /// The least excess that it has met.
    pub fn record(&self) -> i64 {
        self.record
    }

    /// Moves items and blocks at random, and returns what that saves, which is usually negative.
    fn shake(&mut self, margins: &Margins, window: &mut [u32]) -> i64 {
        let mut saved = 0;
        for _ in 0..self.rng.usize(2..=MOST_MOVES) {
            let (from, to) = (self.rng.usize(..window.len()), self.rng.usize(..window.len()));
            let block = if self.rng.bool() { self.rng.usize(1..=LONGEST_BLOCK) } else { 1 };
            for member in 0..block.min(window.len() - from.max(to)) {
                let ahead = if to < from { member } else { 0 };
                saved += local::gain(margins, window, from + ahead, to + ahead);
                local::shift(window, from + ahead, to + ahead);
            }
        }
        saved
    }

    /// Spends about `budget` of `Descent::work`, and returns the best order met if it is below `to_beat`.
    pub fn run(
        &mut self,
        margins: &Margins,
        budget: u64,
        mut to_beat: i64,
        control: &Control,
    ) -> Option<(Order, i64)> {
        let n = margins.n();
        let (mut best, mut descent, mut window) = (None, local::Descent::default(), Vec::new());
        let heat = HEAT * to_beat as f64 / (n * n / 2).max(1) as f64;
        while descent.work < budget && !control.should_stop() {
            let width = WIDTHS[self.rng.usize(..WIDTHS.len())].min(n);
            let start = self.rng.usize(..n + width / 2).saturating_sub(width / 4 * 3).min(n - width);
            window.clear();
            window.extend(&self.order[start..start + width]);
            let saved = self.shake(margins, &mut window) + descent.run(margins, &mut window, control);
            if saved as f64 >= -heat * self.rng.f64() {
                self.order.0[start..start + width].copy_from_slice(&window);
                self.excess -= saved;
                self.record = self.record.min(self.excess);
                if self.excess < to_beat {
                    (best, to_beat) = (Some((self.order.clone(), self.excess)), self.excess);
                }
            }
        }
        best
    }
}
