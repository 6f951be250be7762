//! Lays out a linear model's report. A command calls these in the order that it wants them read.

use std::rc::Rc;

use residua_core::transform::Transform;
use residua_data::Column;
use residua_report::{Block, Equation, Expr, Note, Visibility};

use super::cases::Cases;
use super::options::*;
use super::tables::{self, Entry};
use super::{
    Errors, Estimates, Linear, charts, checks, cutoffs, describe, effects, matrices, notes,
};
use crate::fitted::{Residuals, covariance_table, save_columns};
use crate::language::Field;
use crate::{Command, Context, Output, Parts, Result, fields};

/// The whole report of a model with any number of terms. `add_own` adds the command's own
/// sections, which stand after the picture.
pub fn multiple(
    context: &Context<'_>,
    model: &Rc<Linear>,
    add_own: impl FnOnce(&mut Output),
) -> Result<Output> {
    let mut output = head(&model.estimates, model.frame.response_expr.clone());
    let leads_with_curves = is_one_curve(model);
    add_overview(output.section("picture", "Picture", Visibility::Open), model, leads_with_curves);
    add_residual_chart(&mut output, model);
    add_own(&mut output);
    add_coefficients(&mut output, context.command, &model.estimates);
    add_fit(
        &mut output,
        context.command,
        &model.estimates,
        lazily(model, |model| tables::case_entries(model)),
    );
    if model.frame.inputs.iter().any(|input| !input.is_categorical()) {
        let title = if leads_with_curves { "Observed against predicted" } else { "Fitted lines" };
        add_overview(
            output.section("overview", title, Visibility::Folded),
            model,
            !leads_with_curves,
        );
    }
    add_effects(&mut output, model);
    add_cases(context, &mut output, model)?;
    add_matrices(context, &mut output, &model.estimates)?;
    Ok(output)
}

/// A function of something shared, to be called when a section is looked at.
pub fn lazily<T, R>(
    shared: &Rc<T>,
    compute: fn(&Rc<T>) -> R,
) -> impl Fn() -> R + Clone + use<T, R> {
    let shared = shared.clone();
    move || compute(&shared)
}

/// The title, equation, headline and notes of some estimates.
pub fn head(estimates: &Estimates, response: Expr) -> Output {
    let predictors = estimates.schema.in_words();
    let mut output = Output::new(format!("{} on {predictors}", estimates.response));
    output.report.equations.extend(
        estimates
            .schema
            .equation(&estimates.values)
            .map(|right| Equation::new("", response, right)),
    );
    let squares = estimates.least_squares();
    output.headline_as(tables::r2_heading(estimates), squares.and_then(|fit| fit.r2()));
    if estimates.fit.df_model() > 1.0 {
        output.headline("adj_r2", squares.and_then(|fit| fit.adjusted_r2()));
    }
    match tables::chi_square(estimates) {
        Some(test) => {
            output.headline("reduced_chi_square", test.statistic / estimates.fit.df_residual())
        }
        None if estimates.errors == Errors::Known => {}
        None => output.headline_as(
            tables::sigma_heading(estimates).labelled(if squares.is_some() {
                "Std. error"
            } else {
                "Robust scale"
            }),
            estimates.sigma(),
        ),
    }
    output.headline("p", estimates.overall_test().map(|test| test.p()));
    output.headline("n", estimates.fit.observations());
    output.report.notes = notes::of_estimates(estimates);
    output
}

/// Whether one chart, with a curve for each group, shows the whole model.
fn is_one_curve(model: &Linear) -> bool {
    let inputs = &model.frame.inputs;
    inputs.iter().filter(|input| !input.is_categorical()).count() == 1
        && inputs.len() == 1 + usize::from(crate::fitted::group_input(model).is_some())
}

/// The fitted curves, or the observed values against the predicted ones.
fn add_overview(parts: &mut Parts, model: &Rc<Linear>, as_curves: bool) {
    if as_curves {
        return charts::add_scatter(parts, "fit", model);
    }
    let (own, views) = (model.clone(), vec!["Raw".into(), "Standardised".into()]);
    parts.charts("observed", views, move |d| Ok(charts::observed_against_predicted(&own, d)));
}

pub fn add_residual_chart(output: &mut Output, model: &Rc<Linear>) {
    let picture = output.section("picture", "Picture", Visibility::Open);
    Residuals::add_main_chart(
        picture,
        &model.frame.inputs,
        lazily(model, |model| model.residuals().clone()),
    );
}

fn shown(command: &Command, option: &Field) -> Visibility {
    Visibility::requested(command.flag(option))
}

