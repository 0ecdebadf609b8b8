//! The antisymmetric matrix `m = wins - winsᵀ`, which is all that a search over orders needs.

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
        let mut cells = vec![0; n * n];
        for i in 0..n {
            for j in i + 1..n {
                cells[i * n + j] = margin(i, j);
                cells[j * n + i] = -cells[i * n + j];
            }
        }
        Margins { n, cells }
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

    /// The sum of the margins that `order` goes against: its cost above `Σ min(wins_ij, wins_ji)`.
    pub fn excess(&self, order: &Order) -> i64 {
        let ranks = order.ranks();
        simd::dispatch(
            #[inline(always)]
            || {
                let mut total = 0;
                for (i, &own) in ranks.iter().enumerate() {
                    for (&margin, &other) in self.row(i).iter().zip(ranks.iter()) {
                        total += if other < own { margin.max(0) } else { 0 };
                    }
                }
                total
            },
        )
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

    /// Items by their summed margins.
    pub fn borda(&self) -> Order {
        Order::by_score(&(0..self.n).map(|i| self.row(i).iter().sum::<i64>()).collect::<Vec<_>>())
    }
}

/// Where a solver reads its margins. Real data mostly split into small components, and reading those
/// straight from the wins saves building the whole matrix.
pub trait Source {
    fn n(&self) -> usize;
    /// One row of margins, computed into `buffer` if it is not stored.
    fn row_in<'a>(&'a self, i: usize, buffer: &'a mut Vec<i64>) -> &'a [i64];
    /// The margins among `items`, renumbered by their positions.
    fn select(&self, items: &[u32]) -> Margins;
}

impl Source for Margins {
    fn n(&self) -> usize {
        self.n
    }

    #[inline(always)]
    fn row_in<'a>(&'a self, i: usize, _: &'a mut Vec<i64>) -> &'a [i64] {
        self.row(i)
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

    #[inline(always)]
    fn row_in<'a>(&'a self, i: usize, buffer: &'a mut Vec<i64>) -> &'a [i64] {
        buffer.resize(self.n, 0);
        let (own, others) = (&self.cells[i * self.n..][..self.n], self.cells.chunks_exact(self.n));
        for ((margin, won), other) in buffer.iter_mut().zip(own).zip(others) {
            *margin = won - other[i];
        }
        buffer
    }

    fn select(&self, items: &[u32]) -> Margins {
        let (n, mut cells) = (self.n, Vec::with_capacity(items.len() * items.len()));
        for i in items.iter().map(|&i| i as usize) {
            cells.extend(
                items.iter().map(|&j| self.cells[i * n + j as usize] - self.cells[j as usize * n + i]),
            );
        }
        Margins { n: items.len(), cells }
    }
}

/// The weight of the comparisons that `order` goes against.
pub fn cost(wins: &[i64], order: &Order) -> i64 {
    let ranks = order.ranks();
    simd::dispatch(
        #[inline(always)]
        || {
            let mut total = 0;
            for (row, &own) in wins.chunks_exact(ranks.len().max(1)).zip(ranks.iter()) {
                for (&count, &other) in row.iter().zip(ranks.iter()) {
                    total += if other < own { count } else { 0 };
                }
            }
            total
        },
    )
}
