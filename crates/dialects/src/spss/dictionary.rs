//! Commands about files, titles, labels and formats.

use residua_engine::Result;
use residua_report::{quote_name, quote_text};

use super::{Spss, values};
use crate::formula::missing;
use crate::script::list;
use crate::words::Words;

impl Spss<'_> {
    /// A file's name: in quotes, or else whatever is typed up to a space or an option's slash.
    pub(super) fn file_name(&self, words: &mut Words) -> Result<String> {
        words.eat("=");
        if let Some(mut name) = words.quoted() {
            while words.eat("+") {
                name += &words.quoted().ok_or_else(|| words.expected("the rest of the name"))?;
            }
            return Ok(name);
        }
        let mut span = words.take("the name of a file")?.span;
        let is_path = self.script.source[span.clone()] == *"/";
        while let Some(word) =
            words.peek().filter(|word| word.span.start == span.end && (is_path || word.text != "/"))
        {
            span.end = word.span.end;
            words.skip(1);
        }
        Ok(self.script.source[span].into())
    }

    pub(super) fn get(&mut self, words: &mut Words) -> Result<()> {
        // These say how to read the file, which the loaded table has settled.
        const LAYOUT: &[&str] = &[
            "FILE",
            "TYPE",
            "ENCODING",
            "SHEET",
            "READNAMES",
            "DELCASE",
            "DELIMITERS",
            "QUALIFIER",
            "ARRANGEMENT",
            "FIRSTCASE",
            "DATATYPEMIN",
            "ASSUMEDSTRWIDTH",
            "HIDDEN",
            "LEADINGSPACES",
            "TRAILINGSPACES",
            "VARIABLES",
            "MAP",
        ];
        const EXTENT: &[&str] = &["CELLRANGE", "IMPORTCASES"];
        words.keyword(&["DATA"]);
        let mut file = None;
        while let Some(subcommand) = words.subcommand("GET", &[LAYOUT, EXTENT].concat())? {
            if subcommand == "FILE" {
                file = Some(self.file_name(words)?);
            } else if EXTENT.contains(&subcommand) {
                words.settings(subcommand, &["FULL", "ALL"])?;
            } else {
                words.skip_part();
            }
        }
        let file = file.ok_or_else(|| self.script.error("GET needs FILE= and a name."))?;
        if self.missing.has_any_before(self.script.span.start) {
            return Err(self.script.error(format!(
                "Opening {file} here would undo the MISSING VALUES above. Run the two parts separately."
            )));
        }
        self.weight = None;
        self.script.open_file(&file)
    }

    pub(super) fn dataset(&mut self, words: &mut Words) -> Result<()> {
        let name = words.name("the name of a dataset")?;
        words.skip_part();
        match self.dataset.replace(name.text.clone()) {
            Some(first) if !first.eq_ignore_ascii_case(&name.text) => Err(name.error(format!(
                "The script uses two datasets, {first} and {}, but it runs on one table.",
                name.text
            ))),
            Some(_) => Ok(()),
            None => {
                self.script.remark(format!("The loaded table is used as {}.", name.text));
                Ok(())
            }
        }
    }

    pub(super) fn title(&mut self, command: &str, words: &mut Words) -> Result<()> {
        let typed = &self.script.source[words.rest()];
        let text = words.quoted().filter(|_| words.is_done()).unwrap_or_else(|| typed.into());
        words.skip(words.all.len());
        if command == "TITLE" || self.title.is_empty() {
            self.title = text;
            self.script.title(&self.title)
        } else {
            self.script.title(&format!("{}: {text}", self.title))
        }
    }

    /// Formats and measurement levels. Only their variables are checked.
    pub(super) fn display(&mut self, command: &str, words: &mut Words) -> Result<()> {
        while !words.is_done() {
            self.variables(words)?;
            words.skip_bracket()?;
            words.eat("/");
        }
        self.script.remark(format!("{command} changes no number, and is left out."));
        Ok(())
    }

    /// `STRING` and `NUMERIC`: new variables without values.
    pub(super) fn declare(&mut self, command: &str, words: &mut Words) -> Result<()> {
        while !words.is_done() {
            for name in self.new_variables(words)? {
                if self.script.position(&name).is_some() {
                    return Err(
                        words.error(format!("{command} makes a new variable, but {name} exists."))
                    );
                }
                self.script.compute(&name, &missing())?;
            }
            words.skip_bracket()?;
            words.eat("/");
        }
        Ok(())
    }

    pub(super) fn variable_labels(&mut self, words: &mut Words) -> Result<()> {
        while !words.is_done() {
            let name = self.script.existing(&words.name("a variable")?)?;
            self.script.emit(format!("LABEL {} = {}", quote_name(&name), label(words)?))?;
            words.eat("/");
        }
        Ok(())
    }

    pub(super) fn value_labels(&mut self, words: &mut Words) -> Result<()> {
        while !words.is_done() {
            words.eat("/");
            let (names, mut labels) = (self.variables(words)?, Vec::new());
            while !words.ends_part() {
                labels.push(format!("({} = {})", values::value(words)?, label(words)?));
                words.eat(",");
            }
            let is_text = |name: &String| self.script.is_text(&residua_report::Expr::name(name));
            if labels.is_empty() || names.iter().any(is_text) {
                // A label would take the place of the string, which later commands may still name.
                self.script
                    .remark(format!("The value labels of {} are left as they were.", list(&names)));
            } else {
                self.script.emit(format!("VALUELABELS {} {}", list(&names), labels.join(" ")))?;
                for variable in
                    self.script.variables.iter_mut().filter(|own| names.contains(&own.name))
                {
                    variable.kind = residua_data::Kind::Category;
                }
            }
            words.eat("/");
        }
        Ok(())
    }
}

/// Strings joined by `+`, in Residua's quotes.
fn label(words: &mut Words) -> Result<String> {
    let mut text = String::new();
    loop {
        text += &words.quoted().ok_or_else(|| words.expected("a label in quotes"))?;
        if !words.eat("+") {
            return Ok(quote_text(&text));
        }
    }
}
