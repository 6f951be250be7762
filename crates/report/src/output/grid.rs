//! A table as readers see it: rows of text, whatever its layout.

use unicode_width::UnicodeWidthStr;

use super::apa;
use crate::{Cell, Format, Layout, Mark, Matrix, Row, Table};

/// The rows of a long table that decide its columns' widths, besides the last.
const MEASURED_ROWS: usize = 5000;
/// On paper, a column of text wraps at this many characters.
const WRAP_AT: usize = 36;

pub(super) struct Grid<'a> {
    pub title: String,
    /// The first holds the rows' labels.
    pub columns: Vec<Column>,
    pub footnotes: Vec<String>,
    rows: Box<dyn Fn(usize) -> Vec<String> + 'a>,
    row_count: usize,
}

#[derive(Clone)]
pub(super) struct Column {
    pub heading: String,
    pub numeric: bool,
    /// The most characters before the decimal point, and from it on. Text counts as before it.
    pub whole: usize,
    pub fraction: usize,
}

impl Column {
    fn new(heading: &str, numeric: bool) -> Self {
        Self { heading: heading.into(), numeric, whole: 0, fraction: 0 }
    }

    fn fraction_of<'a>(&self, cell: &'a str) -> &'a str {
        cell.find('.').filter(|_| self.numeric).map_or("", |point| &cell[point..])
    }

    /// The digits' widths to leave after a cell, so that decimal points line up.
    pub fn padding(&self, cell: &str) -> usize {
        self.fraction.saturating_sub(self.fraction_of(cell).width())
    }

    /// The characters that it needs on paper, where headings and text may wrap.
    pub fn paper_width(&self) -> usize {
        let longest_word = self.heading.split(' ').map(str::width).max().unwrap_or(0);
        (self.whole + self.fraction)
            .max(longest_word)
            .max(self.heading.width() / 2)
            .clamp(3, WRAP_AT)
    }

    pub fn wraps(&self) -> bool {
        self.whole > WRAP_AT
    }
}

/// Writes the cells of one table.
struct Writer<'a> {
    table: &'a Table,
    formats: Vec<Format>,
    apa: bool,
}

impl<'a> Writer<'a> {
    fn heading(&self, column: usize) -> &'a str {
        let heading = &self.table.headings[column];
        if self.apa { apa::label(&self.table.key, heading) } else { &heading.label }
    }

    fn cell(&self, row: &Row, column: usize) -> String {
        match row.cells.get(column) {
            Some(Cell::Number(value)) if self.apa => {
                apa::number(*value, &self.table.headings[column].key, self.formats[column])
            }
            Some(cell) => cell.show(self.formats[column]),
            None => String::new(),
        }
    }

    fn shown(&self) -> impl Iterator<Item = usize> + use<'a> {
        let headings = &self.table.headings;
        (0..headings.len()).filter(|&column| !headings[column].hidden)
    }

    fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.table.rows.iter().filter_map(|row| row.cells.get(column));
        self.formats[column] != Format::Text
            && !cells.all(|cell| matches!(cell, Cell::Text(_) | Cell::List(_) | Cell::Missing))
    }

    fn listed(self, limit: usize) -> Grid<'a> {
        let table = self.table;
        let is_empty = |column: usize| {
            let missing =
                |row: &Row| row.cells.get(column).is_none_or(|cell| *cell == Cell::Missing);
            table.long_count.is_none() && !table.rows.is_empty() && table.rows.iter().all(missing)
        };
        let shown: Vec<usize> = self.shown().filter(|&column| !is_empty(column)).collect();
        let mut columns = vec![Column::new(&table.corner, false)];
        columns.extend(shown.iter().map(|&c| Column::new(self.heading(c), self.is_numeric(c))));
        let count = table.source().map_or(table.rows.len(), |source| source.count()).min(limit);
        let line = move |row: &Row| {
            let cells = shown.iter().map(|&column| self.cell(row, column));
            [marked_label(row)].into_iter().chain(cells).collect()
        };
        let rows = move |index: usize| match (table.rows.get(index), table.source()) {
            (None, Some(source)) => line(&source.row(index)),
            (row, _) => row.map_or_default(&line),
        };
        let mut grid = Grid::new(table, columns, count, Box::new(rows));
        let total = table.long_count.unwrap_or(table.rows.len());
        if count < total {
            let note =
                format!("The first {count} of {total} rows are shown; CSV output has them all.");
            grid.footnotes.push(note);
        }
        grid
    }

    fn record(&self) -> Grid<'a> {
        let line =
            |row: &Row, column: usize| vec![self.heading(column).into(), self.cell(row, column)];
        let lines = self.table.rows.iter().flat_map(|row| self.shown().map(move |c| line(row, c)));
        let lines = lines.filter(|line: &Vec<String>| !line[1].is_empty()).collect();
        let columns = vec![Column::new("Statistic", false), Column::new("Value", true)];
        Grid::of_lines(self.table, columns, lines)
    }

    fn matrix(&self, matrix: &Matrix, statistic: usize) -> Grid<'a> {
        let blank = vec![String::new(); matrix.column_labels.len()];
        let line = |label: &String| [std::slice::from_ref(label), &blank].concat();
        let mut lines: Vec<Vec<String>> = matrix.row_labels.iter().map(line).collect();
        let mut has_best = false;
        for row in &self.table.rows {
            let Some((down, across)) = row.position else { continue };
            let mut text = self.cell(row, statistic);
            if text.is_empty() {
                text.push('–');
            }
            if row.marks.contains(&Mark::Best) && statistic == matrix.shown {
                (text, has_best) = (format!("[{text}]"), true);
            }
            let mirrored = matrix.symmetric.then_some((across, down));
            for (down, across) in [(down, across)].into_iter().chain(mirrored) {
                if let Some(cell) = lines.get_mut(down).and_then(|line| line.get_mut(across + 1)) {
                    cell.clone_from(&text);
                }
            }
        }
        let mut columns = vec![Column::new(&self.table.corner, false)];
        columns.extend(matrix.column_labels.iter().map(|label| Column::new(label, true)));
        let mut grid = Grid::of_lines(self.table, columns, lines);
        if self.shown().count() > 1 {
            grid.title = format!("{}: {}", grid.title, self.heading(statistic));
        }
        if statistic != matrix.shown {
            grid.footnotes.clear();
        }
        grid.footnotes.extend(has_best.then(|| "The best is in brackets.".into()));
        grid
    }
}

