//! The orders that a search may return: precedences, and rows over the pairs.
//!
//! The items are numbered along a feasible order, so rows and repairs count from that one.

use std::collections::BTreeMap;

use super::local;
use super::precedence::Precedence;
use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::search::lp::TINY;
use crate::tuning::CHECK_ROWS;

/// The factors of the pairs that an order reverses must sum to at most `limit`.
pub struct Row {
    /// The factor of every pair.
    pub each: u16,
    /// What some pairs `i < j` have on top of that.
    pub extra: BTreeMap<[u16; 2], i32>,
    pub limit: i32,
}

impl Row {
    #[inline]
    pub fn factor(&self, pair: [u16; 2]) -> i32 {
        i32::from(self.each) + self.extra.get(&pair).unwrap_or(&0)
    }

    /// What it adds to the sum when `item` passes `other` on its way to the front.
    #[inline]
    fn passing(&self, item: u32, other: u32) -> i64 {
        let factor = i64::from(self.factor([item.min(other) as u16, item.max(other) as u16]));
        if other < item { factor } else { -factor }
    }

    /// The limit less the sum.
    pub fn spare(&self, order: &[u32]) -> i64 {
        let reversed = |(place, &item): (usize, &u32)| -> i64 {
            order[..place].iter().filter(|&&other| other > item).map(|&other| self.passing(other, item)).sum()
        };
        i64::from(self.limit) - order.iter().enumerate().map(reversed).sum::<i64>()
    }
}

pub struct Feasible {
    pub fixed: Precedence,
    pub rows: Vec<Row>,
}

impl Feasible {
    /// The orders at most `radius` swaps from the numbering.
    pub fn ball(n: usize, radius: u64) -> Feasible {
        let row = Row { each: 1, extra: BTreeMap::new(), limit: radius.try_into().unwrap_or(i32::MAX) };
        // Reversing two items takes as many swaps as they are places apart.
        Feasible { fixed: Precedence::beyond(n, row.limit as usize), rows: vec![row] }
    }

    /// Makes `order` feasible by the cheapest swaps towards the numbering. Returns what each row has to spare.
    fn repair(&self, margins: &Margins, order: &mut Order, control: &Control) -> Option<Vec<i64>> {
        let mut spare = Vec::from_iter(self.rows.iter().map(|row| row.spare(order)));
        let (mut broken, order) = (self.fixed.distance(order), &mut order.0);
        for count in 0.. {
            if broken == 0 && spare.iter().all(|&spare| spare >= 0) {
                break;
            } else if control.stops_at(count, CHECK_ROWS) {
                return None;
            }
            let reversed = (1..order.len()).filter(|&place| order[place - 1] > order[place]);
            let place = reversed
                .min_by_key(|&place| margins.get(order[place - 1] as usize, order[place] as usize))?;
            let (item, other) = (order[place], order[place - 1]);
            spare.iter_mut().zip(&self.rows).for_each(|(spare, row)| *spare -= row.passing(item, other));
            broken -= u64::from(self.fixed.holds(item as usize, other as usize));
            order.swap(place - 1, place);
        }
        Some(spare)
    }

    /// Makes `order` feasible, then moves single items while that gains and keeps it so.
    pub fn improve(&self, margins: &Margins, order: &mut Order, control: &Control) {
        let Some(mut spare) = self.repair(margins, order, control) else { return order.0.sort_unstable() };
        let mut left = spare.clone();
        while !control.should_stop() {
            // The best saving for what a move spends of the rows; one that spends nothing comes first.
            let (mut best, mut best_rate) = (None, 0.0);
            for (from, sign) in (0..order.len()).flat_map(|from| [(from, 1), (from, -1)]) {
                let (item, mut to, mut gain, mut spent) = (order[from], from, 0, 0);
                left.copy_from_slice(&spare);
                while let Some(&other) = order.get(to.wrapping_add_signed(-sign as isize)) {
                    if self.fixed.holds(item.min(other) as usize, item.max(other) as usize) {
                        break;
                    }
                    to = to.wrapping_add_signed(-sign as isize);
                    gain += sign * margins.get(item as usize, other as usize);
                    for (left, row) in left.iter_mut().zip(&self.rows) {
                        let change = sign * row.passing(item, other);
                        (*left, spent) = (*left - change, spent + change);
                    }
                    let rate = gain as f64 / (spent as f64).max(TINY);
                    if rate > best_rate && left.iter().all(|&left| left >= 0) {
                        (best, best_rate) = (Some((from, to, left.clone())), rate);
                    }
                }
            }
            let Some((from, to, left)) = best else { return };
            local::shift(&mut order.0, from, to);
            spare = left;
        }
    }
}
