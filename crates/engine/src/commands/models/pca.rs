//! `PCA`: principal components of the correlations.

use std::rc::Rc;

use residua_chart::{Axis, Chart, Ink, Layer, Scatter};
use residua_core::components::{Component, components};
use residua_core::least_squares::{Design, Factor};
use residua_data::Column;
use residua_report::{Format, Heading, Mark, Note, Row, Table, Visibility, cells, significant};

use super::ridge::MOST_COLUMNS;
use crate::design::Weights;
use crate::fitted::case_columns;
use crate::language::{Accepts, Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::words::{count, list};
use crate::{Context, Drawing, Error, Output, Result, Sample, fields, require_numeric};

/// More labelled arrows than this cannot be read.
const MOST_ARROWS: usize = 20;

const VARIABLES: Field = Field::slot("xs", "Variables", Kind::Columns(Accepts::Numeric))
    .help("Each is standardised first, so their units do not matter.");
const KEEP: Field = Field::option("KEEP", "Components to keep", Kind::Number(Bounds::whole(1, MOST_COLUMNS as u32)))
    .help("How many get loadings and scores. Left empty: those with an eigenvalue above 1, and at least two.");

pub static SPEC: Spec = Spec {
    keyword: "PCA",
    aliases: &[],
    title: "Principal components",
    summary: "Replaces correlated variables by a few uncorrelated components.",
    example: "PCA speed dist",
    role: Role::Summary,
    menu: Menu::OtherModels,
    slots: &[VARIABLES],
    options: &[
        Group { title: "Components", open: true, fields: &[KEEP, fields::SAVE, fields::SAVE_AS] },
        Group { title: "Cases", open: false, fields: &[fields::CASE_TABLE, fields::CASE_LABEL] },
        super::FREQUENCIES,
    ],
};

struct Analysis {
    sample: Sample,
    columns: Vec<Column>,
    factor: Factor,
    components: Vec<Component>,
    kept: usize,
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let chosen = context.columns(&VARIABLES)?;
    if !(2..=MOST_COLUMNS).contains(&chosen.len()) {
        return Err(Error::new(format!("PCA needs from 2 to {MOST_COLUMNS} variables.")));
    }
    chosen.iter().try_for_each(|column| require_numeric(column).map(|_| ()))?;
    let mut sample = Sample::complete(context.data, chosen.iter().copied());
    Weights::restrict(context, &mut sample)?;
    sample.require_rows(3, "principal components")?;
    let weights = Weights::read(context, &sample)?;
    let columns: Vec<Column> = chosen.iter().map(|column| sample.column(column)).collect();
    for column in &columns {
        super::require_variation(&column.name, &column.values, "so it has no correlations")?;
    }
    // Any of the variables can stand as y: only the factor is wanted.
    let (last, rest) = (&columns[columns.len() - 1], &columns[..columns.len() - 1]);
    let fit = Design::new(rest.iter().map(|column| column.values.as_slice()), &last.values)
        .weighted(weights.combined())
        .with_observations(weights.observations)
        .fit()
        .map_err(|_| Error::new("A variable has values too large to compute with. Rescale it."))?;
    let components = components(fit.factor(), columns.len());
    let above = |least: f64| components.iter().filter(|c| c.eigenvalue > least).count();
    let (large, rank) = (above(1.0), above(0.0));
    let wanted = context.command.optional_number(&KEEP).map_or(large.max(2), |keep| keep as usize);

    let names: Vec<&String> = columns.iter().map(|column| &column.name).collect();
    let mut output = Output::new(list(&names, "and"));
    output.report.notes = [sample.notes(), weights.notes].concat();
    if rank < columns.len() || wanted > rank {
        output
            .note(Note::information(format!("These data have only {}.", count(rank, "dimension"))));
    }
    output.headline("n", weights.observations);
    let analysis = Rc::new(Analysis {
        sample,
        columns,
        factor: fit.factor().clone(),
        components,
        kept: wanted.min(rank),
    });
    output.report.summary = analysis.summary(large);

    let scree = analysis.clone();
    let parts = output.section("picture", "Components", Visibility::Open);
    parts.chart("scree", move |_| Ok(scree.scree_chart()));
    if rank > 1 {
        let of = analysis.clone();
        parts.charts("components", vec!["Scores".into(), "Loadings".into()], move |drawing| {
            Ok(if drawing.view == 0 { of.score_chart(drawing) } else { of.loading_chart() })
        });
    }
    output.section("components", "Eigenvalues", Visibility::Open).ready(analysis.eigenvalues());
    let loadings = analysis
        .by_variable("loadings", "Loadings", |component| component.loadings.clone())
        .with_footnote("Each is the correlation of a variable with a component.");
    output.section("loadings", "Loadings", Visibility::Open).ready(loadings);
    let vectors = analysis
        .by_variable("eigenvectors", "Eigenvectors", |component| {
            component.weights().unwrap_or_default()
        })
        .with_footnote("A score is the sum of these weights times the standardised variables.");
    output.section("eigenvectors", "Eigenvectors", Visibility::Folded).ready(vectors);
    let of = analysis.clone();
    case_columns::add_cases(context, &mut output, &analysis.sample, move || {
        Ok((0..of.kept)
            .map(|index| (component_heading(index), of.sample.spread(of.scores(index))))
            .collect())
    })?;
    Ok(output)
}

fn component_heading(index: usize) -> Heading {
    Heading::new(format!("pc{}", index + 1), format!("PC{}", index + 1), Format::Decimals(4))
}

impl Analysis {
    fn percent(&self, index: usize) -> f64 {
        100.0 * self.components[index].eigenvalue / self.columns.len() as f64
    }

    fn scores(&self, index: usize) -> Vec<f64> {
        let columns: Vec<&[f64]> = self.columns.iter().map(|c| c.values.as_slice()).collect();
        self.components[index].scores(&self.factor, &columns).unwrap_or_default()
    }

    fn summary(&self, large: usize) -> Vec<String> {
        let share =
            |count: usize| significant((0..count).map(|index| self.percent(index)).sum(), 3);
        let more = match self.columns.len() > self.kept && self.kept > 1 {
            true => format!(", and the first {} hold {}%", self.kept, share(self.kept)),
            false => String::new(),
        };
        let verb = if large == 1 { "has" } else { "have" };
        vec![
            format!(
                "The first component holds {}% of the variance of the standardised variables{more}.",
                share(1)
            ),
            format!(
                "An eigenvalue above 1 is more than one variable's worth; {} {verb} one.",
                count(large, "component")
            ),
        ]
    }

    fn eigenvalues(&self) -> Table {
        let columns = vec![
            Heading {
                help:
                    "The component's variance. The eigenvalues add up to the number of variables."
                        .into(),
                ..Heading::new("eigenvalue", "Eigenvalue", Format::Significant)
            },
            Heading::new("percent", "% of variance", Format::Decimals(2)),
            Heading::new("cumulative", "Cumulative %", Format::Decimals(2)),
        ];
        let rows = self.components.iter().enumerate().scan(0.0, |total, (index, component)| {
            *total += self.percent(index);
            let row =
                Row::new(index + 1, cells![component.eigenvalue, self.percent(index), *total]);
            Some(row.marked_if(index < self.kept, Mark::Current))
        });
        Table::new("components", "Eigenvalues", "Component", columns).with_rows(rows)
    }

    fn by_variable(&self, key: &str, title: &str, values: fn(&Component) -> Vec<f64>) -> Table {
        let values: Vec<Vec<f64>> = self.components[..self.kept].iter().map(values).collect();
        let row = |(j, column): (usize, &Column)| {
            Row::new(&column.name, values.iter().map(|of| of[j].into()).collect())
                .labelled(column.title())
        };
        Table::new(key, title, "Variable", (0..self.kept).map(component_heading).collect())
            .with_rows(self.columns.iter().enumerate().map(row))
    }

    fn scree_chart(&self) -> Chart {
        let points = || (1u32..).map(f64::from).zip(self.components.iter().map(|c| c.eigenvalue));
        Chart::new("Scree plot", Axis::integer("Component"), "Eigenvalue")
            .describe("The components before the bend hold most of the variance.")
            .with(Layer::hline(1.0).dashed())
            .with(Layer::line(points()).ink(Ink::Data))
            .with(Layer::points(points()).ink(Ink::Data))
    }

    fn plane(&self, title: &str) -> Chart {
        let [first, second] = [0, 1].map(|i| format!("PC{} ({:.1}%)", i + 1, self.percent(i)));
        Chart::new(title, Axis::number(first), Axis::number(second))
            .with(Layer::hline(0.0))
            .with(Layer::vline(0.0))
    }

    fn score_chart(&self, drawing: Drawing) -> Chart {
        let (first, second) = (self.scores(0), self.scores(1));
        let cases = Scatter::new(&first, &second).rows(|index| self.sample.case(index));
        self.plane("Scores")
            .describe("Each case on the first two components.")
            .with(cases.selected(drawing.selected))
    }

    fn loading_chart(&self) -> Chart {
        let (first, second) = (&self.components[0].loadings, &self.components[1].loadings);
        let mut tips: Vec<(f64, f64, String)> = self
            .columns
            .iter()
            .enumerate()
            .map(|(j, c)| (first[j], second[j], c.name.clone()))
            .collect();
        tips.sort_by(|a, b| libm::hypot(b.0, b.1).total_cmp(&libm::hypot(a.0, a.1)));
        let mut chart = self
            .plane("Loadings")
            .describe("Variables that point the same way are positively correlated.")
            .with(Layer::line(
                tips.iter().flat_map(|tip| [(0.0, 0.0), (tip.0, tip.1), (f64::NAN, f64::NAN)]),
            ))
            .with(Layer::points(tips.iter().map(|tip| (tip.0, tip.1))).ink(Ink::Fit))
            .with(Layer::labels(tips.into_iter().take(MOST_ARROWS)));
        (chart.x, chart.y) = (chart.x.range(-1.5, 1.5), chart.y.range(-1.1, 1.1));
        chart
    }
}
