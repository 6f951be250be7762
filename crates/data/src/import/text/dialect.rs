//! Works out what separates the cells, and what quotes them.

use super::aligned::is_crowded;
use super::records::{Dialect, Record, Scanner, Separator, commonest};
use crate::import::cells::Class;
use crate::import::{Account, Fix, ImportError};

/// In order of preference.
const NAMED: [(&str, Separator); 6] = [
    ("tab", Separator::Byte(b'\t')),
    ("semicolon", Separator::Byte(b';')),
    ("comma", Separator::Byte(b',')),
    ("bar", Separator::Byte(b'|')),
    ("spaces", Separator::Spaces),
    ("none", Separator::None),
];
const SAMPLE_BYTES: usize = 8_000;

pub(super) fn separator_name(separator: Separator) -> String {
    match (NAMED.iter().find(|named| named.1 == separator), separator) {
        (None, Separator::Byte(byte)) => char::from(byte).into(),
        (named, _) => named.map_or("", |named| named.0).into(),
    }
}

/// The dialect, and where the text begins after any `sep=;` line meant for Excel.
pub(super) fn detect(text: &str, account: &mut Account) -> Result<(Dialect, usize), ImportError> {
    let mut first =
        Scanner { text, at: 0, dialect: Dialect { separator: Separator::None, quote: None } };
    first.skip_line();
    let (declared, start) = match text[..first.at].trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte, ..]
            if byte.is_ascii_punctuation() || *byte == b'\t' =>
        {
            (Some(Separator::Byte(*byte)), first.at)
        }
        _ => (None, 0),
    };
    let (name, quote) = match account.options.get("quote") {
        Some("none") => ("none", None),
        Some("single") => ("single", Some(b'\'')),
        None if has_single_quotes(&text[start..]) => ("single", Some(b'\'')),
        _ => ("double", Some(b'"')),
    };
    account.took("quote", name);
    let separator = match account.options.get("separator").map(chosen).transpose()?.or(declared) {
        Some(separator) => separator,
        None => guess(text, quote, account),
    };
    Ok((Dialect { separator, quote }, start))
}

fn chosen(value: &str) -> Result<Separator, ImportError> {
    match (NAMED.iter().find(|named| named.0 == value), value.as_bytes()) {
        (Some(named), _) => Ok(named.1),
        (_, b" " | b"aligned") => Ok(Separator::Spaces),
        (_, b"\\t") => Ok(Separator::Byte(b'\t')),
        (_, &[byte]) if !byte.is_ascii_alphanumeric() && !b"\r\n\"".contains(&byte) => {
            Ok(Separator::Byte(byte))
        }
        _ => Err(ImportError::new(format!(
            "The separator is comma, semicolon, tab, bar, spaces, aligned, none or one ASCII sign, not \"{value}\"."
        ))),
    }
}

/// Whether apostrophes stand only at the edges of cells, in pairs, and no double quote is in sight.
fn has_single_quotes(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b",;\t| \r\n".contains(byte));
    let mut lines = sample
        .split(|byte| b"\r\n".contains(byte))
        .filter(|line| line.contains(&b'\''))
        .take(20)
        .peekable();
    let paired = |line: &[u8]| {
        let places: Vec<usize> = memchr::memchr_iter(b'\'', line).collect();
        places.chunks(2).all(|pair| {
            pair.len() == 2 && is_edge(line[..pair[0]].last()) && is_edge(line.get(pair[1] + 1))
        })
    };
    !sample.contains(&b'"') && lines.peek().is_some() && lines.all(paired)
}

fn guess(text: &str, quote: Option<u8>, account: &mut Account) -> Separator {
    // Look past a long preamble, at the lines that follow it.
    let sample = |separator| {
        let mut records =
            Scanner { text, at: 0, dialect: Dialect { separator, quote } }.sample(SAMPLE_BYTES);
        records.retain(|record| record.filler.is_none());
        records
    };
    let lines = sample(Separator::None);
    let mut best = (Separator::None, 0.3);
    for (_, separator) in &NAMED[..5] {
        let present = if let Separator::Byte(byte) = separator {
            lines.iter().any(|line| text.as_bytes()[line.span.clone()].contains(byte))
        } else {
            true
        };
        let score = if present { score(&sample(*separator), *separator, text) } else { 0.0 };
        if score > best.1 {
            best = (*separator, score);
        }
    }
    let mark = match best.0 {
        Separator::Byte(b',') => ',',
        Separator::Spaces => ' ',
        separator => return separator,
    };
    // One column of 1,5 or 1 234 or 1 May 2024 splits too, but its name or some of its values do not.
    let name = lines.iter().take_while(|line| line.classes[0] == Class::Word).count();
    let (above, values) = lines.split_at(name);
    let splits = |line: &Record| line.cells[0].contains(mark);
    let whole = !values.is_empty() && values.iter().all(|line| line.classes[0] != Class::Word);
    let all_split = values.iter().all(splits);
    let dates = values.iter().all(|line| line.classes[0] == Class::Date);
    if !whole
        || (above.last().map_or(all_split, splits) && all_split && !dates)
        || (mark == ','
            && (above.last().is_some_and(splits)
                || above.iter().any(|line| holds_bare_comma(&line.cells[0]))))
    {
        return best.0;
    }
    if all_split && mark == ',' && !dates {
        let text =
            "The file was read as one column whose numbers hold commas, since it has one name."
                .into();
        account.note(text, Some(Fix::option("Split at the commas", "separator", "comma")));
    }
    Separator::None
}

/// A comma in prose has a space after it.
fn holds_bare_comma(text: &str) -> bool {
    text.replace(", ", "").contains(',')
}

/// High when the rows have one length, and their cells hold no other separator.
fn score(records: &[Record], separator: Separator, text: &str) -> f64 {
    let records = &records[if records.len() > 20 { records.len() / 2 } else { 0 }..];
    let lengths = || records.iter().map(|record| record.cells.len()).filter(|&length| length > 1);
    let (width, regular) = commonest(lengths());
    if regular == 0 {
        return 0.0;
    }
    let rows = || records.iter().filter(|record| record.cells.len() == width);
    let cells = || rows().flat_map(|record| record.cells.iter().zip(&record.classes));
    let share = |count: usize| count as f64 / (regular * width) as f64;
    let joins = |cell: &str| {
        cell.contains(['\t', ';', '|', '"']) || holds_bare_comma(cell) || is_crowded(cell)
    };
    // Quoted cells may hold anything.
    let all_quoted = |record: &Record| {
        text[record.span.clone()].matches('"').count() >= 2
            && !record.cells.iter().any(|cell| cell.starts_with('"') || cell.ends_with('"'))
    };
    let joined = |record: &Record| {
        record
            .cells
            .iter()
            .zip(&record.classes)
            .filter(|(cell, class)| **class == Class::Word && joins(cell))
            .count()
    };
    let unclean = share(rows().filter(|record| !all_quoted(record)).map(joined).sum());
    let values = share(cells().filter(|(_, class)| class.is_value()).count());
    // Rows that split unevenly still count for something, as when trailing blanks are left off.
    let regularity = (regular + lengths().count()) as f64 / (2 * records.len()) as f64;
    let plausibility = match separator {
        Separator::Spaces if values > 0.0 || text[records[0].span.clone()].contains('"') => 0.6,
        // Spaces between words alone are more likely one column of phrases.
        Separator::Spaces => 0.2,
        _ => 1.0,
    };
    plausibility * regularity * (1.0 - 0.8 * unclean) * (1.0 + 0.3 * values)
}
