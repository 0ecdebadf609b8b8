//! The bootstrap.

use std::time::Duration;

use numpy::{Element, IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use rankwise_core::ballots::{Counts, Lane, Unranked, count};
use rankwise_core::bootstrap::urn::Urn;
use rankwise_core::bootstrap::{self, Bootstrap};
use rankwise_core::control::{Cancelled, Control};
use rankwise_core::random;

use crate::ballots::Levels;
use crate::convert::{self, PyLists, PyProfile, Vector};
use crate::job::Job;

#[pyfunction]
fn distinct<'py>(
    py: Python<'py>,
    profile: PyProfile,
    job: Job,
) -> PyResult<(Vector<'py, i64>, Vector<'py, i64>)> {
    let profile = profile.view()?;
    let (firsts, weights) = job.run(py, |control| bootstrap::distinct(profile, control))?;
    Ok((firsts.into_pyarray(py), weights.into_pyarray(py)))
}

/// How many of each kind a resample holds.
#[pyfunction]
fn drawn_counts<'py>(
    py: Python<'py>,
    counts: PyReadonlyArray1<i64>,
    seed: u64,
    index: u64,
) -> PyResult<Vector<'py, i64>> {
    let mut drawn = Vec::new();
    Urn::new(counts.as_slice()?).draw(&mut random::stream(seed, index), &mut drawn);
    Ok(drawn.into_pyarray(py))
}

#[derive(FromPyObject)]
enum Kinds<'py> {
    Dense(Levels<'py>),
    Lists(PyLists<'py>),
}

/// `rankwise.stats.urns.Urn`: the kinds of ballot, their counts and weights, the number of items, whether
/// gaps are last, and the tolerance.
#[derive(FromPyObject)]
struct PyUrn<'py>(
    Kinds<'py>,
    PyReadonlyArray1<'py, i64>,
    Option<PyReadonlyArray1<'py, i64>>,
    usize,
    bool,
    f64,
);

type BoxedCount<'a> = Box<dyn Fn(&[i64], Counts, &Control) -> Result<(), Cancelled> + Sync + 'a>;

fn dense<'a, L: Lane + Element>(
    levels: &'a PyReadonlyArray2<L>,
    unranked: Unranked,
) -> PyResult<BoxedCount<'a>> {
    let (levels, _) = convert::rows(levels)?;
    Ok(Box::new(move |weights, counts, control| {
        count::count(levels, Some(weights), unranked, counts, control)
    }))
}

/// Fills a row of `ranks`, from 1, and of `proved` for each resample that gets its turn. Returns the
/// exception that ended the job, if any.
#[pyfunction]
fn solve_resamples(
    py: Python,
    urn: PyUrn,
    indices: Vec<u64>,
    seed: u64,
    seconds_each: Option<f64>,
    out: (PyReadwriteArray2<i32>, PyReadwriteArray1<bool>),
    job: Job,
) -> PyResult<Option<PyErr>> {
    let (mut ranks, mut proved) = out;
    let &PyUrn(ref kinds, ref counts, ref weights, n, last, tolerance) = &urn;
    let unranked = if last { Unranked::Last } else { Unranked::Unknown };
    let count = match kinds {
        Kinds::Dense(Levels::U8(levels)) => dense(levels, unranked)?,
        Kinds::Dense(Levels::U16(levels)) => dense(levels, unranked)?,
        Kinds::Dense(Levels::U32(levels)) => dense(levels, unranked)?,
        Kinds::Lists(lists) => {
            let lists = lists.view()?;
            Box::new(move |weights: &[i64], counts: Counts, control: &Control| {
                lists.count(Some(weights), unranked, counts, control)
            })
        }
    };
    let bootstrap = Bootstrap {
        urn: Urn::new(counts.as_slice()?),
        weights: weights.as_ref().map(PyReadonlyArray1::as_slice).transpose()?,
        count: &*count,
        n,
        unranked,
        tolerance,
        seed,
        time_each: seconds_each.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    };
    let (solved, raised) = job.run_keeping(py, |control| bootstrap.solve(&indices, control));
    let rows = ranks.as_slice_mut()?.chunks_mut(n).zip(proved.as_slice_mut()?);
    for ((row, flag), (places, proof)) in rows.zip(solved).filter_map(|(out, one)| Some((out, one?))) {
        row.iter_mut().zip(places.iter()).for_each(|(rank, &place)| *rank = place as i32 + 1);
        *flag = proof;
    }
    Ok(raised)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(distinct, module)?)?;
    module.add_function(wrap_pyfunction!(drawn_counts, module)?)?;
    module.add_function(wrap_pyfunction!(solve_resamples, module)?)
}
