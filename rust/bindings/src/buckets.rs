//! The searches over bucket orders.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rankwise_core::buckets::costs::{self, Costs, Cuts};
use rankwise_core::buckets::{self, Plan, batch, extremes, frontier};

use crate::convert::{self, Vector, require};
use crate::job::Job;

/// Each item's bucket, the cost, the bound, whether no other order costs the same, and the exception that
/// ended the search, if any.
type Found = (Vec<u32>, i64, i64, Option<bool>, Option<PyErr>);
/// Each cut's cost and number of buckets, and the sizes of all their buckets end to end.
type Front<'py> = (Vector<'py, i64>, Vector<'py, i64>, Vector<'py, u32>);

fn to_costs(matrix: &PyReadonlyArray2<i64>) -> PyResult<Costs> {
    let (cells, n) = convert::square(matrix)?;
    require((1..=buckets::MAX_ITEMS).contains(&n), "there are too few or too many items")?;
    let total: u128 = cells.iter().map(|cell| u128::from(cell.unsigned_abs())).sum();
    require(total <= costs::MAX_TOTAL as u128, "the costs are too large")?;
    Ok(Costs::new(n, |i, j| cells[i * n + j]))
}

fn fits(shape: &[usize], n: usize) -> bool {
    shape.iter().all(|size| (1..=n).contains(size)) && shape.iter().sum::<usize>() == n
}

/// The cells of a stack of square matrices, and their side.
fn stack<'a>(matrices: &'a PyReadonlyArray3<f64>, most: usize) -> PyResult<(&'a [f64], usize)> {
    let n = matrices.shape()[1];
    require(
        matrices.is_c_contiguous() && matrices.shape()[2] == n,
        "the matrices must be square and C-contiguous",
    )?;
    require((1..=most).contains(&n), "there are too few or too many items")?;
    Ok((matrices.as_slice()?, n))
}

#[pyfunction]
fn solve(
    py: Python,
    costs: PyReadonlyArray2<i64>,
    shape: Option<Vec<usize>>,
    count: Option<usize>,
    tolerance: i64,
    job: Job,
) -> PyResult<Found> {
    let costs = to_costs(&costs)?;
    require(shape.as_ref().is_none_or(|shape| fits(shape, costs.n())), "the shape does not fit the items")?;
    require(count.is_none_or(|count| (1..=costs.n()).contains(&count)), "the buckets do not fit the items")?;
    let plan = shape.as_deref().map(Plan::Shape).or(count.map(Plan::Count)).unwrap_or(Plan::Free);
    let ((best, unique), raised) =
        job.run_keeping(py, |control| buckets::solve(&costs, plan, tolerance, control));
    Ok((best.levels.0, best.cost, best.bound, unique, raised))
}

/// The tied ranks of every problem, end to end.
#[pyfunction]
fn batch_tiers<'py>(
    py: Python<'py>,
    probabilities: PyReadonlyArray3<f64>,
    job: Job,
) -> PyResult<Vector<'py, i64>> {
    let (cells, n) = stack(&probabilities, buckets::MAX_ITEMS)?;
    let mut ranks = vec![0; cells.len() / n];
    job.run(py, |control| batch::solve(cells, n, &mut ranks, control))?;
    Ok(ranks.into_pyarray(py))
}

#[pyfunction]
fn efficient_cuts<'py>(
    py: Python<'py>,
    costs: PyReadonlyArray2<i64>,
    order: Vec<u32>,
    weights: Vec<u128>,
    cap: u128,
    by_count: bool,
    job: Job,
) -> PyResult<Option<Front<'py>>> {
    let costs = to_costs(&costs)?;
    let order = convert::order(order, costs.n())?;
    require(weights.len() > costs.n(), "each bucket size needs a weight")?;
    let found =
        job.run(py, |control| frontier::solve(&Cuts::new(&costs, &order), &weights, cap, by_count, control))?;
    Ok(found.map(|cuts| {
        (
            PyArray1::from_iter(py, cuts.iter().map(|cut| cut.cost)),
            PyArray1::from_iter(py, cuts.iter().map(|cut| cut.shape.len() as i64)),
            PyArray1::from_iter(py, cuts.into_iter().flat_map(|cut| cut.shape)),
        )
    }))
}

/// The largest and smallest sum of margins, by draw and then by shape.
#[pyfunction]
fn extreme_sums<'py>(
    py: Python<'py>,
    margins: PyReadonlyArray3<f64>,
    shapes: Vec<Vec<usize>>,
    job: Job,
) -> PyResult<Vector<'py, f64>> {
    let (cells, n) = stack(&margins, extremes::MAX_ITEMS)?;
    require(
        !shapes.is_empty() && shapes.iter().all(|shape| fits(shape, n)),
        "a shape does not fit the items",
    )?;
    Ok(job.run(py, |control| extremes::solve(cells, n, &shapes, control))?.into_flattened().into_pyarray(py))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("MAX_ITEMS", buckets::MAX_ITEMS)?;
    module.add("MAX_TOTAL", costs::MAX_TOTAL)?;
    module.add("MAX_EXTREME_ITEMS", extremes::MAX_ITEMS)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(batch_tiers, module)?)?;
    module.add_function(wrap_pyfunction!(efficient_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(extreme_sums, module)?)
}
