//! The extension `rankwise._core`. Each submodule borrows arrays, releases the GIL and calls the core.

mod ballots;
mod batch;
mod bootstrap;
mod buckets;
mod codes;
mod convert;
mod distances;
mod formats;
mod job;
mod kemeny;
mod models;
mod optima;
mod rules;
mod subtrees;
mod trees;

use pyo3::prelude::*;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const SUBMODULES: &[(&str, Register)] = &[
    ("ballots", ballots::register),
    ("batch", batch::register),
    ("bootstrap", bootstrap::register),
    ("buckets", buckets::register),
    ("codes", codes::register),
    ("distances", distances::register),
    ("formats", formats::register),
    ("kemeny", kemeny::register),
    ("models", models::register),
    ("optima", optima::register),
    ("rules", rules::register),
    ("subtrees", subtrees::register),
    ("trees", trees::register),
];

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let loaded = module.py().import("sys")?.getattr("modules")?;
    for (name, register) in SUBMODULES {
        let path = format!("rankwise._core.{name}");
        let submodule = PyModule::new(module.py(), &path)?;
        register(&submodule)?;
        module.add(*name, &submodule)?;
        loaded.set_item(path, submodule)?;
    }
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("SIMD", rankwise_core::simd::level().name())
}
