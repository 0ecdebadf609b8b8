//! TREC runs: lines of `topic Q0 document rank score tag`. Each run is one ballot on each of its topics.

use foldhash::HashMap;

use super::{CHECK_EVERY, Error, excerpt, invalid, lines};
use crate::ballots::lists::OwnedLists;
use crate::control::Control;

/// A run is known by the position of its file and by its tag.
pub type Run<'a> = (usize, &'a str);

pub struct Topic<'a> {
    pub name: &'a str,
    /// Sorted.
    pub documents: Vec<&'a str>,
    pub runs: Vec<Run<'a>>,
    /// A ballot for each run, by falling score. Equal scores tie, and a document keeps its best.
    pub lists: OwnedLists,
    /// Lines left out because their run had the document already.
    pub repeats: usize,
}

/// Where a file has its fields. The score follows the document and its rank, and the tag follows the score.
struct Fields {
    document: usize,
    tagged: bool,
}

impl Fields {
    fn of(line: &str) -> Self {
        let words: Vec<&str> = line.split_whitespace().collect();
        let number = |at: usize| words.get(at).is_some_and(|word| word.parse::<f64>().is_ok());
        let filler = matches!(words.get(1), Some(&("Q0" | "q0"))) || (words.len() > 5 && number(4));
        let document = 1 + usize::from(filler);
        Fields { document, tagged: words.len() > document + 3 || !filler }
    }

    /// The topic, document, score and tag of a line.
    fn read<'a>(&self, line: usize, text: &'a str) -> Result<(&'a str, &'a str, f64, &'a str), Error> {
        let mut words = text.split_ascii_whitespace();
        let (topic, document, score) = (words.next(), words.nth(self.document - 1), words.nth(1));
        let tag = if self.tagged { words.next() } else { Some("") };
        let (Some(topic), Some(document), Some(score), Some(tag)) = (topic, document, score, tag) else {
            return Err(invalid(line, "is no line of a run; write topic Q0 document rank score tag"));
        };
        match score.parse::<f64>() {
            Ok(value) if !value.is_nan() => Ok((topic, document, value + 0.0, tag)),
            _ => Err(invalid(line, format!("has the score {}; give a number", excerpt(score)))),
        }
    }
}

type Scored<'a> = Vec<(&'a str, f64)>;

/// The lines of several files, gathered by topic and by run, both in the order of their first line.
#[derive(Default)]
pub struct Runs<'a> {
    topics: Vec<(&'a str, Vec<(Run<'a>, Scored<'a>)>)>,
    topic_at: HashMap<&'a str, usize>,
    run_at: HashMap<(usize, Run<'a>), usize>,
}

impl<'a> Runs<'a> {
    fn place(&mut self, topic: &'a str, run: Run<'a>) -> (usize, usize) {
        let at = *self.topic_at.entry(topic).or_insert_with(|| {
            self.topics.push((topic, Vec::new()));
            self.topics.len() - 1
        });
        let runs = &mut self.topics[at].1;
        let within = *self.run_at.entry((at, run)).or_insert_with(|| {
            runs.push((run, Vec::new()));
            runs.len() - 1
        });
        (at, within)
    }

    pub fn add(&mut self, file: usize, text: &'a str, control: &Control) -> Result<(), Error> {
        let mut entries = lines(text).filter(|(_, text)| !text.starts_with('#')).peekable();
        let fields = Fields::of(entries.peek().ok_or_else(|| Error::Invalid("it is empty".into()))?.1);
        let (mut last, mut place) = (None, (0, 0));
        for (line, text) in entries {
            let (topic, document, score, tag) = fields.read(line, text)?;
            if last != Some((topic, tag)) {
                (last, place) = (Some((topic, tag)), self.place(topic, (file, tag)));
            }
            self.topics[place.0].1[place.1].1.push((document, score));
            if line.is_multiple_of(CHECK_EVERY / 64) {
                control.check()?;
            }
        }
        Ok(())
    }

    pub fn finish(self, control: &Control) -> Result<Vec<Topic<'a>>, Error> {
        Ok(control.map(self.topics.into_iter(), |(name, runs)| ballots(name, runs))?)
    }
}

fn ballots<'a>(name: &'a str, runs: Vec<(Run<'a>, Scored<'a>)>) -> Topic<'a> {
    // Each document's position, and the last ballot that named it.
    let mut known: HashMap<&str, (u32, usize)> = runs
        .iter()
        .flat_map(|(_, scored)| scored)
        .map(|&(document, _)| (document, (0, usize::MAX)))
        .collect();
    let mut documents: Vec<&str> = known.keys().copied().collect();
    documents.sort_unstable();
    for (position, document) in (0..).zip(&documents) {
        known.insert(document, (position, usize::MAX));
    }
    let mut topic = Topic { name, documents, runs: Vec::new(), lists: OwnedLists::default(), repeats: 0 };
    for (ballot, (run, mut scored)) in runs.into_iter().enumerate() {
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut level, mut above) = (0, scored[0].1);
        for (document, score) in scored {
            let (position, named_by) = known.entry(document).or_default();
            if std::mem::replace(named_by, ballot) == ballot {
                topic.repeats += 1;
            } else {
                (level, above) = (level + u32::from(score != above), score);
                topic.lists.push(*position, level);
            }
        }
        topic.lists.end_ballot();
        topic.runs.push(run);
    }
    topic
}
