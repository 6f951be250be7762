//! Random analyses, with options in combination, against R's answers from `random_cases.R`.
//! `cargo xtask differential` runs this on as many new ones as it is asked for.

use residua_engine::{Extent, View};
use residua_report::Cell;

use crate::support::try_run;

#[test]
fn random_analyses_agree_with_r() {
    let fresh =
        std::env::var_os("RESIDUA_CASES").map(|path| std::fs::read_to_string(path).unwrap());
    let cases: Vec<&str> =
        fresh.as_deref().unwrap_or(include_str!("sample.tsv")).split("case\t").skip(1).collect();
    let disagreements: Vec<String> = cases.iter().filter_map(|case| disagreement(case)).collect();
    let values: usize = cases.iter().map(|case| case.matches("\nwant\t").count()).sum();
    println!(
        "{} analyses, {values} values, {} analyses disagree",
        cases.len(),
        disagreements.len()
    );
    assert!(values > 0 && disagreements.is_empty(), "{}", disagreements.join("\n"));
}

pub fn disagreement(case: &str) -> Option<String> {
    let part = |tag: &'static str| case.lines().filter_map(move |line| line.strip_prefix(tag));
    let [csv, script] = ["data\t", "run\t"].map(|tag| part(tag).collect::<Vec<_>>().join("\n"));
    let describe = |fault: String| {
        format!("seed {}: {}: {fault}", case.lines().next().unwrap(), script.replace('\n', " / "))
    };
    let report = match try_run(&csv, &script) {
        Ok(output) => output.render(Extent::Written { charts: false }, &View::default()),
        Err(error) => return Some(describe(error.message)),
    };
    let fault = |line: &str| {
        let [table, row, column, expected, tolerance] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let cell = report.table(table).and_then(|table| table.cell(row, column));
        let agrees = match (&cell, expected.parse::<f64>().ok().filter(|value| value.is_finite())) {
            (Some(Cell::Missing), None) => true,
            (Some(Cell::Flag(flag)), Some(expected)) => f64::from(*flag) == expected,
            (Some(Cell::Number(value)), Some(expected)) => {
                (value - expected).abs() <= tolerance.parse().unwrap()
            }
            _ => false,
        };
        (!agrees).then(|| format!("{table}[{row}].{column} is {cell:?}, and R has {expected}"))
    };
    part("want\t").find_map(fault).map(describe)
}
