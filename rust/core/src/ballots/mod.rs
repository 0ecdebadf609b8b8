//! Ballots in their two stored forms, and the count of their pairs.
//!
//! A *level* says where an item stands within one ballot: lower is better, equal is a tie, and gaps mean
//! nothing. Dense ballots hold one narrow level per item; lists hold only the items that they name.

pub mod count;
pub mod dense;
pub mod lists;
pub mod profile;

/// The narrow integer that dense ballots are stored in. Its largest value marks an unranked item.
pub trait Lane: Copy + Ord + Default + Send + Sync + Into<u32> {
    const MISSING: Self;

    /// Keeps the low bits.
    fn truncate(value: u32) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const MISSING: Self = <$lane>::MAX;

            #[inline(always)]
            fn truncate(value: u32) -> Self {
                value as $lane
            }
        }
    )*};
}
lanes!(u8, u16, u32);

/// What it means that a ballot leaves an item out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unranked {
    /// Behind every ranked item, and tied with the others left out.
    Last,
    /// Compared with nothing.
    Unknown,
}

/// Row-major `n x n` matrices to fill, zero on entry.
pub struct Counts<'a> {
    pub n: usize,
    pub wins: &'a mut [i64],
    /// The weight of the ballots that compare each pair: its wins either way, plus its ties.
    /// Only `Unranked::Unknown` fills it; otherwise every ballot compares every pair.
    pub compared: &'a mut [i64],
}
