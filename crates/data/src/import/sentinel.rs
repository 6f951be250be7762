//! Spots numbers such as -9999 that probably stand for a missing value.

use super::account::{counted, quote_name};
use super::{Fix, Note};
use crate::{Column, Kind, number};

pub(super) fn note(column: &Column) -> Option<Note> {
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
    (count > 0).then(|| Note {
        text: format!(
            "{} holds {codes} in {}, far from its other values. It may be a code for missing, but is used as a number.",
            column.name,
            counted(count, "row")
        ),
        fix: Some(Fix::Command {
            label: "Treat it as missing".into(),
            command: format!("MISSING {} = {codes}", quote_name(&column.name)),
        }),
    })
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
