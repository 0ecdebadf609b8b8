//! Dynamic programming over the sets of items that can open a bucket order: `3^n` steps, for any costs.

use super::Plan;
use super::costs::{Costs, Levels};

/// Up to here the search takes under a millisecond, and it alone can tell that an optimum is unique.
pub const MAX_ITEMS: usize = 10;

const NONE: i64 = i64::MAX / 2;

/// The two least costs of arranging a set, and the last bucket of the best arrangement.
#[derive(Clone, Copy)]
struct Entry {
    best: i64,
    second: i64,
    last: usize,
}

/// An optimum, and whether every other bucket order of the plan costs over `tolerance` more.
pub fn solve(costs: &Costs, plan: Plan, tolerance: i64) -> (Levels, bool) {
    let n = costs.n();
    let members = |set: usize| (0..n).filter(move |item| set >> item & 1 == 1);
    let mut inside = vec![0; 1 << n];
    for set in 1..1usize << n {
        let (item, rest) = (set.trailing_zeros() as usize, set & (set - 1));
        inside[set] =
            inside[rest] + members(rest).map(|j| costs.get(item, j) + costs.get(j, item)).sum::<i64>();
    }
    // Only `Count` needs to know how many buckets a set was cut into; a shape fixes it through the size.
    let (layers, shift) = if let Plan::Count(count) = plan { (count + 1, 1) } else { (1, 0) };
    let mut open = vec![!matches!(plan, Plan::Shape(_)); n + 1];
    let mut last_size = vec![None; n + 1];
    if let Plan::Shape(shape) = plan {
        shape.iter().fold(0, |start, &size| {
            (open[start + size], last_size[start + size]) = (true, Some(size as u32));
            start + size
        });
    }
    let mut table = vec![Entry { best: NONE, second: NONE, last: 0 }; layers << n];
    table[0].best = 0;
    // Each subset of the current set, with what the whole set costs before its items.
    let mut subsets = vec![(0usize, 0i64); 1 << n];
    for set in (1..1usize << n).filter(|set| open[set.count_ones() as usize]) {
        let size = last_size[set.count_ones() as usize];
        let (done, entries) = table.split_at_mut(set * layers);
        let mut filled = 1;
        for item in members(set) {
            let column: i64 = members(set).map(|other| costs.get(other, item)).sum();
            for index in 0..filled {
                subsets[filled + index] = (subsets[index].0 | 1 << item, subsets[index].1 + column);
            }
            filled *= 2;
        }
        for &(bucket, columns) in &subsets[1..filled] {
            if size.is_some_and(|size| size != bucket.count_ones()) {
                continue;
            }
            let (cost, before) = (columns - inside[bucket], &done[(set ^ bucket) * layers..][..layers]);
            for (entry, from) in entries[shift..layers].iter_mut().zip(before) {
                if from.best < NONE && from.best + cost < entry.second {
                    let (best, second) = (from.best + cost, from.second + cost);
                    if best < entry.best {
                        *entry = Entry { best, second: second.min(entry.best), last: bucket };
                    } else {
                        entry.second = best;
                    }
                }
            }
        }
    }
    let (mut set, mut layer) = ((1 << n) - 1, layers - 1);
    let Entry { best, second, .. } = table[set * layers + layer];
    let mut levels = vec![0; n];
    while set != 0 {
        let bucket = table[set * layers + layer].last;
        members(!set).for_each(|item| levels[item] += 1);
        (set, layer) = (set ^ bucket, layer - shift);
    }
    (Levels(levels), second - best > tolerance)
}
