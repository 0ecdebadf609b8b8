//! Makes a consensus independent of how its items are listed, and breaks its ties by strength.
//!
//! The solver sees the items from strongest to weakest, so its path follows from the data alone. Its answer is
//! then sorted again within the comparisons that it keeps, which cannot raise the cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::control::Control;
use crate::kemeny::{self, Options, Solution};
use crate::margins::{self, Margins, Source, Wins};
use crate::order::Order;
use crate::units::NOISE_SHARE;

/// The wins and losses of each item against a reference item, as a share of the lightest pair's meetings.
const PRIOR: f64 = 0.5;
/// The fit takes about this many passes over a full table of pairs, so that sparse data, which mix slowly, get
/// more sweeps than dense data. More make the strengths more exact and an easy solve slower.
const FULL_PASSES: usize = 3;
const MOST_SWEEPS: usize = 100;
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
/// Where all met equally often, net wins give the order of the strengths with no fit.
fn of_wins(wins: &Wins, draws: Draws, by_label: &Order) -> Order {
    let &Wins { cells, n } = wins;
    let (mut won, mut lost) = (Vec::with_capacity(n), vec![0; n]);
    for row in cells.chunks_exact(n) {
        won.push(row.iter().sum::<i64>());
        lost.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
    }
    let met = Vec::from_iter((0..n).map(|i| {
        let tied = if let Draws::Table(ties) = draws { ties[i * n..][..n].iter().sum() } else { 0.0 };
        (won[i] + lost[i]) as f64 + tied
    }));
    let most = met.iter().copied().fold(0.0, f64::max);
    let balanced = matches!(draws, Draws::Balancing);
    let order = if balanced || met.iter().all(|&met| met == 0.0 || met == most) {
        let net =
            |&item: &u32| Some(item as usize).filter(|&i| balanced || met[i] > 0.0).map(|i| won[i] - lost[i]);
        Order::by_score(&Vec::from_iter(by_label.iter().map(net)))
    } else {
        let mut meetings = Vec::new();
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
    items: &'a [u32],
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

    #[inline(always)]
    fn row_in<'a>(&'a self, i: usize, buffer: &'a mut Vec<i64>) -> &'a [i64] {
        buffer.clear();
        buffer.extend((0..self.items.len() as u32).map(|j| self.margin(i as u32, j)));
        buffer
    }

    fn select(&self, items: &[u32]) -> Margins {
        self.wins.select(&Vec::from_iter(items.iter().map(|&item| self.items[item as usize])))
    }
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

/// `settle` on a table of margins. An order whose neighbours are all kept comparisons leaves no choice.
fn settle_table(margins: &Renumbered, order: Order) -> Order {
    if order.windows(2).all(|pair| margins.margin(pair[0], pair[1]) > 0) {
        return order;
    }
    let (n, ranks) = (order.len(), order.ranks());
    // One bit for each kept comparison, so that the table is read once.
    let (words, mut bits) = (n.div_ceil(64), vec![0_u64; n * n.div_ceil(64)]);
    for (place, &item) in order.iter().enumerate() {
        for (later, &other) in order.iter().enumerate().skip(place + 1) {
            bits[place * words + later / 64] |= u64::from(margins.margin(item, other) > 0) << (later % 64);
        }
    }
    settle(&order, |item, visit| {
        for (index, &word) in bits[ranks[item as usize] as usize * words..][..words].iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(order[index * 64 + rest.trailing_zeros() as usize]);
                rest &= rest - 1;
            }
        }
    })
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

/// `kemeny::solve`, or `kemeny::solve_within` given a radius, and `evidently_unique` of a proved answer.
pub fn solve(
    wins: &Wins,
    (draws, by_label): (Draws, &Order),
    mut options: Options,
    radius: Option<u64>,
    control: &Control,
) -> (Solution, Option<bool>) {
    let items = of_wins(wins, draws, by_label);
    let margins = Renumbered { wins, items: &items };
    options.center = options.center.map(|center| Order(center.of(&items.ranks())));
    let mut best = match options.center.as_ref().zip(radius) {
        Some((center, radius)) => kemeny::solve_within(&margins, center, radius, &options, control),
        None => kemeny::solve(&margins, &options, control),
    };
    if radius.is_none() && options.center.as_ref() != Some(&best.order) {
        let settled = settle_table(&margins, best.order.clone());
        if best.excess > best.bound && settled != best.order {
            let cost = |order: &Order| margins::cost(wins.cells, &Order(order.of(&items)));
            best.excess -= cost(&best.order) - cost(&settled);
        }
        best.order = settled;
    }
    let proved = radius.is_none() && best.excess - best.bound <= options.tolerance;
    let noise = options.tolerance / NOISE_SHARE;
    let unique = proved.then(|| evidently_unique(&margins, &best.order, best.excess, noise)).flatten();
    best.order = Order(best.order.of(&items));
    for part in best.proof.iter_mut().flatten() {
        part.items.iter_mut().for_each(|item| *item = items[*item as usize]);
    }
    (best, unique)
}
