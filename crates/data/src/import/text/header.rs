//! Finds the column names, and the first row of data, among the lines at the top of a file.

use std::collections::HashSet;

use super::records::{Filler, Record, line_number};
use super::shape::Shape;
use crate::import::account::{counted, quoted};
use crate::import::cells::Class;
use crate::import::{Account, Fix};

pub(super) struct Header {
    /// One for each column; blank where there is none.
    pub names: Vec<String>,
    /// From a row of units or questions under the names; may be shorter than `names`.
    pub captions: Vec<String>,
    /// The first record after the header.
    pub body: usize,
}

pub(super) fn find(file: &str, records: &[Record], shape: &Shape, account: &mut Account) -> Header {
    let skipped = account.options.get("skip").is_some();
    let first_row = records
        .iter()
        .position(|record| !matches!(record.filler, Some(Filler::Blank | Filler::Rule)))
        .unwrap_or(0);
    let data = first_data(records, shape);
    let top = if skipped { first_row } else { names_above(records, shape, data).unwrap_or(data) };
    let first = &records[top];
    let below = || records[top + 1..].iter().filter(|record| record.filler.is_none());
    let chosen = account.options.get("header").map(|choice| choice == "yes");
    let named = chosen.unwrap_or_else(|| top < data || is_names(first, below(), shape));

    let lines_above = line_number(file, first.span.start) - 1;
    account.took("skip", lines_above);
    account.took("header", if named { "yes" } else { "no" });
    let titles: Vec<&Record> = records[..top]
        .iter()
        .filter(|record| !matches!(record.filler, Some(Filler::Blank | Filler::Rule)))
        .collect();
    if let Some(title) = titles.first() {
        let text = format!(
            "Left out {} above the table, beginning {}.",
            counted(titles.len(), "line"),
            quoted(&title.phrase(account))
        );
        account.note(text, Some(Fix::option("Start at the top", "skip", 0)));
    }
    let mut width = shape.width;
    if !named {
        if chosen.is_none() {
            let text =
                "The first row looks like data, so the columns are named V1, V2 and so on.".into();
            account.note(text, Some(Fix::option("Use it as names", "header", "yes")));
        }
        return Header { names: vec![String::new(); width], captions: Vec::new(), body: top };
    }
    let (values, _) = shape.values_and_words(first);
    if chosen.is_none() && values * 2 >= first.filled().count() {
        let text = format!(
            "The first row holds numbers, but was taken as the column names: {}.",
            quoted(&first.phrase(account))
        );
        account.note(text, Some(Fix::option("Read it as data", "header", "no")));
    }

    let mut names = written_names(first);
    if names.len() == width + 1 && names[0].ends_with(':') {
        names.remove(0);
    }
    if let Some(groups) = top
        .checked_sub(1)
        .map(|above| &records[above])
        .filter(|above| above.filler.is_none() && above.filled().count() > 1)
    {
        qualify(&mut names, groups);
    }
    if names.len() + 1 == width && below().any(|record| !record.cell(width - 1).is_empty()) {
        let mut seen = HashSet::new();
        let row_names = below().all(|record| seen.insert(record.cell(0)));
        names.insert(if row_names { 0 } else { names.len() }, String::new());
        let place =
            if row_names { "first column was taken as row names" } else { "last column has none" };
        account
            .note(format!("There is one name fewer than there are columns, so the {place}."), None);
    }
    width = width.max(names.len());
    names.resize(width, String::new());

    let captions = records[top + 1..data.max(top + 2).min(records.len())]
        .iter()
        .take(2)
        .take_while(|record| is_captions(record, shape))
        .count();
    if captions > 0 {
        let text = format!(
            "Took {} under the names as units or labels, not as data: {}.",
            counted(captions, "row"),
            quoted(&records[top + 1].phrase(account))
        );
        account.note(
            text,
            Some(Fix::option(
                "Use it as the names",
                "skip",
                line_number(file, records[top + 1].span.start) - 1,
            )),
        );
    }
    let body = top + 1 + captions;
    let captions = records[top + 1..body]
        .first()
        .map_or(Vec::new(), |record| record.cells.iter().map(|cell| cell.to_string()).collect());
    Header { names, captions, body }
}

/// The first row of data.
fn first_data(records: &[Record], shape: &Shape) -> usize {
    let fits: Vec<bool> = records.iter().map(|record| shape.fits(record)).collect();
    let fit_from = |start: usize| (start..records.len()).find(|&index| fits[index]);
    let Some(first) = fit_from(0) else {
        return records.iter().position(|record| record.filler.is_none()).unwrap_or(0);
    };
    // Lines of a preamble may look like data, as "Rows,150" does. Then the real names follow an
    // empty line, and have more data below them than above.
    let mut start = first;
    let (mut fitting, mut other, total) = (0, 0, fits.iter().filter(|&&fits| fits).count());
    let has_names = first > 0 && shape.spans(&records[first - 1]);
    for index in first..records.len() {
        let record = &records[index];
        let (values, words) = shape.values_and_words(record);
        let is_names = index > first
            && records[index - 1].filler.is_some()
            && values == 0
            && words > 0
            && record.filled().count() >= shape.width;
        if is_names && fitting * 2 < total && (other >= 2 || (fitting < 12 && !has_names)) {
            start = fit_from(index).unwrap_or(start);
        }
        fitting += usize::from(fits[index]);
        other += usize::from(!fits[index] && record.filler.is_none());
    }
    start
}

