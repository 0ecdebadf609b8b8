//! Orders written in one cell, such as `A > B = C` or `A;B;C;`.

use super::CHECK_EVERY;
use super::texts::Interner;
use crate::ballots::lists::{Lists, OwnedLists};
use crate::control::{Cancelled, Control};

/// One ballot for each text, over the names that they hold. Blank names are left out.
pub fn split(
    texts: &[&str],
    before: &str,
    tie: Option<&str>,
    control: &Control,
) -> Result<(OwnedLists, Interner), Cancelled> {
    let (mut lists, mut names) = (OwnedLists::default(), Interner::default());
    for (ballot, text) in texts.iter().enumerate() {
        for (level, group) in (0..).zip(text.split(before)) {
            let mut add = |name: &str| match names.code(name.as_bytes(), None) {
                0 => {}
                code => lists.push(code, level),
            };
            match tie {
                Some(tie) => group.split(tie).for_each(add),
                None => add(group),
            }
        }
        lists.end_ballot();
        if ballot % (CHECK_EVERY / 256) == 0 {
            control.check()?;
        }
    }
    Ok((lists, names))
}

/// What a cell of a ballot stands for, if not for an item. The Python side has the same codes.
const BLANK: i64 = -1;
const OVERVOTE: i64 = -3;

pub struct Cleaned {
    pub lists: OwnedLists,
    /// For each item, how often it stands on a ballot, and how often it was named there again.
    pub uses: Vec<i64>,
    pub repeats: Vec<i64>,
    /// Blanks that a choice follows.
    pub skipped: usize,
}

/// Ballots of codes as ballots of `n` items. `meanings` has each code's item, or a negative number for a mark.
pub fn clean(written: Lists, meanings: &[i64], n: usize, stop_at_overvote: bool) -> Cleaned {
    let mut lists = OwnedLists::default();
    lists.items.reserve(written.items.len());
    lists.levels.reserve(written.items.len());
    let (mut uses, mut repeats, mut last_seen, mut skipped) =
        (vec![0; n], vec![0; n], vec![usize::MAX; n], 0);
    for (ballot, (codes, levels)) in written.iter().enumerate() {
        let mut after_blank = false;
        for (&code, &level) in codes.iter().zip(levels) {
            let meaning = meanings[code as usize];
            if let Ok(item) = usize::try_from(meaning) {
                skipped += usize::from(after_blank);
                if std::mem::replace(&mut last_seen[item], ballot) == ballot {
                    repeats[item] += 1;
                } else {
                    uses[item] += 1;
                    lists.push(item as u32, level);
                }
            } else if meaning == OVERVOTE && stop_at_overvote {
                break;
            }
            after_blank = meaning == BLANK;
        }
        lists.end_ballot();
    }
    Cleaned { lists, uses, repeats, skipped }
}
