//! Questions of the Explore view.

use residua_engine::commands::teaching;
use residua_engine::explore::{self, Mode, Subject};
use residua_engine::{Error, Result, StepId};
use serde::{Deserialize, Serialize};

use crate::changes::Change;
use crate::{Query, Session};

/// The ways in which a result can be explored, and the keywords of the commands that resample it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Offers(pub StepId);

impl Query for Offers {
    type Answer = (Vec<Mode>, Vec<String>);

    fn answer(self, session: &mut Session) -> Result<Self::Answer> {
        let output = session.run(self.0)?;
        let keywords = teaching::suited_to(&output).map(|spec| spec.keyword.into()).collect();
        Ok((explore::modes(&output), keywords))
    }
}

/// The small copy of an analysis that the page explores.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SubjectOf(pub StepId);

impl Query for SubjectOf {
    type Answer = Subject;

    fn answer(self, session: &mut Session) -> Result<Subject> {
        let output = session.run(self.0)?;
        let step = session
            .project
            .step(self.0)
            .ok_or_else(|| Error::new("That analysis has been removed."))?;
        Subject::of(&step.command, &output)
    }
}

/// Writes an analysis's what-if points into the data.
#[derive(Serialize, Deserialize)]
pub struct Keep(pub StepId);

impl Query for Keep {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let project = explore::keep(&mut session.workspace, &session.project, self.0)?;
        Ok(Change { project, ..Change::of(session) })
    }
}
