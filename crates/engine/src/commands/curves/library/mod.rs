//! `CURVES`: every curve of the library, ranked, and one of them in full.

mod gallery;
mod shapes;
mod straightened;

use std::cell::OnceCell;
use std::rc::Rc;

use residua_chart::Layer;
use residua_core::curves::{Curve, Data, Failure, Fitted};
use residua_core::formula::Formula;
use residua_core::{scalar, vector};
use residua_report::{Block, Equation, Expr, Note, Visibility, exact};

use super::formula_model::{FormulaModel, Observations};
use super::{report, translate};
use crate::fitted::case_columns;
use crate::language::{Field, Group, Kind, Menu, Role, Spec};
use crate::linear::options::INTERVAL_GROUP;
use crate::words::{count, list};
use crate::{Context, Error, Output, Progress, Result, Sample, fields};

const CURVE: Field = Field::option("CURVE", "Curve", Kind::Choice(&shapes::CHOICES))
    .default("BEST")
    .help("The curve that the equation, the tables and the predictions describe.");
const OVERLAY: Field =
    Field::option("OVERLAY", "Also draw", Kind::Choices(shapes::CHOICES.split_at(1).1))
        .help("Other curves to draw on the same chart.");

pub static SPEC: Spec = Spec {
    keyword: "CURVES",
    aliases: &["CURVE"],
    title: "Curve gallery",
    summary: "Fits a library of curves at once and ranks them, on y's own scale.",
    example: "CURVES dist WITH speed",
    role: Role::Model,
    menu: Menu::Curves,
    slots: &[fields::RESPONSE, super::X],
    options: &[
        Group { title: "Curves", open: true, fields: &[CURVE, OVERLAY] },
        super::WEIGHTS,
        INTERVAL_GROUP,
        case_columns::OPTIONS,
    ],
};

/// Curves whose AICc is within this of the lowest fit about equally well.
const CLOSE: f64 = 2.0;

/// The curves of one set of points, each fitted when it is first asked for.
struct Library {
    data: Rc<Observations>,
    points: Data,
    log_weights: f64,
    fits: [OnceCell<std::result::Result<Fitted, Failure>>; Curve::ALL.len()],
    progress: Progress,
}

impl Library {
    fn fit(&self, curve: Curve) -> &std::result::Result<Fitted, Failure> {
        self.fits[curve as usize].get_or_init(|| {
            (self.progress)(curve as usize as f64 / Curve::ALL.len() as f64);
            self.points.fit(curve)
        })
    }

    fn aicc(&self, fitted: &Fitted) -> Option<f64> {
        fitted.fit.aicc(self.log_weights)
    }

    /// The curves that fit, best first. Where AICc cannot decide, fewer parameters come first.
    fn ranked(&self) -> Vec<&Fitted> {
        let mut fits: Vec<&Fitted> =
            Curve::ALL.into_iter().filter_map(|curve| self.fit(curve).as_ref().ok()).collect();
        let score = |fitted: &Fitted| self.aicc(fitted).unwrap_or(f64::INFINITY);
        fits.sort_by(|a, b| {
            let simpler = a.fit.estimated.cmp(&b.fit.estimated);
            score(a).total_cmp(&score(b)).then(simpler).then(a.fit.sse.total_cmp(&b.fit.sse))
        });
        fits
    }

    /// The right-hand side in the parameters' names, and those names.
    fn written(&self, fitted: &Fitted) -> (Expr, Vec<String>) {
        let names = shapes::names(fitted.curve, &self.data);
        (translate::named(&fitted.formula, &self.data.inputs[0].name, &names), names)
    }

    fn equation(&self, fitted: &Fitted, values: &[f64]) -> Equation {
        let (expr, names) = self.written(fitted);
        Equation::new("", self.data.response.clone(), translate::substituted(&expr, &names, values))
    }

