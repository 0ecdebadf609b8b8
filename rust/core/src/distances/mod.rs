//! Distances and correlations between rankings, given as rows of levels (see `codes`).

mod bits;
mod pair;

use crate::codes::places::Places;
use crate::codes::{Fault, task_rows};
use crate::control::Control;
use pair::Scratch;

/// A measure that depends only on how many pairs of items agree, disagree and tie.
#[derive(Clone, Copy, Debug)]
pub enum OnPairs {
    /// Discordant pairs, plus this penalty for each pair that only one ranking ties.
    Kendall(f64),
    TauB,
    TauX,
    /// Concordant less discordant pairs: the inner product of the Kemeny embeddings.
    Agreement,
}

#[derive(Clone, Copy, Debug)]
pub enum Metric {
    Pairs(OnPairs),
    Footrule,
    Spearman,
    Hamming,
    MaxDifference,
    Cayley,
    Ulam,
}

/// Counts of pairs of items. They are floats, which hold them exactly, so that `measure` vectorises.
#[derive(Clone, Copy)]
struct PairCounts {
    all: f64,
    discordant: f64,
    tied_in_a: f64,
    tied_in_b: f64,
    tied_in_one: f64,
}

impl OnPairs {
    #[inline(always)]
    fn measure(self, counts: PairCounts) -> f64 {
        let PairCounts { all, discordant, tied_in_a, tied_in_b, tied_in_one } = counts;
        let tied_in_both = (tied_in_a + tied_in_b - tied_in_one) * 0.5;
        let agreement = all - tied_in_one - tied_in_both - 2.0 * discordant;
        match self {
            OnPairs::Kendall(penalty) => discordant + penalty * tied_in_one,
            OnPairs::TauB => agreement / ((all - tied_in_a) * (all - tied_in_b)).sqrt(),
            OnPairs::TauX => (agreement + tied_in_both) / all,
            OnPairs::Agreement => agreement,
        }
    }
}

/// Two batches of rows of `n >= 1` levels.
#[derive(Clone, Copy)]
pub struct Batches<'a> {
    pub a: &'a [i64],
    pub b: &'a [i64],
    pub n: usize,
    /// Whether levels may be `UNKNOWN`. Two rankings are then compared on the items that both rank.
    pub gaps: bool,
}

/// Compares row `k` of `a` with row `k` of `b`. A batch of one row stands for all.
pub fn paired(rows: Batches, metric: Metric, out: &mut [f64], control: &Control) -> Result<(), Fault> {
    let Batches { a, b, n, gaps } = rows;
    let per_task = task_rows(4 * n);
    let tasks = out.chunks_mut(per_task).enumerate();
    let scratch = <([Places; 2], Scratch)>::default;
    let outcomes = control.map_with(scratch, tasks, |(places, scratch), (task, out)| {
        for (step, value) in out.iter_mut().enumerate() {
            let start = (task * per_task + step) * n;
            let levels = [a, b].map(|batch| if batch.len() == n { batch } else { &batch[start..][..n] });
            if gaps {
                scratch.read_shared(levels, places, control)?;
            } else {
                for side in (0..2).filter(|&side| step == 0 || [a, b][side].len() > n) {
                    places[side].read(levels[side], n, &mut scratch.counts, control)?;
                }
            }
            *value = scratch.measure(&places[0], &places[1], metric, control)?;
        }
        Ok(())
    })?;
    outcomes.into_iter().collect()
}

fn read_all(levels: &[i64], n: usize, control: &Control) -> Result<Vec<Places>, Fault> {
    let parts = control.map_with(Vec::new, levels.chunks(task_rows(n) * n), |counts, levels| {
        let read = |levels| {
            let mut places = Places::default();
            places.read(levels, n, counts, control).map(|()| places)
        };
        levels.chunks(n).map(read).collect::<Result<Vec<_>, _>>()
    })?;
    Ok(parts.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Compares every row of `a` with every row of `b`. `out` is not empty, and has a row for each row of `a`.
pub fn matrix(rows: Batches, metric: Metric, out: &mut [f64], control: &Control) -> Result<(), Fault> {
    let Batches { a, b, n, gaps } = rows;
    let columns = b.len() / n;
    let read = |levels| if gaps { Ok(Vec::new()) } else { read_all(levels, n, control) };
    let own = read(a)?;
    let other = if std::ptr::eq(a, b) { None } else { Some(read(b)?) };
    let other = other.as_ref().unwrap_or(&own);
    if let Metric::Pairs(metric) = metric
        && bits::pays(n, own.len().min(other.len()))
    {
        return Ok(bits::matrix(&own, other, metric, out, control)?);
    }
    let per_task = task_rows(n);
    let tasks = out.chunks_mut(per_task).enumerate();
    let scratch = <([Places; 2], Scratch)>::default;
    let outcomes = control.map_with(scratch, tasks, |(shared, scratch), (task, out)| {
        let (mut i, mut j) = (task * per_task / columns, task * per_task % columns);
        for value in out {
            *value = if gaps {
                scratch.read_shared([&a[i * n..][..n], &b[j * n..][..n]], shared, control)?;
                scratch.measure(&shared[0], &shared[1], metric, control)?
            } else {
                scratch.measure(&own[i], &other[j], metric, control)?
            };
            (i, j) = if j + 1 == columns { (i + 1, 0) } else { (i, j + 1) };
        }
        Ok(())
    })?;
    outcomes.into_iter().collect()
}
