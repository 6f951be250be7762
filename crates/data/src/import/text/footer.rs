//! Finds where the data ends, above any totals and footnotes.

use super::records::{Dialect, Filler, Record, Scanner};
use super::shape::Shape;
use crate::import::account::{counted, quoted};
use crate::import::cells::Class;
use crate::import::{Account, Fix, ImportError};

const TOTALS: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "sum",
    "mean",
    "average",
    "median",
    "sd",
    "std dev",
    "stdev",
    "summe",
    "gesamt",
    "totale",
    "totaal",
];

/// The offset at which the rows that begin at `start` end.
pub(super) fn find(
    text: &str,
    start: usize,
    dialect: Dialect,
    shape: &Shape,
    account: &mut Account,
) -> Result<usize, ImportError> {
    let chosen = account.options.count("footer")?;
    let wanted = chosen.unwrap_or(0).saturating_add(40);
    let mut scanner =
        Scanner { text, at: tail_start(text.as_bytes(), start, wanted, dialect), dialect };
    let mut tail: Vec<Record> = Vec::new();
    while let Some(record) = scanner.record() {
        // One empty row stands for a run of them, which above a stray cell can be a million.
        let is_blank = |record: &Record| record.filler == Some(Filler::Blank);
        if !(is_blank(&record) && tail.last().is_some_and(is_blank)) {
            tail.push(record);
        }
    }
    let is_written =
        |record: &&Record| !matches!(record.filler, Some(Filler::Blank | Filler::Rule));
    let cut = match chosen {
        Some(0) => tail.len(),
        Some(count) => (0..tail.len())
            .rev()
            .filter(|&index| is_written(&&tail[index]))
            .nth(count - 1)
            .unwrap_or(0),
        None => first_footnote(&tail, shape),
    };
    let footer: Vec<&Record> = tail[cut..].iter().filter(is_written).collect();
    account.took("footer", footer.len());
    if let (Some(first), None) = (footer.first(), chosen) {
        let text = format!(
            "Left out {} below the table, beginning {}.",
            counted(footer.len(), "row"),
            quoted(&first.phrase(account))
        );
        account.note(text, Some(Fix::option("Read to the end", "footer", 0)));
    }
    let last = tail[..cut].iter().rfind(is_written);
    Ok(last.map_or(tail.first().map_or(text.len(), |first| first.span.start), |last| last.span.end))
}

/// The start of a line, outside any quotes, that has about `rows` written lines after it.
fn tail_start(bytes: &[u8], start: usize, rows: usize, dialect: Dialect) -> usize {
    let (mut end, mut seen, mut quotes) = (bytes.len(), 0, 0);
    while let Some(before) = memchr::memrchr2(b'\n', b'\r', &bytes[start..end]) {
        let line = &bytes[start + before + 1..end];
        quotes += dialect.quote.map_or(0, |quote| memchr::memchr_iter(quote, line).count());
        seen += usize::from(dialect.filler(line).is_none());
        // An odd count that goes on and on comes of an inch mark, not of a long cell.
        if seen >= rows
            && !line.is_empty()
            && (quotes % 2 == 0 || seen >= rows.saturating_add(1000))
        {
            return start + before + 1;
        }
        end = start + before;
    }
    start
}

fn first_footnote(tail: &[Record], shape: &Shape) -> usize {
    let is_total = |index: usize| {
        let Some((column, label)) = tail[index].filled().next() else {
            return false;
        };
        let label = label.trim_end_matches(':');
        // A label that other rows have too is a level.
        TOTALS.iter().any(|total| total.eq_ignore_ascii_case(label))
            && index > 1
            && !tail[..index].iter().any(|record| record.cell(column) == label)
    };
    let Some(last_data) =
        (0..tail.len()).rfind(|&index| shape.fits(&tail[index]) && !is_total(index))
    else {
        return tail.len();
    };
    let is_footnote = |&index: &usize| {
        let record = &tail[index];
        let Some((column, first)) =
            record.filled().next().filter(|(column, _)| record.class(*column) == Class::Word)
        else {
            return false;
        };
        let (values, _) = shape.values_and_words(record);
        let apart = tail[index - 1].filler.is_some();
        let prose = first.starts_with(['*', '#', '†', '©', '`'])
            || first.contains(':')
            || first.split(' ').count() > 4;
        let misplaced = values == 0
            && (record.filled().count() == 1 || !shape.spans(record))
            && shape.classes.get(column).is_none_or(|class| *class != Class::Word);
        // A lone word under one column of numbers is a stray.
        let stray = shape.width == 1 && !apart && !prose;
        is_total(index)
            || (!stray
                && (apart
                    || prose
                    || misplaced
                    || (record.cells.len() != shape.width && values == 0)))
    };
    (last_data + 1..tail.len()).find(is_footnote).unwrap_or(tail.len())
}
