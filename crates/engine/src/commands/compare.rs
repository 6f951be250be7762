//! `COMPARE`: earlier models side by side, fitted again on the rows that they all use.

use std::rc::Rc;

use residua_core::distributions::{FTest, chi_square_upper};
use residua_report::{Cell, Format, Heading, Mark, Note, Row, Table, Visibility, cells};

use crate::fitted::Coefficient;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::linear::Linear;
use crate::linear::blocks::{Side, side_by_side};
use crate::linear::options::OUTLIER_ACTION;
use crate::vocabulary::{heading, headings};
use crate::words::{count, list};
use crate::{Context, Dataset, Earlier, Error, Filter, Model, Output, Result, catalogue, fields};

pub const MODELS: Field = Field::slot("models", "Analyses", Kind::Analyses).optional().help(
    "Their numbers, counting the analyses from 1. Without any, every earlier model is compared.",
);

pub static SPEC: Spec = Spec {
    keyword: "COMPARE",
    aliases: &[],
    title: "Compare models",
    summary: "Sets earlier models side by side on their common rows, with AIC and tests of nested models.",
    example: "MODEL dist ~ speed\nMODEL dist ~ poly(speed, 2)\nCOMPARE",
    role: Role::Summary,
    menu: Menu::Regression,
    slots: &[MODELS],
    options: &[],
};

const MOST_MODELS: usize = 12;
/// The options that change what a model's likelihood is of.
const WEIGHTING: [&str; 5] = ["WT", "RAWWT", "FQ", "SIGMA", "LINK"];

/// One of the models, fitted.
struct Rival {
    earlier: Earlier,
    model: Rc<dyn Model>,
    fit: Option<Table>,
}

impl Rival {
    fn new(context: &Context<'_>, earlier: Earlier) -> Result<Self> {
        let failed = |cause: &str| {
            Error::new(format!(
                "Analysis {}, {}, cannot be compared. {cause}",
                earlier.number, earlier.command
            ))
        };
        earlier.command.check_complete().map_err(|error| failed(&error.message))?;
        let output = catalogue::run(&context.with(&earlier.command, &earlier.data))
            .map_err(|error| failed(&error.message))?;
        let model = output.model.clone().ok_or_else(|| failed("It leaves no model of cases."))?;
        let fit = output.report.sections.iter().find_map(|section| {
            section.key.starts_with("fit").then(|| output.table(&section.key, "fit"))?
        });
        Ok(Self { earlier, model, fit })
    }

    fn name(&self) -> String {
        format!("Model {}", self.earlier.number)
    }

    fn statistic(&self, key: &str) -> Option<f64> {
        self.fit.as_ref()?.cell("model", key)?.number()
    }

    fn linear(&self) -> Option<&Linear> {
        (&*self.model as &dyn std::any::Any).downcast_ref()
    }

    /// The likelihoods of two models can be compared if they are of the same values.
    fn explains_same(&self, other: &Self) -> bool {
        let same_values = match (self.linear(), other.linear()) {
            (Some(a), Some(b)) => a.y == b.y,
            (Some(one), None) | (None, Some(one)) if one.y != one.frame.response.values => false,
            _ => self.model.response() == other.model.response(),
        };
        let is_binary = |rival: &Self| rival.statistic("deviance").is_some();
        same_values
            && is_binary(self) == is_binary(other)
            && self.same_options(other, &WEIGHTING[..4])
    }

    fn same_options(&self, other: &Self, keys: &[&str]) -> bool {
        keys.iter().all(|key| self.earlier.command.given(key) == other.earlier.command.given(key))
    }

