//! What interactions and factors mean: simple slopes, adjusted means and centring.

use residua_chart::{Axis, Chart, Layer};
use residua_core::double::Double;
use residua_core::summary::Summary;
use residua_report::{Action, Expr, Table, significant};

use super::Linear;
use crate::design::{Coded, Part};
use crate::fields::TERMS;
use crate::fitted::{Coefficient, coefficient_table};
use crate::language::{Block, Value};
use crate::vocabulary::percent;

/// Tables of more combinations of levels than this are not made.
const MOST_CELLS: usize = 200;

/// One variable held at a value, or at the place of a level.
#[derive(Clone)]
struct Setting {
    variable: usize,
    value: f64,
    label: String,
}

/// Predictions at chosen settings, with other numbers at their means and other factors averaged
/// evenly over their levels.
struct Grid<'a> {
    model: &'a Linear,
    /// Each variable's mean and standard deviation.
    centres: Vec<(f64, f64)>,
}

impl<'a> Grid<'a> {
    fn new(model: &'a Linear) -> Self {
        let centre = |values: &std::rc::Rc<Vec<f64>>| {
            Summary::of(values, model.frame.weights.frequencies())
                .map_or((0.0, 0.0), |of| (of.mean, of.sd.unwrap_or(0.0)))
        };
        Self { model, centres: model.frame.matrix.variables.iter().map(centre).collect() }
    }

    fn variable(&self, index: usize) -> &Coded {
        &self.model.frame.schema.variables[index]
    }

    /// A factor's levels, a 0/1 variable's values, or the mean and one standard deviation each side.
    fn settings(&self, variable: usize) -> Vec<Setting> {
        let (coded, (mean, sd)) = (self.variable(variable), self.centres[variable]);
        let at = |value: f64, text: String| Setting {
            variable,
            value,
            label: format!("{} = {text}", coded.variable.label()),
        };
        if coded.is_categorical() {
            return coded
                .levels
                .iter()
                .zip(0u32..)
                .map(|(level, place)| at(place.into(), level.clone()))
                .collect();
        }
        if self.model.frame.matrix.variables[variable]
            .iter()
            .all(|&value| value == 0.0 || value == 1.0)
        {
            return vec![at(0.0, "0".into()), at(1.0, "1".into())];
        }
        let around = [(mean - sd, "mean − SD"), (mean, "mean"), (mean + sd, "mean + SD")];
        around
            .map(|(value, name)| at(value, format!("{} ({name})", significant(value, 4))))
            .to_vec()
    }

    /// The predictors at some settings or, with `slope_of`, their derivatives in that variable.
    fn row(&self, settings: &[&Setting], slope_of: Option<usize>) -> Vec<f64> {
        let share = |&(variable, part): &(usize, Part)| {
            let set = settings
                .iter()
                .find(|setting| setting.variable == variable)
                .map(|setting| setting.value);
            match part {
                _ if Some(variable) == slope_of => 1.0,
                Part::Level(level) => set
                    .map_or(1.0 / self.variable(variable).levels.len() as f64, |place| {
                        f64::from(place == level as f64)
                    }),
                Part::Power(power) => {
                    libm::pow(set.unwrap_or(self.centres[variable].0), power as f64)
                }
            }
        };
        let value = |parts: &[(usize, Part)]| match slope_of {
            Some(focal) if parts.iter().all(|(variable, _)| *variable != focal) => 0.0,
            _ => parts.iter().map(share).product(),
        };
        self.model.frame.schema.predictors.iter().map(|predictor| value(&predictor.parts)).collect()
    }

    fn mean_at(&self, settings: &[&Setting]) -> (Option<f64>, Option<f64>) {
        let row: Vec<Double> = self.row(settings, None).into_iter().map(Double::from).collect();
        let (value, se) = self.model.estimate_at(&row);
        (value.is_finite().then_some(value), se.is_finite().then_some(se))
    }

