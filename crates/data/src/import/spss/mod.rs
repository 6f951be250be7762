//! SPSS system files: .sav and .zsav.

mod cases;
mod dictionary;

use std::collections::HashMap;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::account::listed;
use super::labelled::{with_labels, with_usable_names};
use super::{Account, ImportError, decode};
use crate::date::SECONDS_A_DAY;
use crate::interner::Interner;
use crate::{Column, Kind, Level, limits};
use cases::{Cases, SYSTEM_MISSING};
use dictionary::{Dictionary, Fields, Variable};

pub(super) fn read(bytes: &[u8], account: &mut Account) -> Result<Vec<Column>, ImportError> {
    account.reading.format = "SPSS".into();
    let damaged =
        || ImportError::new("The SPSS file is damaged or cut short in its list of variables.");
    let dictionary = Dictionary::read(bytes)
        .filter(|dictionary| !dictionary.variables.is_empty())
        .ok_or_else(damaged)?;
    let encoding = decode::chosen(account)?.or(dictionary.encoding).unwrap_or(WINDOWS_1252);
    account.took("encoding", encoding.name());
    let mut builders: Vec<Builder> = dictionary
        .variables
        .iter()
        .map(|variable| Builder::new(variable, dictionary.data, encoding))
        .collect();
    let mut case = vec![0; dictionary.variables.iter().map(|variable| variable.slots * 8).sum()];
    let (width, case_bytes) = (builders.len(), case.len() as u64);
    let check = |rows: usize| {
        limits::check_shape(rows, width)
            .and(limits::check_unpacked(rows as u64 * case_bytes))
            .map_err(ImportError::new)
    };
    check(dictionary.cases.unwrap_or(0))?;

    let mut cases = Cases::new(&dictionary, bytes).ok_or_else(damaged)?;
    let mut rows = 0;
    while Some(rows) != dictionary.cases && cases.next(&mut case) {
        rows += 1;
        check(rows)?;
        let mut rest = &case[..];
        for builder in &mut builders {
            builder.push(rest.split_off(..builder.variable.slots * 8).unwrap_or_default());
        }
    }
    if let Some(stated) = dictionary.cases.filter(|&stated| stated != rows) {
        return Err(ImportError::new(format!(
            "The SPSS file is damaged or cut short: it holds {rows} of its {stated} cases."
        )));
    }
    let declared: Vec<String> = builders
        .iter()
        .filter(|builder| builder.user_missing > 0)
        .map(|builder| {
            format!("{} in {}", builder.user_missing, text(builder.variable.name, encoding))
        })
        .collect();
    if !declared.is_empty() {
        account.note(
            format!(
                "Values that the file declares missing were read as missing: {}.",
                listed(declared.iter().cloned(), declared.len())
            ),
            None,
        );
    }
    if dictionary.is_weighted {
        account.note("The file was saved with WEIGHT on. Analyses here are unweighted unless you give them FQ= or WT=.".into(), None);
    }
    Ok(with_usable_names(builders.into_iter().map(Builder::finish).collect(), account))
}

fn text(bytes: &[u8], encoding: &'static Encoding) -> String {
    encoding.decode_without_bom_handling(bytes).0.trim_matches([' ', '\0']).into()
}

/// Gathers one variable's values.
struct Builder<'a> {
    variable: &'a Variable<'a>,
    fields: Fields<'a>,
    encoding: &'static Encoding,
    values: Vec<f64>,
    texts: Interner,
    /// What a string is shown as: its label, or nothing if it is declared missing.
    shown: HashMap<String, String>,
    user_missing: usize,
}

impl<'a> Builder<'a> {
    fn new(variable: &'a Variable<'a>, fields: Fields<'a>, encoding: &'static Encoding) -> Self {
        let labels = variable.labels.iter().copied().filter(|(_, label)| !label.is_empty());
        let pairs = labels
            .chain(variable.missing.iter().map(|&value| (value, &[][..])))
            .filter(|_| variable.width > 0);
        let shown =
            pairs.map(|(value, label)| (text(value, encoding), text(label, encoding))).collect();
        Self {
            variable,
            fields,
            encoding,
            values: Vec::new(),
            texts: Interner::default(),
            shown,
            user_missing: 0,
        }
    }

    fn number(&self, slot: &[u8]) -> f64 {
        Fields { rest: slot, big_endian: self.fields.big_endian }
            .float()
            .filter(|&value| value != SYSTEM_MISSING)
            .unwrap_or(f64::NAN)
    }

    fn is_user_missing(&self, value: f64) -> bool {
        self.variable.missing_range.is_some_and(|(low, high)| (low..=high).contains(&value))
            || self.variable.missing.iter().any(|code| self.number(code) == value)
    }

    fn push(&mut self, slots: &[u8]) {
        let (value, is_user_missing) = if self.variable.width == 0 {
            let value = self.number(slots);
            (value, self.is_user_missing(value))
        } else {
            // Each 256 bytes of a very long string end in one byte of padding.
            let bytes: Vec<u8> = slots
                .chunks(256)
                .flat_map(|segment| segment.iter().take(255))
                .copied()
                .take(self.variable.width)
                .collect();
            let written = text(&bytes, self.encoding);
            let shown = self.shown.get(&written).unwrap_or(&written);
            (self.texts.code(shown), shown.is_empty() && !written.is_empty())
        };
        self.user_missing += usize::from(is_user_missing);
        self.values.push(if is_user_missing { f64::NAN } else { value });
    }

    fn finish(self) -> Column {
        // SPSS counts seconds from 14 October 1582.
        const DAYS_TO_1970: f64 = 141_428.0;
        let (variable, encoding) = (self.variable, self.encoding);
        let name = text(variable.name, encoding);
        let levels = variable
            .labels
            .iter()
            .map(|(value, label)| Level { code: self.number(value), label: text(label, encoding) });
        let levels = levels.filter(|level| !self.is_user_missing(level.code)).collect();
        let days = |origin: f64| {
            self.values.iter().map(|seconds| seconds / SECONDS_A_DAY - origin).collect()
        };
        let mut column = match variable.format {
            _ if variable.width > 0 => self.texts.into_column(name, self.values),
            // DATE, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE
            20 | 23 | 24 | 28..=30 | 38 | 39 => Column::new(name, Kind::Date, days(DAYS_TO_1970)),
            // DATETIME, YMDHMS
            22 | 41 => Column::new(name, Kind::DateTime, days(DAYS_TO_1970)),
            // TIME, DTIME, MTIME
            21 | 25 | 40 => Column::new(name, Kind::Time, days(0.0)),
            _ => with_labels(Column::number(name, self.values), levels),
        };
        column.label = Some(text(variable.label, encoding)).filter(|label| !label.is_empty());
        column
    }
}
