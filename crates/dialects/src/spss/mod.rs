//! SPSS syntax.

mod commands;
mod dictionary;
mod functions;
mod lists;
mod missing;
mod procedures;
mod regression;
mod repeat;
mod saving;
mod transform;
mod values;

use residua_engine::Result;
use residua_report::Expr;

use crate::script::Script;
use crate::words::Words;
use missing::MissingValues;

/// Where two commands share a short form, the first has it.
pub const COMMANDS: &[&str] = &[
    "REGRESSION",
    "FREQUENCIES",
    "DESCRIPTIVES",
    "CORRELATIONS",
    "PEARSON CORRELATIONS",
    "LIST",
    "WRITE FORMATS",
    "WRITE",
    "EXECUTE",
    "COMPUTE",
    "IF",
    "RECODE",
    "DO REPEAT",
    "END REPEAT",
    "DO IF",
    "ELSE IF",
    "ELSE",
    "END IF",
    "SELECT IF",
    "TEMPORARY",
    "FILTER",
    "USE ALL",
    "WEIGHT",
    "MISSING VALUES",
    "STRING",
    "NUMERIC",
    "VARIABLE LABELS",
    "VALUE LABELS",
    "ADD VALUE LABELS",
    "VARIABLE LEVEL",
    "FORMATS",
    "PRINT FORMATS",
    "TITLE",
    "SUBTITLE",
    "GET",
    "DATASET ACTIVATE",
    "DATASET NAME",
    "COMMENT",
    "FINISH",
];

/// The state that SPSS carries from one command to the next.
struct Spss<'a> {
    script: Script<'a>,
    missing: MissingValues,
    /// How often the data have been read. Transformations wait for the next reading.
    pass: usize,
    /// The open `DO IF` structures, each with the conditions of its branches so far.
    branches: Vec<Vec<Expr>>,
    /// After `TEMPORARY`: the selections that hold for the next procedure only.
    temporary: Option<Vec<Expr>>,
    /// The variable of `FILTER BY`, and whether it has changed since the filter was set.
    filter: Option<(String, bool)>,
    weight: Option<String>,
    has_selection: bool,
    /// The variables that `LAG` has read in this pass.
    lagged: Vec<String>,
    /// Whether `$CASENUM` has been read in this pass.
    has_counted: bool,
    title: String,
    dataset: Option<String>,
}

pub fn translate(script: Script<'_>) -> Result<Script<'_>> {
    let first = Spss::new(script.clone(), MissingValues::default()).run()?;
    match first.missing.foreseen() {
        Some(missing) => Ok(Spss::new(script, missing).run()?.script),
        None => Ok(first.script),
    }
}

impl<'a> Spss<'a> {
    fn new(script: Script<'a>, missing: MissingValues) -> Self {
        let standing = &script.data.standing;
        Self {
            weight: standing.weight.clone(),
            has_selection: standing.selection.is_some(),
            script,
            missing,
            pass: 0,
            branches: Vec::new(),
            temporary: None,
            filter: None,
            lagged: Vec::new(),
            has_counted: false,
            title: String::new(),
            dataset: None,
        }
    }

    fn run(mut self) -> Result<Self> {
        let mut commands = commands::split(&mut self.script).into_iter();
        while let Some(mut words) = commands.next() {
            match self.begin(&mut words)? {
                "FINISH" => break,
                "DO REPEAT" => self.repeat(&mut words, &mut commands)?,
                command => self.command(command, &mut words)?,
            }
        }
        if !self.branches.is_empty() {
            return Err(self.script.error("A DO IF above has no END IF."));
        }
        self.apply_every_declaration()?;
        self.refresh_filter()?;
        Ok(self)
    }

    /// Reads the name of a command.
    fn begin(&mut self, words: &mut Words) -> Result<&'static str> {
        self.script.span = words.span();
        words.keyword(COMMANDS).ok_or_else(|| commands::unsupported(words))
    }

    fn command(&mut self, command: &str, words: &mut Words) -> Result<()> {
        let is_lasting =
            ["COMPUTE", "IF", "RECODE", "FILTER", "USE ALL", "WEIGHT", "MISSING VALUES"];
        if self.temporary.is_some() && is_lasting.contains(&command) {
            return Err(self
                .script
                .error(format!("{command} is not supported after TEMPORARY; only SELECT IF is.")));
        }
        match command {
            "REGRESSION" => self.regression(words),
            "FREQUENCIES" => self.frequencies(words),
            "DESCRIPTIVES" => self.descriptives(words),
            "CORRELATIONS" | "PEARSON CORRELATIONS" => self.correlations(words),
            "LIST" => self.list(words),
            "WRITE" => self.write(words),
            "EXECUTE" => self.procedure(&[], Vec::new(), |_| Ok(())),
            "COMPUTE" => self.assignment(words, None),
            "IF" => self.conditional(words),
            "RECODE" => self.recode(words),
            "DO IF" | "ELSE IF" | "ELSE" | "END IF" => self.branch(command, words),
            "SELECT IF" => self.select(words),
            "TEMPORARY" => {
                self.temporary.get_or_insert_default();
                Ok(())
            }
            "FILTER" => self.filter(words),
            "USE ALL" => self.filter_off(),
            "WEIGHT" => self.weight(words),
            "MISSING VALUES" => self.declare_missing(words),
            "STRING" | "NUMERIC" => self.declare(command, words),
            "VARIABLE LABELS" => self.variable_labels(words),
            "VALUE LABELS" | "ADD VALUE LABELS" => self.value_labels(words),
            "FORMATS" | "PRINT FORMATS" | "WRITE FORMATS" | "VARIABLE LEVEL" => {
                self.display(command, words)
            }
            "TITLE" | "SUBTITLE" => self.title(command, words),
            "GET" => self.get(words),
            "DATASET ACTIVATE" | "DATASET NAME" => self.dataset(words),
            _ => Err(self.script.error(format!("{command} is out of place here."))),
        }?;
        words.end()
    }

    /// A reading of the data: `write` adds the analyses of `names`, on the rows that meet `conditions`.
    fn procedure(
        &mut self,
        names: &[String],
        conditions: Vec<Expr>,
        write: impl FnOnce(&mut Script<'a>) -> Result<()>,
    ) -> Result<()> {
        if !self.branches.is_empty() {
            return Err(self
                .script
                .error("A procedure cannot stand inside DO IF. Put END IF before it."));
        }
        let mut conditions = [self.temporary.take().unwrap_or_default(), conditions].concat();
        if names.is_empty() {
            conditions.clear();
        } else {
            self.apply_declarations(&[names, self.weight.as_slice()].concat())?;
            self.refresh_filter()?;
        }
        self.script.filtered(conditions, write)?;
        self.pass += 1;
        self.lagged.clear();
        self.has_counted = false;
        Ok(())
    }
}
