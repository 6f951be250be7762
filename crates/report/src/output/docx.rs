//! A Word document with real headings and tables.

use std::io::{self, Write};

use residua_data::export::office::{Package, RELATIONSHIPS, escape};

use super::grid::{Column, Grid};
use super::html::SHORT_TABLE;
use super::outline::{DOCUMENT_ROWS, Item, Picture, equation_lead};
use super::{Document, apa};

const NAMESPACE: &str = "xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\"";
const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
/// Lengths are in twentieths of a point. This is A4, with margins of 2 cm.
const PAGE: &str = "<w:sectPr><w:pgSz w:w=\"11906\" w:h=\"16838\"/><w:pgMar w:top=\"1134\" \
    w:right=\"1134\" w:bottom=\"1134\" w:left=\"1134\" w:header=\"567\" w:footer=\"567\" \
    w:gutter=\"0\"/></w:sectPr>";
const TEXT_WIDTH: usize = 11_906 - 2 * 1134;
/// A digit's width in the tables' 9-point type, and the room allowed for any character.
const DIGIT: usize = 90;
const CHARACTER: usize = 104;
/// Pictures are measured in English Metric Units.
const UNITS_PER_PIXEL: f64 = 9525.0;

const BOLD: &str = "<w:b/>";
const ITALIC: &str = "<w:i/>";

fn run(text: &str, emphasis: &str) -> String {
    let text = escape(text).replace('\n', "</w:t><w:br/><w:t xml:space=\"preserve\">");
    format!("<w:r><w:rPr>{emphasis}</w:rPr><w:t xml:space=\"preserve\">{text}</w:t></w:r>")
}

fn paragraph(style: &str, runs: &str) -> String {
    format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/></w:pPr>{runs}</w:p>")
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let mut package = Package::new("word");
    let mut body = String::new();
    for (index, item) in document.outline(DOCUMENT_ROWS).into_iter().enumerate() {
        body += &match item {
            Item::Heading(0, title) => paragraph("Title", &run(&title, "")),
            Item::Heading(level, title) => paragraph(&format!("Heading{level}"), &run(&title, "")),
            Item::Command(command) => paragraph("Command", &run(command, "")),
            Item::Equation(equation) => {
                paragraph("Equation", &run(&(equation_lead(equation) + &equation.pretty()), ""))
            }
            Item::Paragraph { lead, text } if lead.is_empty() => {
                paragraph("Normal", &run(&text, ""))
            }
            Item::Paragraph { lead, text } => {
                paragraph("Normal", &(run(&(lead + " "), BOLD) + &run(&text, "")))
            }
            Item::Comment(line) => paragraph("Quote", &run(line, "")),
            Item::Table(number, grid) => table(&grid, document.apa.then_some(number)),
            Item::Picture(chart) => {
                paragraph("Normal", &picture(document, &chart, index + 1, &mut package)?)
            }
        };
    }
    write!(
        package.xml_part("document.xml", "wordprocessingml.document.main")?,
        "<w:document {NAMESPACE} xmlns:r=\"{RELATIONSHIPS}\" xmlns:a=\"{DRAWING}/main\" \
         xmlns:wp=\"{DRAWING}/wordprocessingDrawing\" xmlns:pic=\"{DRAWING}/picture\">\
         <w:body>{body}{PAGE}</w:body></w:document>"
    )?;
    let font = if document.apa { "Times New Roman" } else { "Calibri" };
    write!(
        package.xml_part("styles.xml", "wordprocessingml.styles")?,
        "<w:styles {NAMESPACE}>{}</w:styles>",
        include_str!("docx-styles.xml").replace("FONT", font)
    )?;
    // Without this, Word opens the file in its compatibility mode.
    write!(
        package.xml_part("settings.xml", "wordprocessingml.settings")?,
        "<w:settings {NAMESPACE}><w:compat><w:compatSetting w:name=\"compatibilityMode\" \
         w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat></w:settings>"
    )?;
    package.relate("styles", "styles", "styles.xml");
    package.relate("settings", "settings", "settings.xml");
    package.finish("document.xml", out)
}

