//! The consensus of a matrix of wins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Meeting, by_strength, rename};
use crate::control::Control;
use crate::kemeny::{self, Options, Solution};
use crate::margins::{self, Margins, Source, Wins};
use crate::order::Order;
use crate::simd;
use crate::tuning::{MOST_FITTED, MOST_SETTLED};
use crate::units::NOISE_SHARE;

/// What is known about draws.
#[derive(Clone, Copy)]
pub enum Draws<'a> {
    None,
    /// They make up the difference, so that all pairs met equally often.
    Balancing,
    /// A matrix in the units of the wins.
    Table(&'a [f64]),
}

/// The items, strongest first, and last those that met none. `by_label` lists all items, and settles equality.
/// Where all met equally often, net wins give the order of the strengths with no fit. They also stand in
/// for the strengths of a very large table.
fn of_wins(wins: &Wins, draws: Draws, by_label: &Order) -> Order {
    let &Wins { cells, n } = wins;
    let (mut won, mut lost) = (Vec::with_capacity(n), vec![0; n]);
    simd::dispatch(
        #[inline(always)]
        || {
            for row in cells.chunks_exact(n) {
                won.push(row.iter().sum::<i64>());
                lost.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
            }
        },
    );
    let met = Vec::from_iter((0..n).map(|i| {
        let tied = if let Draws::Table(ties) = draws { ties[i * n..][..n].iter().sum() } else { 0.0 };
        (won[i] + lost[i]) as f64 + tied
    }));
    let most = met.iter().copied().fold(0.0, f64::max);
    let balanced = matches!(draws, Draws::Balancing);
    let order = if balanced || n > MOST_FITTED || met.iter().all(|&met| met == 0.0 || met == most) {
        let net =
            |&item: &u32| Some(item as usize).filter(|&i| balanced || met[i] > 0.0).map(|i| won[i] - lost[i]);
        Order::by_score(&Vec::from_iter(by_label.iter().map(net)))
    } else {
        let mut meetings = Vec::with_capacity(n * n / 2);
        for (a, &i) in by_label.iter().enumerate() {
            for (b, &j) in by_label.iter().enumerate().skip(a + 1) {
                let (cell, mirror) = (i as usize * n + j as usize, j as usize * n + i as usize);
                let half = if let Draws::Table(ties) = draws { ties[cell] / 2.0 } else { 0.0 };
                let wins = [cells[cell] as f64 + half, cells[mirror] as f64 + half];
                if wins != [0.0; 2] {
                    meetings.push(Meeting { items: [a as u32, b as u32], wins });
                }
            }
        }
        by_strength(n, &meetings)
    };
    Order(order.of(by_label))
}

/// The margins of some wins, with the items numbered by their positions in `items`.
struct Renumbered<'a> {
    wins: &'a Wins<'a>,
    items: &'a Order,
}

impl Renumbered<'_> {
    #[inline(always)]
    fn margin(&self, i: u32, j: u32) -> i64 {
        let (&Wins { cells, n }, [i, j]) = (self.wins, [i, j].map(|at| self.items[at as usize] as usize));
        cells[i * n + j] - cells[j * n + i]
    }
}

impl Source for Renumbered<'_> {
    fn n(&self) -> usize {
        self.items.len()
    }

    fn scan(&self, mut visit: impl FnMut(usize, &[i64]) -> bool) {
        let (ranks, mut own) = (self.items.ranks(), vec![0; self.n()]);
        self.wins.scan(|item, row| {
            own.iter_mut().zip(self.items.iter()).for_each(|(margin, &other)| *margin = row[other as usize]);
            visit(ranks[item] as usize, &own)
        });
    }

    /// Which items share a component does not depend on their numbers, so this needs no renumbered rows.
    fn components(&self) -> Vec<Vec<u32>> {
        let (ranks, mut groups) = (self.items.ranks(), self.wins.components());
        for group in &mut groups {
            group.iter_mut().for_each(|item| *item = ranks[*item as usize]);
            group.sort_unstable();
        }
        groups
    }

    fn select(&self, items: &[u32]) -> Margins {
        self.wins.select(&Vec::from_iter(items.iter().map(|&item| self.items[item as usize])))
    }
}

