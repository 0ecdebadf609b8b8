//! Iterated local search: shakes a window of the order and repairs it, to find what rounding misses.

use super::local;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;

pub struct Explorer {
    order: Order,
    excess: i64,
    rng: Rng,
    pub record: i64,
}

impl Explorer {
    pub fn new(order: Order, excess: i64, rng: Rng) -> Explorer {
        Explorer { order, excess, rng, record: excess }
    }

    /// Spends about `budget` look-ups of a margin, and returns the best order met if it is below `to_beat`.
    pub fn run(&mut self, margins: &Margins, budget: u64, mut to_beat: i64, control: &Control) -> Option<(Order, i64)> {
        let n = margins.n();
        let (mut best, mut descent) = (None, local::Descent::default());
        let mut window = Vec::new();
        let heat = knob!("HEAT", 10.0) * to_beat as f64 / (n * n) as f64 * 8.0;
        while descent.work < budget && !control.should_stop() {
            let width = (16 << self.rng.usize(..knob!("WIDE", 5.0) as usize)).min(n);
            let start = self.rng.usize(..n + width / 2).saturating_sub(width / 4 * 3).min(n - width);
            window.clear();
            window.extend(&self.order[start..start + width]);
            let mut saved = 0;
            for _ in 0..self.rng.usize(2..=knob!("KICK", 16.0) as usize) {
                let (from, to) = (self.rng.usize(..width), self.rng.usize(..width));
                if knob!("BLOCK", 0.5) > self.rng.f64() {
                    let len = self.rng.usize(1..=knob!("BLEN", 6.0) as usize);
                    for k in 0..len {
                        if from.max(to) + k < width {
                            let (f, t) = if to < from { (from + k, to + k) } else { (from, to) };
                            saved += local::gain(margins, &window, f, t);
                            local::shift(&mut window, f, t);
                        }
                    }
                    continue;
                }
                saved += local::gain(margins, &window, from, to);
                local::shift(&mut window, from, to);
            }
            saved += descent.run(margins, &mut window, control);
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
