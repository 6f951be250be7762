//! The seven checks of a linear model, each with a remedy to try.

use std::rc::Rc;

use residua_core::distributions::t_two_sided;
use residua_core::residual_tests::reset;
use residua_core::smooth::DEFAULT_SPAN;
use residua_core::vector;
use residua_report::{Action, Check, Expr, p_statement, significant};

use super::cutoffs::{self, Cutoff};
use super::measures::{Measure, Measures};
use super::options::{DURBIN_WATSON, RULES};
use super::{Errors, Linear, effects};
use crate::catalogue;
use crate::fields::{RESPONSE, SAVE, TERMS};
use crate::fitted::checks::{self, ALARM, NOTICEABLE, check, judge};
use crate::language::{Block, Term, Value};
use crate::words::{count, list};

const LARGE_VIF: f64 = 10.0;
const LARGE_COOK: f64 = 1.0;
const LEAST_CASES_EACH: f64 = 5.0;

pub fn all(model: &Rc<Linear>) -> Vec<Check> {
    let (residuals, by_course) = (model.residuals(), model.command.choice(&RULES) == "COURSE");
    let margin = by_course.then(|| model.command.number(&DURBIN_WATSON));
    let is_classical = model.estimates.errors == Errors::Classical;
    let hc3 = is_classical.then(|| Action::new("Use errors that allow for it").set("SE", "HC3"));
    let robust = || is_classical.then(|| robust_fit(model));
    let mut spread = checks::equal_variance(
        residuals,
        model.breusch_pagan(),
        hc3.into_iter().chain(transform_y(model)).collect(),
    );
    if matches!(model.estimates.errors, Errors::Hc3 | Errors::Clustered { .. }) {
        spread.finding += " The standard errors allow for unequal variance.";
    }
    vec![
        linearity(model),
        spread,
        checks::normality(residuals, transform_y(model).into_iter().chain(robust()).collect()),
        checks::independence(residuals, margin, add_previous(model).into_iter().collect()),
        if by_course {
            by_cutoffs(collinearity(model), &cutoffs::of_predictors(model))
        } else {
            collinearity(model)
        },
        match by_course {
            true => with_remedies(
                by_cutoffs(influence(model, None), &cutoffs::of_cases(model)),
                robust(),
            ),
            false => influence(model, robust()),
        },
        if by_course {
            by_cutoffs(sample_size(model), &[cutoffs::of_sample_size(model)])
        } else {
            sample_size(model)
        },
    ]
}

fn with_remedies(check: Check, remedy: Option<Action>) -> Check {
    let remedies =
        remedy.filter(|_| check.verdict == residua_report::Verdict::Concern).into_iter().collect();
    Check { remedies, ..check }
}

/// The same check, judged by a course's cut-offs.
fn by_cutoffs(check: Check, cutoffs: &[Cutoff]) -> Check {
    let rules: Vec<&str> = cutoffs.iter().map(|cutoff| cutoff.rule.as_str()).collect();
    let passed: Vec<String> = cutoffs
        .iter()
        .filter(|c| c.count > 0)
        .map(|c| format!("{}: {}", c.rule, list(&c.named, "and")))
        .collect();
    let finding =
        if passed.is_empty() { "Nothing passes the cut-offs".into() } else { passed.join("; ") };
    let remedies = check.remedies.clone();
    judge(
        Check { rule: format!("A concern if any of these holds: {}.", rules.join("; ")), ..check },
        !passed.is_empty(),
        finding + ".",
        remedies,
    )
}

fn is_simple(model: &Linear) -> bool {
    model.command.spec().field("TY").is_some()
}

fn robust_fit(model: &Linear) -> Action {
    let action = Action::new("Try a robust fit");
    if is_simple(model) { action.set("TX", "I") } else { action.set("ROBUST", "Y") }
}

fn transform_y(model: &Linear) -> Option<Action> {
    if is_simple(model) {
        let is_open = model.frame.schema.intercept
            && model.command.given("TY") != Some(&Value::Codes(vec!["L"]));
        return is_open
            .then(|| Action::new("Find the best transformations").set("TX", "L").set("TY", "L"));
    }
    let Expr::Name(name) = &model.frame.response_expr else { return None };
    let logarithm = Expr::call("log", Expr::name(name));
    (vector::range(&model.y).0 > 0.0)
        .then(|| Action::new(format!("Fit log({name})")).set(RESPONSE.key, logarithm.to_string()))
}

