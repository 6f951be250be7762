//! Questions whose answers leave the page: files, and text for the clipboard.

use std::collections::BTreeSet;

use residua_chart::Chart;
use residua_data::export::{EXCEL_EPOCH, column_letters, write_csv, write_xlsx};
use residua_data::{Column, Kind};
use residua_engine::language::Role;
use residua_engine::{Error, Project, Result, Step, StepId, View, r_script};
use residua_report::output::{Clipping, Document, Entry, OutputFormat, clip_table};
use residua_report::{Expr, Note, Report, Visibility};
use serde::{Deserialize, Serialize};

use crate::file::written;
use crate::{Query, Session};

/// With no type of its own, no browser adds a second extension to a file's name.
pub const ANY_FILE: &str = "application/octet-stream";

/// What goes into a report.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    /// One analysis with its follow-ups, or with `None` every analysis.
    pub only: Option<StepId>,
    /// The sections that the user has folded or unfolded.
    pub toggled: BTreeSet<(String, bool)>,
    pub with_folded: bool,
}

impl Contents {
    fn steps<'a>(&self, project: &'a Project) -> Vec<&'a Step> {
        let analyses = project.analyses().filter(|step| self.only.is_none_or(|id| id == step.id));
        analyses.flat_map(|step| [step].into_iter().chain(project.follow_ups(step.id))).collect()
    }

    fn entries(&self, session: &mut Session) -> Vec<Entry> {
        let (project, mut told) = (session.project.clone(), 0);
        let entry = |step: &Step| {
            let position = project.position(step.id).filter(|_| step.is_analysis()).unwrap_or(told);
            let since = &project.steps[std::mem::replace(&mut told, position)..position];
            let data_steps = since.iter().filter(|step| step.role() == Role::Data);
            Entry {
                report: self.report(step, session),
                notes: step.view.notes.clone(),
                data_steps: data_steps.map(|step| step.command.to_string()).collect(),
            }
        };
        self.steps(&project).into_iter().map(entry).collect()
    }

    /// A step that fails keeps its place, and says why.
    fn report(&self, step: &Step, session: &mut Session) -> Report {
        let output = match session.run(step.id) {
            Ok(output) => output,
            Err(error) => {
                return Report {
                    method: step.command.spec().title.into(),
                    command: step.command.to_string(),
                    notes: vec![Note::warning(error.message)],
                    ..Report::default()
                };
            }
        };
        let (mut report, view) = (output.report.clone(), View::from(&step.view));
        for section in &mut report.sections {
            let starts_open = section.visibility.is_unfolded();
            let is_unfolded =
                starts_open != self.toggled.contains(&(section.key.clone(), starts_open));
            let is_standard = matches!(section.visibility, Visibility::Open | Visibility::Folded);
            if is_unfolded || (self.with_folded && is_standard) {
                section.blocks = Some(output.render_section(&section.key, &view));
            }
        }
        report
    }
}

/// The commands that would stand in a report with an error in place of their results.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Failing(pub Contents);

impl Query for Failing {
    type Answer = Vec<String>;

    fn answer(self, session: &mut Session) -> Result<Vec<String>> {
        let project = session.project.clone();
        let failing =
            self.0.steps(&project).into_iter().filter(|step| session.run(step.id).is_err());
        Ok(failing.map(|step| step.command.to_string()).collect())
    }
}

/// A report's charts, for the page to paint: a worker has no canvas that plotters can use.
#[derive(Serialize, Deserialize)]
pub struct Pictures(pub Contents);

impl Query for Pictures {
    type Answer = Vec<Chart>;

