//! Where one Minitab command ends and the next begins.

use crate::Dialect::Minitab;
use crate::words::{self, Word, Words};

/// Reads the prompt of a line copied from the Session window.
pub fn eat_prompt(line: &mut Words) -> bool {
    let is_prompt =
        ["MTB", "SUBC", "CONT"].iter().any(|prompt| line.is(prompt)) && line.is_ahead(1, ">");
    line.skip(if is_prompt { 2 } else { 0 });
    is_prompt
}

/// Each command with its subcommands. A semicolon promises another subcommand, and an ampersand
/// continues the line.
pub fn split(source: &str) -> Vec<(Words, Vec<Words>)> {
    let mut commands: Vec<(Words, Vec<Words>)> = Vec::new();
    let (mut open, mut is_subcommand): (Vec<Word>, bool) = (Vec::new(), false);
    for line in words::lines(source).chain(std::iter::once(source.len()..source.len())) {
        let mut probe = Words::new(words::split(source, line, Minitab), Minitab);
        let prompt = if eat_prompt(&mut probe) { 2 } else { 0 };
        if open.is_empty() && probe.is("NOTE") {
            continue;
        }
        open.extend(probe.all.drain(prompt..));
        if words::take_ending(&mut open, '&', source, Minitab) {
            continue;
        }
        let is_closed = words::take_ending(&mut open, '.', source, Minitab);
        let line = std::mem::take(&mut open);
        for (index, part) in
            line.split(|word| word.kind == words::Kind::Symbol && word.text == ";").enumerate()
        {
            is_subcommand |= index > 0;
            let part = Words::new(part.to_vec(), Minitab);
            match commands.last_mut() {
                _ if part.is_done() => continue,
                Some((_, subcommands)) if is_subcommand => subcommands.push(part),
                _ => commands.push((part, Vec::new())),
            }
            is_subcommand = false;
        }
        is_subcommand &= !is_closed;
    }
    commands
}
