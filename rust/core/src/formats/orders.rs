//! Orders written in one cell, such as `A > B = C` or `A;B;C;`.

use super::CHECK_EVERY;
use super::words::Words;
use crate::ballots::lists::{Lists, OwnedLists};
use crate::control::{Cancelled, Control};

/// One ballot for each text, over the names that they hold. Blank names are left out.
pub fn split(
    texts: &[&str],
    before: &str,
    tie: Option<&str>,
    control: &Control,
) -> Result<(OwnedLists, Words), Cancelled> {
    let (mut lists, mut names) = (OwnedLists::default(), Words::default());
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

/// For each entry, whether its ballot names its item, one of `n`, for the first time there.
pub fn first_mentions(lists: Lists, n: usize) -> Vec<bool> {
    let mut last_seen = vec![usize::MAX; n];
    let entries = lists
        .iter()
        .enumerate()
        .flat_map(|(ballot, (items, _))| items.iter().map(move |&item| (ballot, item)));
    entries.map(|(ballot, item)| std::mem::replace(&mut last_seen[item as usize], ballot) != ballot).collect()
}
