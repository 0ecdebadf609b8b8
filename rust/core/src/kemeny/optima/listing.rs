//! Lists optima that no free move reaches, or proves that there are none.
//!
//! A pair that optima order both ways divides them in two. Raising its margin one way leaves just the optima
//! of that side, which settle into smaller blocks again. So each search finds an optimum or closes a branch.

use std::collections::HashSet;

use super::block::Block;
use super::oracle::{Oracle, Unsettled};
use super::plateau;
use crate::margins::Margins;
use crate::order::{Order, Ranks};

/// The optima that are looked at to choose a pair: more give evener sides, fewer a faster choice.
const SAMPLE: usize = 32;

/// The first `need` ways to choose one order for each block, in the numbers of the enclosing problem.
pub fn product(blocks: &[Block], need: usize) -> Vec<Order> {
    let count = blocks.iter().fold(1, |count: usize, block| count.saturating_mul(block.orders.len()));
    let choose = |mut index: usize| {
        let mut order = Vec::new();
        for Block { orders, items, .. } in blocks {
            order.extend(orders[index % orders.len()].iter().map(|&item| items[item as usize]));
            index /= orders.len();
        }
        Order(order)
    };
    (0..count.min(need)).map(choose).collect()
}

/// Calls `extend(block, need)` on one block after another, until their product has `need` orders.
pub fn fill(
    blocks: &mut [Block],
    mut need: usize,
    extend: impl Fn(&mut Block, usize) -> Result<(), Unsettled>,
) -> Result<(), Unsettled> {
    if blocks.iter().fold(1, |count: usize, block| count.saturating_mul(block.orders.len())) < need {
        for block in blocks.iter_mut().filter(|block| block.n() > 1) {
            extend(block, need)?;
            need = need.div_ceil(block.orders.len());
        }
    }
    Ok(())
}

/// The pair that divides two or more `orders` most evenly.
fn divider(orders: &[Order]) -> (usize, usize) {
    let sample: Vec<Ranks> = orders.iter().step_by(orders.len().div_ceil(SAMPLE)).map(Order::ranks).collect();
    // Two orders that differ reverse some pair of neighbours, and the first order is the identity.
    let smaller_side = |&j: &usize| {
        let kept = sample.iter().filter(|ranks| ranks[j - 1] < ranks[j]).count();
        kept.min(sample.len() - kept)
    };
    let j = (1..orders[0].len()).max_by_key(smaller_side).expect("two orders need two items");
    (j - 1, j)
}

/// Extends the orders of a block of two or more items, whose pairs are settled, to `need` or to all optima.
pub fn complete(block: &mut Block, need: usize, oracle: &Oracle) -> Result<(), Unsettled> {
    plateau::walk(&block.margins, &mut block.orders, need, oracle)?;
    if !(2..need).contains(&block.orders.len()) {
        return Ok(());
    }
    let (i, j) = divider(&block.orders);
    let mut known: HashSet<Order> = block.orders.iter().cloned().collect();
    for (first, second) in [(i, j), (j, i)] {
        let follows = |order: &&Order| {
            order.iter().map(|&item| item as usize).find(|&item| item == i || item == j) == Some(first)
        };
        let orders: Vec<&Order> = block.orders.iter().filter(follows).collect();
        let elsewhere = block.orders.len() - orders.len();
        if block.orders.len() < need {
            let found = side(&block.margins, (first, second), &orders, need - elsewhere, oracle)?;
            block.orders.extend(found.into_iter().filter(|order| known.insert(order.clone())));
        }
    }
    Ok(())
}

/// At least `need`, or else all, of the optima that follow `pair`, as all of `orders` do.
fn side(
    margins: &Margins,
    pair: (usize, usize),
    orders: &[&Order],
    need: usize,
    oracle: &Oracle,
) -> Result<Vec<Order>, Unsettled> {
    let (items, places) = (&orders[0].0, orders[0].ranks());
    let raised = Margins::from_pairs(items.len(), |i, j| {
        let (i, j) = (items[i] as usize, items[j] as usize);
        if (i, j) == pair { margins.get(i, j).max(0) + oracle.firm } else { margins.get(i, j) }
    });
    let mut whole = Block::new(raised, items.clone());
    whole.orders = orders.iter().map(|order| Order(order.of(&places))).collect();
    whole.see_orders(oracle)?;
    whole.settle_pairs(oracle)?;
    let mut blocks = whole.split(&whole.run_ends());
    drop(whole);
    fill(&mut blocks, need, |block, need| complete(block, need, oracle))?;
    Ok(product(&blocks, need))
}
