//! `NONLINEAR`: least squares for a typed formula.

use std::rc::Rc;

use residua_core::nonlinear::{self, Failure, Fit, Parameter, Problem, Route};
use residua_report::{Expr, Note, Operator, exact, significant};

use super::formula_model::{FormulaModel, Observations};
use super::report;
use super::translate::Translator;
use crate::evaluate::constant;
use crate::fitted::case_columns;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::linear::options::INTERVAL_GROUP;
use crate::words::list;
use crate::{Context, Error, Output, Result, Sample, fields};

/// The search for starting values grows with the cube of the number of parameters.
const MOST_PARAMETERS: usize = 40;

pub const FORMULA: Field =
    Field::slot("formula", "Formula", Kind::Expression).after(&["=", "~"]).help(
        "Such as a * exp(b * x). Names that are not columns are the parameters, and case matters.",
    );
pub const START: Field = values("start", "Starting values", &["START"])
    .help("Such as a=1 b=0.5. Those that you leave out are searched for.");
const FIX: Field =
    values("fix", "Hold fixed", &["FIX"]).help("Parameters to hold at a known value, such as c=0.");
const AT_LEAST: Field = values("atleast", "Lower bounds", &["ATLEAST"]).help("Such as k=0.");
const AT_MOST: Field = values("atmost", "Upper bounds", &["ATMOST"]).help("Such as top=100.");

const fn values(key: &'static str, label: &'static str, leads: &'static [&'static str]) -> Field {
    Field::slot(key, label, Kind::Assignments).after(leads).optional()
}

pub static SPEC: Spec = Spec {
    keyword: "NONLINEAR",
    aliases: &["NLS"],
    title: "Fit a formula",
    summary: "Fits any formula that you type, and finds its own starting values.",
    example: "NONLINEAR dist = a * speed^b",
    role: Role::Model,
    menu: Menu::Curves,
    slots: &[fields::RESPONSE, FORMULA, START, FIX, AT_LEAST, AT_MOST],
    options: &[super::WEIGHTS, INTERVAL_GROUP, case_columns::OPTIONS],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let (response, typed) = (command.expr(&fields::RESPONSE)?, command.expr(&FORMULA)?);
    let expr = match is_column(context, "e") || is_assigned(context, "e") {
        true => typed.clone(),
        false => with_exponentials(typed),
    };
    let names = parameter_names(context, &expr)?;
    let parameters = read_parameters(context, &names)?;
    let mut translator = Translator::new(&names);
    let formula = translator.formula(&expr)?;
    let sample = Sample::active(context.data);
    let data = Rc::new(Observations::new(context, sample, response, &translator.columns)?);
    let roles = roles(context, &names, &data);

    let problem = Problem {
        formula: &formula,
        parameters: &parameters,
        columns: &data.columns(),
        y: &data.y.values,
        weights: data.weights.combined(),
        known_variance: data.weights.sigma.is_some(),
    };
    let fit = nonlinear::fit(&problem, &**context.progress).map_err(|failure| {
        let advice = match failure {
            Failure::TooFewRows { .. } => "",
            Failure::Undefined { .. } => " Check for a root, a logarithm or a division that cannot be taken, or give START values.",
            _ => " Simplify the formula, hold a parameter with FIX, or give other START values.",
        };
        Error::new(format!("{}{advice} {roles}", report::explain(&failure, &names, &data)))
    })?;

    let mut output = Output::new(format!("{} = {}", response.pretty(), expr.pretty()));
    let model = Rc::new(FormulaModel {
        data,
        expr,
        names,
        formula,
        estimates: fit.estimates.clone(),
        limits: parameters.clone(),
        scatter: Some(fit.scatter()),
        level: command.number(&fields::LEVEL) / 100.0,
    });
    let residuals = report::open(&mut output, &model, &fit, "Fit", Vec::new);
    output.note(Note::information(roles));
    notes(&model, &fit, &parameters).into_iter().for_each(|note| output.note(note));
    let estimates = report::estimates_in_words(&model.coefficients());
    let opening = (!estimates.is_empty())
        .then(|| format!("The best fit has {estimates} (± one standard error)."));
    output.report.summary.extend(opening.into_iter().chain(report::quality(&model.data, &fit)));
    report::close(context, &mut output, &model, &fit, residuals)?;
    Ok(output)
}

fn is_assigned(context: &Context<'_>, name: &str) -> bool {
    let mut all = [START, FIX, AT_LEAST, AT_MOST].into_iter();
    all.any(|field| context.command.assignments(&field).iter().any(|pair| pair.0 == name))
}

/// By its exact name, or by a number such as `V3` unless that is given a value.
fn is_column(context: &Context<'_>, name: &str) -> bool {
    context.data.table.column(name).is_some_and(|column| {
        let is_numbered =
            name.starts_with('V') && column.name.to_lowercase() != name.to_lowercase();
        column.name == name || (is_numbered && !is_assigned(context, name))
    })
}

