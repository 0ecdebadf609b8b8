//! PrefLib's ordinal files: a header, then one line `count: 3,{1,4},2` for each distinct ballot.

mod header;

use std::fmt::Write;

use super::{CHECK_EVERY, Error, excerpt, invalid, lines};
use crate::ballots::lists::{Lists, OwnedLists};
use crate::control::{Cancelled, Control};
use crate::margins::MAX_COUNT;
use header::{Declared, Header};

pub struct Profile<'a> {
    pub numbers: Vec<u64>,
    pub names: Vec<&'a str>,
    pub lists: OwnedLists,
    pub counts: Vec<i64>,
}

/// Reads ballots into lists, checking each against the items.
struct Ballots<'a> {
    numbers: &'a [u64],
    /// For each item, the last line that listed it.
    listed_on: Vec<usize>,
    lists: OwnedLists,
}

impl Ballots<'_> {
    #[inline]
    fn position(&self, number: u64) -> Option<usize> {
        let guess = number.wrapping_sub(*self.numbers.first()?) as usize;
        if self.numbers.get(guess) == Some(&number) {
            Some(guess)
        } else {
            self.numbers.binary_search(&number).ok()
        }
    }

    /// Adds one ballot, and returns how many items and how many levels it has.
    fn add(&mut self, line: usize, text: &str) -> Result<(usize, usize), Error> {
        let bytes = text.as_bytes();
        let start = self.lists.items.len();
        let (mut at, mut level) = (0, 0);
        // Where the open tie starts, and whether a comma must come before the next item.
        let (mut tie, mut needs_comma) = (None, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'0'..=b'9' if !needs_comma => {
                    let (from, mut number) = (at, 0u64);
                    while let Some(&digit @ b'0'..=b'9') = bytes.get(at) {
                        number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
                        at += 1;
                    }
                    let Some(item) = self.position(number).filter(|_| at - from < 20) else {
                        let number = excerpt(&text[from..at]);
                        return Err(invalid(line, format!("lists item {number}, which the header lacks")));
                    };
                    if std::mem::replace(&mut self.listed_on[item], line) == line {
                        return Err(invalid(
                            line,
                            format!("lists item {number} twice; each may appear once"),
                        ));
                    }
                    self.lists.push(item as u32, level);
                    level += u32::from(tie.is_none());
                    needs_comma = bytes.get(at) != Some(&b',');
                    at += usize::from(!needs_comma);
                    continue;
                }
                b',' if needs_comma => needs_comma = false,
                b'{' if tie.is_none() && !needs_comma => tie = Some(self.lists.items.len()),
                b'}' if tie.is_some() => {
                    level += u32::from(tie.take() != Some(self.lists.items.len()));
                    needs_comma = true;
                }
                b' ' | b'\t' => {}
                _ => {
                    let rest = excerpt(&text[at..]);
                    return Err(invalid(line, format!("has a stray {rest}; write a ballot as 3,{{1,4}},2")));
                }
            }
            at += 1;
        }
        if tie.is_some() {
            return Err(invalid(line, "opens a tie and does not close it; add `}`"));
        }
        self.lists.end_ballot();
        Ok((self.lists.items.len() - start, level as usize))
    }
}

fn agree(declared: Option<Declared<u64>>, found: u64, noun: &str) -> Result<(), Error> {
    match declared {
        Some(Declared { line, value }) if value != found => Err(invalid(
            line,
            format!("declares {value} {noun}, but the file holds {found}; it may be cut short or edited"),
        )),
        _ => Ok(()),
    }
}

/// Reads either layout, and refuses a header that contradicts the ballots.
pub fn parse<'a>(text: &'a str, max_items: usize, control: &Control) -> Result<Profile<'a>, Error> {
    let mut lines = lines(text).peekable();
    let (mut header, separator) = match lines.peek() {
        Some((_, first)) if first.starts_with('#') => (Header::current(&mut lines, max_items)?, ':'),
        _ => (Header::legacy(&mut lines, max_items)?, ','),
    };
    let (numbers, names) = header.items(text.len())?;
    let kind = header.data_type.map_or("toi", |declared| declared.value);
    let (strict, complete) = (kind.starts_with('s'), kind.ends_with('c'));
    let mut ballots =
        Ballots { numbers: &numbers, listed_on: vec![0; names.len()], lists: OwnedLists::default() };
    ballots.lists.items.reserve(text.len() / 3);
    ballots.lists.levels.reserve(text.len() / 3);
    let (mut counts, mut voters, mut unchecked) = (Vec::new(), 0, 0);
    for (line, text) in lines.filter(|(_, text)| !text.starts_with('#')) {
        let parts = text.split_once(separator).or((separator == ',').then_some((text, "")));
        let parsed = parts.and_then(|(count, ballot)| Some((count.trim_end().parse::<u64>().ok()?, ballot)));
        let (count, ballot) = parsed.ok_or_else(|| {
            invalid(
                line,
                format!("is {}; start it with a whole count of voters and `{separator}`", excerpt(text)),
            )
        })?;
        voters = count.saturating_add(voters);
        if voters > MAX_COUNT as u64 {
            return Err(invalid(line, "takes the voters past 2**53; divide the counts by a common factor"));
        }
        let (size, levels) = ballots.add(line, ballot)?;
        if (strict && levels < size) || (complete && size < names.len()) {
            let fault = if strict && levels < size { "has a tie" } else { "leaves an item out" };
            return Err(invalid(
                line,
                format!("{fault}, which the type {kind} forbids; the type toi allows it"),
            ));
        }
        counts.push(count as i64);
        unchecked += text.len();
        if unchecked > CHECK_EVERY {
            control.check()?;
            unchecked = 0;
        }
    }
    agree(header.n_voters, voters, "voters")?;
    agree(header.n_orders, counts.len() as u64, "orders")?;
    let lists = ballots.lists;
    Ok(Profile { numbers, names, lists, counts })
}

/// The lines under the header, commonest ballot first, and how many there are. Equal ballots share a line.
pub fn body(lists: Lists, counts: &[i64], control: &Control) -> Result<(String, usize), Cancelled> {
    let mut distinct = std::collections::HashMap::<String, (i64, usize)>::new();
    let (mut text, mut sorted, mut unchecked) = (String::new(), Vec::new(), 0);
    for (ballot, ((items, levels), &count)) in lists.iter().zip(counts).enumerate() {
        sorted.clear();
        sorted.extend(levels.iter().zip(items));
        sorted.sort_unstable();
        text.clear();
        for tie in sorted.chunk_by(|a, b| a.0 == b.0) {
            text.push_str(if tie.len() > 1 { "{" } else { "" });
            tie.iter().for_each(|&(_, item)| _ = write!(text, "{},", item + 1));
            text.pop();
            text.push_str(if tie.len() > 1 { "}," } else { "," });
        }
        text.pop();
        match distinct.get_mut(&text) {
            Some((total, _)) => *total += count,
            None => _ = distinct.insert(text.clone(), (count, ballot)),
        }
        unchecked += text.len() + 1;
        if unchecked > CHECK_EVERY {
            control.check()?;
            unchecked = 0;
        }
    }
    let mut rows: Vec<_> = distinct.into_iter().filter(|&(_, (count, _))| count > 0).collect();
    rows.sort_unstable_by_key(|&(_, (count, first))| (-count, first));
    text.clear();
    rows.iter().for_each(|(ballot, (count, _))| _ = writeln!(text, "{count}: {ballot}"));
    Ok((text, rows.len()))
}
