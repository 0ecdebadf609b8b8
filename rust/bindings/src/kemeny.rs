//! The Kemeny solver and the distance bound.

use numpy::PyReadonlyArray2;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use rankwise_core::kemeny::proof::{Leaf, Part, Step};
use rankwise_core::kemeny::{Options, ball};
use rankwise_core::margins::{self, Margins, Wins};
use rankwise_core::strength::{self, Draws};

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
enum StepRecord {
    Branch { branch: [u16; 2] },
    Leaf { denominator: i64, cycles: Vec<[i128; 4]>, cuts: Vec<CutRecord> },
}

#[derive(IntoPyObject)]
struct PartRecord {
    items: Vec<u32>,
    tree: Vec<StepRecord>,
}

fn record(part: Part) -> PartRecord {
    let step = |step| match step {
        Step::Branch(branch) => StepRecord::Branch { branch },
        Step::Leaf(Leaf { denominator, cycles, cuts }) => StepRecord::Leaf {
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

/// Whether all pairs met equally often, draws included; or the draws.
#[derive(FromPyObject)]
enum PyDraws<'py> {
    Balancing(bool),
    Table(PyReadonlyArray2<'py, f64>),
}

#[pyfunction]
#[pyo3(signature = (wins, job, *, by_label, draws, tolerance, seed, center=None, radius=None, first_better=false, certify=false))]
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
    radius: Option<u64>,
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
    let ((cost, best, unique), raised) = job.run_keeping(py, |control| {
        let (best, unique) =
            strength::solve(&Wins { cells: wins, n }, (draws, &by_label), options, radius, control);
        (margins::cost(wins, &best.order), best, unique)
    });
    Ok(Found {
        order: best.order.0,
        cost,
        bound: cost - best.excess + best.bound,
        unique,
        effort: (best.effort.nodes, best.effort.cut_by_ball, best.effort.cut_by_bound),
        proof: best
            .proof
            .map(|parts| Vec::from_iter(parts.into_iter().map(record)).into_py_any(py))
            .transpose()?,
        raised: raised.map(|error| error.into_value(py).into_any()),
    })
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
    module.add_function(wrap_pyfunction!(distance_bound, module)?)
}
