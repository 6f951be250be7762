//! Splits text into cells.
//!
//! The `csv` crate copies every cell and cannot split at runs of spaces; with it the benchmark's
//! table took 480 ms in a browser. The tests hold this scanner to that crate's answers.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr2};

use crate::import::ImportError;
use crate::import::cells::Class;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    None,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::import) struct Dialect {
    pub separator: Separator,
    pub quote: Option<u8>,
}

impl Dialect {
    pub fn separator_byte(self) -> Option<u8> {
        if let Separator::Byte(byte) = self.separator { Some(byte) } else { None }
    }

    fn ends_cell(self, byte: u8) -> bool {
        is_line_end(byte)
            || self.separator == Separator::Byte(byte)
            || (self.separator == Separator::Spaces && matches!(byte, b' ' | b'\t'))
    }

    /// A cell's content, given its text in the file.
    pub fn content(self, written: &str) -> Cow<'_, str> {
        let written = trimmed(written);
        let inner = self
            .quote
            .map(char::from)
            .and_then(|quote| Some((written.strip_circumfix(quote, quote)?, quote)));
        match inner {
            None => written.into(),
            Some((inner, quote)) if !inner.contains(quote) => trimmed(inner).into(),
            Some((inner, quote)) => {
                // R's write.table escapes a quote with a backslash; everything else doubles it.
                let doubled = String::from_iter([quote, quote]);
                let all_doubled = !inner.replace(&doubled, "").contains(quote);
                trimmed(inner)
                    .replace(
                        &if all_doubled { doubled } else { format!("\\{quote}") },
                        &quote.to_string(),
                    )
                    .into()
            }
        }
    }

    /// Whether the line that `rest` begins with is no row of the table.
    pub fn filler(self, rest: &[u8]) -> Option<Filler> {
        let line = || rest.iter().copied().take_while(|&byte| !is_line_end(byte));
        let is_space = |byte: u8| byte <= b' ' || self.separator == Separator::Byte(byte);
        let quotes = || line().filter(|&byte| Some(byte) == self.quote).count();
        if line().all(|byte| is_space(byte) || Some(byte) == self.quote) && quotes() % 2 == 0 {
            Some(Filler::Blank)
        } else if line().all(|byte| is_space(byte) || b"-=+:|_".contains(&byte))
            && rest[..line().count()].windows(3).any(|run| matches!(run, b"---" | b"===" | b"___"))
        {
            Some(Filler::Rule)
        } else {
            matches!(rest, [b'#'] | [b'#', b' ' | b'#' | b'\r' | b'\n', ..])
                .then_some(Filler::Comment)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) enum Filler {
    Blank,
    /// A line of dashes, as under the names in Markdown.
    Rule,
    Comment,
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}')
    })
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// The offset of a quote that opens a cell and is never closed.
pub(super) struct OpenQuote(pub usize);

impl OpenQuote {
    pub fn error(self, text: &str) -> ImportError {
        let line = line_number(text, self.0);
        ImportError::new(format!("The quote that opens on line {line} is never closed.")).offering(
            "Read quotes as ordinary characters",
            "quote",
            "none",
        )
    }
}

/// One row, as the guesses about a file's layout see it.
pub(super) struct Record<'a> {
    pub span: Range<usize>,
    pub cells: Vec<Cow<'a, str>>,
    pub classes: Vec<Class>,
    pub filler: Option<Filler>,
}

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: Dialect,
}

