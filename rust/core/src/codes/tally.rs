//! A set of places that counts, and finds, those after a given one in `O(log n)` vector steps.
//!
//! The leaves are words with a bit per place. A node holds, for each child, how many places its later
//! children hold.

use super::{Whole, tick};
use crate::control::{Cancelled, Control};
use crate::simd;

const FAN: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Node([u32; FAN]);

/// For each child, 1 for the children before it.
static EARLIER: [Node; FAN] = {
    let mut table = [Node([0; FAN]); FAN];
    let mut cell = 0;
    while cell < FAN * FAN {
        table[cell / FAN].0[cell % FAN] = (cell % FAN < cell / FAN) as u32;
        cell += 1;
    }
    table
};

#[derive(Default)]
pub struct Tally {
    words: Vec<u64>,
    nodes: Vec<Node>,
    /// Where each level starts in `nodes`, from the lowest.
    levels: Vec<usize>,
}

impl Tally {
    /// Empties the set, for places below `n`.
    #[inline(always)]
    fn clear(&mut self, n: usize) {
        let (mut width, mut nodes) = (n.div_ceil(64), 0);
        self.words.clear();
        self.words.resize(width, 0);
        self.levels.clear();
        while width > 1 {
            self.levels.push(nodes);
            width = width.div_ceil(FAN);
            nodes += width;
        }
        self.nodes.clear();
        self.nodes.resize(nodes, Node::default());
    }

    /// Adds a new place, and returns how many places after it the set holds.
    #[inline(always)]
    fn insert(&mut self, place: usize) -> u32 {
        let mut at = place / 64;
        let mut after = (self.words[at] >> (place % 64)).count_ones();
        self.words[at] |= 1 << (place % 64);
        for start in &self.levels {
            let (node, child) = (&mut self.nodes[start + at / FAN], at % FAN);
            after += node.0[child];
            let mut counts = EARLIER[child];
            for k in 0..FAN {
                counts.0[k] += node.0[k];
            }
            *node = counts;
            at /= FAN;
        }
        after
    }

    /// Removes and returns the place that has `after` places after it.
    #[inline(always)]
    fn take(&mut self, mut after: u32) -> usize {
        let mut at = 0;
        for start in self.levels.iter().rev() {
            let node = &mut self.nodes[start + at];
            let mut counts = *node;
            let child = counts.0.iter().map(|&later| u32::from(later > after)).sum::<u32>() as usize;
            after -= node.0[child];
            for k in 0..FAN {
                counts.0[k] -= EARLIER[child].0[k];
            }
            *node = counts;
            at = at * FAN + child;
        }
        let mut bit = 0;
        for step in [32, 16, 8, 4, 2, 1] {
            bit += step * usize::from((self.words[at] >> (bit + step)).count_ones() > after);
        }
        self.words[at] &= !(1 << bit);
        at * 64 + bit
    }

    /// Keeps the only node in a register, and reads its counts well after they were stored: reading one lane
    /// of a vector that was just stored stalls.
    #[inline(always)]
    fn encode_under_one_node(&mut self, places: &[u32], mut found: impl FnMut(usize, u32)) {
        const BATCH: usize = 128;
        let (mut words, mut node) = ([0u64; FAN], Node::default());
        self.nodes.resize(BATCH, node);
        for (batch, places) in places.chunks(BATCH).enumerate() {
            for (past, &place) in self.nodes.iter_mut().zip(places) {
                *past = node;
                for k in 0..FAN {
                    node.0[k] += EARLIER[place as usize / 64 % FAN].0[k];
                }
            }
            for (j, (past, &place)) in self.nodes.iter().zip(places).enumerate() {
                let child = place as usize / 64 % FAN;
                found(batch * BATCH + j, past.0[child] + (words[child] >> (place % 64)).count_ones());
                words[child] |= 1 << (place % 64);
            }
        }
    }

    /// Calls `found(j, c)` for each entry of a permutation of `0..n`, where `c` earlier entries are larger.
    #[inline(always)]
    pub fn encode(
        &mut self,
        places: &[u32],
        mut found: impl FnMut(usize, u32),
        control: &Control,
    ) -> Result<(), Cancelled> {
        simd::dispatch(
            #[inline(always)]
            || {
                if places.len() <= 64 {
                    let mut seen = 0u64;
                    for (j, &place) in places.iter().enumerate() {
                        found(j, (seen >> place).count_ones());
                        seen |= 1 << place;
                    }
                    return Ok(());
                }
                if places.len() <= 64 * FAN {
                    self.encode_under_one_node(places, found);
                    return Ok(());
                }
                self.clear(places.len());
                for (j, &place) in places.iter().enumerate() {
                    found(j, self.insert(place as usize));
                    tick(j, control)?;
                }
                Ok(())
            },
        )
    }

    /// The ranks, from 1, that have a given valid Lehmer code.
    pub fn decode<W: Whole>(
        &mut self,
        code: &[W],
        ranks: &mut [W],
        control: &Control,
    ) -> Result<(), Cancelled> {
        simd::dispatch(
            #[inline(always)]
            || {
                self.clear(code.len());
                for place in 0..code.len() {
                    self.insert(place);
                    tick(place, control)?;
                }
                for j in (0..code.len()).rev() {
                    ranks[j] = W::truncate(self.take(code[j].into() as u32) as i64 + 1);
                    tick(j, control)?;
                }
                Ok(())
            },
        )
    }
}
