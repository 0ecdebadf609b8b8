//! Matrices of pair counts, from rankings packed as one bit per pair of items.

use super::{OnPairs, PairCounts};
use crate::codes::places::Places;
use crate::codes::task_rows;
use crate::control::{Cancelled, Control};
use crate::simd;

/// Rankings that are packed, and compared, side by side.
const LANES: usize = 32;
/// Longer rankings take far more memory as bits than as levels.
const MAX_ITEMS: usize = 1024;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Words([u64; LANES]);

/// Whether packing pays, if the smaller batch has this many rows.
pub fn pays(n: usize, rows: usize) -> bool {
    (2..=MAX_ITEMS).contains(&n) && rows >= 4 + n / 16
}

/// `LANES` rankings.
struct Block {
    /// Whether `i` is strictly before `j`; then, if there are ties, strictly after; then, tied.
    planes: Vec<Words>,
    tied_pairs: [f64; LANES],
}

#[inline(always)]
fn pack_plane(columns: &[Words], planes: &mut Vec<Words>, test: impl Fn(u64, u64) -> bool) {
    let (mut word, mut bits) = ([0; LANES], 0);
    for (i, own) in columns.iter().enumerate() {
        for other in &columns[i + 1..] {
            for lane in 0..LANES {
                word[lane] = word[lane] << 1 | u64::from(test(own.0[lane], other.0[lane]));
            }
            bits += 1;
            if bits == 64 {
                planes.push(Words(word));
                (word, bits) = ([0; LANES], 0);
            }
        }
    }
    if bits > 0 {
        planes.push(Words(word));
    }
}

fn pack(rows: &[Places], ties: bool) -> Block {
    let mut columns = vec![Words([0; LANES]); rows[0].first.len()];
    let mut block = Block { planes: Vec::new(), tied_pairs: [0.0; LANES] };
    for (lane, row) in rows.iter().enumerate() {
        columns.iter_mut().zip(&row.first).for_each(|(column, &place)| column.0[lane] = place.into());
        block.tied_pairs[lane] = row.tied_pairs as f64;
    }
    simd::dispatch(
        #[inline(always)]
        || {
            pack_plane(&columns, &mut block.planes, |x, y| x < y);
            if ties {
                pack_plane(&columns, &mut block.planes, |x, y| x > y);
                pack_plane(&columns, &mut block.planes, |x, y| x == y);
            }
        },
    );
    block.planes.shrink_to_fit();
    block
}

/// In how many bits each lane of `others` differs from `own`.
#[inline(always)]
fn differences(own: &[u64], others: &[Words]) -> [u64; LANES] {
    let mut total = [0; LANES];
    for (&own, others) in own.iter().zip(others) {
        for lane in 0..LANES {
            total[lane] += u64::from((own ^ others.0[lane]).count_ones());
        }
    }
    total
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
    let words = pairs.div_ceil(64);
    let blocks = if b.len() * pairs < 1 << 20 {
        b.chunks(LANES).map(|rows| pack(rows, ties)).collect()
    } else {
        control.map(b.chunks(LANES), |rows| pack(rows, ties))?
    };
    let rows = task_rows(b.len() * words / 8).next_multiple_of(LANES);
    let outcomes = control.map(a.chunks(rows).zip(out.chunks_mut(rows * b.len())), |(rows, out)| {
        for (rows, out) in rows.chunks(LANES).zip(out.chunks_mut(LANES * b.len())) {
            let packed = pack(rows, ties);
            let unpack = |lane| packed.planes.iter().map(|words| words.0[lane]).collect::<Vec<u64>>();
            let own: Vec<_> = (0..rows.len()).map(unpack).collect();
            // A stretch of blocks stays in the cache while each row passes over it.
            let stretch = (1024 / words).max(1);
            for (index, blocks) in blocks.chunks(stretch).enumerate() {
                control.check()?;
                for (lane, out) in out.chunks_mut(b.len()).enumerate() {
                    let (own, tied_in_a) = (&own[lane], packed.tied_pairs[lane]);
                    let out = &mut out[index * stretch * LANES..];
                    simd::dispatch(
                        #[inline(always)]
                        || {
                            for (block, out) in blocks.iter().zip(out.chunks_mut(LANES)) {
                                let values = compare(own, tied_in_a, block, pairs, metric);
                                match <&mut [f64; LANES]>::try_from(&mut *out) {
                                    Ok(whole) => *whole = values,
                                    Err(_) => out.copy_from_slice(&values[..out.len()]),
                                }
                            }
                        },
                    );
                }
            }
        }
        Ok(())
    })?;
    outcomes.into_iter().collect()
}

#[inline(always)]
fn compare(own: &[u64], tied_in_a: f64, block: &Block, pairs: usize, metric: OnPairs) -> [f64; LANES] {
    let words = pairs.div_ceil(64);
    let (mut discordant, mut tied_in_one) = (differences(&own[..words], &block.planes), [0; LANES]);
    if own.len() > words {
        // A discordant pair differs in both of the first planes, and a pair that one ranking ties in one.
        let after = differences(&own[words..2 * words], &block.planes[words..]);
        tied_in_one = differences(&own[2 * words..], &block.planes[2 * words..]);
        for lane in 0..LANES {
            discordant[lane] = (discordant[lane] + after[lane] - tied_in_one[lane]) / 2;
        }
    }
    let mut values = [0.0; LANES];
    for lane in 0..LANES {
        values[lane] = metric.measure(PairCounts {
            all: pairs as f64,
            discordant: (discordant[lane] as i32).into(),
            tied_in_a,
            tied_in_b: block.tied_pairs[lane],
            tied_in_one: (tied_in_one[lane] as i32).into(),
        });
    }
    values
}
