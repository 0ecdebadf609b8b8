//! Items that fill the same places in every optimum, and what the optima seen so far show about them.

use std::collections::HashSet;

use super::oracle::{Oracle, Unsettled};
use super::plateau::{self, BOTH_WAYS, Towards};
use crate::margins::Margins;
use crate::order::Order;

/// Items are numbered by their place in one optimum, so `orders[0]` is the identity.
pub struct Block {
    /// The items, as the enclosing problem numbers them.
    pub items: Vec<u32>,
    /// Margins with the same optima as the given ones.
    pub margins: Margins,
    /// Distinct optima.
    pub orders: Vec<Order>,
    /// For `i < j`, whether some optimum is known to put `j` first.
    reversed: Vec<bool>,
    /// The earliest and the latest place at which each item has been seen.
    pub places: Vec<[usize; 2]>,
}

impl Block {
    /// From `items` in an optimal order.
    pub fn new(margins: Margins, items: Vec<u32>) -> Block {
        let n = items.len();
        let (reversed, places) = (vec![false; n * n], (0..n).map(|place| [place; 2]).collect());
        Block { items, margins, orders: vec![Order::identity(n)], reversed, places }
    }

    pub fn n(&self) -> usize {
        self.items.len()
    }

    pub fn is_reversed(&self, i: usize, j: usize) -> bool {
        self.reversed[i.min(j) * self.n() + i.max(j)]
    }

    /// Notes that the item at `from` can move to `to` in an optimum.
    fn see_move(&mut self, order: &[u32], from: usize, to: usize) {
        let (n, item) = (self.n(), order[from] as usize);
        let [best, worst] = &mut self.places[item];
        (*best, *worst) = (to.min(*best), to.max(*worst));
        for (place, &other) in order.iter().enumerate() {
            let other = other as usize;
            let ahead = place < to || (place == to && from < to);
            self.reversed[item.min(other) * n + item.max(other)] |= other != item && ahead == (other > item);
        }
    }

    /// Notes an optimum, and those one free move away.
    pub fn see(&mut self, order: &Order, oracle: &Oracle) -> Result<(), Unsettled> {
        for from in 0..self.n() {
            if from % 64 == 63 {
                oracle.check()?;
            }
            for way in BOTH_WAYS {
                let to = plateau::free_places(&self.margins, order, from, way, oracle.noise).last();
                self.see_move(order, from, to.unwrap_or(from));
            }
        }
        Ok(())
    }

    /// Notes every one of `orders`, but none of their neighbours.
    pub fn see_orders(&mut self, oracle: &Oracle) -> Result<(), Unsettled> {
        let orders = std::mem::take(&mut self.orders);
        let outcome = orders.iter().try_for_each(|order| {
            oracle.check()?;
            for (place, &item) in order.iter().enumerate() {
                let row = &mut self.reversed[item as usize * order.len()..];
                order[..place].iter().for_each(|&other| row[other as usize] |= other > item);
            }
            Ok(())
        });
        self.orders = orders;
        outcome
    }

    fn keep(&mut self, order: Order, oracle: &Oracle) -> Result<(), Unsettled> {
        if !self.orders.contains(&order) {
            self.orders.push(order.clone());
        }
        self.see(&order, oracle)
    }

    /// For each item, the last item of its run: no optimum seen so far moves an item out of its run.
    pub fn run_ends(&self) -> Vec<usize> {
        let (n, mut reach) = (self.n(), 0);
        let mut ends = Vec::with_capacity(n);
        for (i, row) in self.reversed.chunks(n).enumerate() {
            reach = row.iter().rposition(|&reversed| reversed).unwrap_or(i).max(reach);
            if reach == i {
                ends.resize(i + 1, i);
            }
        }
        ends
    }

    /// Looks for an optimum that reverses a pair `i < j` that is `open`. `None` proves that none does.
    fn reverse_any(
        &self,
        open: impl Fn(usize, usize) -> bool,
        oracle: &Oracle,
    ) -> Result<Option<Order>, Unsettled> {
        let any = |test: &dyn Fn(usize, usize) -> bool| {
            (0..self.n()).any(|i| (i + 1..self.n()).any(|j| test(i, j)))
        };
        if !any(&open) {
            return Ok(None);
        }
        let order = oracle.favour(&self.margins, &self.orders[0], |i, j| -i64::from(open(i, j)))?;
        let ranks = order.ranks();
        Ok(any(&|i, j| open(i, j) && ranks[i] > ranks[j]).then_some(order))
    }

