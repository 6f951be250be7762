//! What `BOOTSTRAP` and `SHUFFLE` share: the cases of a linear model, and the fan of refitted curves.

use std::any::Any;
use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer, Scatter};
use residua_core::least_squares::Design;
use residua_core::resample::{Draws, Gathered};
use residua_core::scalar::spaced;
use residua_core::vector;
use residua_data::{Column, Table};
use residua_report::Note;

use super::FAN_LINES;
use crate::commands::{regress, subsets};
use crate::design::Frame;
use crate::fitted::{axis, typical_value};
use crate::linear::Linear;
use crate::words::grouped;
use crate::{Context, Error, Model, Parts, Result};

/// Frequencies are honoured by repeating the rows, up to this many values in all.
const MOST_REPEATED_VALUES: f64 = 2e7;
const CURVE_STEPS: usize = 48;

pub fn downcast<M: Model>(model: &Rc<dyn Model>) -> Option<Rc<M>> {
    (model.clone() as Rc<dyn Any>).downcast().ok()
}

/// A model's rows, with one for each case.
pub struct Cases<'a> {
    own: Design<'a>,
    /// Where there are frequencies: each case's row, and those rows.
    repeated: Option<(Vec<usize>, Gathered)>,
}

impl<'a> Cases<'a> {
    pub fn new(frame: &'a Frame, y: &'a [f64]) -> Result<Self> {
        let weights = &frame.weights;
        let own = frame.design(y).weighted(weights.precision.as_deref().map(Vec::as_slice));
        let Some(counts) = weights.frequencies() else { return Ok(Self { own, repeated: None }) };
        if counts.iter().any(|count| count.fract() != 0.0) {
            return Err(Error::new(
                "Only whole cases can be drawn, and some frequencies are not whole numbers.",
            ));
        }
        let most = MOST_REPEATED_VALUES / (own.columns.len() + 2) as f64;
        if weights.observations > most {
            let most = grouped(most as usize);
            return Err(Error::new(format!(
                "The frequencies add up to more than the {most} cases that can be drawn from."
            )));
        }
        let repeats = |(row, &count): (usize, &f64)| std::iter::repeat_n(row, count as usize);
        let rows: Vec<usize> = counts.iter().enumerate().flat_map(repeats).collect();
        let gathered = Gathered::new(&own, &rows);
        Ok(Self { own, repeated: Some((rows, gathered)) })
    }

    pub fn design(&self) -> Design<'_> {
        self.repeated.as_ref().map_or(self.own.clone(), |(_, gathered)| gathered.design())
    }

    /// A case's place in the model's sample.
    pub fn row(&self, case: usize) -> usize {
        self.repeated.as_ref().map_or(case, |(rows, _)| rows[case])
    }
}

/// Says what was chosen by looking at the data, and is not chosen again in each repeat.
pub fn choices_held(context: &Context<'_>, model: &Linear, consequence: &str) -> Option<Note> {
    let (earlier, output) = context.followed?;
    let is_searched = earlier.command.spec().keyword == regress::SPEC.keyword
        && [regress::TRANSFORM_X, regress::TRANSFORM_Y]
            .iter()
            .any(|field| regress::powers::is_search(earlier.command.choice(field)));
    let choices = [
        (is_searched, "the transformations"),
        (
            output.steps.as_ref().is_some_and(|steps| steps.selects())
                || earlier.command.spec().keyword == subsets::SPEC.keyword,
            "the terms",
        ),
        (model.screened.is_some(), "the outliers"),
    ];
    let chosen: Vec<&str> =
        choices.iter().filter(|choice| choice.0).map(|choice| choice.1).collect();
    (!chosen.is_empty()).then(|| {
        Note::warning(format!(
            "These data chose {}, and the repeats do not choose again, so {consequence}.",
            crate::words::list(&chosen, "and")
        ))
    })
}

/// The model's value in each row of a table of its inputs, under each set of coefficients.
pub type Curves = Box<dyn Fn(&Table, &[Vec<f64>]) -> Result<Vec<Vec<f64>>>>;

