//! The Kemeny solver and the distance bound.

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rankwise_core::graph::Arc;
use rankwise_core::kemeny::proof::{Leaf, Part, Step};
use rankwise_core::kemeny::{Options, Solution, ball};
use rankwise_core::margins::{self, Margins, Wins};
use rankwise_core::strength::arcs;
use rankwise_core::strength::table::{self, Draws};

use crate::convert;
use crate::job::Job;

#[pyclass(frozen, get_all, module = "rankwise._core.kemeny")]
struct Found {
    order: Vec<u32>,
    cost: i64,
    bound: i64,
    /// Whether the optimum is the only one, if that is evident without a search.
    unique: Option<bool>,
    /// Nodes made, cut off by the ball, and cut off by the bound.
    effort: (u64, u64, u64),
    /// The time taken, counted instead of read from a clock.
    work: u64,
    /// The `parts` of a certificate.
    proof: Option<Py<PyAny>>,
    /// The exception that ended the search.
    raised: Option<Py<PyAny>>,
}

#[derive(IntoPyObject)]
struct CutRecord {
    weight: i128,
    paths: Vec<[u16; 3]>,
}

#[derive(IntoPyObject)]
struct RowRecord {
    weight: i128,
    groups: Vec<Vec<u32>>,
}

#[derive(IntoPyObject)]
enum StepRecord {
    Branch { branch: [u32; 2] },
    SparseLeaf { denominator: i64, rows: Vec<RowRecord> },
    Leaf { denominator: i64, cycles: Vec<[i128; 4]>, cuts: Vec<CutRecord>, rules: Vec<[i128; 2]> },
}

#[derive(IntoPyObject)]
pub struct PartRecord {
    items: Vec<u32>,
    tree: Vec<StepRecord>,
}

pub fn record(part: Part) -> PartRecord {
    let step = |step| match step {
        Step::Branch(branch) => StepRecord::Branch { branch },
        Step::SparseLeaf { denominator, rows } => StepRecord::SparseLeaf {
            denominator,
            rows: rows.into_iter().map(|(groups, weight)| RowRecord { weight, groups }).collect(),
        },
        Step::Leaf(Leaf { denominator, cycles, cuts, rules }) => StepRecord::Leaf {
            rules,
            denominator,
            cycles: cycles
                .into_iter()
                .map(|([a, b, c], weight)| [a.into(), b.into(), c.into(), weight])
                .collect(),
            cuts: cuts.into_iter().map(|(paths, weight)| CutRecord { weight, paths }).collect(),
        },
    };
    PartRecord { items: part.items, tree: part.steps.into_iter().map(step).collect() }
}

/// The cost, the solution and whether it is unique; and the exception that ended the search.
type Outcome = ((i64, (Solution, Option<bool>)), Option<PyErr>);

impl Found {
    fn new(py: Python, ((cost, (best, unique)), raised): Outcome) -> PyResult<Found> {
        if best.short_of_memory {
            let cure = "there is not enough memory to search all orders of these items; keep fewer of them";
            return Err(PyMemoryError::new_err(cure));
        }
        let parts = best.proof.map(|parts| Vec::from_iter(parts.into_iter().map(record)).into_py_any(py));
        Ok(Found {
            order: best.order.0,
            cost,
            bound: cost - best.excess + best.bound,
            unique,
            effort: (best.effort.nodes, best.effort.cut_by_ball, best.effort.cut_by_bound),
            work: best.effort.work,
            proof: parts.transpose()?,
            raised: raised.map(|error| error.into_value(py).into_any()),
        })
    }
}

/// Whether all pairs met equally often, draws included; or the draws.
#[derive(FromPyObject)]
enum PyDraws<'py> {
    Balancing(bool),
    Table(PyReadonlyArray2<'py, f64>),
}