pub fn add_coefficients(output: &mut Output, command: &Command, estimates: &Rc<Estimates>) {
    output
        .section("coefficients", "Coefficients", shown(command, &COEFFICIENTS))
        .table(lazily(estimates, |e| Ok(tables::coefficients(e))));
    if estimates.schema.predictors.len() > 1 {
        let has_wide_terms = estimates.schema.terms.len() < estimates.schema.predictors.len();
        let (own, views) = (estimates.clone(), vec!["Standardised".into(), "Raw".into()]);
        output
            .section(
                "terms",
                "Tests of terms",
                if has_wide_terms { Visibility::Open } else { Visibility::Folded },
            )
            .table(lazily(estimates, |e| Ok(tables::terms(e))));
        output.section("intervals", "Coefficient chart", Visibility::Folded).charts(
            "coefficients",
            views,
            move |d| Ok(charts::coefficients(&own, d.view)),
        );
    } else if !estimates.schema.terms.is_empty()
        && command.spec().field(fields::TERMS.key).is_some()
    {
        output
            .section("terms", "Tests of terms", Visibility::Folded)
            .table(lazily(estimates, |e| Ok(tables::terms(e))));
    }
}

pub fn add_fit(
    output: &mut Output,
    command: &Command,
    estimates: &Rc<Estimates>,
    entries: impl Fn() -> Vec<Entry> + 'static,
) {
    // PRESS needs every leverage, which for a large model costs as much as the fit did.
    const QUICK_WORK: f64 = 5e6;
    let (fit, visibility) = (&estimates.fit, shown(command, &STATISTICS));
    let is_slow = fit.observations() * (fit.rank() as f64 + 2.0).powi(2) > QUICK_WORK;
    let anova = lazily(estimates, |e| Ok(tables::anova(e).map(Block::Table).into_iter().collect()));
    let title = "Fit and analysis of variance";
    let parts = if is_slow && visibility.is_unfolded() {
        output
            .section("quick_fit", title, Visibility::PageOnly)
            .table(lazily(estimates, |e| Ok(tables::fit(tables::fit_entries(e)))))
            .blocks(anova.clone());
        output.section(
            "fit",
            "Fit, with PRESS and the other statistics of the cases",
            Visibility::Folded,
        )
    } else {
        output.section("fit", title, visibility)
    };
    parts.table(move || Ok(tables::fit(entries()))).blocks(anova);
}

fn add_effects(output: &mut Output, model: &Rc<Linear>) {
    if !effects::moderated(model).is_empty() {
        let centring = effects::centring(model).map(|action| {
            let text = "Beside an interaction, a variable's own coefficient is its slope where the other is zero. Centring makes that the other's mean.";
            Block::Note(Note::information(text).offering(action))
        });
        output
            .section("slopes", "Simple slopes", Visibility::Open)
            .table(lazily(model, |model| Ok(effects::simple_slopes(model))))
            .blocks(move || Ok(centring.clone().into_iter().collect()));
    }
    let sets = effects::factor_sets(model);
    if !sets.is_empty() {
        let (own, views) =
            (model.clone(), sets.iter().map(|set| effects::set_label(model, set)).collect());
        let only_factors = model.frame.schema.variables.iter().all(|coded| coded.is_categorical());
        output
            .section(
                "means",
                "Adjusted means",
                if only_factors { Visibility::Open } else { Visibility::Folded },
            )
            .charts("means", views, move |drawing| {
                Ok(effects::means_chart(&own, &sets[drawing.view]))
            })
            .table(lazily(model, |model| Ok(effects::adjusted_means(model))));
    }
}

