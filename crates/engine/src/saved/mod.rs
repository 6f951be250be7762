//! The project file, `.residua`: the table as it was read, and the work done on it.
//!
//! A file is [`head`], then what [`write_data`] writes, then [`TAIL`]. They come apart so that
//! autosave need not write a large table again at every change.

mod convert;
mod schema;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;

use residua_data::Table;
use serde::Deserialize;

use crate::{Error, Project, Result, StepId};

pub const EXTENSION: &str = "residua";
pub const TAIL: &str = "}\n";
const VERSION: u32 = 1;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, PartialEq)]
pub struct Saved {
    /// The name of the data file that it began with.
    pub name: String,
    pub table: Table,
    /// What the importer said about that file.
    pub notes: Vec<String>,
    /// Second data files, by name.
    pub files: BTreeMap<String, Table>,
    pub project: Project,
    /// The analysis in view.
    pub current: Option<StepId>,
}

/// Whether a file is meant to be a project, be it ever so damaged.
pub fn is_project(name: &str, bytes: &[u8]) -> bool {
    let start = bytes.trim_prefix(BYTE_ORDER_MARK).trim_ascii_start();
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(EXTENSION))
        || start
            .strip_prefix(b"{")
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"residua\""))
}

pub fn head(name: &str, project: &Project, current: Option<StepId>) -> String {
    let file = schema::File {
        residua: VERSION,
        name: name.into(),
        lesson: project.lesson.clone(),
        edits: project.edits.iter().cloned().map(Into::into).collect(),
        steps: project.steps.iter().map(convert::saved_step).collect(),
        current: current.and_then(|id| project.position(id)),
        data: None,
    };
    let mut text = serde_json::to_string(&file).expect("every key is text");
    text.pop();
    text + ",\n\"data\":"
}

pub fn write_data(
    table: &Table,
    notes: Vec<String>,
    files: &BTreeMap<String, Table>,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let files =
        files.iter().map(|(name, table)| (name.clone(), convert::saved_columns(table))).collect();
    let data = schema::Data { notes, columns: convert::saved_columns(table), files };
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer(&mut out, &data)?;
    io::Write::flush(&mut out)
}

pub fn read(bytes: &[u8]) -> Result<Saved> {
    #[derive(Deserialize)]
    struct Version {
        residua: u32,
    }
    let bytes = bytes.trim_prefix(BYTE_ORDER_MARK);
    let file = serde_json::from_slice::<schema::File>(bytes);
    let version = match &file {
        Ok(file) => Some(file.residua),
        Err(_) => serde_json::from_slice::<Version>(bytes).ok().map(|file| file.residua),
    };
    if let Some(version) = version.filter(|version| *version > VERSION) {
        return Err(Error::new(format!(
            "The project was saved by a newer Residua, in version {version} of the format; \
             this one reads version {VERSION}."
        )));
    }
    let explain = |error: serde_json::Error| match error.is_eof() {
        true => "It ends too soon.".into(),
        false => format!("Reading stopped here: {error}."),
    };
    let saved = file.map_err(explain).and_then(checked);
    saved.map_err(|cause| Error::new(format!("The project file is damaged. {cause}")))
}

fn checked(file: schema::File) -> std::result::Result<Saved, String> {
    let data = file.data.ok_or("It has no data.")?;
    let steps = (1..).zip(file.steps).map(|(id, step)| convert::step(StepId(id), step));
    let project = Project {
        lesson: file.lesson,
        edits: file.edits.into_iter().map(Into::into).collect(),
        steps: steps.collect::<std::result::Result<_, _>>()?,
    };
    let files = data.files.into_iter().map(|(name, columns)| Ok((name, convert::table(columns)?)));
    let current = file.current.and_then(|index| project.steps.get(index));
    Ok(Saved {
        name: file.name,
        table: convert::table(data.columns)?,
        notes: data.notes,
        files: files.collect::<std::result::Result<_, String>>()?,
        current: current.filter(|step| step.is_analysis()).map(|step| step.id),
        project,
    })
}
