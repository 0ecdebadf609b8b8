//! The `n x n` tables that some rules build from the ballots. Each `out` is row-major and zero on entry.

use super::places::short_ballots;
use crate::ballots::profile::{Ahead, Profile, ties};
use crate::control::{Cancelled, Control};

fn accumulate(row: &mut [f64]) {
    for k in 1..row.len() {
        row[k] += row[k - 1];
    }
}

/// `out[i][p]`: the footrule distance that item `i` adds at place `p + 1`.
pub fn footrule(profile: Profile, out: &mut [f64], control: &Control) -> Result<(), Cancelled> {
    let n = profile.n;
    // Splitting a weight between the two nearest whole places keeps its distance to every whole place.
    let put = |row: &mut [f64], place: f64, weight: f64| {
        let (whole, part) = (place as usize, place.fract());
        row[whole - 1] += weight * (1.0 - part);
        row[whole.min(n - 1)] += weight * part;
    };
    profile.each(control, |items, levels, weight| {
        for tie in ties(levels) {
            let place = profile.place(tie.clone(), items.len());
            for &item in &items[tie] {
                let row = &mut out[item as usize * n..][..n];
                put(row, place, weight as f64);
                if profile.last && items.len() < n {
                    put(row, profile.place(items.len()..n, n), -weight as f64);
                }
            }
        }
    })?;
    let unlisted = short_ballots(profile);
    for row in out.chunks_mut(n) {
        control.check()?;
        unlisted.iter().for_each(|&(size, weight)| put(row, profile.place(size..n, n), weight as f64));
        let mut distance: f64 = row.iter().enumerate().map(|(place, weight)| place as f64 * weight).sum();
        accumulate(row);
        let total = row[n - 1];
        for cell in row {
            let slope = 2.0 * *cell - total;
            *cell = distance;
            distance += slope;
        }
    }
    Ok(())
}

/// `out[j][c]`: the weight with which coordinate `j` of the Lehmer code is `c`. A tie spreads its ballot's
/// weight evenly over the values that breaking it could give. Unlisted items are last.
pub fn lehmer(profile: Profile, out: &mut [f64], control: &Control) -> Result<(), Cancelled> {
    let n = profile.n;
    // Rows hold differences until the end.
    let mut spread = |item: usize, least: usize, most: usize, weight: i64| {
        let share = weight as f64 / (most - least + 1) as f64;
        out[item * n + least] += share;
        if most + 1 < n {
            out[item * n + most + 1] -= share;
        }
    };
    let width = short_ballots(profile).last().map_or(0, |&(size, _)| size + 1);
    // `gaps[j][t]`, once summed over `j`: the weight that leaves `j` out and lists `t` smaller items.
    let mut gaps = vec![0; (n + 1) * width];
    let (mut ahead, mut scratch) = (Ahead::new(n), Vec::new());
    profile.each(control, |items, levels, weight| {
        for tie in ties(levels).map(|tie| &items[tie]) {
            scratch.clear();
            scratch.extend(tie.iter().map(|&item| item - ahead.below(item)));
            tie.iter().for_each(|&item| ahead.add(item));
            for (&item, &most) in tie.iter().zip(&scratch) {
                let least = if tie.len() == 1 { most } else { item - ahead.below(item) };
                spread(item as usize, least as usize, most as usize, weight);
            }
        }
        items.iter().for_each(|&item| ahead.clear(item));
        if items.len() < width {
            items.clone_into(&mut scratch);
            scratch.sort_unstable();
            gaps[0] += weight;
            for (smaller, &item) in scratch.iter().enumerate() {
                gaps[item as usize * width + smaller] -= weight;
                gaps[(item as usize + 1) * width + smaller + 1] += weight;
            }
        }
    })?;
    for item in 0..n {
        control.check()?;
        for smaller in 0..width.min(item + 1) {
            let weight = gaps[item * width + smaller];
            gaps[(item + 1) * width + smaller] += weight;
            spread(item, 0, item - smaller, weight);
        }
    }
    out.chunks_mut(n).for_each(accumulate);
    Ok(())
}

/// `out[i][j]`: the weight with which a walk at `i` steps to `j`, over the ballots that list both. It draws
/// from the items at least as high as `i` (MC2), or if `from_all` from the whole ballot and moves only
/// strictly up (MC3).
pub fn steps(profile: Profile, from_all: bool, out: &mut [f64], control: &Control) -> Result<(), Cancelled> {
    /// Steps between looks at the watcher.
    const CHECK_EVERY: usize = 1 << 20;
    let mut unchecked = 0;
    for (items, levels, weight) in (0..profile.n_ballots()).map(|index| profile.ballot(index)) {
        for tie in ties(levels) {
            let (reach, choices) = if from_all { (tie.start, items.len()) } else { (tie.end, tie.end) };
            let share = weight as f64 / choices as f64;
            for &item in &items[tie] {
                let row = &mut out[item as usize * profile.n..][..profile.n];
                items[..reach].iter().for_each(|&other| row[other as usize] += share);
                unchecked += reach + 1;
                if unchecked > CHECK_EVERY {
                    control.check()?;
                    unchecked = 0;
                }
            }
        }
    }
    Ok(())
}