    fn slope_at(&self, focal: usize, setting: &Setting) -> (Option<f64>, Option<f64>) {
        let estimates = &self.model.estimates;
        let constant = estimates.schema.intercept.then_some(0.0);
        let multipliers: Vec<f64> =
            constant.into_iter().chain(self.row(&[setting], Some(focal))).collect();
        let used =
            multipliers.iter().zip(&estimates.values).filter(|(multiplier, _)| **multiplier != 0.0);
        let slope: Option<f64> = used.map(|(multiplier, value)| Some(multiplier * (*value)?)).sum();
        (
            slope,
            slope
                .and(estimates.covariance.as_ref())
                .map(|covariance| covariance.standard_error_of(&multipliers)),
        )
    }
}

/// The variables of each term that has `order` of them, by index.
fn term_variables(model: &Linear, order: usize) -> impl Iterator<Item = Vec<usize>> {
    let schema = &model.frame.schema;
    let first_columns = schema.terms.iter().map(|term| &schema.predictors[term.predictors.start]);
    first_columns
        .filter(move |column| column.parts.len() == order)
        .map(|column| column.parts.iter().map(|part| part.0).collect())
}

/// Whether a variable has one slope: it is a number that enters the model in no other form.
pub fn is_straight(model: &Linear, index: usize) -> bool {
    let variables = &model.frame.schema.variables;
    let own = variables[index].variable.expr.names();
    let shares_a_column =
        |other: &Coded| other.variable.expr.names().iter().any(|name| own.contains(name));
    !variables[index].is_categorical()
        && variables[index].variable.degree.is_none_or(|degree| degree == 1)
        && variables.iter().filter(|other| shares_a_column(other)).count() <= 1
}

/// Each (variable, moderator) whose slopes are worth a table.
pub fn moderated(model: &Linear) -> Vec<(usize, usize)> {
    let both_ways =
        term_variables(model, 2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]);
    both_ways.filter(|&(focal, _)| is_straight(model, focal)).take(MOST_CELLS).collect()
}

pub fn simple_slopes(model: &Linear) -> Table {
    let (grid, estimates) = (Grid::new(model), &model.estimates);
    let mut slopes = Vec::new();
    for (focal, moderator) in moderated(model) {
        for setting in grid.settings(moderator) {
            let (slope, se) = grid.slope_at(focal, &setting);
            slopes.push((
                format!("{} at {}", grid.variable(focal).variable.label(), setting.label),
                slope,
                se,
            ));
        }
    }
    let mut table = coefficient_table(
        &Coefficient::all(slopes, estimates.df(), estimates.level),
        estimates.df(),
        estimates.level,
    );
    (table.key, table.title, table.corner) =
        ("simple_slopes".into(), "Simple slopes".into(), "Slope of".into());
    table
}

/// Each factor, and each pair of factors that interact.
pub fn factor_sets(model: &Linear) -> Vec<Vec<usize>> {
    let variables = &model.frame.schema.variables;
    let singles = (0..variables.len()).map(|index| vec![index]);
    let cells = |set: &Vec<usize>| {
        set.iter().map(|&index| variables[index].levels.len()).product::<usize>()
    };
    term_variables(model, 2)
        .chain(singles)
        .filter(|set| (1..=MOST_CELLS).contains(&cells(set)))
        .collect()
}

/// The means of a set of one or two factors; the first varies fastest.
fn means(grid: &Grid<'_>, set: &[usize]) -> Vec<Coefficient> {
    let first = grid.settings(set[0]);
    let second: Vec<Option<Setting>> = set
        .get(1)
        .map_or(vec![None], |&other| grid.settings(other).into_iter().map(Some).collect());
    let cells = second
        .iter()
        .flat_map(|b| first.iter().map(move |a| [a].into_iter().chain(b).collect::<Vec<_>>()));
    let estimates = cells.map(|settings| {
        let (mean, se) = grid.mean_at(&settings);
        (
            settings.iter().map(|setting| setting.label.as_str()).collect::<Vec<_>>().join(", "),
            mean,
            se,
        )
    });
    Coefficient::all(estimates, grid.model.estimates.df(), grid.model.estimates.level)
}

