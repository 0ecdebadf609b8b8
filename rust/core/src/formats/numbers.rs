//! Numbers as people write them: `85.2%`, `1,234.5`, `1.234,5`, `0.91 ± 0.02`, `N/A`.

use super::texts::Texts;
use crate::control::{Cancelled, Control};

/// What a cell holds. The Python side has the same codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Gap,
    Number,
    Percentage,
    /// `1st`, `second choice`, `Rank 3`.
    Place,
    Text,
    /// A spreadsheet's `#DIV/0!`.
    Error,
}

/// The words that cells are compared with, in lower case.
pub struct Lexicon {
    pub gaps: Vec<String>,
    pub errors: Vec<String>,
    /// `choice`, `rank`: what may stand before or after a place.
    pub nouns: Vec<String>,
    /// `first`, `second` and so on.
    pub ordinals: Vec<String>,
    /// `best`, `least`: what may explain a place, as in `1 (best)`.
    pub ends: Vec<String>,
}

/// The value of `1,234.5` if `mark` is the decimal mark, where the groups of thousands must be whole.
fn with_mark(text: &str, mark: char) -> Option<f64> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (whole, fraction) =
        digits.split_once(mark).map_or((digits, None), |(whole, rest)| (whole, Some(rest)));
    let between_groups = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\''];
    if !whole.contains(between_groups) && (mark == '.' || fraction.is_none()) {
        return text.parse().ok();
    }
    let groups: Vec<&str> = whole.split(between_groups).collect();
    let fits =
        |group: &str, least| (least..=3).contains(&group.len()) && group.bytes().all(|b| b.is_ascii_digit());
    let grouped =
        fits(groups[0], 1) && !whole.starts_with('0') && groups[1..].iter().all(|group| fits(group, 3));
    if groups.len() > 1 && !grouped {
        return None;
    }
    format!("{sign}{}.{}", groups.concat(), fraction.unwrap_or("")).parse().ok()
}

/// The place that a short phrase names.
fn place(text: &str, lexicon: &Lexicon) -> Option<u16> {
    let lower = (text.len() < 40).then(|| text.to_ascii_lowercase())?;
    if let Some((number, remark)) = lower.split_once(['(', '-', '=', ':'])
        && remark.split([' ', '(', ')']).any(|word| lexicon.ends.iter().any(|end| end == word))
    {
        return place(number.trim(), lexicon);
    }
    let mut nouns = lexicon.nouns.iter().map(String::as_str);
    let rest = nouns.find_map(|noun| lower.strip_prefix(noun).or_else(|| lower.strip_suffix(noun)));
    let core = rest.unwrap_or(&lower).trim_matches([' ', '_', '#', '.', '=']);
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| core.strip_suffix(ending)).unwrap_or(core);
    digits
        .parse()
        .ok()
        .or_else(|| (1..).zip(&lexicon.ordinals).find(|&(_, word)| word == core).map(|(place, _)| place))
}

/// The mean of `0.91 ± 0.02`, `0.91 +/- 0.02` or `70.1 (1.2)`.
fn without_spread(text: &str) -> &str {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "*-+−.".contains(first)) {
        return text;
    }
    let numeric = |spread: &str| spread.chars().all(|c| c.is_ascii_digit() || " .,%)*±+-e".contains(c));
    let parts = ["(", "±", "+/-", "+-"].iter().find_map(|mark| text.split_once(mark));
    parts.filter(|(_, spread)| numeric(spread)).map_or(text, |(mean, _)| mean)
}

/// The kind of a trimmed cell, and its value with a decimal point and with a decimal comma (NaN for none).
/// A percentage is not divided by 100.
fn read(text: &str, lexicon: &Lexicon) -> (Kind, f64, f64) {
    if text.len() < 300
        && text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && let Ok(value) = text.parse()
    {
        // With a decimal comma, a point can only separate thousands.
        let comma = match text.split_once('.') {
            None => Some(value),
            Some((_, fraction)) => (fraction.len() == 3).then(|| with_mark(text, ',')).flatten(),
        };
        return (Kind::Number, value, comma.unwrap_or(f64::NAN));
    }
    // Tables in papers mark the best score with stars, and follow a mean with its spread.
    let bare = without_spread(text).trim_matches(['*', ' ', '†', '‡']);
    let number = bare.strip_suffix('%').map_or(bare, str::trim_end);
    let signed = number.strip_prefix('−').map(|digits| format!("-{digits}"));
    let number = signed.as_deref().unwrap_or(number);
    if number.trim_start_matches(['-', '+', '.', ',']).starts_with(|first: char| first.is_ascii_digit()) {
        let [point, comma] = ['.', ','].map(|mark| with_mark(number, mark).filter(|value| value.is_finite()));
        if point.or(comma).is_some() {
            let kind =
                if bare.ends_with('%') || text.ends_with('%') { Kind::Percentage } else { Kind::Number };
            return (kind, point.unwrap_or(f64::NAN), comma.unwrap_or(f64::NAN));
        }
    }
    if let Some(place) = place(text, lexicon) {
        return (Kind::Place, place.into(), place.into());
    }
    let among = |words: &[String]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let other = if among(&lexicon.errors) { Kind::Error } else { Kind::Text };
    (if text.is_empty() || among(&lexicon.gaps) { Kind::Gap } else { other }, f64::NAN, f64::NAN)
}

/// The kind of every text, its value with a decimal point, and its value with a decimal comma.
pub type Numbers = (Vec<u8>, Vec<f64>, Vec<f64>);

pub fn read_all(texts: &Texts, lexicon: &Lexicon, control: &Control) -> Result<Numbers, Cancelled> {
    /// Texts in one task.
    const BATCH: usize = 1 << 14;
    let (mut kinds, mut points, mut commas) =
        (vec![0; texts.count()], vec![0.0; texts.count()], vec![0.0; texts.count()]);
    let tasks =
        kinds.chunks_mut(BATCH).zip(points.chunks_mut(BATCH)).zip(commas.chunks_mut(BATCH)).enumerate();
    control.map(tasks, |(batch, ((kinds, points), commas))| {
        for k in 0..kinds.len() {
            let (kind, point, comma) = read(texts.get(batch * BATCH + k).unwrap_or_default(), lexicon);
            (kinds[k], points[k], commas[k]) = (kind as u8, point, comma);
        }
    })?;
    Ok((kinds, points, commas))
}
