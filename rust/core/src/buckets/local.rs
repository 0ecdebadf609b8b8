//! Good bucket orders, fast: the best cut of an order, then moves and swaps of single items.

use super::Plan;
use super::costs::{Costs, Cuts, Levels};
use crate::control::Control;
use crate::order::Order;

/// The shape of the cheapest cut of `order` that the plan allows.
fn best_shape(costs: &Costs, plan: Plan, order: &[u32], control: &Control) -> Vec<usize> {
    let n = order.len();
    let (layers, shift) = match plan {
        Plan::Shape(shape) => return shape.to_vec(),
        Plan::Count(count) => (count + 1, 1),
        Plan::Free => (1, 0),
    };
    let cuts = Cuts::new(costs, order);
    let mut table = vec![(i64::MAX / 2, 0); layers * (n + 1)];
    table[0].0 = 0;
    for layer in shift..layers {
        if (layer % 8 == 7 || (n > 200 && layer > 2)) && control.should_stop() {
            return [vec![1; layers - 2], vec![n + 2 - layers]].concat();
        }
        for end in layer.max(1)..=n + layer + 1 - layers {
            let before = &table[(layer - shift) * (n + 1)..];
            let options =
                (layer - shift..end).map(|start| (before[start].0 + cuts.bucket(start, end), start));
            table[layer * (n + 1) + end] = options.min().expect("a bucket may start somewhere");
        }
    }
    let (mut shape, mut end, mut layer) = (Vec::new(), n, layers - 1);
    while end > 0 {
        let start = table[layer * (n + 1) + end].1;
        shape.push(end - start);
        (end, layer) = (start, layer - shift);
    }
    shape.reverse();
    shape
}

/// What `item` costs in each slot: slot `2k + 1` is bucket `k`, and slot `2k` a new bucket just before it.
fn slot_costs(costs: &Costs, levels: &[u32], item: usize, slots: &mut [i64]) {
    slots.fill(0);
    for (other, &level) in levels.iter().enumerate() {
        slots[0] += costs.get(item, other);
        slots[2 * level as usize + 1] -= costs.get(item, other);
        slots[2 * level as usize + 2] += costs.get(other, item);
    }
    (1..slots.len()).for_each(|slot| slots[slot] += slots[slot - 1]);
}

/// The cheapest move of `item` that keeps to the plan and changes the bucket order: its price and its slot.
fn best_move(plan: Plan, shape: &[usize], level: usize, slots: &[i64]) -> Option<(i64, usize)> {
    let (own, alone) = (2 * level + 1, shape[level] == 1);
    // A lone item may pass other lone items without changing the shape.
    let first = level - shape[..level].iter().rev().take_while(|&&size| size == 1).count();
    let last = level + shape[level..].iter().take_while(|&&size| size == 1).count();
    let allowed = |&slot: &usize| match plan {
        _ if slot.abs_diff(own) <= usize::from(alone) => false,
        Plan::Free => true,
        Plan::Count(_) => alone == (slot % 2 == 0),
        Plan::Shape(_) => alone && slot % 2 == 0 && (first..=last).contains(&(slot / 2)),
    };
    (0..slots.len()).filter(allowed).map(|slot| (slots[slot] - slots[own], slot)).min()
}

fn apply_move(levels: &mut Levels, item: usize, slot: usize, alone: bool) {
    if slot.is_multiple_of(2) {
        levels.0.iter_mut().for_each(|level| *level += u32::from(*level as usize >= slot / 2));
    }
    let left = std::mem::replace(&mut levels.0[item], slot as u32 / 2);
    if alone {
        levels.0.iter_mut().for_each(|level| *level -= u32::from(*level > left));
    }
}

/// Moves items until none gains.
fn move_items(costs: &Costs, plan: Plan, levels: &mut Levels, control: &Control) {
    let (n, mut shape) = (costs.n(), levels.shape());
    let (mut slots, mut idle) = (vec![0; 2 * n + 1], 0);
    for (step, item) in (0..n).cycle().enumerate() {
        if idle >= n || (step % 128 == 127 && control.should_stop()) {
            break;
        }
        let (slots, level) = (&mut slots[..2 * shape.len() + 1], levels[item] as usize);
        slot_costs(costs, levels, item, slots);
        idle += 1;
        if let Some((..0, slot)) = best_move(plan, &shape, level, slots) {
            apply_move(levels, item, slot, shape[level] == 1);
            (shape, idle) = (levels.shape(), 0);
        }
    }
}

