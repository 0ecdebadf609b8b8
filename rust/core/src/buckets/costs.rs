//! What a bucket order costs, and how one is written.

use std::ops::Deref;

use crate::order::Order;
use crate::units;

/// The absolute costs of a matrix sum to at most this, so no sum or difference of them overflows.
pub const MAX_TOTAL: i64 = 1 << 60;

/// The bucket of each item, from 0, with no bucket empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levels(pub Vec<u32>);

impl Levels {
    /// `order` cut into buckets of the given sizes.
    pub fn cut(order: &[u32], shape: &[usize]) -> Levels {
        let mut levels = vec![0; order.len()];
        let slots = shape.iter().zip(0..).flat_map(|(&size, level)| std::iter::repeat_n(level, size));
        order.iter().zip(slots).for_each(|(&item, level)| levels[item as usize] = level);
        Levels(levels)
    }

    pub fn count(&self) -> usize {
        self.iter().max().map_or(0, |&last| last as usize + 1)
    }

    pub fn shape(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count()];
        self.iter().for_each(|&level| sizes[level as usize] += 1);
        sizes
    }
}

impl Deref for Levels {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

/// For each pair, what putting `i` strictly before `j` costs above tying them. The diagonal is zero.
#[derive(Clone, Debug)]
pub struct Costs {
    n: usize,
    cells: Vec<i64>,
}

impl Costs {
    /// From `cost(i, j)`, which is called for each `i != j`.
    pub fn new(n: usize, cost: impl Fn(usize, usize) -> i64) -> Costs {
        let mut cells = Vec::with_capacity(n * n);
        for i in 0..n {
            cells.extend((0..n).map(|j| if i == j { 0 } else { cost(i, j) }));
        }
        Costs { n, cells }
    }

    #[inline(always)]
    pub fn n(&self) -> usize {
        self.n
    }

    #[inline(always)]
    pub fn get(&self, i: usize, j: usize) -> i64 {
        self.cells[i * self.n + j]
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[i64] {
        &self.cells[i * self.n..(i + 1) * self.n]
    }

    pub fn cells(&self) -> &[i64] {
        &self.cells
    }

    /// The costs among `items`, renumbered by their positions.
    pub fn select(&self, items: &[u32]) -> Costs {
        Costs::new(items.len(), |i, j| self.get(items[i] as usize, items[j] as usize))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (i64, i64)> {
        (0..self.n).flat_map(move |i| (0..i).map(move |j| (self.get(i, j), self.get(j, i))))
    }

    pub fn total(&self, levels: &Levels) -> i64 {
        let after = |(i, &own): (usize, &u32)| -> i64 {
            self.row(i)
                .iter()
                .zip(levels.iter())
                .map(|(&cost, &level)| if own < level { cost } else { 0 })
                .sum()
        };
        levels.iter().enumerate().map(after).sum()
    }

    /// A lower bound on every total: each pair at its cheapest.
    pub fn floor(&self) -> i64 {
        self.pairs().map(|(forward, backward)| forward.min(backward).min(0)).sum()
    }

    /// The largest number that divides every total.
    pub fn step(&self) -> i64 {
        units::gcd(&self.cells)
    }

    /// Items by what it saves to put them first rather than last.
    pub fn borda(&self) -> Order {
        let score = |i: usize| (0..self.n).map(|j| self.get(j, i) - self.get(i, j)).sum::<i64>();
        Order::by_score(&(0..self.n).map(score).collect::<Vec<_>>())
    }
}

/// The costs of cutting one order, from sums over rectangles.
pub struct Cuts {
    n: usize,
    /// The sum of the costs of the first `i` places against the first `j`.
    sums: Vec<i64>,
}

impl Cuts {
    pub fn new(costs: &Costs, order: &[u32]) -> Cuts {
        let n = order.len();
        let mut sums = vec![0; (n + 1) * (n + 1)];
        for (i, &item) in order.iter().enumerate() {
            let (row, mut run) = (costs.row(item as usize), 0);
            for (j, &other) in order.iter().enumerate() {
                run += row[other as usize];
                sums[(i + 1) * (n + 1) + j + 1] = sums[i * (n + 1) + j + 1] + run;
            }
        }
        Cuts { n, sums }
    }

    pub fn n(&self) -> usize {
        self.n
    }

    /// What the bucket of the places `start..end` costs against the places before it.
    #[inline]
    pub fn bucket(&self, start: usize, end: usize) -> i64 {
        let row = start * (self.n + 1);
        self.sums[row + end] - self.sums[row + start]
    }
}
