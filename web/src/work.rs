//! What the user has open. It is cheap to copy, so undo is a stack of these, and it is all that a
//! new worker needs to carry on.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use residua_data::ImportOptions;
use residua_engine::{Project, Step, StepId};
use web_sys::Blob;

use crate::saving::autosave::Record;

/// A file, and how to read it.
pub struct Source {
    pub name: String,
    /// `None` for a table that is typed in from nothing.
    pub content: RefCell<Option<Blob>>,
    pub options: ImportOptions,
    /// Second data files, by the names that commands call them.
    pub attachments: Vec<(String, Blob)>,
    /// The table as a project file holds it, once the worker has written that.
    pub snapshot: OnceCell<Blob>,
    /// Where autosave keeps the project.
    pub record: Rc<RefCell<Record>>,
    /// Set for an example or a lesson, until autosave has seen it as it came.
    pub is_new_example: Cell<bool>,
}

impl Source {
    pub fn new(name: impl Into<String>, content: Option<Blob>) -> Self {
        Self {
            name: name.into(),
            content: RefCell::new(content),
            options: ImportOptions::default(),
            attachments: Vec::new(),
            snapshot: OnceCell::new(),
            record: Rc::default(),
            is_new_example: Cell::new(false),
        }
    }

    pub fn example(name: String, content: Blob) -> Self {
        Self { is_new_example: Cell::new(true), ..Self::new(name, Some(content)) }
    }

    /// As it is sent to the worker.
    pub fn pack(&self) -> js_sys::Array {
        let content = self.content.borrow().clone();
        residua_worker::pack_source(&self.name, content, &self.options, &self.attachments)
    }

    /// The same file of the same project, to be read in another way.
    pub fn revised(&self) -> Self {
        Self {
            options: self.options.clone(),
            attachments: self.attachments.clone(),
            record: self.record.clone(),
            ..Self::new(&self.name, self.content.borrow().clone())
        }
    }
}

#[derive(Clone)]
pub struct Work {
    pub source: Rc<Source>,
    pub project: Rc<Project>,
    /// The analysis in view.
    pub current: Option<StepId>,
}

impl Work {
    pub fn new(source: Source) -> Self {
        Self { source: Rc::new(source), project: Rc::default(), current: None }
    }

    pub fn current_step(&self) -> Option<&Step> {
        self.project.step(self.current?)
    }

    /// The source's name without its extension, to name saved files by.
    pub fn title(&self) -> &str {
        self.source.name.rsplit_once('.').map_or(&self.source.name, |(stem, _)| stem)
    }
}

/// Two are equal when the worker would give the same answers about both.
impl PartialEq for Work {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source) && Rc::ptr_eq(&self.project, &other.project)
    }
}
