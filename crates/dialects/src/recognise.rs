//! Tells from pasted text which package it was written for.

use crate::words::{self, Kind, Word, Words};
use crate::{Dialect, minitab, spss};

/// So many lines settle it.
const LINES_READ: usize = 200;

impl Dialect {
    /// `None` for Residua's own commands, and for text that is no script.
    pub fn recognise(text: &str, is_column: impl Fn(&str) -> bool) -> Option<Self> {
        let lines = |dialect| {
            let split = move |line| Words::new(words::split(text, line, dialect), dialect);
            words::lines(text).take(LINES_READ).map(split).filter(|line| !line.is_done())
        };
        if lines(Self::Idams).any(|line| line.is("$RUN") || line.is("$SETUP")) {
            return Some(Self::Idams);
        } else if lines(Self::Minitab).any(|mut line| minitab::eat_prompt(&mut line)) {
            return Some(Self::Minitab);
        }
        let first = lines(Self::Spss).next()?;
        // The heading of a table, whose first column may be named weight or list.
        if first.is_ahead(1, ",")
            || first.is_ahead(1, ";")
            || text[first.span()].contains('\t') && !text.contains(['=', '/'])
        {
            return None;
        }
        let is_native = |line: &Words| residua_engine::catalogue::find(&line.all[0].text).is_some();

        let is_numbered = |word: &Word| {
            word.numbered('C').or(word.numbered('K')).is_some() && !is_column(&word.text)
        };
        let is_minitab = |line: Words| {
            let has_marks = line.all.iter().any(is_numbered)
                || line.is_ahead(line.all.len() - 1, ";")
                || (line.all.iter().any(|word| word.kind == Kind::Quoted('\''))
                    && !is_native(&line));
            has_marks && line.clone().keyword(minitab::COMMANDS).is_some()
        };
        let ends_as_spss = |line: &Words| match line.all.as_slice() {
            [.., last] if last.kind == Kind::Name => {
                last.text.ends_with('.') && !is_column(&last.text)
            }
            // After an operator, a period is "every other column".
            [.., before, last] if last.text == "." => {
                before.kind != Kind::Symbol || before.text == ")"
            }
            [.., last] => matches!(last.kind, Kind::Number(_)) && last.text.ends_with('.'),
            [] => false,
        };
        let begins_as_spss = first.is("*") || first.clone().keyword(spss::COMMANDS).is_some();
        let has_subcommand =
            |line: &Words| line.clone().keyword(&["REGRESSION"]).is_some() && !is_native(line);
        let is_spss = begins_as_spss
            && lines(Self::Spss).any(|line| ends_as_spss(&line) || has_subcommand(&line));
        let has_semicolon = lines(Self::Minitab).any(|line| line.is_ahead(line.all.len() - 1, ";"));
        if lines(Self::Minitab).any(is_minitab) && (has_semicolon || !is_spss) {
            Some(Self::Minitab)
        } else {
            is_spss.then_some(Self::Spss)
        }
    }
}
