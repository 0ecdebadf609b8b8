//! The exact Kemeny solver.

pub mod ball;
pub mod batch;
pub mod components;
pub mod local;
pub mod optima;
pub mod subsets;

use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    /// The search may end once the order is within this of the bound. Zero proves optimality.
    pub tolerance: i64,
    /// An order to start from.
    pub center: Option<Order>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub order: Order,
    /// `Margins::excess` of the order.
    pub excess: i64,
    /// No order has a smaller excess.
    pub bound: i64,
}

/// The best order found before `control` stops the search.
pub fn solve(margins: &Margins, options: &Options, control: &Control) -> Solution {
    let _ = options;
    let (mut order, mut bound) = (Vec::new(), 0);
    for items in components::split(margins, components::Keep::One) {
        let part = margins.select(&items);
        let mut best = part.borda();
        if items.len() <= 16 {
            best = subsets::solve(&part);
            bound += part.excess(&best);
        } else {
            local::improve(&part, &mut best, control);
        }
        order.extend(best.of(&items));
    }
    let order = Order(order);
    Solution { excess: margins.excess(&order), order, bound }
}
