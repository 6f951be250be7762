//! `CALIBRATE`: inverse prediction, the x at which the latest model gives an observed y.

use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer};
use residua_core::calibration::{self, Band, Solution};
use residua_core::distributions::t_critical;
use residua_core::{scalar, vector};
use residua_data::Column;
use residua_report::{
    Cell, Expr, Format, Heading, Note, Row, Table, Visibility, exact, significant,
};

use crate::evaluate::evaluate;
use crate::fitted::axis;
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::vocabulary::{limits, percent};
use crate::words::list;
use crate::{Context, Dataset, Error, Model, Output, Prediction, Result, Sample, parse_value};

const MOST_READINGS: usize = 200;
const MOST_SENTENCES: usize = 2;

const READINGS: Field = Field::slot("readings", "Observed y", Kind::Literals)
    .help("One value for each unknown sample. After LOGISTIC, a probability such as 0.5.");
const AT: Field = Field::slot("at", "Other predictors", Kind::Assignments)
    .after(&["AT"])
    .optional()
    .help("A value for every predictor but the unknown one, such as g=\"b\".");
const REPEATS: Field =
    Field::option("REPEATS", "Readings in each value", Kind::Number(Bounds::whole(0, 1_000_000)))
        .default("1")
        .help("How many readings each y is the mean of. 0 takes y as exact.");

const SIGMA: Field =
    Field::option("SIGMA", "Uncertainty of a reading", Kind::Number(Bounds::POSITIVE))
        .help("A known standard uncertainty, in place of the scatter about the curve.");

pub static SPEC: Spec = Spec {
    keyword: "CALIBRATE",
    aliases: &[],
    title: "Inverse prediction",
    summary: "Finds the x at which the latest model gives an observed y, with an interval.",
    example: "REGRESS dist WITH speed\nCALIBRATE 40",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[READINGS, AT],
    options: &[Group { title: "Readings", open: true, fields: &[REPEATS, SIGMA] }],
};

/// A model along one input, with the others held.
#[derive(Clone)]
struct Slice {
    model: Rc<dyn Model>,
    x: Column,
    held: Vec<Column>,
    /// 0 where the observed value has no error of its own.
    repeats: f64,
    /// How far one reading of known uncertainty may stray, on the model's scale.
    known_reach: Option<f64>,
}

impl Slice {
    fn new(context: &Context<'_>) -> Result<Self> {
        let model = context.model()?.clone();
        let (mut free, mut held) = (model.inputs().to_vec(), Vec::new());
        for (name, text) in context.command.assignments(&AT) {
            let own_name = context.data.table.column(name).map_or(name, |column| &column.name);
            let index = free.iter().position(|input| input.name == *own_name).ok_or_else(|| {
                Error::unknown("predictor", name, free.iter().map(|input| input.name.as_str()))
            })?;
            let input = free.remove(index);
            held.push(Column { values: Rc::new(vec![parse_value(&input, text)?]), ..input });
        }
        match free.as_slice() {
            [x] if !x.is_categorical() => Ok(Self {
                x: x.clone(),
                model,
                held,
                repeats: context.command.number(&REPEATS),
                known_reach: None,
            }),
            [] | [_] => Err(Error::new("CALIBRATE needs one numeric predictor left to solve for.")),
            _ => Err(Error::new(format!(
                "CALIBRATE solves for one predictor. After AT, give values for all but one of {}.",
                list(&free.iter().map(|input| &input.name).collect::<Vec<_>>(), "and")
            ))),
        }
    }

    fn predict(&self, x: f64) -> Prediction {
        let x = Column { values: Rc::new(vec![x]), ..self.x.clone() };
        let case = residua_data::Table::new(self.held.iter().cloned().chain([x]).collect());
        self.model
            .predict(&case)
            .ok()
            .and_then(|mut all| all.pop())
            .unwrap_or(Prediction::UNDEFINED)
    }

