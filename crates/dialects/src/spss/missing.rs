//! `MISSING VALUES`.
//!
//! In SPSS a declaration is a property of the variable: the codes stay in the data, `RECODE` still
//! sees them, and codes assigned later are missing too. Residua's `MISSING` blanks the cells. So it
//! is written only when a variable's value is about to be read, and if the codes are wanted after
//! that, a copy is slipped in ahead of it.
//!
//! A declaration also reaches back to the transformations above it that have not yet run. The
//! script is therefore translated a second time, with every declaration known from the start.

use std::ops::Range;

use residua_engine::Result;
use residua_report::Expr;

use super::Spss;
use super::values::Pattern;
use crate::script::list;
use crate::words::Words;

#[derive(Default)]
pub struct MissingValues {
    declarations: Vec<Declaration>,
    is_foreseen: bool,
    blanked: Vec<Blanked>,
}

#[derive(Clone)]
struct Declaration {
    pass: usize,
    name: String,
    patterns: Vec<Pattern>,
    span: Range<usize>,
}

/// A variable whose codes have been blanked since it was last assigned.
struct Blanked {
    name: String,
    patterns: Vec<Pattern>,
    /// The place of that `MISSING` among the commands.
    position: usize,
    /// The copy that still has the codes.
    codes: Option<Expr>,
}

impl MissingValues {
    /// The state for a second translation, if one is needed.
    pub fn foreseen(&self) -> Option<Self> {
        let declarations = self.declarations.clone();
        (!declarations.is_empty()).then_some(Self {
            declarations,
            is_foreseen: true,
            blanked: Vec::new(),
        })
    }

    /// Whether a declaration stands above this place in the source.
    pub fn has_any_before(&self, offset: usize) -> bool {
        self.declarations.iter().any(|declared| declared.span.start < offset)
    }

    /// Call this when a variable gets new values.
    pub fn forget(&mut self, name: &str) {
        self.blanked.retain(|blanked| blanked.name != name);
    }
}

impl Spss<'_> {
    pub(super) fn declare_missing(&mut self, words: &mut Words) -> Result<()> {
        loop {
            let names = self.variables(words)?;
            words.expect("(")?;
            let mut patterns = Vec::new();
            while !words.eat(")") {
                patterns.push(Pattern::read(words)?);
                words.eat(",");
            }
            for name in names {
                self.touch_filter(&name);
                if !self.missing.is_foreseen {
                    let (patterns, span) = (patterns.clone(), words.span());
                    self.missing.declarations.push(Declaration {
                        pass: self.pass,
                        name,
                        patterns,
                        span,
                    });
                }
            }
            words.eat("/");
            if words.is_done() {
                return Ok(());
            }
        }
    }

    fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.missing
            .declarations
            .iter()
            .rfind(|declared| declared.name == name && declared.pass <= self.pass)
    }

    /// The codes that are missing values of a variable.
    pub(super) fn missing_codes(&self, name: &str) -> &[Pattern] {
        self.declaration(name).map_or(&[], |declared| &declared.patterns)
    }

    /// A variable as a formula sees it, with its declared codes missing.
    pub(super) fn read(&mut self, name: String) -> Result<Expr> {
        self.apply_declarations(std::slice::from_ref(&name))?;
        Ok(Expr::Name(name))
    }

    /// A variable with its declared codes. It holds until the variable is next read.
    pub(super) fn with_codes(&mut self, name: &str) -> Result<Expr> {
        let Some(index) = self.missing.blanked.iter().position(|blanked| blanked.name == name)
        else {
            return Ok(Expr::name(name));
        };
        if let Some(codes) = &self.missing.blanked[index].codes {
            return Ok(codes.clone());
        }
        let codes = self.script.helper(&format!("{name}_codes"), &Expr::name(name))?;
        let position = self.missing.blanked[index].position;
        let moved = &mut self.script.statements[position..];
        moved.rotate_right(1);
        moved[0].span = moved[1].span.clone();
        for blanked in
            self.missing.blanked.iter_mut().filter(|blanked| blanked.position >= position)
        {
            blanked.position += 1;
        }
        self.missing.blanked[index].codes = Some(codes.clone());
        Ok(codes)
    }

    /// Blanks the declared codes of `names`, where that is still to do.
    pub(super) fn apply_declarations(&mut self, names: &[String]) -> Result<()> {
        let mut due: Vec<Declaration> = Vec::new();
        for name in names {
            let Some(declared) = self.declaration(name).cloned() else { continue };
            match self.missing.blanked.iter().find(|blanked| blanked.name == *name) {
                Some(blanked) if blanked.patterns == declared.patterns => continue,
                Some(_) => {
                    let (codes, kept) = (self.with_codes(name)?, self.script.variables.clone());
                    self.script.compute(name, &codes)?;
                    self.script.variables = kept;
                    self.missing.forget(name);
                }
                None => {}
            }
            if !declared.patterns.is_empty() && due.iter().all(|other| other.name != *name) {
                due.push(declared);
            }
        }
        let span = self.script.span.clone();
        for group in due.chunk_by(|a, b| a.patterns == b.patterns && a.span == b.span) {
            let names: Vec<String> = group.iter().map(|declared| declared.name.clone()).collect();
            let codes: Vec<String> = group[0].patterns.iter().map(Pattern::to_string).collect();
            let position = self.script.statements.len();
            self.script.span = group[0].span.clone();
            self.script.emit(format!("MISSING {} = {}", list(&names), codes.join(", ")))?;
            for variable in self.script.variables.iter_mut().filter(|own| names.contains(&own.name))
            {
                variable.has_gaps = true;
                let (name, patterns) = (variable.name.clone(), group[0].patterns.clone());
                self.missing.blanked.push(Blanked { name, patterns, position, codes: None });
            }
        }
        self.script.span = span;
        Ok(())
    }

    /// So that the declarations hold for whatever follows the script.
    pub(super) fn apply_every_declaration(&mut self) -> Result<()> {
        let names: Vec<String> = self.script.variables.iter().map(|own| own.name.clone()).collect();
        self.apply_declarations(&names)
    }
}
