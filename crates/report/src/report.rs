//! The result of one analysis.

use residua_chart::Chart;
use serde::{Deserialize, Serialize};

use crate::{Action, Equation, Table};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The kind of analysis: "Simple regression".
    pub method: String,
    /// What it is of: "dist on speed".
    pub title: String,
    pub command: String,
    pub equations: Vec<Equation>,
    /// The few statistics shown beside the equation.
    pub headline: Vec<Statistic>,
    /// The result in plain sentences.
    pub summary: Vec<String>,
    pub notes: Vec<Note>,
    pub sections: Vec<Section>,
    /// What the prediction box asks for; empty where the analysis cannot predict.
    pub predictors: Vec<PredictorInput>,
    /// Whether the prediction box takes the focus (`PR=Y`).
    pub asks_for_prediction: bool,
}

impl Report {
    /// The blocks of every section that has been computed, in order.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| section.blocks.iter().flatten())
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks().filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        })
    }

    pub fn table(&self, key: &str) -> Option<&Table> {
        self.tables().find(|table| table.key == key)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistic {
    pub label: String,
    pub value: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Information,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub severity: Severity,
    pub text: String,
    pub actions: Vec<Action>,
}

impl Note {
    pub fn information(text: impl Into<String>) -> Self {
        Self { severity: Severity::Information, text: text.into(), actions: Vec::new() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::information(text) }
    }

    pub fn offering(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Unfolded on the page, and written to files and the terminal.
    Open,
    /// Unfolded on the page, and otherwise left out: something to explore with.
    PageOnly,
    /// Folded on the page, and written to files and the terminal.
    Folded,
    /// Folded on the page, and otherwise left out: an option turns it on.
    OnRequest,
}

impl Visibility {
    /// Whether the page shows it without being asked.
    pub fn is_unfolded(self) -> bool {
        matches!(self, Self::Open | Self::PageOnly)
    }

    /// The visibility of a section that an option such as `DT=Y` asks for.
    pub fn requested(is_requested: bool) -> Self {
        if is_requested { Self::Open } else { Self::OnRequest }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub key: String,
    pub title: String,
    pub visibility: Visibility,
    /// `None` until the section is asked for.
    pub blocks: Option<Vec<Block>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Table(Table),
    Figure(Figure),
    Note(Note),
    Equation(Equation),
    Checks(Vec<Check>),
    Gallery(Vec<Card>),
}

/// A chart, which may be one of several views ("against fitted", "against order").
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub key: String,
    /// The names of the views; empty where there is only one.
    pub views: Vec<String>,
    pub view: usize,
    pub chart: Chart,
}

impl Figure {
    /// What the user's edits to this chart are kept under. Each view has its own axes.
    pub fn edits_key(&self) -> String {
        match self.views.get(self.view) {
            Some(view) => format!("{}/{view}", self.key),
            None => self.key.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Fine,
    Concern,
    NotTested,
}

/// One assumption of a model, judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub title: String,
    pub verdict: Verdict,
    /// The verdict in one plain sentence.
    pub finding: String,
    pub rule: String,
    /// The section and the key of the figure that shows it.
    pub figure: Option<(String, String)>,
    pub remedies: Vec<Action>,
}

/// One small chart of a gallery.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub title: String,
    /// Its statistics, or the reason that there is no chart.
    pub caption: String,
    pub chart: Option<Chart>,
    pub highlighted: bool,
    /// A click on the card runs the first; the others are buttons.
    pub actions: Vec<Action>,
}

/// One value that a prediction needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PredictorInput {
    pub name: String,
    /// The levels to choose from; empty for a number.
    pub levels: Vec<String>,
    /// A central value of the data, to start from.
    pub typical: String,
}
