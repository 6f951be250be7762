//! Models beyond ordinary least squares.

pub mod boxcox;
pub mod logistic;
pub mod pca;
pub mod ridge;
pub(crate) mod term_model;
pub mod twostage;

use residua_core::vector;
use residua_data::Column;

use crate::design::Frame;
use crate::language::Group;
use crate::{Context, Error, Result, fields, require_numeric};

const WEIGHTS: Group =
    Group { title: "Weights", open: false, fields: &[fields::WEIGHT, fields::FREQUENCY] };
const FREQUENCIES: Group = Group { title: "Weights", open: false, fields: &[fields::FREQUENCY] };

/// The frame of `y ~ terms`, for a y of numbers that vary.
fn numeric_frame(context: &Context<'_>) -> Result<Frame> {
    let command = context.command;
    let frame =
        Frame::new(context, command.expr(&fields::RESPONSE)?, command.blocks(&fields::TERMS))?;
    require_response(&frame.response)?;
    Ok(frame)
}

fn require_response(y: &Column) -> Result<()> {
    require_variation(&require_numeric(y)?.name, &y.values, "so there is nothing to explain")
}

fn require_variation(name: &str, values: &[f64], consequence: &str) -> Result<()> {
    let (least, greatest) = vector::range(values);
    if least < greatest {
        return Ok(());
    }
    Err(Error::about(name, format!("{name} is the same in every row used, {consequence}.")))
}
