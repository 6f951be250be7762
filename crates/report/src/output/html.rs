//! One HTML file, with its styles and charts inside it.

use std::io::{self, Write};

use residua_data::export::office::escape;

use super::grid::{Column, Grid};
use super::outline::{DOCUMENT_ROWS, Item, equation_lead};
use super::{Document, apa};

/// The characters of a table that fit across a printed page.
const PAGE_CHARACTERS: usize = 100;
/// A table of up to this many rows is kept on one page.
pub(super) const SHORT_TABLE: usize = 30;

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body{}>",
        escape(if document.title.is_empty() { "Residua report" } else { document.title }),
        include_str!("report.css"),
        if document.apa { " class=\"apa\"" } else { "" },
    )?;
    for item in document.outline(DOCUMENT_ROWS) {
        match item {
            Item::Heading(level, title) => {
                writeln!(out, "<h{0}>{1}</h{0}>", level + 1, escape(&title))
            }
            Item::Command(command) => writeln!(out, "<pre>{}</pre>", escape(command)),
            Item::Equation(equation) => writeln!(
                out,
                "<p class=\"equation\"><span>{}</span>{}</p>",
                escape(&equation_lead(equation)),
                escape(&equation.pretty())
            ),
            Item::Paragraph { lead, text } if lead.is_empty() => {
                writeln!(out, "<p>{}</p>", escape(&text))
            }
            Item::Paragraph { lead, text } => {
                writeln!(out, "<p><b>{}</b> {}</p>", escape(&lead), escape(&text))
            }
            Item::Comment(line) => writeln!(out, "<blockquote>{}</blockquote>", escape(line)),
            Item::Table(number, grid) => table(&grid, document.apa.then_some(number), out),
            Item::Picture(picture) => writeln!(out, "<figure>{}</figure>", picture.svg()),
        }?;
    }
    writeln!(out, "</body>\n</html>")
}

/// A heading or a row's label, in italics if APA style calls for them.
pub(super) fn label(text: &str, apa: bool) -> String {
    if apa && apa::is_symbol(text) { format!("<i>{text}</i>") } else { escape(text).into() }
}

pub(super) fn caption(grid: &Grid, apa_number: Option<usize>) -> String {
    match (apa_number, escape(&grid.title)) {
        (Some(number), title) => format!("<b>Table {number}</b><br><i>{title}</i>"),
        (None, title) if title.is_empty() => String::new(),
        (None, title) => format!("<b>{title}</b>"),
    }
}

pub(super) fn footnote(grid: &Grid, apa: bool) -> Option<String> {
    let lead = if apa { "<i>Note.</i> " } else { "" };
    (!grid.footnotes.is_empty()).then(|| format!("{lead}{}", escape(&grid.footnotes.join(" "))))
}

fn table(grid: &Grid, apa_number: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    let apa = apa_number.is_some();
    let caption = caption(grid, apa_number);
    if !caption.is_empty() {
        writeln!(out, "<p class=\"caption\">{caption}</p>")?;
    }
    let class = |column: &Column| if column.numeric { " class=\"n\"" } else { "" };
    for part in grid.parts(PAGE_CHARACTERS, Column::paper_width) {
        let short = if grid.row_count() <= SHORT_TABLE { " short" } else { "" };
        write!(out, "<div class=\"scroll{short}\"><table>\n<thead><tr>")?;
        for column in part.iter().map(|&index| &grid.columns[index]) {
            write!(out, "<th scope=\"col\"{}>{}</th>", class(column), label(&column.heading, apa))?;
        }
        writeln!(out, "</tr></thead>\n<tbody>")?;
        for row in grid.rows() {
            write!(out, "<tr><th scope=\"row\">{}</th>", label(&row[0], apa))?;
            for (column, cell) in part[1..].iter().map(|&i| (&grid.columns[i], &row[i])) {
                write!(out, "<td{}", class(column))?;
                match column.padding(cell) {
                    0 => {}
                    // A missing decimal point is about half a digit wide.
                    pad if !cell.contains('.') => write!(out, " style=\"--pad:{}.5\"", pad - 1)?,
                    pad => write!(out, " style=\"--pad:{pad}\"")?,
                }
                write!(out, ">{}</td>", escape(cell))?;
            }
            writeln!(out, "</tr>")?;
        }
        writeln!(out, "</tbody></table></div>")?;
    }
    footnote(grid, apa).map_or(Ok(()), |note| writeln!(out, "<p class=\"footnote\">{note}</p>"))
}