pub fn adjusted_means(model: &Linear) -> Table {
    let (grid, estimates) = (Grid::new(model), &model.estimates);
    let all: Vec<Coefficient> =
        factor_sets(model).iter().flat_map(|set| means(&grid, set)).collect();
    let mut table = coefficient_table(&all, estimates.df(), estimates.level);
    // Whether a mean differs from zero is of no interest.
    table.headings.drain(2..4);
    table.rows.iter_mut().for_each(|row| drop(row.cells.drain(2..4)));
    (table.headings[0].label, table.headings[0].help) = ("Mean".into(), String::new());
    (table.key, table.title, table.corner) = (
        "adjusted_means".into(),
        format!("Adjusted means of {}", estimates.response),
        "Group".into(),
    );
    table.with_footnote("Numeric predictors are held at their means, and the levels of other factors count equally.")
}

pub fn set_label(model: &Linear, set: &[usize]) -> String {
    set.iter()
        .map(|&index| model.frame.schema.variables[index].variable.label())
        .collect::<Vec<_>>()
        .join(" by ")
}

pub fn means_chart(model: &Linear, set: &[usize]) -> Chart {
    const SPREAD: f64 = 0.24;
    let grid = Grid::new(model);
    let (along, response) = (grid.variable(set[0]), &model.estimates.response);
    let mut chart = Chart::new(
        format!("Adjusted means: {}", set_label(model, set)),
        Axis::category(along.variable.label(), &along.levels),
        response,
    )
    .describe(format!(
        "The mean of {response} in each group, with its {} confidence interval.",
        percent(model.estimates.level)
    ));
    let means = means(&grid, set);
    let series = means.len() / along.levels.len();
    for (index, means) in means.chunks(along.levels.len()).enumerate() {
        let offset = SPREAD * ((index as f64 + 0.5) / series as f64 - 0.5);
        let placed =
            || means.iter().zip(0u32..).map(|(mean, place)| (f64::from(place) + offset, mean));
        let points = || placed().map(|(x, mean)| (x, mean.estimate.unwrap_or(f64::NAN)));
        chart = chart.with(
            Layer::error_bars(
                placed().filter_map(|(x, mean)| mean.interval.map(|(low, high)| (x, low, high))),
            )
            .series(index),
        );
        chart = chart.with(Layer::points(points()).series(index));
        chart = chart.with_all(set.get(1).map(|&other| {
            Layer::line(points()).series(index).label(&grid.variable(other).levels[index])
        }));
    }
    chart
}

/// Rewrites the formula with the plain numeric variables of its interactions and powers centred.
pub fn centring(model: &Linear) -> Option<Action> {
    let schema = &model.frame.schema;
    let is_product =
        |parts: &[(usize, Part)]| parts.len() > 1 || matches!(parts, [(_, Part::Power(2..))]);
    let involved = schema
        .predictors
        .iter()
        .filter(|p| is_product(&p.parts))
        .flat_map(|p| &p.parts)
        .map(|part| &schema.variables[part.0]);
    let plain: Vec<&Expr> = involved
        .filter(|c| !c.is_categorical())
        .map(|c| &c.variable.expr)
        .filter(|e| matches!(e, Expr::Name(_)))
        .collect();
    let centre = |expr: &Expr| {
        Ok(if plain.contains(&expr) { Expr::call("center", expr.clone()) } else { expr.clone() })
    };
    let blocks = model.command.blocks(&TERMS);
    let centred = Block::map_variables(blocks, &centre).ok()?;
    (schema.intercept && centred != blocks).then(|| {
        Action::new("Centre the variables").set(TERMS.key, Value::Blocks(centred).to_string())
    })
}
