//! A stepwise run, played one step at a time.

use residua_chart::{Axis, Chart, Ink, Layer};
use residua_core::selection::{self, Step};
use residua_report::{Format, p_statement};
use serde::{Deserialize, Serialize};

use super::{Control, Explorer, Glide, Reading, Scene};
use crate::Result;
use crate::selection::Steps;

/// The rows of the chart. The terms that move come first, then the strongest of the rest.
const MOST_SHOWN: usize = 16;
/// Each model on the way is fitted again, which must be quick.
const MOST_COLUMNS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    names: Vec<String>,
    candidates: usize,
    stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stage {
    /// The step that led here.
    caption: String,
    size: usize,
    r2: f64,
    adjusted_r2: f64,
    terms: Vec<Standing>,
}

/// What a term adds to a stage's other terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Standing {
    is_in: bool,
    r2: f64,
    p: Option<f64>,
}

impl Run {
    pub fn suits(steps: &Steps) -> bool {
        steps.candidates.schema.predictors.len() <= MOST_COLUMNS
            && steps.searches().any(|(_, search)| !search.steps.is_empty())
    }

    pub fn of(steps: &Steps) -> Result<Self> {
        let candidates = &steps.candidates;
        let path: Vec<(Option<&Step>, &selection::Stage)> = steps
            .searches()
            .flat_map(|(_, search)| {
                [None].into_iter().chain(search.steps.iter().map(Some)).zip(search.stages())
            })
            .collect();
        let strength = |term: usize| {
            let gains =
                path.iter().flat_map(|(_, stage)| &stage.excluded).filter(|own| own.term == term);
            let moves = path.iter().any(|(step, _)| step.is_some_and(|step| step.term == term));
            f64::from(moves) + gains.map(|own| own.r2_change).fold(0.0, f64::max)
        };
        let mut ranked: Vec<(f64, usize)> =
            (0..candidates.schema.terms.len()).map(|term| (strength(term), term)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut shown: Vec<usize> = ranked.iter().take(MOST_SHOWN).map(|pair| pair.1).collect();
        shown.sort_unstable();

        let stage = |&(step, stage): &(Option<&Step>, &selection::Stage)| {
            let model = (!stage.terms.is_empty())
                .then(|| candidates.estimates(&stage.terms))
                .transpose()?;
            let standing =
                |term: &usize| match stage.terms.binary_search(term).ok().zip(model.as_ref()) {
                    Some((place, model)) => {
                        let outer = model.schema.coefficients_of(&model.schema.containing(place));
                        let test =
                            model.fit.partial_test(&model.schema.coefficients_of(&[place]), &outer);
                        Standing { is_in: true, r2: test.r2, p: test.test.map(|test| test.p()) }
                    }
                    None => stage.excluded.iter().find(|own| own.term == *term).map_or(
                        Standing::default(),
                        |own| Standing {
                            is_in: false,
                            r2: own.r2_change,
                            p: own.test.map(|test| test.p()),
                        },
                    ),
                };
            let caption = step.map_or("The start".into(), |step| {
                let p = step.test.map_or_default(|test| format!(" ({})", p_statement(test.p())));
                format!(
                    "{} {}{p}",
                    candidates.label(step.term),
                    if step.entered { "enters" } else { "leaves" }
                )
            });
            let adjusted_r2 =
                model.as_ref().and_then(|model| model.fit.adjusted_r2()).unwrap_or(0.0);
            Ok(Stage {
                caption,
                size: stage.terms.len(),
                r2: stage.quality.r2(),
                adjusted_r2,
                terms: shown.iter().map(standing).collect(),
            })
        };
        Ok(Self {
            names: candidates.labels(&shown),
            candidates: ranked.len(),
            stages: path.iter().map(stage).collect::<Result<_>>()?,
        })
    }
}

pub fn scene(explorer: &Explorer) -> Scene {
    let Run { names, candidates, stages } = &explorer.subject.run;
    let last = stages.len() - 1;
    let slider = explorer.slider("step", "Step", (0.0, last as f64, 1.0), 0.0);
    let number = slider.value.round() as usize;
    let (stage, [before, after]) = (
        &stages[number],
        [slider.value.floor(), slider.value.ceil()].map(|at| &stages[at as usize]),
    );
    let length = |term: usize| {
        before.terms[term].r2
            + slider.value.fract() * (after.terms[term].r2 - before.terms[term].r2)
    };
    let bars = |is_in: bool| {
        let terms = (0..names.len()).filter(|&term| stage.terms[term].is_in == is_in);
        let spans =
            terms.map(|term| [(0.0, term as f64 - 0.32), (length(term), term as f64 + 0.32)]);
        Layer { mark: residua_chart::Mark::Bars(spans.collect()), ..Layer::bars([]) }
    };
    let labels = stage.terms.iter().enumerate().map(|(term, standing)| {
        let words: Vec<String> = standing
            .is_in
            .then(|| "in".into())
            .into_iter()
            .chain(standing.p.map(p_statement))
            .collect();
        (length(term), term as f64, words.join(", "))
    });
    let longest = stages
        .iter()
        .flat_map(|stage| &stage.terms)
        .map(|standing| standing.r2)
        .fold(0.0, f64::max);
    let inside: Vec<&String> = names
        .iter()
        .zip(&stage.terms)
        .filter(|(_, standing)| standing.is_in)
        .map(|(name, _)| name)
        .collect();
    let so_far =
        |pick: fn(&Stage) -> f64| (0u32..).map(f64::from).zip(stages[..=number].iter().map(pick));
    let top = stages.iter().map(|stage| stage.r2).fold(0.0, f64::max);
    let ending = if number == last { ", and no other step passes the limits" } else { "" };
    Scene {
        invitation: "At each step the weakest term leaves if it can; otherwise the strongest candidate enters. Watch what that does to the others.",
        caption: format!("{}{ending}", stage.caption),
        readings: vec![
            Reading::formatted("Terms in the model", stage.size as f64, Format::Exact),
            Reading::ratio("R²", Some(stage.r2)),
            Reading::ratio("Adjusted R²", Some(stage.adjusted_r2)),
        ],
        stage: Chart::new(
            "What each term adds",
            Axis::number("R² that the term adds to the others").range(0.0, 1.4 * longest),
            Axis::category("", names),
        )
        .describe(format!(
            "In the model: {}.",
            if inside.is_empty() { "nothing".into() } else { crate::words::list(&inside, "and") }
        ))
        .with(bars(true).ink(Ink::Fit).label("In the model"))
        .with(bars(false).ink(Ink::Reference).label("Out"))
        .with(Layer::labels(labels)),
        aside: Some(
            Chart::new(
                "R² so far",
                Axis::integer("Step").range(-0.2, last as f64 + 0.2),
                Axis::number("R²").range(-0.04 * top, 1.08 * top),
            )
            .describe("R² after each step up to this one.")
            .with(Layer::line(so_far(|stage| stage.r2)))
            .with(Layer::points(so_far(|stage| stage.r2)).ink(Ink::Fit)),
        ),
        controls: vec![
            Control::Slider(slider.clone().showing(format!("{number} of {last}"))),
            Glide::play("Play", &slider),
            Glide::direct("Next step", vec![slider.to((number + 1).min(last) as f64)]),
        ],
        notes: Vec::from_iter(
            (names.len() < *candidates).then(|| {
                format!("The chart shows {} of the {candidates} candidates.", names.len())
            }),
        ),
        ..Scene::default()
    }
}
