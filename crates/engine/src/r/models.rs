//! Curves, and the models beyond ordinary least squares, in R.

use residua_core::transform::Transform;
use residua_core::vector;
use residua_report::{Expr, significant};

use super::syntax::{self, number};
use super::writer::{Writer, sum};
use super::{Predict, model_of, unsupported};
use crate::commands::curves::FormulaModel;
use crate::design::Frame;
use crate::linear::options::ERRORS;
use crate::{Result, fields};

/// Enough digits for a starting value to be well inside R's reach.
const START_DIGITS: usize = 8;

fn start(value: f64) -> String {
    significant(value, START_DIGITS).replace('−', "-")
}

/// The command's frame, and its model formula.
fn formula(r: &mut Writer) -> Result<(Frame, String, String)> {
    let frame = r.frame("terms")?;
    r.sample = frame.sample.clone();
    let (y, terms) = (r.variable(&frame.response_expr)?, r.terms(&frame)?);
    let right = sum(&terms, frame.schema.intercept);
    Ok((frame, y, right))
}

pub fn nonlinear(r: &mut Writer) -> Result<Predict> {
    let model = model_of::<FormulaModel>(r.output).ok_or_else(|| unsupported("this curve"))?;
    let given = |key: &str, name: &str| {
        let values = r.command.assignments(&r.field(key));
        values.iter().find(|pair| pair.0 == name).and_then(|pair| pair.1.parse::<f64>().ok())
    };
    let estimates = || model.names.iter().zip(&model.estimates.values);
    let free: Vec<_> = estimates().filter(|(name, _)| given("fix", name).is_none()).collect();
    let starts =
        free.iter().map(|(name, value)| format!("{} = {}", syntax::name(name), start(**value)));
    let mut options = format!("start = list({})", starts.collect::<Vec<_>>().join(", "));
    let bounds = |key: &str, open: &str| {
        syntax::vector(free.iter().map(|(name, _)| given(key, name).map_or(open.into(), number)))
    };
    if free.iter().any(|(name, _)| given("atleast", name).or(given("atmost", name)).is_some()) {
        options += &format!(
            ",\n  algorithm = \"port\", lower = {}, upper = {}",
            bounds("atleast", "-Inf"),
            bounds("atmost", "Inf")
        );
    }
    let right = model.expr.map_names(&mut |name| {
        Ok::<_, crate::Error>(given("fix", name).map_or(Expr::name(name), Expr::Number))
    })?;
    let y = r.expr(&model.data.response)?;
    r.parameters.clone_from(&model.names);
    let (right, data) = (r.expr(&right)?, r.data_arguments()?);
    r.comment("R needs starting values, so it is given Residua's estimates.");
    r.line(format!("fit <- nls({y} ~ {right}, {data},\n  {options},\n  control = list(warnOnly = TRUE, nDcentral = TRUE))\nsummary(fit)"));
    if r.command.has(&fields::SIGMA) {
        r.comment(
            "Residua's standard errors come from the known uncertainties, not from the scatter.",
        );
        r.line("sqrt(diag(summary(fit)$cov.unscaled))");
    }
    Ok(Some("predict(fit, new)".into()))
}

pub fn deming(r: &mut Writer) -> Result<Predict> {
    let model = model_of::<FormulaModel>(r.output).ok_or_else(|| unsupported("this line"))?;
    let y = r.expr(&model.data.response)?;
    let x = r.column(&model.data.inputs[0].name)?;
    r.repeat_rows()?;
    let mut variance = |key: &str| -> Result<Option<String>> {
        let field = r.field(key);
        let column = r.command.name(&field).map(|name| r.column(name)).transpose()?;
        let sigma = column.or(r.command.optional_number(&field).map(number));
        Ok(sigma.map(|sigma| format!("{sigma}^2")))
    };
    let known = variance("SIGMA")?.zip(variance("SIGMAX")?);
    let (of_y, of_x) =
        known.unwrap_or_else(|| (number(r.command.number(&r.field("RATIO"))), "1".into()));
    let [a, b] = [0, 1].map(|index| start(model.estimates.values[index]));
    r.comment("The line that minimises the squared residuals, each over its own variance.");
    r.comment("R's standard errors for it are not Residua's, so only the estimates are shown.");
    r.line(format!(
        "fit <- nls(~ ({y} - .intercept - .slope * {x}) / sqrt({of_y} + .slope^2 * {of_x}), data = d,\n  \
         start = list(.intercept = {a}, .slope = {b}))\ncoef(fit)"
    ));
    Ok(None)
}

