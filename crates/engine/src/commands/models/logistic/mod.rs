//! `LOGISTIC`: logit and probit models of a response with two values.

mod assessment;
mod tables;

use std::cell::OnceCell;
use std::rc::Rc;

use residua_core::binary::{self, Failure, Fit, Group as Cases, Link, Ranking};
use residua_core::least_squares::Design;
use residua_core::vector;
use residua_data::Column;
use residua_report::{Block, Expr, Note, Visibility, p_statement, significant};

use super::term_model::{Errors, TermModel};
use crate::design::{CodedTerm, Frame};
use crate::fitted::{self, case_columns, checks};
use crate::language::{Accepts, Bounds, Choice, Field, Group, Kind, Menu, Role, Spec};
use crate::linear::report::lazily;
use crate::words::{count, list};
use crate::{Context, Error, Model, Output, Result, fields};

const RESPONSE: Field = Field::slot("y", "Response (two values)", Kind::Response(Accepts::Binary))
    .help("The later level is the event. A condition goes in brackets: (score > 50).");
const LINK: Field = Field::option(
    "LINK",
    "Link",
    Kind::Choice(&[Choice::new("LOGIT", "logit"), Choice::new("PROBIT", "probit")]),
)
.default("LOGIT")
.help("The logit gives odds ratios; the probit uses the normal curve.");
const CUT_OFF: Field = Field::option("CUT", "Cut-off", Kind::Number(Bounds::between(0.0, 1.0)))
    .default("0.5")
    .help("The classification table predicts the event from this probability up.");
const TERM_TESTS: Field = Field::switch("LR", "Likelihood-ratio tests of the terms")
    .default("Y")
    .help("Refits the model without each term in turn.");

pub static SPEC: Spec = Spec {
    keyword: "LOGISTIC",
    aliases: &[],
    title: "Logistic regression",
    summary: "Models the probability of a yes-or-no response, by logit or probit.",
    example: "LOGISTIC (dist > 40) ~ speed",
    role: Role::Model,
    menu: Menu::OtherModels,
    slots: &[RESPONSE, fields::TERMS],
    options: &[
        Group { title: "Model", open: true, fields: &[LINK, CUT_OFF, fields::LEVEL, TERM_TESTS] },
        super::FREQUENCIES,
        case_columns::OPTIONS,
    ],
};

/// The response as 0 and 1.
struct Outcome {
    values: Rc<Vec<f64>>,
    /// Of the non-event and the event.
    labels: [String; 2],
    /// "gearbox = manual"
    event: String,
}

struct Logistic {
    model: Rc<TermModel>,
    outcome: Outcome,
    fit: Fit,
    cut_off: f64,
    ranking: OnceCell<Ranking>,
}

impl Logistic {
    fn frame(&self) -> &Frame {
        &self.model.frame
    }

    /// Each row's linear predictor, and the cases that it stands for.
    fn rows(&self) -> impl Iterator<Item = (f64, Cases)> {
        self.fit.eta.iter().enumerate().map(|(index, &eta)| {
            let (y, count) = (self.outcome.values[index], self.frame().weights.frequency(index));
            (eta, Cases::of_row(y, self.fit.link.probability(eta), count))
        })
    }

    fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| Ranking::new(self.rows()))
    }

    fn events(&self) -> f64 {
        let values = &self.outcome.values;
        self.frame().weights.frequencies().map_or(values.iter().sum(), |f| vector::dot(values, f))
    }
}

