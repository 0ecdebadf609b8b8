//! Weighted sums of rankings, and what a split of them gains.
//!
//! If the rows that know a pair weigh `K` and their signs sum to `S`, the pair adds `(K - S²/K) / 4` to the
//! weighted impurity. Whole weights keep every sum exact, and no result depends on the vector width.

use super::pairs::{Block, LANES};

/// A side that holds less than this share of the weight is rounding noise.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes([f64; LANES]);

impl Lanes {
    const ZERO: Lanes = Lanes([0.0; LANES]);

    #[inline(always)]
    fn sum(self) -> f64 {
        // Passing through memory makes the compiler work on whole vectors up to here.
        let [a, b, c, d, e, f, g, h] = std::hint::black_box(self).0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

/// `lanes!(|lane| value)`: a plain loop, which becomes vector code in every build profile.
macro_rules! lanes {
    (|$lane:ident| $value:expr) => {{
        let mut result = Lanes::ZERO;
        for $lane in 0..LANES {
            result.0[$lane] = $value;
        }
        result
    }};
}

/// The bits of each byte as zeros and ones.
static BITS: [Lanes; 256] = {
    let mut table = [Lanes::ZERO; 256];
    let mut cell = 0;
    while cell < 256 * LANES {
        table[cell / LANES].0[cell % LANES] = ((cell / LANES) >> (cell % LANES) & 1) as f64;
        cell += 1;
    }
    table
};

/// A vector of sums, or an array of them that stays in registers.
pub trait Sums: AsRef<[Lanes]> + AsMut<[Lanes]> {}

impl<T: AsRef<[Lanes]> + AsMut<[Lanes]>> Sums for T {}

#[derive(Clone, Default)]
pub struct Tally<S = Vec<Lanes>> {
    pub rows: usize,
    pub weight: f64,
    signed: S,
    /// Empty if every row knows every pair.
    known: Vec<Lanes>,
}

/// `with_tally!(total, spare, |part| work)` does the work on an empty tally of the shape of `total`: one in
/// registers if it is narrow, else `spare`.
macro_rules! with_tally {
    ($total:expr, $spare:expr, |$part:ident| $work:expr) => {
        with_tally!($total, $spare, |$part| $work, 1 2 3 4 5 6 7)
    };
    ($total:expr, $spare:expr, |$part:ident| $work:expr, $($width:literal)*) => {
        match $total.width_without_gaps() {
            $(Some($width) => {
                let $part = &mut Tally::fixed::<$width>();
                $work
            })*
            _ => {
                let $part = &mut $spare;
                $part.reset_like(&$total);
                $work
            }
        }
    };
}
pub(super) use with_tally;

impl<S: Sums> Tally<S> {
    #[inline(always)]
    pub fn add(&mut self, blocks: &[Block], weight: f64) {
        self.rows += 1;
        self.weight += weight;
        let signed = self.signed.as_mut();
        let blocks = &blocks[..signed.len()];
        for index in 0..signed.len() {
            let (old, block) = (signed[index], blocks[index]);
            let (ahead, behind) = (BITS[block.ahead as usize], BITS[block.behind as usize]);
            signed[index] = lanes!(|lane| old.0[lane] + weight * (ahead.0[lane] - behind.0[lane]));
            keep_lanes_together();
        }
        for (index, sum) in self.known.iter_mut().enumerate() {
            let (old, known) = (*sum, BITS[blocks[index].known as usize]);
            *sum = lanes!(|lane| old.0[lane] + weight * known.0[lane]);
            keep_lanes_together();
        }
    }
}

impl Tally {
    #[inline(always)]
    pub fn fixed<const WIDTH: usize>() -> Tally<[Lanes; WIDTH]> {
        Tally { rows: 0, weight: 0.0, signed: [Lanes::ZERO; WIDTH], known: Vec::new() }
    }

    #[inline(always)]
    pub fn width_without_gaps(&self) -> Option<usize> {
        self.known.is_empty().then_some(self.signed.len())
    }

    #[inline(always)]
    pub fn reset(&mut self, width: usize, gaps: bool) {
        (self.rows, self.weight) = (0, 0.0);
        self.signed.clear();
        self.signed.resize(width, Lanes::ZERO);
        self.known.clear();
        self.known.resize(if gaps { width } else { 0 }, Lanes::ZERO);
    }

    #[inline(always)]
    pub fn reset_like(&mut self, other: &Tally) {
        self.reset(other.signed.len(), !other.known.is_empty());
    }

    /// Adds the rows of `other`, or takes them away.
    #[inline(always)]
    pub fn shift(&mut self, other: &Tally, add: bool) {
        let sign = if add { 1.0 } else { -1.0 };
        self.rows = if add { self.rows + other.rows } else { self.rows - other.rows };
        self.weight += sign * other.weight;
        for (sums, others) in [(&mut self.signed, &other.signed), (&mut self.known, &other.known)] {
            for (sum, other) in sums.iter_mut().zip(others) {
                *sum = lanes!(|lane| sum.0[lane] + sign * other.0[lane]);
            }
        }
    }

    /// By how much the weighted impurity falls when `part` is split off from these rows.
    #[inline(always)]
    pub fn gain(&self, part: &Tally<impl Sums>) -> f64 {
        let mut total = Lanes::ZERO;
        if part.known.is_empty() {
            let rest = self.weight - part.weight;
            if rest.min(part.weight) <= NEGLIGIBLE * self.weight {
                return 0.0;
            }
            let (owns, alls) = (part.signed.as_ref(), &self.signed[..part.signed.as_ref().len()]);
            for index in 0..owns.len() {
                let (own, all) = (owns[index], alls[index]);
                let gap = lanes!(|lane| own.0[lane] * self.weight - all.0[lane] * part.weight);
                total = lanes!(|lane| total.0[lane] + gap.0[lane] * gap.0[lane]);
                keep_lanes_together();
            }
            return total.sum() / (4.0 * self.weight * part.weight * rest);
        }
        for (index, all) in self.signed.iter().enumerate() {
            let (all_known, own, own_known) =
                (self.known[index], part.signed.as_ref()[index], part.known[index]);
            total = lanes!(|lane| {
                let (whole, side) = (all_known.0[lane], own_known.0[lane]);
                let gap = own.0[lane] * whole - all.0[lane] * side;
                let (sides, least) = (side * (whole - side), NEGLIGIBLE * whole * whole);
                let gain = gap * gap / (whole * sides);
                total.0[lane] + if sides > least { gain } else { 0.0 }
            });
            keep_lanes_together();
        }
        total.sum() / 4.0
    }

    /// The summed signs of each pair, and the weight of the rows that know it.
    pub fn sums(&self) -> impl Iterator<Item = (f64, f64)> {
        self.signed.iter().enumerate().flat_map(move |(block, signed)| {
            let known = self.known.get(block).map_or([self.weight; LANES], |known| known.0);
            signed.0.into_iter().zip(known)
        })
    }
}

/// Emits no instruction. It stops the compiler from vectorising across blocks, with gathers, a loop whose
/// body is one vector already.
#[inline(always)]
fn keep_lanes_together() {
    std::hint::black_box(());
}
