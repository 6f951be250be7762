//! `REGRESS`, `STEPWISE` and `BREG`.

use residua_engine::Result;
use residua_engine::language::{Method, Term};
use residua_report::quote_name;

use super::Minitab;
use super::columns::{Argument, Value};
use crate::model::{Model, block};
use crate::script::extend;
use crate::words::Words;

/// The subcommands that store a column, and the measure in Residua's case table.
const STORED: [(&str, &str); 7] = [
    ("FITS", "predicted"),
    ("RESIDUALS", "residual"),
    ("SRESIDUALS", "studentized"),
    ("TRESIDUALS", "deleted"),
    ("HI", "leverage"),
    ("COOKD", "cook"),
    ("DFITS", "dffits"),
];
/// These ask for what every model shows.
const SHOWN: &[&str] =
    &["VIF", "DW", "PRESS", "GHISTOGRAM", "GNORMALPLOT", "GFITS", "GORDER", "GFOURPACK", "RTYPE"];

/// Minitab's F to enter and to remove.
const F_LIMIT: f64 = 4.0;
/// Its α for a stepwise, a forward and a backward search.
const ALPHA: f64 = 0.15;
const FORWARD_ALPHA: f64 = 0.25;
const BACKWARD_ALPHA: f64 = 0.1;

impl Minitab<'_> {
    /// Reads `y [count] predictors`, and returns the predictors and any arguments past their count.
    fn variables(
        &mut self,
        words: &mut Words,
        model: &mut Model,
    ) -> Result<(Vec<String>, Vec<Argument>)> {
        let mut rest = self.arguments(words)?;
        if rest.len() < 2 {
            return Err(words.expected("a response and its predictors"));
        }
        model.response = self.column(&rest.remove(0))?;
        let mut count = rest.len();
        if let Value::Number(stated) = rest[0].value {
            let word = rest.remove(0).word;
            count = stated as usize;
            if stated.fract() != 0.0 || !(1..=rest.len()).contains(&count) {
                return Err(word.error(format!(
                    "The count of predictors is {stated}, but the list has {}.",
                    rest.len()
                )));
            }
        }
        let predictors = rest
            .drain(..count)
            .map(|argument| self.column(&argument))
            .collect::<Result<Vec<_>>>()?;
        self.script
            .require_numbers(&[&predictors[..], std::slice::from_ref(&model.response)].concat())?;
        Ok((predictors, rest))
    }

    fn candidates(&mut self, words: &mut Words, model: &mut Model) -> Result<Vec<String>> {
        match self.variables(words, model)? {
            (predictors, rest) if rest.is_empty() => Ok(predictors),
            (_, rest) => {
                Err(rest[0].word.error("The list has more predictors than its count says."))
            }
        }
    }

    fn only_argument(&self, words: &mut Words) -> Result<Argument> {
        let mut arguments = self.arguments(words)?;
        arguments
            .pop()
            .filter(|_| arguments.is_empty())
            .ok_or_else(|| words.error("This subcommand takes one value."))
    }

    fn only_number(&self, words: &mut Words) -> Result<f64> {
        match self.only_argument(words)?.value {
            Value::Number(number) => Ok(number),
            Value::Place(_) => Err(words.error("Only a number is supported here.")),
        }
    }

    fn numeric_columns(&mut self, words: &mut Words) -> Result<Vec<String>> {
        let names = self.columns(words)?;
        self.script.require_numbers(&names).map(|()| names)
    }

    pub(super) fn regress(&mut self, words: &mut Words, subcommands: &mut [Words]) -> Result<()> {
        const OWN: &[&str] =
            &["CONSTANT", "NOCONSTANT", "WEIGHTS", "PREDICT", "CONFIDENCE", "BRIEF"];
        let mut model = Model::new("MODEL");
        let (predictors, storage) = self.variables(words, &mut model)?;
        model.blocks = vec![block(Method::Enter, &predictors)];
        if let Some(extra) = storage.get(2) {
            return Err(extra.word.error("After the counted predictors, REGRESS takes at most two columns: for the standardized residuals and the fits."));
        }
        for (target, measure) in storage.iter().zip(["studentized", "predicted"]) {
            let name = self.storage(target)?;
            self.script.remark(format!(
                "{name} comes after the counted predictors, so it receives the column “{measure}”."
            ));
            model.saved.push((measure.into(), name));
        }
        let mut predictions = Vec::new();
        for words in subcommands {
            let names = [OWN, &STORED.map(|entry| entry.0), SHOWN].concat();
            match words.one_of(&names, "a subcommand of REGRESS")? {
                "CONSTANT" => model.set("CZ", "N"),
                "NOCONSTANT" => model.set("CZ", "Y"),
                "WEIGHTS" => {
                    let weight = self.column(&self.only_argument(words)?)?;
                    self.script.require_numbers(std::slice::from_ref(&weight))?;
                    model.set("WT", quote_name(&weight));
                    model.turn_on(&["RAWWT"]);
                }
                "CONFIDENCE" => {
                    let level = self.only_number(words)?;
                    model.set("CL", if level < 1.0 { 100.0 * level } else { level });
                }
                "BRIEF" => model.set("DT", u8::from(self.only_number(words)? >= 3.0)),
                "PREDICT" => {
                    let values: Vec<f64> = std::iter::from_fn(|| words.optional_number()).collect();
                    if values.len() != predictors.len() || !words.is_done() {
                        return Err(
                            words.error("PREDICT is supported with one number for each predictor.")
                        );
                    }
                    let pairs = predictors
                        .iter()
                        .zip(values)
                        .map(|(name, value)| format!(" {}={value}", quote_name(name)));
                    predictions.push(format!("PREDICT{}", pairs.collect::<String>()));
                }
                other => match STORED.iter().find(|entry| entry.0 == other) {
                    Some((_, measure)) => {
                        let name = self.storage(&self.only_argument(words)?)?;
                        model.saved.push(((*measure).into(), name));
                    }
                    None => drop(words.optional_number()),
                },
            }
        }
        self.script.fit(model)?;
        predictions.iter().try_for_each(|prediction| self.script.emit(prediction))
    }

    pub(super) fn stepwise(&mut self, words: &mut Words, subcommands: &mut [Words]) -> Result<()> {
        const LIMITS: [&str; 4] = ["FENTER", "FREMOVE", "AENTER", "AREMOVE"];
        const OTHERS: &[&str] =
            &["FORCE", "ENTER", "FORWARD", "BACKWARD", "CONSTANT", "NOCONSTANT", "BEST", "PRESS"];
        let mut model = Model::new("STEPWISE");
        let mut predictors = self.candidates(words, &mut model)?;
        let (mut forced, mut entered) = (Vec::new(), None);
        let (mut limits, mut method) = ([None; 4], "STEPWISE");
        for words in subcommands {
            match words.one_of(&[&LIMITS, OTHERS].concat(), "a subcommand of STEPWISE")? {
                "FORCE" => extend(&mut forced, self.numeric_columns(words)?),
                "ENTER" => entered = Some((self.numeric_columns(words)?, words.all[0].clone())),
                direction @ ("FORWARD" | "BACKWARD") => method = direction,
                constant @ ("CONSTANT" | "NOCONSTANT") => {
                    model.set("CZ", u8::from(constant != "CONSTANT"))
                }
                "BEST" | "PRESS" => {
                    words.optional_number();
                    model.turn_on(&["PS"]);
                }
                limit => {
                    limits[LIMITS.iter().position(|own| *own == limit).unwrap_or(0)] =
                        Some(self.only_number(words)?)
                }
            }
        }
        if let Some((entered, word)) = entered {
            if predictors.iter().any(|name| !entered.contains(name) && !forced.contains(name)) {
                return Err(word.error("ENTER is supported only with every predictor, for a backward search. FORCE keeps some in every model."));
            }
            extend(&mut predictors, entered);
            method = if method == "STEPWISE" { "DESCENDING" } else { method };
        }
        model.set("METHOD", method);
        let (keys, enter, remove) = match (limits, method) {
            ([_, _, None, None], "STEPWISE" | "DESCENDING")
            | ([Some(_), _, None, None] | [_, Some(_), None, None], _) => {
                (["FE", "FR"], limits[0].unwrap_or(F_LIMIT), limits[1].unwrap_or(F_LIMIT))
            }
            ([None, None, enter, _], "FORWARD") => {
                (["PIN", "POUT"], enter.unwrap_or(FORWARD_ALPHA), 1.0)
            }
            ([None, None, _, remove], "BACKWARD") => {
                (["PIN", "POUT"], 0.0, remove.unwrap_or(BACKWARD_ALPHA))
            }
            ([None, None, enter, remove], _) => {
                (["PIN", "POUT"], enter.unwrap_or(ALPHA), remove.unwrap_or(ALPHA))
            }
            _ => {
                return Err(self.script.error(
                    "Select by F (FENTER, FREMOVE) or by α (AENTER, AREMOVE), not by both.",
                ));
            }
        };
        let (enter, remove) = match (keys[0], method) {
            ("FE", "FORWARD") => (enter, remove.min(enter)),
            ("FE", "BACKWARD") => (enter.max(remove), remove),
            ("FE", _) if remove > enter => {
                return Err(self
                    .script
                    .error(format!("FREMOVE ({remove}) must not be above FENTER ({enter}).")));
            }
            _ => (enter, remove),
        };
        model.set(keys[0], enter);
        model.set(keys[1], remove);
        model.choose_from(&forced, &predictors, |name| Term::column(name));
        self.script.fit(model)
    }

    pub(super) fn best_subsets(
        &mut self,
        words: &mut Words,
        subcommands: &mut [Words],
    ) -> Result<()> {
        const NAMES: &[&str] = &["BEST", "INCLUDE", "NVARS", "CONSTANT", "NOCONSTANT"];
        let mut model = Model::new("SUBSETS");
        let predictors = self.candidates(words, &mut model)?;
        let (mut forced, mut most) = (Vec::new(), None);
        for words in subcommands {
            match words.one_of(NAMES, "a subcommand of BREG")? {
                "BEST" => model.set("BEST", self.only_number(words)?),
                "INCLUDE" => extend(&mut forced, self.numeric_columns(words)?),
                "NVARS" => {
                    if words.whole_number()? > 1 {
                        self.script.remark("Subsets smaller than NVARS asks for are listed too.");
                    }
                    most = (!words.is_done()).then(|| words.whole_number()).transpose()?;
                }
                constant => model.set("CZ", u8::from(constant != "CONSTANT")),
            }
        }
        // NVARS counts the predictors besides those of INCLUDE.
        most.into_iter()
            .for_each(|most: usize| model.set("SIZE", most.saturating_add(forced.len())));
        model.choose_from(&forced, &predictors, |name| Term::column(name));
        self.script.fit(model)
    }
}
