//! Turns rows of numbers into narrow levels, and levels into ranks.

use super::Lane;
use crate::control::{Cancelled, Control};
use crate::simd;

/// Cells per task: enough to repay a thread, few enough to redo cheaply when a row needs sorting.
const TASK_CELLS: usize = 1 << 17;

/// A rank or score as the user gave it. Lower is better; NaN is unranked.
pub trait Value: Copy + PartialOrd + Send + Sync {
    /// The value as a level, and a word that is zero if that lost nothing.
    fn narrow<L: Lane>(self) -> (L, u64);

    fn is_missing(self) -> bool {
        false
    }
}

impl Value for i64 {
    #[inline(always)]
    fn narrow<L: Lane>(self) -> (L, u64) {
        let spilled = (self | self.wrapping_add(1)) as u64 & !u64::from(L::MISSING.into());
        (L::truncate(self as u32), spilled)
    }
}

impl Value for f64 {
    #[inline(always)]
    fn narrow<L: Lane>(self) -> (L, u64) {
        // Adding 2^52 leaves a small whole number in the low bits, with no conversion to stall the vectors.
        const SHIFT: f64 = (1u64 << 52) as f64;
        let shifted = self + SHIFT;
        let fits = (shifted - SHIFT == self) & (self >= 0.0) & (self < f64::from(L::MISSING.into()));
        let level = if fits { shifted.to_bits() as u32 } else { u32::MAX };
        (L::truncate(level), u64::from(!fits & !self.is_nan()))
    }

    #[inline(always)]
    fn is_missing(self) -> bool {
        self.is_nan()
    }
}

/// Sorts by value. A long row is first halved around its median, so that it can be cancelled on the way.
fn sort<V: Value>(entries: &mut [(V, u32)], control: &Control) -> Result<(), Cancelled> {
    let by_value = |a: &(V, u32), b: &(V, u32)| a.0.partial_cmp(&b.0).expect("missing values are filtered");
    if entries.len() <= 4 * TASK_CELLS {
        entries.sort_unstable_by(by_value);
        return Ok(());
    }
    let (lower, _, upper) = entries.select_nth_unstable_by(entries.len() / 2, by_value);
    [lower, upper].into_iter().try_for_each(|half| control.check().and_then(|()| sort(half, control)))
}

/// Calls `place(item, k)` for each ranked item of a row, where `k` items are strictly better.
fn rank_row<V: Value>(
    row: &[V],
    sorted: &mut Vec<(V, u32)>,
    control: &Control,
    mut place: impl FnMut(usize, u32),
) -> Result<(), Cancelled> {
    /// Up to here, counting the better items in vectors beats sorting.
    const COUNT_UP_TO: usize = 96;
    if row.len() <= COUNT_UP_TO {
        simd::dispatch(
            #[inline(always)]
            || {
                for (item, &own) in row.iter().enumerate().filter(|(_, own)| !own.is_missing()) {
                    place(item, row.iter().map(|&other| u32::from(other < own)).sum());
                }
            },
        );
        return Ok(());
    }
    sorted.clear();
    sorted.extend(row.iter().copied().zip(0..).filter(|(value, _)| !value.is_missing()));
    sort(sorted, control)?;
    let mut better = 0;
    for tie in sorted.chunk_by(|a, b| a.0 == b.0) {
        tie.iter().for_each(|&(_, item)| place(item as usize, better));
        better += tie.len() as u32;
    }
    Ok(())
}

fn task_cells(n: usize) -> usize {
    TASK_CELLS.div_ceil(n) * n
}

/// Fills `levels` from rows of `n < L::MISSING` values, and returns how many cells are unranked.
pub fn to_levels<V: Value, L: Lane>(
    values: &[V],
    n: usize,
    levels: &mut [L],
    control: &Control,
) -> Result<usize, Cancelled> {
    let tasks = values.chunks(task_cells(n)).zip(levels.chunks_mut(task_cells(n)));
    let missing = control.map_with(Vec::new, tasks, |sorted, (values, levels)| {
        let (lost, missing) = simd::dispatch(
            #[inline(always)]
            || {
                let (mut lost, mut missing) = (0, 0);
                for (&value, level) in values.iter().zip(levels.iter_mut()) {
                    let (narrow, spilled) = value.narrow();
                    *level = narrow;
                    lost |= spilled;
                    missing += usize::from(value.is_missing());
                }
                (lost, missing)
            },
        );
        if lost != 0 {
            for (row, levels) in values.chunks(n).zip(levels.chunks_mut(n)) {
                rank_row(row, sorted, control, |item, better| levels[item] = L::truncate(better))?;
            }
        }
        Ok(missing)
    })?;
    missing.into_iter().sum()
}

/// Writes one more than the number of better items. Unranked items share the place after the ranked ones.
pub fn to_ranks<L: Lane>(
    levels: &[L],
    n: usize,
    ranks: &mut [i64],
    control: &Control,
) -> Result<(), Cancelled> {
    let tasks = levels.chunks(task_cells(n)).zip(ranks.chunks_mut(task_cells(n)));
    let scratch = || (Vec::new(), Vec::new());
    let outcomes = control.map_with(scratch, tasks, |(wide, sorted), (levels, ranks)| {
        wide.clear();
        wide.extend(levels.iter().map(|&level| i64::from(level.into())));
        for (row, ranks) in wide.chunks(n).zip(ranks.chunks_mut(n)) {
            rank_row(row, sorted, control, |item, better| ranks[item] = i64::from(better) + 1)?;
        }
        Ok(())
    })?;
    outcomes.into_iter().collect()
}
