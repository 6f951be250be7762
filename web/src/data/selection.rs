//! The selected rectangle of cells, and how keys move it.

use residua_worker::cells::Area;

const PAGE_ROWS: usize = 15;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Selection {
    /// The cell that typing goes to.
    pub active: Position,
    /// The opposite corner, which Shift moves.
    pub corner: Position,
}

impl Selection {
    pub fn of(cell: Position) -> Self {
        Self { active: cell, corner: cell }
    }

    pub fn area(self) -> Area {
        let span = |a: usize, b: usize| a.min(b)..a.max(b) + 1;
        Area {
            rows: span(self.active.row, self.corner.row),
            columns: span(self.active.column, self.corner.column),
        }
    }

    pub fn contains(self, cell: Position) -> bool {
        let area = self.area();
        area.rows.contains(&cell.row) && area.columns.contains(&cell.column)
    }

    pub fn within(self, last: Position) -> Self {
        let clamp = |cell: Position| Position {
            row: cell.row.min(last.row),
            column: cell.column.min(last.column),
        };
        Self { active: clamp(self.active), corner: clamp(self.corner) }
    }

    /// Where a key takes it. `last` is the end of the empty row below the data; Ctrl stops above that.
    pub fn moved(self, key: &str, extends: bool, jumps: bool, last: Position) -> Option<Self> {
        let Position { row, column } = if extends { self.corner } else { self.active };
        let bottom = last.row.saturating_sub(1);
        let (row, column) = match (key, jumps) {
            ("ArrowUp", false) => (row.saturating_sub(1), column),
            ("ArrowDown", false) => (row + 1, column),
            ("ArrowLeft", false) => (row, column.saturating_sub(1)),
            ("ArrowRight", false) => (row, column + 1),
            ("ArrowUp", true) => (0, column),
            ("ArrowDown", true) => (bottom, column),
            ("ArrowLeft", true) | ("Home", false) => (row, 0),
            ("ArrowRight", true) | ("End", false) => (row, last.column),
            ("Home", true) => (0, 0),
            ("End", true) => (bottom, last.column),
            ("PageUp", false) => (row.saturating_sub(PAGE_ROWS), column),
            ("PageDown", false) => (row + PAGE_ROWS, column),
            _ => return None,
        };
        let corner = Position { row, column };
        Some(Self { active: if extends { self.active } else { corner }, corner }.within(last))
    }
}
