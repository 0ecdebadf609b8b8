//! The antisymmetric matrix `m = wins - winsᵀ`, which is all that a search over orders needs.

use crate::components::{self, Keep};
use crate::order::Order;
use crate::{simd, units};

/// No count exceeds this, so each one is exact as an `f64`.
pub const MAX_COUNT: i64 = 1 << 53;
/// The counts of a matrix sum to at most this, so no cost or difference of costs overflows.
pub const MAX_TOTAL: i64 = 1 << 61;

#[derive(Clone, Debug)]
pub struct Margins {
    n: usize,
    cells: Vec<i64>,
}

impl Margins {
    /// From row-major wins within `MAX_COUNT` and `MAX_TOTAL`.
    pub fn from_wins(wins: &[i64], n: usize) -> Margins {
        Wins { cells: wins, n }.select(&Order::identity(n))
    }

    /// From `margin(i, j)`, which is called once for each `i < j`, row by row.
    pub fn from_pairs(n: usize, mut margin: impl FnMut(usize, usize) -> i64) -> Margins {
        let mut margins = Margins::zero(n);
        for i in 0..n {
            (i + 1..n).for_each(|j| margins.set(i, j, margin(i, j)));
        }
        margins
    }

    pub fn zero(n: usize) -> Margins {
        Margins { n, cells: vec![0; n * n] }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, j: usize, margin: i64) {
        (self.cells[i * self.n + j], self.cells[j * self.n + i]) = (margin, -margin);
    }

    /// The number of pairs with a margin.
    pub fn count_arcs(&self) -> usize {
        simd::dispatch(
            #[inline(always)]
            || self.cells.iter().filter(|&&margin| margin > 0).count(),
        )
    }

    #[inline(always)]
    pub fn n(&self) -> usize {
        self.n
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[i64] {
        &self.cells[i * self.n..(i + 1) * self.n]
    }

    #[inline(always)]
    pub fn get(&self, i: usize, j: usize) -> i64 {
        self.cells[i * self.n + j]
    }

    /// The margins among `items`, renumbered by their positions.
    pub fn select(&self, items: &[u32]) -> Margins {
        let mut cells = Vec::with_capacity(items.len() * items.len());
        for &i in items {
            let row = self.row(i as usize);
            cells.extend(items.iter().map(|&j| row[j as usize]));
        }
        Margins { n: items.len(), cells }
    }

    /// Numbers the items along `order`, with no second matrix.
    pub fn renumber(&mut self, order: &Order) {
        let (n, mut done) = (self.n, vec![false; self.n]);
        let mut first = vec![0; n];
        // Each row takes the next one's margins, around the cycles of the permutation.
        for start in 0..n {
            if !done[start] {
                first.copy_from_slice(self.row(start));
            }
            let mut place = start;
            while !std::mem::replace(&mut done[place], true) {
                let from = order[place] as usize;
                let (target, source) =
                    match self.cells.get_disjoint_mut([place * n..(place + 1) * n, from * n..(from + 1) * n])
                    {
                        Ok([target, source]) if from != start => (target, &*source),
                        _ => (&mut self.cells[place * n..(place + 1) * n], &first[..]),
                    };
                target.iter_mut().zip(order.iter()).for_each(|(cell, &j)| *cell = source[j as usize]);
                place = from;
            }
        }
    }

    /// The sum of the margins that `order` goes against: its cost above `Σ min(wins_ij, wins_ji)`.
    pub fn excess(&self, order: &Order) -> i64 {
        excess(self, order)
    }

    /// The greatest common divisor of the margins.
    pub fn unit(&self) -> i64 {
        units::gcd(&self.cells)
    }

    /// Divides the margins by their `unit`, and returns it.
    pub fn reduce(&mut self) -> i64 {
        let unit = self.unit();
        if unit.count_ones() > 1 {
            self.cells.iter_mut().for_each(|margin| *margin /= unit);
        } else if unit > 1 {
            self.cells.iter_mut().for_each(|margin| *margin >>= unit.trailing_zeros());
        }
        unit
    }

    /// Each item's summed margins.
    pub fn scores(&self) -> Vec<i64> {
        (0..self.n).map(|i| self.row(i).iter().sum()).collect()
    }
}

/// Where a solver reads its margins. Real data mostly split into small components, and reading those
/// straight from the wins saves building the whole matrix.
pub trait Source: Sized {
    fn n(&self) -> usize;
    /// Visits each item with its row, in whichever order is fastest, until `visit` returns false.
    fn scan(&self, visit: impl FnMut(usize, &[i64]) -> bool);
    /// The margins among `items`, renumbered by their positions.
    fn select(&self, items: &[u32]) -> Margins;