    fn answer(self, session: &mut Session) -> Result<Vec<Chart>> {
        let entries = self.0.entries(session);
        let document = Document { entries: &entries, ..Document::default() };
        Ok(document.pictures().map(|picture| picture.chart.into_owned()).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct WriteReport {
    pub contents: Contents,
    pub format: OutputFormat,
    pub title: String,
    pub apa: bool,
    pub pngs: Vec<Vec<u8>>,
}

impl Query for WriteReport {
    type Answer = ();

    fn answer(self, session: &mut Session) -> Result<()> {
        let entries = &self.contents.entries(session);
        let (title, pngs) = (&self.title, &self.pngs);
        let document = Document { title, entries, apa: self.apa, pngs, chart_folder: None };
        session.file = Some(written(ANY_FILE, |out| document.write(self.format, out))?);
        Ok(())
    }
}

/// The data after the whole script, with its computed and saved columns.
#[derive(Serialize, Deserialize)]
pub struct WriteData {
    pub as_workbook: bool,
}

impl Query for WriteData {
    type Answer = ();

    fn answer(self, session: &mut Session) -> Result<()> {
        let replay = session.workspace.replay(&session.project, session.project.steps.len())?;
        if let Some((_, error)) = replay.failure {
            return Err(Error::new(format!(
                "A data step has failed, so columns would be missing. {error}"
            )));
        }
        let write = if self.as_workbook { write_xlsx } else { write_csv };
        session.file = Some(written(ANY_FILE, |out| write(&replay.data.table, out))?);
        Ok(())
    }
}

/// A long table, whose rows the page does not have.
#[derive(Serialize, Deserialize)]
pub struct ClipTable {
    pub step: StepId,
    pub section: String,
    pub table: String,
    pub apa: bool,
}

impl Query for ClipTable {
    type Answer = Clipping;

    fn answer(self, session: &mut Session) -> Result<Clipping> {
        let table = session.run(self.step)?.table(&self.section, &self.table);
        let table = table.ok_or_else(|| Error::new("That table is no longer in the report."))?;
        Ok(clip_table(&table, self.apa))
    }
}

/// An expression as a formula for the first row of the exported data, and what each cell holds.
#[derive(Serialize, Deserialize)]
pub struct SheetFormula(pub Expr);

impl Query for SheetFormula {
    type Answer = (String, Vec<String>);

    fn answer(self, session: &mut Session) -> Result<Self::Answer> {
        let data = session.data(None)?;
        let columns = data.table.columns();
        let position = |name: &str| {
            let titled = || columns.iter().position(|column: &Column| column.title() == name);
            data.table.named(name).or_else(titled)
        };
        let cell = |name: &str| Some(format!("{}2", column_letters(position(name)?)));
        let formula = self.0.spreadsheet_formula(&|name| match (cell(name), position(name)) {
            (Some(cell), Some(at)) if matches!(columns[at].kind, Kind::Date | Kind::DateTime) => {
                format!("({cell}-{EXCEL_EPOCH})")
            }
            (Some(cell), _) => cell,
            _ if residua_engine::evaluate::constant(name).is_some() => "PI()".into(),
            _ => name.replace(|letter: char| !letter.is_alphanumeric(), "_"),
        });
        let names = self.0.names().into_iter();
        Ok((formula, names.filter_map(|name| Some(format!("{name} in {}", cell(name)?))).collect()))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowInR(pub StepId);

#[derive(Serialize, Deserialize)]
pub struct ShownScript {
    pub name: String,
    pub code: String,
    /// Whether it reads its data from the file that [`WriteDataForR`] gives.
    pub needs_file: bool,
}

impl Query for ShowInR {
    type Answer = ShownScript;

    fn answer(self, session: &mut Session) -> Result<ShownScript> {
        let script = r_script(&mut session.workspace, &session.project, self.0)?;
        Ok(ShownScript { name: script.name, code: script.code, needs_file: script.data.is_some() })
    }
}

#[derive(Serialize, Deserialize)]
pub struct WriteDataForR(pub StepId);

impl Query for WriteDataForR {
    type Answer = ();

    fn answer(self, session: &mut Session) -> Result<()> {
        let data = r_script(&mut session.workspace, &session.project, self.0)?.data;
        session.file = Some(written(ANY_FILE, |out| write_csv(&data.unwrap_or_default(), out))?);
        Ok(())
    }
}
