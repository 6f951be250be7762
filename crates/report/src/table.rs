//! A table of results.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{Action, Format};

/// How many rows of a long table decide its columns' decimals.
const FORMAT_SAMPLE: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// An undefined value.
    Missing,
    /// Always finite: the conversions turn NaN and infinity into `Missing`.
    Number(f64),
    /// A number that is shown as text, such as a date.
    Labelled(f64, String),
    Text(String),
    Flag(bool),
    List(Vec<String>),
}

impl Cell {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(value) | Self::Labelled(value, _) => Some(*value),
            _ => None,
        }
    }

    /// The cell as a reader sees it; a missing value is empty.
    pub fn show(&self, format: Format) -> String {
        match self {
            Self::Missing | Self::Flag(false) => String::new(),
            Self::Number(value) => format.show(*value),
            Self::Labelled(_, text) | Self::Text(text) => text.clone(),
            Self::Flag(true) => "*".into(),
            Self::List(items) => items.join(", "),
        }
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        if value.is_finite() { Self::Number(value) } else { Self::Missing }
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<String>> for Cell {
    fn from(items: Vec<String>) -> Self {
        Self::List(items)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// A row's cells from values of mixed types.
#[macro_export]
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::Cell::from($value)),*] };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// The column's name in JSON and CSV.
    pub key: String,
    pub label: String,
    pub format: Format,
    /// What the statistic means; may be empty.
    pub help: String,
    /// Written to JSON and CSV, but not shown to readers.
    pub hidden: bool,
}

impl Heading {
    pub fn new(key: impl Into<String>, label: impl Into<String>, format: Format) -> Self {
        Self { key: key.into(), label: label.into(), format, help: String::new(), hidden: false }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn hidden_if(self, hidden: bool) -> Self {
        Self { hidden, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// The best of those compared.
    Best,
    /// The one that the rest of the report describes.
    Current,
    /// An outlier, or a value past a cut-off.
    Flagged,
    /// Not part of the fit.
    LeftOut,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub key: String,
    /// Shown in place of the key.
    pub label: Option<String>,
    pub cells: Vec<Cell>,
    pub marks: Vec<Mark>,
    pub action: Option<Action>,
    /// The 0-based data row that this row describes, for linked selection.
    pub case: Option<usize>,
    /// Its row and column in a [`Layout::Matrix`].
    pub position: Option<(usize, usize)>,
}

impl Row {
    pub fn new(key: impl ToString, cells: Vec<Cell>) -> Self {
        Self { key: key.to_string(), cells, ..Self::default() }
    }

    /// The row of a 0-based data row, keyed by its case number.
    pub fn of_case(case: usize, cells: Vec<Cell>) -> Self {
        Self { case: Some(case), ..Self::new(case + 1, cells) }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn marked_if(mut self, condition: bool, mark: Mark) -> Self {
        if condition {
            self.marks.push(mark);
        }
        self
    }

    pub fn on_click(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }

    pub fn at(self, row: usize, column: usize) -> Self {
        Self { position: Some((row, column)), ..self }
    }

    pub fn shown_label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.key)
    }
}

/// How readers see a table. JSON and CSV always list its rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    Rows,
    /// A single row, shown as a list of labels and values without the missing ones.
    Record,
    /// Each row is one cell of a grid.
    Matrix(Matrix),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub row_labels: Vec<String>,
    pub column_labels: Vec<String>,
    /// Which of the table's columns fills the grid.
    pub shown: usize,
    /// Whether each row also fills the mirrored position.
    pub symmetric: bool,
    pub heat: Heat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Heat {
    None,
    /// Stronger colour for higher values.
    Rising,
    /// Two colours, from −1 through 0 to 1.
    Diverging,
}

/// The rows of a long table, computed when they are asked for.
pub trait RowSource {
    fn count(&self) -> usize;

    fn row(&self, index: usize) -> Row;

    /// One cell, for sorting. Override it where that is cheaper than the whole row.
    fn cell(&self, index: usize, column: usize) -> Cell {
        self.row(index).cells.into_iter().nth(column).unwrap_or(Cell::Missing)
    }

    /// The index of the row that describes a 0-based data row.
    fn index_of_case(&self, case: usize) -> Option<usize>;
}

#[derive(Clone)]
struct Source(Rc<dyn RowSource>);

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} rows on demand", self.0.count())
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Its name in JSON, unique within a report.
    pub key: String,
    pub title: String,
    /// The heading above the rows' labels.
    pub corner: String,
    pub headings: Vec<Heading>,
    /// Every row, or the first few of a long table: see [`Table::all_rows`].
    pub rows: Vec<Row>,
    /// The number of rows of a long table, which the page asks for a screenful at a time.
    pub long_count: Option<usize>,
    pub layout: Layout,
    pub footnotes: Vec<String>,
    #[serde(skip)]
    source: Option<Source>,
}

