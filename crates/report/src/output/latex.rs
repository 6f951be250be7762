//! A complete LaTeX document, with its charts drawn in TikZ.

use std::collections::BTreeSet;
use std::io::{self, Write};

use residua_chart::to_tikz;

use super::grid::{Column, Grid};
use super::html::SHORT_TABLE;
use super::outline::{DOCUMENT_ROWS, Item, equation_lead};
use super::tex::escape;
use super::{Document, apa};

const PAGE_CHARACTERS: usize = 96;

const PREAMBLE: &str = r"\documentclass[10pt]{article}
\usepackage[a4paper,margin=22mm]{geometry}
\usepackage{iftex,booktabs,longtable,array,tikz}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  % Shows the code of a letter that pdfLaTeX lacks; XeLaTeX or LuaLaTeX can set it, given a font.
  \newcommand{\fallback}[2]{\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{[U+#2]}\fi}
\else
  \usepackage{fontspec}
  \newcommand{\fallback}[2]{}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{0.4em}
\setlength{\LTpost}{0.4em}
\setlength{\tabcolsep}{5pt}
\raggedright
\raggedbottom
";

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let mut body = String::new();
    for item in document.outline(DOCUMENT_ROWS) {
        body += &match item {
            Item::Heading(0, title) => format!("{{\\LARGE\\bfseries {}\\par}}", escape(&title)),
            Item::Heading(1, title) => format!("\\section*{{{}}}", escape(&title)),
            Item::Heading(_, title) => format!("\\subsection*{{{}}}", escape(&title)),
            Item::Command(command) => format!("{{\\small\\ttfamily {}\\par}}", escape(command)),
            // Inline, so that a long equation can break across lines.
            Item::Equation(equation) => {
                format!("{}$\\displaystyle {}$", escape(&equation_lead(equation)), equation.latex())
            }
            Item::Paragraph { lead, text } if lead.is_empty() => escape(&text),
            Item::Paragraph { lead, text } => {
                format!("\\textbf{{{}}} {}", escape(&lead), escape(&text))
            }
            Item::Comment(line) => format!("\\begin{{quote}}{}\\end{{quote}}", escape(line)),
            Item::Table(number, grid) => table(&grid, document.apa.then_some(number)),
            Item::Picture(picture) => to_tikz(&picture.chart, picture.size(), escape),
        };
        body += "\n\n";
    }
    out.write_all(PREAMBLE.as_bytes())?;
    for rare in body.chars().filter(|&c| c > 'ÿ').collect::<BTreeSet<char>>() {
        writeln!(out, "\\fallback{{{rare}}}{{{:04X}}}", u32::from(rare))?;
    }
    write!(out, "\n\\begin{{document}}\n\n{body}\\end{{document}}\n")
}

fn table(grid: &Grid, apa_number: Option<usize>) -> String {
    let label = |text: &str| match escape(text) {
        symbol if apa_number.is_some() && apa::is_symbol(text) => format!("\\textit{{{symbol}}}"),
        text => text,
    };
    let mut tex = match (apa_number, escape(&grid.title)) {
        (Some(number), title) => {
            format!("\\textbf{{Table {number}}}\\\\*\n\\textit{{{title}}}\\par\\nopagebreak\n")
        }
        (None, title) if title.is_empty() => title,
        (None, title) => format!("\\textbf{{{title}}}\\par\\nopagebreak\n"),
    };
    let long = grid.row_count() > SHORT_TABLE;
    let environment = if long { "longtable" } else { "tabular" };
    for part in grid.parts(PAGE_CHARACTERS, Column::paper_width) {
        let columns = || part.iter().map(|&index| &grid.columns[index]);
        let alignments: String = columns().map(alignment).collect();
        let headings: Vec<String> = columns().map(|column| heading(column, label)).collect();
        tex += &format!(
            "{{\\small\\begin{{{environment}}}{{{alignments}}}\n\\toprule\n{} \\\\\n\\midrule{}\n",
            headings.join(" & "),
            if long { "\\endhead" } else { "" },
        );
        for row in grid.rows() {
            tex += &label(&row[0]);
            for (column, cell) in part[1..].iter().map(|&i| (&grid.columns[i], &row[i])) {
                tex += &format!(" & {}", escape(cell));
                if let pad @ 1.. = column.padding(cell) {
                    let first = if cell.contains('.') { '0' } else { '.' };
                    tex += &format!("\\hphantom{{{first}{}}}", "0".repeat(pad - 1));
                }
            }
            tex += " \\\\\n";
        }
        tex += &format!("\\bottomrule\n\\end{{{environment}}}\\par}}\n");
    }
    if !grid.footnotes.is_empty() {
        let lead = if apa_number.is_some() { "\\textit{Note.} " } else { "" };
        tex += &format!(
            "\\nopagebreak{{\\footnotesize {lead}{}\\par}}",
            escape(&grid.footnotes.join(" "))
        );
    }
    tex
}

fn alignment(column: &Column) -> &'static str {
    match column.numeric {
        true => "r",
        false if column.wraps() => ">{\\raggedright\\arraybackslash}p{17em}",
        false => "l",
    }
}

/// A heading that is wider than its column is split at the space nearest its middle.
fn heading(column: &Column, label: impl Fn(&str) -> String) -> String {
    let text = &column.heading;
    let spaces = text.match_indices(' ').map(|space| space.0);
    match spaces.min_by_key(|at| at.abs_diff(text.len() / 2)) {
        Some(at) if text.chars().count() > column.paper_width() => {
            let side = if column.numeric { 'r' } else { 'l' };
            format!(
                "\\shortstack[{side}]{{{}\\strut\\\\{}}}",
                label(&text[..at]),
                label(&text[at + 1..])
            )
        }
        _ => label(text),
    }
}
