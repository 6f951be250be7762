//! `MODEL`: multiple regression, in one block or several.

use residua_core::transform::Transform;
use residua_report::Visibility;

use crate::design::Frame;
use crate::fields::{RESPONSE, TERMS};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::linear::blocks::{self, Side};
use crate::linear::options::*;
use crate::linear::{Estimates, Linear, report};
use crate::{Context, Error, Output, Result};

const BLOCKS: Field = Field { kind: Kind::Blocks, ..TERMS }
    .help("Columns, functions such as log(x), powers as poly(x, 3), and interactions as a:b or a*b. THEN starts another block.");

pub static SPEC: Spec = Spec {
    keyword: "MODEL",
    aliases: &[],
    title: "Multiple regression",
    summary: "Fits several predictors at once, with factors, interactions, powers and hierarchical blocks.",
    example: "MODEL dist ~ poly(speed, 2)",
    role: Role::Model,
    menu: Menu::Regression,
    slots: &[RESPONSE, BLOCKS],
    options: &[FITTING, INTERVAL_GROUP, OUTLIERS, WEIGHTS, TABLES, CUTOFFS, SAVING],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let frame = Frame::within(
        context,
        command.expr(&RESPONSE)?,
        command.blocks(&BLOCKS),
        Linear::sample(context)?,
    )?;
    let stages = blocks::stages(&frame.formula)?;
    let fit = |frame: Frame| Linear::new(context, frame, Transform::NONE, command.flag(&ROBUST));
    let Some((last, earlier)) = stages.split_last() else {
        return Err(Error::new("MODEL needs at least one term."));
    };
    let model = fit(frame.select(last))?;
    // Every stage is fitted to the last one's cases, after any outliers have been dealt with.
    let mut estimates = earlier
        .iter()
        .map(|terms| model.with_terms(context, frame.select(terms)))
        .collect::<Result<Vec<Estimates>>>()?;
    estimates.push((*model.estimates).clone());
    report::multiple(context, &model, |output| {
        if estimates.len() > 1 {
            let sides: Vec<Side> = estimates
                .iter()
                .zip(1..)
                .map(|(stage, number)| Side::of(format!("Model {number}"), stage))
                .collect();
            let parts = output
                .section("blocks", "Blocks", Visibility::Open)
                .ready(blocks::side_by_side(&sides));
            if !model.estimates.is_robust() {
                parts.ready(blocks::changes(&estimates));
            }
        }
    })
}
