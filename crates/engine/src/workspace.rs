//! Replays a project on a table, computing only what is asked for and has changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use residua_data::{Edit, Table};

use crate::context::Earlier;
use crate::language::{Command, Kind, Role, Statement};
use crate::{
    Context, Dataset, Error, Output, Progress, Project, Result, Step, StepId, catalogue, fields,
    resolve,
};

/// Finished analyses are kept while their rows add up to no more than this, so that switching
/// between small ones is instant and large ones do not pile up.
const CACHED_ROWS: usize = 3_000_000;

/// What carries out a command.
pub type Runner = fn(&Context<'_>) -> Result<Output>;

pub struct Workspace {
    runner: Runner,
    source: Table,
    files: BTreeMap<String, Table>,
    /// The edits last applied, and what they gave.
    edited: (Vec<Edit>, Rc<Dataset>),
    /// The most recently used is last.
    cache: Vec<Cached>,
    progress: Progress,
}

struct Cached {
    id: StepId,
    inputs: Inputs,
    result: Result<Rc<Output>>,
}

/// Everything that a step's result depends on.
#[derive(PartialEq)]
struct Inputs {
    own: Earlier,
    followed: Option<Earlier>,
    earlier: Vec<Earlier>,
    preparation: Vec<Earlier>,
}

/// The data at a place in the script, or as far as they could be replayed.
pub struct Replay {
    pub data: Rc<Dataset>,
    /// The data command that failed. Nothing after it is run, since it would run on the wrong data.
    pub failure: Option<(StepId, Error)>,
    /// The data that each step so far was given.
    seen: Vec<Rc<Dataset>>,
}

impl Workspace {
    pub fn new(source: Table) -> Self {
        Self::running(source, catalogue::run)
    }

    /// With a runner that knows only some commands, a program can leave out the code of the others.
    pub fn running(source: Table, runner: Runner) -> Self {
        let edited = (Vec::new(), Rc::new(Dataset::new(source.clone())));
        Self {
            runner,
            source,
            files: BTreeMap::new(),
            edited,
            cache: Vec::new(),
            progress: Rc::new(|_| {}),
        }
    }

    /// The table as it was read.
    pub fn source(&self) -> &Table {
        &self.source
    }

    /// The second data files, by name.
    pub fn files(&self) -> &BTreeMap<String, Table> {
        &self.files
    }

    pub fn on_progress(&mut self, progress: Progress) {
        self.progress = progress;
    }

    /// Makes a second table available to the commands that name a file.
    pub fn attach(&mut self, name: &str, table: Table) {
        self.files.insert(name.into(), table);
        self.forget();
    }

    /// Drops every cached result.
    pub fn forget(&mut self) {
        self.cache.clear();
    }

    /// The data that a step at `position` sees; `steps.len()` gives the data after the whole script.
    pub fn replay(&mut self, project: &Project, position: usize) -> Result<Replay> {
        self.cache.retain(|cached| project.position(cached.id).is_some());
        let mut replay =
            Replay { data: self.apply_edits(&project.edits)?, failure: None, seen: Vec::new() };
        for step in project.steps.iter().take(position) {
            replay.seen.push(replay.data.clone());
            if !step.changes_data() {
                continue;
            }
            match self.run_last(project, &replay.seen) {
                Ok(output) => replay.data = output.data.clone().unwrap_or(replay.data),
                Err(error) if step.role() == Role::Data => {
                    replay.failure = Some((step.id, error));
                    break;
                }
                // Its saved columns are absent, and a step that uses one will say so.
                Err(_) => {}
            }
        }
        Ok(replay)
    }

    pub fn run(&mut self, project: &Project, id: StepId) -> Result<Rc<Output>> {
        let position =
            project.position(id).ok_or_else(|| Error::new("That analysis has been removed."))?;
        let mut replay = self.replay_whole(project, position)?;
        replay.seen.push(replay.data);
        self.run_last(project, &replay.seen)
    }

    /// Spells out a command's names, inserts it at `position` and runs it. A command with lists of
    /// variables becomes several steps. If any fails, the project is left as it was.
    pub fn add(
        &mut self,
        project: &mut Project,
        position: usize,
        command: &Command,
    ) -> Result<Vec<(StepId, Rc<Output>)>> {
        let data = self.replay_whole(project, position)?.data;
        let mut changed = project.clone();
        let mut added = Vec::new();
        for (offset, command) in resolve::spell_out(command, &data)?.into_iter().enumerate() {
            let id = changed.insert(position + offset, command);
            added.push((id, self.run(&changed, id)?));
        }
        *project = changed;
        Ok(added)
    }

    /// [`Self::add`] for a command of `script`, with any error pointing into that text.
    pub fn add_statement(
        &mut self,
        project: &mut Project,
        position: usize,
        statement: &Statement,
        script: &str,
    ) -> Result<Vec<(StepId, Rc<Output>)>> {
        self.add(project, position, &statement.command)
            .map_err(|error| statement.locate(error, script))
    }

    fn replay_whole(&mut self, project: &Project, position: usize) -> Result<Replay> {
        let replay = self.replay(project, position)?;
        match replay.failure.as_ref().and_then(|(id, error)| Some((project.step(*id)?, error))) {
            Some((step, error)) => {
                Err(Error::new(format!("An earlier step, {}, failed. {error}", step.command)))
            }
            None => Ok(replay),
        }
    }

    fn apply_edits(&mut self, edits: &[Edit]) -> Result<Rc<Dataset>> {
        let (applied, data) = &self.edited;
        if applied != edits {
            let (mut table, pending) = match edits.strip_prefix(applied.as_slice()) {
                Some(newer) => (data.table.clone(), newer),
                None => (self.source.clone(), edits),
            };
            pending
                .iter()
                .try_for_each(|edit| table.apply(edit))
                .map_err(|error| Error::new(error.to_string()))?;
            self.edited = (edits.to_vec(), Rc::new(Dataset::new(table)));
            self.forget();
        }
        Ok(self.edited.1.clone())
    }

    /// Runs the last of the steps whose data are in `seen`.
    fn run_last(&mut self, project: &Project, seen: &[Rc<Dataset>]) -> Result<Rc<Output>> {
        let position = seen.len() - 1;
        let step = &project.steps[position];
        let describe = |at: usize| Earlier {
            number: project.steps[..=at].iter().filter(|step| step.is_analysis()).count(),
            command: seen[at].standing.weighted(&project.steps[at].command),
            data: seen[at].clone(),
        };
        let model = project.followed(position).filter(|_| step.role() == Role::FollowUp);
        let has =
            |test: fn(Kind) -> bool| step.command.spec().fields().any(|field| test(field.kind));
        let before = |is_needed: bool, test: fn(&Step) -> bool| {
            (0..position)
                .filter(|&at| is_needed && test(&project.steps[at]))
                .map(describe)
                .collect()
        };
        let inputs = Inputs {
            own: Earlier { number: 0, ..describe(position) },
            followed: model.map(describe),
            earlier: before(has(|kind| matches!(kind, Kind::Analyses)), Step::is_analysis),
            preparation: before(has(|kind| matches!(kind, Kind::File)), |step| {
                step.role() == Role::Data
            }),
        };
        let previous = self
            .cache
            .iter()
            .position(|cached| cached.id == step.id)
            .map(|at| self.cache.remove(at));
        let cached = match previous.filter(|cached| cached.inputs == inputs) {
            Some(cached) => cached,
            None => {
                let followed = model.map(|at| self.run_last(project, &seen[..=at])).transpose()?;
                Cached { id: step.id, result: self.compute(&inputs, followed.as_deref()), inputs }
            }
        };
        let result = cached.result.clone();
        self.cache.push(cached);
        self.trim_cache();
        result
    }

    fn compute(&self, inputs: &Inputs, followed: Option<&Output>) -> Result<Rc<Output>> {
        let Earlier { command, data, .. } = &inputs.own;
        command.check_complete()?;
        data.standing.check_weight(command)?;
        let mut output = (self.runner)(&Context {
            command,
            data,
            followed: inputs.followed.as_ref().zip(followed),
            earlier: &inputs.earlier,
            preparation: &inputs.preparation,
            files: &self.files,
            progress: &self.progress,
        })?;
        let report = &mut output.report;
        report.command = command.to_string();
        if report.method.is_empty() {
            report.method = command.spec().title.into();
        }
        if let Some(title) = &data.standing.title {
            report.method += &format!(" · {title}");
        }
        if let Some(model) = &output.model {
            report.predictors =
                model.inputs().iter().map(crate::commands::predict::input).collect();
            crate::precision::choose_digits(&mut report.equations, model.inputs());
            report.asks_for_prediction = command.flag(&fields::ASK_PREDICTION);
        }
        Ok(Rc::new(output))
    }

    /// Results that change the data always stay, or every later step would be computed again.
    fn trim_cache(&mut self) {
        let is_spare =
            |cached: &Cached| cached.result.as_ref().is_ok_and(|output| output.data.is_none());
        let room = (CACHED_ROWS / self.source.row_count().max(1)).max(2);
        let mut excess =
            self.cache.iter().filter(|cached| is_spare(cached)).count().saturating_sub(room);
        self.cache.retain(|cached| {
            let is_dropped = excess > 0 && is_spare(cached);
            excess -= usize::from(is_dropped);
            !is_dropped
        });
    }
}
