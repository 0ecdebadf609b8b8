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
    /// Counting first is much cheaper than growing.
    fn reserve(&mut self, text: &[u8], separator: u8) {
        let rows = memchr_iter(b'\n', text).count();
        self.codes.reserve(rows + memchr_iter(separator, text).count());
        self.sizes.reserve(rows);
        self.lines.reserve(rows);
    }

    /// Adds the row that starts at `at` if the text finishes it, and returns its end and the lines that it took.
    #[inline(always)]
    fn add_row(&mut self, ends: &mut Ends, mut at: usize, unquoted: &mut Vec<u8>) -> Option<(usize, usize)> {
        let (text, start, mut lines) = (ends.text, self.codes.len(), 1);
        while let Some(mut end) = ends.next() {
            let column = self.codes.len() - start;
            let code = if end == at + 1
                && let Some(code) = self.interner.known_digit(text[at])
            {
                code
            } else if matches!(text[at], b'"' | b' ' | b'=')
                && let [b'"', ..] | [b'=', b'"', ..] = text[at..end].trim_ascii_start()
            {
                let Some(after) = unquote(ends, at, end, unquoted) else { break };
                (end, lines) = (after, lines + memchr_iter(b'\n', unquoted).count());
                self.interner.code(unquoted, Some(column))
            } else {
                self.interner.code_within(text, at, end, column)
            };
            self.codes.push(code);
            at = end + 1;
            if text[end] == b'\n' {
                self.sizes.push((column + 1) as u32);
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

/// The positions of the separators and line feeds. They are found 64 bytes at a time, as the bits of a mask.
struct Ends<'a> {
    text: &'a [u8],
    separator: u8,
    /// Where the next block starts.
    next: usize,
    mask: u64,
}

/// The mask of the text's first 64 bytes.
#[inline(never)]
fn mask_of(text: &[u8], separator: u8) -> u64 {
    /// Gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
    let mut flags: [u8; 64] = text.first_chunk().copied().unwrap_or_else(padded);
    for flag in &mut flags {
        *flag = u8::from(*flag == separator) | u8::from(*flag == b'\n');
    }
    let words = flags.as_chunks::<8>().0.iter().map(|word| u64::from_le_bytes(*word));
    (0..).zip(words).fold(0, |mask, (k, word)| mask | (word.wrapping_mul(GATHER) >> 56) << (8 * k))
}

impl Iterator for Ends<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.mask == 0 {
            let rest = self.text.get(self.next..)?;
            (self.mask, self.next) = (mask_of(rest, self.separator), self.next + 64);
        }
        let end = self.next - 64 + self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some(end)
    }
}

/// Copies a cell that opens a quote, without its quotes, and returns where it ends: at `end` or a later one.
///
/// Spaces may stand around the quotes, and a spreadsheet's `="007"` is the text inside. If more follows the closing
/// quote, as in `"Weird Al" Yankovic`, the quotes are part of the text; over several lines, one was left open.
#[inline(always)]
fn unquote(ends: &mut Ends, start: usize, mut end: usize, cell: &mut Vec<u8>) -> Option<usize> {
    let text = ends.text;
    let mut at = start + memchr(b'"', &text[start..])? + 1;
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
    while end < at {
        end = ends.next()?;
    }
    if !text[at..end].trim_ascii().is_empty() {
        if cell.contains(&b'\n') {
            return None;
        }
        text[start..end].clone_into(cell);
    }
    Some(end)
}

/// The rows that end in a line feed, as CSV with this separator.
pub fn delimited(text: &str, separator: u8, lines_before: usize, control: &Control) -> Result<Cells, Error> {
    let (mut cells, mut unquoted) = (Cells::default(), Vec::new());
    let (text, mut at, mut line, mut checked) = (text.as_bytes(), 0, 0, 0);
    let mut ends = Ends { text, separator, next: 0, mask: 0 };
    cells.reserve(text, separator);
    while at < text.len() {
        if text[at] == b'\n' {
            ends.next();
            (at, line) = (at + 1, line + 1);
            continue;
        }
        let Some((end, lines)) = cells.add_row(&mut ends, at, &mut unquoted) else { break };
        (at, line) = (end, line + lines);
        cells.lines.push(line as u32);
        cells.consumed = at;
        if at > checked + CHECK_EVERY {
            control.check()?;
            checked = at;
        }
    }
    cells.pad(lines_before)
}
