//! Sends rows down trees. The arrays may come from a damaged file, so every step is checked.

use super::{CATEGORICAL, LEAF, MISSING_LEFT};
use crate::control::{Cancelled, Control};

/// Rows that go down one tree before the next: more reuse the cached nodes, fewer share out better.
const CHUNK_ROWS: usize = 512;
/// Sums that a chunk keeps in cache.
const CHUNK_CELLS: usize = 1 << 15;

/// Nodes are numbered across all trees, and children come after their parent.
#[derive(Clone, Copy)]
pub struct Trees<'a> {
    pub roots: &'a [u32],
    pub feature: &'a [i32],
    pub flags: &'a [u8],
    /// The left child, which the right one follows; for a leaf, its row of `margins`.
    pub next: &'a [u32],
    /// Values up to this go left.
    pub threshold: &'a [f64],
    pub categories: &'a [u32],
    pub margins: &'a [f32],
    pub n_pairs: usize,
}

impl Trees<'_> {
    #[inline(always)]
    fn left_categories(&self, node: usize) -> Option<&[u32]> {
        let (&count, rest) = self.categories.get(*self.threshold.get(node)? as usize..)?.split_first()?;
        rest.get(..count as usize)
    }

    #[inline(always)]
    fn margins_of(&self, leaf: usize) -> Option<&[f32]> {
        self.margins.get((*self.next.get(leaf)? as usize).checked_mul(self.n_pairs)?..)?.get(..self.n_pairs)
    }

    /// The leaf that a row reaches from `root`, or `None` if the tree is damaged.
    #[inline(always)]
    pub fn leaf(&self, root: u32, row: &[f64]) -> Option<usize> {
        let mut node = root as usize;
        loop {
            let feature = *self.feature.get(node)?;
            if feature == LEAF {
                return Some(node);
            }
            let (value, flags) = (*row.get(feature as usize)?, *self.flags.get(node)?);
            let left = if value.is_nan() {
                flags & MISSING_LEFT != 0
            } else if flags & CATEGORICAL != 0 {
                value >= 0.0 && self.left_categories(node)?.binary_search(&(value as u32)).is_ok()
            } else {
                value <= *self.threshold.get(node)?
            };
            node = Some(*self.next.get(node)? as usize).filter(|&child| child > node)? + usize::from(!left);
        }
    }

    /// Whether the nodes form trees, in which every row of `n_features` reaches margins from -1 to 1.
    pub fn is_sound(&self, n_features: usize) -> bool {
        let nodes = self.feature.len();
        let mut reached = vec![false; nodes];
        let mut reach =
            |node: usize| reached.get_mut(node).is_some_and(|seen| !std::mem::replace(seen, true));
        [self.flags.len(), self.next.len(), self.threshold.len()] == [nodes; 3]
            && !self.roots.is_empty()
            && self.roots.iter().all(|&root| reach(root as usize))
            && (0..nodes).all(|node| match (self.feature[node], self.next[node] as usize) {
                (LEAF, _) => self.margins_of(node).is_some(),
                (feature, left) => {
                    (feature as usize) < n_features
                        && !self.threshold[node].is_nan()
                        && (self.flags[node] & CATEGORICAL == 0
                            || self.left_categories(node).is_some_and(<[u32]>::is_sorted))
                        && left > node
                        && reach(left)
                        && reach(left + 1)
                }
            })
            && reached.iter().all(|&seen| seen)
            && self.margins.iter().all(|margin| margin.abs() <= 1.0)
    }

    /// Writes each row's leaf in each tree, and tells whether the trees were sound.
    pub fn apply(
        &self,
        table: &[f64],
        width: usize,
        out: &mut [i64],
        control: &Control,
    ) -> Result<bool, Cancelled> {
        let n_trees = self.roots.len();
        let chunks = table.chunks(CHUNK_ROWS * width).zip(out.chunks_mut(CHUNK_ROWS * n_trees));
        let sound = control.map(chunks, |(table, out)| {
            for (tree, &root) in self.roots.iter().enumerate() {
                for (index, row) in table.chunks_exact(width).enumerate() {
                    out[index * n_trees + tree] = self.leaf(root, row)? as i64;
                }
            }
            Some(())
        })?;
        Ok(sound.iter().all(Option::is_some))
    }

    /// Writes each row's mean margins into the zeros of `out`, and tells whether the trees were sound. With
    /// `bags` a tree skips the rows that it saw, and a row that all saw gets NaN.
    pub fn average(
        &self,
        table: &[f64],
        width: usize,
        bags: Option<&[u8]>,
        out: &mut [f64],
        control: &Control,
    ) -> Result<bool, Cancelled> {
        if self.n_pairs == 0 {
            return Ok(true);
        }
        let step = (CHUNK_CELLS / self.n_pairs).clamp(1, CHUNK_ROWS);
        let bag_size = (table.len() / width).div_ceil(8);
        let chunks = table.chunks(step * width).zip(out.chunks_mut(step * self.n_pairs)).enumerate();
        let sound = control.map(chunks, |(chunk, (table, out))| {
            let mut votes = vec![0.0; step];
            for (tree, &root) in self.roots.iter().enumerate() {
                if tree % 256 == 255 && control.check().is_err() {
                    break;
                }
                let rows = table.chunks_exact(width).zip(out.chunks_exact_mut(self.n_pairs)).zip(&mut votes);
                for (index, ((row, sums), votes)) in (chunk * step..).zip(rows) {
                    if let Some(bags) = bags
                        && bags.get(tree * bag_size + index / 8)? >> (index % 8) & 1 == 1
                    {
                        continue;
                    }
                    let margins = self.margins_of(self.leaf(root, row)?)?;
                    sums.iter_mut().zip(margins).for_each(|(sum, &margin)| *sum += f64::from(margin));
                    *votes += 1.0;
                }
            }
            for (sums, votes) in out.chunks_exact_mut(self.n_pairs).zip(votes) {
                sums.iter_mut().for_each(|sum| *sum /= votes);
            }
            Some(())
        })?;
        Ok(sound.iter().all(Option::is_some))
    }
}
