//! The fit, the analysis of variance, the coefficients and the terms.

use residua_core::distributions::{Test, chi_square_upper};
use residua_core::influence::{Case, Influence};
use residua_core::summary::Summary;
use residua_core::transform::Transform;
use residua_report::{Cell, Format, Heading, Row, Table, cells};

use super::{Errors, Estimates, Linear};
use crate::fitted::coefficient_table;
use crate::vocabulary::{entry, heading, headings};
use crate::words::count;

/// One line of the table `fit`.
pub type Entry = (Heading, Cell);

pub fn fit(entries: Vec<Entry>) -> Table {
    Table::record("fit", "Fit", "model", entries)
}

/// The heading of R², which says so when it is measured about zero.
pub fn r2_heading(estimates: &Estimates) -> Heading {
    if estimates.schema.intercept { heading("r2") } else { heading("r2").labelled("Uncentred R²") }
}

/// The statistics that need no cases.
pub fn fit_entries(estimates: &Estimates) -> Vec<Entry> {
    let (fit, squares, test) =
        (&estimates.fit, estimates.least_squares(), estimates.overall_test());
    let (r2, adjusted) =
        (squares.and_then(|fit| fit.r2()), squares.and_then(|fit| fit.adjusted_r2()));
    let mut entries = vec![
        entry("n", fit.observations()),
        (heading("r").labelled("Multiple R"), r2.map(f64::sqrt).into()),
        (heading("adj_r").labelled("Adjusted R"), adjusted.map(|r2| r2.max(0.0).sqrt()).into()),
        (r2_heading(estimates), r2.into()),
        entry("adj_r2", adjusted),
        (sigma_heading(estimates), estimates.sigma().into()),
        entry("f", test.map(|test| test.f)),
        entry("p", test.map(|test| test.p())),
        entry("df_model", fit.df_model()),
        entry("df_resid", fit.df_residual()),
        entry("sse", squares.map(|fit| fit.sse())),
    ];
    entries.extend(criteria(estimates));
    entries
        .push((heading("determinant").hidden_if(fit.df_model() < 2.0), fit.determinant().into()));
    entries
}

pub fn sigma_heading(estimates: &Estimates) -> Heading {
    match estimates.errors {
        Errors::Robust { .. } => Heading {
            help: "The median size of a residual, divided by 0.6745.".into(),
            ..heading("see").labelled("Robust scale")
        },
        Errors::Known => Heading {
            help: "Near 1 if the uncertainties account for the scatter.".into(),
            ..heading("see").labelled("√(χ²/df)")
        },
        _ => heading("see"),
    }
}

/// AIC and BIC, which count the error variance as a parameter.
fn criteria(estimates: &Estimates) -> [Entry; 2] {
    let misfit = estimates
        .least_squares()
        .and_then(|fit| fit.log_likelihood())
        .map(|l| -2.0 * (l + estimates.log_weights / 2.0));
    let parameters = (estimates.fit.rank() + 1) as f64;
    let charged = |charge: f64| misfit.map(|misfit| misfit + charge * parameters);
    [entry("aic", charged(2.0)), entry("bic", charged(libm::log(estimates.fit.observations())))]
}

/// [`fit_entries`] with the statistics that come from the cases.
pub fn case_entries(model: &Linear) -> Vec<Entry> {
    let (weights, residuals) = (&model.frame.weights, model.residuals());
    let mut entries = fit_entries(&model.estimates);
    entries.insert(1, entry("n_missing", model.frame.sample.missing()));
    entries.extend(error_measures(model));
    entries
        .extend([entry("press", press(model)), entry("durbin_watson", residuals.durbin_watson())]);
    if model.screened.is_some() {
        let observed: Vec<f64> = (0..model.y.len()).map(|index| model.observed(index)).collect();
        let (summary, name) =
            (Summary::of(&observed, weights.combined()), &model.frame.response.name);
        let sd = summary.as_ref().and_then(|summary| summary.sd);
        for (key, label, value) in [
            ("adjusted_mean", "mean", summary.map(|summary| summary.mean)),
            ("adjusted_sd", "SD", sd),
        ] {
            entries.push((
                Heading::new(key, format!("Adjusted {label} of {name}"), Format::Significant),
                value.into(),
            ));
        }
    }
    entries
}