/// `settle` on a table of margins. Each item waits for one earlier item that beats it, the latest, and then looks
/// for the next. That reads little beyond the pairs that are near each other.
fn settle_table(margins: &Renumbered, order: &Order) -> Order {
    let n = order.len();
    let (mut unchecked, mut placed, mut first) = (Vec::from_iter(0..n), vec![false; n], 0);
    // Linked lists of places: those that wait for each place, and those that must look again.
    let (mut waiting, mut next, mut woken) = (vec![n; n], Vec::from_iter(1..=n), 0);
    let (mut free, mut settled) = (BinaryHeap::new(), Vec::with_capacity(n));
    loop {
        while woken < n {
            let place = woken;
            woken = next[place];
            let blocks =
                |&earlier: &usize| !placed[earlier] && margins.margin(order[earlier], order[place]) > 0;
            match (first..unchecked[place]).rev().find(blocks) {
                Some(earlier) => {
                    (unchecked[place], next[place], waiting[earlier]) = (earlier, waiting[earlier], place)
                }
                None => free.push(Reverse((order[place], place))),
            }
        }
        let Some(Reverse((item, place))) = free.pop() else { return Order(settled) };
        settled.push(item);
        (placed[place], woken) = (true, waiting[place]);
        first += placed[first..].iter().take_while(|&&placed| placed).count();
    }
}

/// Whether an optimum with this excess is the only one, if one look tells: it is not if an item can move at no
/// cost, and it is if it goes against no majority. Costs within `noise` are equal.
fn evidently_unique(margins: &Renumbered, order: &Order, excess: i64, noise: i64) -> Option<bool> {
    let moves_freely = |passed: &mut dyn Iterator<Item = i64>| {
        let costs = passed.scan(0, |cost, margin| {
            *cost += margin;
            Some(*cost)
        });
        // Only reversed majorities lower the cost of a move again, and they sum to the excess.
        costs.take_while(|&cost| cost <= excess + noise).any(|cost| cost <= noise)
    };
    let free = order.iter().enumerate().any(|(place, &item)| {
        moves_freely(&mut order[place + 1..].iter().map(|&other| margins.margin(item, other)))
            || moves_freely(&mut order[..place].iter().rev().map(|&other| margins.margin(other, item)))
    });
    if free { Some(false) } else { (excess == 0).then_some(true) }
}

/// `kemeny::solve`, and `evidently_unique` of a proved answer.
pub fn solve(
    wins: &Wins,
    (draws, by_label): (Draws, &Order),
    mut options: Options,
    control: &Control,
) -> (Solution, Option<bool>) {
    let items = of_wins(wins, draws, by_label);
    let margins = Renumbered { wins, items: &items };
    options.center = options.center.map(|center| Order(center.of(&items.ranks())));
    let mut best = kemeny::solve(&margins, &options, control);
    let late = items.len() > MOST_SETTLED && best.excess - best.bound > options.tolerance;
    if !late && options.center.as_ref() != Some(&best.order) {
        let settled = settle_table(&margins, &best.order);
        if best.excess > best.bound && settled != best.order {
            let cost = |order: &Order| margins::cost(wins.cells, &Order(order.of(&items)));
            best.excess -= cost(&best.order) - cost(&settled);
        }
        best.order = settled;
    }
    let proved = best.excess - best.bound <= options.tolerance;
    let noise = options.tolerance / NOISE_SHARE;
    let unique = proved.then(|| evidently_unique(&margins, &best.order, best.excess, noise)).flatten();
    rename(&mut best, &items);
    (best, unique)
}
