//! `MODEL`: multiple regression, in one block or several.

use residua_report::Visibility;

use crate::fields::{RESPONSE, TERMS};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::linear::blocks::{self, Side};
use crate::linear::options::*;
use crate::selection::Steps;
use crate::selection::options::STEPWISE_BLOCKS;
use crate::{Context, Output, Result};

const BLOCKS: Field = Field { kind: Kind::Blocks, ..TERMS }
    .help("Columns, functions such as log(x), powers as poly(x, 3), and interactions as a:b or a*b. THEN starts another block, which may name a method: THEN STEPWISE a + b.");

pub static SPEC: Spec = Spec {
    keyword: "MODEL",
    aliases: &[],
    title: "Multiple regression",
    summary: "Fits several predictors at once, with factors, interactions, powers and hierarchical blocks.",
    example: "MODEL dist ~ poly(speed, 2)",
    role: Role::Model,
    menu: Menu::Regression,
    slots: &[RESPONSE, BLOCKS],
    options: &[
        FITTING,
        INTERVAL_GROUP,
        OUTLIERS,
        WEIGHTS,
        STEPWISE_BLOCKS,
        TABLES,
        CUTOFFS,
        SAVING,
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let steps = Steps::run(context)?;
    // Without a constant, a block that selects nothing leaves no model to show.
    let is_model = |terms: &&[usize]| {
        !steps.selects() || steps.candidates.schema.intercept || !terms.is_empty()
    };
    let stages: Vec<&[usize]> =
        steps.outcomes.iter().map(|outcome| &outcome.terms[..]).filter(is_model).collect();
    let mut output = steps.candidates.report(context, &stages, |output, estimates| {
        if estimates.len() > 1 {
            let side = |(stage, number)| Side::of(format!("Model {number}"), stage);
            let sides: Vec<Side> = estimates.iter().zip(1..).map(side).collect();
            let parts = output
                .section("blocks", "Blocks", Visibility::Open)
                .ready(blocks::side_by_side(&sides));
            if !estimates[0].is_robust() {
                parts.ready(blocks::changes(estimates));
            }
        }
        if steps.selects() {
            steps.add_sections(output);
        }
    })?;
    steps.add_notes(&mut output);
    Ok(output)
}
