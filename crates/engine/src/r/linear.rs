//! Linear models, selection and comparison in R.

use std::rc::Rc;

use residua_core::transform::Transform;

use super::syntax::number;
use super::writer::{Writer, sum};
use super::{Predict, model_of, unsupported};
use crate::commands::regress::powers;
use crate::design::Frame;
use crate::language::Method;
use crate::linear::options::{CLUSTER, ERRORS, OUTLIER_ACTION, OUTLIER_CUTOFF};
use crate::linear::{Errors, Linear};
use crate::{Output, Result, fields};

/// Residua's robust fit runs to convergence, which R's defaults stop short of.
const BISQUARE: &str = "psi = psi.bisquare, acc = 1e-10, maxit = 1000";

fn fitted_model(r: &mut Writer) -> Result<Rc<Linear>> {
    let model = model_of::<Linear>(r.output)
        .ok_or_else(|| unsupported("a model of a correlation matrix"))?;
    r.sample = model.first_pass().frame.sample.clone();
    Ok(model)
}

fn response(r: &mut Writer, model: &Linear) -> Result<String> {
    r.variable(&powers::forward(model.scale, model.frame.response_expr.clone()))
}

pub fn regression(r: &mut Writer) -> Result<Predict> {
    let model = fitted_model(r)?;
    let (y, terms) = (response(r, &model)?, r.terms(&model.frame)?);
    let data = r.data_arguments()?;
    let stages = match r.command.blocks(&r.field("terms")).len() {
        0 | 1 => None,
        _ => Some(r.frame("terms")?),
    };
    let is_entered =
        |frame: &Frame| frame.formula.blocks.iter().all(|block| block.0 == Method::Enter);
    let is_searched =
        ["TX", "TY"].iter().any(|key| powers::is_search(r.command.choice(&r.field(key))));
    r.comment(match &stages {
        Some(frame) if !is_entered(frame) => {
            "The model after the last block, with the terms that Residua kept."
        }
        _ if is_searched => "The model, with the transformations that Residua's search chose.",
        _ => "The model.",
    });
    let prediction =
        fit(r, &model, &format!("{y} ~ {}", sum(&terms, model.frame.schema.intercept)), data)?;
    if let Some(frame) = stages.filter(|frame| is_entered(frame) && model.robust.is_none()) {
        blocks(r, &frame)?;
    }
    Ok(prediction)
}

/// Fits `formula` as the options say, and prints the results.
fn fit(r: &mut Writer, model: &Linear, formula: &str, data: &str) -> Result<Predict> {
    let (is_robust, is_weighted) =
        (model.robust.is_some(), model.frame.weights.precision.is_some());
    r.line(match is_robust {
        true => format!("library(MASS)\nfit <- rlm({formula}, {data},\n  {BISQUARE})"),
        false => format!("fit <- lm({formula}, {data})"),
    });
    if model.screened.is_some() {
        treat_outliers(r, is_robust, is_weighted)?;
    }
    r.line("summary(fit)");
    let covariance = match (&model.estimates.errors, r.option_column(&CLUSTER)?) {
        (Errors::Known, _) => {
            Some(("come from the known uncertainties", "summary(fit)$cov.unscaled".into()))
        }
        (_, Some(cluster)) => Some((
            "allow for clusters",
            format!("sandwich::vcovCL(fit, cluster = {cluster}, type = \"HC1\")"),
        )),
        _ if r.command.choice(&ERRORS) == "HC3" => {
            Some(("allow for unequal variance", "sandwich::vcovHC(fit, type = \"HC3\")".into()))
        }
        _ => None,
    };
    let level = r.level();
    if let Some((reason, covariance)) = &covariance {
        let df = if model.estimates.df().is_finite() {
            number(model.estimates.df())
        } else {
            "Inf".into()
        };
        r.comment(&format!(
            "Residua's standard errors {reason}. This needs the packages lmtest and sandwich."
        ));
        r.line(format!("tests <- lmtest::coeftest(fit, {covariance}, df = {df})\ntests\nconfint(tests, level = {level})"));
    } else if !is_robust {
        r.line(format!("confint(fit, level = {level})\nanova(fit)"));
    }
    if r.command.flag(&fields::AUTOCORRELATIONS) {
        r.line("acf(weighted.residuals(fit), plot = FALSE)");
    }
    if is_robust {
        return Ok(Some("predict(fit, new)".into()));
    }
    if r.command.flag(&fields::CASE_TABLE) {
        r.line("influence.measures(fit)");
    }
    r.line("if (interactive()) plot(fit)");
    let interval = |kind: &str| {
        let weight = if is_weighted { ", weights = 1" } else { "" };
        format!("predict(fit, new, interval = \"{kind}\", level = {level}{weight})")
    };
    let predictions = match covariance {
        // R's intervals would rest on the classical errors.
        Some(_) => vec!["predict(fit, new)".to_owned()],
        None => vec![interval("confidence"), interval("prediction")],
    };
    Ok(Some(
        predictions
            .into_iter()
            .map(|code| restored(code, model.scale))
            .collect::<Vec<_>>()
            .join("\n"),
    ))
}

