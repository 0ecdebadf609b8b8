//! The algorithms of rankwise, on plain slices. Nothing here knows of Python.

pub mod ballots;
pub mod bootstrap;
pub mod buckets;
pub mod codes;
pub mod components;
pub mod control;
pub mod distances;
pub mod formats;
pub mod graph;
pub mod kemeny;
pub mod margins;
pub mod models;
pub mod order;
pub mod random;
pub mod rules;
pub mod search;
pub mod signs;
pub mod simd;
pub mod strength;
pub mod trees;
mod tuning;
pub mod units;
