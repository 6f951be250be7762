//! Verdicts on the assumptions that any least-squares fit makes about its residuals.
//!
//! A concern needs both strong evidence and a departure large enough to matter. The first keeps
//! small samples quiet, and the second keeps very large ones quiet.

use residua_core::distributions::{Test, normal_upper};
use residua_core::least_squares::Design;
use residua_core::residual_tests::breusch_pagan;
use residua_report::{Action, Check, Verdict, Visibility, p_statement, significant};

use super::Residuals;

/// Shared among seven checks, this leaves sound data a few percent chance of any alarm.
pub const ALARM: f64 = 0.005;
/// The least share of variation that makes a pattern worth a mention.
pub const NOTICEABLE: f64 = 0.01;

/// The checks take several passes over the data, so for many values they wait to be asked for.
pub fn visibility(values: usize) -> Visibility {
    if values <= 200_000 { Visibility::Open } else { Visibility::Folded }
}

/// A check that has not been made. [`judge`] gives it a verdict.
pub fn check(title: &str, rule: impl Into<String>, figure: Option<(&str, &str)>) -> Check {
    Check {
        title: title.into(),
        verdict: Verdict::NotTested,
        finding: "There are too few cases, or too little scatter, to test this.".into(),
        rule: rule.into(),
        figure: figure.map(|(section, figure)| (section.into(), figure.into())),
        remedies: Vec::new(),
    }
}

/// `remedies` are offered only with a concern.
pub fn judge(check: Check, is_concern: bool, finding: String, remedies: Vec<Action>) -> Check {
    let (verdict, remedies) =
        if is_concern { (Verdict::Concern, remedies) } else { (Verdict::Fine, Vec::new()) };
    Check { verdict, finding, remedies, ..check }
}

/// The Breusch-Pagan test against the fitted values, for a model that has no predictors' columns.
pub fn spread_test(residuals: &Residuals) -> Option<Test> {
    let design = Design::new([residuals.fitted.as_slice()], &residuals.raw)
        .with_observations(residuals.weights.observations);
    breusch_pagan(&design, &residuals.standardized, residuals.weights.frequencies())
        .map(|(test, _)| test)
}

pub fn equal_variance(residuals: &Residuals, test: Option<Test>, remedies: Vec<Action>) -> Check {
    let rule = "A concern if the Breusch-Pagan test gives p < 0.005 and explains over 1% of the variation in the squared residuals.";
    let check = check("Equal variance", rule, Some(("residual_charts", "spread")));
    let Some(test) = test else { return check };
    let is_concern = test.p < ALARM && test.statistic / residuals.weights.observations > NOTICEABLE;
    let finding = match is_concern {
        true => "The scatter is wider in some parts of the data than in others",
        false => "There is no clear sign that the scatter changes in size",
    };
    judge(check, is_concern, format!("{finding} ({}).", p_statement(test.p)), remedies)
}

pub fn normality(residuals: &Residuals, remedies: Vec<Action>) -> Check {
    let rule = "A concern if skewness is beyond ±0.5 or kurtosis beyond ±1, and (up to 5,000 cases) the Shapiro-Wilk test gives p < 0.005.";
    let check = check("Normality", rule, Some(("residual_charts", "normal")));
    let Some((skewness, kurtosis)) =
        residuals.shape().and_then(|shape| shape.skewness.zip(shape.kurtosis))
    else {
        return check;
    };
    let is_evident = residuals.shapiro_wilk().is_none_or(|test| test.p < ALARM);
    let fault = match () {
        () if !is_evident => None,
        () if skewness > 0.5 => Some("have a long tail of high values"),
        () if skewness < -0.5 => Some("have a long tail of low values"),
        () if kurtosis > 1.0 => Some("have heavier tails than a normal distribution"),
        () if kurtosis < -1.0 => Some("have lighter tails than a normal distribution"),
        () => None,
    };
    let finding = format!(
        "The residuals {} (skewness {}, kurtosis {}).",
        fault.unwrap_or("show no clear departure from a normal distribution"),
        significant(skewness, 2),
        significant(kurtosis, 2)
    );
    judge(check, fault.is_some(), finding, remedies)
}

/// `margin`, if given, replaces the rule by a textbook's: Durbin-Watson within that distance of 2.
pub fn independence(residuals: &Residuals, margin: Option<f64>, remedies: Vec<Action>) -> Check {
    let rule = match margin {
        Some(margin) => format!("A concern if Durbin-Watson is more than {margin} from 2."),
        None => "A concern if Durbin-Watson is below 1.6 or above 2.4, and further from 2 than chance allows (p < 0.005).".into(),
    };
    let check = check("Independence", rule, Some(("acf", "acf")));
    let Some(statistic) = residuals.durbin_watson() else { return check };
    // Without autocorrelation the statistic is about normal, with mean 2 and variance 4/n.
    let distance = (statistic - 2.0).abs();
    let p = 2.0 * normal_upper(distance * residuals.weights.observations.sqrt() / 2.0);
    let is_concern = margin.map_or(distance > 0.4 && p < ALARM, |margin| distance > margin);
    let finding = match (is_concern, statistic < 2.0) {
        (true, true) => {
            "Neighbouring rows have similar residuals, from time order, sorting or a missed curve"
        }
        (true, false) => "The residuals of neighbouring rows tend to alternate in sign",
        (false, _) => "There is no clear link between the residuals of neighbouring rows",
    };
    judge(
        check,
        is_concern,
        format!("{finding} (Durbin-Watson {}).", significant(statistic, 3)),
        remedies,
    )
}
