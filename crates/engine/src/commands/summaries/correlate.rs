//! `CORRELATE`: Pearson's and Spearman's correlations, covariances and partial correlations.

use std::rc::Rc;

use nalgebra::DMatrix;
use residua_chart::{Axis, Chart, Layer, Scatter};
use residua_core::correlation;
use residua_core::summary::{Summary, ranks, total_weight};
use residua_data::Column;
use residua_report::{Cell, Format, Heading, Layout, Note, Table, Visibility, cells};

use super::{numeric_columns, numeric_columns_or_all};
use crate::language::{Accepts, Choice, Field, Group, Kind, Menu, Role, Spec};
use crate::vocabulary::{heading, headings};
use crate::words::list;
use crate::{Context, Drawing, Error, Output, Result, Sample, tables};

const MAX_COLUMNS: usize = 500;
const MOST_SCATTERED: usize = 8;

pub const COLUMNS: Field = Field::option("columns", "Columns", Kind::Columns(Accepts::Numeric))
    .help("Every column of numbers if left empty.");
pub const GIVEN: Field =
    Field::option("given", "Holding constant", Kind::Columns(Accepts::Numeric))
        .after(&["GIVEN"])
        .help("Gives partial correlations, on the rows that have every value.");
pub const METHOD: Field = Field::option(
    "METHOD",
    "Kind",
    Kind::Choice(&[
        Choice::new("PEARSON", "Pearson"),
        Choice::new("SPEARMAN", "Spearman (ranks)").or(&["RANK"]),
    ]),
)
.default("PEARSON")
.help("Spearman's measures any steady rise or fall, and resists outliers.");
pub const COVARIANCES: Field = Field::switch("COV", "Covariances");

pub static SPEC: Spec = Spec {
    keyword: "CORRELATE",
    aliases: &["CORRELATIONS"],
    title: "Correlations",
    summary: "Correlates each pair of columns, on the rows that have both.",
    example: "CORRELATE speed, dist METHOD=SPEARMAN",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[COLUMNS, GIVEN],
    options: &[
        Group { title: "Options", open: true, fields: &[METHOD, COVARIANCES] },
        super::WEIGHTED,
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let given = numeric_columns(context, &GIVEN)?;
    let mut columns = numeric_columns_or_all(context, &COLUMNS)?;
    columns.retain(|column| given.iter().all(|control| control.name != column.name));
    if !(2..=MAX_COLUMNS).contains(&columns.len()) {
        return Err(Error::new(format!(
            "CORRELATE needs from 2 to {MAX_COLUMNS} columns of numbers, apart from any held constant."
        )));
    }
    let sample =
        Sample::complete(context.data, columns.iter().chain(&given).filter(|_| !given.is_empty()));
    let (sample, weights) = super::weigh(context, sample)?;
    sample.require_rows(2, "a correlation")?;
    let taken =
        |columns: &[Column]| columns.iter().map(|column| sample.column(column)).collect::<Vec<_>>();
    let (columns, given) = (Rc::new(taken(&columns)), taken(&given));
    let by_rank = context.command.choice(&METHOD) == "SPEARMAN";
    if by_rank && weights.frequencies.is_some() {
        return Err(Error::about("FQ", "Spearman's correlations take no frequency weights."));
    }
    let plain = Pairs::of(&columns, by_rank, weights.frequencies());

    let titles =
        |columns: &[Column]| list(&columns.iter().map(Column::title).collect::<Vec<_>>(), "and");
    let mut output = Output::new(titles(&columns));
    output.report.notes = [sample.notes(), weights.notes.clone()].concat();
    let kind = if by_rank { "Spearman's rank correlations" } else { "Pearson's correlations" };
    let partial = (!given.is_empty())
        .then(|| Pairs::partial(&columns, &given, by_rank, weights.frequencies()));
    let main = partial.as_ref().unwrap_or(&plain);
    main.explain(&columns, weights.observations, &mut output);
    let measure = [
        partial.as_ref().map_or("", |_| "partial "),
        if by_rank { "rank " } else { "" },
        "correlation",
    ]
    .concat();
    output
        .report
        .summary
        .extend(super::openings::correlations(&main.table("", "", &columns), &measure));
    let heat =
        main.heat_map(&columns, if partial.is_some() { "Partial correlations" } else { kind });
    if let Some(partial) = &partial {
        let title = format!("Partial correlations, holding {} constant", titles(&given));
        output.section("partial", "Partial correlations", Visibility::Open).ready(partial.table(
            "partial_correlations",
            &title,
            &columns,
        ));
    }
    let visibility = if partial.is_some() { Visibility::Folded } else { Visibility::Open };
    output.section("correlations", "Correlations", visibility).ready(plain.table(
        "correlations",
        kind,
        &columns,
    ));
    if columns.len() > 2 {
        // The page's matrix shows only r; a file or a terminal prints a matrix of p as well.
        let mut tests = main.table("pairs", "Each pair", &columns);
        tests.headings.iter_mut().for_each(|heading| heading.hidden = false);
        tests.layout = Layout::Rows;
        output.section("pairs", "Tests of each pair", Visibility::OnRequest).ready(tests);
    }
    let (scattered, covaried) = (columns.clone(), columns.clone());
    if columns.len() <= MOST_SCATTERED {
        output
            .section("scatter", "Scatterplots", Visibility::Open)
            .chart("scatter", move |drawing| Ok(scatter(&scattered, &sample, drawing)));
    }
    if columns.len() > 2 {
        let visibility =
            if columns.len() > MOST_SCATTERED { Visibility::Open } else { Visibility::Folded };
        output
            .section("heat-map", "Heat map", visibility)
            .chart("heat-map", move |_| Ok(heat.clone()));
    }
    output
        .section(
            "covariances",
            "Covariances",
            Visibility::requested(context.command.flag(&COVARIANCES)),
        )
        .table(move || Ok(covariances(&covaried, weights.frequencies())));
    Ok(output)
}

/// The values and the frequencies of the rows that have both.
fn both(a: &Column, b: &Column, counts: Option<&[f64]>) -> (Vec<f64>, Vec<f64>, Option<Vec<f64>>) {
    let has_both = |&row: &usize| !a.values[row].is_nan() && !b.values[row].is_nan();
    let take = |values: &[f64]| (0..a.len()).filter(has_both).map(|row| values[row]).collect();
    (take(&a.values), take(&b.values), counts.map(take))
}

fn correlations_of(columns: &[&[f64]], by_rank: bool, counts: Option<&[f64]>) -> DMatrix<f64> {
    if !by_rank {
        return correlation::matrix(columns, counts);
    }
    let ranked: Vec<Vec<f64>> = columns.iter().map(|column| ranks(column)).collect();
    correlation::matrix(&ranked.iter().map(Vec::as_slice).collect::<Vec<_>>(), None)
}

/// Each pair's correlation, which is NaN where undefined, and its number of rows.
struct Pairs {
    r: DMatrix<f64>,
    n: DMatrix<f64>,
    /// How many variables are held constant.
    controls: usize,
}

/// Each pair once, in the command's order.
fn places(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |i| (i + 1..size).map(move |j| (i, j)))
}

