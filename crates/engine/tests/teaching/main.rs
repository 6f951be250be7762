//! The bootstrap, the shuffle test, the simulator and the Explore view.

mod explore;
mod resampling;
mod simulation;
#[path = "../support/mod.rs"]
mod support;

use residua_report::{Block, Report};
use support::refusal;

const CARS: &str = include_str!("../../../../examples/data/cars.csv");
const HILLS: &str = include_str!("../../../../examples/data/hills.csv");

/// An answer of R's, from `make.R`.
fn expected(key: &str) -> f64 {
    let mut lines = include_str!("expected.tsv").lines().filter_map(|line| line.split_once('\t'));
    lines.find(|line| line.0 == key).unwrap().1.parse().unwrap()
}

fn report(csv: &str, script: &str) -> Report {
    let report = support::report(csv, script);
    assert!(
        !report.blocks().any(|block| matches!(block, Block::Note(_))),
        "{script}: a part failed"
    );
    report
}

fn cell(report: &Report, table: &str, row: &str, column: &str) -> f64 {
    support::number(report, table, row, column).unwrap()
}

#[track_caller]
fn assert_near(got: f64, wanted: f64, within: f64) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}
