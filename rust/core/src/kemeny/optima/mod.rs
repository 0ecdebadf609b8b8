//! All optima.