impl Pairs {
    fn of(columns: &[Column], by_rank: bool, counts: Option<&[f64]>) -> Self {
        let size = columns.len();
        // Columns without gaps share their rows, and so one pass.
        let whole: Vec<usize> =
            (0..size).filter(|&index| columns[index].missing_count() == 0).collect();
        let shared = correlations_of(
            &whole.iter().map(|&index| columns[index].values.as_slice()).collect::<Vec<_>>(),
            by_rank,
            counts,
        );
        let cases = total_weight(columns[0].len(), counts);
        let mut pairs =
            Self { r: DMatrix::identity(size, size), n: DMatrix::zeros(size, size), controls: 0 };
        for (i, j) in places(size) {
            let (r, n) = match (whole.binary_search(&i), whole.binary_search(&j)) {
                (Ok(a), Ok(b)) => (shared[(a, b)], cases),
                _ => {
                    let (x, y, counts) = both(&columns[i], &columns[j], counts);
                    let counts = counts.as_deref();
                    (
                        correlations_of(&[&x, &y], by_rank, counts)[(0, 1)],
                        total_weight(x.len(), counts),
                    )
                }
            };
            (pairs.r[(i, j)], pairs.r[(j, i)], pairs.n[(i, j)]) = (r, r, n);
        }
        pairs
    }

    fn partial(
        columns: &[Column],
        given: &[Column],
        by_rank: bool,
        counts: Option<&[f64]>,
    ) -> Self {
        let all: Vec<&[f64]> =
            columns.iter().chain(given).map(|column| column.values.as_slice()).collect();
        let (r, controls) =
            correlation::partial_given(&correlations_of(&all, by_rank, counts), given.len());
        let cases = total_weight(all[0].len(), counts);
        Self { n: r.map(|_| cases), r, controls }
    }

    fn cells(&self, place: (usize, usize)) -> Vec<Cell> {
        let (r, n) = (self.r[place], self.n[place]);
        let test = correlation::test(r, n - 2.0 - self.controls as f64).filter(|_| r.is_finite());
        cells![r, n, test.and_then(|test| test.t), test.map(|test| test.p)]
    }

