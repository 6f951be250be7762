//! Changes that are tried on the data before the page takes them, so that a refusal loses nothing.

use residua_data::Edit;
use residua_engine::language::Role;
use residua_engine::{Command, Error, Project, Result, StepId, parse_script, suggest};
use residua_report::{Effect, Note};
use serde::{Deserialize, Serialize};

use crate::{Query, Session};

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub project: Project,
    /// The analysis or follow-up to bring into view.
    pub show: Option<StepId>,
    /// What the new data steps have to say.
    pub notes: Vec<Note>,
}

impl Change {
    pub fn of(session: &Session) -> Self {
        Self { project: session.project.clone(), show: None, notes: Vec::new() }
    }

    /// Runs a command at `position`, and returns the position after it.
    pub(crate) fn add(
        &mut self,
        session: &mut Session,
        position: usize,
        command: &Command,
    ) -> Result<usize> {
        let added = session.workspace.add(&mut self.project, position, command)?;
        match added.first() {
            Some((_, output)) if command.spec().role == Role::Data => {
                self.notes.extend(output.report.notes.iter().cloned());
            }
            first => self.show = first.map(|(id, _)| *id),
        }
        Ok(position + added.len())
    }

    /// Runs a command at the end, or a follow-up after the analysis in view.
    fn append(
        &mut self,
        session: &mut Session,
        current: Option<StepId>,
        command: &Command,
    ) -> Result<()> {
        let model = self.show.or(current).filter(|_| command.spec().role == Role::FollowUp);
        let model = model
            .filter(|id| self.project.step(*id).is_some_and(|step| step.role() != Role::Summary));
        let position = model.map_or(self.project.steps.len(), |model| self.project.end_of(model));
        self.add(session, position, command).map(drop)
    }

    /// Gives a step another command, with its names spelt out.
    fn replace(&mut self, session: &mut Session, id: StepId, command: &Command) -> Result<()> {
        let position = self.project.position(id).ok_or_else(removed)?;
        match &residua_engine::spell_out(command, &*session.data(Some(id))?)?[..] {
            [only] => self.project.steps[position].command = only.clone(),
            _ => return self.append(session, None, command),
        }
        let output = session.workspace.run(&self.project, id)?;
        match command.spec().role {
            Role::Data => self.notes.extend(output.report.notes.iter().cloned()),
            _ => self.show = Some(id),
        }
        Ok(())
    }
}

fn removed() -> Error {
    Error::new("That analysis has been removed.")
}

/// The project that newly read data starts with.
#[derive(Serialize, Deserialize)]
pub struct Begin {
    /// Whether a lone analysis that the data cannot bear gives way to one that it can.
    pub may_replace: bool,
}

impl Query for Begin {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        if let Some((saved, current)) = session.restored.clone() {
            change.project.edits = saved.edits;
            if change.project.steps.is_empty() {
                (change.project.steps, change.show) = (saved.steps, current);
                change.project.lesson = saved.lesson;
            }
            return session.workspace.replay(&change.project, 0).map(|_| change);
        }
        if let [only] = &change.project.steps[..]
            && self.may_replace
            && session.run(only.id).is_err()
        {
            change.project.steps.clear();
        }
        let data = session.workspace.replay(&change.project, 0)?.data;
        if change.project.steps.is_empty() {
            change.show =
                suggest::first_analysis(&data.table).map(|first| change.project.insert(0, first));
        }
        Ok(change)
    }
}

/// Typed commands. One that only changes the options of the analysis in view takes its place.
#[derive(Serialize, Deserialize)]
pub struct RunScript {
    pub text: String,
    pub current: Option<StepId>,
    pub keeps_current: bool,
}

impl Query for RunScript {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        let current = self.current.and_then(|id| session.project.step(id)).cloned();
        let adds_options = self
            .text
            .split_whitespace()
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case("OPTIONS"));
        let before =
            current.as_ref().filter(|_| adds_options).map(|step| format!("{}\n", step.command));
        let before = before.unwrap_or_default();
        let script = format!("{before}{}", self.text);
        let into_typed = |error: Error| {
            let moved = |place: usize| place.saturating_sub(before.len());
            Error { span: error.span.map(|span| moved(span.start)..moved(span.end)), ..error }
        };
        let statements = parse_script(&script).map_err(into_typed)?;
        for (index, statement) in statements.iter().enumerate() {
            let command = &statement.command;
            let revised = current.as_ref().filter(|step| {
                let may_revise = statements.len() == 1 && !self.keeps_current;
                (index == 0 && adds_options)
                    || (may_revise && revises(session, step.id, &step.command, command))
            });
            match revised {
                Some(step) => change.replace(session, step.id, command),
                None => change.append(session, self.current, command),
            }
            .map_err(|error| into_typed(statement.locate(error, &script)))?;
        }
        Ok(change)
    }
}

