//! The rows of one node, and what a search for its split returns.

use super::pairs::{Block, Pairs};
use super::tally::{Sums, Tally};

#[derive(Clone, Copy)]
pub struct Sample {
    pub row: u32,
    pub kind: u32,
    pub weight: f64,
}

/// Which rows go left.
pub enum Rule {
    /// `missing_left` is `None` if no row of the node lacks the feature.
    AtMost { threshold: f64, missing_left: Option<bool> },
    /// Codes in rising order, which may end with `MISSING`.
    Among(Vec<u32>),
}

pub enum Outcome {
    /// The feature has one value in this node.
    Constant,
    NoBetter,
    Better(f64, Rule),
}

/// The rankings of one node, without the blocks of pairs on which they all agree.
#[derive(Default)]
pub struct Cell {
    blocks: Vec<Block>,
    weights: Vec<f64>,
    seen: Vec<Block>,
    disputed: Vec<usize>,
    pub total: Tally,
    pub min_rows: usize,
}

impl Cell {
    /// Takes these rows, and tells whether they disagree on anything.
    #[inline(always)]
    pub fn load(&mut self, pairs: &Pairs, samples: &[Sample]) -> bool {
        self.seen.clear();
        self.seen.resize(pairs.width, Block::default());
        for sample in samples {
            let own = pairs.of(sample.kind);
            for (block, seen) in self.seen.iter_mut().enumerate() {
                *seen = seen.union(own[block]);
            }
        }
        self.disputed.clear();
        self.disputed.extend((0..pairs.width).filter(|&block| self.seen[block].is_disputed()));
        let width = self.disputed.len();
        if width == 0 {
            return false;
        }
        self.blocks.resize(samples.len() * width, Block::default());
        self.weights.clear();
        self.weights.extend(samples.iter().map(|sample| sample.weight));
        self.total.reset(width, pairs.gaps);
        for (kept, sample) in self.blocks.chunks_exact_mut(width).zip(samples) {
            let own = pairs.of(sample.kind);
            for (place, &block) in self.disputed.iter().enumerate() {
                kept[place] = own[block];
            }
            self.total.add(kept, sample.weight);
        }
        true
    }

    /// Adds the row at `position` to `part`.
    #[inline(always)]
    pub fn add(&self, part: &mut Tally<impl Sums>, position: u32) {
        let (position, width) = (position as usize, self.disputed.len());
        part.add(&self.blocks[position * width..], self.weights[position]);
    }

    /// The gain of splitting off `part`; 0 if a side would be too small.
    #[inline(always)]
    pub fn gain(&self, part: &Tally<impl Sums>) -> f64 {
        if part.rows.min(self.total.rows - part.rows) < self.min_rows { 0.0 } else { self.total.gain(part) }
    }
}

/// The feature's code in a sort key, whose low half is the row's position.
#[inline(always)]
pub fn code(key: u64) -> u32 {
    (key >> 32) as u32
}