    fn explain(&self, columns: &[Column], rows: f64, output: &mut Output) {
        let size = columns.len();
        if size == 2 {
            ["r", "n", "t", "p"]
                .into_iter()
                .zip(self.cells((0, 1)))
                .for_each(|(key, cell)| output.headline(key, cell));
        }
        if places(size).any(|place| self.n[place] < rows) {
            output.note(Note::information(
                "Some values are missing; each pair uses the rows that have both.",
            ));
        }
        let name = |(i, j): (usize, usize)| format!("{} with {}", columns[i].name, columns[j].name);
        let undefined: Vec<String> =
            places(size).filter(|&place| self.r[place].is_nan()).map(name).collect();
        if !undefined.is_empty() {
            output.note(Note::warning(format!("There is no correlation of {}: one of the two has no variation left in those rows.", list(&undefined, "or"))));
        }
    }

    fn table(&self, key: &str, title: &str, columns: &[Column]) -> Table {
        let size = columns.len();
        let mut headings = headings(&["r", "n", "t", "p"]);
        headings[2].help = "The test of r against zero.".into();
        let is_even = size > 2 && places(size).all(|place| self.n[place] == self.n[(0, 1)]);
        (headings[1].hidden, headings[2].hidden) = (is_even, size > 2);
        let mut table =
            pair_table(key, title, columns, headings, |i, j| (i != j).then(|| self.cells((i, j))));
        for (row, (i, j)) in table.rows.iter_mut().zip(places(size)) {
            row.label = Some(format!("{} with {}", columns[i].title(), columns[j].title()));
        }
        if size == 2 {
            table.layout = Layout::Rows;
        }
        if is_even { table.with_footnote(format!("n = {}.", self.n[(0, 1)])) } else { table }
    }

    fn heat_map(&self, columns: &[Column], title: &str) -> Chart {
        let axis = || Axis::category("", columns.iter().map(Column::title));
        let strongest = places(columns.len())
            .filter(|&place| !self.r[place].is_nan())
            .max_by(|&a, &b| self.r[a].abs().total_cmp(&self.r[b].abs()));
        let strongest = strongest.map(|(i, j)| {
            format!(" The strongest is of {} with {}.", columns[i].title(), columns[j].title())
        });
        Chart::new(title, axis(), axis())
            .describe(format!("A heat map of the correlations.{}", strongest.unwrap_or_default()))
            .with(Layer::heat(columns.len(), self.r.iter().copied().collect(), (-1.0, 1.0)))
    }
}

/// A matrix keyed by the columns' names, and shown with their labels.
fn pair_table(
    key: &str,
    title: &str,
    columns: &[Column],
    headings: Vec<Heading>,
    cells: impl Fn(usize, usize) -> Option<Vec<Cell>>,
) -> Table {
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    let mut table = tables::pairs(key, title, &names, headings, cells);
    if let Layout::Matrix(matrix) = &mut table.layout {
        matrix.row_labels = columns.iter().map(|column| column.title().into()).collect();
        matrix.column_labels.clone_from(&matrix.row_labels);
    }
    table
}

fn covariances(columns: &[Column], counts: Option<&[f64]>) -> Table {
    let headings = vec![
        Heading::new("value", "Covariance", Format::Significant),
        heading("n").hidden_if(true),
    ];
    pair_table("covariances", "Covariances", columns, headings, |i, j| {
        let (x, y, counts) = both(&columns[i], &columns[j], counts);
        let counts = counts.as_deref();
        let r = correlation::pearson(&x, &y, counts).unwrap_or(0.0);
        let sd = |values| Summary::of(values, counts)?.sd;
        Some(cells![sd(&x).zip(sd(&y)).map(|(a, b)| r * a * b), total_weight(x.len(), counts)])
    })
}

fn scatter(columns: &[Column], sample: &Sample, drawing: Drawing) -> Chart {
    let size = columns.len();
    let plot = |x: &Column, y: &Column, title: String, times: usize| {
        let points = Scatter::new(&x.values, &y.values)
            .rows(|index| sample.case(index))
            .selected(drawing.selected)
            .shrunk(times);
        Chart::new(title, x.title(), y.title()).with(points)
    };
    if let [y, x] = columns {
        let title = format!("{} against {}", y.title(), x.title());
        return plot(x, y, title.clone(), 1).describe(format!("A scatterplot of {title}."));
    }
    let panel = |i: usize, j: usize| {
        if i == j {
            Chart::new(columns[i].title(), "", "")
        } else {
            plot(&columns[j], &columns[i], String::new(), size)
        }
    };
    Chart::matrix("Scatterplots", size, panel).describe("A scatterplot of each pair of columns.")
}
