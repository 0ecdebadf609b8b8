//! Draws with replacement from units of several kinds, in time that grows with the kinds, not the units.

use crate::random::Rng;

/// With at most this many units of each kind on average, drawing them singly beats a binomial per kind.
const SINGLY_UP_TO: i64 = 32;

pub struct Urn<'a> {
    counts: &'a [i64],
    size: i64,
    /// The kind of each unit, if they are drawn singly.
    kinds: Vec<u32>,
}

impl<'a> Urn<'a> {
    /// From the positive number of units of each kind.
    pub fn new(counts: &'a [i64]) -> Urn<'a> {
        let size = counts.iter().sum();
        let mut kinds = Vec::new();
        if size <= SINGLY_UP_TO * counts.len() as i64 {
            (0..).zip(counts).for_each(|(kind, &count)| kinds.resize(kinds.len() + count as usize, kind));
        }
        Urn { counts, size, kinds }
    }

    pub fn n_kinds(&self) -> usize {
        self.counts.len()
    }

    /// Draws as many units as there are, and writes how many of each kind came out.
    pub fn draw(&self, random: &mut Rng, drawn: &mut Vec<i64>) {
        drawn.clear();
        if self.kinds.is_empty() {
            let (mut draws, mut units) = (self.size, self.size);
            for &count in self.counts {
                let own = binomial(random, draws, count as f64 / units as f64);
                drawn.push(own);
                (draws, units) = (draws - own, units - count);
            }
        } else {
            drawn.resize(self.counts.len(), 0);
            (0..self.size).for_each(|_| drawn[self.kinds[random.usize(..self.kinds.len())] as usize] += 1);
        }
    }
}

/// How many of `trials` uniform numbers fall below `chance`. Their median has a beta law, and drawing it
/// settles half of them at once (Knuth, TAOCP 3.4.1).
fn binomial(random: &mut Rng, mut trials: i64, mut chance: f64) -> i64 {
    /// Below this many expected successes, stepping from one to the next is faster.
    const STEP_BELOW: f64 = 16.0;
    let mut successes = 0;
    while chance < 1.0 && trials as f64 * chance > STEP_BELOW {
        let lower = trials / 2 + 1;
        let (below, above) = (gamma(random, lower as f64), gamma(random, (trials + 1 - lower) as f64));
        let median = below / (below + above);
        if median < chance {
            (successes, trials, chance) =
                (successes + lower, trials - lower, (chance - median) / (1.0 - median));
        } else {
            (trials, chance) = (lower - 1, chance / median);
        }
    }
    if chance >= 1.0 {
        return successes + trials;
    }
    let log_failure = (-chance).ln_1p();
    loop {
        let failures = (open_uniform(random).ln() / log_failure) as i64;
        if failures >= trials {
            return successes;
        }
        (successes, trials) = (successes + 1, trials - failures - 1);
    }
}

fn open_uniform(random: &mut Rng) -> f64 {
    (random.u64(..1 << 52) as f64 + 0.5) / (1u64 << 52) as f64
}

/// Marsaglia and Tsang's method, for a shape of at least 1.
fn gamma(random: &mut Rng, shape: f64) -> f64 {
    let base = shape - 1.0 / 3.0;
    loop {
        let normal = (-2.0 * open_uniform(random).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
        let cube = (1.0 + normal / (9.0 * base).sqrt()).powi(3);
        if cube > 0.0 && open_uniform(random).ln() < normal * normal / 2.0 + base * (1.0 - cube + cube.ln()) {
            return base * cube;
        }
    }
}
