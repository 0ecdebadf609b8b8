//! The largest and smallest `Σ margin(i, j)` over the pairs `i` before `j`, among all bucket orders of a shape:
//! the inner problem of a Rademacher average.
//!
//! Random signs leave nothing to prune by, so this is dynamic programming over every set that can open an
//! order. Several draws run side by side in vector lanes, and shapes share the work on their common start.

use crate::control::{Cancelled, Control};
use crate::simd;

/// Sets are indexed by their bits.
pub const MAX_ITEMS: usize = 20;
/// Draws per task. Each takes two lanes, for its margins and their negatives.
const DRAWS: usize = 4;
/// Steps between looks at the clock.
const CHECK_EVERY: usize = 1 << 18;

type Lanes = [f64; 2 * DRAWS];

#[inline(always)]
fn add(a: &Lanes, b: &Lanes) -> Lanes {
    let mut sum = *a;
    for lane in 0..sum.len() {
        sum[lane] += b[lane];
    }
    sum
}

#[inline(always)]
fn raise(best: &mut Lanes, value: &Lanes) {
    for lane in 0..best.len() {
        best[lane] = if value[lane] > best[lane] { value[lane] } else { best[lane] };
    }
}

/// The sets of each size, and each set's place among those of its size.
struct Sets {
    of_size: Vec<Vec<u32>>,
    place: Vec<u32>,
}

impl Sets {
    fn new(n: usize) -> Sets {
        let mut of_size = vec![Vec::new(); n + 1];
        let enter = |set: u32| {
            let peers: &mut Vec<u32> = &mut of_size[set.count_ones() as usize];
            peers.push(set);
            peers.len() as u32 - 1
        };
        let place = (0..1 << n).map(enter).collect();
        Sets { of_size, place }
    }
}

/// The best value of each set of `end` items whose last bucket holds `size`, given those of `end - size`.
#[inline(always)]
fn extend(
    margins: &[Lanes],
    sets: &Sets,
    before: &[Lanes],
    end: usize,
    size: usize,
    control: &Control,
) -> Result<Vec<Lanes>, Cancelled> {
    let n = sets.of_size.len() - 1;
    let (mut values, mut steps) = (Vec::with_capacity(sets.of_size[end].len()), 0);
    let (mut items, mut columns) = ([0; MAX_ITEMS], [Lanes::default(); MAX_ITEMS]);
    // The bucket under construction: its members' places in `items`, and the sum and the rest at each depth.
    let (mut chosen, mut sums, mut rests) = ([0; MAX_ITEMS], [Lanes::default(); MAX_ITEMS], [0; MAX_ITEMS]);
    for &set in &sets.of_size[end] {
        items
            .iter_mut()
            .zip((0..n).filter(|item| set >> item & 1 == 1))
            .for_each(|(slot, item)| *slot = item);
        // Margins inside the bucket cancel, so it gains the sum of its items' columns over the whole set.
        for place in 0..end {
            let mut column = [0.0; 2 * DRAWS];
            for &other in &items[..end] {
                column = add(&column, &margins[other * n + items[place]]);
            }
            columns[place] = column;
        }
        let mut best = [f64::NEG_INFINITY; 2 * DRAWS];
        let (mut depth, mut next) = (0, 0);
        rests[0] = set;
        loop {
            if depth + 1 == size {
                for place in next..end {
                    let rest = sets.place[(rests[depth] ^ 1 << items[place]) as usize] as usize;
                    let value = add(&add(&sums[depth], &columns[place]), &before[rest]);
                    raise(&mut best, &value);
                }
                steps += end;
            } else if next + size - depth <= end {
                (chosen[depth], sums[depth + 1]) = (next, add(&sums[depth], &columns[next]));
                rests[depth + 1] = rests[depth] ^ 1 << items[next];
                (depth, next) = (depth + 1, next + 1);
                continue;
            }
            if depth == 0 {
                break;
            }
            depth -= 1;
            next = chosen[depth] + 1;
        }
        values.push(best);
        if steps > CHECK_EVERY {
            steps = 0;
            control.check()?;
        }
    }
    Ok(values)
}

/// For each antisymmetric `n x n` matrix of `margins`, and each shape, the largest and the smallest sum.
pub fn solve(
    margins: &[f64],
    n: usize,
    shapes: &[Vec<usize>],
    control: &Control,
) -> Result<Vec<[f64; 2]>, Cancelled> {
    let sets = Sets::new(n);
    let mut turns: Vec<usize> = (0..shapes.len()).collect();
    turns.sort_by_key(|&index| &shapes[index]);
    let tasks = margins.chunks(DRAWS * n * n).enumerate();
    let found = control.map(tasks, |(task, matrices)| {
        control.report((task * DRAWS) as i64, (margins.len() / (n * n)) as i64);
        let mut lanes = vec![Lanes::default(); n * n];
        for (draw, matrix) in matrices.chunks_exact(n * n).enumerate() {
            for (cell, &margin) in lanes.iter_mut().zip(matrix) {
                (cell[2 * draw], cell[2 * draw + 1]) = (margin, -margin);
            }
        }
        let mut extremes = vec![[0.0; 2]; matrices.len() / (n * n) * shapes.len()];
        let (mut layers, mut last): (_, &[usize]) = (vec![vec![Lanes::default()]], &[]);
        for &index in &turns {
            control.check()?;
            let shape = &shapes[index][..];
            let shared = shape.iter().zip(last).take_while(|(a, b)| a == b).count();
            layers.truncate(shared + 1);
            for bucket in shared..shape.len() {
                let end = shape[..=bucket].iter().sum();
                layers.push(simd::dispatch(
                    #[inline(always)]
                    || extend(&lanes, &sets, &layers[bucket], end, shape[bucket], control),
                )?);
            }
            for (row, best) in extremes.chunks_exact_mut(shapes.len()).zip(layers[shape.len()][0].chunks(2)) {
                row[index] = [best[0], -best[1]];
            }
            last = shape;
        }
        Ok(extremes)
    })?;
    Ok(found.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}
