//! Moves of one item that cost nothing. They lead from an optimum to others without a search.

use std::collections::HashSet;

use super::oracle::{Oracle, Unsettled};
use crate::kemeny::local::shift;
use crate::margins::Margins;
use crate::order::Order;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Towards {
    Front,
    Back,
}

pub const BOTH_WAYS: [Towards; 2] = [Towards::Front, Towards::Back];

/// The places, nearest first, to which the item at `from` moves for free.
pub fn free_places<'a>(
    margins: &'a Margins,
    order: &'a [u32],
    from: usize,
    towards: Towards,
    noise: i64,
) -> impl Iterator<Item = usize> + 'a {
    let row = margins.row(order[from] as usize);
    let room = if towards == Towards::Front { from } else { order.len() - 1 - from };
    let mut change = 0;
    let place = move |step| if towards == Towards::Front { from - 1 - step } else { from + 1 + step };
    (0..room).map(place).filter(move |&place| {
        change += row[order[place] as usize];
        change.abs() <= noise
    })
}

/// Brings `item` as far as free moves take it, its own and those of the items in its way. Returns its place.
pub fn push(margins: &Margins, order: &mut [u32], item: u32, towards: Towards, noise: i64) -> usize {
    let mut at = order.iter().position(|&other| other == item).expect("an order lists every item");
    if let Some(to) = free_places(margins, order, at, towards, noise).last() {
        shift(order, at, to);
        at = to;
    }
    let (start, front) = (at, towards == Towards::Front);
    for step in 1..=if front { start } else { order.len() - 1 - start } {
        let (from, away) = if front { (start - step, Towards::Back) } else { (start + step, Towards::Front) };
        let past = |&to: &usize| if front { to >= at } else { to <= at };
        let to = free_places(margins, order, from, away, noise).find(past);
        if let Some(to) = to {
            shift(order, from, to);
            at = if front { at - 1 } else { at + 1 };
        }
    }
    at
}

/// Adds to `orders`, which are distinct optima, all that free moves reach, until there are `need`.
pub fn walk(
    margins: &Margins,
    orders: &mut Vec<Order>,
    need: usize,
    oracle: &Oracle,
) -> Result<(), Unsettled> {
    let mut known: HashSet<Order> = orders.iter().cloned().collect();
    let mut next = 0;
    while next < orders.len() && orders.len() < need {
        let order = orders[next].clone();
        for from in 0..order.len() {
            if from % 64 == 0 {
                oracle.check()?;
            }
            for to in
                BOTH_WAYS.into_iter().flat_map(|way| free_places(margins, &order, from, way, oracle.noise))
            {
                let mut moved = order.clone();
                shift(&mut moved.0, from, to);
                if known.insert(moved.clone()) {
                    orders.push(moved);
                }
                if orders.len() >= need {
                    return Ok(());
                }
            }
        }
        next += 1;
    }
    Ok(())
}
