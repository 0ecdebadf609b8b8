//! Matrices of pair counts, from rankings packed as one bit per pair of items.

use super::{OnPairs, PairCounts};
use crate::codes::places::Places;
use crate::codes::task_rows;
use crate::control::{Cancelled, Control};
use crate::simd;

/// Rankings that are packed, and compared, side by side: more repay each loop, fewer stay in the cache.
const LANES: usize = 128;
/// Rankings that pass over a block while it is in the cache.
const ROWS: usize = 32;
/// Words that are added bit by bit before their bits are counted.
const GROUP: usize = 7;
/// Cells that are mirrored at once: a cache line.
const TILE: usize = 8;
/// Longer rankings take far more memory as bits than as levels.
const MAX_ITEMS: usize = 1024;

/// Whether packing pays, if the smaller batch has this many rows.
pub fn pays(n: usize, rows: usize) -> bool {
    (2..=MAX_ITEMS).contains(&n) && rows >= 4 + n / 16
}

/// Words per ranking and plane. Padding to whole groups pays unless there are very few.
fn words(pairs: usize) -> usize {
    let words = pairs.div_ceil(64);
    if words <= 2 { words } else { words.next_multiple_of(GROUP) }
}

/// Rankings side by side: the first word of each, then the second of each, and so on.
struct Block {
    /// Whether `i` is strictly before `j`; then, if there are ties, strictly after; then, tied.
    planes: Vec<u64>,
    tied_pairs: Vec<f64>,
}

#[inline(always)]
fn pack_plane(places: &[u64], lanes: usize, plane: &mut [u64], test: impl Fn(u64, u64) -> bool) {
    let mut pair = 0;
    for (i, own) in places.chunks_exact(lanes).enumerate() {
        for other in places[(i + 1) * lanes..].chunks_exact(lanes) {
            for (word, (&x, &y)) in plane[pair / 64 * lanes..][..lanes].iter_mut().zip(own.iter().zip(other))
            {
                *word = *word << 1 | u64::from(test(x, y));
            }
            pair += 1;
        }
    }
}

fn pack(rows: &[Places], words: usize, ties: bool) -> Block {
    let (n, lanes) = (rows[0].first.len(), rows.len());
    let places: Vec<u64> =
        (0..n).flat_map(|item| rows.iter().map(move |row| row.first[item].into())).collect();
    let mut planes = vec![0; if ties { 3 } else { 1 } * words * lanes];
    simd::dispatch(
        #[inline(always)]
        || {
            pack_plane(&places, lanes, &mut planes, |x, y| x < y);
            if ties {
                pack_plane(&places, lanes, &mut planes[words * lanes..], |x, y| x > y);
                pack_plane(&places, lanes, &mut planes[2 * words * lanes..], |x, y| x == y);
            }
        },
    );
    Block { planes, tied_pairs: rows.iter().map(|row| row.tied_pairs as f64).collect() }
}

/// The sum and the carry of three words, bit by bit.
#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// Adds to each lane's total the number of bits in which it differs from `own`.
#[inline(always)]
fn add_differences(own: &[u64], others: &[u64], totals: &mut [u64]) {
    let lanes = totals.len();
    let (groups, rest) = own.as_chunks::<GROUP>();
    for (own, others) in groups.iter().zip(others.chunks_exact(GROUP * lanes)) {
        let word = |k: usize| &others[k * lanes..][..lanes];
        let (a, b, c, d, e, f, g) = (word(0), word(1), word(2), word(3), word(4), word(5), word(6));
        for lane in 0..lanes {
            let (left, left_carry) = add(own[0] ^ a[lane], own[1] ^ b[lane], own[2] ^ c[lane]);
            let (right, right_carry) = add(own[3] ^ d[lane], own[4] ^ e[lane], own[5] ^ f[lane]);
            let (ones, carry) = add(left, right, own[6] ^ g[lane]);
            let (twos, fours) = add(left_carry, right_carry, carry);
            let count = |word: u64| u64::from(word.count_ones());
            totals[lane] += count(ones) + 2 * count(twos) + 4 * count(fours);
        }
    }
    for (own, others) in rest.iter().zip(others[groups.len() * GROUP * lanes..].chunks_exact(lanes)) {
        for (total, other) in totals.iter_mut().zip(others) {
            *total += u64::from((own ^ other).count_ones());
        }
    }
}