/// A prediction taken back to the units of y.
fn restored(code: String, Transform { power, shift, .. }: Transform) -> String {
    let unshift = if shift == 0.0 { String::new() } else { format!(" - {}", number(shift)) };
    match power {
        1.0 => code,
        0.0 => format!("exp({code}){unshift}"),
        _ => format!("z <- {code}\nifelse(z > 0, z^{}{unshift}, NA)", number(1.0 / power)),
    }
}

fn treat_outliers(r: &mut Writer, is_robust: bool, is_weighted: bool) -> Result<()> {
    let cutoff = number(r.command.number(&OUTLIER_CUTOFF));
    r.comment(&format!("One pass over the outliers: standardised residuals beyond {cutoff}."));
    r.line(format!(
        "z <- resid(fit){}{}",
        if is_weighted { " * sqrt(d$.w)" } else { "" },
        match is_robust {
            true => " / fit$s",
            false if r.command.has(&fields::SIGMA) => "",
            false => " / sigma(fit)",
        }
    ));
    if r.command.choice(&OUTLIER_ACTION) == "D" {
        r.line(format!("d <- droplevels(d[abs(z) <= {cutoff}, ])"));
        r.weights_line()?.into_iter().for_each(|line| r.line(line));
        r.line("fit <- update(fit)");
    } else {
        r.line(format!("d$.adjusted <- fitted(fit) + resid(fit) * pmin(1, {cutoff} / abs(z))"));
        r.line("fit <- update(fit, .adjusted ~ .)");
    }
    Ok(())
}

fn blocks(r: &mut Writer, frame: &Frame) -> Result<()> {
    let terms = r.terms(frame)?;
    r.comment("What each block adds.");
    r.line(format!("block0 <- update(fit, . ~ {})", sum(&[], frame.schema.intercept)));
    for (before, (_, added)) in frame.formula.blocks.iter().enumerate() {
        let added: Vec<String> = added.iter().map(|&term| terms[term].clone()).collect();
        let (after, added) = (before + 1, sum(&added, true));
        r.line(format!("block{after} <- update(block{before}, . ~ . + {added})\nanova(block{before}, block{after})"));
    }
    Ok(())
}

/// The candidates' frame and terms, and how many of them are forced.
fn candidates(r: &mut Writer) -> Result<(Frame, Vec<String>, usize)> {
    let frame = r.frame("terms")?;
    r.sample = frame.sample.clone();
    let terms = r.terms(&frame)?;
    let forced = (r.command.number(&r.field("FO")) as usize).min(terms.len());
    Ok((frame, terms, forced))
}

