//! `RIDGE`: regression that trades a little bias for steadier coefficients.

use std::rc::Rc;

use residua_chart::{Axis, Chart, Layer};
use residua_core::least_squares::Fit;
use residua_core::ridge::{Ridge, Solution};
use residua_core::scalar::spaced;
use residua_report::{
    Action, Format, Heading, Mark, Note, Row, Table, Visibility, cells, exact, significant,
};

use super::term_model::TermModel;
use crate::design::Frame;
use crate::fitted::case_columns;
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::vocabulary::{entry, heading, headings};
use crate::{Context, Error, Output, Result, fields};

/// Beyond this the decomposition takes many seconds.
pub(super) const MOST_COLUMNS: usize = 500;
const MOST_TRACED: usize = 10;
const TRACE: [f64; 11] = [0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];

const K: Field = Field::option("K", "Ridge constant", Kind::Number(Bounds::from_to(0.0, 1e9)))
    .help("What is added to the diagonal of the correlations. Left empty, it is chosen by cross-validation.");

pub static SPEC: Spec = Spec {
    keyword: "RIDGE",
    aliases: &[],
    title: "Ridge regression",
    summary: "Shrinks the coefficients of collinear predictors, by an amount that is cross-validated.",
    example: "RIDGE dist ~ poly(speed, 3)",
    role: Role::Model,
    menu: Menu::OtherModels,
    slots: &[fields::RESPONSE, fields::TERMS],
    options: &[
        Group { title: "Shrinkage", open: true, fields: &[K] },
        super::WEIGHTS,
        case_columns::OPTIONS,
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let frame = super::numeric_frame(context)?;
    let ordinary = least_squares(&frame)?;
    let ridge = Rc::new(Ridge::new(&ordinary));
    // Rounded, so that the K that is shown gives the same result when it is typed.
    let best = format!("{:.2e}", ridge.best_k()).parse().unwrap_or(0.0);
    let k = context.command.optional_number(&K).unwrap_or(best);
    if k == 0.0 && ordinary.coefficients().contains(&None) {
        return Err(Error::about(
            "K",
            "Some predictors are combinations of others, so K must be above 0.",
        ));
    }
    let solution = ridge.solve(k);
    let names: Vec<String> = frame.schema.predictors.iter().map(|p| p.name.clone()).collect();
    let model = Rc::new(TermModel {
        response: frame.response_expr.clone(),
        estimates: solution.coefficients.iter().copied().map(Some).collect(),
        errors: None,
        link: None,
        level: 0.95,
        frame,
    });
    let frame = &model.frame;
    let mut output = Output::new(format!("{} on {}", frame.response.name, frame.schema.in_words()));
    output.report.equations.extend(model.equation(frame.response_expr.clone()));
    output.report.notes = model.notes();
    output.note(Note::information(
        "Ridge estimates are biased towards 0 on purpose, so they have no p-values or intervals.",
    ));
    output.model = Some(model.clone());
    output.headline_as(k_heading(), k);
    output.headline("r2", solution.r2);
    output.headline("n", frame.weights.observations);
    output.report.summary = summary(&ordinary, &solution, k, best);

    let (traced, validated, listed) = (ridge.clone(), ridge.clone(), ridge.clone());
    let (legend, columns) = (names.clone(), names.clone());
    output
        .section("trace", "Ridge trace", Visibility::Open)
        .chart("trace", move |_| Ok(trace_chart(&traced, &legend, k, best)))
        .chart("cross_validation", move |_| Ok(validation_chart(&validated, k, best)));
    let spare = frame.weights.observations - 1.0 - solution.effective_df;
    let scatter = (solution.sse / spare.max(1.0)).sqrt();
    let entries = vec![
        entry("n", frame.weights.observations),
        entry("n_missing", frame.sample.missing()),
        (k_heading(), k.into()),
        entry("r2", solution.r2),
        entry("see", (spare >= 1.0).then_some(scatter)),
        entry("sse", solution.sse),
        entry("effective_df", solution.effective_df),
        entry("gcv", ridge.cross_validated_error(k)),
    ];
    output
        .section("coefficients", "Coefficients", Visibility::Open)
        .ready(coefficients(&model, &solution, &ordinary));
    output
        .section("fit", "Fit", Visibility::Open)
        .ready(Table::record("fit", "Fit", "model", entries));
    let is_singular = ordinary.coefficients().contains(&None);
    output
        .section("trace_table", "Betas at other values of K", Visibility::Folded)
        .table(move || Ok(trace_table(&listed, &columns, k, &TRACE[usize::from(is_singular)..])));
    model.add_residuals(context, &mut output, scatter)?;
    Ok(output)
}

fn least_squares(frame: &Frame) -> Result<Fit> {
    let count = frame.schema.predictors.len();
    if !frame.schema.intercept || !(1..=MOST_COLUMNS).contains(&count) {
        return Err(Error::new(format!(
            "RIDGE works on correlations, so it needs the constant and from 1 to {MOST_COLUMNS} predictors."
        )));
    }
    if frame.weights.observations < 3.0 {
        frame.sample.require_rows(3, "ridge regression")?;
    }
    for (predictor, values) in frame.schema.predictors.iter().zip(&frame.matrix.columns) {
        super::require_variation(&predictor.name, &values.high, "so it has no correlations")?;
    }
    frame.design(&frame.response.values).fit().map_err(|error| frame.explain(error))
}

fn k_heading() -> Heading {
    Heading {
        help: "What is added to the diagonal of the correlations.".into(),
        ..Heading::new("k", "K", Format::Exact)
    }
}

fn summary(ordinary: &Fit, solution: &Solution, k: f64, best: f64) -> Vec<String> {
    let choice = match k == best {
        true => format!("Generalised cross-validation chose K = {}.", exact(k)),
        false => {
            format!("K is {}; generalised cross-validation would choose {}.", exact(k), exact(best))
        }
    };
    let largest = |values: Vec<f64>| significant(values.into_iter().fold(0.0, f64::max), 3);
    let effect = ordinary.r2().filter(|_| !ordinary.coefficients().contains(&None) && k > 0.0).map(|r2| {
        format!(
            "Against least squares, the largest VIF falls from {} to {}, and R² from {r2:.4} to {:.4}.",
            largest(ordinary.vif().into_iter().flatten().collect()),
            largest(solution.vif.clone()),
            solution.r2
        )
    });
    [choice].into_iter().chain(effect).collect()
}

fn coefficients(model: &TermModel, solution: &Solution, ordinary: &Fit) -> Table {
    let mut columns = headings(&["estimate", "beta"]);
    columns.push(Heading { help: "How many times the coefficient's variance is what it would be in least squares with unrelated predictors.".into(), ..heading("vif") });
    columns.push(heading("ols_estimate"));
    let rows = model.coefficients().into_iter().enumerate().map(|(index, coefficient)| {
        let of_slope = |values: &[f64]| values.get(index.wrapping_sub(1)).copied();
        let (beta, vif) = (of_slope(&solution.betas), of_slope(&solution.vif));
        Row {
            cells: cells![coefficient.estimate, beta, vif, ordinary.coefficients()[index]],
            ..coefficient.row()
        }
    });
    Table::new("coefficients", "Coefficients", "Term", columns).with_rows(rows)
}

/// Values of K on a log scale, with room on both sides of those that are marked.
fn grid(k: f64, best: f64) -> Vec<f64> {
    let (low, high) = if k > 0.0 { (k.min(best), k.max(best)) } else { (best, best) };
    let (from, to) = (libm::log10(low / 10.0).min(-3.0), libm::log10(high * 10.0).max(0.0));
    spaced(from, to, 100).map(libm::exp10).collect()
}

fn along_k(title: &str, y: &str, k: f64) -> Chart {
    let marker = (k > 0.0).then(|| Layer::vline(k).dashed().label(format!("K = {}", exact(k))));
    Chart::new(title, Axis::number("K").log(), y).with_all(marker)
}

fn trace_chart(ridge: &Ridge, names: &[String], k: f64, best: f64) -> Chart {
    let path: Vec<(f64, Vec<f64>)> =
        grid(k, best).into_iter().map(|k| (k, ridge.solve(k).betas)).collect();
    let mut shown: Vec<usize> = (0..names.len()).collect();
    shown.sort_by(|&a, &b| path[0].1[b].abs().total_cmp(&path[0].1[a].abs()));
    shown.truncate(MOST_TRACED);
    shown.sort_unstable();
    let line = |(series, &j): (usize, &usize)| {
        Layer::line(path.iter().map(|(k, betas)| (*k, betas[j]))).series(series).label(&names[j])
    };
    let title =
        if names.len() > MOST_TRACED { "Ridge trace of the largest betas" } else { "Ridge trace" };
    along_k(title, "Beta", k)
        .describe(
            "Each standardised coefficient as K grows. A useful K is where the lines have settled.",
        )
        .with(Layer::hline(0.0))
        .with_all(shown.iter().enumerate().map(line))
}

fn validation_chart(ridge: &Ridge, k: f64, best: f64) -> Chart {
    along_k("Cross-validated error", "Mean squared error of prediction", k)
        .describe("The estimated error on new cases. The best K is at the lowest point.")
        .with(Layer::line(grid(k, best).into_iter().map(|k| (k, ridge.cross_validated_error(k)))))
}

fn trace_table(ridge: &Ridge, names: &[String], current: f64, values: &[f64]) -> Table {
    let betas =
        names.iter().map(|name| Heading::new(format!("beta[{name}]"), name, Format::Decimals(4)));
    let row = |&k: &f64| {
        let solution = ridge.solve(k);
        let values =
            [solution.r2, ridge.cross_validated_error(k)].into_iter().chain(solution.betas);
        Row::new(exact(k), values.map(Into::into).collect())
            .marked_if(k == current, Mark::Current)
            .on_click(Action::new("Use this K").set(K.key, exact(k)))
    };
    Table::new(
        "trace",
        "Betas by K",
        "K",
        headings(&["r2", "gcv"]).into_iter().chain(betas).collect(),
    )
    .with_rows(values.iter().map(row))
}
