//! Finds the rows `x_ik <= x_ij + x_jk` that a point violates.

use crate::control::Control;
use crate::random::Rng;
use crate::simd;

/// A value and an item share one word, so that one minimum finds both.
const ITEM_BITS: u32 = 12;
const ONE: u32 = 1 << 18;
/// Smaller violations, in units of `1 / ONE`, are rounding.
const NOISE: u32 = 4;

#[derive(Clone, Copy)]
pub struct Triangle {
    /// The variables `ik`, `ij` and `jk`.
    pub sides: [u32; 3],
    pub multiplier: f64,
}

impl Triangle {
    #[inline(always)]
    pub fn variables(&self) -> [usize; 3] {
        [self.sides[0] as usize, self.sides[1] as usize, self.sides[2] as usize]
    }
}

/// Appends, for each pair `ik`, the most violated row that `rows` does not hold yet.
pub fn add_violated(x: &[f64], n: usize, rows: &mut Vec<Triangle>, random: &mut Rng, control: &Control) {
    let fixed = |value: f64| ((value * f64::from(ONE)) as u32) << ITEM_BITS;
    let width = n.next_multiple_of(16);
    let mut columns = vec![0; n * width];
    for j in 0..n {
        (0..n).for_each(|k| columns[k * width + j] = fixed(x[j * n + k]));
    }
    // The rows of each pair, as linked lists.
    let (mut first, mut next) = (vec![u32::MAX; n * n], Vec::with_capacity(rows.len()));
    for (index, row) in rows.iter().enumerate() {
        next.push(std::mem::replace(&mut first[row.sides[0] as usize], index as u32));
    }
    let barred = (2 * ONE) << ITEM_BITS;
    let (mut own, mut masked) = (vec![barred; width], vec![barred; width]);
    for i in 0..n {
        if n > 100 && control.should_stop() {
            return;
        }
        // A random rotation spreads the choice among equally violated rows.
        let turn = random.usize(..n);
        (0..n).for_each(|j| own[j] = fixed(x[i * n + j]) | ((j + turn) % n) as u32);
        simd::dispatch(
            #[inline(always)]
            || {
                for k in 0..n {
                    let long = own[k] >> ITEM_BITS;
                    if long <= NOISE {
                        continue;
                    }
                    let column = &columns[k * width..][..width];
                    let mut least = shortest(&own, column);
                    let mut known = first[i * n + k];
                    if (least >> ITEM_BITS) + NOISE < long && known != u32::MAX {
                        masked.copy_from_slice(&own);
                        while known != u32::MAX {
                            masked[rows[known as usize].sides[1] as usize - i * n] = barred;
                            known = next[known as usize];
                        }
                        least = shortest(&masked, column);
                    }
                    if (least >> ITEM_BITS) + NOISE < long {
                        let j = ((least % (1 << ITEM_BITS)) as usize + n - turn) % n;
                        let sides = [(i * n + k) as u32, (i * n + j) as u32, (j * n + k) as u32];
                        rows.push(Triangle { sides, multiplier: 0.0 });
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn shortest(row: &[u32], column: &[u32]) -> u32 {
    let mut lanes = [u32::MAX; 16];
    for (a, b) in row.as_chunks::<16>().0.iter().zip(column.as_chunks::<16>().0) {
        (0..16).for_each(|lane| lanes[lane] = lanes[lane].min(a[lane] + b[lane]));
    }
    lanes.into_iter().fold(u32::MAX, u32::min)
}
