//! The options of selection.

use residua_core::selection::Thresholds;

use crate::language::{Bounds, Choice, Command, Field, Group, Kind, Method};
use crate::{Error, Result};

const P_LIMIT: Kind = Kind::Number(Bounds::from_to(0.0, 1.0));
const F_LIMIT: Kind = Kind::Number(Bounds::from_to(0.0, f64::INFINITY));

pub const METHOD: Field = Field::option("METHOD", "Method", Kind::Choice(&[
    Choice::new("STEPWISE", "stepwise"),
    Choice::new("FORWARD", "forward"),
    Choice::new("BACKWARD", "backward"),
    Choice::new("DESCENDING", "backward, with re-entry"),
]))
.default("STEPWISE")
.help("Stepwise and forward start from no terms, the others from all. Forward never removes a term, and backward never enters one.");
pub const P_ENTER: Field = Field::option("PIN", "p to enter", P_LIMIT)
    .default("0.05")
    .help("The strongest term outside the model enters if its p is below this.");
pub const P_REMOVE: Field = Field::option("POUT", "p to remove", P_LIMIT)
    .default("0.1")
    .help("The weakest term in the model leaves if its p is above this.");
pub const F_ENTER: Field = Field::option("FE", "F to enter", F_LIMIT)
    .help("Selects by F in place of p. If only one F is given, it serves for both.");
pub const F_REMOVE: Field = Field::option("FR", "F to remove", F_LIMIT)
    .help("The weakest term in the model leaves if its F is below this.");
pub const FORCED: Field =
    Field::option("FO", "Force the first terms", Kind::Number(Bounds::whole(0, 9999)))
        .default("0")
        .help("So many terms, from the start of the list, are in every model.");
pub const STEP_SUMMARY: Field = Field::switch("ST", "Summary of the steps").default("Y");
pub const EACH_STEP: Field = Field::switch("PS", "Each step in full")
    .help("The fit, the coefficients and the excluded terms after every step.");

pub const STEPWISE: Group = Group {
    title: "Selection",
    open: true,
    fields: &[METHOD, P_ENTER, P_REMOVE, F_ENTER, F_REMOVE, FORCED, STEP_SUMMARY, EACH_STEP],
};
pub const STEPWISE_BLOCKS: Group = Group {
    title: "Stepwise blocks",
    open: false,
    fields: &[P_ENTER, P_REMOVE, F_ENTER, F_REMOVE, STEP_SUMMARY, EACH_STEP],
};

pub const BEST: Field =
    Field::option("BEST", "Subsets of each size", Kind::Number(Bounds::whole(1, 100))).default("2");
pub const LARGEST: Field = Field::option("SIZE", "Most terms", Kind::Number(Bounds::whole(1, 64)))
    .help("Looks only at subsets of up to so many terms.");
pub const CRITERION: Field = Field::option("BY", "Choose by", Kind::Choice(&[
    Choice::new("BIC", "lowest BIC"),
    Choice::new("CP", "lowest Cp"),
    Choice::new("ADJ_R2", "highest adjusted R²"),
    Choice::new("F", "highest F"),
]))
.default("BIC")
.help("Which subset is marked, and used for predictions. Adjusted R² favours larger models, and F smaller ones.");

/// The command's limits, which must not let a term leave as soon as it has entered.
pub fn thresholds(command: &Command, methods: &[Method]) -> Result<Thresholds> {
    let (enter, remove) = (command.optional_number(&F_ENTER), command.optional_number(&F_REMOVE));
    if let Some((enter, remove)) = enter.or(remove).zip(remove.or(enter)) {
        if let Some(other) = [P_ENTER, P_REMOVE].iter().find(|field| command.has(field)) {
            return Err(Error::about(
                other.key,
                "Select by p (PIN and POUT) or by F (FE and FR), not by both.",
            ));
        }
        if remove > enter {
            let message = format!(
                "FR={remove} is above FE={enter}, so a term could enter and leave for ever. Make FR no larger than FE."
            );
            return Err(Error::about(F_REMOVE.key, message));
        }
        return Ok(Thresholds::F { enter, remove });
    }
    let (enter, remove) = (command.number(&P_ENTER), command.number(&P_REMOVE));
    // A default that the method never consults cannot be in conflict.
    let is_idle =
        |field, method| !command.has(field) && methods.iter().all(|other| *other == method);
    if enter > remove
        && !is_idle(&P_REMOVE, Method::Forward)
        && !is_idle(&P_ENTER, Method::Backward)
    {
        let message = format!(
            "PIN={enter} is above POUT={remove}, so a term could enter and leave for ever. Make PIN no larger than POUT."
        );
        return Err(Error::about(
            if command.has(&P_ENTER) { P_ENTER.key } else { P_REMOVE.key },
            message,
        ));
    }
    Ok(Thresholds::P { enter, remove })
}
