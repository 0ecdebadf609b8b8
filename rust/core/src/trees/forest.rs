//! Grows many trees, and packs them into flat arrays.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::cell::Sample;
use super::features::Column;
use super::grow::Grower;
use super::pairs::Pairs;
use super::{CATEGORICAL, LEAF, Options};
use crate::control::{Cancelled, Control};
use crate::random::{self, Rng};

/// Which rows each tree sees. Rows of weight 0 are never drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub n_trees: usize,
    pub draws: usize,
    pub replace: bool,
    pub seed: u64,
}

/// The arrays that `predict::Trees` reads, and what was learnt on the way.
#[derive(Default)]
pub struct Forest {
    pub roots: Vec<u32>,
    pub feature: Vec<i32>,
    pub flags: Vec<u8>,
    pub next: Vec<u32>,
    pub threshold: Vec<f64>,
    pub categories: Vec<u32>,
    pub margins: Vec<f32>,
    pub margin_rows: usize,
    /// For each tree, one bit per row: whether the tree saw it.
    pub bags: Vec<u8>,
    /// For each feature, the gains of its splits.
    pub importances: Vec<f64>,
    /// For each node, its gain and its number of rows. Kept only for a single tree.
    pub gains: Vec<f64>,
    pub sizes: Vec<u32>,
}

/// Some weight must be positive, and none much above 1.
pub fn grow(
    columns: &[Column],
    pairs: &Pairs,
    weights: &[f64],
    options: &Options,
    sampling: Sampling,
    control: &Control,
) -> Result<Forest, Cancelled> {
    let rows: Vec<u32> = (0..weights.len() as u32).filter(|&row| weights[row as usize] > 0.0).collect();
    // Leaves whose rows all agree share one row of margins, across trees.
    let shared = if pairs.gaps { 0 } else { pairs.n_kinds() };
    let done = AtomicI64::new(0);
    let trees = control.map_with(Grower::default, 0..sampling.n_trees, |grower, tree| {
        let mut random = random::stream(sampling.seed, tree as u64);
        let counts = draw(rows.len(), sampling, &mut random);
        grower.samples.clear();
        grower.samples.extend(rows.iter().zip(counts).filter(|&(_, count)| count > 0).map(
            |(&row, count)| Sample {
                row,
                kind: pairs.kinds[row as usize],
                weight: weights[row as usize] * f64::from(count),
            },
        ));
        grower.grow(columns, pairs, options, &mut random, control)?;
        let margins = grower.finish(pairs, shared, control)?;
        control.report(done.fetch_add(1, Relaxed) + 1, sampling.n_trees as i64);
        Ok(pack(grower, margins, shared, (weights.len(), columns.len()), sampling.n_trees == 1))
    })?;
    let mut forest =
        Forest { margin_rows: shared, importances: vec![0.0; columns.len()], ..Forest::default() };
    forest.margins.extend((0..shared as u32).flat_map(|kind| pairs.signs(kind)));
    // Last tree first, so that memory is given back from the end at which it was taken.
    for tree in trees.into_iter().rev() {
        control.check()?;
        forest.append(tree?, shared as u32);
    }
    Ok(forest)
}

/// How often each of `rows` rows is drawn.
fn draw(rows: usize, sampling: Sampling, random: &mut Rng) -> Vec<u32> {
    let mut counts = vec![0; rows];
    if sampling.replace {
        (0..sampling.draws).for_each(|_| counts[random.usize(..rows)] += 1);
    } else {
        counts[..sampling.draws.min(rows)].fill(1);
        if sampling.draws < rows {
            random.shuffle(&mut counts);
        }
    }
    counts
}

fn pack(grower: &Grower, margins: Vec<f32>, shared: usize, shape: (usize, usize), details: bool) -> Forest {
    let nodes = &grower.nodes;
    let (mut bags, mut importances) = (vec![0; shape.0.div_ceil(8)], vec![0.0; shape.1]);
    grower.samples.iter().for_each(|sample| bags[sample.row as usize / 8] |= 1 << (sample.row % 8));
    nodes
        .iter()
        .filter(|node| node.feature != LEAF)
        .for_each(|node| importances[node.feature as usize] += node.gain);
    let detailed = if details { &nodes[..] } else { &[] };
    Forest {
        roots: vec![0],
        feature: nodes.iter().map(|node| node.feature).collect(),
        flags: nodes.iter().map(|node| node.flags).collect(),
        next: nodes.iter().map(|node| node.next).collect(),
        threshold: nodes.iter().map(|node| node.threshold).collect(),
        categories: grower.categories.clone(),
        margins,
        margin_rows: nodes.iter().filter(|node| node.feature == LEAF && node.next as usize >= shared).count(),
        bags,
        importances,
        gains: detailed.iter().map(|node| node.gain).collect(),
        sizes: detailed.iter().map(|node| node.samples.len() as u32).collect(),
    }
}

impl Forest {
    fn append(&mut self, mut tree: Forest, shared: u32) {
        let root = self.feature.len() as u32;
        for node in 0..tree.feature.len() {
            if tree.feature[node] != LEAF {
                tree.next[node] += root;
            } else if tree.next[node] >= shared {
                tree.next[node] += self.margin_rows as u32 - shared;
            }
            if tree.flags[node] & CATEGORICAL != 0 {
                tree.threshold[node] += self.categories.len() as f64;
            }
        }
        self.roots.push(root);
        self.feature.extend(tree.feature);
        self.flags.extend(tree.flags);
        self.next.extend(tree.next);
        self.threshold.extend(tree.threshold);
        self.categories.extend(tree.categories);
        self.margins.extend(tree.margins);
        self.margin_rows += tree.margin_rows;
        self.bags.extend(tree.bags);
        self.importances.iter_mut().zip(tree.importances).for_each(|(sum, gain)| *sum += gain);
        self.gains.extend(tree.gains);
        self.sizes.extend(tree.sizes);
    }
}