/// The model as another command, with its terms rewritten.
fn recast(model: &Linear, keyword: &str, response: Expr, terms: Vec<Term>) -> Option<String> {
    let mut command =
        model.command.recast(catalogue::find(keyword)?).with(&RESPONSE, Value::Expr(response));
    command.put(&SAVE, None);
    Some(command.with(&TERMS, Value::Blocks(vec![Block::entering(terms)])).to_string())
}

fn written_terms(model: &Linear) -> Vec<Term> {
    model.frame.schema.terms.iter().map(|coded| coded.term.written()).collect()
}

/// The usual remedy for a series: let the row before predict this one.
fn add_previous(model: &Linear) -> Option<Action> {
    let previous = Term::Variable(Expr::call("lag", model.frame.response_expr.clone()));
    let terms = written_terms(model).into_iter().chain([previous]).collect();
    let command = recast(model, "MODEL", model.frame.response_expr.clone(), terms)?;
    Some(Action::new("If the rows are in time order, add the previous y").add_command(command))
}

fn linearity(model: &Linear) -> Check {
    let rule = "A concern if the square and cube of the fitted values improve the fit with p < 0.005 and explain over 1% of what is left (Ramsey's RESET).";
    let check = check("Linearity", rule, Some(("picture", "residuals")));
    if model.frame.schema.variables.iter().all(|coded| coded.is_categorical()) {
        return Check {
            finding: "The model only compares groups, so it has no line to bend.".into(),
            ..check
        };
    }
    let fit = &model.estimates.fit;
    let Some(curvature) = reset(&model.design(), fit, &model.residuals().fitted) else {
        return check;
    };
    let (p, remedies) =
        (curvature.test.p(), || transform_y(model).into_iter().chain(add_square(model)).collect());
    match p < ALARM && curvature.share > NOTICEABLE {
        true => judge(
            check,
            true,
            format!("The residuals bend, so the model misses a curve ({}).", p_statement(p)),
            remedies(),
        ),
        false => judge(
            check,
            false,
            format!("There is no clear sign of a missed curve ({}).", p_statement(p)),
            Vec::new(),
        ),
    }
}