fn marked_label(row: &Row) -> String {
    let word = |mark: &Mark| match mark {
        Mark::Best => " (best)",
        Mark::Current => " (shown)",
        Mark::Flagged => " (flagged)",
        Mark::LeftOut => " (left out)",
    };
    [row.shown_label()].into_iter().chain(row.marks.iter().map(word)).collect()
}

impl<'a> Grid<'a> {
    /// A matrix gives one grid for each of its statistics, the one on show first; other tables one.
    pub fn all(table: &'a Table, apa: bool, row_limit: usize) -> Vec<Self> {
        let writer = Writer { table, formats: table.formats(), apa };
        match &table.layout {
            Layout::Rows => vec![writer.listed(row_limit)],
            Layout::Record => vec![writer.record()],
            Layout::Matrix(matrix) => {
                let others = writer.shown().filter(|&c| c != matrix.shown && writer.is_numeric(c));
                let statistics = [matrix.shown].into_iter().chain(others);
                statistics.map(|statistic| writer.matrix(matrix, statistic)).collect()
            }
        }
    }

    fn of_lines(table: &Table, columns: Vec<Column>, lines: Vec<Vec<String>>) -> Self {
        Self::new(table, columns, lines.len(), Box::new(move |index| lines[index].clone()))
    }

    fn new(
        table: &Table,
        mut columns: Vec<Column>,
        row_count: usize,
        rows: Box<dyn Fn(usize) -> Vec<String> + 'a>,
    ) -> Self {
        for index in (0..row_count.min(MEASURED_ROWS)).chain(row_count.checked_sub(1)) {
            for (column, cell) in columns.iter_mut().zip(rows(index)) {
                let fraction = column.fraction_of(&cell).width();
                column.fraction = column.fraction.max(fraction);
                column.whole = column.whole.max(cell.width().saturating_sub(fraction));
            }
        }
        let (title, footnotes) = (table.title.clone(), table.footnotes.clone());
        Self { title, columns, footnotes, rows, row_count }
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        (0..self.row_count).map(&self.rows)
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Splits the columns into even runs that each fit in `room` characters, at `width` each and
    /// two between them. Every run starts with the labels, column 0.
    pub fn parts(&self, room: usize, width: impl Fn(&Column) -> usize) -> Vec<Vec<usize>> {
        // Models side by side are parted only between one model and the next.
        let has_models = self.columns.iter().filter(|column| column.heading == "SE").count() > 1;
        let mut needs: Vec<usize> = self.columns.iter().map(|column| width(column) + 2).collect();
        for index in (2..needs.len()).rev() {
            if has_models && ["SE", "p"].contains(&self.columns[index].heading.as_str()) {
                let need = std::mem::take(&mut needs[index]);
                needs[index - 1] += need;
            }
        }
        let split = |room: usize| {
            let mut parts = vec![vec![0]];
            let mut used = width(&self.columns[0]);
            for (index, &need) in needs.iter().enumerate().skip(1) {
                used += need;
                match parts.last_mut() {
                    Some(part) if used <= room || need == 0 || part.len() == 1 => part.push(index),
                    _ => {
                        parts.push(vec![0, index]);
                        used = width(&self.columns[0]) + need;
                    }
                }
            }
            parts
        };
        // The least room that needs no more runs leaves no run with a lone column.
        let fewest = split(room).len();
        split((room / 2..room).find(|&less| split(less).len() == fewest).unwrap_or(room))
    }
}
