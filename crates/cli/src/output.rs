//! Writes results, charts and data.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use residua_data::{Table, export};
use residua_engine::{Project, RScript, Workspace, r_script};
use residua_report::output::{Document, Entry, OutputFormat};

use crate::Result;
use crate::arguments::Run;

pub fn needs_charts(arguments: &Run) -> bool {
    let is_plain =
        matches!(arguments.format(), OutputFormat::Text | OutputFormat::Json | OutputFormat::Csv);
    arguments.charts.is_some() || !is_plain
}

pub fn write(entries: &[Entry], arguments: &Run) -> Result<()> {
    let format = arguments.format();
    let folder = arguments.charts.as_ref().map(|folder| folder.to_string_lossy());
    let document = Document {
        entries,
        apa: arguments.apa,
        chart_folder: folder.as_deref(),
        ..Document::default()
    };
    if let Some(folder) = &arguments.charts {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        for picture in document.pictures() {
            to_file(&folder.join(format!("{}.svg", picture.name)), |out| {
                out.write_all(picture.svg().as_bytes())
            })?;
        }
    }
    if let Some(path) = &arguments.output {
        return to_file(path, |out| document.write(format, out));
    }
    if format == OutputFormat::Docx && io::stdout().is_terminal() {
        return Err("A Word document cannot be shown in a terminal. Add --output FILE.docx.".into());
    }
    print(|out| document.write(format, out))
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(unwritable(Path::new("Standard output"), &error))
        }
        _ => Ok(()),
    }
}

pub fn save_data(table: &Table, path: &Path) -> Result<()> {
    let is_workbook =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
    to_file(path, |out| {
        if is_workbook { export::write_xlsx(table, out) } else { export::write_csv(table, out) }
    })
}

/// An analysis that has no script gets a note, and the others are still written.
pub fn save_r_scripts(workspace: &mut Workspace, project: &Project, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    for step in project.analyses() {
        match r_script(workspace, project, step.id) {
            Ok(RScript { name, code, data }) => {
                to_file(&folder.join(format!("{name}.R")), |out| out.write_all(code.as_bytes()))?;
                data.map_or(Ok(()), |data| save_data(&data, &folder.join(format!("{name}.csv"))))?;
            }
            Err(error) => eprintln!("note: {error}"),
        }
    }
    Ok(())
}

fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = File::create(path).and_then(|file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    });
    written.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("{} cannot be written: {error}.", path.display())
}
