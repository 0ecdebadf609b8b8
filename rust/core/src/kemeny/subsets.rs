//! Dynamic programming over the sets of items that can open an order: `2^n` states.

use crate::margins::Margins;
use crate::order::Order;

/// An optimal order of a handful of items.
pub fn solve(margins: &Margins) -> Order {
    let n = margins.n();
    // What it costs to put `item` last among `set`.
    let behind =
        |item: usize, set: usize| -> i64 { members(set).map(|other| margins.get(item, other).max(0)).sum() };
    let mut best = vec![(0, 0); 1 << n];
    for set in 1..1usize << n {
        let last = |item: usize| (best[set ^ 1 << item].0 + behind(item, set), n - item);
        best[set] = members(set).map(last).min().expect("the set is not empty");
    }
    let mut order = vec![0; n];
    let mut set = (1 << n) - 1;
    for place in (0..n).rev() {
        let item = n - best[set].1;
        order[place] = item as u32;
        set ^= 1 << item;
    }
    Order(order)
}

fn members(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}
