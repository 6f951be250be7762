//! Where one SPSS command ends and the next begins.

use residua_engine::{Error, Result};

use super::COMMANDS;
use crate::Dialect::Spss;
use crate::script::Script;
use crate::words::{self, Kind, Word, Words};

/// Commands whose names begin with these words have a second word.
const FIRST_WORDS: [&str; 14] = [
    "ADD", "BEGIN", "DATA", "DATASET", "DELETE", "DO", "END", "LOGISTIC", "MATCH", "NPAR",
    "PARTIAL", "RENAME", "SORT", "SPLIT",
];

/// A command ends at a period that ends a line, or at a blank line. Comments are left out.
pub fn split(script: &mut Script<'_>) -> Vec<Words> {
    let source = script.source;
    let (mut commands, mut open): (Vec<Words>, Vec<Word>) = (Vec::new(), Vec::new());
    let mut is_comment = false;
    for line in words::lines(source) {
        let mut found = words::split(source, line.clone(), Spss);
        let ends = words::take_ending(&mut found, '.', source, Spss)
            || line.is_empty()
            || (is_comment && source[line.clone()].ends_with('.'));
        let mut probe = Words::new(found, Spss);
        if is_comment {
            if let Some(command) = probe.keyword(COMMANDS) {
                script.span = line;
                script.remark(format!(
                    "As in SPSS, this line is part of the comment above, which has no period at its end. If it is meant as {command}, add one."
                ));
            }
        } else if open.is_empty() {
            // Older scripts mark an indented command with a sign in the first column.
            probe.eat("+");
            let is_word = probe.peek().is_some_and(|word| word.text.len() > 3);
            is_comment = probe.is("*")
                || probe.is("**")
                || (is_word && probe.clone().keyword(&["COMMENT"]).is_some());
            let start = probe.rest().start;
            open.extend(
                probe.all.into_iter().filter(|word| !is_comment && word.span.start >= start),
            );
        } else {
            open.extend(probe.all);
        }
        if ends {
            is_comment = false;
            commands.push(Words::new(std::mem::take(&mut open), Spss));
        }
    }
    commands.push(Words::new(open, Spss));
    commands.retain(|command| !command.is_done());
    commands
}

/// Refuses a command by its whole name.
pub fn unsupported(words: &Words) -> Error {
    let Some(mut name) = words.peek().filter(|word| word.kind == Kind::Name).cloned() else {
        return words
            .expected("an SPSS command (a period or a blank line above ends the one before)");
    };
    let parts = if words.is_ahead(1, "-") {
        3
    } else {
        1 + usize::from(FIRST_WORDS.iter().any(|first| words.is(first)))
    };
    for part in &words.all[1..parts.min(words.all.len())] {
        name.text += if part.span.start > name.span.end { " " } else { "" };
        name.text += &part.text;
        name.span.end = part.span.end;
    }
    name.unsupported("an SPSS command")
}

impl Words {
    /// Whether a subcommand has been read to its end.
    pub(super) fn ends_part(&self) -> bool {
        self.is_done() || self.is("/")
    }

    /// The name of the next subcommand of `command`, read past its slash and its equals sign.
    pub(super) fn subcommand(
        &mut self,
        command: &str,
        names: &[&'static str],
    ) -> Result<Option<&'static str>> {
        while self.eat("/") {}
        if self.is_done() {
            return Ok(None);
        }
        let name = self.one_of(names, &format!("a subcommand of {command}"))?;
        self.eat("=");
        Ok(Some(name))
    }

    /// The next keyword of a subcommand, or `None` at its end.
    pub(super) fn setting(
        &mut self,
        subcommand: &str,
        names: &[&'static str],
    ) -> Result<Option<&'static str>> {
        self.eat(",");
        let what = format!("a keyword of /{subcommand}");
        (!self.ends_part()).then(|| self.one_of(names, &what)).transpose()
    }

    /// The remaining keywords of a subcommand.
    pub(super) fn settings(
        &mut self,
        subcommand: &str,
        names: &[&'static str],
    ) -> Result<Vec<&'static str>> {
        std::iter::from_fn(|| self.setting(subcommand, names).transpose()).collect()
    }

    /// What `read` makes of the inside of a bracket, if one comes next.
    pub(super) fn bracketed<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.eat("(") {
            return Ok(None);
        }
        let inside = read(self)?;
        self.expect(")").map(|()| Some(inside))
    }

    /// Passes over a bracket, such as a format, that changes no number.
    pub(super) fn skip_bracket(&mut self) -> Result<()> {
        let skip = |words: &mut Self| {
            while !words.is_done() && !words.is(")") {
                words.skip(1);
            }
            Ok(())
        };
        self.bracketed(skip).map(|_| ())
    }

    pub(super) fn skip_part(&mut self) {
        while !self.ends_part() {
            self.skip(1);
        }
    }
}
