//! Splits a command into words, numbers, quoted text and symbols.

use std::ops::Range;

use crate::{Error, Result};

/// Each spelling of a symbol and the one that the parser knows; longer spellings first.
/// Word processors and other packages supply the unusual ones.
const SYMBOLS: [(&str, &str); 32] = [
    ("**", "^"),
    ("==", "="),
    ("!=", "<>"),
    ("~=", "<>"),
    ("<>", "<>"),
    ("<=", "<="),
    (">=", ">="),
    ("≠", "<>"),
    ("≤", "<="),
    ("≥", ">="),
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("·", "*"),
    ("÷", "/"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("^", "^"),
    ("=", "="),
    ("<", "<"),
    (">", ">"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    ("~", "~"),
    (":", ":"),
    (".", "."),
    ("&", "and"),
    ("|", "or"),
    ("!", "not"),
];
const QUOTES: [(char, char); 5] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A keyword, or a name without backticks.
    Word(String),
    /// A name in backticks.
    Name(String),
    Number(f64),
    Text(String),
    Symbol(&'static str),
    Other,
}

/// A cursor over one command's tokens.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    tokens: std::rc::Rc<[(Token, Range<usize>)]>,
    next: usize,
    /// Words that end a list or a formula: the leads of the command's other parts.
    pub(super) stop_words: Vec<&'static str>,
    /// Whether `name =` ends a list, as the start of an option.
    pub(super) stops_at_option: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        Self::within(text, 0..text.len())
    }

    /// The tokens of a part of `text`; their spans count from the start of the whole.
    pub fn within(text: &'a str, part: Range<usize>) -> Result<Self> {
        let mut tokens = Vec::new();
        let mut at = part.start;
        while let Some(first) = text[at..part.end].chars().next() {
            let rest = &text[at..part.end];
            if first.is_whitespace() || first == '\u{feff}' {
                at += first.len_utf8();
            } else if first == '#' {
                at += rest.find('\n').unwrap_or(rest.len());
            } else {
                let (token, length) = scan(rest, first).map_err(|e| e.at(at..part.end))?;
                tokens.push((token, at..at + length));
                at += length;
            }
        }
        let tokens = tokens.into();
        Ok(Self { text, tokens, next: 0, stop_words: Vec::new(), stops_at_option: true })
    }

    pub fn peek(&self) -> Option<&Token> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Option<&Token> {
        self.tokens.get(self.next + count).map(|(token, _)| token)
    }

    pub fn advance(&mut self) {
        self.next += 1;
    }

    /// The place of the next token, or the empty place after the last.
    pub fn span(&self) -> Range<usize> {
        let end = self.tokens.last().map_or(0, |(_, span)| span.end);
        self.tokens.get(self.next).map_or(end..end, |(_, span)| span.clone())
    }

    /// The next token as it was typed.
    pub fn source(&self) -> &'a str {
        &self.text[self.span()]
    }

    /// Whether no space stands before the token `count` ahead.
    pub fn is_joined(&self, count: usize) -> bool {
        let index = self.next + count;
        index > 0
            && self.tokens.get(index).is_some_and(|t| self.tokens[index - 1].1.end == t.1.start)
    }

    /// Whether the next token is this symbol, or this word in any case.
    pub fn is(&self, expected: &str) -> bool {
        match self.peek() {
            Some(Token::Symbol(symbol)) => *symbol == expected,
            Some(Token::Word(word)) => word.eq_ignore_ascii_case(expected),
            _ => false,
        }
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.is(expected);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, expected: &str) -> Result<()> {
        if self.eat(expected) { Ok(()) } else { Err(self.expected(expected)) }
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.span())
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.peek() {
            Some(_) => self.error(format!("Expected {what} here, not {}.", self.source())),
            None => self.error(format!("Expected {what}, but the command ends.")),
        }
    }

    /// Whether one of `words` stands anywhere ahead.
    pub(super) fn holds_any(&self, words: &[&str]) -> bool {
        let mut probe = self.clone();
        while probe.peek().is_some() && !words.iter().any(|word| probe.is(word)) {
            probe.advance();
        }
        probe.peek().is_some()
    }

    pub(super) fn at_option(&self) -> bool {
        matches!((self.peek(), self.ahead(1)), (Some(Token::Word(_)), Some(Token::Symbol("="))))
    }

    pub fn at_stop_word(&self) -> bool {
        self.peek().is_none() || self.stop_words.iter().any(|word| self.is(word))
    }

    /// Whether the part of the command that is being read has ended.
    pub fn at_part_end(&self) -> bool {
        self.at_stop_word() || (self.stops_at_option && self.at_option())
    }

    /// A column's name. A bare number is one too, since years often head columns.
    pub fn name(&mut self) -> Result<String> {
        let name = match self.peek() {
            Some(Token::Word(name) | Token::Name(name) | Token::Text(name)) => name.clone(),
            Some(Token::Number(_)) => self.source().into(),
            _ => return Err(self.expected("a name")),
        };
        self.advance();
        Ok(name)
    }

    /// A value: quoted text, or whatever is typed up to the next space, comma, bracket or `=`.
    pub fn literal(&mut self) -> Result<String> {
        if matches!(self.peek(), Some(Token::Text(_) | Token::Name(_))) {
            return self.name();
        }
        let ends = |tokens: &Self| {
            matches!(tokens.peek(), None | Some(Token::Symbol("," | "(" | ")" | "=")))
        };
        let mut text = String::new();
        while !ends(self) && (text.is_empty() || self.is_joined(0)) {
            text += if self.is("-") { "-" } else { self.source() };
            self.advance();
        }
        if text.is_empty() { Err(self.expected("a value")) } else { Ok(text) }
    }

    /// The place of the first token from here that spells `word`.
    pub(super) fn find(mut self, word: &str) -> Option<Range<usize>> {
        while let Some(token) = self.peek() {
            let spelling = match token {
                Token::Name(text) | Token::Text(text) => text,
                _ => self.source(),
            };
            if spelling.to_lowercase() == word.to_lowercase() {
                return Some(self.span());
            }
            self.advance();
        }
        None
    }
}

