//! The data as the worker holds it.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use js_sys::{Array, Uint8Array};
use residua_data::{Column, Import, ImportOptions, Note, Reading, Table, check_file_size, import};
use residua_engine::{Dataset, Output, Project, Result, StepId, Workspace, saved};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::reports::Order;
use crate::summary::Variable;
use crate::{Abilities, Failure, bytes, decode, encode, post};

/// A file is copied in by pieces, so that the browser never holds a second copy of all of it.
const PIECE_BYTES: usize = 8 << 20;
/// Each message costs the worker and the page a fraction of a millisecond.
const PROGRESS_INTERVAL_MS: f64 = 100.0;

pub struct Session {
    pub workspace: Workspace,
    /// The page's project. A question that changes it answers with a changed copy.
    pub project: Project,
    pub reading: Reading,
    pub import_notes: Vec<Note>,
    /// The work in the source, if that is a project file, and its analysis in view.
    pub restored: Option<(Project, Option<StepId>)>,
    /// A file to send with the answer.
    pub file: Option<Blob>,
    pub(crate) order: Option<Order>,
    /// The data last described, and their columns.
    pub(crate) described: (Weak<Dataset>, Vec<Variable>),
}

/// A source as `[bytes of its names and options, its blob, each attachment's blob]`.
pub fn pack_source(
    name: &str,
    content: Option<Blob>,
    options: &ImportOptions,
    attachments: &[(String, Blob)],
) -> Array {
    let names: Vec<&String> = attachments.iter().map(|(name, _)| name).collect();
    let head = Uint8Array::from(&encode(&(name, options, names))[..]);
    let attachments = attachments.iter().map(|(_, blob)| blob.into());
    [head.into(), JsValue::from(content)].into_iter().chain(attachments).collect()
}

impl Session {
    pub(crate) fn read(
        packed: &Array,
        abilities: &Abilities,
    ) -> std::result::Result<Self, Failure> {
        let (name, options, attachments): (String, ImportOptions, Vec<String>) =
            decode(&bytes(packed.get(0)))?;
        let content = |name: &str, blob: &Blob| match blob.size() <= abilities.largest_file_bytes {
            true => content(name, blob),
            false => Err(Failure::NeedsFullWorker),
        };
        let mut session = match packed.get(1).dyn_into().map(|blob| content(&name, &blob)) {
            Ok(Ok(bytes)) if saved::is_project(&name, &bytes) => {
                Self::restore((abilities.read_project)(&bytes)?, abilities)
            }
            Ok(bytes) => Self::new(import(&name, &bytes?, &options)?, abilities),
            Err(_) => Self::new(blank(), abilities),
        };
        let workspace = &mut session.workspace;
        for (name, blob) in attachments.iter().zip(packed.iter().skip(2)) {
            let bytes = content(name, blob.unchecked_ref())?;
            workspace.attach(name, import(name, &bytes, &ImportOptions::default())?.table);
        }
        let last_told = Cell::new(0.0);
        workspace.on_progress(Rc::new(move |fraction| {
            let now = js_sys::Date::now();
            if (now - last_told.get()).abs() >= PROGRESS_INTERVAL_MS {
                last_told.set(now);
                post(fraction);
            }
        }));
        Ok(session)
    }

    fn new(Import { table, reading, notes }: Import, abilities: &Abilities) -> Self {
        Self {
            workspace: Workspace::running(table, abilities.runner),
            project: Project::default(),
            reading,
            import_notes: notes,
            restored: None,
            file: None,
            order: None,
            described: Default::default(),
        }
    }

    fn restore(saved: saved::Saved, abilities: &Abilities) -> Self {
        let reading = Reading { format: "Residua project".into(), ..Reading::default() };
        // The other fixes need the file that the table was read from.
        let offers = residua_data::missing_code_notes(&saved.table);
        let restored = |text: String| {
            let offer = offers.iter().find(|offer| offer.text == text);
            Note { fix: offer.and_then(|offer| offer.fix.clone()), text }
        };
        let notes = saved.notes.into_iter().map(restored).collect();
        let mut session = Self::new(Import { table: saved.table, reading, notes }, abilities);
        saved.files.into_iter().for_each(|(name, table)| session.workspace.attach(&name, table));
        Self { restored: Some((saved.project, saved.current)), ..session }
    }

    pub fn run(&mut self, step: StepId) -> Result<Rc<Output>> {
        self.workspace.run(&self.project, step)
    }

    /// The data that a step is given, or with `None` the data after the whole script.
    pub fn data(&mut self, step: Option<StepId>) -> Result<Rc<Dataset>> {
        let position = step.and_then(|step| self.project.position(step));
        Ok(self.workspace.replay(&self.project, position.unwrap_or(self.project.steps.len()))?.data)
    }
}

fn blank() -> Import {
    let columns = ["x", "y"].map(|name| Column::number(name, Vec::new()));
    Import { table: Table::new(columns.into()), reading: Reading::default(), notes: Vec::new() }
}

fn content(name: &str, blob: &Blob) -> std::result::Result<Vec<u8>, Failure> {
    check_file_size(blob.size() as u64)?;
    let mut content = vec![0; blob.size() as usize];
    let mut fill = || -> std::result::Result<(), JsValue> {
        let reader = FileReaderSync::new()?;
        for (index, piece) in content.chunks_mut(PIECE_BYTES).enumerate() {
            let start = (index * PIECE_BYTES) as f64;
            let slice = blob.slice_with_f64_and_f64(start, start + piece.len() as f64)?;
            Uint8Array::new(&reader.read_as_array_buffer(&slice)?.into()).copy_to(piece);
        }
        Ok(())
    };
    let refusal =
        format!("The browser cannot read {name}. It may be a folder, or have been moved.");
    fill().map_err(|_| Failure::Unreadable(refusal, None))?;
    Ok(content)
}
