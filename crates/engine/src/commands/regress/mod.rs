//! `REGRESS`: a line through two variables, or through transformations of them.

pub mod powers;
mod search;

use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer};
use residua_core::double::Double;
use residua_core::transform::Transform;
use residua_core::vector;
use residua_report::{Action, Equation, Expr, Format, Heading, Note, Visibility};

use crate::design::{Frame, Matrix, Values};
use crate::fields::*;
use crate::language::{Accepts, Field, Group, Kind, Menu, Role, Spec, Term};
use crate::linear::options::*;
use crate::linear::tables::{self, Entry};
use crate::linear::{self, Linear, report};
use crate::vocabulary::{heading, percent};
use crate::{Context, Drawing, Error, Output, Result, require_numeric};
use search::Grid;

pub const Y: Field = Field::slot("y", "Y", Kind::Columns(Accepts::Numeric))
    .help("The variable to predict. A list gives one analysis for each.");
pub const X: Field = Field::slot("x", "X", Kind::Columns(Accepts::Numeric))
    .after(&["WITH", "~", "ON"])
    .help("The variable to predict from.");
pub const TRANSFORM_X: Field =
    Field::option("TX", "Transform x", Kind::Choice(&powers::CHOICES)).default("H").help(
        "A constant is added first where the data hold zeros or negative values that call for it.",
    );
pub const TRANSFORM_Y: Field = Field::option("TY", "Transform y", Kind::Choice(&powers::CHOICES))
    .default("H")
    .help("“Find the best” compares likelihoods, which is fair across scales of y; r² is not.");

pub static SPEC: Spec = Spec {
    keyword: "REGRESS",
    aliases: &["RE"],
    title: "Simple regression",
    summary: "Fits a line to two variables, or a curve by transforming them.",
    example: "REGRESS dist WITH speed TX=L TY=L",
    role: Role::Model,
    menu: Menu::Regression,
    slots: &[Y, X],
    options: &[
        Group { title: "Curve", open: true, fields: &[TRANSFORM_X, TRANSFORM_Y, ZERO_CONSTANT] },
        Group { open: true, ..INTERVAL_GROUP },
        OUTLIERS,
        Group {
            title: "Weights and errors",
            open: false,
            fields: &[WEIGHT, UNSCALED_WEIGHTS, FREQUENCY, SIGMA, ERRORS, CLUSTER],
        },
        Group {
            title: "Tables",
            open: false,
            fields: &[
                STATISTICS,
                COEFFICIENTS,
                DESCRIPTIVES.default("Y"),
                CASE_TABLE,
                INFLUENCE,
                AUTOCORRELATIONS,
                EXPANDING_LIMITS,
            ],
        },
        CUTOFFS,
        SAVING,
    ],
};

/// The 7 × 7 table is unfolded, without being asked for, up to this many rows.
const QUICK_ROWS: usize = 20_000;

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let plain = plain_frame(context)?;
    let asked = [&TRANSFORM_X, &TRANSFORM_Y].map(|field| command.choice(field));
    let is_robust = asked.contains(&"I");
    let codes = if is_robust { ["H"; 2] } else { asked };
    check_transformations(context, codes)?;

    let [x_powers, y_powers] = codes.map(powers::of_code);
    let searched = codes
        .into_iter()
        .any(powers::is_search)
        .then(|| Grid::new(&plain, &x_powers, &y_powers, codes.contains(&"L")));
    let fixed = |power: f64, values: &[f64]| Transform::new(power, vector::range(values).0);
    let (x_scale, y_scale) = match &searched {
        Some(grid) => grid.best().map(|best| (best.x, best.y))?,
        None => (
            fixed(x_powers[0], &plain.inputs[0].values),
            fixed(y_powers[0], &plain.response.values),
        ),
    };
    let model = Linear::new(context, transform_x(plain.clone(), x_scale), y_scale, is_robust)?;

    let mut output =
        report::head(&model.estimates, powers::forward(y_scale, plain.response_expr.clone()));
    add_solved_equation(&mut output, &model);
    output
        .report
        .notes
        .extend(searched.as_ref().map(|grid| grid.notes()).transpose()?.into_iter().flatten());
    output.report.notes.extend(scale_notes(&model, x_scale));
    if is_robust && asked.iter().any(|code| !["I", "H"].contains(code)) {
        let off = Action::new("Use the transformation instead");
        let off = [&TRANSFORM_X, &TRANSFORM_Y]
            .into_iter()
            .filter(|f| command.choice(f) == "I")
            .fold(off, |off, f| off.set(f.key, ""));
        output.note(
            Note::warning("A robust fit switches the other transformations off.").offering(off),
        );
    }
    add_picture(&mut output, &model, x_scale);
    if plain.schema.intercept && plain.weights.sigma.is_none() {
        let unasked = if plain.sample.len() <= QUICK_ROWS && !is_robust {
            Visibility::PageOnly
        } else {
            Visibility::OnRequest
        };
        let mut shown =
            ("Transformations", if searched.is_some() { Visibility::Open } else { unasked });
        // R² on the original scale takes twice as long as the search itself.
        if let Some(grid) = searched.clone().filter(|_| plain.sample.len() > QUICK_ROWS) {
            output
                .section("quick_transformations", shown.0, Visibility::PageOnly)
                .table(move || Ok(grid.table((x_scale, y_scale), false)));
            shown = ("Transformations, with R² on the original scale", Visibility::Folded);
        }
        output.section("transformations", shown.0, shown.1).table(move || {
            Ok(searched
                .clone()
                .unwrap_or_else(|| Grid::whole(&plain))
                .table((x_scale, y_scale), true))
        });
    }
    report::add_coefficients(&mut output, command, &model.estimates);
    let own = model.clone();
    report::add_fit(&mut output, command, &model.estimates, move || fit_entries(&own, x_scale));
    report::add_cases(context, &mut output, &model)?;
    report::add_covariance(&mut output, &model.estimates, false);
    Ok(output)
}