    /// The band within which the mean of the readings should fall: the curve's own error, with a
    /// share of what one new case adds to it.
    fn band(&self, x: f64) -> Band {
        let Prediction { value, confidence, individual } = self.predict(x);
        let reach = |curve: f64, case: f64| {
            let (curve, case) = ((curve - value).powi(2), (case - value).powi(2));
            let own = self.known_reach.map_or(case - curve, |reach| reach * reach);
            (if self.repeats == 0.0 { curve } else { curve + own / self.repeats }).sqrt()
        };
        // A limit that a transformed y cannot be turned back from rules nothing out.
        let open = |reach: f64| if reach.is_nan() && value.is_finite() { 1e300 } else { reach };
        let lower = value - open(reach(confidence.0, individual.0));
        Band { value, lower, upper: value + open(reach(confidence.1, individual.1)) }
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut slice = Slice::new(context)?;
    let (x, range) = (slice.x.clone(), vector::range(&slice.x.values));
    let (typed, sigma) = (readings(context)?, context.command.optional_number(&SIGMA));
    let (y, observed) = on_model_scale(context, &*slice.model, &typed)?;
    let shifted: Vec<f64> = typed.iter().map(|value| value + sigma.unwrap_or(0.0)).collect();
    let (_, shifted) = on_model_scale(context, &*slice.model, &shifted)?;
    let mut output = Output::new(format!("{} from {y}", x.name));
    let middle = slice.predict(0.5 * (range.0 + range.1));
    let is_defined = |(lower, upper): (f64, f64)| lower.is_finite() || upper.is_finite();
    if slice.repeats > 0.0
        && sigma.is_none()
        && !is_defined(middle.individual)
        && is_defined(middle.confidence)
    {
        slice.repeats = 0.0;
        output.note(Note::information(format!(
            "The intervals take {y} as exact, since this model has no one scatter for a new reading. If it was measured, give its SIGMA."
        )));
    }

    let level = slice.model.level();
    let mut columns = vec![
        Heading::new("y", &y, Format::Exact),
        Heading::new("estimate", &x.name, Format::Significant),
    ];
    columns.extend(limits(level));
    let mut table = Table::new("calibration", "Inverse prediction", "", columns);
    let mut found = Vec::new();
    for ((&typed, &observed), shifted) in typed.iter().zip(&observed).zip(shifted) {
        slice.known_reach = sigma.map(|_| (shifted - observed) * t_critical(level, f64::INFINITY));
        let solutions = calibration::invert(|x| slice.band(x), range, observed);
        let at = format!("{y} = {}", exact(typed));
        output.report.notes.extend(caveats(&solutions, &at, &x, range));
        for solution in &solutions {
            let shown = |value: Option<f64>| match value.filter(|_| x.kind.is_temporal()) {
                Some(value) => Cell::Labelled(value, x.value_text(value)),
                None => value.into(),
            };
            let cells = vec![
                typed.into(),
                shown(Some(solution.x)),
                shown(solution.lower),
                shown(solution.upper),
            ];
            table.rows.push(Row::new(table.rows.len() + 1, cells));
            found.push((observed, *solution));
        }
        let said = solutions.iter().map(|solution| sentence(solution, &at, &x, level));
        output
            .report
            .summary
            .extend(said.take(MOST_SENTENCES.saturating_sub(output.report.summary.len())));
    }
    if found.is_empty() {
        let values: Vec<String> = typed.iter().copied().map(exact).collect();
        return Err(Error::new(format!(
            "The fitted curve never reaches {y} = {}.",
            list(&values, "or")
        )));
    }
    output
        .section("calibration", "Inverse prediction", Visibility::Open)
        .ready(table)
        .chart("calibration", move |_| Ok(chart(&slice, &found)));
    Ok(output)
}

fn readings(context: &Context<'_>) -> Result<Vec<f64>> {
    let number = |text: &String| {
        let value = text.parse().ok().filter(|value: &f64| value.is_finite());
        value.ok_or_else(|| {
            Error::about(text, format!("An observed y must be a number, not {text}."))
        })
    };
    let typed = context.command.literals(&READINGS);
    if typed.len() > MOST_READINGS {
        return Err(Error::new(format!("CALIBRATE takes {MOST_READINGS} values at most.")));
    }
    typed.iter().map(number).collect()
}

/// The name of what was observed, and its values as the model predicts them: after a model of
/// log(y), readings are still of y.
fn on_model_scale(
    context: &Context<'_>,
    model: &dyn Model,
    values: &[f64],
) -> Result<(String, Vec<f64>)> {
    let response = model.response();
    let measured: Vec<&str> = response
        .names()
        .into_iter()
        .filter(|name| context.data.table.column(name).is_some())
        .collect();
    let (&[name], false) = (measured.as_slice(), matches!(response, Expr::Name(_))) else {
        return Ok((response.label(), values.to_vec()));
    };
    let table = residua_data::Table::new(vec![Column::number(name, values.to_vec())]);
    let scaled = evaluate(&response, &Sample::active(&Rc::new(Dataset::new(table))))?.values;
    Ok((name.into(), scaled.to_vec()))
}

fn caveats(solutions: &[Solution], at: &str, x: &Column, range: (f64, f64)) -> Option<Note> {
    let name = &x.name;
    Some(Note::warning(match solutions {
        [] => format!("The fitted curve never reaches {at}."),
        [only] if !(range.0..=range.1).contains(&only.x) => {
            format!(
                "For {at}, {name} is outside the range of the data: the fit may not hold there."
            )
        }
        [only] if only.lower.is_none() || only.upper.is_none() => {
            format!(
                "For {at} the interval is open-ended: the curve is too flat or too uncertain to close it."
            )
        }
        [_] => return None,
        _ => format!("The curve reaches {at} at {} values of {name}.", solutions.len()),
    }))
}

fn sentence(solution: &Solution, at: &str, x: &Column, level: f64) -> String {
    let shown =
        |value: f64| if x.kind.is_temporal() { x.value_text(value) } else { significant(value, 5) };
    let interval = solution.lower.zip(solution.upper).map(|(lower, upper)| {
        format!(", with a {} interval of {} to {}", percent(level), shown(lower), shown(upper))
    });
    format!(
        "{at} corresponds to {} = {}{}.",
        x.name,
        shown(solution.x),
        interval.unwrap_or_default()
    )
}

fn chart(slice: &Slice, found: &[(f64, Solution)]) -> Chart {
    let (low, high) = vector::range(&slice.x.values);
    let is_near = |limit: &f64| (2.0 * low - high..2.0 * high - low).contains(limit);
    let ends = found
        .iter()
        .flat_map(|(_, s)| [Some(s.x), s.lower.filter(is_near), s.upper.filter(is_near)]);
    let (low, high) = vector::range(&ends.flatten().chain([low, high]).collect::<Vec<_>>());
    let trace: Vec<(f64, Band)> =
        scalar::spaced(low, high, 200).map(|x| (x, slice.band(x))).collect();
    let closed = |edge: f64| if edge.abs() < 1e299 { edge } else { f64::NAN };
    let band = Layer::band(trace.iter().map(|(x, at)| (*x, closed(at.lower), closed(at.upper))));
    let intervals = found
        .iter()
        .map(|(y, s)| (*y, s.lower.unwrap_or(low).max(low), s.upper.unwrap_or(high).min(high)));
    Chart::new("Reading the curve backwards", axis(&slice.x), slice.model.response().label())
        .describe("Each observed y is carried across to the curve; its interval ends where it leaves the band.")
        .with(band.label(format!("{} band", percent(slice.model.level()))))
        .with(Layer::line(trace.iter().map(|(x, at)| (*x, at.value))).label("Fit"))
        .with(Layer::intervals(intervals).ink(Ink::Data))
        .with(Layer::points(found.iter().map(|(y, s)| (s.x, *y))).ink(Ink::Data).label("Solution"))
}
