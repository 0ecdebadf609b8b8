//! Samplers and likelihoods of ranking models.

pub mod luce;
pub mod mallows;
pub mod paired;