pub fn stepwise(r: &mut Writer) -> Result<Predict> {
    let model = fitted_model(r)?;
    let (frame, terms, forced) = candidates(r)?;
    let (y, data) = (response(r, &model)?, r.data_arguments()?);
    let [pin, pout, f_enter, f_remove] =
        ["PIN", "POUT", "FE", "FR"].map(|key| r.command.optional_number(&r.field(key)));
    let (order, enters, leaves) = match f_enter.or(f_remove).zip(f_remove.or(f_enter)) {
        Some((enter, remove)) => {
            ("-tests$`F value`", format!("`F value` > {enter}"), format!("`F value` < {remove}"))
        }
        None => (
            "tests$`Pr(>F)`, -tests$`F value`",
            format!("`Pr(>F)` < {}", pin.unwrap_or_default()),
            format!("`Pr(>F)` > {}", pout.unwrap_or_default()),
        ),
    };
    let method = r.command.choice(&r.field("METHOD"));
    let start =
        if matches!(method, "BACKWARD" | "DESCENDING") { &terms[..] } else { &terms[..forced] };
    r.comment("Selection by F tests. R's own step() selects by AIC, and can give another model.");
    r.line(format!("fit <- lm({y} ~ {}, {data})", sum(start, frame.schema.intercept)));
    r.line(format!("ranked <- function(tests) tests[setdiff(order({order}), 1), ]\nrepeat {{"));
    let mut attempt =
        |verb: &str, bound: &[String], end: &str, passes: &str, (sign, word): (char, &str)| {
            let test = if verb == "drop" { "drop1" } else { "add1" };
            r.line(format!(
                "  scope <- {verb}.scope(fit, ~ {})\n  \
             term <- if (length(scope)) {end}(ranked({test}(fit, scope, test = \"F\")), 1)\n  \
             if (isTRUE(term${passes})) {{\n    \
             cat(\"{word}\", rownames(term), \"\\n\")\n    \
             fit <- update(fit, paste(\". ~ . {sign}\", rownames(term)))\n    next\n  }}",
                sum(bound, true)
            ));
        };
    if method != "FORWARD" {
        attempt("drop", &terms[..forced], "tail", &leaves, ('-', "Remove"));
    }
    if method != "BACKWARD" {
        attempt("add", &terms, "head", &enters, ('+', "Enter"));
    }
    r.line("  break\n}");
    r.comment("The selected model. After selection, its p-values are optimistic.");
    fit(r, &model, "formula(fit)", data)
}

pub fn subsets(r: &mut Writer) -> Result<Predict> {
    let (frame, terms, forced) = candidates(r)?;
    let is_simple =
        |coded: &crate::design::CodedTerm| coded.predictors.len() == 1 && coded.term.0.len() == 1;
    if !frame.schema.terms.iter().all(is_simple) {
        return Err(unsupported(
            "subsets of factors, polynomials or interactions, which R's leaps would split up",
        ));
    }
    let (y, data) = (r.variable(&frame.response_expr)?, r.data_arguments()?);
    let largest = r.command.optional_number(&r.field("SIZE")).unwrap_or(terms.len() as f64);
    let mut options = format!(
        "nbest = {}, nvmax = {largest}, really.big = TRUE",
        r.command.number(&r.field("BEST"))
    );
    if forced > 0 {
        options += &format!(", force.in = 1:{forced}");
    }
    if !frame.schema.intercept {
        options += ", intercept = FALSE";
    }
    r.comment("This needs the package leaps.");
    // It looks for its weights outside the data.
    let data = data.replace(".w", "d$.w");
    r.line(format!(
        "best <- summary(leaps::regsubsets({y} ~ {}, {data},\n  {options}))",
        sum(&terms, true)
    ));
    r.line("data.frame(best$outmat, r2 = best$rsq, adj_r2 = best$adjr2, cp = best$cp, check.names = FALSE)");
    Ok(None)
}

pub fn comparison(r: &mut Writer, rivals: &[Rc<Output>]) -> Result<Predict> {
    let is_plain = |model: &Rc<Linear>| {
        model.robust.is_none()
            && model.screened.is_none()
            && model.frame.weights.combined().is_none()
    };
    let is_in_step = |model: &Rc<Linear>| Rc::ptr_eq(model.frame.sample.data(), r.sample.data());
    let models =
        rivals.iter().map(|output| model_of::<Linear>(output).filter(is_plain).filter(is_in_step));
    let models = models.collect::<Option<Vec<_>>>();
    let models = models.ok_or_else(|| {
        unsupported("a comparison of any but ordinary linear models of the same data")
    })?;
    r.sample.leave_out("not used by every model", |row| {
        models.iter().any(|model| model.frame.sample.index_of_row(row).is_none())
    });
    r.comment("The models, on their common rows.");
    let names: Vec<String> = (1..=models.len()).map(|number| format!("model{number}")).collect();
    for (model, name) in models.iter().zip(&names) {
        let (y, terms) = (response(r, model)?, r.terms(&model.frame)?);
        r.line(format!(
            "{name} <- lm({y} ~ {}, data = d)\nsummary({name})",
            sum(&terms, model.frame.schema.intercept)
        ));
    }
    r.comment(
        "These hold only for models of the same response; the F tests, only for nested ones.",
    );
    r.line(format!("AIC({0})\nanova({0})", names.join(", ")));
    Ok(None)
}
