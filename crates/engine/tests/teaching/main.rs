//! The bootstrap, the shuffle test, the simulator and the Explore view.

mod resampling;
mod simulation;

use std::rc::Rc;

use residua_data::{ImportOptions, Table, import};
use residua_engine::{Extent, Output, Project, Result, View, Workspace, parse_script};
use residua_report::{Block, Report};

const CARS: &str = include_str!("../../../../examples/data/cars.csv");
const HILLS: &str = include_str!("../../../../examples/data/hills.csv");

/// An answer of R's, from `make.R`.
fn expected(key: &str) -> f64 {
    let mut lines = include_str!("expected.tsv").lines().filter_map(|line| line.split_once('\t'));
    lines.find(|line| line.0 == key).unwrap().1.parse().unwrap()
}

fn table(csv: &str) -> Table {
    match csv {
        "" => Table::default(),
        _ => import("", csv.as_bytes(), &ImportOptions::default()).unwrap().table,
    }
}

fn try_run(csv: &str, script: &str) -> Result<Rc<Output>> {
    let (mut workspace, mut project, mut last) =
        (Workspace::new(table(csv)), Project::default(), None);
    for statement in parse_script(script)? {
        let end = project.steps.len();
        last = workspace.add(&mut project, end, &statement.command)?.pop();
    }
    Ok(last.unwrap().1)
}

fn refusal(csv: &str, script: &str) -> String {
    try_run(csv, script).err().unwrap_or_else(|| panic!("{script} was accepted")).message
}

fn report(csv: &str, script: &str) -> Report {
    let output = try_run(csv, script).unwrap_or_else(|error| panic!("{script}: {error}"));
    let report = output.render(Extent::Written { charts: true }, &View::default());
    assert!(
        !report.blocks().any(|block| matches!(block, Block::Note(_))),
        "{script}: a part failed"
    );
    report
}

fn cell(report: &Report, table: &str, row: &str, column: &str) -> f64 {
    report.table(table).unwrap().cell(row, column).unwrap().number().unwrap()
}

#[track_caller]
fn assert_near(got: f64, wanted: f64, within: f64) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}