/// The sentences, notes, checks, diagnostics and saved columns, and the model for follow-ups.
pub fn add_cases(context: &Context<'_>, output: &mut Output, model: &Rc<Linear>) -> Result<()> {
    let command = context.command;
    context.column(&fields::CASE_LABEL)?;
    output.report.summary = describe(model);
    output.report.notes.splice(0..0, model.frame.notes());
    output.report.notes.extend(notes::of_cases(model));
    output.model = Some(model.clone());

    let visibility =
        crate::fitted::checks::visibility(model.y.len() * model.estimates.values.len());
    output
        .section("checks", "Checks", visibility)
        .blocks(lazily(model, |model| Ok(vec![Block::Checks(checks::all(model))])));
    output
        .section("tests", "Tests of the residuals", Visibility::Folded)
        .table(lazily(model, |model| Ok(tables::tests(model))));
    Residuals::add_sections(
        output,
        command,
        &model.frame.inputs,
        lazily(model, |model| model.residuals().clone()),
    );

    super::plots::add(context, output, model)?;

    let (own, added) = (model.clone(), model.clone());
    let influence = output.section("influence", "Influence", Visibility::Folded);
    influence.chart("leverage", move |drawing| Ok(charts::leverage(&own, drawing)));
    if model.frame.schema.predictors.len() > 1 {
        let views =
            model.frame.schema.predictors.iter().map(|predictor| predictor.name.clone()).collect();
        influence.charts("added_variable", views, move |drawing| {
            charts::added_variable(&added, drawing)
        });
    }
    let is_wanted =
        command.flag(&fields::CASE_TABLE) || CUTOFFS.fields.iter().any(|field| command.has(field));
    output
        .section(
            "cutoffs",
            "Textbook cut-offs",
            if is_wanted { Visibility::Folded } else { Visibility::OnRequest },
        )
        .table(lazily(model, |model| Ok(cutoffs::table(model))));
    let is_listed = fields::lists_cases(command);
    output
        .section("cases", "Cases", Visibility::requested(is_listed))
        .table(lazily(model, |model| Ok(Cases::new(model)?.table())));
    let descriptives = if command.has(&DESCRIPTIVES) || !command.flag(&DESCRIPTIVES) {
        shown(command, &DESCRIPTIVES)
    } else {
        Visibility::Folded
    };
    output
        .section("descriptives", "Descriptive statistics", descriptives)
        .table(lazily(model, |model| Ok(describe_variables(model))));
    if model.frame.inputs.len() > 1 {
        let (own, estimates) = (model.clone(), model.estimates.clone());
        output
            .section("scatterplots", "Scatterplots and heat map", Visibility::Folded)
            .chart("scatterplots", move |drawing| {
                Ok(charts::scatterplot_matrix(&own, drawing.selected))
            })
            .chart("heat_map", move |_| matrices::heat_map(&estimates));
    }
    if command.flag(&fields::SAVE) {
        save_columns(context, output, Cases::new(model)?.saved());
    }
    Ok(())
}

/// The response and the predictors in the rows fitted, before any transformation or adjustment.
fn describe_variables(model: &Linear) -> residua_report::Table {
    let frame = &model.frame;
    let is_simple =
        model.scale != Transform::NONE || model.command.spec().field(fields::TERMS.key).is_none();
    let coded =
        frame.schema.predictors.iter().zip(&frame.matrix.columns).map(|(predictor, values)| {
            let own = frame.inputs.iter().find(|input| input.name == predictor.name || is_simple);
            own.cloned().unwrap_or_else(|| Column::number(&predictor.name, values.high.to_vec()))
        });
    // Scaled to sum to n, so that they describe the same cases as the fit.
    let weights: Option<Vec<f64>> =
        frame.weights.combined().filter(|_| frame.weights.sigma.is_none()).map(|weights| {
            let scale = frame.weights.observations / weights.iter().sum::<f64>();
            weights.iter().map(|weight| weight * scale).collect()
        });
    let weights = weights.as_deref().or(frame.weights.frequencies());
    let columns = [frame.response.clone()].into_iter().chain(coded);
    crate::tables::descriptives()
        .with_rows(columns.map(|column| crate::tables::describe(&column, weights)))
}

pub fn add_matrices(
    context: &Context<'_>,
    output: &mut Output,
    estimates: &Rc<Estimates>,
) -> Result<()> {
    let command = context.command;
    let controls: Vec<String> =
        context.columns(&CONTROLS)?.iter().map(|column| column.name.clone()).collect();
    if !controls.is_empty() {
        matrices::partial_correlations(estimates, &controls)?;
    }
    let (own, partials) =
        (estimates.clone(), Visibility::requested(command.flag(&PARTIALS) || !controls.is_empty()));
    output
        .section("correlations", "Correlations", shown(command, &CORRELATIONS))
        .table(lazily(estimates, |e| matrices::correlations(e)));
    output
        .section("partials", "Partial correlations", partials)
        .table(move || matrices::partial_correlations(&own, &controls));
    output
        .section("collinearity", "Inverted correlations and collinearity", shown(command, &INVERSE))
        .table(lazily(estimates, |e| matrices::inverse_correlations(e)))
        .table(lazily(estimates, |e| matrices::condition_indices(e)));
    add_covariance(output, estimates, command.flag(&INVERSE));
    output
        .section(
            "cross_products",
            "Sums of squares and cross-products",
            shown(command, &CROSS_PRODUCTS),
        )
        .blocks(lazily(estimates, |e| Ok(matrices::cross_products(e)?.map(Block::Table).to_vec())));
    Ok(())
}

pub fn add_covariance(output: &mut Output, estimates: &Rc<Estimates>, is_requested: bool) {
    let visibility = if estimates.errors == Errors::Known {
        Visibility::Folded
    } else {
        Visibility::requested(is_requested)
    };
    output
        .section("covariance", "Covariances of the coefficients", visibility)
        .blocks(lazily(estimates, |e| {
            Ok(e.parameters().map(|p| Block::Table(covariance_table(&p))).into_iter().collect())
        }));
}