/// Stores a picture in the package, and returns the run that shows it.
fn picture(
    document: &Document,
    picture: &Picture,
    id: usize,
    package: &mut Package,
) -> io::Result<String> {
    let as_svg = format!(
        "<a:extLst><a:ext uri=\"{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}\"><asvg:svgBlip \
         xmlns:asvg=\"http://schemas.microsoft.com/office/drawing/2016/SVG/main\" \
         r:embed=\"picture{id}\"/></a:ext></a:extLst>"
    );
    let (bytes, extension, content_type, extra) = match document.pngs.get(picture.index) {
        Some(png) => (png.clone(), "png", "image/png", ""),
        None => (picture.svg().into_bytes(), "svg", "image/svg+xml", as_svg.as_str()),
    };
    let name = format!("media/{}.{extension}", picture.name);
    package.part(&name, content_type)?.write_all(&bytes)?;
    package.relate(&format!("picture{id}"), "image", &name);
    let (width, height) = picture.size();
    let size =
        format!("cx=\"{:.0}\" cy=\"{:.0}\"", width * UNITS_PER_PIXEL, height * UNITS_PER_PIXEL);
    let identity = format!(
        "id=\"{id}\" name=\"{}\" descr=\"{}\"",
        picture.name,
        escape(picture.alternative_text())
    );
    Ok(format!(
        "<w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr {identity}/><a:graphic>\
         <a:graphicData uri=\"{DRAWING}/picture\"><pic:pic><pic:nvPicPr><pic:cNvPr {identity}/>\
         <pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed=\"picture{id}\">{extra}</a:blip>\
         <a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/>\
         <a:ext {size}/></a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>\
         </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    ))
}

fn table(grid: &Grid, apa_number: Option<usize>) -> String {
    let mut xml = match apa_number {
        Some(number) => paragraph(
            "Caption",
            &(run(&format!("Table {number}\n"), BOLD) + &run(&grid.title, ITALIC)),
        ),
        None if grid.title.is_empty() => String::new(),
        None => paragraph("Caption", &run(&grid.title, BOLD)),
    };
    let parts = grid.parts(TEXT_WIDTH / CHARACTER - 2, Column::paper_width);
    for (i, part) in parts.iter().enumerate() {
        xml += &table_part(grid, part, apa_number.is_some());
        // Word joins two tables unless a paragraph stands between them.
        let mut runs = String::new();
        if i + 1 == parts.len() && !grid.footnotes.is_empty() {
            runs.extend(apa_number.map(|_| run("Note. ", ITALIC)));
            runs += &run(&grid.footnotes.join(" "), "");
        }
        xml += &paragraph("TableNote", &runs);
    }
    xml
}

fn table_part(grid: &Grid, part: &[usize], apa: bool) -> String {
    let rule = |side: &str| {
        format!("<w:{side} w:val=\"single\" w:sz=\"6\" w:space=\"0\" w:color=\"000000\"/>")
    };
    let width = |index: usize| (grid.columns[index].paper_width() + 2) * CHARACTER;
    let mut xml = format!(
        "<w:tbl><w:tblPr><w:tblW w:w=\"{}\" w:type=\"dxa\"/><w:tblBorders>{}{}</w:tblBorders>\
         <w:tblLayout w:type=\"fixed\"/><w:tblCellMar><w:left w:w=\"60\" w:type=\"dxa\"/>\
         <w:right w:w=\"60\" w:type=\"dxa\"/></w:tblCellMar></w:tblPr><w:tblGrid>",
        part.iter().map(|&index| width(index)).sum::<usize>(),
        rule("top"),
        rule("bottom"),
    );
    xml.extend(part.iter().map(|&index| format!("<w:gridCol w:w=\"{}\"/>", width(index))));
    xml += "</w:tblGrid>";
    let under_heading =
        format!("<w:tcBorders>{}</w:tcBorders><w:vAlign w:val=\"bottom\"/>", rule("bottom"));
    let headings = grid.columns.iter().map(|column| column.heading.clone()).collect();
    for (line, cells) in [headings].into_iter().chain(grid.rows()).enumerate() {
        let (row_style, cell_style) =
            if line == 0 { ("<w:tblHeader/>", under_heading.as_str()) } else { ("", "") };
        let together = grid.row_count() <= SHORT_TABLE && line < grid.row_count();
        let keep = if together { "<w:keepNext/>" } else { "" };
        xml += &format!("<w:tr><w:trPr><w:cantSplit/>{row_style}</w:trPr>");
        for &index in part {
            let (column, cell) = (&grid.columns[index], &cells[index]);
            let emphasis = match (apa, line) {
                (true, _) if (line == 0 || index == 0) && apa::is_symbol(cell) => ITALIC,
                (false, 0) => BOLD,
                _ => "",
            };
            let pad = if line == 0 { 0 } else { column.padding(cell) * DIGIT };
            let indent = if cell.contains('.') { pad } else { pad.saturating_sub(DIGIT / 2) };
            xml += &format!(
                "<w:tc><w:tcPr><w:tcW w:w=\"{}\" w:type=\"dxa\"/>{cell_style}</w:tcPr><w:p><w:pPr>\
                 <w:pStyle w:val=\"TableText\"/>{keep}<w:ind w:right=\"{indent}\"/><w:jc w:val=\"{}\"/>\
                 </w:pPr>{}</w:p></w:tc>",
                width(index),
                if column.numeric { "right" } else { "left" },
                run(cell, emphasis),
            );
        }
        xml += "</w:tr>";
    }
    xml + "</w:tbl>"
}
