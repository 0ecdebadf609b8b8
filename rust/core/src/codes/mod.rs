//! Codes and embeddings of rankings.
//!
//! A ranking arrives as a row of `n` *levels*: whole numbers in `0..=n`, lower better, equal for a tie.

pub mod lehmer;
pub mod pairs;
pub mod places;
pub mod tally;

use crate::control::{Cancelled, Control};

/// The level of an item that is compared with nothing, where a function allows one.
pub const UNKNOWN: i64 = -1;

/// Cells per task: enough to repay a thread, few enough to stop soon.
const TASK_CELLS: usize = 1 << 17;

/// The integer type that a caller keeps levels, ranks or digits in. It must be able to hold `n`.
pub trait Whole: Copy + Into<i64> + Send + Sync {
    fn truncate(value: i64) -> Self;
}

macro_rules! wholes {
    ($($whole:ty),*) => {$(
        impl Whole for $whole {
            #[inline(always)]
            fn truncate(value: i64) -> Self {
                value as $whole
            }
        }
    )*};
}
wholes!(i8, i16, i32, i64);

/// Why a batch has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A value is outside its range.
    Range,
    /// A ranking has a tie, and the method has no meaning for one.
    Tie,
    Cancelled,
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Fault {
        Fault::Cancelled
    }
}

/// Rows per task, for rows that each take about `cells` steps.
pub fn task_rows(cells: usize) -> usize {
    TASK_CELLS.div_ceil(cells.max(1))
}

/// Lets a loop over one very long ranking be cancelled.
#[inline(always)]
pub fn tick(step: usize, control: &Control) -> Result<(), Cancelled> {
    if step % TASK_CELLS == TASK_CELLS - 1 { control.check() } else { Ok(()) }
}
