//! The cut-offs that textbooks give, with whatever passes them.

use std::rc::Rc;

use residua_core::distributions::chi_square_quantile;
use residua_report::{Format, Heading, Mark, Row, Table, cells};

use super::Linear;
use super::measures::{Measure, Measures};
use super::options::*;
use crate::language::{Field, Kind};

/// The worst offenders are named, up to this many.
const MOST_NAMED: usize = 10;

pub struct Cutoff {
    pub key: &'static str,
    /// "Cook's distance above 4/n"
    pub rule: String,
    pub limit: f64,
    pub count: usize,
    /// Case numbers or terms, the worst first.
    pub named: Vec<String>,
}

impl Cutoff {
    /// `sizes` gives each case or term that has a value, with that value.
    fn above(
        key: &'static str,
        rule: String,
        limit: f64,
        sizes: impl Iterator<Item = (usize, f64)>,
        name: impl Fn(usize) -> String,
    ) -> Self {
        let mut past: Vec<(usize, f64)> = sizes.filter(|(_, size)| *size > limit).collect();
        let count = past.len();
        let worst_first =
            |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if count > MOST_NAMED {
            past.select_nth_unstable_by(MOST_NAMED, worst_first);
            past.truncate(MOST_NAMED);
        }
        past.sort_unstable_by(worst_first);
        Self { key, rule, limit, count, named: past.iter().map(|(at, _)| name(*at)).collect() }
    }
}

/// The label of the choice that a cut-off's option has.
fn chosen(model: &Linear, field: &Field) -> &'static str {
    let choices = if let Kind::Choice(choices) = field.kind { choices } else { &[] };
    choices
        .iter()
        .find(|choice| choice.code == model.command.choice(field))
        .map_or("", |choice| choice.label)
}

pub fn of_cases(model: &Rc<Linear>) -> Vec<Cutoff> {
    let (command, fit, measures) = (&model.command, &model.estimates.fit, Measures::new(model));
    let (n, p) = (fit.observations(), fit.rank() as f64);
    let rule = |key, rule: String, limit: f64, size: &dyn Fn(usize) -> Option<f64>| {
        let sizes = (0..model.y.len()).filter_map(|index| Some((index, size(index)?.abs())));
        Cutoff::above(key, rule, limit, sizes, |index| {
            (model.frame.sample.case(index) + 1).to_string()
        })
    };
    let measures = &measures;
    let of = |measure: Measure| move |index: usize| measures.fitted(index)(measure);
    let titled = |field: &Field| format!("{} {}", field.label, chosen(model, field));
    let limit = |field: &Field, formula: f64| command.choice(field).parse().unwrap_or(formula);
    let shift = |field: &Field, formula: &str| titled(field).replace("scaled to n", formula);

    let cook =
        limit(&COOK, 4.0 / if command.choice(&COOK) == "4/N" { n } else { fit.df_residual() });
    let leverage =
        limit(&LEVERAGE, p / n * if command.choice(&LEVERAGE) == "2P/N" { 2.0 } else { 3.0 });
    let is_centred = command.choice(&LEVERAGE).starts_with('0') && fit.has_intercept();
    let alpha = command.number(&MAHALANOBIS);
    let distance = if fit.df_model() > 0.0 {
        chi_square_quantile(1.0 - alpha, fit.df_model())
    } else {
        f64::NAN
    };
    vec![
        rule(
            "std_residual",
            "Standardised residual beyond the cut-off".into(),
            command.number(&OUTLIER_CUTOFF),
            &of(Measure::StdResidual),
        ),
        rule("cook", titled(&COOK), cook, &of(Measure::Cook)),
        rule(
            "leverage",
            titled(&LEVERAGE),
            leverage,
            &of(if is_centred { Measure::CentredLeverage } else { Measure::Leverage }),
        ),
        rule(
            "mahalanobis",
            format!("Mahalanobis distance above χ² at p = {alpha}"),
            distance,
            &of(Measure::Mahalanobis),
        ),
        rule(
            "dffits",
            shift(&DFFITS, "2·√(p/n)"),
            limit(&DFFITS, 2.0 * (p / n).sqrt()),
            &of(Measure::Dffits),
        ),
        rule("dfbetas", shift(&DFBETAS, "2/√n"), limit(&DFBETAS, 2.0 / n.sqrt()), &|index| {
            measures.largest_dfbetas(index)
        }),
    ]
}

pub fn of_predictors(model: &Linear) -> [Cutoff; 2] {
    let (names, inflation) = (model.frame.schema.coefficient_names(), model.estimates.fit.vif());
    let rule = |key, field: &Field, limit: f64| {
        let sizes = inflation.iter().enumerate().filter_map(|(index, vif)| Some((index, (*vif)?)));
        let given = model.command.number(field);
        Cutoff {
            limit: given,
            ..Cutoff::above(key, format!("{} {given}", field.label), limit, sizes, |index| {
                names[index].clone()
            })
        }
    };
    [
        rule("vif", &VIF, model.command.number(&VIF)),
        rule("tolerance", &TOLERANCE, 1.0 / model.command.number(&TOLERANCE)),
    ]
}

pub fn of_sample_size(model: &Linear) -> Cutoff {
    let (n, k) = (model.estimates.fit.observations(), model.estimates.fit.df_model());
    let limit = match model.command.choice(&CASES_NEEDED) {
        "10K" => 10.0 * k,
        "20K" => 20.0 * k,
        _ => 104.0 + k,
    };
    of_model(
        "cases",
        format!("Fewer cases than {}", chosen(model, &CASES_NEEDED)),
        limit,
        n < limit,
    )
}

fn of_model(key: &'static str, rule: String, limit: f64, is_past: bool) -> Cutoff {
    Cutoff {
        key,
        rule,
        limit,
        count: is_past.into(),
        named: is_past.then(|| "the model".into()).into_iter().collect(),
    }
}

pub fn table(model: &Rc<Linear>) -> Table {
    let margin = model.command.number(&DURBIN_WATSON);
    let is_dependent =
        model.residuals().durbin_watson().is_some_and(|statistic| (statistic - 2.0).abs() > margin);
    let order = of_model(
        "durbin_watson",
        format!("Durbin-Watson more than {margin} from 2"),
        margin,
        is_dependent,
    );
    let cutoffs = of_cases(model)
        .into_iter()
        .chain(of_predictors(model))
        .chain([order, of_sample_size(model)]);
    let headings = vec![
        Heading::new("limit", "Limit", Format::Significant),
        Heading::new("count", "How many", Format::Exact),
        Heading::new("worst", "Which (worst first)", Format::Text),
    ];
    let row = |cutoff: Cutoff| {
        Row::new(cutoff.key, cells![cutoff.limit, cutoff.count, cutoff.named])
            .labelled(cutoff.rule)
            .marked_if(cutoff.count > 0, Mark::Flagged)
    };
    Table::new("cutoffs", "Textbook cut-offs", "Rule", headings)
        .with_rows(cutoffs.map(row))
        .with_footnote("p counts the coefficients and k the predictors. Rules that scale with n flag about one case in twenty even in sound data.")
}
