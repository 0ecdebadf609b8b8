//! Storing ballots and counting their pairs.

use numpy::{
    IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PySet, PyString};
use rankwise_core::ballots::lists::OwnedLists;
use rankwise_core::ballots::{Counts, Unranked, count, dense};
use rankwise_core::margins;

use crate::convert::{self, PyLists, rows};
use crate::job::Job;

#[derive(FromPyObject)]
pub enum Levels<'py> {
    U8(PyReadonlyArray2<'py, u8>),
    U16(PyReadonlyArray2<'py, u16>),
    U32(PyReadonlyArray2<'py, u32>),
}

#[derive(FromPyObject)]
enum LevelsOut<'py> {
    U8(PyReadwriteArray2<'py, u8>),
    U16(PyReadwriteArray2<'py, u16>),
    U32(PyReadwriteArray2<'py, u32>),
}

#[derive(FromPyObject)]
enum Values<'py> {
    Whole(PyReadonlyArray2<'py, i64>),
    Real(PyReadonlyArray2<'py, f64>),
}

/// Evaluates `$body` with `$array` bound to the array of whichever lane `$value` holds.
macro_rules! each_lane {
    ($kind:ident, $value:expr, $array:pat => $body:expr) => {
        match $value {
            $kind::U8($array) => $body,
            $kind::U16($array) => $body,
            $kind::U32($array) => $body,
        }
    };
}

pub type ListArrays<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<u32>>);

pub fn list_arrays(py: Python, lists: OwnedLists) -> ListArrays {
    (lists.offsets.into_pyarray(py), lists.items.into_pyarray(py), lists.levels.into_pyarray(py))
}

#[pyfunction]
fn to_levels(py: Python, values: Values, out: LevelsOut, job: Job) -> PyResult<usize> {
    each_lane!(LevelsOut, out, mut out => {
        let out = out.as_slice_mut()?;
        match &values {
            Values::Whole(values) => {
                let (values, n) = rows(values)?;
                job.run(py, |control| dense::to_levels(values, n, out, control))
            }
            Values::Real(values) => {
                let (values, n) = rows(values)?;
                job.run(py, |control| dense::to_levels(values, n, out, control))
            }
        }
    })
}

#[pyfunction]
fn to_ranks(py: Python, levels: Levels, mut out: PyReadwriteArray2<i64>, job: Job) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    each_lane!(Levels, &levels, levels => {
        let (levels, n) = rows(levels)?;
        job.run(py, |control| dense::to_ranks(levels, n, out, control))
    })
}

#[pyfunction]
fn to_lists<'py>(py: Python<'py>, levels: Levels) -> PyResult<ListArrays<'py>> {
    each_lane!(Levels, &levels, levels => {
        let (levels, n) = rows(levels)?;
        Ok(list_arrays(py, py.detach(|| OwnedLists::from_dense(levels, n))))
    })
}

#[pyfunction]
fn to_dense(py: Python, lists: PyLists, out: LevelsOut) -> PyResult<()> {
    let lists = lists.view()?;
    each_lane!(LevelsOut, out, mut out => {
        let (n, out) = (out.shape()[1], out.as_slice_mut()?);
        py.detach(|| lists.to_dense(n, out));
    });
    Ok(())
}

#[pyfunction]
fn first_repeat(lists: PyLists, n: usize) -> PyResult<Option<(usize, u32)>> {
    Ok(lists.view()?.first_repeat(n))
}

#[derive(FromPyObject)]
enum Stored<'py> {
    Dense(Levels<'py>),
    Lists(PyLists<'py>),
}

/// An empty `compared` counts unranked items as last.
#[pyfunction]
fn count_pairs(
    py: Python,
    ballots: Stored,
    weights: Option<PyReadonlyArray1<i64>>,
    mut wins: PyReadwriteArray2<i64>,
    mut compared: PyReadwriteArray1<i64>,
    job: Job,
) -> PyResult<()> {
    let weights = weights.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
    let unranked = if compared.is_empty() { Unranked::Last } else { Unranked::Unknown };
    let counts =
        Counts { n: wins.shape()[0], wins: wins.as_slice_mut()?, compared: compared.as_slice_mut()? };
    match &ballots {
        Stored::Lists(lists) => {
            let lists = lists.view()?;
            job.run(py, |control| lists.count(weights, unranked, counts, control))
        }
        Stored::Dense(levels) => each_lane!(Levels, levels, levels => {
            let (levels, _) = rows(levels)?;
            job.run(py, |control| count::count(levels, weights, unranked, counts, control))
        }),
    }
}

#[pyfunction]
fn cost(wins: PyReadonlyArray2<i64>, order: Vec<u32>) -> PyResult<i64> {
    let (wins, n) = convert::square(&wins)?;
    Ok(margins::cost(wins, &convert::order(order, n)?))
}

fn is_set(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>()
}

/// Numbers the labels of `orders` as they appear, in `codes`.
#[pyfunction]
fn encode_orders<'py>(orders: &Bound<'py, PyAny>, codes: &Bound<'py, PyDict>) -> PyResult<ListArrays<'py>> {
    let py = orders.py();
    let mut lists = OwnedLists::default();
    for (ballot, order) in (1..).zip(orders.try_iter()?) {
        py.check_signals()?;
        let order = order?;
        let refuse = |value: &Bound<PyAny>, verb: &str, cure: &str| {
            let kind = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
            PyTypeError::new_err(format!("ballot {ballot} {verb} a value of type {kind}; {cure}"))
        };
        let not_a_list = || refuse(&order, "is", "give each ballot as a list of items, best first");
        let text = order.is_instance_of::<PyString>() || order.is_instance_of::<PyBytes>();
        if text || is_set(&order) || order.is_instance_of::<PyDict>() {
            return Err(not_a_list());
        }
        for (level, entry) in (0..).zip(order.try_iter().map_err(|_| not_a_list())?) {
            let mut add = |label: Bound<PyAny>| -> PyResult<()> {
                let unhashable = |_| refuse(&label, "holds", "write a tie as a set, such as {\"a\", \"b\"}");
                let code = match codes.get_item(&label).map_err(unhashable)? {
                    Some(code) => code.extract()?,
                    None => codes.set_item(&label, codes.len()).map(|()| codes.len() as u32 - 1)?,
                };
                lists.push(code, level);
                Ok(())
            };
            let entry = entry?;
            if !entry.is_instance_of::<PyString>() && is_set(&entry) {
                entry.try_iter()?.try_for_each(|label| add(label?))?;
            } else {
                add(entry)?;
            }
        }
        lists.end_ballot();
    }
    Ok(list_arrays(py, lists))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("MAX_COUNT", margins::MAX_COUNT)?;
    module.add("MAX_TOTAL", margins::MAX_TOTAL)?;
    module.add("TOLERANCE", rankwise_core::units::TOLERANCE)?;
    module.add_function(wrap_pyfunction!(to_levels, module)?)?;
    module.add_function(wrap_pyfunction!(to_ranks, module)?)?;
    module.add_function(wrap_pyfunction!(to_lists, module)?)?;
    module.add_function(wrap_pyfunction!(to_dense, module)?)?;
    module.add_function(wrap_pyfunction!(first_repeat, module)?)?;
    module.add_function(wrap_pyfunction!(count_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(cost, module)?)?;
    module.add_function(wrap_pyfunction!(encode_orders, module)?)
}
