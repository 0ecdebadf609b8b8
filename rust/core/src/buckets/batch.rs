//! The optimal bucket orders of many small matrices of probabilities.

use super::costs::Costs;
use super::tiers;
use crate::control::{Cancelled, Control};
use crate::units::{self, Grid};

/// Probabilities are read to this many parts, which is finer than the tolerance and fits `MAX_ITEMS`.
const ONE: i64 = 1 << 36;
/// Cells per task: more spends less on the queue, fewer shares the work more evenly.
const TASK_CELLS: usize = 4096;

/// Fills `ranks` with each problem's tied ranks (1, 1, 3). Only the cells above the diagonal are read.
pub fn solve(probabilities: &[f64], n: usize, ranks: &mut [i64], control: &Control) -> Result<(), Cancelled> {
    let per_task = (TASK_CELLS / (n * n)).max(1);
    let tasks = probabilities.chunks(per_task * n * n).zip(ranks.chunks_mut(per_task * n));
    let (grid, tolerance) =
        (Grid::new(ONE.ilog2().into(), ONE), units::slack(ONE) * (n * (n - 1) / 2) as i64);
    control.map(tasks, |(matrices, ranks)| {
        let inner = control.inner(1);
        for (shares, ranks) in matrices.chunks_exact(n * n).zip(ranks.chunks_exact_mut(n)) {
            let upper = |i: usize, j: usize| grid.units(2.0 * shares[i * n + j] - 1.0);
            let costs = Costs::new(n, |i, j| {
                let margin = if i < j { upper(i, j) } else { -upper(j, i) };
                ONE - margin - margin.abs()
            });
            let levels = tiers::solve(&costs, tolerance, &inner).levels;
            for (rank, own) in ranks.iter_mut().zip(levels.iter()) {
                *rank = 1 + levels.iter().filter(|&level| level < own).count() as i64;
            }
        }
    })?;
    control.check()
}
