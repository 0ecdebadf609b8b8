//! Local search: moves single items to their best place.

use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;

/// Items between looks at the clock.
const CHECK_EVERY: usize = 256;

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

/// Moves items until none gains or the job stops, and returns the cost saved.
pub fn improve(margins: &Margins, order: &mut Order, control: &Control) -> i64 {
    let n = order.len();
    let (mut saved, mut idle) = (0, 0);
    for step in 0.. {
        if idle >= n || (step % CHECK_EVERY == CHECK_EVERY - 1 && control.should_stop()) {
            break;
        }
        let (to, gain) = best_move(margins, order, step % n);
        if gain > 0 {
            shift(&mut order.0, step % n, to);
            (saved, idle) = (saved + gain, 0);
        } else {
            idle += 1;
        }
    }
    saved
}
