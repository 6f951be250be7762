//! `FREQUENCIES`, `DESCRIPTIVES`, `CORRELATIONS`, `LIST` and `WRITE`.

use residua_engine::Result;
use residua_report::Expr;

use super::Spss;
use crate::formula::{call, missing, present};
use crate::script::{extend, list};
use crate::words::{Kind, Words};

const STATISTICS: &[&str] = &[
    "DEFAULTS",
    "ALL",
    "NONE",
    "MEAN",
    "SEMEAN",
    "MEDIAN",
    "MODE",
    "STDDEV",
    "VARIANCE",
    "SKEWNESS",
    "KURTOSIS",
    "RANGE",
    "MINIMUM",
    "MAXIMUM",
    "SUM",
    "SESKEWNESS",
    "SEKURTOSIS",
];

/// The conditions of listwise deletion, if it is asked for.
fn listwise(is_asked: bool, names: &[String]) -> Vec<Expr> {
    names.iter().filter(|_| is_asked).map(|name| present(Expr::name(name))).collect()
}

impl Spss<'_> {
    fn statistics(&mut self, words: &mut Words) -> Result<Vec<&'static str>> {
        let asked = words.settings("STATISTICS", STATISTICS)?;
        if asked.iter().any(|name| ["SESKEWNESS", "SEKURTOSIS"].contains(name)) {
            self.script.remark("Skewness and kurtosis are shown without their standard errors.");
        }
        Ok(asked)
    }

    pub(super) fn frequencies(&mut self, words: &mut Words) -> Result<()> {
        const SUBCOMMANDS: &[&str] =
            &["STATISTICS", "HISTOGRAM", "BARCHART", "PIECHART", "FORMAT", "ORDER", "MISSING"];
        words.variables_lead();
        let names = self.variables(words)?;
        let (mut has_statistics, mut has_histogram) = (false, false);
        while let Some(subcommand) = words.subcommand("FREQUENCIES", SUBCOMMANDS)? {
            match subcommand {
                "STATISTICS" => has_statistics = self.statistics(words)? != ["NONE"],
                "MISSING" => drop(words.settings(subcommand, &["EXCLUDE"])?),
                _ => {
                    has_histogram |= subcommand == "HISTOGRAM";
                    words.skip_part();
                }
            }
        }
        let numbers = self.numbers_among(&names);
        self.procedure(&names, Vec::new(), |script| {
            if has_histogram && !numbers.is_empty() {
                script.emit(format!("DESCRIBE {}", list(&numbers)))?;
            }
            script.emit(format!("TALLY {} DS={}", list(&names), u8::from(has_statistics)))
        })
    }

    /// SPSS passes over the strings in a list of variables to describe.
    fn numbers_among(&self, names: &[String]) -> Vec<String> {
        names.iter().filter(|name| !self.script.is_text(&Expr::name(*name))).cloned().collect()
    }

    pub(super) fn descriptives(&mut self, words: &mut Words) -> Result<()> {
        const SUBCOMMANDS: &[&str] = &["STATISTICS", "MISSING", "SAVE", "SORT", "FORMAT"];
        words.variables_lead();
        let (mut names, mut scores): (Vec<String>, Vec<(String, String)>) =
            (Vec::new(), Vec::new());
        while names.is_empty() || words.at_variable() {
            let more = self.variables(words)?;
            let score = words.bracketed(|words| words.name("a name for the z-scores"))?;
            scores.extend(more.last().cloned().zip(score.map(|word| word.text)));
            extend(&mut names, more);
        }
        let (mut is_listwise, mut saves_all) = (false, false);
        while let Some(subcommand) = words.subcommand("DESCRIPTIVES", SUBCOMMANDS)? {
            match subcommand {
                "STATISTICS" => drop(self.statistics(words)?),
                "MISSING" => {
                    is_listwise =
                        words.settings(subcommand, &["VARIABLE", "LISTWISE"])?.contains(&"LISTWISE")
                }
                "SAVE" => saves_all = true,
                _ => words.skip_part(),
            }
        }
        let numbers = self.numbers_among(&names);
        if numbers.is_empty() {
            return self.script.require_numbers(&names);
        } else if numbers.len() < names.len() {
            self.script.remark("Columns of text have no descriptive statistics, and are left out.");
        }
        for name in numbers.iter().filter(|_| saves_all) {
            if scores.iter().all(|(own, _)| own != name) {
                let spare = (1..).map(|number| format!("ZSC{number:03}"));
                let is_free = |new: &String| {
                    self.script.position(new).is_none()
                        && scores.iter().all(|(_, other)| other != new)
                };
                let score =
                    [format!("Z{name}")].into_iter().chain(spare).find(is_free).unwrap_or_default();
                scores.push((name.clone(), score));
            }
        }
        if let Some((_, taken)) =
            scores.iter().find(|(_, score)| self.script.position(score).is_some())
        {
            return Err(self.script.error(format!("There is already a variable named {taken}.")));
        } else if !scores.is_empty() && self.weight.is_some() {
            return Err(self.script.error("Saving z-scores is not supported while WEIGHT is on."));
        }
        self.procedure(&numbers, listwise(is_listwise, &numbers), |script| {
            script.emit(format!("DESCRIBE {}", list(&numbers)))?;
            scores.iter().try_for_each(|(name, score)| {
                let z = Expr::call("standardize", Expr::name(name));
                let value = script
                    .filter
                    .clone()
                    .map_or(z.clone(), |kept| call("when", [kept, z, missing()]));
                script.compute(score, &value)
            })
        })
    }

    pub(super) fn correlations(&mut self, words: &mut Words) -> Result<()> {
        const SUBCOMMANDS: &[&str] = &["PRINT", "MISSING", "STATISTICS"];
        const PRINTED: &[&str] = &["TWOTAIL", "SIG", "NOSIG", "FULL", "LOWER", "LNODIAG"];
        words.variables_lead();
        let mut names = self.variables(words)?;
        if words.eat("WITH") {
            extend(&mut names, self.variables(words)?);
            self.script
                .remark("Every pair of these variables is shown, not only those across WITH.");
        }
        let (mut is_listwise, mut statistics) = (false, Vec::new());
        while let Some(subcommand) = words.subcommand("CORRELATIONS", SUBCOMMANDS)? {
            match subcommand {
                "PRINT" => drop(words.settings(subcommand, PRINTED)?),
                "MISSING" => {
                    is_listwise = words
                        .settings(subcommand, &["PAIRWISE", "LISTWISE", "EXCLUDE"])?
                        .contains(&"LISTWISE")
                }
                _ => statistics = words.settings(subcommand, &["DESCRIPTIVES", "XPROD", "ALL"])?,
            }
        }
        let asks = |name| statistics.contains(&name) || statistics.contains(&"ALL");
        self.procedure(&names, listwise(is_listwise, &names), |script| {
            if asks("DESCRIPTIVES") {
                script.emit(format!("DESCRIBE {}", list(&names)))?;
            }
            script.emit(format!("CORRELATE {} COV={}", list(&names), u8::from(asks("XPROD"))))
        })
    }

    fn every_variable(&self) -> Vec<String> {
        self.script.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    pub(super) fn list(&mut self, words: &mut Words) -> Result<()> {
        words.variables_lead();
        let names = if words.is_done() { self.every_variable() } else { self.variables(words)? };
        while words.subcommand("LIST", &["FORMAT"])?.is_some() {
            words.skip_part();
        }
        self.procedure(&names, Vec::new(), |script| script.write(None, &names))
    }

    pub(super) fn write(&mut self, words: &mut Words) -> Result<()> {
        let mut file = None;
        while !words.ends_part() {
            match words.one_of(
                &["OUTFILE", "ENCODING", "RECORDS", "TABLE", "NOTABLE"],
                "a keyword of WRITE",
            )? {
                "OUTFILE" => file = Some(self.file_name(words)?),
                "ENCODING" | "RECORDS" => {
                    words.eat("=");
                    words.skip(1);
                }
                _ => {}
            }
        }
        words.expect("/")?;
        let mut names = Vec::new();
        while let Some(word) = words.peek() {
            if word.kind == Kind::Name {
                extend(&mut names, self.item(words, &[])?);
            } else if words.is("(") {
                words.skip_bracket()?;
            } else {
                // Column numbers and strings only lay the values out.
                words.skip(1);
            }
        }
        if names.is_empty() {
            return Err(words.expected("a variable to write"));
        } else if !self.branches.is_empty() {
            return Err(self.script.error("WRITE is not supported inside DO IF."));
        }
        // WRITE is a transformation, so it leaves TEMPORARY in force.
        self.apply_declarations(&names)?;
        self.refresh_filter()?;
        let conditions = self.temporary.clone().unwrap_or_default();
        self.script.filtered(conditions, |script| script.write(file.as_deref(), &names))
    }
}
