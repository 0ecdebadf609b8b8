//! Parsers and writers of the text formats. Every fault names its line.

pub mod cells;
pub mod decode;
pub mod lolib;
pub mod numbers;
pub mod orders;
pub mod preflib;
pub mod texts;
pub mod trec;

use crate::control::Cancelled;

/// Bytes parsed between looks at the watcher.
const CHECK_EVERY: usize = 1 << 20;

#[derive(Debug)]
pub enum Error {
    /// What is wrong, in words for the user.
    Invalid(String),
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Error::Cancelled
    }
}

fn invalid(line: usize, problem: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("line {line} {problem}"))
}

/// The start of some text, quoted for a message.
fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(30).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// The lines that are not blank, trimmed, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
