//! All the optimal orders of a problem, given one of them.
//!
//! The items fall into consecutive blocks that every optimum respects, so the optima are a product of the
//! blocks' own. Free moves find most optima; the solver finds the rest and proves that none is missing.

mod block;
mod listing;
mod oracle;
mod plateau;

use crate::components::{self, Keep};
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use block::Block;
use oracle::{Oracle, Unsettled};

pub struct Optima {
    /// Distinct optima, in increasing order, and no more than were asked for.
    pub orders: Vec<Order>,
    /// Whether the search ran to its end. If it then has fewer orders than were asked for, there are no others.
    pub finished: bool,
    /// For each item, the earliest and the latest place, from 0, that an optimum was seen to give it.
    pub places: Vec<[usize; 2]>,
    /// Whether it is proved that no optimum goes beyond `places`.
    pub settled: bool,
}

/// The strong components, each in the order that `optimum` gives it.
fn components(margins: &Margins, optimum: &Order) -> Vec<Block> {
    let ranks = optimum.ranks();
    let block = |mut items: Vec<u32>| {
        items.sort_unstable_by_key(|&item| ranks[item as usize]);
        Block::new(margins.select(&items), items)
    };
    components::split(margins, Keep::All).into_iter().map(block).collect()
}

/// Whether `optimum` is the only one; `None` if `control` stopped the search first.
/// `tolerance` is zero for exact margins.
pub fn is_unique(margins: Margins, optimum: &Order, tolerance: i64, control: &Control) -> Option<bool> {
    let (oracle, margins) = Oracle::new(margins, tolerance, control);
    let mut blocks = components(&margins, optimum);
    blocks.retain(|block| block.n() > 1);
    blocks.sort_by_key(Block::n);
    for Block { margins, orders, .. } in &blocks {
        for (from, way) in (0..margins.n()).flat_map(|from| plateau::BOTH_WAYS.map(|way| (from, way))) {
            if plateau::free_places(margins, &orders[0], from, way, oracle.noise).next().is_some() {
                return Some(false);
            }
        }
        control.check().ok()?;
    }
    for Block { margins, orders, .. } in &blocks {
        // Any other order reverses two neighbours.
        if oracle.favour(margins, &orders[0], |i, j| -i64::from(j == i + 1)).ok()? != orders[0] {
            return Some(false);
        }
    }
    Some(true)
}

/// Up to `need >= 1` optima and each item's places over all of them, as far as `control` lets the search go.
pub fn survey(margins: Margins, optimum: &Order, tolerance: i64, need: usize, control: &Control) -> Optima {
    let (oracle, margins) = Oracle::new(margins, tolerance, control);
    let n = margins.n();
    let mut blocks = Vec::new();
    let mut outcome = Ok(());
    let mut pending = components(&margins, optimum);
    pending.reverse();
    while let Some(mut block) = pending.pop() {
        match if block.n() > 1 { block.halve(&oracle) } else { Ok(None) } {
            Ok(Some(halves)) => pending.extend(halves.into_iter().rev()),
            last => {
                outcome = outcome.and(last.map(drop));
                blocks.push(block);
            }
        }
    }
    drop(margins);
    let walk = |block: &mut Block, need| plateau::walk(&block.margins, &mut block.orders, need, &oracle);
    let walked = listing::fill(&mut blocks, need, walk);
    let mut done = blocks.iter().filter(|block| block.n() == 1).count() as i64;
    let settled = outcome.and_then(|()| {
        blocks.iter_mut().filter(|block| block.n() > 1).try_for_each(|block| {
            block.settle_places(&oracle, || {
                done += 1;
                control.report(done, n as i64);
            })
        })
    });
    let listed: Result<(), Unsettled> = settled.and(walked).and_then(|()| {
        listing::fill(&mut blocks, need, |block, need| listing::complete(block, need, &oracle))
    });

    let mut orders = listing::product(&blocks, need);
    let mut places = vec![[0; 2]; n];
    let mut start = 0;
    for block in &blocks {
        for (&item, range) in block.items.iter().zip(&block.places) {
            places[item as usize] = range.map(|place| start + place);
        }
        start += block.n();
    }
    // A search that was cut short may have listed orders that it had not yet looked at.
    for (place, &item) in orders.iter().flat_map(|order| order.iter().enumerate()) {
        let [best, worst] = &mut places[item as usize];
        (*best, *worst) = (place.min(*best), place.max(*worst));
    }
    orders.sort_unstable();
    Optima { orders, finished: listed.is_ok(), places, settled: settled.is_ok() }
}
