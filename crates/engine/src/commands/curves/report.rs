//! The parts of a report that `CURVES` and `NONLINEAR` share.

use std::cell::LazyCell;
use std::rc::Rc;

use residua_chart::Layer;
use residua_core::distributions::chi_square_upper;
use residua_core::nonlinear::{Failure, Fit};
use residua_report::{Block, Note, Row, Table, Visibility, cells, plus_or_minus, significant};

use super::checks;
use super::formula_model::{FormulaModel, Observations};
use crate::fitted::{self, Coefficient, Residuals, case_columns};
use crate::vocabulary::{entry, headings};
use crate::words::{count, list};
use crate::{Context, Output, Result, fields};

/// Why there is no fit, in a sentence.
pub fn explain(failure: &Failure, names: &[String], data: &Observations) -> String {
    let named =
        |indices: &[usize]| list(&indices.iter().map(|&i| &names[i]).collect::<Vec<_>>(), "and");
    match failure {
        Failure::TooFewRows { needed } => {
            format!("It takes {}, and there are only {}.", count(*needed, "row"), data.sample.len())
        }
        Failure::Undefined { row: Some(index) } => format!(
            "The formula is undefined or infinite in case {}, whatever values were tried.",
            data.sample.case(*index) + 1
        ),
        Failure::Undefined { row: None } => {
            "The formula or its slope is too large to compute with, whatever values were tried."
                .into()
        }
        Failure::NotConverged(drifting) if drifting.is_empty() => {
            "The fit did not converge.".into()
        }
        Failure::NotConverged(drifting) => {
            format!("The fit did not converge: the data set no limit on {}.", named(drifting))
        }
        Failure::Confounded(alike) => format!(
            "The parameters {} cannot be told apart: different values give the same curve.",
            named(alike)
        ),
        Failure::NoEffect(idle) => {
            format!(
                "The data do not determine {}: the fit is the same over a wide range.",
                named(idle)
            )
        }
    }
}

/// "a = 0.59 ± 0.34 and b = 1.55 ± 0.19"
pub fn estimates_in_words(coefficients: &[Coefficient]) -> String {
    let each =
        |c: &Coefficient| Some(format!("{} = {}", c.name, plus_or_minus(c.estimate?, c.se?)));
    list(&coefficients.iter().filter_map(each).collect::<Vec<_>>(), "and")
}

/// Adds the table `tests`, and χ²/df to the headline.
pub fn add_chi_square(output: &mut Output, statistic: f64, df: f64) {
    output.headline("reduced_chi_square", statistic / df);
    let columns = headings(&["statistic", "df", "reduced_chi_square", "p"]);
    let cells = cells![statistic, df, statistic / df, chi_square_upper(statistic, df)];
    let table = Table::new("tests", "Goodness of fit", "Test", columns).with_rows([Row::new(
        "chi_square",
        cells,
    )
    .labelled("χ²")]);
    output.section("fit", "Fit", Visibility::Open).ready(table);
}

/// Adds the equation, the headline and the section `picture`, with `extra` drawn on the curve.
pub fn open(
    output: &mut Output,
    model: &Rc<FormulaModel>,
    fit: &Fit,
    label: &str,
    extra: impl Fn() -> Vec<Layer> + 'static,
) -> impl Fn() -> Rc<Residuals> + Clone + 'static {
    let data = &model.data;
    output.model = Some(model.clone());
    output.report.equations.push(model.equation(""));
    data.notes().into_iter().for_each(|note| output.note(note));
    let r2 = 1.0 - fit.sse / data.total_squares();
    output.headline("r2", r2);
    if data.weights.sigma.is_none() {
        output.headline("see", fit.scatter());
    }
    output.headline("n", fit.rows);
    if fit.sse == 0.0 && data.weights.sigma.is_none() {
        output.note(Note::information(
            "The curve passes through every point, so there is no scatter to give errors from.",
        ));
    } else if r2 < 0.0 {
        output.note(Note::warning(format!(
            "This curve fits worse than a level line at the mean of {}.",
            data.y.name
        )));
    }

    let fitted = model.clone();
    let residuals = Rc::new(LazyCell::new(move || Rc::new(fitted.residuals())));
    let residuals = move || Rc::clone(residuals.as_ref());
    let numeric: Vec<_> = data.inputs.iter().filter(|c| !c.is_categorical()).cloned().collect();
    let parts = output.section("picture", "Fitted curve", Visibility::Open);
    if !numeric.is_empty() {
        let (model, label, residuals) = (model.clone(), label.to_owned(), residuals.clone());
        let views = numeric.iter().map(|input| input.name.clone()).collect();
        parts.charts("curve", views, move |drawing| {
            let residuals = residuals();
            let curve = fitted::Curve {
                group: fitted::group_input(&*model),
                residuals: Some(&residuals),
                sigma: model.data.weights.sigma.as_deref().map(Vec::as_slice),
                label: &label,
                ..fitted::Curve::new(&*model, &numeric[drawing.view], &model.data.y)
            };
            Ok(curve.chart(drawing.selected)?.with_all(extra()))
        });
    }
    Residuals::add_main_chart(parts, &data.inputs, residuals.clone());
    residuals
}