/// Every item's cost in every slot, from which a swap is priced at once.
struct Swaps<'a> {
    costs: &'a Costs,
    width: usize,
    slots: Vec<i64>,
}

impl Swaps<'_> {
    fn new<'a>(costs: &'a Costs, levels: &Levels) -> Swaps<'a> {
        let width = 2 * levels.count() + 1;
        let mut slots = vec![0; width * costs.n()];
        slots
            .chunks_exact_mut(width)
            .enumerate()
            .for_each(|(item, row)| slot_costs(costs, levels, item, row));
        Swaps { costs, width, slots }
    }

    fn row(&self, item: usize) -> &[i64] {
        &self.slots[item * self.width..][..self.width]
    }

    /// The cheapest swap of `i` with an item of a later bucket: its price and that item.
    fn best(&self, levels: &Levels, i: usize) -> Option<(i64, usize)> {
        let price = |j: usize| {
            let (early, late) = (2 * levels[i] as usize + 1, 2 * levels[j] as usize + 1);
            let moves = self.row(i)[late] - self.row(i)[early] + self.row(j)[early] - self.row(j)[late];
            moves + self.costs.get(i, j) + self.costs.get(j, i)
        };
        (0..levels.len()).filter(|&j| levels[i] < levels[j]).map(|j| (price(j), j)).min()
    }
}

/// Swaps items until no pair gains, and says whether any did.
fn swap_items(costs: &Costs, levels: &mut Levels, control: &Control) -> bool {
    let (n, mut swaps) = (costs.n(), Swaps::new(costs, levels));
    let (mut idle, mut gained) = (0, false);
    for i in (0..n).cycle() {
        idle += 1;
        if let Some((..0, j)) = swaps.best(levels, i) {
            levels.0.swap(i, j);
            (swaps, idle, gained) = (Swaps::new(costs, levels), 0, true);
        }
        if idle >= n || (idle == 0 && control.should_stop()) {
            break;
        }
    }
    gained
}

/// A bucket order of the plan, near `order`, that no move, swap or new cut improves.
pub fn from_order(costs: &Costs, plan: Plan, order: &[u32], control: &Control) -> (i64, Levels) {
    let mut order = Order(order.to_vec());
    let mut best: Option<(i64, Levels)> = None;
    loop {
        let mut levels = Levels::cut(&order, &best_shape(costs, plan, &order, control));
        move_items(costs, plan, &mut levels, control);
        while !matches!(plan, Plan::Free) && swap_items(costs, &mut levels, control) && !control.should_stop()
        {
            move_items(costs, plan, &mut levels, control);
        }
        let cost = costs.total(&levels);
        order.0.sort_by_key(|&item| levels[item as usize]);
        match best {
            Some(best) if best.0 <= cost => return best,
            _ if control.should_stop() => return (cost, levels),
            _ => best = Some((cost, levels)),
        }
    }
}

/// Whether one move, swap or merge gives another bucket order of the plan for at most `tolerance` more.
pub fn has_equal_neighbour(costs: &Costs, plan: Plan, levels: &Levels, tolerance: i64) -> bool {
    let (swaps, shape) = (Swaps::new(costs, levels), levels.shape());
    let mut merges = vec![0; shape.len()];
    for (item, &level) in levels.iter().enumerate() {
        let (slots, level) = (swaps.row(item), level as usize);
        let changes = [best_move(plan, &shape, level, slots), swaps.best(levels, item)];
        if changes.iter().flatten().any(|&(price, _)| price <= tolerance) {
            return true;
        }
        merges[level] += slots[2 * level] - slots[(2 * level).saturating_sub(1)];
    }
    matches!(plan, Plan::Free) && merges[1..].iter().any(|&saved| -saved <= tolerance)
}