/// Raises the degree of the variable along which the residuals bend most.
fn add_square(model: &Linear) -> Option<Action> {
    let (schema, residuals) = (&model.frame.schema, model.residuals());
    let bend = |index: usize| {
        let trend = residua_core::smooth::smooth(
            &model.frame.matrix.variables[index],
            &residuals.standardized,
            DEFAULT_SPAN,
        );
        trend.iter().map(|(_, y)| y * y).sum::<f64>() / trend.len() as f64
    };
    let numeric =
        (0..schema.variables.len()).filter(|&index| !schema.variables[index].is_categorical());
    let (index, _) =
        numeric.map(|index| (index, bend(index))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let variable = &schema.variables[index].variable;
    let raised = Term::Polynomial(variable.expr.clone(), variable.degree.unwrap_or(1) + 1);
    let is_own = |term: &crate::design::CodedTerm| term.term.0 == [variable.clone()];
    let terms = schema
        .terms
        .iter()
        .map(|term| if is_own(term) { raised.clone() } else { term.term.written() })
        .collect();
    let command = recast(model, "MODEL", model.frame.response_expr.clone(), terms)?;
    Some(Action::new(format!("Try {raised}")).add_command(command))
}

fn collinearity(model: &Linear) -> Check {
    let rule = "A concern if a numeric predictor has a VIF above 10, or one is a combination of others. Powers of one variable and a factor's levels are related by design, and do not count.";
    let check = check("Collinearity", rule, Some(("scatterplots", "heat_map")));
    let (schema, inflation) = (&model.frame.schema, model.estimates.fit.vif());
    if schema.terms.len() < 2 {
        return judge(
            Check { figure: None, ..check },
            false,
            "With one term there is nothing to overlap.".into(),
            Vec::new(),
        );
    }
    let is_numeric = |term: &usize| match &schema.predictors[schema.terms[*term].predictors.clone()]
    {
        [only] => {
            only.parts.iter().all(|(variable, _)| !schema.variables[*variable].is_categorical())
        }
        _ => false,
    };
    let vif = |term: usize| inflation[schema.coefficients_of(&[term])[0]].unwrap_or(f64::INFINITY);
    let Some(worst) =
        (0..schema.terms.len()).filter(is_numeric).max_by(|&a, &b| vif(a).total_cmp(&vif(b)))
    else {
        return Check {
            finding: "There are no single numeric predictors to judge.".into(),
            ..check
        };
    };
    let name = schema.terms[worst].term.label();
    if vif(worst) <= LARGE_VIF {
        return judge(
            check,
            false,
            format!(
                "The predictors can be told apart (largest VIF {}).",
                significant(vif(worst), 3)
            ),
            Vec::new(),
        );
    }
    let finding = match vif(worst).is_finite() {
        true => format!(
            "{name} is largely predictable from the other terms (VIF {}), so its coefficient is imprecise.",
            significant(vif(worst), 3)
        ),
        false => format!("{name} is completely determined by the other terms."),
    };
    let (response, mut fewer) = (&model.frame.response_expr, written_terms(model));
    fewer.remove(worst);
    let others = [
        (format!("Fit without {name}"), "MODEL", fewer),
        ("Try ridge regression".into(), "RIDGE", written_terms(model)),
    ];
    let others = others.into_iter().filter_map(|(label, keyword, terms)| {
        Some(Action::new(label).add_command(recast(model, keyword, response.clone(), terms)?))
    });
    judge(
        check,
        true,
        finding,
        effects::centring(model).map_or_else(|| others.collect(), |centring| vec![centring]),
    )
}

fn influence(model: &Rc<Linear>, robust: Option<Action>) -> Check {
    let rule = "A concern if a case has leverage 1 or a Cook's distance above 1, or a deleted residual that is extreme even among this many cases (Bonferroni p < 0.005).";
    let check = check("Influence", rule, Some(("influence", "leverage")));
    if model.robust.is_some() {
        return Check {
            finding: "The robust fit already limits the pull of cases with large residuals.".into(),
            ..check
        };
    }
    let (measures, fit) = (Measures::new(model), &model.estimates.fit);
    let largest = |measure: Measure| {
        let sizes = (0..model.y.len())
            .filter_map(|index| Some((measures.fitted(index)(measure)?.abs(), index)));
        sizes
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(size, index)| (size, model.frame.sample.case(index) + 1))
    };
    let is_extreme = |(size, _): &(f64, usize)| {
        fit.observations() * t_two_sided(*size, fit.df_residual() - 1.0) < ALARM
    };
    let (finding, case) = match (largest(Measure::Leverage), largest(Measure::Cook)) {
        (Some((1.0, case)), _) => {
            (format!("Case {case} alone decides part of the fit: its leverage is 1."), case)
        }
        (_, None) => return check,
        (_, Some((cook, case))) if cook > LARGE_COOK => (
            format!(
                "Case {case} moves the fit a great deal (Cook's distance {}).",
                significant(cook, 3)
            ),
            case,
        ),
        (_, Some((cook, _))) => match largest(Measure::Deleted).filter(is_extreme) {
            Some((size, case)) => (
                format!(
                    "Case {case} lies {} standard errors from the fit of the others.",
                    significant(size, 3)
                ),
                case,
            ),
            None => {
                return judge(
                    check,
                    false,
                    format!(
                        "No single case dominates the fit (largest Cook's distance {}).",
                        significant(cook, 2)
                    ),
                    Vec::new(),
                );
            }
        },
    };
    let kept = model
        .frame
        .sample
        .data()
        .filter
        .as_ref()
        .map_or_default(|filter| format!("({}) and ", filter.condition));
    let without = Action::new(format!("Filter out case {case}"))
        .prepare(format!("FILTER {kept}case() <> {case}"));
    judge(check, true, finding, robust.into_iter().chain([without]).collect())
}

fn sample_size(model: &Linear) -> Check {
    let check =
        check("Sample size", "A concern if there are fewer than 5 cases for each predictor.", None);
    let (n, k) = (model.estimates.fit.observations(), model.estimates.fit.df_model());
    let is_concern = n < LEAST_CASES_EACH * k;
    let ending = if is_concern {
        "too few for the estimates to hold in new data"
    } else {
        "enough to estimate it"
    };
    let finding = format!(
        "The model has {} and {}: {ending}.",
        count(k as usize, "predictor"),
        count(n as usize, "case")
    );
    let smaller = recast(model, "SUBSETS", model.frame.response_expr.clone(), written_terms(model))
        .filter(|_| k > 1.0);
    judge(
        check,
        is_concern,
        finding,
        smaller
            .map(|command| Action::new("Look for a smaller model").add_command(command))
            .into_iter()
            .collect(),
    )
}
