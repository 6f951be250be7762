//! Choosing among the terms of a linear model: what `MODEL`, `STEPWISE`, `SUBSETS` and `VALIDATE`
//! share.
//!
//! [`Candidates`] are all the terms, from cases or from a correlation matrix. A [`Plan`] says how
//! blocks of them enter and leave, and [`Steps`] reports what it did.

mod candidates;
pub mod matrix_input;
pub mod options;
mod plan;
mod ranking;
mod steps;

pub use candidates::Candidates;
pub use plan::{Outcome, Plan};
pub use ranking::{Criterion, Ranked, Ranking};
pub use steps::Steps;

use residua_report::{Action, Note};

/// The warning that every chosen model carries.
pub fn optimism(candidates: &Candidates) -> Note {
    let note = Note::warning(
        "The terms were chosen from these same data, so the p-values, intervals and R² are optimistic.",
    );
    match candidates.frame() {
        Some(_) => {
            note.offering(Action::new("Test the choice on held-out cases").add_command("VALIDATE"))
        }
        None => note,
    }
}