    /// Whether `larger` can give every fit that this model can.
    fn is_within(&self, larger: &Self) -> bool {
        if let (Some(inner), Some(outer)) = (self.linear(), larger.linear()) {
            // It is, if adding its columns to the larger model adds nothing.
            let mut both = outer.design();
            both.columns.extend(inner.design().columns);
            both.intercept |= inner.frame.schema.intercept;
            return both.fit().is_ok_and(|fit| fit.rank() == outer.estimates.fit.rank());
        }
        let names = |rival: &Self| rival.model.parameters().map(|parameters| parameters.names);
        let are_binary = self.statistic("deviance").and(larger.statistic("deviance")).is_some();
        are_binary
            && names(self)
                .zip(names(larger))
                .is_some_and(|(inner, outer)| inner.iter().all(|name| outer.contains(name)))
    }

    /// The statistic, its degrees of freedom and p, if one of the two is nested in the other.
    fn test_against(&self, other: &Self) -> Option<(f64, f64, f64)> {
        let size =
            |rival: &Self| rival.model.parameters().map(|parameters| parameters.names.len() as f64);
        let df = (size(self)? - size(other)?).abs();
        let (small, large) = if size(self) < size(other) { (self, other) } else { (other, self) };
        if df == 0.0
            || !small.explains_same(large)
            || !small.same_options(large, &WEIGHTING)
            || !small.is_within(large)
        {
            return None;
        }
        let drop = |key: &str| Some((small.statistic(key)? - large.statistic(key)?).max(0.0));
        if let Some(chi_square) = drop("deviance")
            .or_else(|| drop("sse").filter(|_| large.earlier.command.has(&fields::SIGMA)))
        {
            return Some((chi_square, df, chi_square_upper(chi_square, df)));
        }
        let test = FTest::from_sums(
            drop("sse")?,
            df,
            large.statistic("sse")?,
            large.statistic("df_resid")?,
        )?;
        Some((test.f, df, test.p()))
    }

    fn side(&self) -> Side {
        let coefficients = self.model.parameters().map(|parameters| {
            let se =
                |index: usize| parameters.covariance[index * (parameters.names.len() + 1)].sqrt();
            let each = parameters
                .names
                .iter()
                .enumerate()
                .map(|(at, name)| (name.clone(), Some(parameters.estimates[at]), Some(se(at))));
            Coefficient::all(each, parameters.df, self.model.level())
        });
        let mut coefficients = coefficients.unwrap_or_default();
        if let Some(linear) = self.linear() {
            coefficients = linear.estimates.coefficients();
            // `REGRESS` keys a transformed slope by x's plain name, which is not the same term.
            if let (Some(slope), [predictor]) =
                (coefficients.last_mut(), linear.frame.schema.predictors.as_slice())
                && self.earlier.command.has(&crate::commands::regress::TRANSFORM_X)
            {
                slope.name = predictor.expr.label();
            }
        }
        let statistics =
            ["n", "r2", "adj_r2", "aic"].map(|key| (key, self.statistic(key))).to_vec();
        Side { name: self.name(), coefficients, statistics }
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut rivals = chosen(context)?
        .into_iter()
        .map(|earlier| Rival::new(context, earlier))
        .collect::<Result<Vec<_>>>()?;
    let mut uses = vec![0; context.data.table.row_count()];
    for sample in rivals.iter().map(|rival| rival.model.sample()) {
        (0..sample.len()).for_each(|index| uses[sample.case(index)] += 1);
    }
    let keeps: Rc<Vec<bool>> = Rc::new(uses.iter().map(|&models| models == rivals.len()).collect());
    let common = keeps.iter().filter(|keep| **keep).count();

    let names: Vec<String> = rivals.iter().map(|rival| rival.earlier.number.to_string()).collect();
    let mut output = Output::new(format!("Models {}", list(&names, "and")));
    for rival in rivals.iter_mut().filter(|rival| rival.model.sample().len() > common) {
        let (own, mut earlier) = (rival.model.sample().len(), rival.earlier.clone());
        let filter = Some(Filter {
            condition: "the rows that all the models use".into(),
            keeps: keeps.clone(),
        });
        earlier.data = Rc::new(Dataset { filter, ..Dataset::clone(&earlier.data) });
        if earlier.command.choice(&OUTLIER_ACTION) == "D" {
            // Its outliers are gone already.
            earlier.command.put(&OUTLIER_ACTION, None);
        }
        *rival = Rival::new(context, earlier)?;
        output.note(Note::warning(format!(
            "{} is fitted again on the {} that all the models use, not its own {own}.",
            rival.name(),
            count(common, "row")
        )));
    }

    let is_comparable = rivals.iter().all(|rival| rival.explains_same(&rivals[0]));
    let scored = rivals
        .iter()
        .filter_map(|rival| Some((rival.statistic("aic")?, rival)))
        .filter(|_| is_comparable);
    let best = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rival)| rival);
    output.report.summary.extend(best.map(|best| {
        format!("{} has the lowest AIC on the {} in common.", best.name(), count(common, "row"))
    }));
    if !is_comparable {
        output.note(Note::warning("These models differ in their response, its scale or its weights, so their R² and AIC cannot be compared."));
    }
    let sides: Vec<Side> = rivals.iter().map(Rival::side).collect();
    output.section("models", "Coefficients", Visibility::Open).ready(side_by_side(&sides));
    output
        .section("comparison", "Fit and tests", Visibility::Open)
        .ready(comparison(&rivals, best.map(|best| best.earlier.number)));
    Ok(output)
}

