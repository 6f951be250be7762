//! `residua`: the page's engine, from a terminal.

mod arguments;
mod input;
mod output;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use residua_engine::language::{Kind, Role};
use residua_engine::{Extent, Project, View, Workspace, parse_script};
use residua_report::output::Entry;

use arguments::{Arguments, Run};

/// A refusal, ready to print.
type Result<T> = std::result::Result<T, String>;

fn main() -> ExitCode {
    let outcome = match Arguments::parse() {
        Arguments::Run(arguments) => run(&arguments),
        Arguments::Reference => {
            output::print(|out| out.write_all(residua_engine::reference::markdown().as_bytes()))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Run) -> Result<()> {
    let script = input::script(arguments)?;
    let point = |error: residua_engine::Error| error.pointing_into(&script);
    // Parsed first, so that a slip is refused before a large file is read.
    let statements = parse_script(&script).map_err(point)?;
    let mut workspace = Workspace::new(input::data(arguments)?);
    workspace.on_progress(terminal::progress());

    let mut project = Project::default();
    let mut entries: Vec<Entry> = Vec::new();
    let extent = Extent::Written { charts: output::needs_charts(arguments) };
    for statement in &statements {
        let spec = statement.command.spec();
        for field in spec.fields().filter(|field| matches!(field.kind, Kind::File)) {
            for name in statement.command.literals(field) {
                workspace.attach(name, input::table(name.as_ref(), &arguments.import.0)?);
            }
        }
        let end = project.steps.len();
        for (_, result) in
            workspace.add_statement(&mut project, end, statement, &script).map_err(point)?
        {
            if spec.role == Role::Data {
                result.report.notes.iter().for_each(|note| eprintln!("note: {}", note.text));
            } else {
                entries.push(result.render(extent, &View::default()).into());
            }
        }
    }

    if let Some(path) = &arguments.save_data {
        let replay = workspace.replay(&project, project.steps.len()).map_err(point)?;
        output::save_data(&replay.data.table, path)?;
    }
    output::write(&entries, arguments)?;
    if let Some(model) = entries.iter().rfind(|entry| !entry.report.predictors.is_empty()) {
        terminal::ask_for_predictions(&model.report, &mut workspace, &project);
    }
    Ok(())
}
