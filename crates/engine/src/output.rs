//! What running a command leaves: a report whose sections are computed when they are asked for.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use residua_chart::{Chart, Overrides};
use residua_report::{Block, Figure, Note, Report, Section, Statistic, Table, Visibility};
use serde::{Deserialize, Serialize};

use crate::{Dataset, Error, Model, Result, StepView, vocabulary};

/// How the reader is looking at a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The view chosen for each figure, by the figure's key.
    pub figures: BTreeMap<String, usize>,
    pub charts: BTreeMap<String, Overrides>,
    /// The selected case's number less one, which a binned chart must keep.
    pub selected: Option<usize>,
}

impl From<&StepView> for View {
    fn from(kept: &StepView) -> Self {
        Self { figures: kept.figures.clone(), charts: kept.charts.clone(), selected: None }
    }
}

/// What a figure's drawing function is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Drawing {
    /// An index into the figure's views.
    pub view: usize,
    pub selected: Option<usize>,
}

/// Which parts of a report to compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The open sections' tables and charts.
    Open,
    /// What a file or the terminal gets: every section that does not wait for an option.
    Written { charts: bool },
}

enum Part {
    Blocks { compute: Box<dyn Fn() -> Result<Vec<Block>>>, computed: OnceCell<Vec<Block>> },
    Figure { key: String, views: Vec<String>, draw: Box<dyn Fn(Drawing) -> Result<Chart>> },
}

impl Part {
    /// A part that fails says why in its own place, and the rest of the report stands.
    fn blocks(&self, view: &View) -> Vec<Block> {
        let explain = |error: Error| vec![Block::Note(Note::warning(error.message))];
        match self {
            Self::Blocks { compute, computed } => {
                computed.get_or_init(|| compute().unwrap_or_else(explain)).clone()
            }
            Self::Figure { key, views, draw } => {
                let chosen = view.figures.get(key).copied().filter(|&index| index < views.len());
                let drawing = Drawing { view: chosen.unwrap_or(0), selected: view.selected };
                draw(drawing).map_or_else(explain, |chart| {
                    let (key, views) = (key.clone(), views.clone());
                    let mut figure = Figure { key, views, view: drawing.view, chart };
                    if let Some(edits) = view.charts.get(&figure.edits_key()) {
                        edits.apply(&mut figure.chart);
                    }
                    vec![Block::Figure(figure)]
                })
            }
        }
    }
}

/// The contents of one section, each given as a function that computes it.
#[derive(Default)]
pub struct Parts(Vec<Part>);

impl Parts {
    pub fn blocks(&mut self, compute: impl Fn() -> Result<Vec<Block>> + 'static) -> &mut Self {
        self.0.push(Part::Blocks { compute: Box::new(compute), computed: OnceCell::new() });
        self
    }

    pub fn table(&mut self, compute: impl Fn() -> Result<Table> + 'static) -> &mut Self {
        self.blocks(move || Ok(vec![Block::Table(compute()?)]))
    }

    /// A table that is already computed.
    pub fn ready(&mut self, table: Table) -> &mut Self {
        self.table(move || Ok(table.clone()))
    }

    /// `key` is unique within the report, and names the chart's file.
    pub fn chart(
        &mut self,
        key: &str,
        draw: impl Fn(Drawing) -> Result<Chart> + 'static,
    ) -> &mut Self {
        self.charts(key, Vec::new(), draw)
    }

    /// One figure with several views for the reader to switch between.
    pub fn charts(
        &mut self,
        key: &str,
        views: Vec<String>,
        draw: impl Fn(Drawing) -> Result<Chart> + 'static,
    ) -> &mut Self {
        let views = if views.len() > 1 { views } else { Vec::new() };
        self.0.push(Part::Figure { key: key.into(), views, draw: Box::new(draw) });
        self
    }
}

#[derive(Default)]
pub struct Output {
    /// Its sections are empty here; [`Output::render`] fills them.
    pub report: Report,
    /// What follow-up commands work from.
    pub model: Option<Rc<dyn Model>>,
    /// The data for the steps that follow, if this one changes them.
    pub data: Option<Rc<Dataset>>,
    /// The run that chose the terms, if one did.
    pub steps: Option<Rc<crate::selection::Steps>>,
    parts: BTreeMap<String, Parts>,
}

impl Output {
    pub fn new(title: impl Into<String>) -> Self {
        Self { report: Report { title: title.into(), ..Report::default() }, ..Self::default() }
    }

    /// The output of a command that only changes the data.
    pub fn changing(data: Dataset) -> Self {
        Self { data: Some(Rc::new(data)), ..Self::default() }
    }

    pub fn note(&mut self, note: Note) {
        self.report.notes.push(note);
    }

    /// Shows a statistic of the vocabulary beside the equation, if it is defined.
    pub fn headline(&mut self, key: &str, value: impl Into<residua_report::Cell>) {
        self.headline_as(vocabulary::heading(key), value);
    }

    pub fn headline_as(
        &mut self,
        heading: residua_report::Heading,
        value: impl Into<residua_report::Cell>,
    ) {
        let value = value.into().show(heading.format);
        if !value.is_empty() {
            self.report.headline.push(Statistic {
                label: heading.label,
                value,
                help: heading.help,
            });
        }
    }

    /// Adds a section at the end, or adds to the one that has this key.
    pub fn section(&mut self, key: &str, title: &str, visibility: Visibility) -> &mut Parts {
        if !self.parts.contains_key(key) {
            let (key, title) = (key.into(), title.into());
            self.report.sections.push(Section { key, title, visibility, blocks: None });
        }
        self.parts.entry(key.into()).or_default()
    }

    pub fn render(&self, extent: Extent, view: &View) -> Report {
        let mut report = self.report.clone();
        for section in &mut report.sections {
            section.blocks = match (extent, section.visibility) {
                (Extent::Open, Visibility::Open | Visibility::PageOnly) => {
                    Some(self.render_section(&section.key, view))
                }
                (Extent::Written { charts }, Visibility::Open | Visibility::Folded) => {
                    Some(self.blocks(&section.key, view, charts))
                }
                _ => None,
            };
        }
        if extent != Extent::Open {
            report
                .sections
                .retain(|section| section.blocks.as_ref().is_some_and(|blocks| !blocks.is_empty()));
        }
        report
    }

    pub fn render_section(&self, key: &str, view: &View) -> Vec<Block> {
        self.blocks(key, view, true)
    }

    /// A table of a section, with its source of rows if it is a long one.
    pub fn table(&self, section: &str, key: &str) -> Option<Table> {
        self.blocks(section, &View::default(), false).into_iter().find_map(|block| match block {
            Block::Table(table) if table.key == key => Some(table),
            _ => None,
        })
    }

    fn blocks(&self, section: &str, view: &View, charts: bool) -> Vec<Block> {
        let parts = self.parts.get(section).into_iter().flat_map(|parts| &parts.0);
        let wanted = parts.filter(|part| charts || matches!(part, Part::Blocks { .. }));
        wanted.flat_map(|part| part.blocks(view)).collect()
    }
}
