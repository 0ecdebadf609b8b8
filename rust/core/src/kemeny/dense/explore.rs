//! Iterated local search: shakes a window of the order and repairs it, to find what rounding misses.

use crate::control::Control;
use crate::kemeny::local;
use crate::margins::Margins;
use crate::order::Order;
use crate::random::Rng;
use crate::tuning::{HEAT, LONGEST_BLOCK, MOST_MOVES, WIDTHS};

/// Moves items and blocks at random, and returns what that saves, which is usually negative.
fn shake(margins: &Margins, window: &mut [u32], rng: &mut Rng) -> i64 {
    let mut saved = 0;
    for _ in 0..rng.usize(2..=MOST_MOVES) {
        let (from, to) = (rng.usize(..window.len()), rng.usize(..window.len()));
        let block = if rng.bool() { rng.usize(1..=LONGEST_BLOCK) } else { 1 };
        for member in 0..block.min(window.len() - from.max(to)) {
            let ahead = if to < from { member } else { 0 };
            saved += local::gain(margins, window, from + ahead, to + ahead);
            local::shift(window, from + ahead, to + ahead);
        }
    }
    saved
}

pub fn run(
    margins: &Margins,
    (order, excess): &mut (Order, i64),
    budget: u64,
    rng: &mut Rng,
    control: &Control,
) -> Option<(Order, i64)> {
    let (n, mut least) = (margins.n(), *excess);
    let (mut best, mut descent, mut window) = (None, local::Descent::default(), Vec::new());
    let heat = HEAT * least as f64 / (n * n / 2).max(1) as f64;
    while descent.work < budget && !control.should_stop() {
        let width = WIDTHS[rng.usize(..WIDTHS.len())].min(n);
        // Windows may overhang either end, so that the items there get their share.
        let start = rng.usize(..n + width / 2).saturating_sub(width / 4 * 3).min(n - width);
        window.clear();
        window.extend(&order[start..start + width]);
        let saved = shake(margins, &mut window, rng) + descent.run(margins, &mut window, control);
        if saved as f64 >= -heat * rng.f64() {
            order.0[start..start + width].copy_from_slice(&window);
            *excess -= saved;
            if *excess < least {
                (best, least) = (Some((order.clone(), *excess)), *excess);
            }
        }
    }
    best
}
