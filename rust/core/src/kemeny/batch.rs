//! Many Kemeny problems of one size, each given as its margins for the pairs `i < j`, row by row.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::{Options, subsets};
use crate::control::{Cancelled, Control};
use crate::margins::{MAX_COUNT, MAX_TOTAL, Margins};
use crate::order::Order;
use crate::units::{self, Grid};
use crate::{random, simd};

/// A margin as the caller has it.
pub trait Margin: Copy + Sync {
    /// Writes a problem in whole units, and returns the gap at which its search may stop.
    /// `None` if it is not finite, or too large to be exact.
    fn to_units(margins: &[Self], units: &mut [i64]) -> Option<i64>;
}

impl Margin for i64 {
    #[inline(always)]
    fn to_units(margins: &[i64], units: &mut [i64]) -> Option<i64> {
        units.copy_from_slice(margins);
        let top = margins.iter().map(|margin| margin.unsigned_abs()).max().unwrap_or(0);
        let total = || margins.iter().map(|margin| u128::from(margin.unsigned_abs())).sum::<u128>();
        let small = u128::from(top) * margins.len() as u128 <= MAX_TOTAL as u128;
        (top <= MAX_COUNT as u64 && (small || total() <= MAX_TOTAL as u128)).then_some(0)
    }
}

impl Margin for f64 {
    /// Whole values are kept. Others go on the finest grid that fits.
    #[inline(always)]
    fn to_units(margins: &[f64], units: &mut [i64]) -> Option<i64> {
        let (mut top, mut whole) = (0, true);
        for margin in margins {
            top = margin.abs().to_bits().max(top); // NaN has the largest bits
            whole &= margin.trunc() == *margin;
        }
        if !f64::from_bits(top).is_finite() {
            return None;
        }
        let room = MAX_COUNT.min(MAX_TOTAL / margins.len().max(1) as i64);
        let exact = whole && f64::from_bits(top) <= room as f64;
        let grid = if exact { Grid::new(0, room) } else { Grid::finest(f64::from_bits(top), room) };
        let mut total = 0;
        for (unit, &margin) in units.iter_mut().zip(margins) {
            *unit = grid.units(margin);
            total += unit.abs();
        }
        Some(if exact { 0 } else { units::slack(total) })
    }
}

/// Solves problems of one size in turn, on one thread.
pub struct Worker {
    units: Vec<i64>,
    /// The number under which the solver knows each item.
    alias: Vec<u32>,
    order: Order,
    places: Vec<i64>,
    small: Option<subsets::Solver>,
}

impl Worker {
    pub fn new(n: usize) -> Worker {
        Worker {
            units: vec![0; n * n.saturating_sub(1) / 2],
            alias: vec![0; n],
            order: Order::identity(n),
            places: vec![0; n],
            small: (n <= subsets::MAX_ITEMS).then(|| subsets::Solver::new(n)),
        }
    }

    /// Writes the ranks, from 1, of an optimum, unless `control` stops the search. False if the margins are
    /// refused. With `shuffle` the items are renumbered at random, so ties favour none of them.
    pub fn solve<M: Margin>(
        &mut self,
        margins: &[M],
        shuffle: Option<random::Rng>,
        ranks: &mut [i64],
        control: &Control,
    ) -> bool {
        let Worker { units, alias, order, places, small } = self;
        let n = alias.len();
        let converted = simd::dispatch(
            #[inline(always)]
            || M::to_units(margins, units),
        );
        let Some(tolerance) = converted else { return false };
        alias.iter_mut().zip(0..).for_each(|(alias, item)| *alias = item);
        if let Some(mut rng) = shuffle {
            rng.shuffle(alias);
        }
        if let Some(solver) = small {
            let mut rest = units.as_slice();
            for i in 0..n {
                let row;
                (row, rest) = rest.split_at(n - 1 - i);
                for (&margin, &other) in row.iter().zip(&alias[i + 1..]) {
                    solver.set_margin(alias[i] as usize, other as usize, margin);
                }
            }
            solver.solve(&mut order.0);
        } else {
            let mut next = units.iter();
            let given = Margins::from_pairs(n, |_, _| *next.next().expect("one margin per pair"));
            let renumbered = given.select(&Order(alias.clone()).ranks());
            let options = Options { tolerance, ..Default::default() };
            *order = super::solve(&renumbered, &options, &control.inner(1)).order;
        }
        order.iter().zip(1..).for_each(|(&alias, place)| places[alias as usize] = place);
        ranks.iter_mut().zip(alias).for_each(|(rank, alias)| *rank = places[*alias as usize]);
        true
    }
}

/// Fills `ranks`, `n >= 1` per problem, and returns the first problem that was refused, if any.
pub fn solve<M: Margin>(
    margins: &[M],
    n: usize,
    seed: Option<u64>,
    ranks: &mut [i64],
    control: &Control,
) -> Result<Option<usize>, Cancelled> {
    let (pairs, count) = (n * (n - 1) / 2, ranks.len() / n);
    // Enough to repay a thread, and few enough to stop soon if every problem reaches all its subsets.
    let per_task = if n <= subsets::MAX_ITEMS { ((1 << 20) >> n).min(1024) } else { 1 };
    let done = AtomicI64::new(0);
    let tasks = ranks.chunks_mut(per_task * n).enumerate();
    let refused = control.map_with(
        || Worker::new(n),
        tasks,
        |worker, (task, ranks)| {
            for (ranks, index) in ranks.chunks_mut(n).zip(task * per_task..) {
                let shuffle = seed.map(|seed| random::stream(seed, index as u64));
                if !worker.solve(&margins[index * pairs..][..pairs], shuffle, ranks, control) {
                    return Some(index);
                }
            }
            let solved = (ranks.len() / n) as i64;
            control.report(done.fetch_add(solved, Relaxed) + solved, count as i64);
            None
        },
    )?;
    control.check()?;
    Ok(refused.into_iter().flatten().next())
}
