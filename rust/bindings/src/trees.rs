//! Trees and forests that predict rankings.

use numpy::{
    IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rankwise_core::trees::forest::{self, Sampling};
use rankwise_core::trees::pairs::Pairs;
use rankwise_core::trees::predict::Trees;
use rankwise_core::trees::{LEAF, Options, features, prune};

use crate::convert::{self, require};
use crate::job::Job;

/// `rankwise.learn._trees.Growth`.
#[derive(FromPyObject)]
struct Growth {
    max_depth: usize,
    min_samples_split: usize,
    min_samples_leaf: usize,
    max_features: usize,
    min_gain: f64,
    leaf_cost: f64,
    random_splits: bool,
    n_trees: usize,
    draws: usize,
    replace: bool,
    seed: u64,
}

/// `rankwise.learn._trees.Trees`.
#[derive(FromPyObject)]
struct PyTrees<'py> {
    roots: PyReadonlyArray1<'py, u32>,
    feature: PyReadonlyArray1<'py, i32>,
    flags: PyReadonlyArray1<'py, u8>,
    next: PyReadonlyArray1<'py, u32>,
    threshold: PyReadonlyArray1<'py, f64>,
    categories: PyReadonlyArray1<'py, u32>,
    margins: PyReadonlyArray2<'py, f32>,
}

impl PyTrees<'_> {
    fn view(&self) -> PyResult<Trees<'_>> {
        let (margins, n_pairs) = convert::rows(&self.margins)?;
        Ok(Trees {
            roots: self.roots.as_slice()?,
            feature: self.feature.as_slice()?,
            flags: self.flags.as_slice()?,
            next: self.next.as_slice()?,
            threshold: self.threshold.as_slice()?,
            categories: self.categories.as_slice()?,
            margins,
            n_pairs,
        })
    }
}

/// The fields of `forest::Forest`, by name.
#[pyfunction]
fn grow<'py>(
    py: Python<'py>,
    table: PyReadonlyArray2<f64>,
    categorical: Vec<bool>,
    ranks: PyReadonlyArray2<f64>,
    weights: PyReadonlyArray1<f64>,
    growth: Growth,
    job: Job,
) -> PyResult<Bound<'py, PyDict>> {
    let ((table, width), (ranks, n)) = (convert::rows(&table)?, convert::rows(&ranks)?);
    let weights = weights.as_slice()?;
    require(width > 0 && width == categorical.len() && n > 0, "give features, a flag for each, and labels")?;
    require(table.len() / width == weights.len() && ranks.len() / n == weights.len(), "the rows differ")?;
    require(growth.draws > 0 && weights.iter().any(|&weight| weight > 0.0), "some row must count")?;
    let options = Options {
        max_depth: growth.max_depth,
        min_samples_split: growth.min_samples_split,
        min_samples_leaf: growth.min_samples_leaf.max(1),
        max_features: growth.max_features,
        min_gain: growth.min_gain,
        leaf_cost: growth.leaf_cost,
        random_splits: growth.random_splits,
    };
    let Growth { n_trees, draws, replace, seed, .. } = growth;
    let forest = job.run(py, |control| {
        let columns = features::columns(table, &categorical, !options.random_splits, control)?;
        let pairs = Pairs::new(ranks, n, control)?;
        forest::grow(&columns, &pairs, weights, &options, Sampling { n_trees, draws, replace, seed }, control)
    })?;
    let fields = PyDict::new(py);
    macro_rules! export {
        ($($field:ident),*) => { $(fields.set_item(stringify!($field), forest.$field.into_pyarray(py))?;)* };
    }
    export!(roots, feature, flags, next, threshold, categories, bags, importances, gains, sizes);
    fields.set_item(
        "margins",
        forest.margins.into_pyarray(py).reshape([forest.margin_rows, n * (n - 1) / 2])?,
    )?;
    Ok(fields)
}

#[pyfunction]
fn is_sound(py: Python, trees: PyTrees, n_features: usize) -> PyResult<bool> {
    let trees = trees.view()?;
    Ok(py.detach(|| trees.is_sound(n_features)))
}

/// False if the trees are damaged.
#[pyfunction]
fn apply(
    py: Python,
    trees: PyTrees,
    table: PyReadonlyArray2<f64>,
    mut out: PyReadwriteArray2<i64>,
    job: Job,
) -> PyResult<bool> {
    let (trees, (table, width)) = (trees.view()?, convert::rows(&table)?);
    require(width > 0 && out.shape() == [table.len() / width, trees.roots.len()], "the shapes differ")?;
    let out = out.as_slice_mut()?;
    Ok(!trees.roots.is_empty() && job.run(py, |control| trees.apply(table, width, out, control))?)
}

/// False if the trees are damaged.
#[pyfunction]
fn average(
    py: Python,
    trees: PyTrees,
    table: PyReadonlyArray2<f64>,
    bags: Option<PyReadonlyArray1<u8>>,
    mut out: PyReadwriteArray2<f64>,
    job: Job,
) -> PyResult<bool> {
    let (trees, (table, width)) = (trees.view()?, convert::rows(&table)?);
    require(width > 0 && out.shape() == [table.len() / width, trees.n_pairs], "the shapes differ")?;
    let (bags, out) = (bags.as_ref().map(|bags| bags.as_slice()).transpose()?, out.as_slice_mut()?);
    Ok(!trees.roots.is_empty() && job.run(py, |control| trees.average(table, width, bags, out, control))?)
}

/// For each link of one tree, weakest first: the cost of a leaf that cuts it, its gain and its splits.
#[pyfunction]
fn weakest_links(
    py: Python,
    tree: PyTrees,
    gains: PyReadonlyArray1<f64>,
) -> PyResult<Vec<(f64, f64, usize)>> {
    let (tree, gains) = (tree.view()?, gains.as_slice()?);
    require(tree.is_sound(i32::MAX as usize) && gains.len() == tree.next.len(), "the tree is damaged")?;
    let split = |node: usize| (tree.feature[node] != LEAF).then_some((tree.next[node] as usize, gains[node]));
    let links = py.detach(|| prune::weakest_links(&(0..gains.len()).map(split).collect::<Vec<_>>()).links);
    Ok(links.iter().map(|link| (link.worth(), link.gain, link.splits)).collect())
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("LEAF", LEAF)?;
    module.add("MISSING_LEFT", rankwise_core::trees::MISSING_LEFT)?;
    module.add("CATEGORICAL", rankwise_core::trees::CATEGORICAL)?;
    module.add_function(wrap_pyfunction!(grow, module)?)?;
    module.add_function(wrap_pyfunction!(is_sound, module)?)?;
    module.add_function(wrap_pyfunction!(apply, module)?)?;
    module.add_function(wrap_pyfunction!(average, module)?)?;
    module.add_function(wrap_pyfunction!(weakest_links, module)?)
}
