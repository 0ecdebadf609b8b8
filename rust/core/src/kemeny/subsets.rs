//! Dynamic programming over the sets of items that can open an optimal order.
//!
//! Of the `2^n` sets, few are ever reached. An item may follow a set only if it gains nothing by moving to
//! the front, to the back, or ahead of the item before it. Every optimum passes these tests, and an optimum
//! stays one when its opening is replaced by the best order of the same set, so one order per set is enough.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::margins::Margins;
use crate::order::Order;
use crate::simd;

/// The most items that a `Solver` takes.
pub const MAX_ITEMS: usize = 16;

/// One bit per item.
type Set = u16;
type Row = [i64; MAX_ITEMS];

/// The best order found of one set.
#[derive(Clone, Copy)]
struct Opening {
    /// The summed margins of its pairs, each read from the earlier item.
    value: i64,
    set: Set,
    /// The index of the opening without `last`.
    parent: u16,
    last: u8,
}

const UNUSED: Opening = Opening { value: i64::MIN, set: 0, parent: 0, last: 0 };

/// The margins of one problem, and memory that is reused for the next.
pub struct Solver {
    n: usize,
    rows: [Row; MAX_ITEMS],
    openings: Vec<Opening>,
    /// For each opening, the margin of its set over every item.
    leads: Vec<Row>,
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

#[inline(always)]
fn those(test: impl Fn(usize) -> bool) -> Set {
    let mut set = 0;
    for item in 0..MAX_ITEMS {
        set |= Set::from(test(item)) << item;
    }
    set
}

#[inline(always)]
fn sum(a: &Row, b: &Row) -> Row {
    let mut total = *a;
    for item in 0..MAX_ITEMS {
        total[item] += b[item];
    }
    total
}

impl Solver {
    /// For problems of `n <= MAX_ITEMS` items.
    pub fn new(n: usize) -> Solver {
        assert!(n <= MAX_ITEMS, "too many items for the subset solver");
        let rows = [[0; MAX_ITEMS]; MAX_ITEMS];
        let (openings, leads) = (vec![UNUSED; 4 * MAX_ITEMS], Vec::with_capacity(4 * n));
        Solver { n, rows, openings, leads, index: vec![0; 1 << n] }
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
                let mut above: [Set; MAX_ITEMS] = from_fn(|i| beaten_by[i] | 1 << i);
                let mut below: [Set; MAX_ITEMS] = from_fn(|i| beats[i] | 1 << i);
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

    #[inline(always)]
    fn search(&mut self, items: Set, beaten_by: &[Set; MAX_ITEMS], order: &mut [u32]) {
        let Solver { rows, openings, leads, index, .. } = self;
        // The least lead of a set over the item after it: else the item would move to the front or the back.
        let mut least = [0; MAX_ITEMS];
        for item in members(items) {
            least = sum(&least, &rows[item]);
        }
        for lead in &mut least {
            *lead = (*lead).max(0);
        }
        leads.clear();
        leads.push([0; MAX_ITEMS]);
        openings[0] = Opening { value: 0, ..UNUSED };
        // Openings are queued by size, so each is final before it is extended.
        let (mut at, mut count) = (0, 1);
        while at < count {
            let Opening { value, set, parent, last } = openings[at];
            let mut allowed = items & !set;
            if at > 0 {
                leads.push(sum(&leads[parent as usize], &rows[last as usize]));
                allowed &= !beaten_by[last as usize];
            }
            if openings.len() < count + MAX_ITEMS {
                openings.resize(2 * count + MAX_ITEMS, UNUSED);
            }
            let lead = &leads[at];
            for item in members(allowed & those(|i| lead[i] >= least[i])) {
                let set = set | 1 << item;
                let longer = Opening { value: value + lead[item], set, parent: at as u16, last: item as u8 };
                let known = index[set as usize] as usize;
                let slot = select_unpredictable(known == 0, count, known);
                count += usize::from(known == 0);
                index[set as usize] = slot as u16;
                // A worse order is written over the empty opening, which is done with: that saves a branch.
                let better = longer.value > openings[slot].value;
                openings[select_unpredictable(better, slot, 0)] = longer;
            }
            at += 1;
        }
        let mut at = index[items as usize];
        for place in order.iter_mut().rev() {
            *place = openings[at as usize].last.into();
            at = openings[at as usize].parent;
        }
        for opening in &mut openings[1..count] {
            (index[opening.set as usize], opening.value) = (0, UNUSED.value);
        }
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
