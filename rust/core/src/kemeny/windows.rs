//! For a component whose search would not even be set up within the time limit: improves its order straight from
//! the source, with no copy of the margins. The caller then searches windows of that order, whose bounds add up.

use super::local;
use crate::control::Control;
use crate::margins::{self, Source};
use crate::tuning::{SETUP_BYTES, SETUP_SECONDS, STREAMING_SHARE, WINDOW};

pub fn is_short_of_time(n: usize, control: &Control) -> bool {
    n > 2 * WINDOW && control.seconds_left() < SETUP_SECONDS * (n * n) as f64
}

/// Whether the system refuses what a search of `n` items needs. Asking touches none of it.
pub fn is_short_of_memory(n: usize) -> bool {
    n > 2 * WINDOW
        && std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(SETUP_BYTES * n * n).is_err()
}

/// Moves each of some items to its best place among them, pass after pass. Returns the excess among them.
pub fn improve(margins: &impl Source, order: &mut [u32], control: &Control) -> i64 {
    let mut ranks = vec![u32::MAX; margins.n()];
    (0..).zip(&*order).for_each(|(rank, &item)| ranks[item as usize] = rank);
    let (reserve, mut excess) = ((1.0 - STREAMING_SHARE) * control.seconds_left(), 0);
    let goes_on = || !control.should_stop() && control.seconds_left() > reserve;
    for pass in 0.. {
        let mut saved = 0;
        margins.scan(|item, row| {
            if ranks[item] != u32::MAX && pass == 0 {
                excess += margins::against(row, &ranks, ranks[item]);
            }
            if ranks[item] != u32::MAX && goes_on() {
                let from =
                    order.iter().position(|&other| other as usize == item).expect("moves keep the items");
                let (to, gain) = local::best_move(row, order, from);
                local::shift(order, from, to);
                saved += gain;
            }
            pass == 0 || goes_on()
        });
        excess -= saved;
        if saved == 0 || !goes_on() {
            break;
        }
    }
    excess
}
