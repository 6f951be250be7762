//! Delimited text: CSV and its relatives, pasted cells, and sheets written out as text.

mod aligned;
mod body;
mod dialect;
mod footer;
mod header;
mod plain;
mod records;
mod shape;

pub(super) use records::{Dialect, Separator};

use super::account::{counted, listed};
use super::cells::{self, Cells, Clues, loses_digits};
use super::{Account, ImportError, names};
use crate::number::{Mark, MarkCount, Numeral};
use crate::{Column, Kind, limits};
use body::{Body, Lines, Mode, Outcome};
use records::{Filler, Record, Scanner, line_number};
use shape::Shape;

pub(super) fn read(text: &str, account: &mut Account) -> Result<Vec<Column>, ImportError> {
    account.reading.format = "Delimited text".into();
    // DOS ended a file with Ctrl-Z.
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    check_line_lengths(text)?;
    let (dialect, start) = dialect::detect(text, account)?;
    let chosen = account.options.get("separator");
    let may_be_aligned =
        chosen == Some("aligned") || (chosen.is_none() && dialect.separator_byte().is_none());
    if may_be_aligned && let Some(tabbed) = aligned::with_tabs(text, chosen.is_some()) {
        account.took("separator", "aligned");
        return read_table(
            &tabbed,
            0,
            Dialect { separator: Separator::Byte(b'\t'), quote: None },
            account,
        );
    }
    account.took("separator", dialect::separator_name(dialect.separator));
    read_table(text, start, dialect, account)
}

fn check_line_lengths(text: &str) -> Result<(), ImportError> {
    let mut at = 0;
    while let Some(window) = text.as_bytes().get(at..=at + limits::LINE_BYTES) {
        let Some(end) = memchr::memrchr2(b'\n', b'\r', window) else {
            let (line, limit) = (line_number(text, at), limits::LINE_BYTES / 1_000_000);
            return Err(ImportError::new(format!(
                "Line {line} is longer than the limit of {limit} MB."
            )));
        };
        at += end + 1;
    }
    Ok(())
}

/// Finds the table in the text from `start` on, and reads it.
pub(super) fn read_table(
    text: &str,
    start: usize,
    dialect: Dialect,
    account: &mut Account,
) -> Result<Vec<Column>, ImportError> {
    let head = head(text, start, dialect, account)?;
    let shape = Shape::of(&head);
    let header = header::find(text, &head, &shape, account);
    limits::check_shape(0, header.names.len()).map_err(ImportError::new)?;
    let first =
        head.get(header.body).map_or(head[head.len() - 1].span.end, |record| record.span.start);
    let end = footer::find(text, first, dialect, &shape, account)?;
    let mut body = Body::new(text, first..end, dialect);
    let rows = body.most_rows() + usize::from(!text[..end].ends_with(['\n', '\r']));
    limits::check_shape(rows, header.names.len()).map_err(ImportError::new)?;

    let sample: Vec<&Record> = head[header.body..]
        .iter()
        .filter(|record| record.filler.is_none() && record.span.end <= end)
        .collect();
    let (mut modes, clues) = plan(&sample, &shape, header.names.len(), dialect, account);
    let (mut stored, outcome) = body.read(&modes).map_err(|open| open.error(text))?;
    note_irregular_rows(text, &outcome, modes.len(), account)?;
    if !outcome.failed.is_empty() {
        let mut again = vec![Mode::Skip; modes.len()];
        for &index in &outcome.failed {
            (again[index], modes[index], stored[index]) = (Mode::Places, Mode::Places, Vec::new());
        }
        let (places, _) = body.read(&again).map_err(|open| open.error(text))?;
        stored
            .iter_mut()
            .zip(places)
            .filter(|(_, places)| !places.is_empty())
            .for_each(|(stored, places)| *stored = places);
    }

    let content = |stored: f64| dialect.content(&text[body::place(stored)]);
    let is_blank = |index: usize| {
        stored[index].iter().all(|&value| {
            if modes[index] == Mode::Places { content(value).is_empty() } else { value.is_nan() }
        })
    };
    let kept: Vec<usize> = (0..modes.len())
        .filter(|&index| !header.names[index].is_empty() || !is_blank(index))
        .collect();
    let written: Vec<&str> = kept.iter().map(|&index| header.names[index].as_str()).collect();
    let names = names::usable(&written, account);
    let mut columns = Vec::new();
    for (index, name) in kept.into_iter().zip(names) {
        let values = std::mem::take(&mut stored[index]);
        let mut column = match modes[index] {
            Mode::Places => cells::column(
                &Cells { name: &name, rows: values.len(), cell: &|row| content(values[row]) },
                clues,
                account,
            ),
            _ => Column::from_finite(name, Kind::Number, values),
        };
        column.label = header.captions.get(index).and_then(|caption| label(&column.name, caption));
        columns.push(column);
    }
    account.took("decimal", account.chosen_mark().or(clues.mark).unwrap_or(Mark::Point).word());
    account.took("text", account.options.get("text").unwrap_or(""));
    Ok(columns)
}

