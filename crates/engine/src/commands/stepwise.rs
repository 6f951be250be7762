//! `STEPWISE`: chooses terms one step at a time, and reports the chosen model in full.

use crate::fields::{RESPONSE, TERMS};
use crate::language::{Field, Menu, Role, Spec};
use crate::linear::options::*;
use crate::selection::{Steps, options};
use crate::{Context, Output, Result};

pub const CANDIDATES: Field = Field { label: "Candidates", ..TERMS };

pub static SPEC: Spec = Spec {
    keyword: "STEPWISE",
    aliases: &["ST"],
    title: "Stepwise selection",
    summary: "Enters and removes terms one at a time, by p or by F, and reports the model that results.",
    example: "STEPWISE dist ~ speed + speed^2 + sqrt(speed)",
    role: Role::Model,
    menu: Menu::Regression,
    slots: &[RESPONSE, CANDIDATES],
    options: &[
        options::STEPWISE,
        FITTING,
        INTERVAL_GROUP,
        OUTLIERS,
        WEIGHTS,
        TABLES,
        CUTOFFS,
        SAVING,
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let steps = Steps::run(context)?;
    let chosen: Vec<&[usize]> =
        steps.outcomes.last().map(|outcome| &outcome.terms[..]).into_iter().collect();
    let mut output =
        steps.candidates.report(context, &chosen, |output, _| steps.add_sections(output))?;
    steps.add_notes(&mut output);
    Ok(output)
}
