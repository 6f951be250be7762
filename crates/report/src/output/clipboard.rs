//! One table for the clipboard, to paste into a word processor or a spreadsheet.

use residua_data::export::inert;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::html;
use super::text::printable;
use crate::Table;

/// The most rows that are copied.
pub const CLIPBOARD_ROWS: usize = 20_000;

/// The two forms that go on the clipboard together. The program that pastes picks one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clipping {
    /// Styled cell by cell, since pasting drops style sheets.
    pub html: String,
    /// Cells between tabs.
    pub text: String,
}

pub fn clip_table(table: &Table, apa: bool) -> Clipping {
    let grid = &Grid::all(table, apa, CLIPBOARD_ROWS)[0];
    let font = if apa { "font-family:'Times New Roman',serif;font-size:12pt" } else { "" };
    let mut html = format!(
        "<meta charset=\"utf-8\"><p style=\"{font}\">{}</p>\
         <table style=\"border-collapse:collapse;{font}\">",
        html::caption(grid, apa.then_some(1))
    );
    let mut text = String::new();
    let headings = grid.columns.iter().map(|column| column.heading.clone()).collect();
    for (line, cells) in [headings].into_iter().chain(grid.rows()).enumerate() {
        let rules = match line {
            0 => "border-top:1px solid #000;border-bottom:1px solid #000;",
            _ if line == grid.row_count() => "border-bottom:1px solid #000;",
            _ => "",
        };
        let weight = if line == 0 && !apa { "font-weight:bold;" } else { "" };
        html.push_str("<tr>");
        for (cell, column) in cells.iter().zip(&grid.columns) {
            // A spreadsheet takes a number for text if it has a true minus sign.
            let is_number = column.numeric && line > 0;
            let cell = if is_number { cell.replace('−', "-") } else { printable(cell).into() };
            let safe = inert(&cell);
            let shown = match &safe {
                safe if *safe == cell => html::label(&cell, apa),
                // An invisible word joiner keeps it from being a formula, and does not show in Word.
                _ => format!("&#8288;{}", html::label(&cell, apa)),
            };
            let align = if column.numeric { "right" } else { "left" };
            html += &format!(
                "<td style=\"{rules}{weight}padding:2px 8px;text-align:{align}\">{shown}</td>"
            );
            text += &if safe.starts_with('"') { crate::quote_text(&safe) } else { safe.into() };
            text.push('\t');
        }
        html.push_str("</tr>");
        text.pop();
        text.push('\n');
    }
    html.push_str("</table>");
    if let Some(note) = html::footnote(grid, apa) {
        html += &format!("<p style=\"{font}\">{note}</p>");
        text += &format!("\n{}\n", inert(&printable(&grid.footnotes.join(" "))));
    }
    Clipping { html, text }
}