/// Adds the tables, the checks and the per-case results.
pub fn close(
    context: &Context<'_>,
    output: &mut Output,
    model: &Rc<FormulaModel>,
    fit: &Fit,
    residuals: impl Fn() -> Rc<Residuals> + Clone + 'static,
) -> Result<()> {
    let (data, df) = (&model.data, fit.residual_df());
    add_parameters(output, model);
    output.section("fit", "Fit", Visibility::Open).ready(fit_table(data, fit));
    if data.weights.sigma.is_some() {
        add_chi_square(output, fit.sse, df);
    }
    let checked = residuals.clone();
    output
        .section("checks", "Checks", fitted::checks::visibility(4 * fit.rows))
        .blocks(move || Ok(vec![Block::Checks(checks::all(&checked(), df))]));
    fitted::add_covariance(output, &**model, Visibility::Folded);
    Residuals::add_sections(output, context.command, &data.inputs, residuals.clone());
    let (fitted, intervals) = (model.clone(), context.command.choice(&fields::INTERVALS));
    case_columns::add_cases(context, output, &data.sample, move || {
        case_columns::predictions(&*fitted, &residuals(), intervals)
    })
}

pub fn add_parameters(output: &mut Output, model: &FormulaModel) {
    let mut table =
        fitted::coefficient_table(&model.coefficients(), model.estimates.df, model.level);
    (table.title, table.corner) = ("Parameters".into(), "Parameter".into());
    table.headings[0].help = "The value that makes the curve fit best.".into();
    if !model.formula.is_linear_in(&(0..model.names.len()).collect::<Vec<_>>()) {
        table = table.with_footnote(
            "Errors and intervals treat the curve as linear in its parameters near these values, so they are approximate.",
        );
    }
    output.section("coefficients", "Parameters", Visibility::Open).ready(table);
}

fn fit_table(data: &Observations, fit: &Fit) -> Table {
    let (unexplained, log_weights) = (fit.sse / data.total_squares(), data.log_weights());
    let (n, df) = (fit.rows as f64, fit.residual_df());
    let entries = vec![
        entry("n", fit.rows),
        entry("n_missing", data.sample.missing()),
        entry("r2", 1.0 - unexplained),
        entry("adj_r2", 1.0 - unexplained * (n - 1.0) / df),
        entry("see", (fit.sse / df).sqrt()),
        entry("sse", fit.sse),
        entry("df_resid", df),
        entry("aic", fit.aic(log_weights)),
        entry("aicc", fit.aicc(log_weights)),
        entry("bic", fit.bic(log_weights)),
    ];
    Table::record("fit", "Fit", "model", entries)
}

/// How well the curve fits, in a sentence.
pub fn quality(data: &Observations, fit: &Fit) -> Option<String> {
    let share = 100.0 * (1.0 - fit.sse / data.total_squares());
    let share = match share {
        ..0.0 => return None,
        99.9.. if fit.sse > 0.0 => "over 99.9".into(),
        _ => significant(share, 3),
    };
    let miss = match data.weights.precision.is_none() && fit.sse > 0.0 {
        true => format!(", and typically misses by {}", significant(fit.scatter(), 3)),
        false => String::new(),
    };
    Some(format!("The curve accounts for {share}% of the variation in {}{miss}.", data.y.name))
}
