//! Runs a plan, and reports its steps.

use std::rc::Rc;

use residua_chart::{Axis, Chart, Layer};
use residua_core::selection::{Stage, Step, Stepwise, Thresholds};
use residua_report::{Block, Format, Heading, Note, Row, Table, Visibility, cells};

use super::options::{EACH_STEP, STEP_SUMMARY};
use super::{Candidates, Outcome, Plan, optimism};
use crate::linear::options::{CLUSTER, ERRORS, OUTLIER_ACTION, ROBUST};
use crate::linear::tables;
use crate::vocabulary::{heading, headings};
use crate::words::{count, list};
use crate::{Context, Error, Output, Result, fields};

/// With more steps than this, the chart's axis has no room for the terms' names.
const MOST_NAMED_STEPS: usize = 10;

pub struct Steps {
    pub candidates: Candidates,
    pub outcomes: Vec<Outcome>,
    thresholds: Thresholds,
    /// The square root of y's total sum of squares.
    total_norm: f64,
}

/// A step, with what is needed to place it.
struct Numbered<'a> {
    number: usize,
    block: usize,
    before: &'a Stage,
    step: &'a Step,
}

impl Steps {
    pub fn run(context: &Context<'_>) -> Result<Rc<Self>> {
        let candidates = Candidates::new(context)?;
        let plan = Plan::new(&candidates)?;
        let all = plan.selects().then(|| candidates.fit_all(&**context.progress)).transpose()?;
        let outcomes = plan.run(all.map(|fit| fit.factor()), &**context.progress)?;
        let total_norm = all.map_or(f64::NAN, |fit| fit.total_norm());
        if !candidates.schema.intercept
            && plan.selects()
            && outcomes.iter().all(|outcome| outcome.terms.is_empty())
        {
            return Err(Error::new(
                "No term passes the limit, and with no constant that leaves no model.",
            ));
        }
        Ok(Rc::new(Self { candidates, outcomes, thresholds: plan.thresholds, total_norm }))
    }

    pub fn searches(&self) -> impl Iterator<Item = (usize, &Stepwise)> {
        (1..)
            .zip(&self.outcomes)
            .filter_map(|(block, outcome)| Some((block, outcome.search.as_ref()?)))
    }

    pub fn selects(&self) -> bool {
        self.searches().next().is_some()
    }

