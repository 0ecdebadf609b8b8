//! The Lehmer code `c[j] = #{i < j: rank[i] > rank[j]}`, and its inverse, for batches of rows.

use super::places::{Places, break_ties};
use super::tally::Tally;
use super::{Fault, Whole, task_rows};
use crate::control::Control;
use crate::simd;

/// Rows that are decoded side by side.
const LANES: usize = 64;
/// Up to here, `n²` steps shared by `LANES` rows beat `n log n` steps for each.
const SIDE_BY_SIDE_UP_TO: usize = 2048;

/// What an earlier item that ties with `j` adds to `c[j]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    Refuse,
    Skip,
    Count,
}

/// Encodes rows of `n < 64` levels with one word for the levels seen. False if that took a tie or a bad level.
#[inline(always)]
fn encode_short<W: Whole>(levels: &[W], n: usize, codes: &mut [W]) -> bool {
    let mut faults = 0;
    for (levels, code) in levels.chunks_exact(n).zip(codes.chunks_exact_mut(n)) {
        let (mut seen, mut bits) = (0u64, 0);
        for (&level, digit) in levels.iter().zip(code) {
            let level: i64 = level.into();
            *digit = W::truncate(seen.wrapping_shr(level as u32).count_ones().into());
            seen |= 1u64.wrapping_shl(level as u32);
            bits |= level as u64;
        }
        faults |= bits >> 6 | u64::from(seen.count_ones() ^ n as u32);
    }
    faults == 0
}

/// Fills `codes` from rows of `n >= 1` levels.
pub fn encode<W: Whole>(
    levels: &[W],
    n: usize,
    ties: Ties,
    codes: &mut [W],
    control: &Control,
) -> Result<(), Fault> {
    let cells = task_rows(n) * n;
    let tasks = levels.chunks(cells).zip(codes.chunks_mut(cells));
    let scratch = <(Places, Vec<u32>, Tally)>::default;
    let outcomes = control.map_with(scratch, tasks, |(places, counts, tally), (levels, codes)| {
        if n < 64
            && simd::dispatch(
                #[inline(always)]
                || encode_short(levels, n, codes),
            )
        {
            return Ok(());
        }
        for (levels, code) in levels.chunks(n).zip(codes.chunks_mut(n)) {
            places.read(levels, n, counts, control)?;
            match ties {
                _ if places.tied_pairs == 0 => {}
                Ties::Refuse => return Err(Fault::Tie),
                Ties::Skip => break_ties(places.first.iter_mut(), counts, control)?,
                Ties::Count => break_ties(places.first.iter_mut().rev(), counts, control)?,
            }
            tally.encode(&places.first, |j, digit| code[j] = W::truncate(digit.into()), control)?;
        }
        Ok(())
    })?;
    outcomes.into_iter().collect()
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([i16; LANES]);

/// Decodes up to `LANES` rows: item `j` enters at place `j - c[j]`, and pushes back those from there on.
#[inline(always)]
fn decode_side_by_side<W: Whole>(codes: &[W], columns: &mut [Column], ranks: &mut [W]) {
    /// Items that are followed together, so that their steps overlap.
    const GROUP: usize = 4;
    #[inline(always)]
    fn push_back(places: &mut Column, entering: &Column, step: i16) {
        for lane in 0..LANES {
            places.0[lane] += if places.0[lane] >= entering.0[lane] { step } else { 0 };
        }
    }
    // A step that the compiler cannot see becomes a masked addition, which is one instruction fewer.
    let (n, step) = (columns.len(), std::hint::black_box(1));
    for (lane, code) in codes.chunks_exact(n).enumerate().take(LANES) {
        for (j, (column, &digit)) in columns.iter_mut().zip(code).enumerate() {
            column.0[lane] = (j as i64 + 1 - digit.into()) as i16;
        }
    }
    for start in (0..n).step_by(GROUP) {
        let (group, later) = columns[start..].split_at_mut(GROUP.min(n - start));
        for j in 1..group.len() {
            let entering = group[j];
            group[..j].iter_mut().for_each(|places| push_back(places, &entering, step));
        }
        if let Ok(group) = <&mut [Column; GROUP]>::try_from(group) {
            let [mut a, mut b, mut c, mut d] = *group;
            for entering in later {
                push_back(&mut a, entering, step);
                push_back(&mut b, entering, step);
                push_back(&mut c, entering, step);
                push_back(&mut d, entering, step);
            }
            *group = [a, b, c, d];
        }
    }
    for (lane, ranks) in ranks.chunks_exact_mut(n).enumerate().take(LANES) {
        for (rank, column) in ranks.iter_mut().zip(&*columns) {
            *rank = W::truncate(column.0[lane].into());
        }
    }
}

/// Fills `ranks`, from 1, from rows of `n >= 1` digits with `0 <= c[j] <= j`.
pub fn decode<W: Whole>(codes: &[W], n: usize, ranks: &mut [W], control: &Control) -> Result<(), Fault> {
    let side_by_side = n <= SIDE_BY_SIDE_UP_TO && codes.len() / n > n / LANES;
    let block = if side_by_side { LANES * n } else { n };
    let cells = task_rows(block) * block;
    let tasks = codes.chunks(cells).zip(ranks.chunks_mut(cells));
    let largest = (0..n as u32).collect::<Vec<_>>().repeat(block / n);
    let outcomes = control.map_with(Tally::default, tasks, |tally, (codes, ranks)| {
        let mut columns = vec![Column([0; LANES]); if side_by_side { n } else { 0 }];
        simd::dispatch(
            #[inline(always)]
            || {
                for (codes, ranks) in codes.chunks(block).zip(ranks.chunks_mut(block)) {
                    if codes
                        .iter()
                        .zip(&largest)
                        .fold(false, |bad, (&c, &most)| bad | (c.into() as u64 > most.into()))
                    {
                        return Err(Fault::Range);
                    }
                    if side_by_side {
                        decode_side_by_side(codes, &mut columns, ranks);
                    } else {
                        tally.decode(codes, ranks, control)?;
                    }
                }
                Ok(())
            },
        )
    })?;
    outcomes.into_iter().collect()
}