/// The first records, below any lines that the user asked to skip; at least one holds something.
fn head<'a>(
    text: &'a str,
    start: usize,
    dialect: Dialect,
    account: &Account,
) -> Result<Vec<Record<'a>>, ImportError> {
    let skip = account.options.count("skip")?;
    let mut scanner = Scanner { text, at: 0, dialect };
    for _ in 0..skip.unwrap_or(0).min(text.len()) {
        scanner.skip_line();
    }
    scanner.at = scanner.at.max(start);
    while scanner.at < text.len()
        && dialect.filler(&text.as_bytes()[scanner.at..]) == Some(Filler::Blank)
    {
        scanner.skip_line();
    }
    let mut head = scanner.sample(24_000);
    // Comments may fill the sample.
    while head.iter().rev().take(5).all(|record| record.filler == Some(Filler::Comment))
        && scanner.at < text.len().min(2_000_000)
    {
        head.extend(scanner.sample(24_000));
    }
    match (head.iter().all(|record| record.filler.is_some()), skip) {
        (false, _) => Ok(head),
        (true, None | Some(0)) => Err(ImportError::new("The file is empty: it holds no table.")),
        (true, Some(skip)) => Err(ImportError::new(format!(
            "The file is empty below line {skip}."
        ))
        .offering("Find the table", "skip", "auto")),
    }
}

/// Which columns can take the fast path, judging by the first rows, and what those rows suggest.
fn plan(
    sample: &[&Record],
    shape: &Shape,
    width: usize,
    dialect: Dialect,
    account: &Account,
) -> (Vec<Mode>, Clues) {
    let mut all = MarkCount::default();
    let mode = |column: usize| {
        let cells = || sample.iter().map(|record| record.cell(column));
        let mut marks = MarkCount::default();
        if shape.classes.get(column).is_some_and(|class| class.is_value()) {
            cells().filter_map(Numeral::read).for_each(|numeral| {
                marks.add(&numeral);
                all.add(&numeral);
            });
        }
        // Beside commas that separate cells, a point can only be a decimal mark.
        let implied = (dialect.separator_byte() == Some(b',')).then_some(Mark::Point);
        let mark = account.chosen_mark().or(marks.majority()).or(implied);
        let plain = cells().all(|cell| {
            plain::plain_cell(cell, mark).is_some_and(|value| !loses_digits(cell, value))
        });
        // A bare comma between digits is then the separator, never the mark.
        let clashes = mark.is_some_and(|mark| Some(mark.byte()) == dialect.separator_byte());
        if plain && !clashes && account.options.get("text").is_none() {
            Mode::Plain(mark)
        } else {
            Mode::Places
        }
    };
    let modes = (0..width).map(mode).collect();
    let mark = all.majority().filter(|_| all.point == 0 || all.comma == 0);
    (modes, Clues { mark, separator: dialect.separator_byte() })
}

fn note_irregular_rows(
    text: &str,
    outcome: &Outcome,
    width: usize,
    account: &mut Account,
) -> Result<(), ImportError> {
    let lines = |lines: &Lines| {
        let numbers = listed(
            lines.offsets.iter().map(|&offset| line_number(text, offset).to_string()),
            lines.count,
        );
        format!("line{} {numbers}", if lines.count == 1 { "" } else { "s" })
    };
    let columns = counted(width, "column");
    if outcome.overlong.count > 0 {
        let fault = format!(
            "There are more cells than the table's {columns} on {}",
            lines(&outcome.overlong)
        );
        if account.options.get("overlong") != Some("blank") {
            let error = ImportError::new(format!(
                "{fault}. A cell may hold the separator without being in quotes."
            ));
            return Err(error.offering("Read such rows as missing", "overlong", "blank"));
        }
        account.took("overlong", "blank");
        account.note(format!("{fault}, read as missing."), None);
    }
    if outcome.short.count > 0 {
        account.note(format!("There are fewer cells than the table's {columns} on {}; the last columns are missing there.", lines(&outcome.short)), None);
    }
    if outcome.skipped.count > 0 {
        account.note(format!("Left out {}, empty or a comment.", lines(&outcome.skipped)), None);
    }
    Ok(())
}

/// A unit goes after the name; a longer caption, such as a survey's question, stands alone.
fn label(name: &str, caption: &str) -> Option<String> {
    let unit = caption.trim_matches(['(', ')', '[', ']']);
    let label =
        if unit.chars().count() <= 12 { format!("{name} ({unit})") } else { caption.into() };
    (!cells::is_missing_number(unit) && caption != name).then_some(label)
}

/// The rows of a range copied from a spreadsheet, as written: no row is taken as names or left out.
pub fn pasted_cells(text: &str) -> Vec<Vec<String>> {
    let dialect = Dialect { separator: Separator::Byte(b'\t'), quote: Some(b'"') };
    let mut scanner = Scanner { text, at: 0, dialect };
    std::iter::from_fn(|| Some(scanner.record()?.cells.into_iter().map(String::from).collect()))
        .collect()
}
