//! Scripts of each dialect, run on a made-up table of 48 fields.

mod idams;
mod minitab;
mod properties;
mod spss;
mod statpac;

use residua_data::{ImportOptions, import};
use residua_dialects::Dialect;
use residua_engine::language::{Role, Statement};
use residua_engine::{Error, Extent, Project, View, Workspace, parse_script};
use residua_report::Report;

const FARM: &str = include_str!("farm.csv");

struct Session {
    workspace: Workspace,
    project: Project,
    reports: Vec<Report>,
    remarks: String,
}

impl Session {
    fn on(csv: &str) -> Self {
        let table = import("data.csv", csv.as_bytes(), &ImportOptions::default()).unwrap().table;
        Self {
            workspace: Workspace::new(table),
            project: Project::default(),
            reports: Vec::new(),
            remarks: String::new(),
        }
    }

    fn translate(&mut self, dialect: Dialect, script: &str) -> Result<Vec<Statement>, Error> {
        let data = self.workspace.replay(&self.project, self.project.steps.len())?.data;
        let translation = dialect.translate(script, &data)?;
        self.remarks.extend(translation.remarks.iter().map(|remark| format!("{remark}\n")));
        Ok(translation.statements)
    }

    /// `None` is Residua's own language.
    fn attempt(&mut self, dialect: Option<Dialect>, script: &str) -> Result<(), Error> {
        let statements =
            dialect.map_or_else(|| parse_script(script), |own| self.translate(own, script))?;
        for statement in statements {
            assert_eq!(statement.command.to_string().parse(), Ok(statement.command.clone()));
            let end = self.project.steps.len();
            for (_, output) in
                self.workspace.add_statement(&mut self.project, end, &statement, script)?
            {
                if statement.command.spec().role != Role::Data {
                    self.reports
                        .push(output.render(Extent::Written { charts: true }, &View::default()));
                }
            }
        }
        Ok(())
    }

    #[track_caller]
    fn run(mut self, dialect: impl Into<Option<Dialect>>, script: &str) -> Self {
        if let Err(error) = self.attempt(dialect.into(), script) {
            panic!("{}\n{}", error.pointing_into(script), self.project.script());
        }
        self
    }

    fn last(&self) -> &Report {
        self.reports.last().unwrap()
    }

    /// From the last analysis that has the table; `None` is a missing value.
    #[track_caller]
    fn value(&self, table: &str, row: &str, column: &str) -> Option<f64> {
        let found = self.reports.iter().rev().find_map(|report| report.table(table));
        let cell = found.and_then(|table| table.cell(row, column));
        cell.unwrap_or_else(|| panic!("no {table}[{row}].{column} in\n{}", self.project.script()))
            .number()
    }

    /// Compares with the lines of a file of answers that begin with `name`, to the decimals given there.
    #[track_caller]
    fn assert_gives(&self, answers: &str, name: &str) {
        let lines: Vec<Vec<&str>> =
            answers.lines().map(|line| line.split('\t').collect()).collect();
        assert!(lines.iter().any(|line| line[0] == name), "no answers for {name}");
        for line in lines.iter().filter(|line| line[0] == name) {
            let (found, printed) = (self.value(line[1], line[2], line[3]), line[4]);
            let decimals = printed.split_once('.').map_or(0, |(_, digits)| digits.len());
            let agrees = match (found, printed.parse::<f64>().ok()) {
                (Some(found), Some(wanted)) => {
                    (found - wanted).abs()
                        <= 0.51 * 0.1_f64.powi(decimals as i32) + 1e-10 * wanted.abs()
                }
                (found, wanted) => found == wanted,
            };
            assert!(agrees, "{line:?}: found {found:?} in\n{}", self.project.script());
        }
    }

    #[track_caller]
    fn assert_agrees_with_r(&self, name: &str) {
        self.assert_gives(include_str!("answers.tsv"), name);
    }
}

#[track_caller]
fn run(dialect: Dialect, script: &str) -> Session {
    Session::on(FARM).run(dialect, script)
}

/// Asserts that a script becomes exactly these commands, and that they run.
#[track_caller]
fn assert_becomes(dialect: Dialect, script: &str, commands: &str) -> Session {
    let session = run(dialect, script);
    let wanted: Vec<_> =
        parse_script(commands).unwrap().into_iter().map(|each| each.command).collect();
    let found: Vec<_> = session.project.steps.iter().map(|step| step.command.clone()).collect();
    assert_eq!(found, wanted, "from {script}");
    session
}

/// Asserts that each script is refused before it runs, at that line and with those words.
#[track_caller]
fn assert_refused(dialect: Dialect, cases: &[(&str, usize, &str)]) {
    for (script, line, words) in cases {
        let error = Session::on(FARM).translate(dialect, script).expect_err(script);
        let shown = error.pointing_into(script);
        assert!(
            shown.starts_with(&format!("line {line}: ")) && error.message.contains(words),
            "{script}\n{shown}"
        );
    }
}