/// Compares one packed ranking with each of a block.
#[inline(always)]
fn compare(own: &[u64], tied_in_a: f64, block: &Block, pairs: usize, metric: OnPairs, out: &mut [f64]) {
    let (words, lanes) = (words(pairs), out.len());
    let (mut flips, mut tied) = ([0; LANES], [0; LANES]);
    let (flips, tied, tied_in_b) = (&mut flips[..lanes], &mut tied[..lanes], &block.tied_pairs[..lanes]);
    if own.len() == words {
        add_differences(own, &block.planes, flips);
    } else {
        // A discordant pair differs in both of the first planes, and a pair that one ranking ties in one.
        add_differences(&own[..2 * words], &block.planes, flips);
        add_differences(&own[2 * words..], &block.planes[2 * words * lanes..], tied);
        flips.iter_mut().zip(&*tied).for_each(|(flips, tied)| *flips = (*flips - tied) / 2);
    }
    // Naming each variant gives it a loop of its own, without a branch.
    macro_rules! fill {
        ($metric:expr) => {
            for lane in 0..lanes {
                let (discordant, tied_in_one) = ((flips[lane] as i32).into(), (tied[lane] as i32).into());
                let (all, tied_in_b) = (pairs as f64, tied_in_b[lane]);
                out[lane] =
                    $metric.measure(PairCounts { all, discordant, tied_in_a, tied_in_b, tied_in_one });
            }
        };
    }
    match metric {
        OnPairs::Kendall(penalty) => fill!(OnPairs::Kendall(penalty)),
        OnPairs::TauB => fill!(OnPairs::TauB),
        OnPairs::TauX => fill!(OnPairs::TauX),
        OnPairs::Agreement => fill!(OnPairs::Agreement),
    }
}

pub fn matrix(
    a: &[Places],
    b: &[Places],
    metric: OnPairs,
    out: &mut [f64],
    control: &Control,
) -> Result<(), Cancelled> {
    let n = a[0].first.len();
    let (pairs, ties) = (n * (n - 1) / 2, a.iter().chain(b).any(|row| row.tied_pairs > 0));
    let words = words(pairs);
    let pack_all =
        |rows: &[Places]| rows.chunks(LANES).map(|rows| pack(rows, words, ties)).collect::<Vec<_>>();
    let blocks = control.map(b.chunks(task_rows(pairs / 8).next_multiple_of(LANES)), pack_all)?;
    let rows = task_rows(b.len() * words / 8).next_multiple_of(ROWS);
    // With a word or two a ranking, a cell is too cheap to be worth mirroring.
    let symmetric = std::ptr::eq(a, b) && words > 2;
    let tasks = (0..a.len()).step_by(rows).zip(a.chunks(rows).zip(out.chunks_mut(rows * b.len())));
    let outcomes = control.map(tasks, |(start, (rows, out))| {
        for (start, (rows, out)) in
            (start..).step_by(ROWS).zip(rows.chunks(ROWS).zip(out.chunks_mut(ROWS * b.len())))
        {
            let packed = pack(rows, words, ties);
            let unpack =
                |lane| packed.planes[lane..].iter().step_by(rows.len()).copied().collect::<Vec<u64>>();
            let own: Vec<_> = (0..rows.len()).map(unpack).collect();
            for (index, block) in
                blocks.iter().flatten().enumerate().skip(if symmetric { start / LANES } else { 0 })
            {
                control.check()?;
                simd::dispatch_counting(
                    #[inline(always)]
                    || {
                        for (row, out) in out.chunks_mut(b.len()).enumerate() {
                            let out = &mut out[index * LANES..][..block.tied_pairs.len()];
                            compare(&own[row], packed.tied_pairs[row], block, pairs, metric, out);
                        }
                    },
                );
            }
        }
        Ok(())
    })?;
    outcomes.into_iter().collect::<Result<(), _>>()?;
    if symmetric { mirror(out, a.len(), control) } else { Ok(()) }
}

/// Fills the blocks of a square matrix that lie below the diagonal from those above it.
fn mirror(out: &mut [f64], size: usize, control: &Control) -> Result<(), Cancelled> {
    let halves = out.chunks_mut(size).enumerate().map(|(row, cells)| cells.split_at_mut(row / LANES * LANES));
    let (mut lower, upper): (Vec<_>, Vec<_>) = halves.unzip();
    control.map(lower.chunks_mut(LANES).enumerate(), |(block, rows)| {
        for (tile, sources) in upper[..block * LANES].as_chunks::<TILE>().0.iter().enumerate() {
            let sources =
                sources.each_ref().map(|cells| &cells[cells.len() + block * LANES - size..][..rows.len()]);
            for (place, row) in rows.iter_mut().enumerate() {
                row[tile * TILE..][..TILE].copy_from_slice(&sources.map(|cells| cells[place]));
            }
        }
    })?;
    Ok(())
}
