//! Questions about results.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use residua_engine::explain::{Explanation, Spot, explain};
use residua_engine::{Command, Error, Extent, Result, StepId, View, fields};
use residua_report::{Cell, Report, Row, RowSource, Section};
use serde::{Deserialize, Serialize};

use crate::{Query, Session};

/// A step's report, with its unfolded sections computed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Render {
    pub step: StepId,
    pub toggled: BTreeSet<(String, bool)>,
    /// The case that binned charts must keep.
    pub selected: Option<usize>,
}

impl Query for Render {
    type Answer = Report;
    const IS_SHARED: bool = true;

    fn answer(self, session: &mut Session) -> Result<Report> {
        let output = session.run(self.step)?;
        let kept = session.project.step(self.step).map(|step| View::from(&step.view));
        let view = View { selected: self.selected, ..kept.unwrap_or_default() };
        let mut report = output.report.clone();
        for section in &mut report.sections {
            let starts_open = section.visibility.is_unfolded();
            if starts_open != self.toggled.contains(&(section.key.clone(), starts_open)) {
                section.blocks = Some(output.render_section(&section.key, &view));
            }
        }
        Ok(report)
    }
}

/// What a statistic means, with its formula and numbers.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Explain {
    pub step: StepId,
    pub spot: Spot,
}

impl Query for Explain {
    type Answer = Option<Explanation>;

    fn answer(self, session: &mut Session) -> Result<Self::Answer> {
        Ok(explain(&*session.run(self.step)?, &self.spot))
    }
}

/// The reports of the analyses on the stage, each with one section computed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Slides {
    pub steps: Vec<StepId>,
    pub section: String,
    pub selected: Option<usize>,
}

impl Query for Slides {
    type Answer = Vec<Result<Report>>;

    fn answer(self, session: &mut Session) -> Result<Self::Answer> {
        let mut slide = |step| {
            let output = session.run(step)?;
            let sections = &output.report.sections;
            let shown = sections.iter().position(|section| section.key == self.section);
            let differs = |(index, section): &(usize, &Section)| {
                section.visibility.is_unfolded() != (*index == shown.unwrap_or(0))
            };
            let toggled = sections.iter().enumerate().filter(differs);
            let toggled =
                toggled.map(|(_, each)| (each.key.clone(), each.visibility.is_unfolded()));
            Render { step, toggled: toggled.collect(), selected: self.selected }.answer(session)
        };
        Ok(self.steps.iter().map(|step| slide(*step)).collect())
    }
}

/// The report that a follow-up command would give, without adding it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub after: StepId,
    pub command: Command,
}

impl Query for Preview {
    type Answer = Report;

    fn answer(self, session: &mut Session) -> Result<Report> {
        let mut project = session.project.clone();
        let step = project.insert(project.end_of(self.after), self.command);
        Ok(session.workspace.run(&project, step)?.render(Extent::Open, &View::default()))
    }
}

/// "Case 12", with its label if the analysis has a column of them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseName {
    pub step: StepId,
    pub case: usize,
}

impl Query for CaseName {
    type Answer = String;

    fn answer(self, session: &mut Session) -> Result<String> {
        let (data, number) = (session.data(Some(self.step))?, self.case + 1);
        let label = || {
            let name = session.project.step(self.step)?.command.name(&fields::CASE_LABEL)?;
            Some(data.table.column(name)?.cell_text(data.table.row_of_case(number)?))
        };
        Ok(label().map_or(format!("Case {number}"), |label| format!("{label} (case {number})")))
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sort {
    pub column: usize,
    pub descending: bool,
}

/// Some rows of a long table.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub step: StepId,
    pub section: String,
    pub table: String,
    pub sort: Option<Sort>,
    pub range: Range<usize>,
    /// A case to find the place of.
    pub find: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Page {
    pub rows: Vec<Row>,
    pub found: Option<usize>,
}

/// The last sort, which is kept while its table is scrolled.
pub struct Order {
    source: Rc<dyn RowSource>,
    sort: Sort,
    indexes: Vec<usize>,
}

impl Query for Rows {
    type Answer = Page;

    fn answer(self, session: &mut Session) -> Result<Page> {
        let table = session.run(self.step)?.table(&self.section, &self.table);
        let source = table.as_ref().and_then(|table| table.source());
        let source = source.ok_or_else(|| Error::new("That table is no longer in the report."))?;
        let order = self.sort.map(|sort| {
            session.order.take_if(|order| order.sort != sort || !Rc::ptr_eq(&order.source, source));
            let sorted =
                || Order { source: source.clone(), sort, indexes: sorted(&**source, sort) };
            &session.order.get_or_insert_with(sorted).indexes
        });
        let places = self.range.start..self.range.end.min(source.count());
        let found = self.find.and_then(|case| source.index_of_case(case));
        Ok(Page {
            rows: places
                .map(|place| source.row(order.map_or(place, |order| order[place])))
                .collect(),
            found: order
                .map_or(found, |order| order.iter().position(|index| Some(*index) == found)),
        })
    }
}

/// Numbers, then text, each in the order asked for; missing values come last either way.
fn sorted(source: &dyn RowSource, sort: Sort) -> Vec<usize> {
    let (mut numbers, mut texts, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    for index in 0..source.count() {
        match source.cell(index, sort.column) {
            Cell::Number(value) | Cell::Labelled(value, _) => numbers.push((value, index)),
            Cell::Flag(flag) => numbers.push((flag.into(), index)),
            Cell::Text(text) => texts.push((text.to_lowercase(), index)),
            Cell::List(items) => texts.push((items.concat().to_lowercase(), index)),
            Cell::Missing => missing.push(index),
        }
    }
    let directed = |order: Ordering| if sort.descending { order.reverse() } else { order };
    numbers.sort_by(|a, b| directed(a.0.total_cmp(&b.0)));
    texts.sort_by(|a, b| directed(a.0.cmp(&b.0)));
    numbers.iter().map(|key| key.1).chain(texts.iter().map(|key| key.1)).chain(missing).collect()
}