/// `e^x` as `exp(x)`: as a parameter, that e could never be told apart from a rate.
fn with_exponentials(expr: &Expr) -> Expr {
    let inner = |expr: &Expr| Box::new(with_exponentials(expr));
    match expr {
        Expr::Binary(Operator::Power, base, power) if **base == Expr::name("e") => {
            Expr::call("exp", *inner(power))
        }
        Expr::Binary(operator, left, right) => Expr::Binary(*operator, inner(left), inner(right)),
        Expr::Negate(operand) => Expr::Negate(inner(operand)),
        Expr::Call(name, all) => {
            Expr::Call(name.clone(), all.iter().map(with_exponentials).collect())
        }
        _ => expr.clone(),
    }
}

fn parameter_names(context: &Context<'_>, expr: &Expr) -> Result<Vec<String>> {
    let (columns, others): (Vec<&str>, Vec<&str>) =
        expr.names().into_iter().partition(|name| is_column(context, name));
    let is_let = |name: &str| context.data.standing.constants.iter().any(|(own, _)| own == name);
    let is_parameter =
        |name: &&str| (constant(name).is_none() && !is_let(name)) || is_assigned(context, name);
    let mut names: Vec<String> = others.into_iter().filter(is_parameter).map(Into::into).collect();
    // b1, b2 … b10 are listed in order, wherever they stand in the formula.
    let number = |name: &String| name.trim_start_matches(char::is_alphabetic).parse::<u32>().ok();
    if names.iter().all(|name| number(name).is_some()) {
        names.sort_by_key(number);
    }
    if names.is_empty() {
        let message = "The formula has no parameter to fit: every name in it is a column. Add one, as in a * x^b.";
        return Err(Error::new(message));
    }
    if names.len() > MOST_PARAMETERS {
        return Err(Error::new(format!(
            "A formula may have {MOST_PARAMETERS} parameters at most."
        )));
    }
    if columns.is_empty() && names.len() > 1 {
        let all = list(&context.data.table.names().collect::<Vec<_>>(), "and");
        return Err(Error::new(format!(
            "The formula uses no column, so {} would all be parameters. Case matters here; the columns are {all}.",
            list(&names, "and")
        )));
    }
    Ok(names)
}

fn read_parameters(context: &Context<'_>, names: &[String]) -> Result<Vec<Parameter>> {
    let read = |field: &Field| {
        let mut values = vec![None; names.len()];
        for (name, text) in context.command.assignments(field) {
            let refusal = |fault: &str| Error::about(name, format!("{name} {fault}."));
            let Some(index) = names.iter().position(|known| known == name) else {
                return Err(match is_column(context, name) {
                    true => refusal(
                        "is a column, so it cannot be a parameter. Give the parameter another name",
                    ),
                    false => Error::unknown("parameter", name, names.iter().map(String::as_str)),
                });
            };
            let value = text.parse().ok().or(constant(text)).filter(|value| value.is_finite());
            let value = value.ok_or_else(|| refusal(&format!("needs a number, not {text}")))?;
            if values[index].replace(value).is_some() {
                return Err(refusal("is given twice"));
            }
        }
        Ok(values)
    };
    let (starts, fixed, lowers, uppers) =
        (read(&START)?, read(&FIX)?, read(&AT_LEAST)?, read(&AT_MOST)?);
    let parameter = |(index, name): (usize, &String)| {
        let lower = lowers[index].unwrap_or(f64::NEG_INFINITY);
        let upper = uppers[index].unwrap_or(f64::INFINITY);
        if lower > upper || fixed[index].is_some_and(|value| value < lower || value > upper) {
            return Err(Error::about(
                name,
                format!("No value of {name} meets both of its conditions."),
            ));
        }
        Ok(fixed[index].map_or(Parameter { start: starts[index], lower, upper }, Parameter::fixed))
    };
    names.iter().enumerate().map(parameter).collect()
}

/// Which names were taken as parameters and which as columns.
fn roles(context: &Context<'_>, names: &[String], data: &Observations) -> String {
    let columns: Vec<&String> = data.inputs.iter().map(|input| &input.name).collect();
    let columns = if columns.is_empty() { "none".into() } else { list(&columns, "and") };
    let lookalikes = names.iter().filter_map(|name| {
        let column =
            context.data.table.names().find(|c| c.to_lowercase() == name.to_lowercase())?;
        Some(format!(" Case matters: {name} is not the column {column}."))
    });
    format!(
        "Parameters: {}. Columns: {columns}.{}",
        list(names, "and"),
        lookalikes.collect::<String>()
    )
}

fn notes(model: &FormulaModel, fit: &Fit, parameters: &[Parameter]) -> Vec<Note> {
    let mut notes = match fit.route {
        Route::Given | Route::Searched => Vec::new(),
        Route::Retried => vec![Note::information(
            "The START values led to no minimum, so the fit began again from values found by a search.",
        )],
        Route::Improved { local_sse } => vec![Note::warning(format!(
            "The START values led to a local minimum, with a sum of squares of {}. A search found this better fit, with {}. To stay near START, set bounds.",
            significant(local_sse, 4),
            significant(fit.sse, 4)
        ))],
    };
    for (index, (name, parameter)) in model.names.iter().zip(parameters).enumerate() {
        let value = exact(fit.estimates.values[index]);
        if parameter.is_fixed() {
            notes.push(Note::information(format!("{name} is held at {value}.")));
        } else if fit.on_bound.contains(&index) {
            notes.push(Note::warning(format!(
                "{name} ended on its bound, {value}. It has no standard error, and the others' treat it as fixed."
            )));
        }
    }
    notes
}
