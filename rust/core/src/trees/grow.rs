//! Grows one tree, prunes it and works out what its leaves predict.

use std::ops::Range;

use super::cell::{Cell, Outcome, Rule, Sample};
use super::features::{Column, MISSING};
use super::pairs::Pairs;
use super::split::Search;
use super::tally::Tally;
use super::{CATEGORICAL, LEAF, MISSING_LEFT, Options, prune};
use crate::control::{Cancelled, Control};
use crate::random::Rng;
use crate::simd;

/// A split must gain this much per unit of weight; less is rounding noise.
const LEAST_GAIN: f64 = 1e-13;
/// Blocks of pairs to visit between looks at the clock.
const CHECK_EVERY: usize = 1 << 18;

#[derive(Clone)]
pub struct Node {
    pub feature: i32,
    pub flags: u8,
    /// The left child, which the right one follows. In a finished leaf, its row of margins.
    pub next: u32,
    pub threshold: f64,
    pub gain: f64,
    pub samples: Range<u32>,
}

impl Node {
    fn leaf(samples: Range<u32>) -> Node {
        Node { feature: LEAF, flags: 0, next: 0, threshold: 0.0, gain: 0.0, samples }
    }
}

#[derive(Default)]
pub struct Grower {
    pub samples: Vec<Sample>,
    pub nodes: Vec<Node>,
    pub categories: Vec<u32>,
    spare: Vec<Sample>,
    cell: Cell,
    search: Search,
}

impl Grower {
    /// Fills `nodes` and `categories` from `samples`, which it reorders.
    pub fn grow(
        &mut self,
        columns: &[Column],
        pairs: &Pairs,
        options: &Options,
        random: &mut Rng,
        control: &Control,
    ) -> Result<(), Cancelled> {
        simd::dispatch(
            #[inline(always)]
            || self.split_all(columns, pairs, options, random, control),
        )?;
        if options.leaf_cost > 0.0 {
            self.prune(options.leaf_cost);
        }
        Ok(())
    }

    #[inline(always)]
    fn split_all(
        &mut self,
        columns: &[Column],
        pairs: &Pairs,
        options: &Options,
        random: &mut Rng,
        control: &Control,
    ) -> Result<(), Cancelled> {
        let total: f64 = self.samples.iter().map(|sample| sample.weight).sum();
        let least_rows = options.min_samples_split.max(options.min_samples_leaf.saturating_mul(2));
        self.cell.min_rows = options.min_samples_leaf;
        self.categories.clear();
        self.nodes.clear();
        self.nodes.push(Node::leaf(0..self.samples.len() as u32));
        let mut features: Vec<usize> = (0..columns.len()).collect();
        // Each open node, its depth, and how many of the first `features` are known to be constant in it.
        let mut open = vec![(0, 0, 0)];
        let mut work = 0;
        while let Some((node, depth, mut constant)) = open.pop() {
            let Range { start, end } = self.nodes[node].samples;
            let samples = &self.samples[start as usize..end as usize];
            if depth >= options.max_depth || samples.len() < least_rows || !self.cell.load(pairs, samples) {
                continue;
            }
            let (mut gain, mut best) = (LEAST_GAIN * self.cell.total.weight, None);
            let mut tried = 0;
            while constant + tried < features.len() && (tried < options.max_features || best.is_none()) {
                let slot = constant + tried;
                features.swap(slot, random.usize(slot..columns.len()));
                let (feature, random) = (features[slot], options.random_splits.then_some(&mut *random));
                match self.search.find(&self.cell, samples, &columns[feature], gain, random) {
                    Outcome::Constant => {
                        features.swap(slot, constant);
                        constant += 1;
                    }
                    Outcome::NoBetter => tried += 1,
                    Outcome::Better(more, rule) => {
                        (gain, best, tried) = (more, Some((feature, rule)), tried + 1)
                    }
                }
                work += (samples.len() + 16) * pairs.width;
                if work > CHECK_EVERY {
                    work = 0;
                    control.check()?;
                }
            }
            if let Some((feature, rule)) = best.filter(|_| gain / total >= options.min_gain) {
                let left = self.nodes.len();
                self.nodes[node] = Node {
                    feature: feature as i32,
                    next: left as u32,
                    gain: gain / total,
                    ..Node::leaf(start..end)
                };
                let middle = self.apply(node, &columns[feature], rule);
                self.nodes.extend([Node::leaf(start..middle), Node::leaf(middle..end)]);
                open.extend([(left + 1, depth + 1, constant), (left, depth + 1, constant)]);
            }
        }
        Ok(())
    }

