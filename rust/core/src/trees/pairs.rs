//! The training rankings, as bits: what each says of each pair of labels.

use std::collections::HashMap;

use crate::control::{Cancelled, Control};

/// Pairs per block.
pub const LANES: usize = 8;

/// One bit per pair `i < j`. At most one of `ahead`, `behind` and `tied` is set, and `known` is their union.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub(super) struct Block {
    pub ahead: u8,
    pub behind: u8,
    pub tied: u8,
    pub known: u8,
}

impl Block {
    #[inline(always)]
    pub fn union(self, other: Block) -> Block {
        Block {
            ahead: self.ahead | other.ahead,
            behind: self.behind | other.behind,
            tied: self.tied | other.tied,
            known: self.known | other.known,
        }
    }

    /// For a union of blocks: whether they disagree on a pair.
    #[inline(always)]
    pub fn is_disputed(self) -> bool {
        self.ahead & self.behind | self.tied & (self.ahead | self.behind) != 0
    }
}

/// Equal rankings are stored once, as one *kind*.
pub struct Pairs {
    blocks: Vec<Block>,
    pub(super) kinds: Vec<u32>,
    pub(super) width: usize,
    pub(super) n_pairs: usize,
    /// Whether some ranking leaves out a label.
    pub(super) gaps: bool,
}

impl Pairs {
    /// From rows of `n` ranks, with NaN for a missing label.
    pub fn new(ranks: &[f64], n: usize, control: &Control) -> Result<Pairs, Cancelled> {
        let n_pairs = n * (n - 1) / 2;
        let width = n_pairs.div_ceil(LANES).max(1);
        let (mut blocks, mut kinds) = (Vec::new(), Vec::with_capacity(ranks.len() / n));
        let mut seen: HashMap<&[u64], u32> = HashMap::new();
        let bits: Vec<u64> = ranks.iter().map(|rank| rank.to_bits()).collect();
        for (index, (row, key)) in ranks.chunks_exact(n).zip(bits.chunks_exact(n)).enumerate() {
            if index % (1 + (1 << 14) / width) == 0 {
                control.check()?;
            }
            kinds.push(*seen.entry(key).or_insert_with(|| {
                let start = blocks.len();
                blocks.resize(start + width, Block::default());
                encode(row, &mut blocks[start..]);
                (start / width) as u32
            }));
        }
        Ok(Pairs { blocks, kinds, width, n_pairs, gaps: ranks.iter().any(|rank| rank.is_nan()) })
    }

    #[inline(always)]
    pub(super) fn of(&self, kind: u32) -> &[Block] {
        &self.blocks[kind as usize * self.width..][..self.width]
    }

    pub(super) fn n_kinds(&self) -> usize {
        self.blocks.len() / self.width
    }

    /// The Kemeny embedding of one kind.
    pub(super) fn signs(&self, kind: u32) -> impl Iterator<Item = f32> {
        let blocks = self.of(kind);
        (0..self.n_pairs).map(move |pair| {
            let (block, lane) = (blocks[pair / LANES], pair % LANES);
            f32::from(block.ahead >> lane & 1) - f32::from(block.behind >> lane & 1)
        })
    }
}

fn encode(ranks: &[f64], blocks: &mut [Block]) {
    let mut pair = 0;
    for (i, &first) in ranks.iter().enumerate() {
        for &second in &ranks[i + 1..] {
            let (block, lane) = (&mut blocks[pair / LANES], pair % LANES);
            block.ahead |= u8::from(first < second) << lane;
            block.behind |= u8::from(first > second) << lane;
            block.tied |= u8::from(first == second) << lane;
            block.known = block.ahead | block.behind | block.tied;
            pair += 1;
        }
    }
}
