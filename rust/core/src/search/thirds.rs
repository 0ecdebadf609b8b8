//! What scans for violated triangles share: finding the worst third item of a pair in one vector pass.

use std::ops::Range;

/// Values are fixed-point with their low bits clear, so that one maximum finds a violation and its item.
pub const ONE: i32 = 1 << 30;
pub const WIDTH: usize = 16;

/// The largest `combine(first[j], second[j])`, with `j ^ salt` in its low bits, over the whole vectors that
/// cover `band`. The rows' lengths must be multiples of `WIDTH`.
#[inline(always)]
pub fn largest(
    first: &[i32],
    second: &[i32],
    band: Range<usize>,
    salt: i32,
    combine: impl Fn(i32, i32) -> i32,
) -> i32 {
    let start = band.start / WIDTH * WIDTH;
    let [first, second] =
        [first, second].map(|row| row[start..band.end.next_multiple_of(WIDTH)].as_chunks::<WIDTH>().0);
    let (mut best, mut items) =
        ([0; WIDTH], std::array::from_fn::<_, WIDTH, _>(|lane| (start + lane) as i32));
    for (first, second) in first.iter().zip(second) {
        std::hint::black_box(()); // keeps the compiler from vectorising across chunks
        for lane in 0..WIDTH {
            best[lane] = best[lane].max(combine(first[lane], second[lane]) | (items[lane] ^ salt));
            items[lane] += WIDTH as i32;
        }
    }
    best.into_iter().fold(0, i32::max)
}

/// A hash of three items.
pub fn key([i, j, k]: [u16; 3]) -> u32 {
    ((u64::from(i) << 32 | u64::from(j) << 16 | u64::from(k)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32)
        as u32
}
