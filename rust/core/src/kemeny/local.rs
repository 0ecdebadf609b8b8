//! Local search: moves single items to their best place.

use std::ops::Range;

use crate::control::Control;
use crate::margins::Margins;
use crate::order::Order;
use crate::simd;
use crate::tuning::{CHECK_MARGINS, PASS_WORK};

/// The best place for the item at `from`, whose margins are `row`, and what moving it there saves.
#[inline]
pub fn best_move(row: &[i64], order: &[u32], from: usize) -> (usize, i64) {
    let (mut to, mut best) = (from, 0);
    let mut gain = 0;
    for (place, &other) in order[..from].iter().enumerate().rev() {
        gain += row[other as usize];
        if gain > best {
            (to, best) = (place, gain);
        }
    }
    gain = 0;
    for (place, &other) in order.iter().enumerate().skip(from + 1) {
        gain -= row[other as usize];
        if gain > best {
            (to, best) = (place, gain);
        }
    }
    (to, best)
}

pub fn shift(order: &mut [u32], from: usize, to: usize) {
    let item = order[from];
    if from < to {
        order.copy_within(from + 1..=to, from);
    } else {
        order.copy_within(to..from, to + 1);
    }
    order[to] = item;
}

/// What moving the item at `from` to `to` saves.
pub fn gain(margins: &Margins, order: &[u32], from: usize, to: usize) -> i64 {
    let row = margins.row(order[from] as usize);
    let passed: i64 = order[from.min(to)..=from.max(to)].iter().map(|&other| row[other as usize]).sum();
    if to < from { passed } else { -passed }
}

/// Moves items until none gains or the job stops, and returns the cost saved.
pub fn improve(margins: &Margins, order: &mut Order, control: &Control) -> i64 {
    Descent::default().run(margins, &mut order.0, control)
}

/// Local search with its buffers.
#[derive(Default)]
pub struct Descent {
    /// The time spent, counted in margins read one by one.
    pub work: u64,
    checked: u64,
    running: Vec<i64>,
    /// How far `running` is below its highest value. Keeping the highest would compile to slow masked stores.
    fall: Vec<i64>,
    movable: Vec<(i64, u32)>,
}

impl Descent {
    /// Takes the pass of `find_movable` past the next items of the order. Several at once save loads and stores.
    #[inline(always)]
    fn pass<const N: usize>(&mut self, margins: &Margins, group: &[u32; N], items: &Range<usize>) {
        let (running, fall) = (&mut self.running[..items.len()], &mut self.fall[..items.len()]);
        let rows = group.map(|item| &margins.row(item as usize)[items.start..][..items.len()]);
        for (place, &item) in group.iter().enumerate() {
            let lane = item as usize - items.start;
            self.movable.push((rows[..place].iter().fold(running[lane], |sum, row| sum + row[lane]), item));
        }
        for lane in 0..items.len() {
            let (mut sum, mut below) = (running[lane], fall[lane]);
            for row in rows {
                (sum, below) = (sum + row[lane], (below - row[lane]).max(0));
            }
            (running[lane], fall[lane]) = (sum, below);
        }
    }

    /// Lists the items that gain by moving. One pass down the order serves them all, one to a vector lane.
    fn find_movable(&mut self, margins: &Margins, order: &[u32], items: Range<usize>) {
        for buffer in [&mut self.running, &mut self.fall] {
            buffer.clear();
            buffer.resize(items.len(), 0);
        }
        self.movable.clear();
        simd::dispatch(
            #[inline(always)]
            || {
                let (groups, rest) = order.as_chunks::<4>();
                for group in groups {
                    self.pass(margins, group, &items);
                }
                for &item in rest {
                    self.pass(margins, &[item], &items);
                }
            },
        );
        let Descent { running, fall, movable, .. } = self;
        movable.retain_mut(|(gain, item)| {
            let lane = *item as usize - items.start;
            *gain = running[lane] + fall[lane] - *gain;
            *gain > 0
        });
        self.work += (order.len() * (items.len() / PASS_WORK.0 + PASS_WORK.1)) as u64;
    }

    /// Improves a whole order or any run of one, and returns the cost saved.
    pub fn run(&mut self, margins: &Margins, order: &mut [u32], control: &Control) -> i64 {
        let (Some(&low), Some(&high)) = (order.iter().min(), order.iter().max()) else { return 0 };
        let mut saved = 0;
        loop {
            self.find_movable(margins, order, low as usize..high as usize + 1);
            if self.movable.is_empty() {
                return saved;
            }
            // Small gains first ends in better orders than large ones first.
            self.movable.sort_unstable();
            for &(_, item) in &self.movable {
                let from = order.iter().position(|&other| other == item).expect("moves keep the items");
                let (to, gain) = best_move(margins.row(item as usize), order, from);
                shift(order, from, to);
                saved += gain;
                self.work += order.len() as u64;
                if self.work > self.checked + CHECK_MARGINS {
                    self.checked = self.work;
                    if control.should_stop() {
                        return saved;
                    }
                }
            }
        }
    }
}