/// The frame of y on x as they are.
fn plain_frame(context: &Context<'_>) -> Result<Frame> {
    let (ys, xs) = (context.columns(&Y)?, context.columns(&X)?);
    let ([y], [x]) = (ys.as_slice(), xs.as_slice()) else {
        return Err(Error::new(
            "One analysis has one y and one x. Type a command with lists to get one for each pair.",
        ));
    };
    require_numeric(y)?;
    require_numeric(x).map_err(|error| Error {
        message: format!("{error} To compare its groups, use Multiple regression (MODEL)."),
        ..error
    })?;
    let terms = [crate::language::Block::entering(vec![Term::column(&x.name)])];
    let frame = Frame::within(context, &Expr::name(&y.name), &terms, Linear::sample(context)?)?;
    for (column, consequence) in [
        (&frame.inputs[0], "no slope can be fitted"),
        (&frame.response, "there is nothing to explain"),
    ] {
        let (low, high) = vector::range(&column.values);
        if low == high && (frame.schema.intercept || low == 0.0) {
            let message = format!(
                "{} is {} in every row used, so {consequence}.",
                column.name,
                column.value_text(low)
            );
            return Err(Error::about(&column.name, message));
        }
    }
    Ok(frame)
}

fn check_transformations(context: &Context<'_>, codes: [&str; 2]) -> Result<()> {
    let command = context.command;
    if command.flag(&ZERO_CONSTANT) && codes.into_iter().any(powers::is_search) {
        return Err(Error::about(
            "CZ",
            "CZ=Y cannot be used with a search: without a constant, the curves cannot be compared.",
        ));
    }
    if command.has(&SIGMA) && codes[1] != "H" {
        return Err(Error::about(
            "SIGMA",
            "SIGMA gives uncertainties in y's own units, so y cannot be transformed. CURVES and NONLINEAR fit curves to y itself.",
        ));
    }
    Ok(())
}

/// The frame with its predictor transformed. The slope keeps x's plain name as its key.
fn transform_x(mut frame: Frame, scale: Transform) -> Frame {
    if scale != Transform::NONE {
        let values = Rc::new(scale.apply_all(&frame.inputs[0].values));
        let expr = powers::forward(scale, frame.schema.variables[0].frozen.clone());
        (frame.schema.variables[0].frozen, frame.schema.predictors[0].expr) = (expr.clone(), expr);
        frame.matrix =
            Matrix { columns: vec![Values::plain(values.clone())], variables: vec![values] };
    }
    frame
}

fn add_solved_equation(output: &mut Output, model: &Linear) {
    let equations = &mut output.report.equations;
    if let Some(fitted) = equations.first_mut().filter(|_| model.scale != Transform::NONE) {
        fitted.label = "As fitted".into();
        let label = format!("Median {}", model.frame.response.name);
        let solved = Equation::new(
            label,
            model.frame.response_expr.clone(),
            powers::backward(model.scale, fitted.right.clone()),
        );
        equations.push(solved);
    }
}

fn scale_notes(model: &Linear, x_scale: Transform) -> Vec<Note> {
    let (x, y) = (&model.frame.inputs[0].name, &model.frame.response.name);
    let mut notes = Vec::new();
    for (name, scale) in
        [(x, x_scale), (y, model.scale)].into_iter().filter(|(_, scale)| scale.shift != 0.0)
    {
        let (shift, word) =
            (residua_report::significant(scale.shift, 12), powers::choice(scale.power).label);
        notes.push(format!("{name} is shifted by {shift} so that it starts at 1, since the {word} is undefined for some of its values."));
    }
    if model.scale != Transform::NONE {
        notes.push(format!(
            "Transformed back, the curve estimates the median of {y}, not its mean."
        ));
        let undefined =
            model.residuals().fitted.iter().filter(|&&value| model.restore(value).is_nan()).count();
        if undefined > 0 {
            notes.push(format!(
                "In {} the fitted value cannot be transformed back, so there is no prediction.",
                crate::words::count(undefined, "row")
            ));
        }
    }
    match [x_scale, model.scale].iter().filter(|scale| scale.reverses_order()).count() {
        0 => {}
        1 => notes.push("A reciprocal reverses the order of the values, so it flips the sign of r and of the slope.".into()),
        _ => notes.push("Each reciprocal flips the sign of r; with two, the flips cancel.".into()),
    }
    notes.into_iter().map(Note::information).collect()
}

