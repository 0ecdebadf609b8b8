//! Checked views of the arguments that several submodules take.

use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rankwise_core::ballots::lists::Lists;
use rankwise_core::ballots::profile::Profile;
use rankwise_core::order::Order;

/// `rankwise.data.storage.Lists`: offsets, items and levels.
#[derive(FromPyObject)]
pub struct PyLists<'py>(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>);

impl PyLists<'_> {
    pub fn view(&self) -> PyResult<Lists<'_>> {
        Ok(Lists { offsets: self.0.as_slice()?, items: self.1.as_slice()?, levels: self.2.as_slice()? })
    }
}

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// `Profile`: the lists, the weights, the number of items, and whether gaps are last.
#[derive(FromPyObject)]
pub struct PyProfile<'py>(PyLists<'py>, Option<PyReadonlyArray1<'py, i64>>, usize, bool);

impl PyProfile<'_> {
    pub fn view(&self) -> PyResult<Profile<'_>> {
        let weights = self.1.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        Ok(Profile { lists: self.0.view()?, weights, n: self.2, last: self.3 })
    }
}

pub fn require(holds: bool, message: &'static str) -> PyResult<()> {
    if holds { Ok(()) } else { Err(PyValueError::new_err(message)) }
}

/// The cells of a matrix, row by row, and its number of columns.
pub fn rows<'a, T: numpy::Element>(matrix: &'a PyReadonlyArray2<T>) -> PyResult<(&'a [T], usize)> {
    require(matrix.is_c_contiguous(), "the matrix must be C-contiguous")?;
    Ok((matrix.as_slice()?, matrix.shape()[1]))
}

/// The cells of a square matrix, row by row, and its side.
pub fn square<'a, T: numpy::Element>(matrix: &'a PyReadonlyArray2<T>) -> PyResult<(&'a [T], usize)> {
    require(matrix.shape()[0] == matrix.shape()[1], "the matrix must be square")?;
    rows(matrix)
}

pub fn order(items: Vec<u32>, n: usize) -> PyResult<Order> {
    let order = Order::checked(items).filter(|order| order.len() == n);
    order.ok_or_else(|| PyValueError::new_err("the order must list every item once"))
}
