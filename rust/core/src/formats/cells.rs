//! Splits delimited text into a table of codes, each standing for one distinct text.

use csv_core::{ReadRecordResult, ReaderBuilder};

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
        self.codes.extend(cells.map(|cell| self.words.code(cell)));
        self.sizes.push((self.codes.len() - start) as u32);
        self.lines.push(line as u32);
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

/// The rows that end in a line feed, as CSV with this separator.
pub fn delimited(text: &str, separator: u8, lines_before: usize, control: &Control) -> Result<Cells, Error> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut cells = Cells::default();
    let (mut row, mut ends) = (vec![0; 1 << 10], vec![0; 1 << 6]);
    let (mut at, mut filled, mut count, mut checked) = (0, 0, 0, 0);
    while at < text.len() {
        let (outcome, read, written, ended) =
            reader.read_record(&text.as_bytes()[at..], &mut row[filled..], &mut ends[count..]);
        (at, filled, count) = (at + read, filled + written, count + ended);
        match outcome {
            ReadRecordResult::OutputFull => row.resize(2 * row.len(), 0),
            ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
            ReadRecordResult::Record => {
                let mut start = 0;
                let texts = ends[..count].iter().map(|&end| &row[std::mem::replace(&mut start, end)..end]);
                cells.add_row(texts, reader.line() as usize - 1);
                (cells.consumed, filled, count) = (at, 0, 0);
            }
            ReadRecordResult::InputEmpty | ReadRecordResult::End => break,
        }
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
        if cells.lines.len() % (CHECK_EVERY / 64) == 0 {
            control.check()?;
        }
    }
    cells.pad(0)
}
