//! Runs scripts as the command-line program does.

// Each test program uses its own part of this.
#![allow(dead_code)]

use std::rc::Rc;

use residua_data::{ImportOptions, Table, import};
use residua_engine::{
    Command, Extent, Output, Project, Result, View, Workspace, examples, parse_script,
};
use residua_report::Report;

pub fn table(csv: &str) -> Table {
    import("", csv.as_bytes(), &ImportOptions::default()).unwrap().table
}

pub fn example(id: &str) -> &'static str {
    examples::EXAMPLES.iter().find(|example| example.id == id).unwrap().csv
}

/// Adds a script to a project, and gives the output of its last command.
pub fn extend(
    workspace: &mut Workspace,
    project: &mut Project,
    script: &str,
) -> Result<Rc<Output>> {
    let mut last = None;
    for statement in parse_script(script)? {
        assert_eq!(statement.command.to_string().parse::<Command>()?, statement.command);
        let end = project.steps.len();
        last = workspace.add_statement(project, end, &statement, script)?.pop();
    }
    Ok(last.unwrap().1)
}

pub fn try_run(csv: &str, script: &str) -> Result<Rc<Output>> {
    extend(&mut Workspace::new(table(csv)), &mut Project::default(), script)
}

pub fn written(output: &Output) -> Report {
    output.render(Extent::Written { charts: true }, &View::default())
}

pub fn report(csv: &str, script: &str) -> Report {
    written(&try_run(csv, script).unwrap_or_else(|error| panic!("{script}: {error}")))
}

pub fn refusal(csv: &str, script: &str) -> String {
    try_run(csv, script).err().unwrap_or_else(|| panic!("{script} ran")).message
}

/// `None` for an undefined value; a cell that is not there fails the test.
pub fn number(report: &Report, table: &str, row: &str, column: &str) -> Option<f64> {
    let cell = report.table(table).and_then(|table| table.cell(row, column));
    cell.unwrap_or_else(|| panic!("{}: no {table}[{row}].{column}", report.command)).number()
}

pub fn notes(report: &Report) -> String {
    report.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join(" ")
}
