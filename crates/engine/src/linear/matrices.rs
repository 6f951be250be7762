//! Correlations and cross-products of a model's variables, all read from its QR factor.

use nalgebra::DMatrix;
use residua_chart::{Axis, Chart, Layer};
use residua_core::correlation;
use residua_report::{Cell, Format, Heading, Row, Table, cells};

use super::Estimates;
use crate::words::list;
use crate::{Error, Result, tables};

/// A square table of more variables than this is too large to read or to send to the page.
const MOST_VARIABLES: usize = 250;

/// The response, then the predictors that are not aliased: their names and their places in the factor.
fn variables(estimates: &Estimates) -> Result<(Vec<String>, Vec<usize>)> {
    let (schema, first) = (&estimates.schema, usize::from(estimates.schema.intercept));
    let kept =
        (0..schema.predictors.len()).filter(|index| estimates.values[index + first].is_some());
    let predictors = kept.map(|index| (schema.predictors[index].name.clone(), index));
    let (names, places): (Vec<_>, Vec<_>) = [(estimates.response.clone(), schema.predictors.len())]
        .into_iter()
        .chain(predictors)
        .unzip();
    if names.len() > MOST_VARIABLES {
        return Err(Error::new(format!(
            "Matrices are shown for up to {MOST_VARIABLES} variables."
        )));
    }
    Ok((names, places))
}

fn part(matrix: &DMatrix<f64>, places: &[usize]) -> DMatrix<f64> {
    DMatrix::from_fn(places.len(), places.len(), |a, b| matrix[(places[a], places[b])])
}

fn values(key: &str, title: &str, names: &[String], matrix: &DMatrix<f64>) -> Table {
    let headings = vec![Heading::new("value", title, Format::Significant)];
    tables::pairs(key, title, names, headings, |a, b| Some(cells![matrix[(a, b)]]))
}

pub fn correlations(estimates: &Estimates) -> Result<Table> {
    let ((names, places), n) = (variables(estimates)?, estimates.fit.observations());
    let r = part(&estimates.fit.factor().correlations(), &places);
    Ok(tables::correlations("correlations", "Correlations", &names, &r, n, n - 2.0))
}

pub fn heat_map(estimates: &Estimates) -> Result<Chart> {
    let (names, places) = variables(estimates)?;
    let r = part(&estimates.fit.factor().correlations(), &places);
    Ok(Chart::new("Correlations", Axis::category("", &names), Axis::category("", &names))
        .describe("A heat map of the correlations between the model's variables.")
        .with(Layer::heat(names.len(), r.as_slice().to_vec(), (-1.0, 1.0))))
}

/// Holds the `controls` constant or, without any, every other variable of the model.
pub fn partial_correlations(estimates: &Estimates, controls: &[String]) -> Result<Table> {
    let ((names, places), n) = (variables(estimates)?, estimates.fit.observations());
    let (key, all) = ("partial_correlations", estimates.fit.factor().correlations());
    if controls.is_empty() {
        let r = correlation::partial(&part(&all, &places)).ok_or_else(|| {
            Error::new(
                "There are no partial correlations: one variable is determined by the others.",
            )
        })?;
        return Ok(tables::correlations(
            key,
            "Partial correlations",
            &names,
            &r,
            n,
            n - names.len() as f64,
        ));
    }
    let schema = &estimates.schema;
    let term = |name: &String| {
        let labels = || schema.terms.iter().map(|coded| coded.term.label());
        labels().position(|label| label == *name).ok_or_else(|| {
            Error::about(
                name,
                format!(
                    "{name} is not a predictor of this model, so it cannot be held constant here."
                ),
            )
        })
    };
    let held = schema.predictors_of(&controls.iter().map(term).collect::<Result<Vec<_>>>()?);
    let (names, mut order): (Vec<String>, Vec<usize>) =
        names.into_iter().zip(places).filter(|(_, place)| !held.contains(place)).unzip();
    order.extend(&held);
    let (r, counted) = correlation::partial_given(&part(&all, &order), held.len());
    let title = format!("Partial correlations, given {}", list(controls, "and"));
    Ok(tables::correlations(key, &title, &names, &r, n, n - 2.0 - counted as f64))
}

pub fn inverse_correlations(estimates: &Estimates) -> Result<Table> {
    let names = variables(estimates)?.0;
    Ok(values(
        "inverse_correlations",
        "Inverted correlations of the predictors",
        &names[1..],
        &estimates.fit.inverse_correlations(),
    ))
}

/// The sums of squares and products about zero, and about the means.
pub fn cross_products(estimates: &Estimates) -> Result<[Table; 2]> {
    let (names, places) = variables(estimates)?;
    let table = |key, title, centred| {
        values(key, title, &names, &part(&estimates.fit.factor().cross_products(centred), &places))
    };
    Ok([
        table("cross_products", "Total sums of squares and products", false),
        table(
            "residual_cross_products",
            "Residual sums of squares and products (about the means)",
            true,
        ),
    ])
}

pub fn condition_indices(estimates: &Estimates) -> Result<Table> {
    variables(estimates)?;
    let mut headings = vec![
        Heading::new("eigenvalue", "Eigenvalue", Format::Significant),
        Heading::new("condition_index", "Condition index", Format::Decimals(2)),
    ];
    let names = estimates.schema.coefficient_names().into_iter();
    headings.extend(
        names.map(|name| Heading::new(format!("proportion[{name}]"), name, Format::Decimals(2))),
    );
    let rows = estimates.fit.dimensions().into_iter().enumerate().map(|(index, dimension)| {
        let mut cells = cells![dimension.eigenvalue, dimension.condition_index];
        cells.extend(dimension.proportions.into_iter().map(Cell::from));
        Row::new(index + 1, cells)
    });
    Ok(Table::new("collinearity", "Condition indices and variance proportions", "Dimension", headings)
        .with_rows(rows)
        .with_footnote("An index above 30 with two or more proportions above 0.5 marks terms that are nearly dependent."))
}