    fn numbered(&self) -> impl Iterator<Item = Numbered<'_>> {
        let each = self.searches().flat_map(|(block, search)| {
            search.stages().zip(&search.steps).map(move |pair| (block, pair))
        });
        (1..).zip(each).map(|(number, (block, (before, step)))| Numbered {
            number,
            block,
            before,
            step,
        })
    }

    pub fn add_sections(self: &Rc<Self>, output: &mut Output) {
        let command = &self.candidates.command;
        output.steps = Some(self.clone());
        let has_steps = self.numbered().next().is_some();
        let (for_table, for_chart, for_each) = (self.clone(), self.clone(), self.clone());
        let shown = match (command.flag(&STEP_SUMMARY), has_steps) {
            (true, false) => Visibility::Folded,
            (wanted, _) => Visibility::requested(wanted),
        };
        let section =
            output.section("steps", "Steps", shown).table(move || Ok(for_table.summary()));
        if has_steps {
            section.chart("steps", move |_| Ok(for_chart.chart()));
            output
                .section(
                    "each_step",
                    "Each step in full",
                    Visibility::requested(command.flag(&EACH_STEP)),
                )
                .blocks(move || for_each.each_step());
        }
        if let Some(table) = self.excluded_at_the_end() {
            output.section("excluded", "Excluded terms", Visibility::Folded).ready(table);
        }
    }

    /// The sentence and the warnings that go with a selected model.
    pub fn add_notes(&self, output: &mut Output) {
        let Some(chosen) = self.outcomes.last().filter(|_| self.selects()) else { return };
        let (candidates, command) = (&self.candidates, &self.candidates.command);
        let (all, steps) = (count(candidates.schema.terms.len(), "term"), self.numbered().count());
        let names = list(&candidates.labels(&chosen.terms), "and");
        let sentence = match (chosen.terms.len(), steps) {
            (0, _) => format!("Selection kept none of the {all}."),
            (kept, 0) => {
                format!("No term passed the limits, so the model keeps {kept} of {all}: {names}.")
            }
            (kept, _) => {
                format!("In {}, selection kept {kept} of {all}: {names}.", count(steps, "step"))
            }
        };
        output.report.summary.insert(0, sentence);
        output.note(optimism(candidates));
        if self.searches().any(|(_, search)| search.cycled) {
            output.note(Note::warning(
                "Selection stopped where its next step would have returned to an earlier model.",
            ));
        }
        let redundant: Vec<usize> = self
            .searches()
            .flat_map(|(_, search)| &search.last().excluded)
            .filter(|term| term.df == 0)
            .map(|term| term.term)
            .collect();
        if !redundant.is_empty() {
            let names = list(&candidates.labels(&redundant), "and");
            output.note(Note::information(format!("{names} could not enter, being constant or a combination of the terms in the model.")));
        }
        if [ROBUST, ERRORS, CLUSTER, OUTLIER_ACTION, fields::SIGMA]
            .iter()
            .any(|field| command.has(field))
        {
            output.note(Note::information("The steps use ordinary F tests on all the cases. The options for errors, outliers and robust fitting apply to the chosen model."));
        }
    }

    fn summary(&self) -> Table {
        let mut columns = vec![
            Heading::new("block", "Block", Format::Exact).hidden_if(self.searches().count() < 2),
            Heading::new("action", "Action", Format::Text),
        ];
        columns.extend(headings(&["term", "r2", "r2_change", "adj_r2"]));
        columns.extend([
            heading("see").labelled("Std. error"),
            heading("f_change"),
            heading("df"),
            heading("p_change"),
        ]);
        let row = |Numbered { number, block, before, step }| {
            let (before, after) = (before.quality, step.after.quality);
            let cells = cells![
                block,
                if step.entered { "enter" } else { "remove" },
                self.candidates.label(step.term),
                after.r2(),
                before.unexplained - after.unexplained,
                after.adjusted_r2(),
                after.sigma(self.total_norm),
                step.test.map(|test| test.f),
                (after.df_model - before.df_model).abs(),
                step.test.map(|test| test.p()),
            ];
            Row::new(number, cells).on_click(self.candidates.opening(&step.after.terms))
        };
        let rule = match self.thresholds {
            Thresholds::P { enter, remove } => {
                format!("Limits: p below {enter} to enter, and above {remove} to remove.")
            }
            Thresholds::F { enter, remove } => {
                format!("Limits: F above {enter} to enter, and below {remove} to remove.")
            }
        };
        let mut table = Table::new("steps", "Summary of the steps", "Step", columns)
            .with_rows(self.numbered().map(row))
            .with_footnote(rule);
        table.footnotes.extend(self.candidates.opening_footnote().map(Into::into));
        table
    }

    fn chart(&self) -> Chart {
        let start = self.searches().map(|(_, search)| &search.start).take(1);
        let stages: Vec<&Stage> =
            start.chain(self.numbered().map(|numbered| &numbered.step.after)).collect();
        let name = |Numbered { step, .. }| {
            format!("{} {}", if step.entered { "+" } else { "−" }, self.candidates.label(step.term))
        };
        let axis = match stages.len() <= MOST_NAMED_STEPS {
            true => Axis::category(
                "Step",
                ["start".to_owned()].into_iter().chain(self.numbered().map(name)),
            ),
            false => Axis::integer("Step"),
        };
        let series = |index: usize, label: &str, value: fn(&Stage) -> Option<f64>| {
            let points = || {
                stages.iter().enumerate().filter_map(|(at, stage)| Some((at as f64, value(stage)?)))
            };
            [Layer::line(points()), Layer::points(points())]
                .map(|layer| layer.series(index).label(label))
        };
        Chart::new("Fit at each step", axis, "R²")
            .describe(format!(
                "R² and adjusted R² at the start and after each of {}.",
                count(stages.len() - 1, "step")
            ))
            .with_all(series(1, "Adjusted R²", |stage| stage.quality.adjusted_r2()))
            .with_all(series(0, "R²", |stage| Some(stage.quality.r2())))
    }

    fn each_step(&self) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for Numbered { number, step, .. } in self.numbered() {
            let estimates = self.candidates.estimates(&step.after.terms)?;
            let change = format!(
                "{} {}",
                self.candidates.label(step.term),
                if step.entered { "entered" } else { "removed" }
            );
            let tables = [
                (Some(tables::fit(tables::fit_entries(&estimates))), change.as_str()),
                (tables::anova(&estimates), "analysis of variance"),
                (Some(tables::coefficients(&estimates)), "coefficients"),
                (self.excluded(&[&step.after]), "excluded terms"),
            ];
            for (mut table, title) in
                tables.into_iter().filter_map(|(table, title)| Some((table?, title)))
            {
                (table.key, table.title) =
                    (format!("{}_{number}", table.key), format!("Step {number}: {title}"));
                blocks.push(Block::Table(table));
            }
        }
        Ok(blocks)
    }

    /// Each term that was left out, as the last block to consider it left it.
    fn excluded_at_the_end(&self) -> Option<Table> {
        let mut stages: Vec<Stage> =
            self.searches().map(|(_, search)| search.last().clone()).collect();
        let mut listed = self.outcomes.last()?.terms.clone();
        for stage in stages.iter_mut().rev() {
            stage.excluded.retain(|excluded| !listed.contains(&excluded.term));
            listed.extend(stage.excluded.iter().map(|excluded| excluded.term));
        }
        let mut table = self.excluded(&stages.iter().collect::<Vec<_>>())?;
        if self.candidates.formula.blocks.len() > 1 {
            table = table.with_footnote("Each is tested at the end of its own block.");
        }
        let is_interaction = |term: usize| self.candidates.schema.terms[term].term.0.len() > 1;
        if stages
            .iter()
            .flat_map(|stage| &stage.excluded)
            .any(|excluded| is_interaction(excluded.term))
        {
            table = table.with_footnote("An interaction can enter only after its own terms.");
        }
        Some(table)
    }

    fn excluded(&self, stages: &[&Stage]) -> Option<Table> {
        let explained = |key: &str, label: &str, help: &str| Heading {
            help: help.into(),
            ..Heading::new(key, label, Format::Decimals(4))
        };
        let mut columns = vec![
            explained(
                "beta",
                "Beta if entered",
                "The standardised coefficient that the term would get.",
            ),
            explained(
                "partial_r",
                "Partial r",
                "Its correlation with y, with the model's terms held constant.",
            ),
        ];
        columns.extend(headings(&["tolerance", "r2_change", "f", "df", "p"]));
        let rows = stages.iter().flat_map(|stage| &stage.excluded).map(|term| {
            let cells = cells![
                term.beta,
                term.partial_r,
                term.tolerance,
                term.r2_change,
                term.test.map(|test| test.f),
                term.df,
                term.test.map(|test| test.p())
            ];
            Row::new(self.candidates.label(term.term), cells)
        });
        Some(
            Table::new("excluded", "What each excluded term would add", "Term", columns)
                .with_rows(rows),
        )
        .filter(|table| !table.rows.is_empty())
    }
}
