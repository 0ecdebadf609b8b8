//! Counts the pairs of dense ballots, one voter to a vector lane.

use super::{Counts, Lane, Unranked};
use crate::control::{Cancelled, Control};
use crate::simd;

/// Voters compared by one step of the kernel.
const WIDTH: usize = 64;
/// Rows that share each load of a column.
const ROWS: usize = 4;
/// Voters per tile. More spread the cost of summing the lanes; fewer keep the tile in cache.
/// A lane counts at most `TILE_VOTERS / WIDTH`, which must fit in a byte.
const TILE_VOTERS: usize = 31 * WIDTH;
/// Comparisons below which a thread costs more than it saves.
const THREAD_WORK: usize = 1 << 22;
/// Up to this many items each thread keeps its own counts; beyond it they share the rows of one matrix.
const PRIVATE_ITEMS: usize = 600;

/// Some voters' levels, item by item. Voter `v` counts for the pair `(i, j)` if `left[i][v] < right[j][v]`.
struct Tile<L> {
    voters: usize,
    left: Vec<L>,
    right: Vec<L>,
    weights: Vec<i64>,
}

impl<L: Lane> Tile<L> {
    fn new() -> Self {
        Tile { voters: 0, left: Vec::new(), right: Vec::new(), weights: Vec::new() }
    }

    /// Padding is `MISSING` on the left, which is below nothing and so never counts.
    fn load(&mut self, levels: &[L], n: usize, weights: Option<&[i64]>) {
        let present = levels.len() / n;
        self.voters = present.next_multiple_of(WIDTH);
        if self.voters != present {
            self.left.clear();
        }
        self.left.resize(n.next_multiple_of(ROWS) * self.voters, L::MISSING);
        const BLOCK: usize = 16;
        let mut blocks = levels.chunks_exact(BLOCK * n);
        for (block, rows) in blocks.by_ref().enumerate() {
            let rows: [&[L]; BLOCK] = std::array::from_fn(|v| &rows[v * n..][..n]);
            for (item, column) in (0..n).zip(self.left.chunks_exact_mut(self.voters)) {
                column[block * BLOCK..][..BLOCK].copy_from_slice(&rows.map(|row| row[item]));
            }
        }
        for (voter, row) in (present - present % BLOCK..).zip(blocks.remainder().chunks(n)) {
            for (item, &level) in row.iter().enumerate() {
                self.left[item * self.voters + voter] = level;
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
        self.right
            .extend(self.left.iter().map(|&level| if level == L::MISSING { L::default() } else { level }));
    }

    /// Makes the tile count the voters who rank both items.
    fn mark_ranked(&mut self) {
        for (left, right) in self.left.iter_mut().zip(&mut self.right) {
            let ranked = *left != L::MISSING;
            (*left, *right) = (L::truncate(u32::from(!ranked)), L::truncate(u32::from(ranked)));
        }
    }

    /// Adds the counts of the items from `first` on to `out`, which holds whole rows.
    fn add(&self, first: usize, n: usize, out: &mut [i64]) {
        let right = if self.right.is_empty() { &self.left } else { &self.right };
        simd::dispatch(
            #[inline(always)]
            || {
                for (group, out) in out.chunks_mut(ROWS * n).enumerate() {
                    let left = &self.left[(first + group * ROWS) * self.voters..];
                    let left = std::array::from_fn(|row| &left[row * self.voters..][..self.voters]);
                    for (j, column) in right.chunks_exact(self.voters).take(n).enumerate() {
                        let sums = match self.weights.as_slice() {
                            [] => count_below(left, column),
                            weights => weigh_below(left, column, weights),
                        };
                        for (row, sum) in out.chunks_exact_mut(n).zip(sums) {
                            row[j] += sum;
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn count_below<L: Lane>(left: [&[L]; ROWS], right: &[L]) -> [i64; ROWS] {
    let mut lanes = [[L::default(); WIDTH]; ROWS];
    let right = right.as_chunks::<WIDTH>().0;
    let left = left.map(|row| &row.as_chunks::<WIDTH>().0[..right.len()]);
    for step in 0..right.len() {
        for row in 0..ROWS {
            for lane in 0..WIDTH {
                let below = left[row][step][lane] < right[step][lane];
                lanes[row][lane] = lanes[row][lane] + L::truncate(u32::from(below));
            }
        }
    }
    let mut sums = [0; ROWS];
    for row in 0..ROWS {
        sums[row] = i64::from(lanes[row].iter().map(|&count| count.into() as u16).sum::<u16>());
    }
    sums
}

#[inline(always)]
fn weigh_below<L: Lane>(left: [&[L]; ROWS], right: &[L], weights: &[i64]) -> [i64; ROWS] {
    let mut sums = [0; ROWS];
    for (sum, left) in sums.iter_mut().zip(left) {
        for ((a, b), &weight) in left.iter().zip(right).zip(weights) {
            *sum += if a < b { weight } else { 0 };
        }
    }
    sums
}

/// Counts rows of `counts.n` levels. `weights`, one per row, sum to at most `MAX_COUNT`.
pub fn count<L: Lane>(
    levels: &[L],
    weights: Option<&[i64]>,
    unranked: Unranked,
    counts: Counts,
    control: &Control,
) -> Result<(), Cancelled> {
    let Counts { n, wins, compared } = counts;
    let count_tile =
        |tile: &mut Tile<L>, index: usize, wins: &mut [i64], compared: &mut [i64], team: &Control| {
            let voters = index * TILE_VOTERS..(levels.len() / n).min((index + 1) * TILE_VOTERS);
            tile.load(&levels[voters.start * n..voters.end * n], n, weights.map(|all| &all[voters]));
            let add = |tile: &Tile<L>, out: &mut [i64]| {
                let rows = (THREAD_WORK / (tile.voters * n)).max(1) * ROWS;
                team.map(out.chunks_mut(rows * n).enumerate(), |(task, out)| tile.add(task * rows, n, out))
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
    let mut tiles = 0..levels.len().div_ceil(TILE_VOTERS * n);
    if n > PRIVATE_ITEMS || tiles.len() < 8 || levels.len() * n < THREAD_WORK {
        let mut tile = Tile::new();
        return tiles.try_for_each(|index| count_tile(&mut tile, index, wins, compared, control));
    }
    let new_state = |_| (Tile::new(), vec![0; wins.len()], vec![0; compared.len()]);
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