/// The token at the start of `rest`, and its length.
fn scan(rest: &str, first: char) -> Result<(Token, usize)> {
    let is_word_part = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    if let Some((_, closing)) = QUOTES.iter().find(|(opening, _)| *opening == first) {
        let (text, length) = quoted(rest, first, *closing)?;
        Ok((if first == '`' { Token::Name(text) } else { Token::Text(text) }, length))
    } else if first.is_alphabetic() || first == '_' {
        let length = rest.find(|letter| !is_word_part(letter)).unwrap_or(rest.len());
        Ok((Token::Word(rest[..length].into()), length))
    } else if rest.trim_prefix('.').starts_with(|c: char| c.is_ascii_digit()) {
        let length = number_length(rest);
        let number = rest[..length].parse().ok().filter(|value: &f64| value.is_finite());
        Ok((number.map_or(Token::Other, Token::Number), length))
    } else {
        let symbol = SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling));
        Ok(symbol
            .map_or((Token::Other, first.len_utf8()), |(s, known)| (Token::Symbol(known), s.len())))
    }
}

fn number_length(text: &str) -> usize {
    let run = |from: usize, of: &str| {
        from + text[from..].bytes().take_while(|byte| of.as_bytes().contains(byte)).count()
    };
    let mantissa = run(0, "0123456789.");
    if !text[mantissa..].starts_with(['e', 'E']) {
        return mantissa;
    }
    let digits = mantissa + 1 + usize::from(text[mantissa + 1..].starts_with(['+', '-']));
    let end = run(digits, "0123456789");
    if end > digits { end } else { mantissa }
}

/// The text between quotes, in which a doubled quote stands for one.
fn quoted(rest: &str, opening: char, closing: char) -> Result<(String, usize)> {
    let mut text = String::new();
    let mut letters = rest.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        if letter == closing && letters.next_if(|(_, next)| *next == closing).is_none() {
            return Ok((text, at + closing.len_utf8()));
        }
        text.push(letter);
    }
    Err(Error::new(format!("This quote ({opening}) is never closed.")))
}