/// The curves of a model that is `link` of a sum of terms. `values` tells which are aliased.
pub fn linear_curves(
    frame: &Frame,
    values: &[Option<f64>],
    link: impl Fn(f64) -> f64 + 'static,
) -> Curves {
    let (frame, values) = (frame.clone(), values.to_vec());
    Box::new(move |table, sets| {
        let matrix = frame.code(table)?;
        let row = |row: usize| {
            let constant = frame.schema.intercept.then_some(1.0);
            let all =
                constant.into_iter().chain(matrix.columns.iter().map(|column| column.high[row]));
            all.zip(&values).filter_map(|(entry, kept)| kept.map(|_| entry)).collect::<Vec<_>>()
        };
        let rows: Vec<Vec<f64>> = (0..table.row_count()).map(row).collect();
        Ok(sets
            .iter()
            .map(|set| rows.iter().map(|row| link(vector::dot(row, set))).collect())
            .collect())
    })
}

/// The data and their fit, over the curves of the first repeats.
pub struct Fan {
    pub model: Rc<dyn Model>,
    pub response: Column,
    pub estimates: Vec<f64>,
    pub curves: Curves,
}

impl Fan {
    pub fn of_linear(model: &Rc<Linear>) -> Self {
        let (own, values) = (model.clone(), &model.estimates.values);
        let observed = (0..model.y.len()).map(|index| model.observed(index)).collect();
        Self {
            model: model.clone(),
            response: Column { values: Rc::new(observed), ..model.frame.response.clone() },
            estimates: values.iter().flatten().copied().collect(),
            curves: linear_curves(&model.frame, values, move |value| own.restore(value)),
        }
    }

    /// Adds a view along each numeric input. `noun` names the repeats: "resamples".
    pub fn add(self, parts: &mut Parts, draws: &Draws, noun: &'static str) {
        let numeric: Vec<Column> =
            self.model.inputs().iter().filter(|input| !input.is_categorical()).cloned().collect();
        let mut sets = vec![self.estimates.clone()];
        sets.extend((0..draws.count().min(FAN_LINES)).map(|index| draws.resample(index)));
        if !numeric.is_empty() {
            let views = numeric.iter().map(|input| input.name.clone()).collect();
            parts.charts("fan", views, move |drawing| {
                self.chart(&numeric[drawing.view], &sets, noun, drawing.selected)
            });
        }
    }

    fn chart(
        &self,
        x: &Column,
        sets: &[Vec<f64>],
        noun: &str,
        selected: Option<usize>,
    ) -> Result<Chart> {
        let (inputs, (low, high)) = (self.model.inputs(), vector::range(&x.values));
        let grid: Vec<f64> = spaced(low, high, CURVE_STEPS).collect();
        let column = |input: &Column| {
            let values = if input.name == x.name {
                grid.clone()
            } else {
                vec![typical_value(input); grid.len()]
            };
            Column { values: Rc::new(values), ..input.clone() }
        };
        let curves = (self.curves)(&Table::new(inputs.iter().map(column).collect()), sets)?;
        let line = |values: &Vec<f64>| {
            Layer::line(grid.iter().copied().zip(values.iter().copied())).backdrop()
        };
        let title = format!("The fits of {} {noun}", sets.len() - 1);
        let held = if inputs.len() > 1 { ", others held at typical values" } else { "" };
        let cases = Scatter::new(&x.values, &self.response.values)
            .rows(|index| self.model.sample().case(index));
        Ok(Chart::new(format!("{title}{held}"), axis(x), self.response.title())
            .describe(format!("{title} as faint lines, behind the data and their own fit."))
            .with_all(
                curves[1..]
                    .iter()
                    .map(|values| line(values).ink(Ink::Ghost).label(format!("Fits of {noun}"))),
            )
            .with(cases.selected(selected))
            .with(line(&curves[0]).label("Fit of the data")))
    }
}
