//! Trees and forests that predict rankings, grown on the impurity `γ = Σ p(1 - p)` over pairs of labels.

mod categories;
mod cell;
pub mod features;
pub mod forest;
mod grow;
pub mod pairs;
pub mod predict;
pub mod prune;
mod split;
mod tally;

/// How to grow each tree. Gains are decreases of `γ`, weighted by the node's share of the tree's weight.
#[derive(Clone, Debug)]
pub struct Options {
    pub max_depth: usize,
    pub min_samples_split: usize,
    pub min_samples_leaf: usize,
    /// How many features that vary in a node are tried there.
    pub max_features: usize,
    pub min_gain: f64,
    /// What a leaf costs when the tree is pruned.
    pub leaf_cost: f64,
    /// Whether to try one random split of each feature, instead of all its splits.
    pub random_splits: bool,
}

/// The feature of a node that has no split.
pub const LEAF: i32 = -1;
/// Flag: rows that lack the feature go left.
pub const MISSING_LEFT: u8 = 1;
/// Flag: the node's threshold is a position in the list of categories. There stand a count and then, in
/// rising order, that many categories, which go left.
pub const CATEGORICAL: u8 = 2;
