//! Splits of a categorical feature into two sets of categories. A missing value is one more category.

use super::cell::{Cell, Outcome, Rule, code};
use super::tally::Tally;
use crate::random::Rng;

/// Up to this many categories in a node, every split is tried; each one more doubles the time.
const EXHAUSTIVE: usize = 10;
/// Steps towards the principal axis of the categories, and rounds of single moves after cutting along it.
const ROUNDS: usize = 8;

/// `keys` are sorted and hold two categories or more. The lighter side goes left, so that a category which
/// the node has not seen follows the majority.
pub fn find(cell: &Cell, keys: &[u64], to_beat: f64, random: Option<&mut Rng>) -> Outcome {
    let (mut codes, mut groups) = (Vec::new(), Vec::new());
    for run in keys.chunk_by(|&a, &b| code(a) == code(b)) {
        let mut group = Tally::default();
        group.reset_like(&cell.total);
        run.iter().for_each(|&key| cell.add(&mut group, key as u32));
        codes.push(code(run[0]));
        groups.push(group);
    }
    let mut side = Side { cell, groups: &groups, chosen: vec![false; groups.len()], sum: Tally::default() };
    side.sum.reset_like(&cell.total);
    match random {
        Some(random) => side.draw(random),
        // A Gray code, in which the last category never moves.
        None if groups.len() <= EXHAUSTIVE => side.best_along(
            (1..1usize << (groups.len() - 1)).map(|step| step.trailing_zeros() as usize).collect(),
        ),
        None => {
            side.best_along(principal_order(&cell.total, &groups));
            side.climb();
        }
    }
    let gain = cell.gain(&side.sum);
    if gain > to_beat {
        let light = 2.0 * side.sum.weight <= cell.total.weight;
        let left = codes.into_iter().zip(side.chosen).filter(|&(_, chosen)| chosen == light);
        return Outcome::Better(gain, Rule::Among(left.map(|(code, _)| code).collect()));
    }
    Outcome::NoBetter
}

struct Side<'a> {
    cell: &'a Cell,
    groups: &'a [Tally],
    chosen: Vec<bool>,
    sum: Tally,
}

impl Side<'_> {
    /// Moves a category to the other side, and returns the gain of the new split.
    fn flip(&mut self, group: usize) -> f64 {
        self.chosen[group] ^= true;
        self.sum.shift(&self.groups[group], self.chosen[group]);
        self.cell.gain(&self.sum)
    }

    fn draw(&mut self, random: &mut Rng) {
        while self.sum.rows == 0 || self.sum.rows == self.cell.total.rows {
            (0..self.groups.len()).filter(|_| random.bool()).for_each(|group| _ = self.flip(group));
        }
    }

    /// Makes the moves in turn, and goes back to the best split on the way.
    fn best_along(&mut self, moves: Vec<usize>) {
        let (mut best, mut made) = (0.0, 0);
        for (step, &group) in moves.iter().enumerate() {
            let gain = self.flip(group);
            if gain > best {
                (best, made) = (gain, step + 1);
            }
        }
        let mut undo = vec![false; self.groups.len()];
        moves[made..].iter().for_each(|&group| undo[group] ^= true);
        (0..undo.len()).filter(|&group| undo[group]).for_each(|group| _ = self.flip(group));
    }

    fn climb(&mut self) {
        let mut best = self.cell.gain(&self.sum);
        for _ in 0..ROUNDS {
            let before = best;
            for group in 0..self.groups.len() {
                match self.flip(group) {
                    gain if gain > best => best = gain,
                    _ => _ = self.flip(group),
                }
            }
            if best == before {
                break;
            }
        }
    }
}

/// The categories along the axis on which their mean rankings differ most. With two labels and no gaps, the
/// best split is a cut of this order.
fn principal_order(total: &Tally, groups: &[Tally]) -> Vec<usize> {
    let offset = |group: &Tally| -> Vec<f64> {
        let expected =
            |known: f64, (signed, all): (f64, f64)| if all > 0.0 { known * signed / all } else { 0.0 };
        let sums = group.sums().zip(total.sums());
        sums.map(|((signed, known), all)| (signed - expected(known, all)) / group.weight).collect()
    };
    let dot = |a: &[f64], b: &[f64]| -> f64 { a.iter().zip(b).map(|(a, b)| a * b).sum() };
    let offsets: Vec<Vec<f64>> = groups.iter().map(offset).collect();
    let spread = |group: &usize| groups[*group].weight * dot(&offsets[*group], &offsets[*group]);
    let farthest = (0..groups.len()).max_by(|a, b| spread(a).total_cmp(&spread(b))).expect("two categories");
    let mut axis = offsets[farthest].clone();
    for _ in 0..ROUNDS {
        let length = dot(&axis, &axis).sqrt().max(f64::MIN_POSITIVE);
        let mut next = vec![0.0; axis.len()];
        for (offset, group) in offsets.iter().zip(groups) {
            let pull = group.weight / total.weight * dot(offset, &axis) / length;
            next.iter_mut().zip(offset).for_each(|(next, offset)| *next += pull * offset);
        }
        axis = next;
    }
    let places: Vec<f64> = offsets.iter().map(|offset| dot(offset, &axis)).collect();
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
    order
}