impl Table {
    pub fn new(key: &str, title: impl Into<String>, corner: &str, headings: Vec<Heading>) -> Self {
        Self {
            key: key.into(),
            title: title.into(),
            corner: corner.into(),
            headings,
            rows: Vec::new(),
            long_count: None,
            layout: Layout::Rows,
            footnotes: Vec::new(),
            source: None,
        }
    }

    /// A table of one row, shown as a list.
    pub fn record(
        key: &str,
        title: impl Into<String>,
        row: &str,
        entries: Vec<(Heading, Cell)>,
    ) -> Self {
        let (headings, cells) = entries.into_iter().unzip();
        Self { layout: Layout::Record, ..Self::new(key, title, "", headings) }
            .with_rows([Row::new(row, cells)])
    }

    pub fn with_rows(mut self, rows: impl IntoIterator<Item = Row>) -> Self {
        self.rows.extend(rows);
        self
    }

    /// Makes this a long table. Decimals are fixed now, so that they hold still while it scrolls.
    pub fn with_source(mut self, source: Rc<dyn RowSource>) -> Self {
        self.rows = (0..source.count().min(FORMAT_SAMPLE)).map(|index| source.row(index)).collect();
        let formats = self.formats();
        for (heading, format) in self.headings.iter_mut().zip(formats) {
            heading.format = format;
        }
        self.long_count = Some(source.count());
        self.source = Some(Source(source));
        self
    }

    pub fn with_matrix(self, matrix: Matrix) -> Self {
        Self { layout: Layout::Matrix(matrix), ..self }
    }

    pub fn with_footnote(mut self, text: impl Into<String>) -> Self {
        self.footnotes.push(text.into());
        self
    }

    /// Where a long table's rows come from. It does not travel with a serialised table.
    pub fn source(&self) -> Option<&Rc<dyn RowSource>> {
        self.source.as_ref().map(|source| &source.0)
    }

    pub fn all_rows(&self) -> impl Iterator<Item = Cow<'_, Row>> {
        let count = self.source().map_or(self.rows.len(), |source| source.count());
        (0..count).filter_map(|index| match self.rows.get(index) {
            Some(row) => Some(Cow::Borrowed(row)),
            None => self.source().map(|source| Cow::Owned(source.row(index))),
        })
    }

    /// Each column's format, with [`Format::Common`] settled from the values.
    pub fn formats(&self) -> Vec<Format> {
        let values =
            |column: usize| self.rows.iter().filter_map(move |row| row.cells.get(column)?.number());
        (self.headings.iter().enumerate())
            .map(|(column, heading)| heading.format.settled(values(column)))
            .collect()
    }

    /// The cell under a row's key and a heading's key.
    pub fn cell(&self, row: &str, column: &str) -> Option<Cell> {
        let column = self.headings.iter().position(|heading| heading.key == column)?;
        self.all_rows().find(|candidate| candidate.key == row)?.cells.get(column).cloned()
    }
}