    /// Proves that no optimum crosses the run boundary nearest the middle, finding optima until that holds,
    /// and returns the two sides. `None` if one run is left.
    ///
    /// Asking about all boundaries at once would add up the gaps of their relaxations in one search.
    pub fn halve(&mut self, oracle: &Oracle) -> Result<Option<Vec<Block>>, Unsettled> {
        let n = self.n();
        self.see(&Order::identity(n), oracle)?;
        self.see_orders(oracle)?;
        loop {
            let boundaries = self.run_ends().into_iter().filter(|&end| end + 1 < n);
            let Some(cut) = boundaries.min_by_key(|&end| end.abs_diff((n - 1) / 2)) else { return Ok(None) };
            match self.reverse_any(|i, j| i <= cut && cut < j, oracle)? {
                Some(order) => self.keep(order, oracle)?,
                None => {
                    let ends: Vec<usize> = (0..n).map(|i| if i <= cut { cut } else { n - 1 }).collect();
                    return Ok(Some(self.split(&ends)));
                }
            }
        }
    }

    /// The pairs not seen reversed that no chain of such pairs implies. An order that keeps these keeps all.
    fn links(&self, oracle: &Oracle) -> Result<Vec<bool>, Unsettled> {
        let (n, words) = (self.n(), self.n().div_ceil(64));
        let (mut links, mut below) = (vec![false; n * n], vec![0u64; n * words]);
        for i in (0..n).rev() {
            if i % 64 == 63 {
                oracle.check()?;
            }
            let (own, later) = below[i * words..].split_at_mut(words);
            for (j, further) in (i + 1..n).zip(later.chunks(words)) {
                if !self.is_reversed(i, j) && own[j / 64] >> (j % 64) & 1 == 0 {
                    links[i * n + j] = true;
                    own[j / 64] |= 1 << (j % 64);
                    own.iter_mut().zip(further).for_each(|(own, further)| *own |= further);
                }
            }
        }
        Ok(links)
    }

    /// Finds optima until it is proved that none reverses another pair, and makes those pairs firm.
    ///
    /// Raising a margin that every optimum follows keeps exactly the same optima, and eases later searches.
    pub fn settle_pairs(&mut self, oracle: &Oracle) -> Result<(), Unsettled> {
        loop {
            let links = self.links(oracle)?;
            match self.reverse_any(|i, j| links[i * self.n() + j], oracle)? {
                Some(order) => self.keep(order, oracle)?,
                None => break,
            }
        }
        let floor = |i, j| if self.is_reversed(i, j) { i64::MIN } else { oracle.firm };
        self.margins = Margins::from_pairs(self.n(), |i, j| self.margins.get(i, j).max(floor(i, j)));
        Ok(())
    }

    /// The furthest place that `item` could have, if the pairs not seen reversed never are.
    fn limit(&self, item: usize, towards: Towards) -> usize {
        let passed =
            |others: std::ops::Range<usize>| others.filter(|&other| self.is_reversed(item, other)).count();
        if towards == Towards::Front { item - passed(0..item) } else { item + passed(item + 1..self.n()) }
    }

    /// Finds each item's best and worst place over all optima, calling `done` after each item.
    pub fn settle_places(&mut self, oracle: &Oracle, mut done: impl FnMut()) -> Result<(), Unsettled> {
        let n = self.n();
        self.see(&Order::identity(n), oracle)?;
        for (side, way) in BOTH_WAYS.into_iter().enumerate() {
            for item in 0..n {
                if self.places[item][side] != side * (n - 1) {
                    oracle.check()?;
                    let mut order = Order::identity(n);
                    let at = plateau::push(&self.margins, &mut order.0, item as u32, way, oracle.noise);
                    self.see_move(&order, at, at);
                }
            }
        }
        self.settle_pairs(oracle)?;
        for item in 0..n {
            for (side, way) in BOTH_WAYS.into_iter().enumerate() {
                if self.places[item][side] != self.limit(item, way) {
                    let sign = if way == Towards::Front { 1 } else { -1 };
                    let wish = |i, j| sign * (i64::from(i == item) - i64::from(j == item));
                    let order = oracle.favour(&self.margins, &self.orders[0], wish)?;
                    self.keep(order, oracle)?;
                }
            }
            done();
        }
        Ok(())
    }

    /// Cuts at boundaries that no optimum crosses. `ends` has the last item of each item's part.
    pub fn split(&self, ends: &[usize]) -> Vec<Block> {
        let run = |run: &[usize]| {
            let (start, end) = (run[0] + 1 - run.len(), run[0] + 1);
            let members: Vec<u32> = (start as u32..end as u32).collect();
            let mut block = Block::new(self.margins.select(&members), self.items[start..end].to_vec());
            let inside =
                |order: &Order| Order(order[start..end].iter().map(|item| item - start as u32).collect());
            let mut known = HashSet::new();
            block.orders =
                self.orders.iter().map(inside).filter(|order| known.insert(order.clone())).collect();
            block
        };
        ends.chunk_by(|a, b| a == b).map(run).collect()
    }
}
