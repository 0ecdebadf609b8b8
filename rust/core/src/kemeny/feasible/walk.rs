//! Local search under rules. A broken rule is penalised, and its penalty rises until the rule holds, so that
//! the cheapest repairs come first and one move can pay for another.

use super::{NO_KEY, Rule};
use crate::control::Control;
use crate::kemeny::local;
use crate::margins::Margins;
use crate::random::Rng;
use crate::tuning::{CHECK_MARGINS, MOST_MOVES, MOST_RAISES, PENALTY_RISE, RULED_REACH, RULED_WORK};

pub struct Walk<'a> {
    margins: &'a Margins,
    rules: &'a [Rule],
    order: Vec<u32>,
    counts: Vec<i64>,
    /// The cost of the order, from that of the start.
    cost: i64,
    /// The penalty for each unit by which a rule is broken.
    pub prices: Vec<f64>,
    /// For each item, the rules over pairs that speak of it.
    of_item: Vec<Vec<usize>>,
    /// For each place, the rules on the places above it.
    of_place: Vec<Vec<usize>>,
    /// The best feasible order met, and its cost.
    pub best: Option<(Vec<u32>, i64)>,
    pub work: u64,
    checked: u64,
}

impl<'a> Walk<'a> {
    pub fn new(margins: &'a Margins, rules: &'a [Rule], order: Vec<u32>, prices: Vec<f64>) -> Self {
        let (mut of_item, mut of_place) = (vec![Vec::new(); margins.n()], vec![Vec::new(); order.len() + 1]);
        for (index, rule) in rules.iter().enumerate() {
            match rule.top {
                Some(top) => of_place[top].push(index),
                None => of_item
                    .iter_mut()
                    .zip(&rule.keys)
                    .filter(|own| *own.1 != NO_KEY)
                    .for_each(|own| own.0.push(index)),
            }
        }
        let counts = rules.iter().map(|rule| rule.count(&order)).collect();
        let mut walk = Walk {
            margins,
            rules,
            order,
            counts,
            cost: 0,
            prices,
            of_item,
            of_place,
            best: None,
            work: 0,
            checked: 0,
        };
        walk.record();
        walk
    }

    fn broken(&self) -> Vec<usize> {
        (0..self.rules.len()).filter(|&index| self.rules[index].violation(self.counts[index]) > 0).collect()
    }

    fn record(&mut self) {
        if self.best.as_ref().is_none_or(|best| self.cost < best.1) && self.broken().is_empty() {
            self.best = Some((self.order.clone(), self.cost));
        }
    }

    /// Passes the item at `from` over the others up to `to`. `visit` sees each place with the cost and the penalty
    /// saved so far. Only `counts` changes.
    #[inline(always)]
    fn trace(&self, counts: &mut [i64], from: usize, to: usize, mut visit: impl FnMut(usize, i64, f64)) {
        let (item, sign) = (self.order[from] as usize, if to < from { 1 } else { -1 });
        let (row, mut saved, mut relief) = (self.margins.row(item), 0, 0.0);
        for step in 1..=from.abs_diff(to) {
            let place = if to < from { from - step } else { from + step };
            let other = self.order[place] as usize;
            saved += sign * row[other];
            let mut change = |index: usize, by: i32| {
                let (rule, count) = (&self.rules[index], &mut counts[index]);
                let before = rule.violation(*count);
                *count += sign * i64::from(by);
                relief += self.prices[index] * (before - rule.violation(*count)) as f64;
            };
            self.of_item[item]
                .iter()
                .for_each(|&index| change(index, self.rules[index].passing(item, other)));
            for &index in &self.of_place[place + usize::from(to < from)] {
                let keyed = |item: usize| i32::from(self.rules[index].keys[item] != NO_KEY);
                change(index, keyed(item) - keyed(other));
            }
            visit(place, saved, relief);
        }
    }

    fn shift(&mut self, from: usize, to: usize) {
        let (mut counts, mut gain) = (std::mem::take(&mut self.counts), 0);
        self.trace(&mut counts, from, to, |_, saved, _| gain = saved);
        (self.counts, self.cost) = (counts, self.cost - gain);
        local::shift(&mut self.order, from, to);
    }

    /// Moves single items while that lowers the penalised cost. False if the job has stopped.
    fn descend(&mut self, control: &Control) -> bool {
        let (n, mut counts, mut still) = (self.order.len(), self.counts.clone(), 0);
        for from in (0..n).cycle() {
            // A gain must exceed the rounding of the penalties, or two moves could undo each other for ever.
            let (mut to, mut best) = (from, self.prices.iter().sum::<f64>() * 1e-6);
            for end in [0, n - 1] {
                counts.copy_from_slice(&self.counts);
                self.trace(&mut counts, from, end, |place, saved, relief| {
                    if saved as f64 + relief > best {
                        (to, best) = (place, saved as f64 + relief);
                    }
                });
            }
            self.work += RULED_WORK * (n * (1 + self.of_item[self.order[from] as usize].len())) as u64;
            still = if to == from { still + 1 } else { 0 };
            if still == n {
                break;
            } else if to != from {
                self.shift(from, to);
                self.record();
            }
            if self.work > self.checked + CHECK_MARGINS {
                self.checked = self.work;
                if control.should_stop() {
                    return false;
                }
            }
        }
        true
    }

    /// Makes the cheapest exchange across a rule's line that takes its count towards its limits. No single move
    /// need do that, as it may push out an item of its own kind.
    fn exchange(&mut self, index: usize) {
        let (rule, order) = (&self.rules[index], &self.order);
        let Some(top) = rule.top else { return };
        let rises = |&place: &usize| {
            (rule.keys[order[place] as usize] != NO_KEY) == (self.counts[index] < rule.least)
        };
        let up =
            (top..order.len()).filter(rises).max_by_key(|&from| local::gain(self.margins, order, from, top));
        let falling = (0..top).filter(|place| !rises(place));
        if let (Some(up), Some(down)) =
            (up, falling.max_by_key(|&from| local::gain(self.margins, order, from, top - 1)))
        {
            self.shift(up, top);
            self.shift(down, top);
            self.record();
        }
    }

    /// Descends, and raises the penalties of the broken rules, until all hold or that seems hopeless.
    pub fn settle(&mut self, control: &Control) {
        for _ in 0..MOST_RAISES {
            if !self.descend(control) {
                return;
            }
            let broken = self.broken();
            if broken.is_empty() {
                return;
            }
            for index in broken {
                self.prices[index] *= PENALTY_RISE;
                for _ in 0..self.rules[index].violation(self.counts[index]) {
                    self.exchange(index);
                }
            }
        }
    }

    /// Settles; then, until `budget` is spent, shakes the best order and settles again under other penalties.
    pub fn explore(&mut self, budget: u64, rng: &mut Rng, control: &Control) {
        let (n, usual) = (self.order.len(), self.prices.clone());
        self.settle(control);
        while self.work < budget && !control.should_stop() {
            if let Some((order, cost)) = &self.best {
                self.counts = self.rules.iter().map(|rule| rule.count(order)).collect();
                (self.order, self.cost) = (order.clone(), *cost);
            }
            self.prices = usual.iter().map(|price| price * (0.5 + rng.f64())).collect();
            for _ in 0..rng.usize(1..=MOST_MOVES) {
                let from = rng.usize(..n);
                self.shift(from, rng.usize(from.saturating_sub(RULED_REACH)..n.min(from + RULED_REACH)));
            }
            self.settle(control);
        }
    }
}