/// Puts an entry in the place of the one with its key.
pub fn replace(entries: &mut [Entry], entry: Entry) {
    if let Some(old) = entries.iter_mut().find(|(heading, _)| heading.key == entry.0.key) {
        *old = entry;
    }
}

/// MPE, MAPE and MSE, in the response's own units and without precision weights.
fn error_measures(model: &Linear) -> [Entry; 3] {
    let (weights, residuals) = (&model.frame.weights, model.residuals());
    let (mut signed, mut sizes, mut squares) = (0.0, 0.0, 0.0);
    for index in 0..model.y.len() {
        let (observed, count) = (model.observed(index), weights.frequency(index));
        let error = if model.scale == Transform::NONE {
            residuals.raw[index]
        } else {
            observed - model.restore(residuals.fitted[index])
        };
        let share = count * error / observed;
        (signed, sizes, squares) =
            (signed + share, sizes + share.abs(), squares + count * error * error);
    }
    let n = weights.observations;
    [entry("mpe", 100.0 * signed / n), entry("mape", 100.0 * sizes / n), entry("mse", squares / n)]
}

fn press(model: &Linear) -> Option<f64> {
    let (influence, weights) =
        (Influence::new(model.estimates.least_squares()?), &model.frame.weights);
    let cases = model.residuals().raw.iter().zip(model.leverages()).enumerate();
    let square = |(index, (&residual, &leverage)): (usize, (&f64, &f64))| {
        let error = influence.prediction_error(Case {
            residual,
            leverage,
            weight: weights.of_case(index),
        })?;
        Some(weights.frequency(index) * error * error)
    };
    cases.map(square).sum()
}

pub fn anova(estimates: &Estimates) -> Option<Table> {
    let fit = estimates.least_squares()?;
    let test = fit.f_test().filter(|_| estimates.errors == Errors::Classical);
    let (model, residual) = (fit.df_model(), fit.df_residual());
    let none = || Cell::Missing;
    let rows = [
        Row::new(
            "regression",
            cells![model, fit.ssr(), fit.ssr() / model, test.map(|t| t.f), test.map(|t| t.p())],
        )
        .labelled("Regression"),
        Row::new("residual", cells![residual, fit.sse(), fit.sse() / residual, none(), none()])
            .labelled("Residual"),
        Row::new(
            "total",
            cells![model + residual, fit.sst(), fit.sst() / (model + residual), none(), none()],
        )
        .labelled("Total"),
    ];
    Some(
        Table::new(
            "anova",
            "Analysis of variance",
            "Source",
            headings(&["df", "ss", "ms", "f", "p"]),
        )
        .with_rows(rows),
    )
}

