//! "Show in R": a script that reproduces an analysis.
//!
//! The script carries the data as the analysis saw them, after edits, computed columns and
//! filters, so it never depends on R reading the user's file the way Residua did.

mod linear;
mod models;
mod summaries;
mod syntax;
mod writer;

use std::any::Any;
use std::rc::Rc;

use residua_data::Table;

use crate::commands::predict;
use crate::{Error, Model, Output, Project, Result, Step, StepId, Workspace};
use writer::Writer;

pub struct RScript {
    /// Its file's name without the extension: `analysis-2`.
    pub name: String,
    pub code: String,
    /// Data too large to stand in the script, which reads them from a CSV file of the same name.
    pub data: Option<Table>,
}

/// How a script predicts for the one-row data frame `new`.
type Predict = Option<String>;

pub fn r_script(workspace: &mut Workspace, project: &Project, id: StepId) -> Result<RScript> {
    let output = workspace.run(project, id)?;
    let position = project.position(id).unwrap_or_default();
    let data = workspace.replay(project, position)?.data;
    let command = &data.standing.weighted(&project.steps[position].command);
    let mut r = Writer::new(command, data, &output);
    let prediction = match command.spec().keyword {
        "REGRESS" | "MODEL" => linear::regression(&mut r)?,
        "STEPWISE" => linear::stepwise(&mut r)?,
        "SUBSETS" => linear::subsets(&mut r)?,
        "COMPARE" => {
            let rivals = compared(
                &project.steps[..position],
                command.analyses(&crate::commands::compare::MODELS),
            );
            let outputs = rivals.map(|step| workspace.run(project, step.id));
            linear::comparison(&mut r, &outputs.collect::<Result<Vec<_>>>()?)?
        }
        "CURVES" | "NONLINEAR" => models::nonlinear(&mut r)?,
        "DEMING" => models::deming(&mut r)?,
        "LOGISTIC" => models::logistic(&mut r)?,
        "BOXCOX" => models::box_cox(&mut r)?,
        "RIDGE" => models::ridge(&mut r)?,
        "TWOSTAGE" => models::two_stage(&mut r)?,
        "PCA" => summaries::components(&mut r)?,
        "DESCRIBE" => summaries::describe(&mut r)?,
        "TALLY" | "CROSSTAB" => summaries::counts(&mut r)?,
        "CORRELATE" => summaries::correlate(&mut r)?,
        "ALPHA" => summaries::alpha(&mut r)?,
        keyword => return Err(unsupported(keyword)),
    };
    for Step { command, .. } in project.follow_ups(id) {
        match prediction.as_ref().filter(|_| command.spec().keyword == predict::SPEC.keyword) {
            Some(prediction) => {
                r.comment(&command.to_string());
                r.new_case(command.assignments(&predict::VALUES))?;
                r.line(prediction);
            }
            None => r.comment(&format!("Not reproduced here: {command}")),
        }
    }
    let number = project.steps[..=position].iter().filter(|step| step.is_analysis()).count();
    r.finish(format!("analysis-{number}"))
}

fn compared<'a>(earlier: &'a [Step], numbers: &'a [usize]) -> impl Iterator<Item = &'a Step> {
    let analyses = earlier.iter().filter(|step| step.is_analysis()).zip(1..);
    let chosen = analyses.filter(|(_, number)| numbers.is_empty() || numbers.contains(number));
    chosen.map(|(step, _)| step).filter(|step| step.role() == crate::language::Role::Model)
}

fn unsupported(what: &str) -> Error {
    Error::new(format!("Residua cannot write an R script for {what}."))
}

fn model_of<M: Model>(output: &Output) -> Option<Rc<M>> {
    (output.model.clone()? as Rc<dyn Any>).downcast().ok()
}