/// Whether `new` is the same analysis of the same data, or mends one that fails.
fn revises(session: &mut Session, id: StepId, old: &Command, new: &Command) -> bool {
    if old.spec().keyword != new.spec().keyword
        || session.project.data_steps_after(id).next().is_some()
    {
        return false;
    }
    let spelt = session.data(Some(id)).and_then(|data| residua_engine::spell_out(new, &data));
    let has_same_variables = |new: &Command| {
        old.spec().slots.iter().all(|slot| old.given(slot.key) == new.given(slot.key))
    };
    matches!(spelt.as_deref(), Ok([only]) if has_same_variables(only)) || session.run(id).is_err()
}

/// A script in place of the project's steps. A command that is still there keeps its notes and views.
#[derive(Serialize, Deserialize)]
pub struct ReplaceScript(pub String);

impl Query for ReplaceScript {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        let mut old = std::mem::take(&mut change.project.steps);
        for statement in parse_script(&self.0)? {
            let end = change.project.steps.len();
            session.workspace.add_statement(&mut change.project, end, &statement, &self.0)?;
        }
        // First the commands that are unchanged, then in order those that have been edited.
        let mut edited = Vec::new();
        for step in &mut change.project.steps {
            match old.iter().position(|earlier| earlier.command == step.command) {
                Some(at) => step.view = old.remove(at).view,
                None => edited.push(step),
            }
        }
        for step in edited {
            let keyword = step.command.spec().keyword;
            if let Some(at) =
                old.iter().position(|earlier| earlier.command.spec().keyword == keyword)
            {
                step.view = old.remove(at).view;
            }
            change.show = change.show.or(step.is_analysis().then_some(step.id));
        }
        Ok(change)
    }
}

/// A command from a form.
#[derive(Serialize, Deserialize)]
pub struct PutStep {
    pub command: Command,
    pub place: Place,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Place {
    InsteadOf(StepId),
    At(usize),
    /// At the end, or for a follow-up after this analysis.
    After(Option<StepId>),
}

impl Query for PutStep {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        match self.place {
            Place::InsteadOf(id) => change.replace(session, id, &self.command)?,
            Place::At(position) => {
                change.add(session, position.min(session.project.steps.len()), &self.command)?;
            }
            Place::After(current) => change.append(session, current, &self.command)?,
        }
        Ok(change)
    }
}

/// The effects of an action that a step's report offers.
#[derive(Serialize, Deserialize)]
pub struct Perform {
    pub step: StepId,
    pub effects: Vec<Effect>,
}

impl Query for Perform {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        let mut last = self.step;
        for effect in &self.effects {
            let position = change.project.position(self.step).ok_or_else(removed)?;
            match effect {
                Effect::Set { key, value } => {
                    change.project.steps[position].command.set(key, value)?
                }
                Effect::Add(text) => {
                    let end = change.add(session, change.project.end_of(last), &text.parse()?)?;
                    last = change.project.steps[end.saturating_sub(1)].id;
                }
                Effect::Prepare(text) => {
                    change.add(session, position, &text.parse()?)?;
                }
                // The page holds the source, so that is for it to do.
                Effect::Reread { .. } => {}
            }
        }
        Ok(change)
    }
}

/// A change by hand to the table as read.
#[derive(Serialize, Deserialize)]
pub struct MakeEdit(pub Edit);

impl Query for MakeEdit {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        change.project.edits.push(self.0);
        let data = session.workspace.replay(&change.project, 0)?.data;
        // Data typed from nothing gets its first fit as soon as it can bear one.
        if change.project.steps.is_empty() && data.table.row_count() > 2 {
            let fit = suggest::first_analysis(&data.table)
                .filter(|first| first.spec().role == Role::Model);
            change.show = fit.map(|fit| change.project.insert(0, fit));
        }
        Ok(change)
    }
}

/// An empty command with as much filled in as can be guessed.
#[derive(Serialize, Deserialize)]
pub struct Suggest {
    pub empty: Command,
    pub current: Option<StepId>,
}

impl Query for Suggest {
    type Answer = Command;

    fn answer(self, session: &mut Session) -> Result<Command> {
        let data = session.data(None)?;
        let current = self.current.and_then(|id| session.project.step(id));
        Ok(suggest::command(self.empty.spec(), &data.table, current.map(|step| &step.command)))
    }
}
