//! Workbooks with parts of our own making: far-away cells, runs, false sizes and damage.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::formats::fixture;
use crate::{notes, read, try_read, whole};

/// A fixture with one part replaced, and not compressed.
fn with_part(name: &str, part: &str, content: &str) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(fixture(name))).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).unwrap();
        if file.name_raw() != part.as_bytes() {
            writer.raw_copy_file(file).unwrap();
        }
    }
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    writer.start_file(part, stored).unwrap();
    writer.write_all(content.as_bytes()).unwrap();
    writer.finish().unwrap().into_inner()
}

fn xlsx(last_row: &str) -> Vec<u8> {
    let rows: String = (1..=3)
        .map(|row| {
            format!(r#"<row><c r="A{row}"><v>{row}</v></c><c r="B{row}"><v>77{row}</v></c></row>"#)
        })
        .collect();
    let sheet = format!("<worksheet><sheetData>{rows}{last_row}</sheetData></worksheet>");
    with_part("trial.xlsx", "xl/worksheets/sheet1.xml", &sheet)
}

/// `rows` is XML without the prefix `table:table-`, and with `rows` and `cells` for the repeats.
fn ods(rows: &str) -> Vec<u8> {
    let rows = (rows.replace("row>", "table:table-row>").replace("<row ", "<table:table-row "))
        .replace("cell>", "table:table-cell>")
        .replace("<cell ", "<table:table-cell ")
        .replace("rows=", "table:number-rows-repeated=")
        .replace("cells=", "table:number-columns-repeated=")
        .replace("float=", "office:value-type='float' office:value=");
    let content =
        format!("<office:body><table:table table:name='a'>{rows}</table:table></office:body>");
    with_part("trial.ods", "content.xml", &content)
}

#[test]
fn a_cell_in_the_far_corner_leaves_the_table_as_it_is() {
    let far_xlsx = xlsx(r#"<row><c r="XFD1048576" t="str"><v>oops</v></c></row>"#);
    let far_ods = ods("<row><cell float='1'/><cell float='771'/></row>\
        <row><cell float='2'/><cell float='772'/></row><row><cell float='3'/><cell float='773'/></row>\
        <row rows='1048572'/><row><cell cells='16383'/><cell><text:p>oops</text:p></cell></row>");
    for import in [read(far_xlsx), read(far_ods)] {
        assert_eq!(whole(&import.table), "V1=1|2|3 V2=771|772|773");
        assert!(notes(&import).contains("oops"));
    }
}

#[test]
fn an_xls_cell_in_the_far_corner_is_refused_by_name() {
    let mut bytes = fixture("trial.xls");
    let value = bytes.windows(8).position(|bytes| bytes == 3.734_f64.to_le_bytes()).unwrap();
    bytes[value - 6..value - 2].copy_from_slice(&[0xFF, 0xFF, 0xFF, 0]);
    assert!(try_read(bytes, &[]).unwrap_err().message.contains("stray cells"));
}

#[test]
fn ods_runs_are_spelled_out_and_comments_left_out() {
    let table = read(ods("<row><cell><text:p>a<text:s/>&amp;&#233;</text:p></cell>\
        <cell><office:annotation><text:p>Check</text:p></office:annotation>\
        <text:p><text:span>b</text:span>c</text:p></cell></row>\
        <row rows='2'><cell cells='2' float='5'/></row><row><cell float='1'/><cell float='2'/></row>"))
    .table;
    assert_eq!(whole(&table), "a &é=5|5|1 bc=5|5|2");
    let endless = ods("<row rows='1048576'><cell cells='16384' float='5'/></row>");
    assert!(try_read(endless, &[]).unwrap_err().message.contains("100 million cells"));
}

#[test]
fn a_part_is_held_to_its_stated_size_and_checksum() {
    let whole = xlsx("");
    let mut changed = whole.clone();
    changed[whole.windows(6).rposition(|bytes| bytes == b"<v>773").unwrap() + 3] = b'9';
    assert!(try_read(changed, &[]).unwrap_err().message.contains("checksum"));

    let mut understated = fixture("trial.xlsx");
    for (mark, size) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let header = understated.windows(4).position(|bytes| bytes == mark).unwrap();
        understated[header + size..][..4].copy_from_slice(&[9, 0, 0, 0]);
    }
    assert!(try_read(understated, &[]).unwrap_err().message.contains("larger than its declared"));
}
