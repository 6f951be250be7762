//! Inference by repetition: resampling a model's cases, and sampling from a known curve.

pub mod bootstrap;
pub mod generate;
mod population;
mod refits;
mod resampling;
pub mod shuffle;
pub mod simulate;

use residua_core::resample::Plan;
use residua_report::{Action, exact};

use crate::language::{Field, Spec};
use crate::words::grouped;
use crate::{Context, Error, Output, Result, fields};

/// The multiplications that one command may ask for: about a minute's work.
const MOST_WORK: f64 = 2e11;
/// Every repeat's results are kept, up to this many numbers.
const MOST_KEPT: usize = 20_000_000;
/// The lines in a fan of fits.
const FAN_LINES: usize = 100;

/// The resampling commands that can follow a result.
pub fn suited_to(output: &Output) -> impl Iterator<Item = &'static Spec> {
    let model = output.model.as_ref();
    let can_refit = model.is_some_and(|model| refits::Refittable::of(model).is_some());
    let can_shuffle = model.is_some_and(|model| shuffle::testable(model).is_ok());
    can_refit.then_some(&bootstrap::SPEC).into_iter().chain(can_shuffle.then_some(&shuffle::SPEC))
}

/// The repeats that `field` asks for, each of which takes `work` multiplications and keeps `kept`
/// numbers.
fn plan<'a>(context: &Context<'a>, field: &Field, work: f64, kept: usize) -> Result<Plan<'a>> {
    let repeats = context.command.number(field) as usize;
    let most = ((MOST_WORK / work) as usize).min(MOST_KEPT / kept.max(1));
    if repeats > most {
        let advice = match most / 100 * 100 {
            0 => "Use fewer cases.".into(),
            round => format!("Use {}={round} or fewer.", field.key),
        };
        let message =
            format!("{} repeats of this size would take too long. {advice}", grouped(repeats));
        return Err(Error::about(field.key, message));
    }
    Ok(Plan { repeats, seed: seed(context), progress: &**context.progress })
}

fn seed(context: &Context<'_>) -> u64 {
    context.command.number(&fields::SEED) as u64
}

fn draw_again(context: &Context<'_>) -> Action {
    let next = (seed(context) as u32).wrapping_add(1);
    Action::new("Draw again").set(fields::SEED.key, exact(next.into()))
}
