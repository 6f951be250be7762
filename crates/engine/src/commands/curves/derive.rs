//! `DERIVE`: a quantity computed from the latest model's estimates, with its propagated error.

use residua_core::formula::Program;
use residua_report::{
    Equation, Expr, Format, Heading, Note, Visibility, plus_or_minus, significant,
};

use super::translate::Translator;
use crate::design::INTERCEPT;
use crate::evaluate::constant;
use crate::fitted::{Coefficient, coefficient_table};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::vocabulary::percent;
use crate::{Context, Error, Output, Parameters, Result};

const NAME: Field = Field::slot("name", "Name", Kind::NewName).help("What to call the quantity.");
const FORMULA: Field = Field::slot("formula", "Formula", Kind::Expression).after(&["="]).help(
    "In the names of the model's parameters or terms, such as 4 * pi^2 / slope. A line has intercept and slope.",
);

pub static SPEC: Spec = Spec {
    keyword: "DERIVE",
    aliases: &[],
    title: "Derived quantity",
    summary: "Computes a quantity from the latest model's estimates, with its propagated error.",
    example: "REGRESS dist WITH speed\nDERIVE crossing = -intercept / slope",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[NAME, FORMULA],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let model = context.model()?;
    let parameters = model.parameters().ok_or_else(|| {
        Error::new("DERIVE needs estimates with standard errors, and this model has none.")
    })?;
    let (name, typed) =
        (context.command.name(&NAME).unwrap_or_default(), context.command.expr(&FORMULA)?);
    let mut used = Vec::new();
    let expr = typed.map_names(&mut |name| {
        let Some(index) = position(&parameters, name) else {
            let known =
                parameters.names.iter().map(|n| if n == INTERCEPT { "intercept" } else { n });
            return constant(name)
                .map(Expr::Number)
                .ok_or_else(|| Error::unknown("parameter", name, known));
        };

        if !used.contains(&index) {
            used.push(index);
        }
        Ok(Expr::name(&parameters.names[index]))
    })?;
    let mut translator = Translator::new(&parameters.names);
    let formula = translator.formula(&expr)?;
    if used.is_empty() || !translator.columns.is_empty() {
        return Err(Error::new("The formula must use the model's parameters, and no column."));
    }

    let (mut value, mut gradient) = (f64::NAN, Vec::new());
    Program::new(&formula, &used).run(&[], &parameters.estimates, 1, |block| {
        value = block.values()[0];
        gradient.extend((0..used.len()).map(|position| block.derivative(position)[0]));
    });
    let slopes = || used.iter().zip(&gradient);
    let covariance = |a: usize, b: usize| parameters.covariance[a * parameters.names.len() + b];
    let variance: f64 = slopes()
        .flat_map(|(&a, da)| slopes().map(move |(&b, db)| da * covariance(a, b) * db))
        .sum();
    if !(value.is_finite() && variance.is_finite()) {
        return Err(Error::new(format!("{name} or its error is undefined at the fitted values.")));
    }
    let (error, level) = (variance.max(0.0).sqrt(), model.level());
    let derived = Coefficient::all([(name.into(), Some(value), Some(error))], parameters.df, level);

    let (mut output, shown) = (Output::new(name), plus_or_minus(value, error));
    output.headline_as(Heading::new("value", name, Format::Text), shown.as_str());
    output.report.equations.push(Equation::new("", Expr::name(name), typed.clone()));
    let (lower, upper) = derived[0].interval.unwrap_or((value, value));
    let digits = 4.max((libm::log10(value.abs() / error).clamp(0.0, 12.0) + 3.0) as usize);
    output.report.summary.push(format!(
        "{name} = {shown} (± one standard error), with a {} interval of {} to {}.",
        percent(level),
        significant(lower, digits),
        significant(upper, digits)
    ));
    if !formula.is_linear_in(&used) && error > 0.3 * value.abs() {
        output.note(Note::warning(
            "The error is large beside the value, so treating the formula as linear may mislead: the true interval can be lopsided.",
        ));
    }
    let mut table = coefficient_table(&derived, parameters.df, level).with_footnote(
        "The error is propagated to first order, with the covariances of the estimates.",
    );
    (table.key, table.title, table.corner) =
        ("derived".into(), "Derived quantity".into(), "Name".into());
    table.headings[0].help.clear();
    output.section("derived", "Derived quantity", Visibility::Open).ready(table);
    Ok(output)
}

/// By exact name, then as `intercept` or `slope`, then in any case.
fn position(parameters: &Parameters, name: &str) -> Option<usize> {
    let (names, folded) = (&parameters.names, name.to_lowercase());
    let slopes: Vec<usize> = (0..names.len()).filter(|&i| names[i] != INTERCEPT).collect();
    let by_role = match folded.as_str() {
        "intercept" | "constant" => names.iter().position(|known| known == INTERCEPT),
        "slope" if slopes.len() == 1 => Some(slopes[0]),
        _ => None,
    };
    let in_any_case = || names.iter().position(|known| known.to_lowercase() == folded);
    names.iter().position(|known| known == name).or(by_role).or_else(in_any_case)
}
