//! What a run starts from: a script and a data file, or a project.

use std::path::Path;

use residua_engine::{Project, Workspace, saved};

use crate::arguments::Run;
use crate::{Result, input};

pub struct Start {
    /// The commands still to be parsed: those of a script file, and those of `-e`.
    pub script: String,
    saved: Option<saved::Saved>,
}

impl Start {
    pub fn read(arguments: &Run) -> Result<Self> {
        let (mut lines, mut saved) = (arguments.execute.clone(), None);
        if let Some(path) = &arguments.script {
            let bytes = input::bytes(path)?;
            if saved::is_project(&path.to_string_lossy(), &bytes) {
                saved = Some(
                    saved::read(&bytes).map_err(|error| format!("{}: {error}", path.display()))?,
                );
            } else {
                lines.insert(0, residua_data::decode_text(&bytes).into_owned());
            }
        }
        Ok(Self { script: lines.join("\n"), saved })
    }

    /// The data, and the steps of the project if there is one. Without `--data` or a project the
    /// table is empty, which suits a command that needs no data.
    pub fn open(self, arguments: &Run) -> Result<(Workspace, Project)> {
        let read = |path: &Path| input::table(path, &arguments.import.0);
        let other = arguments.data.as_deref().map(read).transpose()?;
        let Some(mut saved) = self.saved else {
            return Ok((Workspace::new(other.unwrap_or_default()), Project::default()));
        };
        if other.is_none() {
            saved.notes.iter().for_each(|note| eprintln!("note: {note}"));
        } else if !std::mem::take(&mut saved.project.edits).is_empty() {
            eprintln!(
                "note: The project's edits by hand belong to its own data, and are not made to this file."
            );
        }
        let mut workspace = Workspace::new(other.unwrap_or(saved.table));
        saved.files.into_iter().for_each(|(name, table)| workspace.attach(&name, table));
        Ok((workspace, saved.project))
    }
}
