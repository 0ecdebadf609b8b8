//! Splits delimited text into a table of codes, each standing for one distinct text.

use memchr::{memchr, memchr_iter};

use super::texts::Interner;
use super::{CHECK_EVERY, Error, invalid};
use crate::control::Control;

/// Padding short rows may multiply the cells by this much, beyond a small table.
const MAX_PADDING: usize = 64;
const SMALL_TABLE: usize = 1 << 22;

#[derive(Default)]
pub struct Cells {
    pub interner: Interner,
    /// Row by row, padded with blanks to `width`.
    pub codes: Vec<u32>,
    pub width: usize,
    /// How many cells each row had.
    pub sizes: Vec<u32>,
    /// The line on which each row ends.
    pub lines: Vec<u32>,
    /// The bytes that the rows took. The rest is a row that the text does not finish.
    pub consumed: usize,
}

impl Cells {
    /// Adds the text's first row if it is whole, and returns the bytes and the lines that it took.
    #[inline]
    fn add_row(&mut self, text: &[u8], separator: u8, unquoted: &mut Vec<u8>) -> Option<(usize, usize)> {
        let (start, mut at, mut lines) = (self.codes.len(), 0, 1);
        while let Some(size) = cell_end(&text[at..], separator) {
            let mut cell = &text[at..at + size];
            if matches!(cell.first(), Some(b'"' | b' ' | b'='))
                && let [b'"', ..] | [b'=', b'"', ..] = cell.trim_ascii_start()
            {
                let Some(size) = unquote(&text[at..], separator, unquoted) else { break };
                lines += memchr_iter(b'\n', unquoted).count();
                (cell, at) = (&unquoted[..], at + size);
            } else {
                at += size;
            }
            self.codes.push(self.interner.code(cell, Some(self.codes.len() - start)));
            at += 1;
            if text[at - 1] == b'\n' {
                self.sizes.push((self.codes.len() - start) as u32);
                return Some((at, lines));
            }
        }
        self.codes.truncate(start);
        None
    }

    fn pad(mut self, lines_before: usize) -> Result<Self, Error> {
        self.width = self.sizes.iter().max().map_or(0, |&size| size as usize);
        let padded = self.width * self.sizes.len();
        if padded > SMALL_TABLE.max(MAX_PADDING * self.codes.len()) {
            let row = self.sizes.iter().position(|&size| size as usize == self.width).unwrap_or(0);
            let problem = format!("has {} cells, far more than the others; remove it", self.width);
            return Err(invalid(lines_before + self.lines[row] as usize, problem));
        }
        let mut end = self.codes.len();
        self.codes.resize(padded, 0);
        for (row, &size) in self.sizes.iter().enumerate().rev() {
            let (from, to) = (end - size as usize, row * self.width);
            if end == to + self.width {
                break;
            }
            self.codes.copy_within(from..end, to);
            self.codes[to + size as usize..to + self.width].fill(0);
            end = from;
        }
        Ok(self)
    }
}

/// Where the first separator or line feed is. Eight bytes are searched at once, as most cells end within them.
#[inline(always)]
fn cell_end(text: &[u8], separator: u8) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let ends = |&byte: &u8| byte == separator || byte == b'\n';
    if text.get(1).is_some_and(ends) && !ends(&text[0]) {
        return Some(1);
    }
    let (words, tail) = text.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let [a, b] = [separator, b'\n'].map(|byte| u64::from_le_bytes(*word) ^ (ONES * u64::from(byte)));
        let found = (a.wrapping_sub(ONES) & !a | b.wrapping_sub(ONES) & !b) & (ONES << 7);
        if found != 0 {
            return Some(8 * index + found.trailing_zeros() as usize / 8);
        }
    }
    tail.iter().position(ends).map(|at| 8 * words.len() + at)
}

/// Copies the first cell, which opens a quote, without its quotes, and returns where it ends.
///
/// Spaces may stand around the quotes, and a spreadsheet's `="007"` is the text inside. If more follows the closing
/// quote, as in `"Weird Al" Yankovic`, the quotes are part of the text; over several lines, one was left open.
fn unquote(text: &[u8], separator: u8, cell: &mut Vec<u8>) -> Option<usize> {
    let mut at = memchr(b'"', text)? + 1;
    cell.clear();
    loop {
        let quote = at + memchr(b'"', &text[at..])?;
        cell.extend_from_slice(&text[at..quote]);
        at = quote + 1;
        if *text.get(at)? != b'"' {
            break;
        }
        cell.push(b'"');
        at += 1;
    }
    let end = at + cell_end(&text[at..], separator)?;
    if !text[at..end].trim_ascii().is_empty() {
        if cell.contains(&b'\n') {
            return None;
        }
        text[..end].clone_into(cell);
    }
    Some(end)
}

/// The rows that end in a line feed, as CSV with this separator.
pub fn delimited(text: &str, separator: u8, lines_before: usize, control: &Control) -> Result<Cells, Error> {
    let (mut cells, mut unquoted) = (Cells::default(), Vec::new());
    let (text, mut at, mut line, mut checked) = (text.as_bytes(), 0, 0, 0);
    while at < text.len() {
        if text[at] == b'\n' {
            (at, line) = (at + 1, line + 1);
            continue;
        }
        let Some((size, lines)) = cells.add_row(&text[at..], separator, &mut unquoted) else { break };
        (at, line) = (at + size, line + lines);
        cells.lines.push(line as u32);
        cells.consumed = at;
        if at > checked + CHECK_EVERY {
            control.check()?;
            checked = at;
        }
    }
    cells.pad(lines_before)
}
