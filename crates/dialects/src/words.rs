//! Splits a script into lines and words, and reads a command's words one by one.

use std::ops::Range;

use residua_engine::{Error, Result};

use crate::Dialect;

/// Each spelling of a symbol that is more than one plain character, and the one that is kept.
/// Handouts written in a word processor supply the dashes.
const SYMBOLS: [(&str, &str); 9] = [
    ("**", "**"),
    ("<=", "<="),
    (">=", ">="),
    ("<>", "<>"),
    ("~=", "<>"),
    ("¬=", "<>"),
    ("^", "**"),
    ("–", "-"),
    ("−", "-"),
];
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('’', '’')];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number(f64),
    /// Text in this opening quote.
    Quoted(char),
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub kind: Kind,
    /// Without any quotes.
    pub text: String,
    pub span: Range<usize>,
}

impl Word {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::about(&self.text, message).at(self.span.clone())
    }

    /// Refuses this word; `what` is "an SPSS command", "a keyword of /MISSING".
    pub fn unsupported(&self, what: &str) -> Error {
        self.error(format!("{} is not {what} that Residua supports.", self.text.to_uppercase()))
    }

    /// The number after `letter` in a name such as `C12` or `V3`.
    pub fn numbered(&self, letter: char) -> Option<usize> {
        numbered(&self.text, letter).filter(|_| self.kind == Kind::Name)
    }
}

pub fn numbered(name: &str, letter: char) -> Option<usize> {
    let digits = name.strip_prefix([letter, letter.to_ascii_lowercase()])?;
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The place of each line, without its line break and the spaces around it.
pub fn lines(source: &str) -> impl Iterator<Item = Range<usize>> {
    let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
    let ending = if source.contains('\n') { '\n' } else { '\r' };
    source.split(ending).scan(0, move |next, line| {
        let text = line.trim_start_matches(is_blank);
        let start = *next + line.len() - text.len();
        *next += line.len() + 1;
        Some(start..start + text.trim_end().len())
    })
}

/// The words of one line. This never fails: a stray quote is a symbol, as it is in a title.
pub fn split(source: &str, line: Range<usize>, dialect: Dialect) -> Vec<Word> {
    let (mut words, mut at) = (Vec::new(), line.start);
    while let Some(first) = source[at..line.end].chars().next() {
        let rest = &source[at..line.end];
        if first.is_whitespace() {
            at += first.len_utf8();
        } else if dialect == Dialect::Minitab && first == '#' {
            break;
        } else if dialect == Dialect::Spss && rest.starts_with("/*") {
            at += rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
        } else {
            let (kind, text, length) = scan(rest, first, dialect);
            words.push(Word { kind, text, span: at..at + length });
            at += length;
        }
    }
    words
}

fn scan(rest: &str, first: char, dialect: Dialect) -> (Kind, String, usize) {
    let marks = if dialect == Dialect::Minitab { "_" } else { "_$#@" };
    let piece = |kind, length: usize| (kind, rest[..length].to_owned(), length);
    if let Some((text, length)) = quoted(rest, first) {
        (Kind::Quoted(first), text, length)
    } else if first.is_alphabetic() || marks.contains(first) {
        let is_part =
            |letter: char| letter.is_alphanumeric() || letter == '.' || marks.contains(letter);
        piece(Kind::Name, rest.find(|letter| !is_part(letter)).unwrap_or(rest.len()))
    } else if let Some((value, length)) = number(rest) {
        piece(Kind::Number(value), length)
    } else {
        match SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
            Some((spelling, kept)) => (Kind::Symbol, (*kept).into(), spelling.len()),
            None => piece(Kind::Symbol, first.len_utf8()),
        }
    }
}

fn number(rest: &str) -> Option<(f64, usize)> {
    let run = |from: usize, of: &str| {
        from + rest[from..].find(|letter| !of.contains(letter)).unwrap_or(rest.len() - from)
    };
    let mantissa = run(0, "0123456789.");
    let exponent = rest[mantissa..].starts_with(['e', 'E']).then(|| {
        run(mantissa + 1 + usize::from(rest[mantissa + 1..].starts_with(['+', '-'])), "0123456789")
    });
    let read = |length: usize| Some((rest[..length].parse::<f64>().ok()?, length));
    // The period that ends a command may follow a fraction.
    let closed = rest[..mantissa].strip_suffix('.').map(str::len);
    exponent
        .and_then(read)
        .or(read(mantissa))
        .or(closed.and_then(read))
        .filter(|(value, _)| value.is_finite())
}

/// The text between quotes, in which a doubled quote stands for one.
fn quoted(rest: &str, opening: char) -> Option<(String, usize)> {
    let (_, closing) = QUOTES.into_iter().find(|(own, _)| *own == opening)?;
    let (mut text, mut letters) = (String::new(), rest.char_indices().skip(1).peekable());
    while let Some((at, letter)) = letters.next() {
        if letter == closing && letters.next_if(|(_, next)| *next == closing).is_none() {
            return Some((text, at + closing.len_utf8()));
        }
        text.push(letter);
    }
    None
}

