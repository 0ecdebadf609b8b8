//! Voting rules and the bootstrap.

use std::time::Duration;

use numpy::{
    Element, IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2,
};
use pyo3::prelude::*;
use rankwise_core::ballots::{Counts, Lane, Unranked, count};
use rankwise_core::control::{Cancelled, Control};
use rankwise_core::margins::Margins;
use rankwise_core::random;
use rankwise_core::rules::profile::Profile;
use rankwise_core::rules::resample::{self, Bootstrap};
use rankwise_core::rules::urn::Urn;
use rankwise_core::rules::{assignment, locking, places, tables};

use crate::ballots::Levels;
use crate::convert::{self, PyLists, require};
use crate::job::Job;

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// `rankwise.models.profile.Profile`: the lists, the weights, the number of items, and whether gaps are last.
#[derive(FromPyObject)]
pub struct PyProfile<'py>(PyLists<'py>, Option<PyReadonlyArray1<'py, i64>>, usize, bool);

impl PyProfile<'_> {
    pub fn view(&self) -> PyResult<Profile<'_>> {
        let weights = self.1.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        Ok(Profile { lists: self.0.view()?, weights, n: self.2, last: self.3 })
    }
}

#[pyfunction]
fn points<'py>(
    py: Python<'py>,
    profile: PyProfile,
    points: PyReadonlyArray1<f64>,
    share_rest: bool,
    job: Job,
) -> PyResult<(Vector<'py, f64>, Vector<'py, i64>)> {
    let (profile, points) = (profile.view()?, points.as_slice()?);
    require(points.len() == profile.n, "each place needs its points")?;
    let (totals, listed) = job.run(py, |control| places::points(profile, points, share_rest, control))?;
    Ok((totals.into_pyarray(py), listed.into_pyarray(py)))
}

#[pyfunction]
fn medians<'py>(py: Python<'py>, profile: PyProfile, job: Job) -> PyResult<Vector<'py, f64>> {
    let profile = profile.view()?;
    Ok(job.run(py, |control| places::medians(profile, control))?.into_pyarray(py))
}

/// Fills `out`, which is zero, with the table of `kind`.
#[pyfunction]
fn table(
    py: Python,
    profile: PyProfile,
    kind: &str,
    mut out: PyReadwriteArray2<f64>,
    job: Job,
) -> PyResult<()> {
    let (profile, out) = (profile.view()?, out.as_slice_mut()?);
    require(out.len() == profile.n * profile.n, "the table needs a row and a column per item")?;
    require(["footrule", "lehmer", "mc2", "mc3"].contains(&kind), "unknown kind of table")?;
    job.run(py, |control| match kind {
        "footrule" => tables::footrule(profile, out, control),
        "lehmer" => tables::lehmer(profile, out, control),
        _ => tables::steps(profile, kind == "mc3", out, control),
    })
}

#[pyfunction]
fn assign(py: Python, costs: PyReadonlyArray2<f64>, guess: Vec<u32>, job: Job) -> PyResult<(Vec<u32>, bool)> {
    let (costs, n) = convert::square(&costs)?;
    let guess = convert::order(guess, n)?;
    let (order, tied) = job.run(py, |control| assignment::solve(costs, &guess, control))?;
    Ok((order.0, tied))
}

#[pyfunction]
fn schulze(py: Python, wins: PyReadonlyArray2<i64>, least: i64, job: Job) -> PyResult<Vec<u32>> {
    let (wins, n) = convert::square(&wins)?;
    job.run(py, |control| locking::schulze(&Margins::from_wins(wins, n), least, control))
}

/// The depths are aligned with `priority`, the order that settles equal margins.
#[pyfunction]
fn ranked_pairs(
    py: Python,
    wins: PyReadonlyArray2<i64>,
    least: i64,
    priority: Vec<u32>,
    job: Job,
) -> PyResult<(Vec<u32>, bool)> {
    let (wins, n) = convert::square(&wins)?;
    let priority = convert::order(priority, n)?;
    job.run(py, |control| {
        let margins = Margins::from_wins(wins, n);
        control.check()?;
        locking::ranked_pairs(&margins.select(&priority), least, control)
    })
}

#[pyfunction]
fn distinct<'py>(
    py: Python<'py>,
    profile: PyProfile,
    job: Job,
) -> PyResult<(Vector<'py, i64>, Vector<'py, i64>)> {
    let profile = profile.view()?;
    let (firsts, weights) = job.run(py, |control| resample::distinct(profile, control))?;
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
    module.add_function(wrap_pyfunction!(points, module)?)?;
    module.add_function(wrap_pyfunction!(medians, module)?)?;
    module.add_function(wrap_pyfunction!(table, module)?)?;
    module.add_function(wrap_pyfunction!(assign, module)?)?;
    module.add_function(wrap_pyfunction!(schulze, module)?)?;
    module.add_function(wrap_pyfunction!(ranked_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(distinct, module)?)?;
    module.add_function(wrap_pyfunction!(drawn_counts, module)?)?;
    module.add_function(wrap_pyfunction!(solve_resamples, module)?)
}