/// 1 in each row with the event, and 0 in the others.
pub(crate) fn events(frame: &Frame) -> Result<Rc<Vec<f64>>> {
    Ok(outcome(frame)?.values)
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let frame = Frame::new(context, command.expr(&RESPONSE)?, command.blocks(&fields::TERMS))?;
    frame.require_cases(1)?;
    let outcome = outcome(&frame)?;
    let link = if command.choice(&LINK) == "PROBIT" { Link::Probit } else { Link::Logit };
    let fit = binary::fit(&frame.design(&outcome.values), link, &**context.progress)
        .map_err(|failure| explain(failure, &frame, &outcome))?;
    let model = Rc::new(TermModel {
        response: Expr::name(format!("P({})", outcome.event)),
        estimates: fit.linear.coefficients().to_vec(),
        errors: Some(Errors {
            covariance: fit.linear.covariance_given(1.0),
            df: f64::INFINITY,
            scatter: f64::NAN,
            fit: fit.linear.clone(),
        }),
        link: Some(link),
        level: command.number(&fields::LEVEL) / 100.0,
        frame,
    });
    let mut output = Output::new(format!("{} on {}", outcome.event, model.frame.schema.in_words()));
    let scale = command.choice(&LINK).to_lowercase();
    output.report.equations.extend(model.equation(Expr::call(&scale, model.response())));
    let [other, event] = &outcome.labels;
    if matches!(model.frame.response_expr, Expr::Name(_)) {
        output.note(Note::information(format!("The event is {event}, as against {other}.")));
    }
    output.report.notes.extend(model.notes());
    output.model = Some(model.clone());
    let (cut_off, ranking) = (command.number(&CUT_OFF), OnceCell::new());
    let logistic = Rc::new(Logistic { model, outcome, fit, cut_off, ranking });
    output.headline("mcfadden_r2", logistic.fit.mcfadden_r2());
    output.headline("p", tables::model_test(&logistic.fit).map(|test| test.p));
    output.headline("n", logistic.frame().weights.observations);
    output.report.summary = summary(&logistic);
    add_sections(context, &mut output, &logistic)?;
    Ok(output)
}

fn add_sections(context: &Context<'_>, output: &mut Output, logistic: &Rc<Logistic>) -> Result<()> {
    let parts = output.section("picture", "Fitted probabilities", Visibility::Open);
    let numeric: Vec<Column> =
        logistic.frame().inputs.iter().filter(|input| !input.is_categorical()).cloned().collect();
    if !numeric.is_empty() {
        let (of, views) = (logistic.clone(), numeric.iter().map(|x| x.name.clone()).collect());
        parts.charts("curve", views, move |drawing| {
            let y = Column {
                values: of.outcome.values.clone(),
                ..Column::number(of.model.response().label(), vec![])
            };
            let curve = fitted::Curve::new(&*of.model, &numeric[drawing.view], &y);
            fitted::Curve { group: fitted::group_input(&*of.model), ..curve }
                .chart(drawing.selected)
        });
    }
    let of = logistic.clone();
    parts.chart("roc", move |_| Ok(assessment::roc_chart(of.ranking())));

    let (coefficients, level) = (logistic.model.coefficients(), logistic.model.level);
    let parts = output.section("coefficients", "Coefficients", Visibility::Open);
    let mut table = fitted::coefficient_table(&coefficients, f64::INFINITY, level);
    table.headings[0].help =
        "The change in the logit or probit for one more unit of the term.".into();
    parts.ready(table);
    if logistic.fit.link == Link::Logit && !logistic.frame().schema.predictors.is_empty() {
        parts.ready(tables::odds_ratios(&coefficients, level));
    }
    output
        .section("fit", "Fit and classification", Visibility::Open)
        .table(lazily(logistic, |of| Ok(tables::fit(of))))
        .table(lazily(logistic, |of| Ok(tables::classification(of))));
    let wanted = context.command.flag(&TERM_TESTS);
    output
        .section(
            "terms",
            "Likelihood-ratio tests",
            if wanted { Visibility::Folded } else { Visibility::OnRequest },
        )
        .table(lazily(logistic, |of| Ok(tables::terms(of))));
    let (of, values) = (logistic.clone(), logistic.fit.eta.len() * coefficients.len());
    output
        .section("checks", "Checks", checks::visibility(values))
        .blocks(lazily(logistic, |of| Ok(vec![Block::Checks(assessment::checks(of))])));
    output
        .section("calibration", "Calibration chart", Visibility::Folded)
        .chart("calibration", move |_| Ok(assessment::calibration_chart(of.ranking())));
    fitted::add_covariance(output, &*logistic.model, Visibility::OnRequest);
    let cases = lazily(logistic, |of| tables::cases(of));
    case_columns::add_cases(context, output, &logistic.frame().sample, cases)
}