fn add_picture(output: &mut Output, model: &Rc<Linear>, x_scale: Transform) {
    let is_transformed = (x_scale, model.scale) != (Transform::NONE, Transform::NONE);
    let views = if is_transformed {
        vec!["Original scale".into(), "Transformed scale".into()]
    } else {
        Vec::new()
    };
    let own = model.clone();
    output.section("picture", "Picture", Visibility::Open).charts("fit", views, move |drawing| {
        match drawing.view {
            0 => original_scale(&own, drawing),
            _ => Ok(transformed_scale(&own, drawing)),
        }
    });
    report::add_residual_chart(output, model);
}

fn original_scale(model: &Linear, drawing: Drawing) -> Result<Chart> {
    let label = match (&model.robust, model.scale == Transform::NONE) {
        (Some(_), _) => "Robust fit",
        (None, true) => "Fit",
        (None, false) => "Median fit",
    };
    // The line that the outliers would have given.
    let before = model.robust.as_ref().map(|robust| (&robust.ordinary, "Ordinary fit"));
    let before =
        before.or(model.screened.as_ref().map(|first| (first.curve_fit(), "With the outliers")));
    let first = model.first_pass();
    let ghost = before.map(|(fit, label)| {
        let (low, high) = vector::range(&first.frame.inputs[0].values);
        let grid = Rc::new(
            (0..=100).map(|step| low + (high - low) * f64::from(step) / 100.0).collect::<Vec<_>>(),
        );
        let table = residua_data::Table::new(vec![residua_data::Column {
            values: grid.clone(),
            ..first.frame.inputs[0].clone()
        }]);
        let matrix = first.frame.code(&table)?;
        let points = grid
            .iter()
            .enumerate()
            .map(|(row, x)| (*x, model.restore(fit.predict(&matrix.row(row)).value)));
        Ok(Layer::line(points).ink(Ink::Reference).dashed().label(label).backdrop())
    });
    Ok(linear::curve(model, 0, drawing.selected, label)?.with_all(ghost.transpose()?))
}

fn transformed_scale(model: &Linear, drawing: Drawing) -> Chart {
    let (first, level) = (model.first_pass(), percent(model.estimates.level));
    let (x, x_name) =
        (&first.frame.matrix.variables[0], first.frame.schema.predictors[0].expr.pretty());
    let y_name = powers::forward(model.scale, model.frame.response_expr.clone()).pretty();
    let (low, high) = vector::range(x);
    let grid = (0..=100).map(|step| low + (high - low) * f64::from(step) / 100.0);
    let trace: Vec<_> = grid
        .map(|x| {
            (x, model.intervals(model.estimate_at(&[Double::from(x)]), model.new_case_weight()))
        })
        .collect();
    let individual = || {
        Layer::band(trace.iter().map(|(x, at)| (*x, at.individual.0, at.individual.1)))
            .label(format!("{level} prediction"))
    };
    Chart::new(format!("{y_name} against {x_name}"), x_name, y_name)
        .describe("On the transformed scales the curve is a straight line.")
        .with(first.residuals().scatter(x, &first.y, drawing))
        .with(Layer::line(trace.iter().map(|(x, at)| (*x, at.value))).label("Fit"))
        .with(
            Layer::band(trace.iter().map(|(x, at)| (*x, at.confidence.0, at.confidence.1)))
                .label(format!("{level} confidence"))
                .backdrop(),
        )
        .with_all(first.frame.weights.precision.is_none().then(|| individual().dashed().backdrop()))
}

/// The statistics of any linear model, with a signed r and the transformations.
fn fit_entries(model: &Linear, x_scale: Transform) -> Vec<Entry> {
    let mut entries = tables::case_entries(model);
    let sign = model.estimates.values.last().copied().flatten().map_or(1.0, f64::signum);
    for (own, cell) in
        entries.iter_mut().filter(|(heading, _)| heading.key == "r" || heading.key == "adj_r")
    {
        (*own, *cell) = (heading(&own.key), cell.number().map(|r| sign * r + 0.0).into());
    }
    for (axis, field, scale) in [("x", &TRANSFORM_X, x_scale), ("y", &TRANSFORM_Y, model.scale)] {
        let code =
            if model.command.choice(field) == "I" { "I" } else { powers::choice(scale.power).code };
        let transformation =
            Heading::new(format!("t{axis}"), format!("Transformation of {axis}"), Format::Text);
        let shift =
            Heading::new(format!("shift_{axis}"), format!("Added to {axis}"), Format::Significant);
        entries.extend([
            (transformation.hidden_if(true), code.into()),
            (shift.hidden_if(scale.shift == 0.0), scale.shift.into()),
        ]);
    }
    entries
}
