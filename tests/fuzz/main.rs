//! Damaged input is refused or read; it never panics or hangs. See `docs/testing.md`.

mod mutation;

use std::fs;
use std::io::{self, Cursor, Write};

use residua_core::random::Random;
use residua_data::{IMPORT_OPTIONS, ImportOptions, Table, import};
use residua_dialects::Dialect;
use residua_engine::{Extent, Output, Project, View, Workspace, saved};
use residua_report::output::{Document, OutputFormat};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use mutation::{fuzz, overwrite, pick, rewrite};

const FARM: &str = include_str!("../../crates/dialects/tests/dialects/farm.csv");

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/data/tests/data/fixtures");
    fs::read(format!("{folder}/{name}")).unwrap()
}

/// The samples in a file of `seeds/`, which lines of `====` divide.
fn samples(file: &str) -> Vec<&str> {
    file.split("====\n").collect()
}

/// Every cell can be shown, and the table comes back from a project file.
fn assert_sound(table: &Table) {
    for column in table.columns() {
        assert_eq!(column.len(), table.row_count());
        assert!(column.values.iter().all(|value| !value.is_infinite()));
        (0..column.len().min(200)).for_each(|row| drop(column.cell_text(row)));
    }
    let mut file = saved::head("", &Project::default(), None).into_bytes();
    saved::write_data(table, Vec::new(), &Default::default(), &mut file).unwrap();
    file.extend(saved::TAIL.bytes());
    saved::read(&file).unwrap();
}

fn reads(bytes: &[u8], options: &ImportOptions) -> bool {
    import("", bytes, options).inspect(|import| assert_sound(&import.table)).is_ok()
}

fn reads_plainly(_: &mut Random, bytes: &[u8]) -> bool {
    reads(bytes, &ImportOptions::default())
}

fn write(random: &mut Random, output: &Output, view: &View) {
    let entries = [output.render(Extent::Written { charts: true }, view).into()];
    let document = Document { entries: &entries, ..Document::default() };
    let format = pick(random, &[OutputFormat::Text, OutputFormat::Html, OutputFormat::Json]);
    document.write(*format, &mut io::sink()).unwrap();
}

#[test]
fn text_tables() {
    let tables = samples(include_str!("seeds/tables.txt"));
    let make = |random: &mut Random| {
        let table = *pick(random, &tables);
        match random.below(10) {
            0 => overwrite(random, table.as_bytes()),
            _ => rewrite(random, table).into(),
        }
    };
    fuzz("text", 2000, make, |random, bytes| {
        let mut options = ImportOptions::default();
        for _ in 0..random.below(3) {
            let option = pick(random, IMPORT_OPTIONS);
            let value = match option.choices {
                [] => *pick(random, &["0", "1", "3", "18446744073709551615", "x,day"]),
                choices => pick(random, choices).0,
            };
            options.set(option.key, value).unwrap();
        }
        reads(bytes, &options)
    });
}

#[test]
fn spss_files() {
    let files = ["plain.sav", "coded.sav", "zipped.zsav"].map(fixture);
    fuzz("spss", 2000, |random| overwritten(random, &files), reads_plainly);
}

#[test]
fn stata_and_xls_files() {
    let files = ["114.dta", "118.dta", "trial.xls"].map(fixture);
    fuzz("binary", 1000, |random| overwritten(random, &files), reads_plainly);
}

fn overwritten(random: &mut Random, files: &[Vec<u8>]) -> Vec<u8> {
    let file = pick(random, files);
    overwrite(random, file)
}

/// The damage is made inside the archive, where no checksum shows it.
#[test]
fn zipped_workbooks() {
    let parts = [("trial.ods", "content.xml"), ("trial.xlsx", "xl/worksheets/sheet2.xml")];
    let make = |random: &mut Random| {
        let &(name, part) = pick(random, &parts);
        let mut archive = ZipArchive::new(Cursor::new(fixture(name))).unwrap();
        let content = io::read_to_string(archive.by_name(part).unwrap()).unwrap();
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).unwrap();
            if file.name_raw() != part.as_bytes() {
                writer.raw_copy_file(file).unwrap();
            }
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(part, stored).unwrap();
        writer.write_all(rewrite(random, &content).as_bytes()).unwrap();
        writer.finish().unwrap().into_inner()
    };
    fuzz("workbook", 200, make, reads_plainly);
}

/// A share link is such a file too, once the browser has unpacked it.
#[test]
fn project_files() {
    let make = |random: &mut Random| rewrite(random, include_str!("seeds/project.residua")).into();
    fuzz("project", 300, make, |random, bytes| {
        let Ok(saved) = saved::read(bytes) else { return false };
        assert_sound(&saved.table);
        let mut workspace = Workspace::new(saved.table);
        saved.files.into_iter().for_each(|(name, table)| workspace.attach(&name, table));
        for step in &saved.project.steps {
            if let Ok(output) = workspace.run(&saved.project, step.id) {
                write(random, &output, &View::from(&step.view));
            }
        }
        true
    });
}

/// What a damaged script translates to must print as commands, and be run or refused.
#[test]
fn dialects() {
    let scripts = samples(include_str!("seeds/scripts.txt"));
    let make = |random: &mut Random| {
        let script = *pick(random, &scripts);
        rewrite(random, script).into()
    };
    fuzz("dialect", 500, make, |random, bytes| {
        let source = str::from_utf8(bytes).unwrap();
        let table = import("", FARM.as_bytes(), &ImportOptions::default()).unwrap().table;
        let (mut workspace, mut project) = (Workspace::new(table), Project::default());
        let data = workspace.replay(&project, 0).unwrap().data;
        let dialect = Dialect::recognise(source, |_| false).unwrap_or(*pick(random, &Dialect::ALL));
        let run = |translation: residua_dialects::Translation| {
            translation.statements.iter().try_for_each(|statement| {
                assert_eq!(statement.command.to_string().parse(), Ok(statement.command.clone()));
                let end = project.steps.len();
                workspace.add_statement(&mut project, end, statement, source).map(drop)
            })
        };
        dialect.translate(source, &data).and_then(run).map_err(|e| e.pointing_into(source)).is_ok()
    });
}
