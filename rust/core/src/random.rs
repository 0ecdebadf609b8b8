//! Seeded random streams.

pub use fastrand::Rng;

/// Stream number `index` of a seed. Give each task its own, so that results do not depend on the threads.
pub fn stream(seed: u64, index: u64) -> Rng {
    let key = Rng::with_seed(seed).u64(..);
    Rng::with_seed(Rng::with_seed(key ^ index).u64(..))
}
