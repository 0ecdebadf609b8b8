//! Makes a consensus independent of how its items are listed, and breaks its ties by strength.
//!
//! The solver sees the items from strongest to weakest, so its path follows from the data alone. Its answer is
//! then sorted again within the comparisons that it keeps, which cannot raise the cost.

pub mod arcs;
pub mod table;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::kemeny::Solution;
use crate::order::Order;
use crate::tuning::{FULL_PASSES, MOST_SWEEPS};

/// The wins and losses of each item against a reference item, as a share of the lightest pair's meetings.
const PRIOR: f64 = 0.5;
/// Strengths that agree in all but this many low bits are equal: they differ by the order of their sums.
const ROUNDING_BITS: u32 = 24;

/// Two items that met, and the wins of each, a draw counting half.
pub struct Meeting {
    pub items: [u32; 2],
    pub wins: [f64; 2],
}

/// The items that met another, by falling Bradley-Terry strength, then those that did not. Equal items keep
/// their numbers' order. The iteration is Newman's (2023), damped since all items move at once.
pub fn by_strength(n: usize, meetings: &[Meeting]) -> Order {
    let mut met = vec![false; n];
    meetings.iter().flat_map(|pair| pair.items).for_each(|item| met[item as usize] = true);
    let cells = met.iter().filter(|&&met| met).count().pow(2);
    let prior = PRIOR * meetings.iter().map(|pair| pair.wins[0] + pair.wins[1]).fold(f64::MAX, f64::min);
    let (mut worths, mut sums) = (vec![1.0; n], vec![[0.0; 2]; n]);
    for _ in 0..(FULL_PASSES * cells / (2 * meetings.len().max(1))).min(MOST_SWEEPS) {
        sums.iter_mut().zip(&worths).for_each(|(sum, worth)| *sum = [prior / (worth + 1.0); 2]);
        for &Meeting { items, wins } in meetings {
            let [a, b] = items.map(|item| item as usize);
            let share = 1.0 / (worths[a] + worths[b]);
            let [won, lost] = wins.map(|wins| wins * share);
            sums[a] = [sums[a][0] + won * worths[b], sums[a][1] + lost];
            sums[b] = [sums[b][0] + lost * worths[a], sums[b][1] + won];
        }
        for (worth, [gained, lost]) in worths.iter_mut().zip(&sums) {
            let target: f64 = gained / lost;
            *worth = (target * (target * *worth).sqrt()).sqrt();
        }
    }
    let key = |(worth, met): (f64, bool)| {
        met.then(|| (worth.to_bits() + (1 << (ROUNDING_BITS - 1))) >> ROUNDING_BITS)
    };
    Order::by_score(&Vec::from_iter(worths.into_iter().zip(met).map(key)))
}

/// The order that keeps the comparisons that `order` keeps, and always takes the free item of least number next.
/// `beaten(item, visit)` visits the items over which `item` has a majority.
pub fn settle(order: &Order, mut beaten: impl FnMut(u32, &mut dyn FnMut(u32))) -> Order {
    let (ranks, mut blockers) = (order.ranks(), vec![0_u32; order.len()]);
    let kept = |item: u32, other: u32| ranks[item as usize] < ranks[other as usize];
    for &item in order.iter() {
        beaten(item, &mut |other| blockers[other as usize] += u32::from(kept(item, other)));
    }
    let free = order.iter().filter(|&&item| blockers[item as usize] == 0);
    let (mut free, mut settled): (BinaryHeap<_>, _) = (free.map(|&item| Reverse(item)).collect(), Vec::new());
    while let Some(Reverse(item)) = free.pop() {
        settled.push(item);
        beaten(item, &mut |other| {
            if kept(item, other) {
                blockers[other as usize] -= 1;
                free.extend((blockers[other as usize] == 0).then_some(Reverse(other)));
            }
        });
    }
    Order(settled)
}

/// Turns a solution for the positions in `items` into one for the items themselves.
fn rename(best: &mut Solution, items: &[u32]) {
    best.order = Order(best.order.of(items));
    for part in best.proof.iter_mut().flatten() {
        part.items.iter_mut().for_each(|item| *item = items[*item as usize]);
    }
}
