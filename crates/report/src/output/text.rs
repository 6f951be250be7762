//! Plain text for a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::Document;
use super::grid::{Column, Grid};
use super::outline::{Item, equation_lead};

const LINE_WIDTH: usize = 100;
/// A longer table is never split into runs of columns, so that each case stays on one line.
const SPLIT_UP_TO: usize = 60;

/// Control characters in a name must not reach the terminal as commands.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let mut items = document.outline(usize::MAX);
    items.retain(|item| !matches!(item, Item::Picture(_)));
    for (i, item) in items.iter().enumerate() {
        // A section of charts alone has nothing to show here.
        let is_last = matches!(items.get(i + 1), None | Some(Item::Heading(..)));
        if matches!(item, Item::Heading(2, _)) && is_last {
            continue;
        }
        if i > 0 {
            writeln!(out)?;
        }
        match item {
            Item::Heading(level, title) => {
                let rule = if *level < 2 { "=" } else { "-" };
                writeln!(
                    out,
                    "{}\n{}",
                    printable(title),
                    rule.repeat(title.width().min(LINE_WIDTH))
                )
            }
            Item::Command(command) => {
                command.lines().try_for_each(|line| writeln!(out, "> {}", printable(line)))
            }
            Item::Equation(equation) => {
                wrapped(&(equation_lead(equation) + &equation.pretty()), out)
            }
            Item::Paragraph { lead, text } => wrapped(&format!("{lead} {text}"), out),
            Item::Comment(line) => wrapped(line, out),
            Item::Table(number, grid) => table(grid, document.apa.then_some(*number), out),
            Item::Picture(_) => Ok(()),
        }?;
    }
    Ok(())
}

fn wrapped(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut used = 0;
    for word in printable(text).split_whitespace() {
        let fits = used + 1 + word.width() <= LINE_WIDTH;
        let gap = if used == 0 {
            ""
        } else if fits {
            " "
        } else {
            "\n"
        };
        used = word.width() + if gap == " " { used + 1 } else { 0 };
        write!(out, "{gap}{word}")?;
    }
    writeln!(out)
}

pub(super) fn width(column: &Column) -> usize {
    column.heading.width().max(column.whole + column.fraction)
}

/// Adds a cell to a line, padded to its column's width. `after` is the room kept for decimals.
pub(super) fn push_cell(line: &mut String, text: &str, column: &Column, after: usize) {
    let spare = width(column).saturating_sub(text.width());
    let before = if column.numeric { spare.saturating_sub(after) } else { 0 };
    line.extend(std::iter::repeat_n(' ', before));
    line.push_str(&printable(text));
    line.extend(std::iter::repeat_n(' ', spare - before));
}

fn table(grid: &Grid, number: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    if let Some(number) = number {
        writeln!(out, "Table {number}")?;
    }
    if !grid.title.is_empty() {
        writeln!(out, "{}", printable(&grid.title))?;
    }
    let parts = match grid.row_count() {
        ..=SPLIT_UP_TO => grid.parts(LINE_WIDTH + 20, width),
        _ => vec![(0..grid.columns.len()).collect()],
    };
    for (i, part) in parts.iter().enumerate() {
        if i > 0 {
            writeln!(out)?;
        }
        let mut line = String::new();
        let mut write_line = |cells: &[String], aligned: bool| {
            line.clear();
            for &index in part {
                let (column, cell) = (&grid.columns[index], &cells[index]);
                push_cell(&mut line, cell, column, if aligned { column.padding(cell) } else { 0 });
                line.push_str("  ");
            }
            writeln!(out, "{}", line.trim_end())
        };
        let each = |text: fn(&Column) -> String| grid.columns.iter().map(text).collect::<Vec<_>>();
        write_line(&each(|column| column.heading.clone()), false)?;
        write_line(&each(|column| "-".repeat(width(column))), false)?;
        grid.rows().try_for_each(|row| write_line(&row, true))?;
    }
    grid.footnotes.iter().try_for_each(|footnote| wrapped(footnote, out))
}
