//! The option `PLOT`: scatterplots of per-case measures and columns, as the user pairs them.

use std::rc::Rc;

use residua_data::Column;
use residua_report::{Visibility, quote_name};

use super::Linear;
use super::measures::{Measure, Measures};
use crate::fitted::scatterplot;
use crate::language::{Field, Kind, Tokens};
use crate::vocabulary::heading;
use crate::{Context, Output, Result};

pub const PLOTS: Field = Field::option("PLOT", "More scatterplots", Kind::Custom(spell_pairs))
    .help("Pairs y:x of columns or of the case table's measures, such as studentized:predicted.");

const PLOTTED: [Measure; 14] = {
    use Measure::*;
    [
        Observed,
        Predicted,
        Residual,
        StdPredicted,
        SePredicted,
        AdjustedPredicted,
        StdResidual,
        Studentized,
        Deleted,
        DeletedResidual,
        Leverage,
        CentredLeverage,
        Cook,
        Mahalanobis,
    ]
};

fn pairs(tokens: &mut Tokens<'_>) -> Result<Vec<[String; 2]>> {
    let mut pairs = Vec::new();
    while pairs.is_empty() || !tokens.at_part_end() {
        let y = tokens.name()?;
        tokens.expect(":")?;
        pairs.push([y, tokens.name()?]);
        tokens.eat(",");
    }
    Ok(pairs)
}

fn spell_pairs(tokens: &mut Tokens<'_>) -> Result<String> {
    respell_pairs(tokens, &str::to_owned)
}

/// The pairs as a command prints them, with each name passed through `rename`.
pub(crate) fn respell_pairs(
    tokens: &mut Tokens<'_>,
    rename: &dyn Fn(&str) -> String,
) -> Result<String> {
    let spell =
        |pair: &[String; 2]| pair.each_ref().map(|name| quote_name(&rename(name))).join(":");
    Ok(pairs(tokens)?.iter().map(spell).collect::<Vec<_>>().join(", "))
}

enum Coordinate {
    Measure(Measure),
    Column(Column),
}

impl Coordinate {
    fn named(context: &Context<'_>, name: &str) -> Result<Self> {
        Ok(match PLOTTED.into_iter().find(|measure| measure.key().eq_ignore_ascii_case(name)) {
            Some(measure) => Self::Measure(measure),
            None => Self::Column(context.data.numeric(name)?.clone()),
        })
    }

    /// Its values in the rows that were fitted.
    fn values(&self, model: &Rc<Linear>) -> Column {
        match self {
            Self::Column(column) => model.frame.sample.column(column),
            Self::Measure(measure) => {
                let measures = Measures::new(model);
                let value = |index| measures.fitted(index)(*measure).unwrap_or(f64::NAN);
                Column::number(
                    heading(measure.key()).label,
                    (0..model.y.len()).map(value).collect(),
                )
            }
        }
    }
}

pub fn add(context: &Context<'_>, output: &mut Output, model: &Rc<Linear>) -> Result<()> {
    if !context.command.has(&PLOTS) {
        return Ok(());
    }
    for ([y, x], number) in context.command.reread(&PLOTS, pairs)?.iter().zip(1..) {
        let (y, x) = (Coordinate::named(context, y)?, Coordinate::named(context, x)?);
        let model = model.clone();
        let parts = output.section("plots", "Scatterplots asked for", Visibility::Open);
        parts.chart(&format!("plot_{number}"), move |drawing| {
            let sample = &model.frame.sample;
            Ok(scatterplot(&y.values(&model), &x.values(&model), sample, drawing.selected))
        });
    }
    Ok(())
}
