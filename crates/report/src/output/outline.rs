//! A document as a flat list of headings, paragraphs, tables and pictures.

use std::borrow::Cow;

use residua_chart::{Chart, Style, to_svg};

use super::grid::Grid;
use super::{Document, Entry};
use crate::{Block, Card, Check, Equation, Note, Severity, Statistic, Verdict};

/// The most rows of one table in HTML, LaTeX and DOCX.
pub const DOCUMENT_ROWS: usize = 5000;
/// The width of a page's text, in pixels.
const PAGE_WIDTH: f64 = 620.0;
const CHART_WIDTH: f64 = 460.0;

pub(super) enum Item<'a> {
    /// Level 0 is the document's title, 1 an analysis and 2 a section.
    Heading(usize, String),
    Command(&'a str),
    Equation(&'a Equation),
    /// Its first words are set in bold.
    Paragraph {
        lead: String,
        text: String,
    },
    /// One line of the user's own notes.
    Comment(&'a str),
    /// A table and its number in the document, from 1.
    Table(usize, Grid<'a>),
    Picture(Box<Picture<'a>>),
}

pub struct Picture<'a> {
    /// A file name without its extension, unique in the document.
    pub name: String,
    pub chart: Cow<'a, Chart>,
    pub(super) index: usize,
}

/// A chart's size on a printed page, in pixels.
pub fn printed_size(chart: &Chart) -> (f64, f64) {
    let width = if chart.panels.is_some() { PAGE_WIDTH } else { CHART_WIDTH };
    (width, chart.height_for(width).min(PAGE_WIDTH * 1.3).round())
}

impl Picture<'_> {
    pub fn size(&self) -> (f64, f64) {
        printed_size(&self.chart)
    }

    pub fn svg(&self) -> String {
        to_svg(&self.chart, self.size(), &Style::default())
    }

    pub(super) fn alternative_text(&self) -> &str {
        let chart = &self.chart;
        if chart.description.is_empty() { &chart.title } else { &chart.description }
    }
}

impl<'a> Document<'a> {
    /// The charts of every analysis, in order.
    pub fn pictures(&self) -> impl Iterator<Item = Picture<'a>> {
        self.outline(0).into_iter().filter_map(|item| match item {
            Item::Picture(picture) => Some(*picture),
            _ => None,
        })
    }

    pub(super) fn outline(&self, row_limit: usize) -> Vec<Item<'a>> {
        let mut outline =
            Outline { items: Vec::new(), apa: self.apa, row_limit, tables: 0, pictures: 0 };
        if !self.title.is_empty() {
            outline.items.push(Item::Heading(0, self.title.into()));
        }
        self.entries.iter().for_each(|entry| outline.entry(entry));
        outline.items
    }
}

struct Outline<'a> {
    items: Vec<Item<'a>>,
    apa: bool,
    row_limit: usize,
    tables: usize,
    pictures: usize,
}

impl<'a> Outline<'a> {
    fn paragraph(&mut self, lead: impl Into<String>, text: impl Into<String>) {
        self.items.push(Item::Paragraph { lead: lead.into(), text: text.into() });
    }

    fn entry(&mut self, Entry { report, notes, data_steps }: &'a Entry) {
        let parts = [report.method.as_str(), report.title.as_str()];
        let title: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        self.items.push(Item::Heading(1, title.join(": ")));
        self.items
            .extend(data_steps.iter().chain([&report.command]).map(|line| Item::Command(line)));
        let comments = notes.lines().filter(|line| !line.trim().is_empty());
        self.items.extend(comments.map(Item::Comment));
        self.items.extend(report.equations.iter().map(Item::Equation));
        if !report.headline.is_empty() {
            let statistics =
                report.headline.iter().map(|Statistic { label, value, .. }| {
                    match value.strip_prefix('<') {
                        Some(limit) => format!("{label} < {limit}"),
                        None => format!("{label} = {value}"),
                    }
                });
            self.paragraph("", statistics.collect::<Vec<_>>().join(", "));
        }
        if !report.summary.is_empty() {
            self.paragraph("", report.summary.join(" "));
        }
        report.notes.iter().for_each(|note| self.note(note));
        for section in &report.sections {
            let blocks = section.blocks.as_deref().unwrap_or_default();
            if !blocks.is_empty() && !section.title.is_empty() {
                self.items.push(Item::Heading(2, section.title.clone()));
            }
            blocks.iter().for_each(|block| self.block(block, &section.key));
        }
    }

    fn note(&mut self, note: &Note) {
        let lead = match note.severity {
            Severity::Information => "Note:",
            Severity::Warning => "Warning:",
        };
        self.paragraph(lead, &note.text);
    }

    fn block(&mut self, block: &'a Block, section_key: &str) {
        match block {
            Block::Table(table) => {
                for mut grid in Grid::all(table, self.apa, self.row_limit) {
                    let repeats = matches!(self.items.last(), Some(Item::Heading(_, title)) if *title == grid.title);
                    if repeats && !self.apa {
                        grid.title.clear();
                    }
                    self.tables += 1;
                    self.items.push(Item::Table(self.tables, grid));
                }
            }
            Block::Figure(figure) => self.picture(&figure.key, Cow::Borrowed(&figure.chart)),
            Block::Note(note) => self.note(note),
            Block::Equation(equation) => self.items.push(Item::Equation(equation)),
            Block::Checks(checks) => checks.iter().for_each(|check| self.check(check)),
            Block::Gallery(cards) => self.gallery(cards, section_key),
        }
    }

    fn picture(&mut self, key: &str, chart: Cow<'a, Chart>) {
        self.pictures += 1;
        let key: String = key.chars().take(60).collect();
        let key = key.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let name = format!("{:02}-{key}", self.pictures);
        self.items.push(Item::Picture(Box::new(Picture { name, chart, index: self.pictures - 1 })));
    }

    fn check(&mut self, check: &Check) {
        let verdict = match check.verdict {
            Verdict::Fine => "fine",
            Verdict::Concern => "concern",
            Verdict::NotTested => "not tested",
        };
        let text = format!("{} {}", check.finding, check.rule);
        self.paragraph(format!("{}: {verdict}.", check.title), text.trim_end());
    }

    fn gallery(&mut self, cards: &[Card], key: &str) {
        let titled = |card: &Card| Some(Chart { title: card.title.clone(), ..card.chart.clone()? });
        let charts: Vec<Chart> = cards.iter().filter_map(titled).collect();
        // Twelve fill a page.
        for page in charts.chunks(12) {
            let titles: Vec<&str> = page.iter().map(|chart| chart.title.as_str()).collect();
            let description = format!("Small charts: {}.", titles.join("; "));
            self.picture(key, Cow::Owned(Chart::grid("", 3, page.to_vec()).describe(description)));
        }
        for card in cards {
            self.paragraph(format!("{}:", card.title), &card.caption);
        }
    }
}

/// An equation's label with a colon and a space after it, if it has one.
pub(super) fn equation_lead(equation: &Equation) -> String {
    if equation.label.is_empty() { String::new() } else { format!("{}: ", equation.label) }
}
