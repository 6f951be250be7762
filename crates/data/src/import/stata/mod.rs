//! Stata's .dta files.

mod lengths;

use std::cell::Cell;
use std::collections::HashMap;

use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::value::Value;
use dta::stata::dta::variable::Variable;
use dta::stata::dta::variable_type::VariableType;
use dta::stata::temporal::TemporalKind;

use super::labelled::{with_labels, with_usable_names};
use super::{Account, ImportError, decode};
use crate::interner::Interner;
use crate::{Column, Kind, Level, date, limits};
use lengths::{Record, Rest};

fn damaged(error: DtaError) -> ImportError {
    ImportError::new(format!(
        "The Stata file is damaged, cut short or in another encoding: {error}."
    ))
}

pub(super) fn read(bytes: &[u8], account: &mut Account) -> Result<Vec<Column>, ImportError> {
    account.reading.format = "Stata".into();
    let reader = decode::chosen(account)?
        .map_or(DtaReader::new(), |encoding| DtaReader::new().encoding(encoding));
    let rest = Rest(&Cell::new(bytes));
    let reader = reader.from_reader(rest).read_header().map_err(damaged)?;
    let header = reader.header().clone();
    let check = |record: Record| rest.check(record, &header);
    let rows = usize::try_from(reader.header().observation_count()).unwrap_or(usize::MAX);
    limits::check_shape(rows, reader.header().variable_count() as usize)
        .map_err(ImportError::new)?;
    let mut reader = reader.read_schema().map_err(damaged)?;
    check(Record::Characteristic)?;
    reader.skip_to_end().map_err(damaged)?;
    let mut reader = reader.into_record_reader().map_err(damaged)?;
    let variables = reader.schema().variables().to_vec();

    let mut stored: Vec<(Vec<f64>, Interner)> =
        variables.iter().map(|_| Default::default()).collect();
    // Long strings follow the rows, which refer to them: (column, row, reference).
    let mut awaited = Vec::new();
    while let Some(record) = reader.read_record().map_err(damaged)? {
        for (column, ((values, texts), value)) in stored.iter_mut().zip(record.values()).enumerate()
        {
            let value = match value {
                Value::Byte(value) => value.present().map(f64::from),
                Value::Int(value) => value.present().map(f64::from),
                Value::Long(value) => value.present().map(f64::from),
                Value::Float(value) => value.present().map(f64::from),
                Value::Double(value) => value.present(),
                Value::String(text) => Some(texts.code(text.trim())),
                Value::LongStringRef(reference) => {
                    awaited.push((
                        column,
                        values.len(),
                        (reference.variable(), reference.observation()),
                    ));
                    None
                }
            };
            values.push(value.unwrap_or(f64::NAN));
        }
    }
    let mut reader = reader.into_long_string_reader().map_err(damaged)?;
    let encoding = reader.encoding();
    account.took("encoding", encoding.name());
    let mut long_strings = HashMap::new();
    check(Record::LongString)?;
    while let Some(string) = reader.read_long_string().map_err(damaged)? {
        check(Record::LongString)?;
        let text = encoding.decode_without_bom_handling(string.data()).0;
        long_strings.insert(
            (string.variable(), string.observation()),
            text.trim_end_matches('\0').trim().to_owned(),
        );
    }
    for (column, row, reference) in awaited {
        let (values, texts) = &mut stored[column];
        values[row] = texts.code(long_strings.get(&reference).map_or("", String::as_str));
    }
    let mut reader = reader.into_value_label_reader().map_err(damaged)?;
    let mut labels: HashMap<String, Vec<Level>> = HashMap::new();
    check(Record::ValueLabels)?;
    while let Some(set) = reader.read_value_label_set().map_err(damaged)? {
        check(Record::ValueLabels)?;
        // Greater codes label the missing values .a to .z.
        let present = set.entries().iter().filter(|entry| entry.value() <= 2_147_483_620);
        labels.insert(
            set.name().into(),
            present
                .map(|entry| Level { code: entry.value().into(), label: entry.label().into() })
                .collect(),
        );
    }

    let column = |(variable, (values, texts)): (&Variable, (Vec<f64>, Interner))| {
        let mut column = match variable.variable_type() {
            VariableType::FixedString(_) | VariableType::LongString => {
                texts.into_column(variable.name().into(), values)
            }
            _ => with_labels(
                numeric(variable, values),
                labels.get(variable.value_label_name()).cloned().unwrap_or_default(),
            ),
        };
        column.label = Some(variable.label().to_owned()).filter(|label| !label.is_empty());
        column
    };
    Ok(with_usable_names(variables.iter().zip(stored).map(column).collect(), account))
}

/// Stata counts days, milliseconds or longer periods from 1960. A period becomes its first day.
fn numeric(variable: &Variable, values: Vec<f64>) -> Column {
    const DAYS_TO_1970: f64 = 3653.0;
    let first_day = |periods: f64, a_year: f64| {
        let month = periods.rem_euclid(a_year) * 12.0 / a_year;
        date::from_civil((1960.0 + periods.div_euclid(a_year)) as i16, month as i8 + 1, 1)
            .filter(|_| !periods.is_nan())
            .unwrap_or(f64::NAN)
    };
    let (kind, days): (Kind, &dyn Fn(f64) -> f64) =
        match TemporalKind::from_format(variable.format()) {
            Some(TemporalKind::Date) => (Kind::Date, &|days| days - DAYS_TO_1970),
            Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap) => {
                (Kind::DateTime, &|time| time / 1000.0 / date::SECONDS_A_DAY - DAYS_TO_1970)
            }
            Some(TemporalKind::Week) => (Kind::Date, &|weeks| {
                first_day(weeks.div_euclid(52.0), 1.0) + 7.0 * weeks.rem_euclid(52.0)
            }),
            Some(TemporalKind::Month) => (Kind::Date, &|months| first_day(months, 12.0)),
            Some(TemporalKind::Quarter) => (Kind::Date, &|quarters| first_day(quarters, 4.0)),
            Some(TemporalKind::HalfYear) => (Kind::Date, &|halves| first_day(halves, 2.0)),
            _ => return Column::number(variable.name(), values),
        };
    Column::new(variable.name(), kind, values.into_iter().map(days).collect())
}
