//! The loops of the voting rules, and of the bootstrap.

pub mod assignment;
pub mod locking;
pub mod places;
pub mod profile;
pub mod resample;
pub mod tables;
pub mod urn;
