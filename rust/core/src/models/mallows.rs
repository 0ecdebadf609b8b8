//! The generalised Mallows model. Item `j` of the centre falls behind `v` of the later items with a chance
//! proportional to `phi[j]^v`, independently of the others. Equal `phi` give the Mallows model.

use crate::ballots::lists::Lists;
use crate::ballots::profile::{Ahead, ties};
use crate::control::{Cancelled, Control};
use crate::order::{Order, Ranks};
use crate::random::{self, Rng};

/// Cells drawn from one random stream: more repay a thread, fewer share the work more evenly.
const TASK_CELLS: usize = 1 << 14;
/// Insertions between looks at the watcher, which only a very long ranking reaches.
const CHECK_EVERY: usize = 1 << 12;

/// A geometric law cut to `0..choices`.
struct Stage {
    choices: usize,
    /// `1 - phi^choices`, which is zero for the uniform law.
    mass: f64,
    inverse_log: f64,
}

impl Stage {
    fn new(phi: f64, choices: usize) -> Stage {
        Stage { choices, mass: -(choices as f64 * phi.ln()).exp_m1(), inverse_log: phi.ln().recip() }
    }

    fn draw(&self, random: &mut Rng) -> usize {
        /// Below this mass `1 - x` would lose the digits of `x`; above it the faster `ln` is accurate.
        const NEARLY_UNIFORM: f64 = 1e-3;
        if self.mass == 0.0 {
            return random.usize(..self.choices);
        }
        let share = random.f64() * self.mass;
        let log = if self.mass < NEARLY_UNIFORM { (-share).ln_1p() } else { (1.0 - share).ln() };
        ((log * self.inverse_log) as usize).min(self.choices - 1)
    }
}

/// Fills rows of places from 0. `phi` holds one value in `[0, 1]` for each item of `center` but the last.
pub fn sample(
    center: &Order,
    phi: &[f64],
    seed: u64,
    places: &mut [u32],
    control: &Control,
) -> Result<(), Cancelled> {
    let n = center.len();
    let stages: Vec<Stage> = phi.iter().enumerate().map(|(j, &phi)| Stage::new(phi, n - j)).collect();
    let tasks = places.chunks_mut(TASK_CELLS.div_ceil(n) * n).zip(0..u32::MAX);
    let outcomes = control.map_with(Vec::new, tasks, |worst_first, (rows, task)| {
        let mut random = random::stream(seed, task.into());
        for row in rows.chunks_mut(n) {
            worst_first.clear();
            worst_first.push(center[n - 1]);
            for (stage, &item) in stages.iter().zip(center.iter()).rev() {
                worst_first.insert(worst_first.len() - stage.draw(&mut random), item);
                if worst_first.len() % CHECK_EVERY == 0 {
                    control.check()?;
                }
            }
            for (place, &item) in (0..).zip(worst_first.iter().rev()) {
                row[item as usize] = place;
            }
        }
        Ok(())
    })?;
    outcomes.into_iter().collect()
}

/// For each entry, how many items that are later in the centre its ballot lists strictly ahead of it.
pub fn setbacks(lists: Lists, center: &Ranks, control: &Control) -> Result<Vec<u32>, Cancelled> {
    let mut counts = Vec::with_capacity(lists.items.len());
    let mut ahead = Ahead::new(center.len());
    let mut next_check = 0;
    for (items, levels) in lists.iter() {
        for tie in ties(levels) {
            let places = items[tie.clone()].iter().map(|&item| center[item as usize]);
            counts.extend(places.clone().map(|place| tie.start as u32 - ahead.below(place)));
            places.for_each(|place| ahead.add(place));
        }
        items.iter().for_each(|&item| ahead.clear(center[item as usize]));
        if counts.len() >= next_check {
            control.check()?;
            next_check = counts.len() + TASK_CELLS;
        }
    }
    Ok(counts)
}