    /// The strong components of the majorities, best first, each with its items in increasing order.
    fn components(&self) -> Vec<Vec<u32>> {
        components::split(self, Keep::One)
    }
}

impl Source for Margins {
    fn n(&self) -> usize {
        self.n
    }

    fn scan(&self, mut visit: impl FnMut(usize, &[i64]) -> bool) {
        (0..self.n).all(|i| visit(i, self.row(i)));
    }

    fn select(&self, items: &[u32]) -> Margins {
        Margins::select(self, items)
    }
}

/// Row-major wins within `MAX_COUNT` and `MAX_TOTAL`.
pub struct Wins<'a> {
    pub cells: &'a [i64],
    pub n: usize,
}

impl Source for Wins<'_> {
    fn n(&self) -> usize {
        self.n
    }

    /// Takes a few rows at a time, so that the matching columns are read by whole cache lines.
    fn scan(&self, mut visit: impl FnMut(usize, &[i64]) -> bool) {
        const BLOCK: usize = 8;
        let &Wins { cells, n } = self;
        let (mut columns, mut row) = (vec![[0; BLOCK]; n], vec![0; n]);
        for start in (0..n).step_by(BLOCK) {
            for (column, other) in columns.iter_mut().zip(cells.chunks_exact(n)) {
                match other[start..].first_chunk() {
                    Some(whole) => *column = *whole,
                    None => column[..n - start].copy_from_slice(&other[start..]),
                }
            }
            for (at, own) in cells[start * n..].chunks_exact(n).take(BLOCK).enumerate() {
                row.iter_mut()
                    .zip(own)
                    .zip(&columns)
                    .for_each(|((cell, won), lost)| *cell = won - lost[at % BLOCK]);
                if !visit(start + at, &row) {
                    return;
                }
            }
        }
    }

    fn select(&self, items: &[u32]) -> Margins {
        /// Up to this many items, their columns stay in the cache.
        const CACHED: usize = 500;
        if items.len() > CACHED.max(self.n / 3) {
            let (mut own, mut places) = (Margins::zero(items.len()), vec![None; self.n]);
            items.iter().enumerate().for_each(|(place, &item)| places[item as usize] = Some(place));
            self.scan(|i, row| {
                if let Some(place) = places[i] {
                    own.cells[place * items.len()..]
                        .iter_mut()
                        .zip(items)
                        .for_each(|(cell, &j)| *cell = row[j as usize]);
                }
                true
            });
            return own;
        }
        let (n, mut cells) = (self.n, Vec::with_capacity(items.len() * items.len()));
        for i in items.iter().map(|&i| i as usize) {
            cells.extend(
                items.iter().map(|&j| self.cells[i * n + j as usize] - self.cells[j as usize * n + i]),
            );
        }
        Margins { n: items.len(), cells }
    }
}

/// The sum of a row's positive cells for the items that rank before `own`.
#[inline]
pub fn against(row: &[i64], ranks: &[u32], own: u32) -> i64 {
    simd::dispatch(
        #[inline(always)]
        || row.iter().zip(ranks).map(|(&cell, &other)| if other < own { cell.max(0) } else { 0 }).sum(),
    )
}

/// The sum of the margins that `order` goes against.
pub fn excess(margins: &impl Source, order: &Order) -> i64 {
    let (ranks, mut total) = (order.ranks(), 0);
    margins.scan(|item, row| {
        total += against(row, &ranks, ranks[item]);
        true
    });
    total
}

/// The weight of the comparisons that `order` goes against.
pub fn cost(wins: &[i64], order: &Order) -> i64 {
    let ranks = order.ranks();
    wins.chunks_exact(ranks.len().max(1)).zip(ranks.iter()).map(|(row, &own)| against(row, &ranks, own)).sum()
}
