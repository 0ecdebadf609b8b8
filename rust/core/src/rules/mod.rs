//! The loops of the voting rules.

pub mod assignment;
pub mod locking;
pub mod places;
pub mod tables;
