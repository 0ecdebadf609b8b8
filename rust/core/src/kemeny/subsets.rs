//! Dynamic programming over the sets of items that can open an optimal order.
//!
//! Of the `2^n` sets, few are ever reached. An item may follow a set only if it gains nothing by moving to
//! the front, to the back, or ahead of the item before it. Every optimum passes these tests, and an optimum
//! stays one when its opening is replaced by the best order of the same set, so one order per set is enough.
//! An opening that already costs as much as a greedy order is dropped too.

use std::hint::select_unpredictable;

use crate::margins::Margins;
use crate::order::Order;
use crate::simd;

/// The most items that a `Solver` takes.
pub const MAX_ITEMS: usize = 16;
/// Up to this many items, making a `Solver` for one problem is faster than setting up a search.
pub const FASTEST_UP_TO: usize = 13;

/// One bit per item.
type Set = u16;
type Row = [i64; MAX_ITEMS];

/// The best order found of one set.
#[derive(Clone, Copy)]
struct Opening {
    /// The margins that it goes against, within the set and from the items still to come.
    excess: i64,
    set: Set,
    /// The index of the opening without `last`.
    parent: u16,
    last: u8,
}

/// For each item, the margins over it of the items not yet placed.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Rest {
    net: Row,
    /// The positive margins alone: what it costs to place the item next.
    against: Row,
}

impl Rest {
    /// Adds an item's row of margins, or with a `sign` of -1 removes it.
    #[inline(always)]
    fn with(&self, row: &Row, sign: i64) -> Rest {
        let mut rest = *self;
        for item in 0..MAX_ITEMS {
            rest.net[item] += sign * row[item];
            rest.against[item] += sign * row[item].max(0);
        }
        rest
    }
}

/// The margins of one problem, and memory that is reused for the next.
pub struct Solver {
    n: usize,
    rows: [Row; MAX_ITEMS],
    openings: Vec<Opening>,
    /// One for each opening that has been extended.
    rests: Vec<Rest>,
    /// The index of each set's opening, or 0.
    index: Vec<u16>,
}

#[inline(always)]
fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let item = (set != 0).then_some(set.trailing_zeros() as usize % MAX_ITEMS);
        set &= set.wrapping_sub(1);
        item
    })
}

/// Like `std::array::from_fn`, but always inlined, so that it is vectorised.
#[inline(always)]
fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; MAX_ITEMS] {
    let mut values = [T::default(); MAX_ITEMS];
    for item in 0..MAX_ITEMS {
        values[item] = value(item);
    }
    values
}

#[inline(always)]
fn those(test: impl Fn(usize) -> bool) -> Set {
    let flags = each(|item| -i8::from(test(item)));
    // The compiler would gather the bits one by one, which takes a quarter of a search.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE2, and `flags` is as long as its vector.
    return unsafe {
        use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
        _mm_movemask_epi8(_mm_loadu_si128(flags.as_ptr().cast())) as Set
    };
    #[cfg(not(target_arch = "x86_64"))]
    flags.iter().zip(0..).fold(0, |set, (&flag, item)| set | flag as Set & 1 << item)
}

impl Solver {
    /// For problems of `n <= MAX_ITEMS` items.
    pub fn new(n: usize) -> Solver {
        assert!(n <= MAX_ITEMS, "too many items for the subset solver");
        let rows = [[0; MAX_ITEMS]; MAX_ITEMS];
        let (openings, rests) = (Vec::with_capacity(4 * n), Vec::with_capacity(4 * n));
        Solver { n, rows, openings, rests, index: vec![0; 1 << n] }
    }

    #[inline(always)]
    pub fn set_margin(&mut self, i: usize, j: usize, margin: i64) {
        self.rows[i][j] = margin;
        self.rows[j][i] = -margin;
    }

