//! Weighted ballots, and the ways to walk them that rules and models share.

use std::ops::Range;

use super::lists::Lists;
use crate::control::{Cancelled, Control};

/// Entries between looks at the watcher.
const CHECK_EVERY: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Profile<'a> {
    pub lists: Lists<'a>,
    /// One per ballot, summing to at most `MAX_COUNT`; `None` if each is 1.
    pub weights: Option<&'a [i64]>,
    pub n: usize,
    /// Whether the items that a ballot leaves out are tied behind the others, or else unknown.
    pub last: bool,
}

impl<'a> Profile<'a> {
    pub fn n_ballots(self) -> usize {
        self.lists.offsets.len() - 1
    }

    /// The items, levels and weight of one ballot.
    #[inline]
    pub fn ballot(self, index: usize) -> (&'a [u32], &'a [u32], i64) {
        let span = self.lists.offsets[index] as usize..self.lists.offsets[index + 1] as usize;
        (&self.lists.items[span.clone()], &self.lists.levels[span], self.weights.map_or(1, |all| all[index]))
    }

    /// Visits the items, levels and weight of each ballot, in order.
    pub fn each(
        self,
        control: &Control,
        mut visit: impl FnMut(&'a [u32], &'a [u32], i64),
    ) -> Result<(), Cancelled> {
        let mut unchecked = 0;
        for index in 0..self.n_ballots() {
            let (items, levels, weight) = self.ballot(index);
            visit(items, levels, weight);
            unchecked += items.len() + 1;
            if unchecked > CHECK_EVERY {
                control.check()?;
                unchecked = 0;
            }
        }
        Ok(())
    }

    /// The weight of the comparisons that an order with these places, from 0, goes against.
    pub fn cost(self, ranks: &[u32], control: &Control) -> Result<i128, Cancelled> {
        let (mut ahead, mut total) = (Ahead::new(self.n), 0);
        self.each(control, |items, levels, weight| {
            let places = |span: Range<usize>| items[span].iter().map(|&item| ranks[item as usize]);
            let mut reversed = 0;
            for tie in ties(levels) {
                reversed +=
                    places(tie.clone()).map(|place| tie.start - ahead.below(place) as usize).sum::<usize>();
                places(tie).for_each(|place| ahead.add(place));
            }
            places(0..items.len()).for_each(|place| ahead.clear(place));
            if self.last {
                // Each listed item beats the unlisted ones that the order puts before it.
                reversed += places(0..items.len()).map(|place| place as usize).sum::<usize>();
                reversed -= items.len() * items.len().saturating_sub(1) / 2;
            }
            total += reversed as i128 * i128::from(weight);
        })?;
        Ok(total)
    }

    /// The middle, from 1, of some places of a ballot that lists `size` items. A ballot over a subset is
    /// stretched to all the items: each place becomes the one expected if the others fell in at random.
    pub fn place(self, places: Range<usize>, size: usize) -> f64 {
        let middle = (places.start + places.end + 1) as f64 / 2.0;
        if self.last { middle } else { middle * (self.n + 1) as f64 / (size + 1) as f64 }
    }
}

/// The runs of equal levels.
pub fn ties(levels: &[u32]) -> impl Iterator<Item = Range<usize>> {
    levels.chunk_by(|a, b| a == b).scan(0, |end, tie| {
        *end += tie.len();
        Some(*end - tie.len()..*end)
    })
}

/// The keys met so far in one ballot, as a Fenwick tree that empties in the time it took to fill.
pub struct Ahead(Vec<u32>);

impl Ahead {
    pub fn new(n: usize) -> Ahead {
        Ahead(vec![0; n])
    }

    fn update(&mut self, key: u32, change: impl Fn(u32) -> u32) {
        let mut node = key as usize;
        while let Some(count) = self.0.get_mut(node) {
            *count = change(*count);
            node |= node + 1;
        }
    }

    pub fn add(&mut self, key: u32) {
        self.update(key, |count| count + 1);
    }

    /// Empties the tree, once called for every key added.
    pub fn clear(&mut self, key: u32) {
        self.update(key, |_| 0);
    }

    /// How many of the keys are smaller.
    pub fn below(&self, key: u32) -> u32 {
        let (mut end, mut count) = (key as usize, 0);
        while end > 0 {
            count += self.0[end - 1];
            end &= end - 1;
        }
        count
    }
}
