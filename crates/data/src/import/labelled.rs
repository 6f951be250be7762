//! Value labels, as SPSS and Stata files carry them.

use std::collections::{HashMap, HashSet};

use super::{Account, names};
use crate::{Column, Kind, Level, number};

/// The column with its labels. It is a category if every value has one; otherwise it is a number
/// with a few labelled values, such as the ends of a scale.
pub(super) fn with_labels(column: Column, mut levels: Vec<Level>) -> Column {
    let mut codes = HashSet::new();
    levels.retain(|level| {
        level.code.is_finite() && !level.label.is_empty() && codes.insert(level.code.to_bits())
    });
    if levels.is_empty() || column.kind != Kind::Number {
        return column;
    }
    let mut uses: HashMap<String, usize> = HashMap::new();
    levels.iter().for_each(|level| *uses.entry(level.label.clone()).or_default() += 1);
    for level in levels.iter_mut().filter(|level| uses[&level.label] > 1) {
        level.label = format!("{} ({})", level.label, number::format(level.code));
    }
    let column = column.with_sorted_levels(levels);
    if column.is_fully_labelled() { column.as_categorical() } else { column }
}

pub(super) fn with_usable_names(mut columns: Vec<Column>, account: &mut Account) -> Vec<Column> {
    let names = names::usable(
        &columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>(),
        account,
    );
    columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
    columns
}
