//! Questions about another package's syntax. They need the data's column names.

use residua_dialects::{Dialect, Remark, Translation, line_of};
use residua_engine::Result;
use residua_report::Severity;
use serde::{Deserialize, Serialize};

use crate::changes::Change;
use crate::{Query, Session};

/// The dialect of some text; `None` for Residua's own commands.
#[derive(Serialize, Deserialize)]
pub struct Recognise(pub String);

impl Query for Recognise {
    type Answer = Option<Dialect>;

    fn answer(self, session: &mut Session) -> Result<Option<Dialect>> {
        let data = session.data(None)?;
        Ok(Dialect::recognise(&self.0, |name| data.table.named(name).is_some()))
    }
}

/// A script, and the question of what it becomes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Syntax {
    pub text: String,
    pub dialect: Dialect,
}

impl Syntax {
    fn translate(&self, session: &mut Session) -> Result<Translation> {
        self.dialect.translate(&self.text, &*session.data(None)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Translated {
    /// Each command, after the number of its line in the source.
    pub commands: Vec<(usize, String)>,
    pub remarks: Vec<Remark>,
}

impl Query for Syntax {
    type Answer = Translated;

    fn answer(self, session: &mut Session) -> Result<Translated> {
        let Translation { statements, remarks } = self.translate(session)?;
        let commands = statements
            .iter()
            .map(|each| (line_of(&self.text, each.span.start), each.command.to_string()));
        Ok(Translated { commands: commands.collect(), remarks })
    }
}

/// Adds what a script becomes to the end of the project.
#[derive(Serialize, Deserialize)]
pub struct RunSyntax(pub Syntax);

impl Query for RunSyntax {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let mut change = Change::of(session);
        for statement in self.0.translate(session)?.statements {
            let end = change.project.steps.len();
            change
                .add(session, end, &statement.command)
                .map_err(|error| statement.locate(error, &self.0.text))?;
        }
        // A loop of transformations would otherwise bury the results under routine notes.
        change.notes.retain(|note| note.severity == Severity::Warning);
        Ok(change)
    }
}