    /// Writes the rule into the node, moves the left rows to the front, and returns where they end.
    #[inline(always)]
    fn apply(&mut self, node: usize, column: &Column, rule: Rule) -> u32 {
        let node = &mut self.nodes[node];
        let samples = &mut self.samples[node.samples.start as usize..node.samples.end as usize];
        let (size, missing_left) = match rule {
            Rule::AtMost { threshold, missing_left } => {
                let size = partition(samples, &mut self.spare, |row| {
                    (column.values[row] <= threshold)
                        | (column.values[row].is_nan() & (missing_left == Some(true)))
                });
                let weight: f64 = samples[..size].iter().map(|sample| sample.weight).sum();
                node.threshold = threshold;
                (size, missing_left.unwrap_or(2.0 * weight > self.cell.total.weight))
            }
            Rule::Among(mut codes) => {
                let size = partition(samples, &mut self.spare, |row| {
                    codes.binary_search(&column.codes[row]).is_ok()
                });
                let missing_left = codes.pop_if(|code| *code == MISSING).is_some();
                (node.flags, node.threshold) = (CATEGORICAL, self.categories.len() as f64);
                self.categories.push(codes.len() as u32);
                self.categories.extend(codes);
                (size, missing_left)
            }
        };
        node.flags |= if missing_left { MISSING_LEFT } else { 0 };
        node.samples.start + size as u32
    }

    fn prune(&mut self, leaf_cost: f64) {
        let split = |node: &Node| (node.feature != LEAF).then_some((node.next as usize, node.gain));
        let worth = prune::weakest_links(&self.nodes.iter().map(split).collect::<Vec<_>>()).worth;
        let mut kept = vec![0];
        let mut nodes = Vec::new();
        while let Some(&old) = kept.get(nodes.len()) {
            let node = self.nodes[old].clone();
            if worth[old] > leaf_cost {
                nodes.push(Node { next: kept.len() as u32, ..node });
                kept.extend([node.next as usize, node.next as usize + 1]);
            } else {
                nodes.push(Node::leaf(node.samples));
            }
        }
        self.nodes = nodes;
    }

    /// Points each leaf at its margins: a row below `shared` is that kind's own signs, and the rows from
    /// there on are returned. A pair that no row of a leaf knows keeps the margin of the nearest node above.
    pub fn finish(&mut self, pairs: &Pairs, shared: usize, control: &Control) -> Result<Vec<f32>, Cancelled> {
        let (mut margins, mut rows, mut work) = (Vec::new(), shared as u32, 0);
        let mut tally = Tally::default();
        let mut open = vec![(0, vec![0.0; if pairs.gaps { pairs.n_pairs } else { 0 }])];
        while let Some((node, mut own)) = open.pop() {
            let node = &mut self.nodes[node];
            let samples = &self.samples[node.samples.start as usize..node.samples.end as usize];
            if node.feature == LEAF
                && shared > 0
                && samples.iter().all(|sample| sample.kind == samples[0].kind)
            {
                node.next = samples[0].kind;
                continue;
            }
            if node.feature == LEAF || pairs.gaps {
                tally.reset(pairs.width, pairs.gaps);
                simd::dispatch(
                    #[inline(always)]
                    || {
                        for sample in samples {
                            tally.add(pairs.of(sample.kind), sample.weight);
                        }
                    },
                );
                own.resize(pairs.n_pairs, 0.0);
                for (margin, (signed, known)) in own.iter_mut().zip(tally.sums()) {
                    *margin = if known > 0.0 { (signed / known) as f32 } else { *margin };
                }
                work += (samples.len() + 16) * pairs.width;
                if work > CHECK_EVERY {
                    work = 0;
                    control.check()?;
                }
            }
            if node.feature == LEAF {
                node.next = rows;
                rows += 1;
                margins.extend(own);
            } else {
                open.extend([(node.next as usize + 1, own.clone()), (node.next as usize, own)]);
            }
        }
        margins.shrink_to_fit();
        Ok(margins)
    }
}

/// Moves the rows that go left to the front, keeping their order, and counts them.
#[inline(always)]
fn partition(samples: &mut [Sample], spare: &mut Vec<Sample>, left: impl Fn(usize) -> bool) -> usize {
    if spare.len() < samples.len() {
        spare.resize(samples.len(), samples[0]);
    }
    let mut size = 0;
    for position in 0..samples.len() {
        let sample = samples[position];
        (samples[size], spare[position - size]) = (sample, sample);
        size += usize::from(left(sample.row as usize));
    }
    let rest = samples.len() - size;
    samples[size..].copy_from_slice(&spare[..rest]);
    size
}