/// The row of names in the last block of wide rows above the data.
fn names_above(records: &[Record], shape: &Shape, data: usize) -> Option<usize> {
    let is_wide = |index: usize| {
        let record = &records[index];
        let commented_names = record.filler == Some(Filler::Comment)
            && index + 1 == data
            && written_names(record).len() == shape.width;
        let short_names = index + 1 == data
            && record.filler.is_none()
            && record.cells.len() + 1 == shape.width
            && shape.classes[0] == Class::Word;
        // As in NIST's files: "Data: y x".
        let keyed_names = record.is_keyed()
            && (record.cells.len() == shape.width + 1 || shape.width == 1)
            && record.filler.is_none()
            && records[index + 1..data].iter().all(|below| below.filler.is_some())
            && !record.classes.contains(&Class::Number);
        shape.spans(record) || commented_names || short_names || keyed_names
    };
    let last = (0..data).rfind(|&index| is_wide(index))?;
    let start = (0..last).rfind(|&index| !is_wide(index)).map_or(0, |above| above + 1);
    // Names cover every column, once; a row of groups above them or of units below does not.
    let complete = |&index: &usize| {
        let (record, mut seen) = (&records[index], HashSet::new());
        let covers = |column: usize| {
            shape.classes[column] == Class::Blank || column == 0 || !record.cell(column).is_empty()
        };
        let sized = (shape.width.saturating_sub(1)..=shape.width).contains(&record.cells.len());
        sized
            && (0..record.cells.len()).all(covers)
            && record.filled().all(|(_, cell)| seen.insert(cell))
    };
    let wordiest = || {
        (start..=last).max_by_key(|&index| {
            records[index].classes.iter().filter(|&&class| class == Class::Word).count()
        })
    };
    let wordy = |&index: &usize| index == start || shape.values_and_words(&records[index]).0 == 0;
    if shape.width == 1 {
        // Words above one column of values are titles; among other words they are data.
        let has_words = records[data..].iter().any(|record| record.class(0) == Class::Word);
        return Some(if has_words { start } else { last });
    }
    (start..=last).take_while(wordy).find(complete).or_else(wordiest)
}

/// Whether a first row that could pass for data is names all the same.
fn is_names<'a>(
    first: &Record,
    below: impl Iterator<Item = &'a Record<'a>> + Clone,
    shape: &Shape,
) -> bool {
    if shape.value_columns().next().is_none() {
        // Among words alone, data shows itself by recurring.
        return !first
            .filled()
            .all(|(column, cell)| below.clone().any(|record| record.cell(column) == cell));
    }
    let year = |cell: &str| cell.parse::<u16>().ok().filter(|year| (1800..2200).contains(year));
    let mismatched = |column: usize| {
        first.class(column) == Class::Word
            || (first.class(column).is_value() && first.class(column) != shape.classes[column])
    };
    let years: Option<Vec<u16>> =
        shape.value_columns().map(|column| year(first.cell(column))).collect();
    let later_years = below
        .clone()
        .filter(|record| shape.value_columns().all(|column| year(record.cell(column)).is_some()))
        .count();
    let over_years = years.is_some_and(|years| years.is_sorted() || years.iter().rev().is_sorted())
        && later_years * 4 < below.clone().count()
        && shape.width > 1;
    // pandas numbers unnamed columns from 0, after a blank over its index.
    let numbered = first.cell(0).is_empty()
        && shape.width > 1
        && (1..shape.width).all(|column| first.cell(column) == (column - 1).to_string());
    shape.value_columns().any(mismatched) || over_years || numbered
}

/// The cells of a row of names, without the `#` that NumPy and gnuplot put before them.
fn written_names(record: &Record) -> Vec<String> {
    let mut names: Vec<String> = record.cells.iter().map(|cell| cell.to_string()).collect();
    if record.filler == Some(Filler::Comment) && !names[0].starts_with("# of") {
        names[0] = names[0].trim_start_matches(['#', ' ']).into();
        if names[0].is_empty() {
            names.remove(0);
        }
    }
    names
}

/// Completes blank and repeated names from a row of groups above them.
fn qualify(names: &mut [String], groups: &Record) {
    let written = names.to_vec();
    let mut group = "";
    for (column, name) in names.iter_mut().enumerate().take(200) {
        group = Some(groups.cell(column)).filter(|cell| !cell.is_empty()).unwrap_or(group);
        if name.is_empty() {
            *name = groups.cell(column).into();
        } else if written.iter().filter(|other| *other == name).count() > 1 {
            *name = format!("{group} {name}");
        }
    }
}

/// Whether a row under the names holds units or questions, and is not data with a stray word.
fn is_captions(record: &Record, shape: &Shape) -> bool {
    let (values, words) = shape.values_and_words(record);
    let texts: HashSet<&str> = shape
        .value_columns()
        .map(|column| record.cell(column))
        .filter(|cell| !cell.is_empty())
        .collect();
    let bracketed = texts.iter().all(|cell| cell.starts_with(['(', '[']));
    let unnamed = (0..shape.width)
        .all(|column| shape.classes[column].is_value() || record.class(column) != Class::Word);
    let dashes = texts.len() == 1 && texts.contains("-") && unnamed && shape.width > 1;
    record.filler.is_none()
        && values == 0
        && (words > 0 || dashes)
        && (texts.len() > 1 || bracketed || (unnamed && shape.width > 1))
}
