//! Ballots that hold only the items they name, so a short one costs what it lists.

use super::{Counts, Lane, Unranked};
use crate::control::{Cancelled, Control};

/// Ballot `b` is `items[offsets[b]..offsets[b + 1]]`, best first, with a level for each entry.
#[derive(Clone, Copy)]
pub struct Lists<'a> {
    pub offsets: &'a [i64],
    pub items: &'a [u32],
    pub levels: &'a [u32],
}

/// The arrays behind `Lists`.
pub struct OwnedLists {
    pub offsets: Vec<i64>,
    pub items: Vec<u32>,
    pub levels: Vec<u32>,
}

impl Default for OwnedLists {
    fn default() -> Self {
        OwnedLists { offsets: vec![0], items: Vec::new(), levels: Vec::new() }
    }
}

impl OwnedLists {
    /// Adds an item to the open ballot.
    pub fn push(&mut self, item: u32, level: u32) {
        self.items.push(item);
        self.levels.push(level);
    }

    pub fn end_ballot(&mut self) {
        self.offsets.push(self.items.len() as i64);
    }

    pub fn from_dense<L: Lane>(levels: &[L], n: usize) -> OwnedLists {
        let mut lists = OwnedLists::default();
        let mut sorted: Vec<u64> = Vec::new();
        for row in levels.chunks(n) {
            let ranked = row.iter().zip(0..).filter(|&(&level, _)| level != L::MISSING);
            sorted.extend(ranked.map(|(&level, item)| u64::from(level.into()) << 32 | item));
            sorted.sort_unstable();
            sorted.drain(..).for_each(|key| lists.push(key as u32, (key >> 32) as u32));
            lists.end_ballot();
        }
        lists
    }
}

impl<'a> Lists<'a> {
    /// The items and levels of each ballot.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'a [u32], &'a [u32])> {
        self.offsets.windows(2).map(move |ends| {
            let span = ends[0] as usize..ends[1] as usize;
            (&self.items[span.clone()], &self.levels[span])
        })
    }

    /// The first ballot that names an item twice, and that item.
    pub fn first_repeat(self, n: usize) -> Option<(usize, u32)> {
        let mut last_seen = vec![usize::MAX; n];
        self.iter().enumerate().find_map(|(ballot, (items, _))| {
            let repeat = items
                .iter()
                .find(|&&item| std::mem::replace(&mut last_seen[item as usize], ballot) == ballot);
            repeat.map(|&item| (ballot, item))
        })
    }

    /// Fills rows of `n < L::MISSING` levels.
    pub fn to_dense<L: Lane>(self, n: usize, dense: &mut [L]) {
        dense.fill(L::MISSING);
        for ((items, levels), row) in self.iter().zip(dense.chunks_mut(n)) {
            let mut better = 0;
            for (k, &item) in items.iter().enumerate() {
                if levels[k] != levels[better] {
                    better = k;
                }
                row[item as usize] = L::truncate(better as u32);
            }
        }
    }

    /// `weights`, one per ballot, sum to at most `MAX_COUNT`.
    pub fn count(
        self,
        weights: Option<&[i64]>,
        unranked: Unranked,
        counts: Counts,
        control: &Control,
    ) -> Result<(), Cancelled> {
        /// Pairs between looks at the watcher.
        const CHECK_EVERY: usize = 1 << 20;
        let Counts { n, wins, compared } = counts;
        let mut listed = vec![0; n];
        let mut unchecked = 0;
        for (ballot, (items, levels)) in self.iter().enumerate() {
            let weight = weights.map_or(1, |all| all[ballot]);
            let mut worse = 0;
            for (&item, &level) in items.iter().zip(levels) {
                worse += levels[worse..].iter().take_while(|&&other| other == level).count();
                let row = item as usize * n;
                let add = |out: &mut [i64], others: &[u32], amount: i64| {
                    others.iter().for_each(|&other| out[row + other as usize] += amount);
                };
                if unranked == Unranked::Last {
                    // A listed item beats all others, less those that the ballot puts level or ahead.
                    listed[item as usize] += weight;
                    add(wins, &items[..worse], -weight);
                } else {
                    add(wins, &items[worse..], weight);
                    add(compared, items, weight);
                }
                unchecked += items.len();
                if unchecked > CHECK_EVERY {
                    control.check()?;
                    unchecked = 0;
                }
            }
        }
        for (row, listed) in wins.chunks_mut(n).zip(listed).filter(|&(_, listed)| listed != 0) {
            row.iter_mut().for_each(|count| *count += listed);
        }
        Ok(())
    }
}