    /// A formula drawn across the data.
    fn line(&self, formula: &Formula, values: &[f64]) -> Layer {
        let (least, greatest) = vector::range(&self.data.inputs[0].values);
        let x: Vec<f64> = scalar::spaced(least, greatest, 300).collect();
        let y = formula.evaluate(&[&x], values, x.len());
        Layer::line(x.into_iter().zip(y)).backdrop()
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let x = Expr::name(command.name(&super::X).unwrap_or_default());
    let sample = Sample::active(context.data);
    let data = Rc::new(Observations::new(context, sample, command.expr(&fields::RESPONSE)?, &[x])?);
    data.sample.require_rows(3, "a curve")?;
    let (x, y) = (data.inputs[0].clone(), data.y.clone());
    let (weights, known) = (data.weights.precision.clone(), data.weights.sigma.is_some());
    let library = Rc::new(Library {
        points: Data::new(x.values.clone(), y.values.clone(), weights, known),
        log_weights: data.log_weights(),
        fits: Default::default(),
        progress: context.progress.clone(),
        data: data.clone(),
    });
    let asked = shapes::with_code(command.choice(&CURVE));
    let curve = asked.or_else(|| Some(library.ranked().first()?.curve)).unwrap_or(Curve::Line);
    let fitted = library.fit(curve).as_ref().map_err(|failure| {
        let (label, why) = (shapes::choice(curve).label, shapes::explain(curve, failure, &data));
        Error::about("CURVE", format!("The curve “{label}” cannot be fitted. {why}"))
    })?;

    let (title, (expr, names)) = (shapes::title(fitted), library.written(fitted));
    let mut output = Output::new(format!("{} on {}: {title}", y.name, x.name));
    let model = Rc::new(FormulaModel {
        data: data.clone(),
        expr: expr.clone(),
        limits: vec![residua_core::nonlinear::Parameter::FREE; names.len()],
        names,
        formula: fitted.formula.clone(),
        estimates: fitted.fit.estimates.clone(),
        scatter: Some(fitted.fit.scatter()),
        level: command.number(&fields::LEVEL) / 100.0,
    });
    let overlaid: Vec<Curve> =
        command.choices(&OVERLAY).into_iter().filter_map(shapes::with_code).collect();
    let mut layers = overlays(&mut output, &library, &overlaid, curve);
    layers.extend(straightened::line(&library, fitted));
    let residuals = report::open(&mut output, &model, &fitted.fit, &title, move || layers.clone());
    output.report.equations.push(Equation::new("Form", data.response.clone(), expr));
    if x.kind.is_temporal() {
        output.note(Note::information(format!("{} counts days from the start of 1970.", x.name)));
    }
    let origin = library.points.origin();
    if fitted.formula != curve.formula(0.0) {
        output.note(Note::information(format!(
            "{} is taken relative to {}, because it lies far from 0. The curve is the same, and its parameters stay readable.",
            x.name,
            exact(origin)
        )));
    }
    let opening = asked.is_none().then(|| verdict(&library)).flatten();
    let (meaning, quality) =
        (shapes::meaning(fitted, &x.name, &y.name), report::quality(&data, &fitted.fit));
    output.report.summary.extend([opening, meaning, quality].into_iter().flatten());

    let (shown, ranked, command) = (library.clone(), library.clone(), command.clone());
    output.section("gallery", "Gallery", Visibility::Open).blocks(move || {
        Ok(vec![Block::Gallery(gallery::cards(&shown, &command, curve, &overlaid))])
    });
    output
        .section("ranking", "Ranking", Visibility::Folded)
        .table(move || Ok(gallery::ranking(&ranked, curve)));
    straightened::add_section(&mut output, &library, fitted);
    report::close(context, &mut output, &model, &fitted.fit, residuals)?;
    Ok(output)
}

/// A line for each of the other curves asked for, and a note for any that cannot be fitted.
fn overlays(
    output: &mut Output,
    library: &Library,
    curves: &[Curve],
    current: Curve,
) -> Vec<Layer> {
    let mut layers = Vec::new();
    for &curve in curves.iter().filter(|&&curve| curve != current) {
        match library.fit(curve) {
            // The first two series have the colours of the data and of the fit.
            Ok(fitted) => layers.push(
                (library.line(&fitted.formula, &fitted.fit.estimates.values))
                    .label(shapes::title(fitted))
                    .series(layers.len() + 2),
            ),
            Err(failure) => output.note(Note::warning(format!(
                "The curve “{}” is not drawn. {}",
                shapes::choice(curve).label,
                shapes::explain(curve, failure, &library.data)
            ))),
        }
    }
    layers
}

/// Which curve is best, and whether that is clear.
fn verdict(library: &Library) -> Option<String> {
    let ranked = library.ranked();
    let (best, rest) = ranked.split_first()?;
    let Some(lowest) = library.aicc(best) else {
        return Some(
            "There are too few rows to rank the curves, so this is one of the simplest.".into(),
        );
    };
    let is_close = |other: &&&Fitted| library.aicc(other).is_some_and(|aicc| aicc < lowest + CLOSE);
    let close: Vec<String> =
        rest.iter().filter(is_close).map(|other| shapes::title(other)).collect();
    let doubt = match close.len() {
        0 => String::new(),
        1..=3 => format!(" The data support {} about as well.", list(&close, "and")),
        many => format!(" The data support {many} others about as well."),
    };
    let (title, all) = (shapes::title(best), count(ranked.len(), "fitted curve"));
    Some(format!("“{title}” ranks first of {all}.{doubt}"))
}
