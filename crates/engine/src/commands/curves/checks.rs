//! Verdicts on a fitted curve.

use residua_core::distributions::{chi_square_upper, normal_quantile, normal_upper};
use residua_core::residual_tests::durbin_watson;
use residua_core::summary;
use residua_report::{Check, p_statement, significant};

use crate::fitted::Residuals;
use crate::fitted::checks::{self, ALARM, check, judge};
use crate::words::list;

pub fn all(residuals: &Residuals, df: f64) -> Vec<Check> {
    let known = residuals
        .weights
        .sigma
        .is_some()
        .then(|| uncertainties(residuals.standardized.iter().map(|z| z * z).sum(), df));
    let others = [
        shape(residuals),
        checks::equal_variance(residuals, checks::spread_test(residuals), Vec::new()),
        checks::normality(residuals, Vec::new()),
        outliers(residuals),
    ];
    known.into_iter().chain(others).collect()
}

/// Whether χ² is as large as the stated uncertainties lead one to expect.
pub fn uncertainties(chi_square: f64, df: f64) -> Check {
    let rule = "A concern if χ² lies in the outer 0.5% of either tail of its distribution.";
    let p = chi_square_upper(chi_square, df);
    let finding = match p {
        ..ALARM => {
            "The points scatter more than their uncertainties allow: either those are too small, and so are the standard errors, or the curve is wrong"
        }
        _ if p > 1.0 - ALARM => {
            "The points scatter less than their uncertainties imply, so those are probably overstated"
        }
        _ => "The scatter is not clearly at odds with the stated uncertainties",
    };
    let finding =
        format!("{finding} (χ²/df = {}, {}).", significant(chi_square / df, 3), p_statement(p));
    judge(
        check("Uncertainties", rule, None),
        !(ALARM..=1.0 - ALARM).contains(&p),
        finding,
        Vec::new(),
    )
}

/// A curve of the wrong shape leaves long runs of residuals on one side of it.
fn shape(residuals: &Residuals) -> Check {
    let rule = "A concern if, in order along the curve, the residuals' Durbin-Watson is below 1.6 and further from 2 than chance allows (p < 0.005).";
    let check = check("Shape", rule, Some(("picture", "residuals")));
    let along = match residuals.inputs.as_slice() {
        [only] => &only.values,
        _ => &residuals.fitted,
    };
    let ordered: Vec<f64> =
        summary::order(along).into_iter().map(|index| residuals.standardized[index]).collect();
    let Some(statistic) = durbin_watson(&ordered).filter(|_| ordered.len() >= 8) else {
        return check;
    };
    let p = normal_upper((2.0 - statistic) * (ordered.len() as f64).sqrt() / 2.0);
    let is_concern = statistic < 1.6 && p < ALARM;
    let finding = match is_concern {
        true => {
            "The points lie above and below the curve in long runs, so it misses part of the pattern or the errors are not independent"
        }
        false => "The points fall on both sides of the curve with no clear pattern",
    };
    judge(
        check,
        is_concern,
        format!("{finding} (Durbin-Watson {}).", significant(statistic, 3)),
        Vec::new(),
    )
}

fn outliers(residuals: &Residuals) -> Check {
    let rule = "A concern if a standardised residual is beyond 3, and so large that fewer than 1 in 100 samples of this size would hold one.";
    let check = check("Outliers", rule, Some(("picture", "residuals")));
    let n = residuals.raw.len();
    // With ten cases or fewer, no residual can be three times their own root mean square.
    if (n <= 10 && residuals.weights.sigma.is_none()) || residuals.raw.iter().all(|e| *e == 0.0) {
        return check;
    }
    let limit = normal_quantile(1.0 - 0.005 / n as f64).max(3.0);
    let cases: Vec<String> = (0..n)
        .filter(|&index| residuals.standardized[index].abs() > limit)
        .map(|index| (residuals.sample.case(index) + 1).to_string())
        .collect();
    let finding = match cases.as_slice() {
        [] => "No case lies further from the curve than chance allows.".into(),
        [only] => format!("Case {only} lies far from the curve."),
        _ => format!("Cases {} lie far from the curve.", list(&cases, "and")),
    };
    judge(check, !cases.is_empty(), finding, Vec::new())
}
