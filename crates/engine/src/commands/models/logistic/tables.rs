//! The tables of a binary model.

use residua_core::binary::{self, Case, Confusion, Fit};
use residua_core::distributions::{Test, chi_square_upper};
use residua_report::{Format, Heading, Row, Table, cells, exact};

use super::{Logistic, design_of};
use crate::Result;
use crate::design::INTERCEPT;
use crate::fitted::Coefficient;
use crate::fitted::case_columns::{CaseColumns, predict_all};
use crate::vocabulary::{entry, heading, limits};

fn likelihood_ratio(gain: f64, df: usize) -> Option<Test> {
    let statistic = gain.max(0.0);
    (df > 0).then(|| Test { statistic, p: chi_square_upper(statistic, df as f64) })
}

/// Against the model with no predictors.
pub fn model_test(fit: &Fit) -> Option<Test> {
    likelihood_ratio(fit.null_deviance - fit.deviance, fit.linear.df_model() as usize)
}

pub fn odds_ratios(coefficients: &[Coefficient], level: f64) -> Table {
    let row = |c: &Coefficient| {
        let (lower, upper) = c.interval.unzip();
        Row::new(&c.name, [c.estimate, lower, upper].map(|log| log.map(libm::exp).into()).to_vec())
    };
    let columns = [heading("odds_ratio")].into_iter().chain(limits(level)).collect();
    Table::new("odds_ratios", "Odds ratios", "Term", columns)
        .with_rows(coefficients.iter().filter(|c| c.name != INTERCEPT).map(row))
        .with_footnote("The intervals are Wald's: exp(estimate ± z·standard error).")
}

pub fn fit(logistic: &Logistic) -> Table {
    let (fit, frame, test) = (&logistic.fit, logistic.frame(), model_test(&logistic.fit));
    let entries = vec![
        entry("n", frame.weights.observations),
        entry("n_missing", frame.sample.missing()),
        (Heading::new("events", "Events", Format::Exact), logistic.events().into()),
        entry("deviance", fit.deviance),
        entry("null_deviance", fit.null_deviance),
        entry("lr_chi_square", test.map(|test| test.statistic)),
        entry("df_model", fit.linear.df_model()),
        entry("p", test.map(|test| test.p)),
        entry("mcfadden_r2", fit.mcfadden_r2()),
        entry("cox_snell_r2", fit.cox_snell_r2()),
        entry("nagelkerke_r2", fit.nagelkerke_r2()),
        entry("auc", logistic.ranking().area_under_roc()),
        entry("aic", fit.aic()),
        entry("bic", fit.bic()),
    ];
    Table::record("fit", "Fit", "model", entries)
}

pub fn classification(logistic: &Logistic) -> Table {
    let counts = Confusion::at(logistic.cut_off, logistic.rows().map(|(_, cases)| cases));
    let Confusion { true_events, false_events, true_non_events, false_non_events } = counts;
    let [other, event] = &logistic.outcome.labels;
    let columns = vec![
        Heading::new("non_event", format!("Predicted {other}"), Format::Common),
        Heading::new("event", format!("Predicted {event}"), Format::Common),
        Heading::new("percent_correct", "% correct", Format::Decimals(1)),
    ];
    let row = |key, label: &str, no: f64, yes: f64, share: f64| {
        Row::new(key, cells![no, yes, 100.0 * share]).labelled(label)
    };
    let (all_no, all_yes) = (true_non_events + false_non_events, true_events + false_events);
    Table::new("classification", "Classification", "Observed", columns)
        .with_rows([
            row("non_event", other, true_non_events, false_events, counts.specificity()),
            row("event", event, false_non_events, true_events, counts.sensitivity()),
            row("all", "All", all_no, all_yes, counts.accuracy()),
        ])
        .with_footnote(format!(
            "The event is predicted from a probability of {}. New cases will do somewhat worse than these.",
            exact(logistic.cut_off)
        ))
}

/// Type II tests: each term is added to all the others but the interactions that contain it.
pub fn terms(logistic: &Logistic) -> Table {
    let (frame, whole) = (logistic.frame(), &logistic.fit);
    let count = frame.schema.terms.len();
    let without = |absent: &[usize]| {
        if absent.is_empty() {
            return Some((whole.deviance, whole.linear.rank()));
        }
        let kept: Vec<usize> = (0..count).filter(|term| !absent.contains(term)).collect();
        if kept.is_empty() {
            return Some((whole.null_deviance, usize::from(frame.schema.intercept)));
        }
        let fit =
            binary::fit(&design_of(frame, &logistic.outcome.values, &kept), whole.link, &|_| {});
        fit.ok().map(|fit| (fit.deviance, fit.linear.rank()))
    };
    let rows = (0..count).map(|term| {
        let outer = frame.schema.containing(term);
        let fits = without(&outer).zip(without(&[&outer[..], &[term]].concat()));
        let change = fits
            .map(|(larger, smaller)| (smaller.0 - larger.0, larger.1.saturating_sub(smaller.1)));
        let test = change.and_then(|(gain, df)| likelihood_ratio(gain, df));
        let cells = cells![change.map(|(_, df)| df), test.map(|t| t.statistic), test.map(|t| t.p)];
        Row::new(frame.schema.terms[term].term.label(), cells)
    });
    let statistic = Heading { key: "statistic".into(), ..heading("lr_chi_square") };
    Table::new(
        "terms",
        "Likelihood-ratio tests",
        "Term",
        vec![heading("df"), statistic, heading("p")],
    )
    .with_rows(rows)
    .with_footnote("Each term is tested after all the others, except interactions that contain it.")
}

/// How each fitted row sits in the fit.
pub fn diagnostics(logistic: &Logistic) -> Vec<Case> {
    let frame = logistic.frame();
    let predictor = logistic.model.linear_predictor(&frame.matrix, frame.sample.len());
    let each = predictor.into_iter().zip(logistic.outcome.values.iter());
    each.map(|((eta, se), &y)| logistic.fit.case(y, eta, se)).collect()
}

pub fn cases(logistic: &Logistic) -> Result<CaseColumns> {
    let (sample, cases) = (&logistic.frame().sample, diagnostics(logistic));
    let column = |value: fn(&Case) -> f64| sample.spread(cases.iter().map(value));
    let observed = sample.spread(logistic.outcome.values.iter().copied());
    let [predicted, lower, upper] = predict_all(&*logistic.model, false)?;
    let residual = observed.iter().zip(&predicted).map(|(y, p)| y - p).collect();
    let as_share = |heading: Heading| Heading { format: Format::Decimals(4), ..heading };
    let [from, to] = limits(logistic.model.level).map(as_share);
    Ok(vec![
        (heading("observed"), observed),
        (as_share(heading("predicted").labelled("Probability")), predicted),
        (from, lower),
        (to, upper),
        (as_share(heading("residual")), residual),
        (heading("deviance_residual"), column(|case| case.deviance_residual)),
        (heading("pearson_residual"), column(|case| case.pearson_residual)),
        (heading("leverage"), column(|case| case.leverage)),
        (heading("cook"), column(|case| case.cook)),
    ])
}
