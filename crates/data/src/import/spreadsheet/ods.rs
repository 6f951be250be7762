//! OpenDocument spreadsheets. calamine's reader is not used: it drops the mark of a percentage, and
//! stores every empty cell, which for a small file with one far-away cell came to gigabytes.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use calamine::{CellErrorType, Data, SheetType, SheetVisible};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::sheet::Sheet;
use super::{ImportError, unreadable};

type Result<T> = std::result::Result<T, ImportError>;

/// A longer run of spaces in a cell is shortened to this.
const MOST_SPACES: u32 = 100;

/// A sheet as the file has it, in which a run of equal rows or cells stands once.
pub(super) struct Table {
    pub about: calamine::Sheet,
    rows: Vec<Run<Vec<Run<Cell>>>>,
}

struct Run<T> {
    first: u32,
    count: u32,
    content: T,
}

impl<T> Run<T> {
    /// The run that begins at `next`, which is moved past it.
    fn at(next: &mut u32, count: u32, content: T) -> Self {
        let first = *next;
        *next = first.saturating_add(count);
        Self { first, count: *next - first, content }
    }

    fn places(&self) -> std::ops::Range<u32> {
        self.first..self.first + self.count
    }
}

struct Cell {
    value: Data,
    is_percent: bool,
}

impl Table {
    pub fn write(&self, sheet: &mut Sheet) -> Result<()> {
        for rows in &self.rows {
            for row in rows.places() {
                let length = sheet.text_length();
                for cells in &rows.content {
                    let Cell { value, is_percent } = &cells.content;
                    cells.places().try_for_each(|at| sheet.write((row, at), value, *is_percent))?;
                }
                let to_come = (rows.places().end - row - 1) as usize;
                sheet
                    .check_room(to_come, (sheet.text_length() - length).saturating_mul(to_come))?;
            }
        }
        Ok(())
    }
}

/// The sheets in an archive's `content.xml`.
pub(super) fn tables(content: impl Read) -> Result<Vec<Table>> {
    let mut reader = Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut tables, mut buffer, mut inner) = (Vec::<Table>::new(), Vec::new(), Vec::new());
    let (mut style, mut hiding_styles) = (None, HashSet::new());
    let (mut cells, mut row_count, mut next_row, mut next_column) = (Vec::new(), 1, 0, 0);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) => match tag.name().0 {
                "style:style" => style = attribute(&tag, "style:name")?,
                "style:table-properties" => {
                    let is_hidden = attribute(&tag, "table:display")?.as_deref() == Some("false");
                    hiding_styles.extend(style.take().filter(|_| is_hidden));
                }
                "table:table" => {
                    let visible = match attribute(&tag, "table:style-name")? {
                        Some(style) if hiding_styles.contains(&style) => SheetVisible::Hidden,
                        _ => SheetVisible::Visible,
                    };
                    let name = attribute(&tag, "table:name")?.unwrap_or_default();
                    let about = calamine::Sheet { name, typ: SheetType::WorkSheet, visible };
                    tables.push(Table { about, rows: Vec::new() });
                    next_row = 0;
                }
                "table:table-row" => {
                    (row_count, next_column) = (count(&tag, "table:number-rows-repeated")?, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let count = count(&tag, "table:number-columns-repeated")?;
                    let cell = cell(&tag, shown_text(&mut reader, &mut inner)?)?;
                    let run = Run::at(&mut next_column, count, cell);
                    if run.count > 0 && run.content.value != Data::Empty {
                        cells.push(run);
                    }
                }
                // These can hold tables that are not sheets.
                "table:shapes" | "table:dde-links" | "office:text" | "office:presentation" => {
                    reader.read_to_end_into(tag.name(), &mut inner).map_err(unreadable)?;
                }
                _ => {}
            },
            Event::End(tag) if tag.name().0 == "table:table-row" => {
                let run = Run::at(&mut next_row, row_count, std::mem::take(&mut cells));
                if let Some(table) = tables.last_mut().filter(|_| !run.content.is_empty()) {
                    table.rows.push(run);
                }
            }
            Event::End(tag) if tag.name().0 == "office:body" => return Ok(tables),
            Event::Eof => return Err(unreadable("it ends too soon")),
            _ => {}
        }
    }
}

fn cell(tag: &BytesStart, shown: String) -> Result<Cell> {
    let kind = attribute(tag, "office:value-type")?.unwrap_or_default();
    let stored = |name: &str| {
        attribute(tag, name)?.ok_or_else(|| unreadable(format!("a cell lacks its {name}")))
    };
    let value = match kind.as_str() {
        "float" | "percentage" | "currency" => {
            Data::Float(stored("office:value")?.parse().map_err(unreadable)?)
        }
        "date" => Data::DateTimeIso(stored("office:date-value")?),
        "time" => Data::DurationIso(stored("office:time-value")?),
        "boolean" => Data::Bool(stored("office:boolean-value")?.eq_ignore_ascii_case("true")),
        _ if kind == "error"
            || attribute(tag, "calcext:value-type")?.as_deref() == Some("error") =>
        {
            Data::Error(CellErrorType::NA)
        }
        _ => match attribute(tag, "office:string-value")?.unwrap_or(shown) {
            text if text.is_empty() => Data::Empty,
            text => Data::String(text),
        },
    };
    Ok(Cell { value, is_percent: kind == "percentage" })
}

/// Reads to the end of a cell, and gives its paragraphs without its comments and drawings.
fn shown_text(reader: &mut Reader<impl BufRead>, buffer: &mut Vec<u8>) -> Result<String> {
    let (mut text, mut depth) = (String::new(), 0_usize);
    loop {
        buffer.clear();
        match reader.read_event_into(buffer).map_err(unreadable)? {
            Event::Start(tag) if !tag.name().0.starts_with("text:") => {
                reader.read_to_end_into(tag.name(), &mut Vec::new()).map_err(unreadable)?;
            }
            Event::Start(tag) => {
                depth += 1;
                match tag.name().0 {
                    "text:p" | "text:line-break" if !text.is_empty() => text.push('\n'),
                    "text:tab" => text.push('\t'),
                    "text:s" => {
                        text += &" ".repeat(count(&tag, "text:c")?.min(MOST_SPACES) as usize)
                    }
                    _ => {}
                }
            }
            Event::Text(part) if depth > 0 => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(unreadable)? {
                Some(letter) => text.push(letter),
                None => {
                    text += resolve_predefined_entity(&entity.xml10_content())
                        .ok_or_else(|| unreadable("a cell has an unknown entity"))?;
                }
            },
            Event::End(_) if depth > 0 => depth -= 1,
            Event::End(_) | Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(found) = tag.try_get_attribute(name).map_err(unreadable)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(unreadable)?.into()))
}

fn count(tag: &BytesStart, name: &str) -> Result<u32> {
    attribute(tag, name)?.map_or(Ok(1), |text| text.parse().map_err(unreadable))
}