impl<'a> Scanner<'a> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn skip_padding(&mut self) {
        while self.peek().is_some_and(|byte| {
            matches!(byte, b' ' | b'\t') && self.dialect.separator != Separator::Byte(byte)
        }) {
            self.at += 1;
        }
    }

    /// Moves to the start of the next line.
    pub fn skip_line(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let end = memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.at += end
            + match rest[end..] {
                // What CRLF becomes when Windows translates it a second time.
                [b'\r', b'\r', b'\n', ..] => 3,
                [b'\r', b'\n', ..] => 2,
                [] => 0,
                _ => 1,
            };
    }

    /// The next cell's place in the text, and whether it ends its row.
    pub fn cell(&mut self) -> Result<(Range<usize>, bool), OpenQuote> {
        self.skip_padding();
        let start = self.at;
        if let Some(quote) = self.dialect.quote.filter(|&quote| self.peek() == Some(quote)) {
            self.skip_quoted(quote)?;
        }
        while self.peek().is_some_and(|byte| !self.dialect.ends_cell(byte)) {
            self.at += 1;
        }
        let span = start..self.at;
        self.skip_padding();
        let last = self.peek().is_none_or(is_line_end);
        if last {
            self.skip_line();
        } else if self.dialect.separator != Separator::Spaces {
            self.at += 1;
        }
        Ok((span, last))
    }

    fn skip_quoted(&mut self, quote: u8) -> Result<(), OpenQuote> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        self.at += 1;
        loop {
            self.at += memchr(quote, &bytes[self.at..]).ok_or(OpenQuote(start))? + 1;
            let next = bytes[self.at..]
                .iter()
                .copied()
                .find(|&byte| byte != b' ' || self.dialect.ends_cell(byte));
            if next.is_none_or(|byte| self.dialect.ends_cell(byte)) {
                return Ok(());
            }
            let escaped = bytes[self.at - 2] == b'\\';
            if self.peek() == Some(quote) {
                // In \"" the second quote may be the closing one.
                let closes = escaped
                    && bytes[start..self.at - 2].windows(2).any(|pair| pair == [b'\\', quote])
                    && !bytes[start + 1..self.at - 1].windows(2).any(|pair| pair == [quote, quote]);
                self.at += usize::from(!closes);
            } else if !escaped {
                // Text goes on after the quote. On one line that is a cell such as "Big" Joe; over
                // several, the quote belongs to another cell and this one has swallowed rows.
                return if memchr2(b'\n', b'\r', &bytes[start..self.at]).is_some() {
                    Err(OpenQuote(start))
                } else {
                    Ok(())
                };
            }
        }
    }

    /// The next row. A line with an open quote is one cell: it is refused only if it proves to be data.
    pub fn record(&mut self) -> Option<Record<'a>> {
        self.peek()?;
        let start = self.at;
        let mut cells = Vec::new();
        loop {
            let Ok((span, last)) = self.cell() else {
                self.at = start;
                self.skip_line();
                cells.push(trimmed(&self.text[start..self.at]).into());
                break;
            };
            if cells.len() <= limits::COLUMNS {
                cells.push(self.dialect.content(&self.text[span]));
            }
            if last {
                break;
            }
        }
        let classes = cells.iter().map(|cell| Class::of(cell)).collect();
        Some(Record {
            span: start..self.at,
            cells,
            classes,
            filler: self.dialect.filler(&self.text.as_bytes()[start..]),
        })
    }

    /// Enough rows to judge a file by: about `bytes` of them, but more when they are long.
    pub fn sample(&mut self, bytes: usize) -> Vec<Record<'a>> {
        let (start, mut records) = (self.at, Vec::new());
        while self.at - start < bytes
            || (records.len() < 12 && self.at - start < 100 * bytes)
            || records.len() < 3
        {
            let Some(record) = self.record() else { break };
            records.push(record);
        }
        records
    }
}

#[inline(never)]
pub(super) fn count_line_ends(bytes: &[u8]) -> usize {
    let lone_return = |&at: &usize| !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]);
    memchr::memchr_iter(b'\n', bytes).count()
        + memchr::memchr_iter(b'\r', bytes).filter(lone_return).count()
}

pub(super) fn line_number(text: &str, offset: usize) -> usize {
    count_line_ends(&text.as_bytes()[..offset]) + 1
}

/// The value that occurs most, the greater on a tie, and how often it does.
pub(super) fn commonest(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values
        .chunk_by(|a, b| a == b)
        .max_by_key(|run| run.len())
        .map_or((0, 0), |run| (run[0], run.len()))
}
