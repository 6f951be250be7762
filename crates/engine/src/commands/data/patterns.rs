//! Lists of values and ranges, such as `1, 2, 90 THRU HIGHEST`, and rules made of them.

use std::fmt;
use std::ops::RangeInclusive;

use residua_data::{Column, Kind};

use crate::language::{Tokens, quote_literal};
use crate::{Error, Result, parse_value};

pub(super) enum Pattern {
    Value(String),
    /// An end that is left open is `None`.
    Range(Option<String>, Option<String>),
    Missing,
    /// Every value that is not missing.
    Else,
}

pub(super) enum Target {
    Value(String),
    Missing,
    Copy,
}

pub(super) struct Rule {
    pub patterns: Vec<Pattern>,
    pub target: Target,
}

fn eat_any(tokens: &mut Tokens<'_>, words: &[&str]) -> bool {
    words.iter().any(|word| tokens.eat(word))
}

fn pattern(tokens: &mut Tokens<'_>) -> Result<Pattern> {
    if eat_any(tokens, &["MISSING", "SYSMIS"]) {
        return Ok(Pattern::Missing);
    } else if tokens.eat("ELSE") {
        return Ok(Pattern::Else);
    }
    let mut probe = tokens.clone();
    if probe.literal().is_err() || !probe.is("THRU") {
        return tokens.literal().map(Pattern::Value);
    }
    let end = |tokens: &mut Tokens<'_>, open: &[&str]| {
        (!eat_any(tokens, open)).then(|| tokens.literal()).transpose()
    };
    let low = end(tokens, &["LOWEST", "LO"])?;
    tokens.advance();
    Ok(Pattern::Range(low, end(tokens, &["HIGHEST", "HI"])?))
}

pub(super) fn patterns(tokens: &mut Tokens<'_>) -> Result<Vec<Pattern>> {
    let mut patterns = Vec::new();
    while patterns.is_empty() || !(tokens.at_stop_word() || tokens.is("=")) {
        patterns.push(pattern(tokens)?);
        tokens.eat(",");
    }
    Ok(patterns)
}

/// `(1, 2 = 1) (3 THRU 5 = "high")`
pub(super) fn rules(tokens: &mut Tokens<'_>) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    while rules.is_empty() || tokens.is("(") {
        if !tokens.eat("(") {
            return Err(tokens.expected("a rule in brackets, such as (1 = \"yes\")"));
        }
        let patterns = patterns(tokens)?;
        tokens.expect("=")?;
        let target = if eat_any(tokens, &["MISSING", "SYSMIS"]) {
            Target::Missing
        } else if tokens.eat("COPY") {
            Target::Copy
        } else {
            Target::Value(tokens.literal()?)
        };
        tokens.expect(")")?;
        tokens.eat(",");
        rules.push(Rule { patterns, target });
    }
    Ok(rules)
}

pub(super) fn joined(items: &[impl fmt::Display], between: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(between)
}

/// Reads rules and spells them in the standard way, for a field of kind `Custom`.
pub(super) fn spell_rules(tokens: &mut Tokens<'_>) -> Result<String> {
    Ok(joined(&rules(tokens)?, " "))
}

/// The values of one column that some patterns match.
pub(super) struct Matcher {
    ranges: Vec<RangeInclusive<f64>>,
    missing: bool,
}

impl Matcher {
    /// A level that `column` lacks is a slip only if all the command's `others` lack it too.
    pub fn new(patterns: &[Pattern], column: &Column, others: &[&Column]) -> Result<Self> {
        let mut matcher = Self { ranges: Vec::new(), missing: false };
        let value = |text: &String| match text.parse() {
            Ok(code) if column.kind == Kind::Category && column.parse(text).is_none() => Ok(code),
            _ => parse_value(column, text),
        };
        for pattern in patterns {
            match pattern {
                Pattern::Missing => matcher.missing = true,
                Pattern::Else => matcher.ranges.push(f64::MIN..=f64::MAX),
                Pattern::Value(text) => match value(text) {
                    Ok(value) => matcher.ranges.push(value..=value),
                    Err(_) if others.iter().any(|other| other.parse(text).is_some()) => {}
                    Err(error) => return Err(error),
                },
                Pattern::Range(..) if column.kind == Kind::Text => {
                    return Err(Error::about(
                        "THRU",
                        format!(
                            "{} holds text, which has no ranges. List its values instead.",
                            column.name
                        ),
                    ));
                }
                Pattern::Range(low, high) => {
                    let range = low.as_ref().map_or(Ok(f64::MIN), value)?
                        ..=high.as_ref().map_or(Ok(f64::MAX), value)?;
                    if range.is_empty() {
                        return Err(Error::about(
                            "THRU",
                            format!("The range {pattern} runs backwards."),
                        ));
                    }
                    matcher.ranges.push(range);
                }
            }
        }
        Ok(matcher)
    }

    pub fn matches(&self, value: f64) -> bool {
        if value.is_nan() {
            self.missing
        } else {
            self.ranges.iter().any(|range| range.contains(&value))
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end =
            |text: &Option<String>, open: &str| text.as_deref().map_or(open.into(), quote_literal);
        match self {
            Self::Value(text) => out.write_str(&quote_literal(text)),
            Self::Range(low, high) => {
                write!(out, "{} THRU {}", end(low, "LOWEST"), end(high, "HIGHEST"))
            }
            Self::Missing => out.write_str("MISSING"),
            Self::Else => out.write_str("ELSE"),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = match &self.target {
            Target::Value(text) => quote_literal(text),
            Target::Missing => "MISSING".into(),
            Target::Copy => "COPY".into(),
        };
        write!(out, "({} = {target})", joined(&self.patterns, ", "))
    }
}