    /// Writes an optimal order. Items that no margin separates keep their given order.
    pub fn solve(&mut self, order: &mut [u32]) {
        simd::dispatch(
            #[inline(always)]
            || {
                let n = self.n;
                let mut beats = [0; MAX_ITEMS];
                let mut beaten_by = [0; MAX_ITEMS];
                for i in 0..n {
                    let row = &self.rows[i];
                    beats[i] = those(|j| row[j] > 0);
                    beaten_by[i] = those(|j| row[j] < 0);
                }
                // Warshall's closure: the items from which a chain of wins leads to each item.
                let mut above: [Set; MAX_ITEMS] = each(|i| beaten_by[i] | 1 << i);
                let mut below: [Set; MAX_ITEMS] = each(|i| beats[i] | 1 << i);
                for via in 0..n {
                    let (up, down) = (above[via], below[via]);
                    for i in 0..MAX_ITEMS {
                        above[i] |= (above[i] >> via & 1).wrapping_neg() & up;
                        below[i] |= (below[i] >> via & 1).wrapping_neg() & down;
                    }
                }
                // A strong component with nothing left above it may come next.
                let (mut left, mut place) = (((1u32 << n) - 1) as Set, 0);
                while left != 0 {
                    let first = (those(|i| above[i] & left & !below[i] == 0) & left).trailing_zeros();
                    let component = above[first as usize] & left;
                    let size = component.count_ones() as usize;
                    if size == 1 {
                        order[place] = first;
                    } else {
                        self.search(component, &beaten_by, &mut order[place..place + size]);
                    }
                    (left, place) = (left & !component, place + size);
                }
            },
        )
    }

    /// Takes the item with the best summed margin over those left, again and again. Returns the excess.
    #[inline(always)]
    fn greedy(&self, mut left: Set, mut rest: Rest, order: &mut [u32]) -> i64 {
        let mut excess = 0;
        for place in order {
            let open: Row = each(|i| if left >> i & 1 == 1 { rest.net[i] } else { i64::MAX });
            let least = open.iter().fold(i64::MAX, |least, &net| least.min(net));
            let item = those(|i| open[i] == least).trailing_zeros() as usize % MAX_ITEMS;
            excess += rest.against[item];
            rest = rest.with(&self.rows[item], -1);
            (*place, left) = (item as u32, left & !(1 << item));
        }
        excess
    }

    #[inline(always)]
    fn search(&mut self, items: Set, beaten_by: &[Set; MAX_ITEMS], order: &mut [u32]) {
        let mut all = Rest::default();
        for item in members(items) {
            all = all.with(&self.rows[item], 1);
        }
        let to_beat = self.greedy(items, all, order);
        // If the rest leads an item by more than this, the item gains at the back or at the front.
        let most: Row = each(|i| all.net[i].min(0));
        let Solver { rows, openings, rests, index, .. } = self;
        openings.clear();
        openings.push(Opening { excess: 0, set: 0, parent: 0, last: 0 });
        rests.clear();
        // Openings are queued by size, so each is final before it is extended.
        while let Some(&Opening { excess, set, parent, last }) = openings.get(rests.len()) {
            let at = rests.len();
            let (mut rest, mut allowed) = (all, items & !set);
            if at > 0 {
                rest = rests[parent as usize].with(&rows[last as usize], -1);
                allowed &= !beaten_by[last as usize];
            }
            allowed &= those(|i| (rest.net[i] <= most[i]) & (rest.against[i] < to_beat - excess));
            rests.push(rest);
            for item in members(allowed) {
                let (set, excess) = (set | 1 << item, excess + rests[at].against[item]);
                let longer = Opening { excess, set, parent: at as u16, last: item as u8 };
                match index[set as usize] as usize {
                    0 => {
                        index[set as usize] = openings.len() as u16;
                        openings.push(longer);
                    }
                    known => {
                        // A worse order is written over the empty opening, which saves a branch.
                        let slot = select_unpredictable(excess < openings[known].excess, known, 0);
                        openings[slot] = longer;
                    }
                }
            }
        }
        let mut at = index[items as usize] as usize;
        if at != 0 {
            for place in order.iter_mut().rev() {
                (*place, at) = (openings[at].last.into(), openings[at].parent.into());
            }
        }
        openings.iter().for_each(|opening| index[opening.set as usize] = 0);
    }
}

/// An optimal order of at most `MAX_ITEMS` items.
pub fn solve(margins: &Margins) -> Order {
    let n = margins.n();
    let mut solver = Solver::new(n);
    for i in 0..n {
        solver.rows[i][..n].copy_from_slice(margins.row(i));
    }
    let mut order = vec![0; n];
    solver.solve(&mut order);
    Order(order)
}
