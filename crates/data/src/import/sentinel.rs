//! Spots numbers such as -9999 that probably stand for a missing value.

use super::account::{counted, listed};
use super::{Fix, Note};
use crate::{Column, Kind, Table, number, quote_name};

/// One note for all the columns that hold the same codes.
pub fn missing_code_notes(table: &Table) -> Vec<Note> {
    let mut groups: Vec<(String, Vec<&str>, usize)> = Vec::new();
    for column in table.columns() {
        let Some((codes, count)) = suspected(column) else { continue };
        match groups.iter_mut().find(|group| group.0 == codes) {
            Some((_, names, total)) => {
                names.push(column.name.as_str());
                *total += count;
            }
            None => groups.push((codes, vec![column.name.as_str()], count)),
        }
    }
    groups.iter().map(|(codes, names, count)| note(codes, names, *count)).collect()
}

fn note(codes: &str, names: &[&str], count: usize) -> Note {
    let shown = listed(names.iter().map(|name| name.to_string()), names.len());
    let found = match names.len() {
        1 => format!("holds {codes} in {}, far from its", counted(count, "row")),
        _ => format!("hold {codes} in {}, far from their", counted(count, "cell")),
    };
    let quoted: Vec<String> = names.iter().map(|name| quote_name(name)).collect();
    Note {
        text: format!(
            "{shown} {found} other values. It may be a code for missing, but is used as a number."
        ),
        fix: Some(Fix::Command {
            label: "Treat it as missing".into(),
            command: format!("MISSING {} = {codes}", quoted.join(", ")),
        }),
    }
}

/// The codes as a command lists them, and how many rows hold one.
fn suspected(column: &Column) -> Option<(String, usize)> {
    if column.kind != Kind::Number {
        return None;
    }
    let (low, high) = range(&column.values);
    let suspects: Vec<f64> = [low, high].into_iter().filter(|&value| is_all_nines(value)).collect();
    if suspects.is_empty() {
        return None;
    }
    let others: Vec<f64> =
        column.values.iter().copied().filter(|value| !suspects.contains(value)).collect();
    let (low, high) = range(&others);
    let stands_apart = |&value: &f64| {
        let gap = (low - value).max(value - high);
        // Small codes such as -9 and 99 are common as real values too, and must be further out.
        let needed = (high - low) * if value.abs() < 100.0 { 2.0 } else { 1.0 };
        low < high && (gap > needed || (value < 0.0 && low >= 0.0))
    };
    let codes: Vec<f64> = suspects.into_iter().filter(stands_apart).collect();
    let count = column.values.iter().filter(|value| codes.contains(value)).count();
    let codes = codes.into_iter().map(number::format).collect::<Vec<_>>().join(", ");
    (count > 0).then_some((codes, count))
}

/// -9, 99, -999, 999.9 and so on.
fn is_all_nines(value: f64) -> bool {
    (value <= -9.0 || value >= 99.0) && number::format(value).chars().all(|c| "-9.".contains(c))
}

/// The least and greatest values. Comparisons skip NaN, and eight lanes let them be vectorised.
#[inline(never)]
fn range(values: &[f64]) -> (f64, f64) {
    let (mut lows, mut highs) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
    let (blocks, rest) = values.as_chunks::<8>();
    let mut last = [f64::NAN; 8];
    last[..rest.len()].copy_from_slice(rest);
    for block in blocks.iter().chain([&last]) {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(block) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    }
    (
        lows.into_iter().fold(f64::INFINITY, f64::min),
        highs.into_iter().fold(f64::NEG_INFINITY, f64::max),
    )
}
