//! A refusal: its cause in a sentence, and the word that it is about.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub message: String,
    /// The name or option key at fault, by which the place is found when it is not yet known.
    pub word: Option<String>,
    /// The bytes at fault in the text that was parsed.
    pub span: Option<Range<usize>>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), word: None, span: None }
    }

    pub fn about(word: &str, message: impl Into<String>) -> Self {
        Self { word: Some(word.into()), ..Self::new(message) }
    }

    pub fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// "There is no column named sped. Did you mean speed?"
    pub fn unknown<'a>(what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 12;
        let known: Vec<&str> = known.into_iter().collect();
        let hint = match nearest(word, &known) {
            Some((name, true)) => format!(" Did you mean {name}?"),
            Some(_) if known.len() <= MOST_LISTED => format!(" Choose from {}.", known.join(", ")),
            Some((name, false)) => format!(" The nearest is {name}."),
            None => String::new(),
        };
        Self::about(word, format!("There is no {what} named {word}.{hint}"))
    }

    /// The message, then the line of `text` that it is about with the place underlined.
    pub fn pointing_into(&self, text: &str) -> String {
        let Some(span) = self.span.clone().filter(|span| text.get(span.clone()).is_some()) else {
            return self.message.clone();
        };
        let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or("");
        let number = text[..start].matches('\n').count() + 1;
        // Of a long line, only the part around the fault.
        const SHOWN: usize = 120;
        let column = text[start..span.start].chars().count();
        let skipped = column.saturating_sub(SHOWN * 2 / 3);
        let line: String = line.chars().skip(skipped).take(SHOWN).collect();
        let width = text[span].lines().next().map_or(0, |part| part.chars().count());
        let indent = " ".repeat(column - skipped);
        let pointer = "^".repeat(width.clamp(1, SHOWN - indent.len()));
        format!("line {number}: {}\n  {line}\n  {indent}{pointer}", self.message)
    }
}

/// The most similar name, and whether it is close enough to be a slip of the finger.
fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<(&'a str, bool)> {
    const LONGEST_COMPARED: usize = 64;
    let fold = |text: &str| text.chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase();
    let word = fold(word);
    let distance = |name: &str| {
        let name = fold(name);
        let begins_it = word.len() >= 3 && name.starts_with(&word);
        strsim::osa_distance(&word, &name).min(if begins_it { 1 } else { usize::MAX })
    };
    let (distance, name) = known.iter().map(|name| (distance(name), *name)).min_by_key(|x| x.0)?;
    Some((name, distance <= word.chars().count().div_ceil(3)))
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