/// Takes a closing `mark` off the last word, which may be a name or a number that swallowed it.
pub fn take_ending(words: &mut Vec<Word>, mark: char, source: &str, dialect: Dialect) -> bool {
    let is_ending =
        |word: &mut Word| !matches!(word.kind, Kind::Quoted(_)) && word.text.ends_with(mark);
    let Some(last) = words.pop_if(is_ending) else { return false };
    words.extend(split(source, last.span.start..last.span.end - mark.len_utf8(), dialect));
    true
}

/// A cursor over one command's words.
#[derive(Clone, Debug)]
pub struct Words {
    pub all: Vec<Word>,
    next: usize,
    dialect: Dialect,
}

impl Words {
    pub fn new(all: Vec<Word>, dialect: Dialect) -> Self {
        Self { all, next: 0, dialect }
    }

    /// The place of the whole command.
    pub fn span(&self) -> Range<usize> {
        self.all
            .first()
            .zip(self.all.last())
            .map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }

    /// The place of the words not yet read.
    pub fn rest(&self) -> Range<usize> {
        let end = self.span().end;
        self.peek().map_or(end, |word| word.span.start)..end
    }

    pub fn peek(&self) -> Option<&Word> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Option<&Word> {
        self.all.get(self.next + count)
    }

    pub fn is_done(&self) -> bool {
        self.peek().is_none()
    }

    pub fn skip(&mut self, count: usize) {
        self.next = (self.next + count).min(self.all.len());
    }

    /// The next word, whatever it is; `what` says what it should be.
    pub fn take(&mut self, what: &str) -> Result<Word> {
        let word = self.peek().cloned().ok_or_else(|| self.expected(what))?;
        self.skip(1);
        Ok(word)
    }

    /// The next word, which must be a name.
    pub fn name(&mut self, what: &str) -> Result<Word> {
        match self.peek().map(|word| word.kind) {
            Some(Kind::Name) => self.take(what),
            _ => Err(self.expected(what)),
        }
    }

    /// Whether the word `count` ahead is exactly this symbol or name, in any case.
    pub fn is_ahead(&self, count: usize, text: &str) -> bool {
        self.ahead(count).is_some_and(|word| {
            !matches!(word.kind, Kind::Quoted(_)) && word.text.eq_ignore_ascii_case(text)
        })
    }

    pub fn is(&self, text: &str) -> bool {
        self.is_ahead(0, text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.skip(found.into());
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(text)) }
    }

    /// Whether `word` is `keyword` as the package lets it be shortened: SPSS to three letters or
    /// more, while the others read only the first four.
    fn spells(&self, word: &Word, keyword: &str) -> bool {
        let (word, keyword) = (word.text.as_bytes(), keyword.as_bytes());
        let length = match self.dialect {
            Dialect::Spss => word.len().max(3),
            _ => 4,
        };
        word[..length.min(word.len())].eq_ignore_ascii_case(&keyword[..length.min(keyword.len())])
    }

    /// Reads the first of `keywords` that comes next. A keyword may be several words.
    pub fn keyword(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        let is_next = |keyword: &&str| {
            keyword.split(' ').enumerate().all(|(count, part)| {
                self.ahead(count)
                    .is_some_and(|word| word.kind == Kind::Name && self.spells(word, part))
            })
        };
        let found = keywords.iter().copied().find(is_next)?;
        self.skip(found.split(' ').count());
        Some(found)
    }

    /// Like [`Self::keyword`], but refuses anything else by name.
    pub fn one_of(&mut self, keywords: &[&'static str], what: &str) -> Result<&'static str> {
        self.keyword(keywords).ok_or_else(|| match self.peek() {
            Some(word) if word.kind == Kind::Name => word.unsupported(what),
            _ => self.expected(what),
        })
    }

    /// Reads a number, with its sign, if one comes next.
    pub fn optional_number(&mut self) -> Option<f64> {
        let sign = usize::from(self.is("-") || self.is("+"));
        let Kind::Number(size) = self.ahead(sign)?.kind else { return None };
        let value = if self.is("-") { -size } else { size };
        self.skip(sign + 1);
        Some(value)
    }

    pub fn number(&mut self) -> Result<f64> {
        self.optional_number().ok_or_else(|| self.expected("a number"))
    }

    pub fn whole_number(&mut self) -> Result<usize> {
        match self.peek().map(|word| word.kind) {
            Some(Kind::Number(value)) if value.fract() == 0.0 => {
                self.number().map(|_| value as usize)
            }
            _ => Err(self.expected("a whole number")),
        }
    }

    /// Reads quoted text, if it comes next.
    pub fn quoted(&mut self) -> Option<String> {
        let text = self.peek().filter(|word| matches!(word.kind, Kind::Quoted(_)))?.text.clone();
        self.skip(1);
        Some(text)
    }

    pub fn end(&self) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the command")) }
    }

    /// An error at the word last read.
    pub fn error(&self, message: impl Into<String>) -> Error {
        match self.all[..self.next].last() {
            Some(word) => word.error(message),
            None => Error::new(message).at(self.span()),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.peek() {
            Some(word) => word.error(format!("Expected {what} here, not {}.", word.text)),
            None => self.error(format!("Expected {what}, but the command ends.")),
        }
    }
}
