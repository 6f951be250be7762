//! The search for the transformations that straighten a curve, and its table.

use std::rc::Rc;

use residua_core::transform::{Candidate, LADDER, Search, Transform};
use residua_report::{Action, Expr, Format, Heading, Heat, Mark, Matrix, Note, Row, Table, cells};

use super::{TRANSFORM_X, TRANSFORM_Y, powers};
use crate::design::Frame;
use crate::vocabulary::heading;
use crate::{Error, Result};

/// Lines through the transformations of an untransformed frame.
pub struct Grid {
    frame: Frame,
    search: Search,
    x_powers: Vec<f64>,
    y_powers: Vec<f64>,
    by_likelihood: bool,
}

impl Grid {
    pub fn new(frame: &Frame, x_powers: &[f64], y_powers: &[f64], by_likelihood: bool) -> Rc<Self> {
        let search = Search::new(
            &frame.design(&frame.response.values),
            frame.weights.frequencies(),
            x_powers,
            y_powers,
        );
        Rc::new(Self {
            frame: frame.clone(),
            search,
            x_powers: x_powers.into(),
            y_powers: y_powers.into(),
            by_likelihood,
        })
    }

    /// Every pair, for a reader who has not asked for a search.
    pub fn whole(frame: &Frame) -> Rc<Self> {
        Self::new(frame, &LADDER, &LADDER, true)
    }

    fn best_index(&self) -> Option<usize> {
        if self.by_likelihood { self.search.best_by_likelihood() } else { self.search.best_by_r2() }
    }

    pub fn best(&self) -> Result<&Candidate> {
        let best = self
            .best_index()
            .ok_or_else(|| Error::new("No transformation of these data can be fitted."))?;
        Ok(&self.search.candidates[best])
    }

    /// "ln(dist) on √speed"
    fn name(&self, candidate: &Candidate) -> String {
        format!("{} on {}", self.y_label(candidate.y), self.x_label(candidate.x))
    }

    fn x_label(&self, transform: Transform) -> String {
        powers::forward(transform, Expr::name(&self.frame.inputs[0].name)).pretty()
    }

    fn y_label(&self, transform: Transform) -> String {
        powers::forward(transform, self.frame.response_expr.clone()).pretty()
    }

    fn choose(&self, label: String, candidate: &Candidate) -> Action {
        let [x, y] = codes(candidate);
        Action::new(label).set(TRANSFORM_X.key, x).set(TRANSFORM_Y.key, y)
    }

    pub fn notes(&self) -> Result<Vec<Note>> {
        let criterion = if self.by_likelihood { "likelihood" } else { "r²" };
        let (best, count) = (self.best()?, self.search.candidates.len());
        let mut notes = vec![Note::information(format!(
            "Of {count} curves, {} has the highest {criterion}.",
            self.name(best)
        ))];
        if let Some(likeliest) = self
            .search
            .best_by_likelihood()
            .map(|index| &self.search.candidates[index])
            .filter(|other| *other != best)
        {
            let name = self.name(likeliest);
            let text = format!(
                "r² cannot be compared across scales of y. The likelihood can, and it prefers {name}."
            );
            notes.push(Note::warning(text).offering(self.choose(format!("Fit {name}"), likeliest)));
        }
        Ok(notes)
    }

    /// `current` are the transformations of x and y that the report describes.
    pub fn table(&self, current: (Transform, Transform), with_original: bool) -> Table {
        let design = self.frame.design(&self.frame.response.values);
        let original = with_original.then(|| self.search.original_r2(&design));
        let (across, candidates, best) =
            (self.x_powers.len(), &self.search.candidates, self.best_index());
        let row = |(index, candidate): (usize, &Candidate)| {
            Row::new(
                codes(candidate).join(","),
                cells![
                    candidate.r2,
                    original.as_ref().and_then(|r2| r2[index]),
                    candidate.log_likelihood
                ],
            )
            .labelled(self.name(candidate))
            .at(index / across, index % across)
            .marked_if(best == Some(index), Mark::Best)
            .marked_if((candidate.x, candidate.y) == current, Mark::Current)
            .on_click(self.choose(format!("Fit {}", self.name(candidate)), candidate))
        };
        let lettered = |label: String, transform: Transform| {
            format!("{label} ({})", powers::choice(transform.power).code)
        };
        let matrix = Matrix {
            row_labels: (0..self.y_powers.len())
                .map(|row| candidates[row * across].y)
                .map(|y| lettered(self.y_label(y), y))
                .collect(),
            column_labels: candidates[..across]
                .iter()
                .map(|c| lettered(self.x_label(c.x), c.x))
                .collect(),
            shown: if self.by_likelihood { 2 } else { 0 },
            symmetric: false,
            heat: Heat::Rising,
        };
        let headings = vec![
            heading("r2").labelled("r², transformed"),
            Heading {
                help: "1 − SSE/SST of the predictions in y's own units.".into(),
                ..Heading::new("r2_original", "R², original scale", Format::Ratio)
            }
            .hidden_if(!with_original),
            heading("loglik"),
        ];
        Table::new("transformations", "Transformations", "", headings)
            .with_rows(candidates.iter().enumerate().map(row))
            .with_matrix(matrix)
    }
}

fn codes(candidate: &Candidate) -> [&'static str; 2] {
    [candidate.x, candidate.y].map(|transform| powers::choice(transform.power).code)
}
