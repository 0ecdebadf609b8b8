//! What a problem supplies to the branch and cut.

use super::lp::Program;
use super::{Candidate, Explorer};
use crate::control::Control;
use crate::random::Rng;
use crate::tuning::{COLD, Schedule, WARM};

/// A variable, by `Relaxation::name`, and its value.
pub type Decision = (u32, bool);

/// The node that a thread is working on.
pub struct Active<'a, R: Relaxation> {
    pub problem: &'a R,
    pub lp: Program,
    pub state: R::State,
    pub space: &'a mut R::Space,
    pub rng: &'a mut Rng,
    pub control: &'a Control<'a>,
    /// Whether cuts must record their origin, and bounds follow from the decisions alone.
    pub certify: bool,
    pub work: u64,
}

/// A minimisation over 0-1 variables, with whole costs and no total below 0, whose rows are found as needed.
pub trait Relaxation: Sized + Sync {
    type Solution: Clone + Send + Sync;
    /// What a node holds beside its linear program.
    type State: Clone + Send + Sync;
    /// One thread's tables.
    type Space: Default + Send;

    fn schedule(&self, cold: bool) -> Schedule {
        if cold { COLD } else { WARM }
    }

    fn root(&self) -> (Program, Self::State);

    /// Starts a turn: makes the thread's tables serve this node, and gives a `new` root its first rows.
    fn load(_node: &mut Active<Self>, _new: bool) {}

    /// What a variable is called in every node, whatever its index in this one.
    fn name(_node: &Active<Self>, var: usize) -> u32 {
        var as u32
    }

    /// Fixes variables, with all that follows. False if that leaves no solution worth finding.
    fn fix(node: &mut Active<Self>, decisions: &[Decision]) -> bool;

    /// Adds rows of the problem's definition that the point violates.
    fn separate(node: &mut Active<Self>, schedule: &Schedule);

    /// Adds violated rows that hold only for whole points.
    fn add_cuts(_node: &mut Active<Self>, _schedule: &Schedule) {}

    /// A feasible solution near the point: the point itself or a better one, if that is whole and feasible.
    fn round(node: &mut Active<Self>) -> Candidate<Self>;

    /// After `separate`, a factor on a variable's promise as a branch.
    fn merit(_node: &Active<Self>, _var: usize) -> f64 {
        1.0
    }

    /// After `separate`, adds the rows that fixing one of these variables either way would violate.
    fn foresee(_node: &mut Active<Self>, _vars: &[usize]) {}

    /// Sees the incumbent before each epoch below the root, unless the search is certified.
    fn notice(&mut self, _incumbent: &Self::Solution) {}

    /// If the problem can be explored, the items of a complete table with as many pairs.
    fn explorable(&self) -> Option<usize> {
        None
    }

    /// Searches locally for about `budget` work. Returns the best that it met, if that beats where it started.
    fn explore(
        &self,
        _explorer: &mut Explorer<Self>,
        _budget: u64,
        _control: &Control,
    ) -> Option<Candidate<Self>> {
        None
    }
}
