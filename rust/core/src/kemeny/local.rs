//! Local search: moves single items to their best place.

use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;

/// Items between looks at the clock.
const CHECK_EVERY: u64 = 256;

/// The best place for the item at `from`, and what moving it there saves.
#[inline]
pub fn best_move(margins: &Margins, order: &[u32], from: usize) -> (usize, i64) {
    let row = margins.row(order[from] as usize);
    let (mut to, mut best) = (from, 0);
    let mut gain = 0;
    for (place, &other) in order[..from].iter().enumerate().rev() {
        gain += row[other as usize];
        if gain > best {
            (to, best) = (place, gain);
        }
    }
    gain = 0;
    for (place, &other) in order.iter().enumerate().skip(from + 1) {
        gain -= row[other as usize];
        if gain > best {
            (to, best) = (place, gain);
        }
    }
    (to, best)
}

pub fn shift(order: &mut [u32], from: usize, to: usize) {
    let item = order[from];
    if from < to {
        order.copy_within(from + 1..=to, from);
    } else {
        order.copy_within(to..from, to + 1);
    }
    order[to] = item;
}

/// What moving the item at `from` to `to` saves.
pub fn gain(margins: &Margins, order: &[u32], from: usize, to: usize) -> i64 {
    let row = margins.row(order[from] as usize);
    let passed: i64 = order[from.min(to)..=from.max(to)].iter().map(|&other| row[other as usize]).sum();
    if to < from { passed } else { -passed }
}

/// Moves items until none gains or the job stops, and returns the cost saved.
pub fn improve(margins: &Margins, order: &mut Order, control: &Control) -> i64 {
    improve_from(margins, &mut order.0, 0, control).0
}

/// The same for any run of an order, starting at one place. Also returns how many items it looked at.
pub fn improve_from(margins: &Margins, order: &mut [u32], mut from: usize, control: &Control) -> (i64, u64) {
    let (mut saved, mut idle, mut looks) = (0, 0, 0);
    while idle < order.len() {
        looks += 1;
        if looks % CHECK_EVERY == 0 && control.should_stop() {
            break;
        }
        let (to, gain) = best_move(margins, order, from);
        if gain > 0 {
            shift(order, from, to);
            (saved, idle) = (saved + gain, 0);
        } else {
            idle += 1;
        }
        from = if from + 1 == order.len() { 0 } else { from + 1 };
    }
    (saved, looks)
}