pub fn logistic(r: &mut Writer) -> Result<Predict> {
    let (frame, y, right) = formula(r)?;
    let y = if frame.response.is_categorical() { y } else { format!("factor({y})") };
    let (data, link) = (r.data_arguments()?, r.command.choice(&r.field("LINK")).to_lowercase());
    r.comment("The later level of the response is the event.");
    r.line(format!(
        "fit <- glm({y} ~ {right}, binomial(\"{link}\"), {data},\n  \
         control = list(epsilon = 1e-12, maxit = 100))\nsummary(fit)\ndrop1(fit, test = \"LRT\")"
    ));
    if link == "logit" {
        r.comment("Odds ratios, with Wald intervals.");
        r.line(format!(
            "exp(cbind(estimate = coef(fit), confint.default(fit, level = {})))",
            r.level()
        ));
    }
    Ok(Some("predict(fit, new, type = \"response\")".into()))
}

pub fn box_cox(r: &mut Writer) -> Result<Predict> {
    let (frame, _, right) = formula(r)?;
    let shift = Transform::new(0.0, vector::range(&frame.response.values).0).shift;
    let (y, data) = (r.variable(&frame.response_expr.clone().shifted(shift))?, r.data_arguments()?);
    r.comment("The most likely power, and its interval, to three decimals.");
    r.line(format!(
        "fit <- lm({y} ~ {right}, {data}, y = TRUE)\n\
         profile <- MASS::boxcox(fit, lambda = seq(-5, 5, 0.001), plotit = FALSE)\n\
         within <- profile$x[profile$y > max(profile$y) - qchisq({}, 1) / 2]\n\
         c(estimate = profile$x[which.max(profile$y)], lower = min(within), upper = max(within))",
        r.level()
    ));
    Ok(None)
}

pub fn ridge(r: &mut Writer) -> Result<Predict> {
    let (frame, y, right) = formula(r)?;
    r.data_arguments()?;
    let report = r.output.render(crate::Extent::Written { charts: false }, &crate::View::default());
    let k = report.table("fit").and_then(|fit| fit.cell("model", "k")?.number());
    let k = k.ok_or_else(|| unsupported("this ridge regression"))?;
    let weights = if frame.weights.precision.is_some() { "d$.w, " } else { "" };
    r.comment("Ridge regression on the correlations, with the K that Residua used.");
    r.line(format!(
        "x <- model.matrix(~ {right}, d)[, -1, drop = FALSE]\n\
         moments <- cov.wt(cbind(with(d, {y}), x), {weights}cor = TRUE)\n\
         beta <- solve(moments$cor[-1, -1] + {} * diag(ncol(x)), moments$cor[-1, 1])\n\
         spread <- sqrt(diag(moments$cov))\n\
         slopes <- beta * spread[1] / spread[-1]\n\
         estimates <- c(intercept = moments$center[[1]] - sum(slopes * moments$center[-1]), slopes)\n\
         estimates",
        number(k)
    ));
    Ok(None)
}

pub fn two_stage(r: &mut Writer) -> Result<Predict> {
    let (frame, y, right) = formula(r)?;
    let instruments = r.frame("instruments")?;
    let instruments = sum(&r.terms(&instruments)?, frame.schema.intercept);
    r.data_arguments()?;
    let root = if frame.weights.precision.is_some() { "sqrt(d$.w) * " } else { "" };
    r.comment("The second stage is fitted to the first stage's predictions, but its residuals use x itself.");
    r.line(format!(
        "y <- {root}with(d, {y})\n\
         x <- {root}model.matrix(~ {right}, d)\n\
         z <- {root}model.matrix(~ {instruments}, d)\n\
         first <- lm.fit(z, x)$fitted.values\n\
         estimate <- lm.fit(first, y)$coefficients\n\
         residual <- drop(y - x %*% estimate)\n\
         unscaled <- solve(crossprod(first))"
    ));
    r.line(match r.command.choice(&ERRORS) {
        "HC3" => "covariance <- crossprod(first %*% unscaled * residual / (1 - hat(first, intercept = FALSE)))",
        _ if r.command.has(&fields::SIGMA) => "covariance <- unscaled",
        _ => "covariance <- unscaled * sum(residual^2) / (nrow(x) - ncol(x))",
    });
    r.line("cbind(estimate, se = sqrt(diag(covariance)))");
    Ok(None)
}
