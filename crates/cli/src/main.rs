//! `residua`: the page's engine, from a terminal.

mod arguments;
mod input;
mod output;
mod start;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use residua_dialects::Dialect;
use residua_engine::language::{Kind, Role};
use residua_engine::{Extent, Output, Step, View, parse_script};
use residua_report::output::Entry;

use arguments::{Arguments, Run};
use start::Start;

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
    let start = Start::read(arguments)?;
    let script = start.script.clone();
    let point = |error: residua_engine::Error| error.pointing_into(&script);
    // Parsed first, so that a slip is refused before a large file is read.
    let mut statements = match arguments.dialect() {
        None => parse_script(&script).map_err(|error| point(error) + &dialect_hint(&script))?,
        Some(_) => Vec::new(),
    };
    let (mut workspace, mut project) = start.open(arguments)?;
    workspace.on_progress(terminal::progress());
    if let Some(dialect) = arguments.dialect() {
        let data = workspace.replay(&project, project.steps.len()).map_err(point)?.data;
        let translation = dialect.translate(&script, &data).map_err(point)?;
        translation.remarks.iter().for_each(|remark| eprintln!("note: {remark}"));
        statements = translation.statements;
    }
    if arguments.translate {
        return output::print(|out| {
            statements.iter().try_for_each(|each| writeln!(out, "{}", each.command))
        });
    }

    let mut entries: Vec<Entry> = Vec::new();
    let mut data_steps: Vec<String> = Vec::new();
    let extent = Extent::Written { charts: output::needs_charts(arguments) };
    let mut report = |step: &Step, result: &Output| {
        if step.role() == Role::Data {
            result.report.notes.iter().for_each(|note| eprintln!("note: {}", note.text));
            data_steps.push(step.command.to_string());
        } else {
            let report = result.render(extent, &View::from(&step.view));
            let (notes, data_steps) = (step.view.notes.clone(), std::mem::take(&mut data_steps));
            entries.push(Entry { report, notes, data_steps });
        }
    };
    for step in &project.steps {
        let result = workspace.run(&project, step.id);
        report(step, &*result.map_err(|error| format!("{}: {error}", step.command))?);
    }
    for statement in &statements {
        let spec = statement.command.spec();
        for field in spec.fields().filter(|field| matches!(field.kind, Kind::File)) {
            for name in statement.command.literals(field) {
                workspace.attach(name, input::table(name.as_ref(), &arguments.import.0)?);
            }
        }
        let end = project.steps.len();
        let added =
            workspace.add_statement(&mut project, end, statement, &script).map_err(point)?;
        project.steps[end..]
            .iter()
            .zip(added)
            .for_each(|(step, (_, result))| report(step, &result));
    }

    if let Some(path) = &arguments.save_data {
        let replay = workspace.replay(&project, project.steps.len()).map_err(point)?;
        output::save_data(&replay.data.table, path)?;
    }
    if let Some(folder) = &arguments.r_scripts {
        output::save_r_scripts(&mut workspace, &project, folder)?;
    }
    output::write(&entries, arguments)?;
    if let Some(model) = entries.iter().rfind(|entry| !entry.report.predictors.is_empty()) {
        terminal::ask_for_predictions(&model.report, &mut workspace, &project);
    }
    Ok(())
}

fn dialect_hint(script: &str) -> String {
    let name = Dialect::recognise(script, |_| false).map(Dialect::name);
    name.map_or(String::new(), |name| {
        format!("\nThis looks like {name} syntax. If it is, add --dialect {}.", name.to_lowercase())
    })
}
