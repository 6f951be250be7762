//! What a reader must be told about how a linear model was fitted.

use residua_report::{Action, Note, significant};

use super::options::{OUTLIER_ACTION, OUTLIER_CUTOFF};
use super::{Errors, Estimates, Linear};
use crate::design::INTERCEPT;
use crate::words::{count, grouped, list};

/// With fewer clusters than this, clustered errors tend to be too small.
const FEW_CLUSTERS: usize = 20;
const MOST_NAMED: usize = 8;

pub fn of_estimates(estimates: &Estimates) -> Vec<Note> {
    let (fit, names) = (&estimates.fit, estimates.schema.coefficient_names());
    let aliased = |index: usize| {
        let earlier = fit
            .aliased_with(index)
            .into_iter()
            .map(|other| if names[other] == INTERCEPT { "the constant" } else { &names[other] });
        let cause = match earlier.collect::<Vec<_>>().as_slice() {
            [] | ["the constant"] => "does not vary in the rows used".into(),
            earlier => format!("is a combination of {}", list(earlier, "and")),
        };
        Note::warning(format!("{} {cause}, so it has no coefficient.", names[index]))
    };
    let mut notes: Vec<Note> =
        (0..names.len()).filter(|&index| estimates.values[index].is_none()).map(aliased).collect();
    if fit.is_exact() && estimates.errors != Errors::Known {
        notes.push(Note::warning(
            "The fit is exact: every residual is zero, so there are no tests.",
        ));
    } else if estimates.errors == (Errors::Robust { scale: 0.0 }) {
        notes.push(Note::warning(
            "At least half the cases lie exactly on the robust fit, so it has no standard errors.",
        ));
    }
    if !fit.has_intercept() {
        notes.push(Note::information("With no constant, R² is uncentred (measured about zero) and cannot be compared with the usual R²."));
    }
    if matches!(estimates.errors, Errors::Clustered { clusters, .. } if clusters < FEW_CLUSTERS) {
        notes.push(Note::warning(format!("With fewer than {FEW_CLUSTERS} clusters, clustered standard errors tend to be too small.")));
    }
    notes
}

pub fn of_cases(model: &Linear) -> Vec<Note> {
    let robust = model.robust.as_ref().map(|robust| {
        let ignored = match robust.weights.iter().filter(|weight| **weight == 0.0).count() {
            0 => String::new(),
            rows => format!(", and none to {}", count(rows, "row")),
        };
        Note::information(format!(
            "The robust fit gives less weight to cases far from it{ignored}. It has no R²."
        ))
    });
    robust.into_iter().chain(outliers(model)).collect()
}

fn outliers(model: &Linear) -> Option<Note> {
    let (first, cutoff) = (model.first_pass(), model.command.number(&OUTLIER_CUTOFF));
    let action = model.command.choice(&OUTLIER_ACTION);
    let found: Vec<usize> = first.outliers().collect();
    if found.is_empty() {
        // The squared standardised residuals sum to df, so none can pass √df.
        let is_impossible =
            first.robust.is_none() && first.estimates.fit.df_residual().sqrt() <= cutoff;
        let is_asked = action != "N" || model.command.has(&OUTLIER_CUTOFF);
        return is_asked.then(|| Note::information(match is_impossible {
            true => format!("The sample is too small for any standardised residual to pass {cutoff}, so no case can be flagged."),
            false => format!("No standardised residual is beyond ±{cutoff}, so no case is an outlier."),
        }));
    }
    let cases = match found.len() {
        ..=MOST_NAMED => {
            let numbers: Vec<String> = found
                .iter()
                .map(|&index| (first.frame.sample.case(index) + 1).to_string())
                .collect();
            format!("{} {}", if found.len() == 1 { "Case" } else { "Cases" }, list(&numbers, "and"))
        }
        many => format!("{} cases", grouped(many)),
    };
    let (has, was) = if found.len() == 1 {
        ("has a standardised residual", "was")
    } else {
        ("have standardised residuals", "were")
    };
    let finding = format!("{cases} {has} beyond ±{cutoff}");
    let treated = |what: &str| {
        Note::warning(format!(
            "{finding} and {was} {what}. The p-values and intervals of the second fit are optimistic."
        ))
    };
    Some(match action {
        "D" => treated("deleted"),
        "A" => treated("moved to that limit"),
        _ => {
            let expected = first.frame.weights.observations
                * 2.0
                * residua_core::distributions::normal_upper(cutoff);
            let chance = if expected >= 0.5 {
                format!("; about {} would by chance", significant(expected.round(), 2))
            } else {
                String::new()
            };
            let note = Note::information(format!("{finding}{chance}."));
            if model.command.flag(&crate::fields::CASE_TABLE) {
                note
            } else {
                note.offering(Action::new("Show the cases").set("DT", "Y"))
            }
        }
    })
}