fn outcome(frame: &Frame) -> Result<Outcome> {
    let (y, name) = (&frame.response, &frame.response.name);
    let places = fitted::places(y);
    let (first, last) = vector::range(&places);
    let label =
        |place: f64| y.cell_text(places.iter().take_while(|&&other| other != place).count());
    if first == last {
        let message = format!(
            "{name} is {} in every row used, so there is nothing to predict.",
            label(first)
        );
        return Err(Error::about(name, message));
    }
    if let Some(&third) = places.iter().find(|&&place| place != first && place != last) {
        return Err(Error::about(
            name,
            format!(
                "LOGISTIC needs a response with two values, but {name} has more, such as {}, {} and {}. Recode it, or write a condition in brackets, as in (score > 50).",
                label(first),
                label(third),
                label(last)
            ),
        ));
    }
    // A level chosen as the reference is the non-event.
    let is_reference = y.reference.is_some() && y.reference_index() == Some(last as usize);
    let (other, event) = if is_reference { (last, first) } else { (first, last) };
    let is_condition = frame.response_expr.precedence() <= Expr::COMPARISON;
    let labels =
        if is_condition { ["false".into(), "true".into()] } else { [label(other), label(event)] };
    Ok(Outcome {
        values: Rc::new(places.iter().map(|&place| f64::from(place == event)).collect()),
        event: if is_condition { name.clone() } else { format!("{name} = {}", labels[1]) },
        labels,
    })
}

/// The frame's design with only some of its terms.
fn design_of<'a>(frame: &'a Frame, y: &'a [f64], terms: &[usize]) -> Design<'a> {
    let whole = frame.design(y);
    let columns = frame.schema.predictors_of(terms).into_iter().map(|j| whole.columns[j]).collect();
    Design { columns, ..whole }
}

fn explain(failure: Failure, frame: &Frame, outcome: &Outcome) -> Error {
    let rows = match failure {
        Failure::Fit(error) => return frame.explain(error),
        Failure::NotConverged => {
            return Error::new(
                "The fit did not converge. Try fewer terms, or rescale the predictors.",
            );
        }
        Failure::Separation { rows } => rows,
    };
    let separates = |term: &usize| {
        let alone = binary::fit(&design_of(frame, &outcome.values, &[*term]), Link::Logit, &|_| {});
        matches!(alone, Err(Failure::Separation { .. }))
    };
    let terms = &frame.schema.terms;
    let culprit = (0..terms.len()).find(separates).map(|term| terms[term].term.label());
    let (kind, extent) = match rows == frame.sample.len() {
        true => ("Complete", "every row".into()),
        false => ("Quasi-complete", count(rows, "row")),
    };
    let labels: Vec<String> = terms.iter().map(|coded| coded.term.label()).collect();
    let message = format!(
        "{kind} separation: {} predicts {} perfectly in {extent}, so the estimates would be infinite. Remove a term, merge rare levels, or add cases where the outcomes overlap.",
        culprit.clone().unwrap_or(format!("a combination of {}", list(&labels, "and"))),
        frame.response.name,
    );
    Error { word: culprit, ..Error::new(message) }
}

fn summary(logistic: &Logistic) -> Vec<String> {
    let (frame, event) = (logistic.frame(), &logistic.outcome.event);
    let Some(test) = tables::model_test(&logistic.fit) else {
        let share = 100.0 * logistic.events() / frame.weights.observations;
        return vec![format!("{event} in {}% of the cases.", significant(share, 3))];
    };
    let evidence =
        if test.p < 1.0 - logistic.model.level { "evidence" } else { "no clear evidence" };
    let mut sentences = vec![format!(
        "There is {evidence} that the chance of {event} varies with the predictors ({}).",
        p_statement(test.p)
    )];
    // An odds ratio means this only for a number that is in no other term.
    let schema = &frame.schema;
    let is_plain = |term: &usize| {
        let coded = &schema.terms[*term];
        let [variable] = coded.term.0.as_slice() else { return false };
        let is_number =
            schema.variables.iter().any(|v| v.variable == *variable && !v.is_categorical());
        let names = variable.expr.names();
        let shares_input = |other: &&CodedTerm| {
            other.term.0.iter().any(|v| v.expr.names().iter().any(|name| names.contains(name)))
        };
        is_number
            && coded.predictors.len() == 1
            && schema.terms.iter().filter(shares_input).count() == 1
    };
    let coefficients = logistic.model.coefficients();
    let strongest = (0..schema.terms.len())
        .filter(is_plain)
        .map(|term| &coefficients[schema.coefficients_of(&[term])[0]])
        .filter_map(|c| Some((c, c.t?.abs(), libm::exp(c.estimate?))))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((term, _, ratio)) =
        strongest.filter(|s| logistic.fit.link == Link::Logit && s.2.is_normal())
    {
        let held = if schema.terms.len() > 1 { ", with the other terms held constant" } else { "" };
        let ratio = significant(ratio, 4);
        sentences.push(format!(
            "One more unit of {} goes with {ratio} times the odds{held}.",
            term.name
        ));
    }
    sentences
}
