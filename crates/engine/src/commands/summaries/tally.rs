//! `TALLY`: how often each value occurs.

use std::cmp::Reverse;
use std::rc::Rc;

use residua_chart::{Axis, Chart, Layer};
use residua_report::{Format, Heading, Row, RowSource, Table, Visibility, cells};

use super::{Groups, PERCENT, percent};
use crate::commands::data::COLUMNS;
use crate::language::{Menu, Role, Spec};
use crate::words::{count, grouped, list};
use crate::{Context, Error, Output, Result, Sample};

const MOST_BARS: usize = 40;
/// A table of more values than this is read a screenful at a time.
const LONG: usize = 100;

pub static SPEC: Spec = Spec {
    keyword: "TALLY",
    aliases: &["FREQUENCIES"],
    title: "Frequencies",
    summary: "Counts each value of a column, with a bar chart.",
    example: "TALLY speed",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[COLUMNS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (columns, sample) = (context.columns(&COLUMNS)?, Sample::active(context.data));
    sample.require_rows(1, "a tally")?;
    let titles: Vec<String> = columns.iter().map(|column| column.title().into()).collect();
    let tallies: Vec<Rc<Tally>> = columns
        .iter()
        .map(|column| Rc::new(Tally::new(column.title(), Groups::of(&sample, column, true))))
        .collect();
    let mut output = Output::new(list(&titles, "and"));
    output.report.notes = sample.notes();
    let drawn = tallies.clone();
    output.section("chart", "Bar chart", Visibility::Open).charts(
        "bar-chart",
        titles,
        move |drawing| drawn[drawing.view].chart(),
    );
    for (index, tally) in tallies.into_iter().enumerate() {
        let key =
            if index == 0 { "frequencies".into() } else { format!("frequencies_{}", index + 1) };
        let headings = vec![
            Heading::new("count", "Count", Format::Exact),
            Heading::new("percent", "Percent", PERCENT),
            Heading::new("cumulative_percent", "Cumulative percent", PERCENT),
        ];
        let mut footnote = format!("Percentages are of {}", count(tally.total(), "value"));
        if tally.total() < sample.len() {
            footnote += &format!(", leaving out {} missing", grouped(sample.len() - tally.total()));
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
    Ok(output)
}

struct Tally {
    title: String,
    labels: Vec<String>,
    counts: Vec<usize>,
    cumulative: Vec<usize>,
}

impl Tally {
    fn new(title: &str, Groups { labels, counts, .. }: Groups) -> Self {
        let mut passed = 0;
        let add = |count: &usize| {
            passed += count;
            passed
        };
        Self { title: title.into(), labels, cumulative: counts.iter().map(add).collect(), counts }
    }

    fn total(&self) -> usize {
        self.cumulative.last().copied().unwrap_or(0)
    }

    fn chart(&self) -> Result<Chart> {
        let mut shown: Vec<usize> = (0..self.count()).collect();
        shown.sort_by_key(|&index| Reverse(self.counts[index]));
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
            count(self.counts[commonest], "row")
        );
        let x = Axis::category(&self.title, shown.iter().map(|&index| &self.labels[index]));
        Ok(Chart::new(title, x, Axis::integer("Count"))
            .describe(description)
            .with(Layer::bars(shown.iter().map(|&index| self.counts[index] as f64))))
    }
}

impl RowSource for Tally {
    fn count(&self) -> usize {
        self.labels.len()
    }

    fn row(&self, index: usize) -> Row {
        let share = |count: usize| percent(count as f64, self.total() as f64);
        Row::new(
            &self.labels[index],
            cells![self.counts[index], share(self.counts[index]), share(self.cumulative[index])],
        )
    }

    fn index_of_case(&self, _: usize) -> Option<usize> {
        None
    }
}
