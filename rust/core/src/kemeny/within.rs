//! Local search among the orders at most a given number of swaps from `0, 1, 2, ...`.

use super::local;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;

fn inversions(order: &[u32]) -> i64 {
    (0..order.len())
        .map(|place| order[..place].iter().filter(|&&earlier| earlier > order[place]).count() as i64)
        .sum()
}

/// Brings `order` into the ball by the cheapest adjacent swaps, then moves items while that gains and fits.
pub fn improve(margins: &Margins, order: &mut Order, radius: u64, control: &Control) {
    let order = &mut order.0;
    let mut spare = radius as i64 - inversions(order);
    while spare < 0 {
        if spare % 64 == 0 && control.should_stop() {
            return order.sort_unstable();
        }
        let reversed = (1..order.len()).filter(|&place| order[place - 1] > order[place]);
        let cheapest =
            reversed.min_by_key(|&place| margins.get(order[place - 1] as usize, order[place] as usize));
        let place = cheapest.expect("an order outside the ball has a reversed neighbour");
        order.swap(place - 1, place);
        spare += 1;
    }
    while !control.should_stop() {
        // The best saving per swap spent; a move that spends none comes first.
        let mut best = (0.0, 0, 0, 0);
        for (from, &item) in order.iter().enumerate() {
            let reach = (2 * radius as usize).min(order.len());
            let mut try_side = |places: &mut dyn Iterator<Item = usize>, sign: i64| {
                let (mut gain, mut swaps) = (0, 0);
                for to in places.take(reach) {
                    gain += sign * margins.get(item as usize, order[to] as usize);
                    swaps += if order[to] < item { sign } else { -sign };
                    let rate = gain as f64 / (swaps as f64).max(0.01);
                    if swaps <= spare && rate > best.0 {
                        best = (rate, from, to, swaps);
                    }
                }
            };
            try_side(&mut (0..from).rev(), 1);
            try_side(&mut (from + 1..order.len()), -1);
        }
        let (rate, from, to, swaps) = best;
        if rate == 0.0 {
            return;
        }
        local::shift(order, from, to);
        spare -= swaps;
    }
}
