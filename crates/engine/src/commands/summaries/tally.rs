//! `TALLY`: how often each value occurs.

use std::rc::Rc;

use residua_chart::{Axis, Chart, Layer};
use residua_report::{Format, Heading, Row, RowSource, Table, Visibility, cells};

use super::{Groups, PERCENT, percent};
use crate::design::Weights;
use crate::fields::FREQUENCY;
use crate::language::{Accepts, Field, Group, Kind, Menu, Role, Spec};
use crate::linear::options::DESCRIPTIVES;
use crate::words::{count, list};
use crate::{Context, Error, Output, Result, Sample};

const MOST_BARS: usize = 40;
/// A table of more values than this is read a screenful at a time.
const LONG: usize = 100;

pub const COLUMNS: Field = Field::slot("columns", "Columns", Kind::Columns(Accepts::Groups));

pub static SPEC: Spec = Spec {
    keyword: "TALLY",
    aliases: &["FREQUENCIES"],
    title: "Frequencies",
    summary: "Counts each value of a column, with a bar chart.",
    example: "TALLY speed",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[COLUMNS],
    options: &[Group { title: "Options", open: false, fields: &[DESCRIPTIVES, FREQUENCY] }],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let columns = context.columns(&COLUMNS)?;
    let (sample, weights) = super::weigh(context, Sample::active(context.data))?;
    sample.require_rows(1, "a tally")?;
    let titles: Vec<String> = columns.iter().map(|column| column.title().into()).collect();
    let tallies: Vec<Rc<Tally>> = columns
        .iter()
        .map(|column| {
            Rc::new(Tally::new(column.title(), Groups::of(&sample, column, true), &weights))
        })
        .collect();
    let mut output = Output::new(list(&titles, "and"));
    output.report.notes = [sample.notes(), weights.notes.clone()].concat();
    let opening = |tally: &Rc<Tally>| {
        super::openings::frequencies(&tally.title, &tally.labels, &tally.counts)
    };
    output.report.summary = tallies.iter().filter_map(opening).collect();
    let drawn = tallies.clone();
    output.section("chart", "Bar chart", Visibility::Open).charts(
        "bar-chart",
        titles,
        move |drawing| drawn[drawing.view].chart(),
    );
    for (index, tally) in tallies.into_iter().enumerate() {
        let key =
            if index == 0 { "frequencies".into() } else { format!("frequencies_{}", index + 1) };
        let is_whole = tally.counts.iter().all(|count| count.fract() == 0.0);
        let headings = vec![
            Heading::new(
                "count",
                "Count",
                if is_whole { Format::Exact } else { Format::Decimals(2) },
            ),
            Heading::new("percent", "Percent", PERCENT),
            Heading::new("cumulative_percent", "Cumulative percent", PERCENT),
        ];
        let mut footnote = format!("Percentages are of {}", amount(tally.total(), "value"));
        if tally.missing > 0.0 {
            footnote += &format!(", leaving out {}", amount(tally.missing, "missing value"));
        }
        let table = Table::new(&key, format!("Frequencies of {}", tally.title), "Value", headings)
            .with_footnote(footnote + ".");
        let table = if tally.count() > LONG {
            table.with_source(tally)
        } else {
            table.with_rows((0..tally.count()).map(|index| tally.row(index)))
        };
        output.section("frequencies", "Frequencies", Visibility::Open).ready(table);
    }
    if context.command.flag(&DESCRIPTIVES) {
        let numbers = columns.iter().filter(|column| column.kind != residua_data::Kind::Text);
        let numbers = numbers.map(|column| column.as_numeric()).collect();
        let table = super::describe::table(&sample, &weights, numbers);
        output.section("descriptives", "Descriptive statistics", Visibility::Open).ready(table);
    }
    Ok(output)
}

/// A count, which weights can make a fraction.
fn amount(number: f64, noun: &str) -> String {
    match number.fract() == 0.0 {
        true => count(number as usize, noun),
        false => format!("{} {noun}s", residua_report::significant(number, 6)),
    }
}

struct Tally {
    title: String,
    labels: Vec<String>,
    counts: Vec<f64>,
    cumulative: Vec<f64>,
    missing: f64,
}

impl Tally {
    fn new(title: &str, Groups { labels, members, .. }: Groups, weights: &Weights) -> Self {
        let (mut counts, mut missing) = (vec![0.0; labels.len()], 0.0);
        for (index, member) in members.iter().enumerate() {
            *member.map_or(&mut missing, |group| &mut counts[group as usize]) +=
                weights.frequency(index);
        }
        let mut passed = 0.0;
        let add = |count: &f64| {
            passed += count;
            passed
        };
        Self {
            title: title.into(),
            labels,
            cumulative: counts.iter().map(add).collect(),
            counts,
            missing,
        }
    }

    fn total(&self) -> f64 {
        self.cumulative.last().copied().unwrap_or(0.0)
    }

    fn chart(&self) -> Result<Chart> {
        let mut shown: Vec<usize> = (0..self.count()).collect();
        shown.sort_by(|&a, &b| self.counts[b].total_cmp(&self.counts[a]));
        let &commonest = shown
            .first()
            .ok_or_else(|| Error::new(format!("{} has no values to draw.", self.title)))?;
        shown.truncate(MOST_BARS);
        shown.sort_unstable();
        let title = match self.count() > MOST_BARS {
            true => format!("The {MOST_BARS} commonest values of {}", self.title),
            false => format!("Counts of {}", self.title),
        };
        let description = format!(
            "A bar chart. The commonest value is {}, in {}.",
            self.labels[commonest],
            amount(self.counts[commonest], "row")
        );
        let x = Axis::category(&self.title, shown.iter().map(|&index| &self.labels[index]));
        Ok(Chart::new(title, x, Axis::integer("Count"))
            .describe(description)
            .with(Layer::bars(shown.iter().map(|&index| self.counts[index]))))
    }
}

impl RowSource for Tally {
    fn count(&self) -> usize {
        self.labels.len()
    }

    fn row(&self, index: usize) -> Row {
        let share = |count: f64| percent(count, self.total());
        Row::new(
            &self.labels[index],
            cells![self.counts[index], share(self.counts[index]), share(self.cumulative[index])],
        )
    }

    fn index_of_case(&self, _: usize) -> Option<usize> {
        None
    }
}
