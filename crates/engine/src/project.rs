//! The user's work: edits to the table as read, and a script that is replayed after them.

use std::collections::BTreeMap;

use residua_chart::Overrides;
use residua_data::Edit;
use serde::{Deserialize, Serialize};

use crate::language::{Command, Kind, Role, Value};

/// Stays with a step while others come and go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StepId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub id: StepId,
    pub command: Command,
    pub view: StepView,
}

/// What the user has chosen about a result, beyond its command. It changes no number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepView {
    /// The view chosen for each figure, by the figure's key.
    pub figures: BTreeMap<String, usize>,
    /// Edited titles and axes, by [`Figure::edits_key`](residua_report::Figure::edits_key).
    pub charts: BTreeMap<String, Overrides>,
    /// The user's own words on the result.
    pub notes: String,
    pub explore: crate::explore::Exploration,
}

impl Step {
    pub fn role(&self) -> Role {
        self.command.spec().role
    }

    /// Whether the steps after it see other data than it was given.
    pub fn changes_data(&self) -> bool {
        self.role() == Role::Data || self.command.flag(&crate::fields::SAVE)
    }

    /// Whether it has a place of its own in the list of analyses.
    pub fn is_analysis(&self) -> bool {
        matches!(self.role(), Role::Summary | Role::Model)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub edits: Vec<Edit>,
    pub steps: Vec<Step>,
    /// A title, if the project is a lesson: its notes are then shown step by step.
    pub lesson: String,
}

impl Project {
    /// A project of commands that have not been tried on any data.
    pub fn of(commands: impl IntoIterator<Item = Command>) -> Self {
        let step = |(id, command)| Step { id: StepId(id), command, view: StepView::default() };
        Self { steps: (1..).zip(commands).map(step).collect(), ..Self::default() }
    }

    pub fn position(&self, id: StepId) -> Option<usize> {
        self.steps.iter().position(|step| step.id == id)
    }

    pub fn step(&self, id: StepId) -> Option<&Step> {
        self.steps.iter().find(|step| step.id == id)
    }

    pub fn step_mut(&mut self, id: StepId) -> Option<&mut Step> {
        self.steps.iter_mut().find(|step| step.id == id)
    }

    /// The analyses in order; commands number them from 1.
    pub fn analyses(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.is_analysis())
    }

    /// The position of the model that a follow-up at `position` belongs to.
    pub fn followed(&self, position: usize) -> Option<usize> {
        self.steps[..position].iter().rposition(|step| step.role() == Role::Model)
    }

    pub fn follow_ups(&self, id: StepId) -> impl Iterator<Item = &Step> {
        let model = self.position(id).filter(|&at| self.steps[at].role() == Role::Model);
        let later = &self.steps[model.map_or(self.steps.len(), |at| at + 1)..];
        later
            .iter()
            .take_while(|step| step.role() != Role::Model)
            .filter(|step| step.role() == Role::FollowUp)
    }

    pub fn data_steps_after(&self, id: StepId) -> impl Iterator<Item = &Step> {
        let later = self.steps.iter().skip_while(move |step| step.id != id).skip(1);
        later.filter(|step| step.changes_data())
    }

    /// The position after an analysis and its follow-ups.
    pub fn end_of(&self, id: StepId) -> usize {
        let last = self.follow_ups(id).last().map_or(id, |step| step.id);
        self.position(last).map_or(self.steps.len(), |at| at + 1)
    }

    pub fn insert(&mut self, position: usize, command: Command) -> StepId {
        let id =
            StepId(self.steps.iter().map(|step| step.id.0.saturating_add(1)).max().unwrap_or(1));
        self.rearrange(
            |steps| steps.insert(position, Step { id, command, view: StepView::default() }),
            id,
        );
        id
    }

    /// Removes a step and its follow-ups.
    pub fn remove(&mut self, id: StepId) {
        let gone: Vec<StepId> = self.follow_ups(id).map(|step| step.id).chain([id]).collect();
        self.rearrange(|steps| steps.retain(|step| !gone.contains(&step.id)), id);
    }

    /// Moves an analysis and its follow-ups after every other step.
    pub fn move_to_end(&mut self, id: StepId) {
        let moved: Vec<StepId> = self.follow_ups(id).map(|step| step.id).chain([id]).collect();
        self.rearrange(|steps| steps.sort_by_key(|step| moved.contains(&step.id)), id);
    }

    /// The commands, one a line.
    pub fn script(&self) -> String {
        self.steps.iter().map(|step| format!("{}\n", step.command)).collect()
    }

    /// Changes the steps, keeping each reference to an analysis by number on the same analysis.
    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Step>), changed: StepId) {
        let before: Vec<StepId> = self.analyses().map(|step| step.id).collect();
        change(&mut self.steps);
        let after: Vec<StepId> = self.analyses().map(|step| step.id).collect();
        let renumber = |number: &usize| {
            let id = before.get(number - 1)?;
            after.iter().position(|other| other == id).map(|index| index + 1)
        };
        for step in self.steps.iter_mut().filter(|step| step.id != changed) {
            for field in step.command.spec().fields().filter(|f| matches!(f.kind, Kind::Analyses)) {
                let numbers = step.command.analyses(field).iter().filter_map(renumber).collect();
                step.command.put(field, Some(Value::Analyses(numbers)));
            }
        }
    }
}