pub fn coefficients(estimates: &Estimates) -> Table {
    let (fit, schema, coefficients) = (&estimates.fit, &estimates.schema, estimates.coefficients());
    let mut table = coefficient_table(&coefficients, estimates.df(), estimates.level);
    let is_simple = schema.predictors.len() < 2;
    let extras = headings(&["beta", "se_beta", "tolerance", "vif", "partial_r2", "marginal_r2"]);
    table.headings.extend(extras.into_iter().map(|heading| {
        let is_idle = is_simple && heading.key != "beta";
        heading.hidden_if(is_idle)
    }));
    let (factor, inflation, ordinary_errors) = (fit.factor(), fit.vif(), fit.standard_errors());
    for (index, (row, coefficient)) in table.rows.iter_mut().zip(&coefficients).enumerate() {
        let predictor = index.checked_sub(usize::from(schema.intercept));
        let scale =
            predictor.map(|predictor| factor.sd(predictor) / factor.sd(factor.predictors()));
        let standardise = |value: Option<f64>| value.zip(scale).map(|(value, scale)| value * scale);
        // Shares of the sums of squares follow from the classical t, whichever errors are shown.
        let t = predictor
            .and(estimates.least_squares())
            .and(coefficient.estimate.zip(ordinary_errors[index]))
            .map(|(b, se)| b / se);
        let df = fit.df_residual();
        let marginal = t.map(|t| match fit.is_exact() {
            true => fit.partial_test(&[index], &[]).r2,
            false => t * t * fit.unexplained().unwrap_or(f64::NAN) / df,
        });
        let (vif, partial) = (inflation[index], t.map(|t| 1.0 / (1.0 + df / (t * t))));
        row.cells.extend(cells![
            standardise(coefficient.estimate),
            standardise(coefficient.se),
            vif.map(|vif| 1.0 / vif),
            vif,
            partial,
            marginal
        ]);
        if let Some(predictor) = predictor
            .map(|index| &schema.predictors[index])
            .filter(|p| p.name != p.expr.label() && is_simple)
        {
            row.label = predictor
                .parts
                .iter()
                .all(|(v, _)| !schema.variables[*v].is_categorical())
                .then(|| predictor.expr.pretty());
        }
    }
    match &estimates.errors {
        Errors::Classical => table,
        Errors::Known => table.with_footnote(
            "Standard errors come from the given uncertainties, not from the scatter.",
        ),
        Errors::Hc3 => table.with_footnote(
            "HC3 standard errors, which allow for unequal variance. F tests use them too.",
        ),
        Errors::Clustered { by, clusters } => table.with_footnote(format!(
            "Standard errors are clustered by {by} ({}), and tests have {} degrees of freedom.",
            count(*clusters, "cluster"),
            clusters - 1
        )),
        Errors::Robust { .. } => {
            table.with_footnote("Standard errors of the robust fit hold for large samples.")
        }
    }
}

pub fn terms(estimates: &Estimates) -> Table {
    let schema = &estimates.schema;
    let row = |term: usize| {
        let own = schema.coefficients_of(&[term]);
        let sequential = estimates.fit.sequential_test(&own);
        let marginal = estimates.least_squares().map(|fit| {
            fit.partial_test(&own, &schema.coefficients_of(&schema.containing(term))).r2
        });
        let (test, ss) = (
            estimates.term_test(term),
            estimates.least_squares().map(|_| sequential.sum_of_squares),
        );
        Row::new(
            schema.terms[term].term.label(),
            cells![sequential.df, ss, test.map(|t| t.f), test.map(|t| t.p()), marginal],
        )
    };
    Table::new("terms", "Terms", "Term", headings(&["df", "seq_ss", "f", "p", "marginal_r2"]))
        .with_rows((0..schema.terms.len()).map(row))
        .with_footnote(
            "F tests each term after all the others, apart from its own interactions (type II).",
        )
}

/// The χ² of a fit to known uncertainties.
pub fn chi_square(estimates: &Estimates) -> Option<Test> {
    let (statistic, df) = (estimates.fit.sse(), estimates.fit.df_residual());
    (estimates.errors == Errors::Known && df > 0.0)
        .then(|| Test { statistic, p: chi_square_upper(statistic, df) })
}

pub fn tests(model: &Linear) -> Table {
    let row = |key, label: &str, test: Option<Test>| {
        Row::new(key, cells![test.map(|t| t.statistic), test.map(|t| t.p)]).labelled(label)
    };
    let plain = |key, label: &str, value: Option<f64>| {
        Row::new(key, cells![value, Cell::Missing]).labelled(label)
    };
    let residuals = model.residuals();
    let shape = residuals.shape();
    Table::new("tests", "Tests of the residuals", "Test", headings(&["statistic", "p"]))
        .with_rows(
            chi_square(&model.estimates)
                .map(|test| row("chi_square", "χ² (goodness of fit)", Some(test))),
        )
        .with_rows([
            row(
                "shapiro_wilk",
                "Shapiro-Wilk (normality, up to 5,000 cases)",
                residuals.shapiro_wilk(),
            ),
            row("breusch_pagan", "Breusch-Pagan (equal variance)", model.breusch_pagan()),
            plain("skewness", "Skewness", shape.as_ref().and_then(|shape| shape.skewness)),
            plain("kurtosis", "Kurtosis", shape.and_then(|shape| shape.kurtosis)),
        ])
}