fn chosen(context: &Context<'_>) -> Result<Vec<Earlier>> {
    let is_model = |earlier: &&Earlier| earlier.command.spec().role == Role::Model;
    let numbered = |number: &usize| {
        let found =
            context.earlier.iter().find(|earlier| earlier.number == *number).filter(is_model);
        found.cloned().ok_or_else(|| {
            Error::about(
                &number.to_string(),
                format!("Analysis {number} is not a model that comes before this comparison."),
            )
        })
    };
    let mut chosen: Vec<Earlier> = match context.command.analyses(&MODELS) {
        [] => context.earlier.iter().filter(is_model).cloned().collect(),
        numbers => numbers.iter().map(numbered).collect::<Result<_>>()?,
    };
    chosen.iter_mut().for_each(|earlier| earlier.command.put(&fields::SAVE, None));
    match chosen.len() {
        2..=MOST_MODELS => Ok(chosen),
        found => Err(Error::new(format!(
            "COMPARE takes from 2 to {MOST_MODELS} earlier models, not {found}."
        ))),
    }
}

fn comparison(rivals: &[Rival], best: Option<usize>) -> Table {
    const STATISTICS: [&str; 7] = ["n", "r2", "adj_r2", "sse", "df_resid", "aic", "bic"];
    let is_f = rivals.iter().all(|rival| {
        rival.statistic("deviance").is_none() && !rival.earlier.command.has(&fields::SIGMA)
    });
    let row = |(index, rival): (usize, &Rival)| {
        let test = rivals[..index]
            .iter()
            .rev()
            .find_map(|other| Some((other.earlier.number, rival.test_against(other)?)));
        let (against, test) = test.unzip();
        let mut cells = cells![rival.earlier.command.to_string()];
        cells.extend(STATISTICS.map(|key| Cell::from(rival.statistic(key))));
        cells.extend(cells![against, test.map(|t| t.0), test.map(|t| t.1), test.map(|t| t.2)]);
        Row::new(rival.earlier.number, cells)
            .labelled(rival.name())
            .marked_if(best == Some(rival.earlier.number), Mark::Best)
    };
    let mut columns = vec![Heading::new("command", "Command", Format::Text)];
    columns.extend(headings(&STATISTICS));
    columns[4].label = "SSE".into();
    columns.extend([
        Heading::new("against", "Tested against", Format::Exact),
        heading("f").labelled(if is_f { "F" } else { "F or χ²" }),
    ]);
    columns.extend(headings(&["df", "p"]));
    Table::new("comparison", "Fit and tests", "", columns)
        .with_rows(rivals.iter().enumerate().map(row))
        .with_footnote("Each model is tested against the nearest one above it that it contains or is contained in.")
}
