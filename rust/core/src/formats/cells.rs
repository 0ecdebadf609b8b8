//! Splits delimited text into a table of codes, each standing for one distinct text.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

use super::words::Words;
use super::{CHECK_EVERY, Error, invalid};
use crate::control::Control;

/// Padding short rows may multiply the cells by this much, beyond a small table.
const MAX_PADDING: usize = 64;
const SMALL_TABLE: usize = 1 << 22;

#[derive(Default)]
pub struct Cells {
    pub words: Words,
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
    fn add_row<'a>(&mut self, cells: impl Iterator<Item = &'a [u8]>, line: usize) {
        let start = self.codes.len();
        self.codes.extend(cells.enumerate().map(|(column, cell)| self.words.code(cell, Some(column))));
        self.end_row(start, line);
    }

    fn end_row(&mut self, start: usize, line: usize) {
        self.sizes.push((self.codes.len() - start) as u32);
        self.lines.push(line as u32);
    }

    /// Adds the text's first line if it is whole and no cell of it is quoted, and returns the bytes it took.
    #[inline]
    fn add_plain_row(&mut self, text: &[u8], separator: u8, line: usize) -> Option<usize> {
        let (start, mut rest) = (self.codes.len(), text);
        while rest.first() != Some(&b'"')
            && let Some(end) = rest.iter().position(|&byte| byte == separator || byte == b'\n')
        {
            self.codes.push(self.words.code(&rest[..end], Some(self.codes.len() - start)));
            let last = rest[end] == b'\n';
            rest = &rest[end + 1..];
            if last {
                self.end_row(start, line);
                return Some(text.len() - rest.len());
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

/// Reads the rows that have quotes.
struct Quoted {
    reader: Reader,
    row: Vec<u8>,
    ends: Vec<usize>,
}

impl Quoted {
    /// The bytes that the first row takes and its cells, if the text finishes it.
    fn first_row(&mut self, text: &[u8]) -> Option<(usize, impl Iterator<Item = &[u8]>)> {
        let Quoted { reader, row, ends } = self;
        let (mut at, mut filled, mut count) = (0, 0, 0);
        while at < text.len() {
            let (outcome, read, written, ended) =
                reader.read_record(&text[at..], &mut row[filled..], &mut ends[count..]);
            (at, filled, count) = (at + read, filled + written, count + ended);
            match outcome {
                ReadRecordResult::OutputFull => row.resize(2 * row.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::Record => {
                    let (mut start, row) = (0, &*row);
                    return Some((
                        at,
                        ends[..count].iter().map(move |&end| &row[std::mem::replace(&mut start, end)..end]),
                    ));
                }
                ReadRecordResult::InputEmpty | ReadRecordResult::End => break,
            }
        }
        None
    }
}

/// The rows that end in a line feed, as CSV with this separator.
pub fn delimited(text: &str, separator: u8, lines_before: usize, control: &Control) -> Result<Cells, Error> {
    let reader = ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
    let mut quoted = Quoted { reader, row: vec![0; 1 << 10], ends: vec![0; 1 << 6] };
    let mut cells = Cells::default();
    let (text, mut at, mut line, mut checked) = (text.as_bytes(), 0, 0, 0);
    while at < text.len() {
        let rest = &text[at..];
        if rest[0] == b'\n' {
            (at, line) = (at + 1, line + 1);
            continue;
        }
        if let Some(size) = cells.add_plain_row(rest, separator, line + 1) {
            (at, line) = (at + size, line + 1);
        } else if let Some((size, texts)) = quoted.first_row(rest) {
            (at, line) = (at + size, line + rest[..size].iter().filter(|&&byte| byte == b'\n').count());
            cells.add_row(texts, line);
        } else {
            break;
        }
        cells.consumed = at;
        if at > checked + CHECK_EVERY {
            control.check()?;
            checked = at;
        }
    }
    cells.pad(lines_before)
}

/// Every line that is not blank, split at white space.
pub fn spaced(text: &str, control: &Control) -> Result<Cells, Error> {
    let mut cells = Cells { consumed: text.len(), ..Cells::default() };
    for (line, text) in super::lines(text) {
        cells.add_row(text.split_whitespace().map(str::as_bytes), line);
        if cells.lines.len().is_multiple_of(CHECK_EVERY / 64) {
            control.check()?;
        }
    }
    cells.pad(0)
}
