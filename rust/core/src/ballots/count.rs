//! Counts the pairs of dense ballots, one voter to a vector lane.

use std::ops::AddAssign;

use super::{Counts, Lane, Unranked};
use crate::control::{Cancelled, Control};
use crate::simd;

/// Tiles are padded to this many voters, so that the vector loops have no remainder.
const WIDTH: usize = 128;
/// Rows that share each load of a column.
const ROWS: usize = 4;
/// Keys per tile, within these limits on its voters. More spread the cost of summing the lanes; fewer stay in cache.
const TILE_KEYS: usize = 1 << 17;
const TILE_WIDTHS: (usize, usize) = (7, 15);
/// From this many items and voters on, it pays to check for ties and, without any, to count half the pairs.
const MIRROR_FROM: usize = 100;
/// Comparisons below which a thread costs more than it saves.
const THREAD_WORK: usize = 1 << 22;
/// Up to this many items each thread keeps its own counts; beyond it they share the rows of one matrix.
const PRIVATE_ITEMS: usize = 600;

/// A level as a signed 16-bit key, the kind that every CPU compares in one instruction.
#[inline(always)]
fn key<L: Lane>(level: L) -> i16 {
    (level.into() as u16 ^ 0x8000) as i16
}

/// Some voters' keys, item by item. Voter `v` counts for the pair `(i, j)` if `left[i][v] < right[j][v]`.
#[derive(Default)]
struct Tile {
    voters: usize,
    missing: i16,
    left: Vec<i16>,
    /// Empty if it equals `left`.
    right: Vec<i16>,
    weights: Vec<i64>,
}

impl Tile {
    /// Padding is unranked, which is below nothing and so never counts.
    fn load<L: Lane>(&mut self, levels: &[L], n: usize, weights: Option<&[i64]>) {
        let present = levels.len() / n;
        (self.voters, self.missing) = (present.next_multiple_of(WIDTH), key(L::MISSING));
        if self.voters != present {
            self.left.clear();
        }
        self.left.resize(n.next_multiple_of(ROWS) * self.voters, self.missing);
        for (block, rows) in levels.chunks(WIDTH * n).enumerate() {
            for (item, column) in (0..n).zip(self.left.chunks_exact_mut(self.voters)) {
                let column = &mut column[block * WIDTH..][..rows.len() / n];
                for (voter, cell) in column.iter_mut().enumerate() {
                    // SAFETY: `voter < rows.len() / n` and `item < n`. A checked index doubles this loop's time.
                    *cell = key(unsafe { *rows.get_unchecked(voter * n + item) });
                }
            }
        }
        self.weights.clear();
        if let Some(weights) = weights {
            self.weights.extend(weights);
            self.weights.resize(self.voters, 0);
        }
    }

    /// Makes the tile count a win only over an item that the voter ranks.
    fn hide_unranked(&mut self) {
        self.right.clear();
        self.right.extend(self.left.iter().map(|&key| if key == self.missing { i16::MIN } else { key }));
    }

    /// Makes the tile count the voters who rank both items.
    fn mark_ranked(&mut self) {
        for (left, right) in self.left.iter_mut().zip(&mut self.right) {
            let ranked = *left != self.missing;
            (*left, *right) = (i16::from(!ranked), i16::from(ranked));
        }
    }

    /// Adds the counts of the items from `first` on to `out`, which holds whole rows.
    fn add(&self, first: usize, n: usize, upper_only: bool, out: &mut [i64]) {
        let right = if self.right.is_empty() { &self.left } else { &self.right };
        simd::dispatch(
            #[inline(always)]
            || {
                for (group, out) in out.chunks_mut(ROWS * n).enumerate() {
                    let skipped = if upper_only { first + group * ROWS } else { 0 };
                    let left = &self.left[(first + group * ROWS) * self.voters..];
                    for (j, column) in right.chunks_exact(self.voters).take(n).enumerate().skip(skipped) {
                        let sums = match &self.weights[..] {
                            [] => sum_below(left, column, column, |_| 1i16),
                            weights => sum_below(left, column, weights, |weight| weight),
                        };
                        for (row, sum) in sums.into_iter().enumerate() {
                            if let Some(cell) = out.get_mut(row * n + j) {
                                *cell += sum;
                            }
                        }
                    }
                }
            },
        );
    }
}