#[pyfunction]
#[pyo3(signature = (wins, job, *, by_label, draws, tolerance, seed, center=None, first_better=false, certify=false))]
#[allow(clippy::too_many_arguments)]
fn solve(
    py: Python,
    wins: PyReadonlyArray2<i64>,
    job: Job,
    by_label: Vec<u32>,
    draws: PyDraws,
    tolerance: i64,
    seed: u64,
    center: Option<Vec<u32>>,
    first_better: bool,
    certify: bool,
) -> PyResult<Found> {
    let (wins, n) = convert::square(&wins)?;
    let center = center.map(|center| convert::order(center, n)).transpose()?;
    let options = Options { seed, tolerance, center, first_better, certify };
    let by_label = convert::order(by_label, n)?;
    let draws = match &draws {
        PyDraws::Balancing(true) => Draws::Balancing,
        PyDraws::Balancing(false) => Draws::None,
        PyDraws::Table(ties) => {
            convert::require(convert::square(ties)?.1 == n, "the ties need the shape of the wins")?;
            Draws::Table(ties.as_slice()?)
        }
    };
    let outcome = job.run_keeping(py, |control| {
        let found = table::solve(&Wins { cells: wins, n }, (draws, &by_label), options, control);
        (margins::cost(wins, &found.0.order), found)
    });
    Found::new(py, outcome)
}

/// The same for arcs, given as their tails, heads and weights. Every order goes against a loop.
#[pyfunction]
#[pyo3(signature = (arcs, job, *, by_label, draws, tolerance, seed, center=None, first_better=false, certify=false))]
#[allow(clippy::too_many_arguments)]
fn solve_arcs(
    py: Python,
    arcs: [PyReadonlyArray1<i64>; 3],
    job: Job,
    by_label: Vec<u32>,
    draws: Option<PyReadonlyArray1<f64>>,
    tolerance: i64,
    seed: u64,
    center: Option<Vec<u32>>,
    first_better: bool,
    certify: bool,
) -> PyResult<Found> {
    let (n, tails, heads, weights) =
        (by_label.len(), arcs[0].as_slice()?, arcs[1].as_slice()?, arcs[2].as_slice()?);
    let draws = draws.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
    let lengths = [heads.len(), weights.len(), draws.map_or(tails.len(), <[f64]>::len)];
    convert::require(
        lengths == [tails.len(); 3] && tails.len() < 1 << 30,
        "the arcs' columns differ in length, or are too long",
    )?;
    convert::require(
        tails.iter().chain(heads).all(|&end| (end as u64) < n as u64),
        "an arc's end is not an item",
    )?;
    let total: u128 = weights.iter().map(|&weight| u128::from(weight as u64)).sum();
    convert::require(total <= margins::MAX_TOTAL as u128, "the weights are negative or too large")?;
    let center = center.map(|center| convert::order(center, n)).transpose()?;
    let (options, by_label) =
        (Options { seed, tolerance, center, first_better, certify }, convert::order(by_label, n)?);
    let outcome = job.run_keeping(py, |control| {
        let arc = |at: usize| Arc { tail: tails[at] as u32, head: heads[at] as u32, weight: weights[at] };
        let arcs = Vec::from_iter((0..tails.len()).map(arc));
        let found = arcs::solve(&arcs, (draws, &by_label), options, control);
        let ranks = found.0.order.ranks();
        let reversed = arcs.iter().filter(|arc| ranks[arc.tail as usize] >= ranks[arc.head as usize]);
        (reversed.map(|arc| arc.weight).sum(), found)
    });
    Found::new(py, outcome)
}

#[pyfunction]
fn distance_bound(py: Python, wins: PyReadonlyArray2<i64>, order: Vec<u32>) -> PyResult<(f64, u64, u64)> {
    let (wins, n) = convert::square(&wins)?;
    let order = convert::order(order, n)?;
    let ball = py.detach(|| ball::around(&Margins::from_wins(wins, n), &order));
    Ok((ball.cosine, ball.k_min, ball.radius))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Found>()?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(solve_arcs, module)?)?;
    module.add_function(wrap_pyfunction!(distance_bound, module)?)
}
