//! Changes made by hand to the table as read. A project replays them in order, before its script.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::import::{case_may_matter, is_missing_number};
use crate::number::{Mark, Numeral};
use crate::{Column, Kind, Level, Table, date, limits, number};

/// Cases are given by number, and columns by their name in the table being edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// Types each text into its case's cell; empty text clears it. Cases past the last are added.
    SetCells {
        column: String,
        cells: Vec<(usize, String)>,
    },
    InsertRows {
        before: usize,
        count: usize,
    },
    DeleteRows {
        cases: Vec<usize>,
    },
    /// Adds an empty column, at the end unless `before` names another.
    InsertColumn {
        name: String,
        before: Option<String>,
    },
    DeleteColumn {
        column: String,
    },
    RenameColumn {
        column: String,
        name: String,
    },
    Exclude {
        cases: Vec<usize>,
    },
    Include {
        cases: Vec<usize>,
    },
    /// Several edits that succeed, fail and are undone together.
    Group {
        edits: Vec<Edit>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError(pub String);

impl fmt::Display for EditError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for EditError {}

impl Table {
    /// Makes the edit, or leaves the table as it was and says why not.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), EditError> {
        self.try_apply(edit).map_err(EditError)
    }

    fn try_apply(&mut self, edit: &Edit) -> Result<(), String> {
        match edit {
            Edit::SetCells { column, cells } => self.set_cells(column, cells)?,
            Edit::InsertRows { before, count } => self.insert_rows(*before, *count)?,
            Edit::DeleteRows { cases } => self.delete_rows(&self.existing(cases)?),
            Edit::InsertColumn { name, before } => {
                limits::check_shape(self.rows, self.columns.len() + 1)?;
                self.check_new_name(name)?;
                let place =
                    before.as_ref().map_or(Ok(self.columns.len()), |other| self.find(other))?;
                let mut column = Column::number(name, vec![f64::NAN; self.rows]);
                column.source = Some(name.clone());
                self.columns.insert(place, column);
            }
            Edit::DeleteColumn { column } => self.remove_column(self.find(column)?),
            Edit::RenameColumn { column, name } => {
                let index = self.find(column)?;
                self.check_new_name(name)?;
                self.columns[index].name = name.clone();
                self.columns[index].source = Some(name.clone());
            }
            Edit::Exclude { cases } => {
                let cases = self.existing(cases)?;
                Rc::make_mut(&mut self.excluded).extend(cases);
            }
            Edit::Include { cases } => {
                let cases = self.existing(cases)?;
                Rc::make_mut(&mut self.excluded).retain(|case| !cases.contains(case));
            }
            Edit::Group { edits } => {
                let mut table = self.clone();
                edits.iter().try_for_each(|edit| table.try_apply(edit))?;
                *self = table;
            }
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        self.named(name).ok_or_else(|| format!("There is no column named {name}."))
    }

    /// Says why a new or renamed column cannot have this name, if it cannot.
    pub fn check_new_name(&self, name: &str) -> Result<(), String> {
        if name.trim().is_empty() {
            Err("A column needs a name.".into())
        } else if name.contains(|c: char| c == '`' || c.is_control()) {
            Err("A column's name cannot hold a backtick or a line break.".into())
        } else if self.names().any(|other| other == name) {
            Err(format!("There is already a column named {name}."))
        } else {
            Ok(())
        }
    }

    fn existing(&self, cases: &[usize]) -> Result<BTreeSet<usize>, String> {
        match cases.iter().find(|case| !(1..=self.rows).contains(case)) {
            Some(case) => Err(format!("There is no case {case}.")),
            None => Ok(cases.iter().copied().collect()),
        }
    }

    fn set_cells(&mut self, name: &str, cells: &[(usize, String)]) -> Result<(), String> {
        let index = self.find(name)?;
        let rows = cells.iter().map(|cell| cell.0).fold(self.rows, usize::max);
        limits::check_shape(rows, self.columns.len())?;
        if cells.iter().any(|cell| cell.0 == 0) {
            return Err("There is no case 0.".into());
        }
        let mut column = self.columns[index].clone();
        if column.kind != Kind::Category && column.missing_count() == column.len() {
            column.kind = kind_of(cells).unwrap_or(column.kind);
        }
        let values = typed_values(&mut column, cells)?;
        self.grow(rows);
        let old = &mut self.columns[index];
        (old.kind, old.levels) = (column.kind, column.levels);
        drop(column.values); // So that unshared values are changed in place.
        let stored = Rc::make_mut(&mut old.values);
        for ((case, _), value) in cells.iter().zip(values) {
            stored[case - 1] = value;
        }
        Ok(())
    }

    fn insert_rows(&mut self, before: usize, count: usize) -> Result<(), String> {
        if !(1..=self.rows + 1).contains(&before) {
            return Err(format!("There is no case {before}."));
        }
        limits::check_shape(self.rows.saturating_add(count), self.columns.len())?;
        for column in &mut self.columns {
            let blanks = std::iter::repeat_n(f64::NAN, count);
            Rc::make_mut(&mut column.values).splice(before - 1..before - 1, blanks);
        }
        self.rows += count;
        let moved = |&case: &usize| if case >= before { case + count } else { case };
        self.excluded = Rc::new(self.excluded.iter().map(moved).collect());
        Ok(())
    }

    fn delete_rows(&mut self, cases: &BTreeSet<usize>) {
        let kept: Vec<usize> = (0..self.rows).filter(|row| !cases.contains(&(row + 1))).collect();
        for column in &mut self.columns {
            *column = column.select(&kept);
        }
        self.rows = kept.len();
        let moved = |&case: &usize| Some(kept.binary_search(&case.checked_sub(1)?).ok()? + 1);
        self.excluded = Rc::new(self.excluded.iter().filter_map(moved).collect());
    }
}

/// An empty column takes its kind from what is first typed into it.
fn kind_of(cells: &[(usize, String)]) -> Option<Kind> {
    let mut kinds =
        cells.iter().map(|cell| cell.1.trim()).filter(|text| !is_missing_number(text)).map(
            |text| match Numeral::read(text) {
                Some(_) => Kind::Number,
                None => date::Written::read(text).map_or(Kind::Text, |written| written.kind()),
            },
        );
    let first = kinds.next()?;
    Some(if kinds.all(|kind| kind == first) { first } else { Kind::Text })
}

/// The values to store for typed cells, adding any levels that the column then needs.
fn typed_values(column: &mut Column, cells: &[(usize, String)]) -> Result<Vec<f64>, String> {
    let texts = cells.iter().map(|cell| cell.1.trim());
    if column.is_categorical() {
        let mut known: HashMap<&str, f64> = HashMap::from([("", f64::NAN)]);
        return Ok(texts
            .map(|text| *known.entry(text).or_insert_with(|| level_code(column, text)))
            .collect());
    }
    let numbers = number::parse_together(texts.clone());
    let value = |(text, number): (&str, Option<f64>)| {
        let value = number.filter(|_| column.kind == Kind::Number).or_else(|| column.parse(text));
        value.or(is_missing_number(text).then_some(f64::NAN)).ok_or_else(|| refusal(column, text))
    };
    let values: Vec<f64> = texts.zip(numbers).map(value).collect::<Result<_, _>>()?;
    if column.kind == Kind::Date && values.iter().any(|days| days.fract().abs() > 0.0) {
        column.kind = Kind::DateTime;
    }
    Ok(values)
}

fn level_code(column: &mut Column, text: &str) -> f64 {
    let is_meant = |&code: &f64| {
        let label = column.value_text(code);
        label == text
            || number::parse(text) == Some(code)
            || !case_may_matter(&label, &label.to_lowercase())
    };
    if let Some(code) = column.parse(text).filter(is_meant) {
        return code;
    }

    let code = number::parse(text)
        .filter(|_| column.kind == Kind::Category)
        .unwrap_or_else(|| column.unused_code());
    column.add_level(Level { code, label: text.into() });
    code
}

fn refusal(column: &Column, text: &str) -> String {
    let name = &column.name;
    match (column.kind, Numeral::read(text)) {
        (Kind::Number, Some(numeral)) => {
            let [whole, decimal] = [Mark::Point, Mark::Comma].map(|mark| numeral.value(mark));
            format!("\"{text}\" could be {whole} or {decimal}; type one of those.")
        }
        (Kind::Number, None) => format!("\"{text}\" is not a number, and {name} holds numbers."),
        (Kind::Time, _) => {
            format!("\"{text}\" is not a time such as 14:05, and {name} holds times.")
        }
        _ => format!("\"{text}\" is not a clear date such as 2024-01-31, and {name} holds dates."),
    }
}
