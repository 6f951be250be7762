//! Minitab's session commands.

mod columns;
mod commands;
mod functions;
mod lines;
mod regression;

use residua_engine::Result;

use crate::script::Script;
pub use lines::eat_prompt;

pub const COMMANDS: &[&str] = &[
    "REGRESS",
    "STEPWISE",
    "BREG",
    "INDICATOR",
    "TALLY",
    "TABLE",
    "DESCRIBE",
    "HISTOGRAM",
    "CORRELATION",
    "LET",
    "PRINT",
    "CDF",
    "PLOT",
    "WRITE",
    "NAME",
    "INFO",
    "RETRIEVE",
    "READ",
    "BRIEF",
    "ECHO",
    "NOECHO",
    "END",
    "STOP",
];

struct Minitab<'a> {
    script: Script<'a>,
    /// The worksheet: each column's number, and its name in the table.
    columns: Vec<(usize, String)>,
    /// The constants that have values, such as `K1`.
    constants: Vec<String>,
    /// Names that `NAME` has given to columns that are still empty, and to constants.
    reserved: Vec<(columns::Place, String)>,
}

pub fn translate(script: Script<'_>) -> Result<Script<'_>> {
    let commands = lines::split(script.source);
    let mut minitab = Minitab::new(script);
    for (mut words, mut subcommands) in commands {
        minitab.script.span = words.span().start..subcommands.last().unwrap_or(&words).span().end;
        let command = words.one_of(COMMANDS, "a Minitab command")?;
        let (own, subcommands) = (&mut words, subcommands.as_mut_slice());
        match command {
            "REGRESS" => minitab.regress(own, subcommands),
            "STEPWISE" => minitab.stepwise(own, subcommands),
            "BREG" => minitab.best_subsets(own, subcommands),
            "CDF" => minitab.cdf(own, subcommands),
            "STOP" => break,
            _ => minitab.plain(command, own, subcommands),
        }?;
        words.end()?;
        subcommands.iter().try_for_each(crate::words::Words::end)?;
    }
    Ok(minitab.script)
}
