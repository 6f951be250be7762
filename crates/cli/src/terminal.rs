//! What only a person at a terminal sees: progress, and the questions of `PR=Y`.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::rc::Rc;
use std::time::{Duration, Instant};

use residua_engine::commands::predict;
use residua_engine::language::Value;
use residua_engine::{Command, Progress, Project, Workspace};
use residua_report::Report;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

pub fn progress() -> Progress {
    let is_watched = io::stderr().is_terminal();
    let last = Cell::new(Instant::now());
    Rc::new(move |done| {
        if is_watched && last.get().elapsed() > PROGRESS_INTERVAL {
            last.set(Instant::now());
            // The cursor returns to the margin, so that the results overwrite this.
            eprint!("{:3.0}%\r", 100.0 * done);
        }
    })
}

/// Asks for the predictors of the script's last model until the answer is blank.
pub fn ask_for_predictions(model: &Report, workspace: &mut Workspace, project: &Project) {
    if !model.asks_for_prediction || !io::stdin().is_terminal() {
        return;
    }
    eprintln!("\nType values to predict from, or nothing to stop.");
    let answer = |name: &String| {
        eprint!("{name} = ");
        let line = io::stdin().lines().next()?.ok()?;
        (!line.trim().is_empty()).then(|| (name.clone(), line.trim().to_owned()))
    };
    while let Some(values) = model.predictors.iter().map(|input| answer(&input.name)).collect() {
        let command =
            Command::new(&predict::SPEC).with(&predict::VALUES, Value::Assignments(values));
        match workspace.add(&mut project.clone(), project.steps.len(), &command) {
            Ok(added) => {
                for report in added.iter().map(|(_, output)| &output.report) {
                    let notes = report.notes.iter().map(|note| &note.text);
                    report.summary.iter().chain(notes).for_each(|line| eprintln!("{line}"));
                }
            }
            Err(error) => eprintln!("{error}"),
        }
    }
}
