//! Markdown, with GitHub's tables.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::grid::Grid;
use super::outline::{Item, equation_lead};
use super::text::{printable, push_cell, width};
use super::{Document, apa};

fn escape(text: &str) -> String {
    let text = printable(text.trim());
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if "\\`*_[]<>|&#$~".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Also escapes what would make a list or a rule at the start of a line.
fn escape_line(text: &str) -> String {
    let mut line = escape(text);
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let marks: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if line[digits..].starts_with(marks) {
        line.insert(digits, '\\');
    }
    line
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    // Embedded pictures go last, to keep the text readable.
    let mut definitions = String::new();
    for item in document.outline(usize::MAX) {
        match item {
            Item::Heading(level, title) => {
                writeln!(out, "{} {}", "#".repeat(level + 1), escape(&title))
            }
            Item::Command(command) => {
                let longest_run = command.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest_run.max(2) + 1);
                writeln!(out, "{fence}\n{command}\n{fence}")
            }
            Item::Equation(equation) => {
                writeln!(out, "{}", escape_line(&(equation_lead(equation) + &equation.pretty())))
            }
            Item::Paragraph { lead, text } if lead.is_empty() => {
                writeln!(out, "{}", escape_line(&text))
            }
            Item::Paragraph { lead, text } => {
                writeln!(out, "**{}** {}", escape(&lead), escape(&text))
            }
            Item::Comment(line) => writeln!(out, "> {}", escape_line(line)),
            Item::Table(number, grid) => table(&grid, document.apa.then_some(number), out),
            Item::Picture(picture) => {
                let (words, name) = (escape(picture.alternative_text()), &picture.name);
                if let Some(png) = document.pngs.get(picture.index) {
                    let data = BASE64_STANDARD.encode(png);
                    definitions += &format!("[{name}]: data:image/png;base64,{data}\n");
                    writeln!(out, "![{words}][{name}]")
                } else if let Some(folder) = document.chart_folder {
                    writeln!(
                        out,
                        "![{words}](<{}/{name}.svg>)",
                        folder.replace('\\', "/").trim_end_matches('/')
                    )
                } else {
                    writeln!(out, "*Chart:* {words}")
                }
            }
        }?;
        writeln!(out)?;
    }
    out.write_all(definitions.as_bytes())
}

fn table(grid: &Grid, apa_number: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    match (apa_number, escape(&grid.title)) {
        (Some(number), title) => writeln!(out, "**Table {number}**\n\n*{title}*\n")?,
        (None, title) if !title.is_empty() => writeln!(out, "**{title}**\n")?,
        _ => {}
    }
    let mut write_line = |cells: &mut dyn Iterator<Item = String>| {
        let mut line = String::from("|");
        for (cell, column) in cells.zip(&grid.columns) {
            line.push(' ');
            push_cell(&mut line, &cell, column, 0);
            line.push_str(" |");
        }
        writeln!(out, "{line}")
    };
    write_line(&mut grid.columns.iter().map(|column| match &column.heading {
        symbol if apa_number.is_some() && apa::is_symbol(symbol) => format!("*{symbol}*"),
        heading => escape(heading),
    }))?;
    write_line(&mut grid.columns.iter().map(|column| {
        "-".repeat(width(column).max(3) - 1) + if column.numeric { ":" } else { "-" }
    }))?;
    grid.rows().try_for_each(|row| write_line(&mut row.iter().map(|cell| escape(cell))))?;
    if !grid.footnotes.is_empty() {
        let lead = if apa_number.is_some() { "*Note.* " } else { "" };
        writeln!(out, "\n{lead}{}", escape_line(&grid.footnotes.join(" ")))?;
    }
    Ok(())
}