/// For each of the first `ROWS` rows of `left`, the weight of the voters whose key is below theirs in `right`.
#[inline(always)]
fn sum_below<T: Copy, W>(left: &[i16], right: &[i16], weights: &[T], weigh: impl Fn(T) -> W) -> [i64; ROWS]
where
    W: Copy + Default + AddAssign + Into<i64>,
{
    let voters = right.len();
    assert!(left.len() >= ROWS * voters && weights.len() >= voters);
    let mut sums = [W::default(); ROWS];
    for voter in 0..voters {
        for row in 0..ROWS {
            // SAFETY: asserted above. A checked index makes the compiler leave a whole vector to scalar code.
            let (own, weight) =
                unsafe { (*left.get_unchecked(row * voters + voter), *weights.get_unchecked(voter)) };
            sums[row] += if own < right[voter] { weigh(weight) } else { W::default() };
        }
    }
    [sums[0].into(), sums[1].into(), sums[2].into(), sums[3].into()]
}

fn has_ties<L: Lane>(levels: &[L], n: usize, control: &Control) -> Result<bool, Cancelled> {
    let tasks = levels.chunks(TILE_KEYS.div_ceil(n) * n);
    let tied = control.map_with(
        || (vec![0u32; 1 << 16], 0),
        tasks,
        |(last_seen, ballot), rows| {
            rows.chunks(n).any(|row| {
                *ballot += 1;
                let (stamp, last_seen) = (*ballot, &mut last_seen[..1 << 16]);
                let repeats = |&level: &L| {
                    std::mem::replace(&mut last_seen[usize::from(level.into() as u16)], stamp) == stamp
                };
                row.iter().any(repeats)
            })
        },
    )?;
    Ok(tied.contains(&true))
}

/// Counts rows of `counts.n < 65_535` levels. `weights`, one per row, sum to at most `MAX_COUNT`.
pub fn count<L: Lane>(
    levels: &[L],
    weights: Option<&[i64]>,
    unranked: Unranked,
    counts: Counts,
    control: &Control,
) -> Result<(), Cancelled> {
    let Counts { n, wins, compared } = counts;
    let voters = levels.len() / n;
    let mirror = unranked == Unranked::Last && n.min(voters) >= MIRROR_FROM && !has_ties(levels, n, control)?;
    count_tiles(levels, weights, unranked, mirror, Counts { n, wins, compared }, control)?;
    if mirror {
        let total = weights.map_or(voters as i64, |weights| weights.iter().sum());
        for i in 0..n {
            control.check()?;
            (0..i).for_each(|j| wins[i * n + j] = total - wins[j * n + i]);
        }
    }
    Ok(())
}

/// With `upper_only`, the counts below the diagonal are left incomplete.
fn count_tiles<L: Lane>(
    levels: &[L],
    weights: Option<&[i64]>,
    unranked: Unranked,
    upper_only: bool,
    counts: Counts,
    control: &Control,
) -> Result<(), Cancelled> {
    let Counts { n, wins, compared } = counts;
    let tile_voters = (TILE_KEYS / WIDTH / n).clamp(TILE_WIDTHS.0, TILE_WIDTHS.1) * WIDTH;
    let count_tile =
        |tile: &mut Tile, index: usize, wins: &mut [i64], compared: &mut [i64], team: &Control| {
            let voters = index * tile_voters..(levels.len() / n).min((index + 1) * tile_voters);
            tile.load(&levels[voters.start * n..voters.end * n], n, weights.map(|all| &all[voters]));
            let add = |tile: &Tile, out: &mut [i64]| {
                let rows = (THREAD_WORK / (tile.voters * n)).max(1) * ROWS;
                team.map(out.chunks_mut(rows * n).enumerate(), |(task, out)| {
                    tile.add(task * rows, n, upper_only, out)
                })
                .map(drop)
            };
            if unranked == Unranked::Last {
                return add(tile, wins);
            }
            tile.hide_unranked();
            add(tile, wins)?;
            tile.mark_ranked();
            add(tile, compared)
        };
    let mut tiles = 0..levels.len().div_ceil(tile_voters * n);
    if n > PRIVATE_ITEMS || tiles.len() < 8 || levels.len() * n < THREAD_WORK {
        let mut tile = Tile::default();
        return tiles.try_for_each(|index| count_tile(&mut tile, index, wins, compared, control));
    }
    let new_state = |_| (Tile::default(), vec![0; wins.len()], vec![0; compared.len()]);
    let mut states: Vec<_> = (0..control.threads().min(tiles.len())).map(new_state).collect();
    let outcomes = control.run(&mut states, tiles, |(tile, wins, compared), index| {
        control.check()?;
        count_tile(tile, index, wins, compared, &control.inner(1))
    });
    for (_, own_wins, own_compared) in states {
        wins.iter_mut().zip(own_wins).for_each(|(sum, own)| *sum += own);
        compared.iter_mut().zip(own_compared).for_each(|(sum, own)| *sum += own);
    }
    outcomes.into_iter().collect()
}
