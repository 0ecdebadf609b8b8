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
}

impl Explorer {
    pub fn new(order: Order, excess: i64, rng: Rng) -> Explorer {
        Explorer { order, excess, rng }
    }

    /// Spends about `budget` look-ups of a margin, and returns the best order met if it is below `to_beat`.
    pub fn run(&mut self, margins: &Margins, budget: u64, mut to_beat: i64, control: &Control) -> Option<(Order, i64)> {
        let n = margins.n();
        let (mut best, mut spent) = (None, 0);
        let mut window = Vec::new();
        let heat = knob!("HEAT", 1.0) * to_beat as f64 / (n * n) as f64 * 8.0;
        while spent < budget && !control.should_stop() {
            let width = (16 << self.rng.usize(..knob!("WIDE", 5.0) as usize)).min(n);
            let start = self.rng.usize(..n + width / 2).saturating_sub(width / 4 * 3).min(n - width);
            window.clear();
            window.extend(&self.order[start..start + width]);
            let mut saved = 0;
            for _ in 0..self.rng.usize(2..=knob!("KICK", 8.0) as usize) {
                let (from, to) = (self.rng.usize(..width), self.rng.usize(..width));
                saved += local::gain(margins, &window, from, to);
                local::shift(&mut window, from, to);
            }
            let repair = local::improve_from(margins, &mut window, self.rng.usize(..width), control);
            saved += repair.0;
            spent += repair.1 * width as u64;
            if saved as f64 >= -heat * self.rng.f64() {
                self.order.0[start..start + width].copy_from_slice(&window);
                self.excess -= saved;
                if self.excess < to_beat {
                    (best, to_beat) = (Some((self.order.clone(), self.excess)), self.excess);
                }
            }
        }
        best
    }
}
