//! The parameters of an execution, and the specification of one regression.

use std::ops::Range;

use residua_engine::Result;

use super::variables::{list, variable};
use crate::script::Script;
use crate::words::Words;

#[derive(Default)]
pub struct Parameters {
    pub is_matrix: bool,
    pub cases: Option<usize>,
    /// The suffix of `INFILE`.
    pub input: Option<String>,
    /// `BADDATA`, unless it is `STOP`.
    pub bad_data: Option<&'static str>,
    pub most_cases: Option<usize>,
    pub ignores_codes: bool,
    pub most_missing: usize,
    pub weight: Option<String>,
    pub has_dummies: bool,
    pub id: Option<String>,
    pub printed: Vec<&'static str>,
    /// A parameter that was given and needs raw data.
    pub raw_only: Option<&'static str>,
}

pub struct Specification {
    pub span: Range<usize>,
    pub method: &'static str,
    pub dependent: String,
    pub predictors: Vec<String>,
    pub partials: Vec<String>,
    pub forced: Vec<String>,
    pub f_to_enter: f64,
    pub f_to_remove: f64,
    pub has_constant: bool,
    pub writes_residuals: bool,
    /// The suffix of `OUTFILE`.
    pub output: String,
    pub printed: Vec<&'static str>,
}

/// The next keyword, read past its equals sign.
fn keyword(words: &mut Words, names: &[&'static str], what: &str) -> Result<Option<&'static str>> {
    while words.eat(",") || words.eat("*") {}
    let found = (!words.is_done()).then(|| words.one_of(names, what)).transpose()?;
    if found.is_some_and(|name| name != "CATE") {
        words.expect("=")?;
    }
    Ok(found)
}

fn choice(words: &mut Words, keyword: &str, names: &[&'static str]) -> Result<&'static str> {
    words.one_of(names, &format!("a value of {keyword}"))
}

/// One choice, or several in brackets.
fn choices(words: &mut Words, keyword: &str, names: &[&'static str]) -> Result<Vec<&'static str>> {
    let (has_bracket, mut chosen) = (words.eat("("), Vec::new());
    while chosen.is_empty() || (has_bracket && !words.eat(")")) {
        chosen.push(choice(words, keyword, names)?);
        if has_bracket {
            words.eat(",");
        }
    }
    Ok(chosen)
}

impl Parameters {
    pub fn read(script: &Script<'_>, words: &mut Words) -> Result<Self> {
        const NAMES: &[&str] = &[
            "INPUT",
            "CASES",
            "PRINT",
            "INFILE",
            "BADDATA",
            "MAXCASES",
            "MDVALUES",
            "MDHANDLING",
            "WEIGHT",
            "CATE",
            "IDVAR",
            "WRITE",
        ];
        let mut own = Self::default();
        while let Some(name) = keyword(words, NAMES, "a parameter of REGRESSN")? {
            match name {
                "INPUT" => own.is_matrix = choice(words, name, &["RAWDATA", "MATRIX"])? == "MATRIX",
                "CASES" => own.cases = Some(words.whole_number()?),
                "PRINT" => own.printed.extend(choices(
                    words,
                    name,
                    &["CDICT", "DICT", "XMOM", "XPRODUCTS", "MATRIX"],
                )?),
                "INFILE" => own.input = Some(words.take("a suffix")?.text.to_uppercase()),
                "BADDATA" => {
                    own.bad_data = Some(choice(words, name, &["STOP", "SKIP", "MD1", "MD2"])?)
                        .filter(|how| *how != "STOP")
                }
                "MAXCASES" => own.most_cases = Some(words.whole_number()?),
                "MDVALUES" => {
                    own.ignores_codes =
                        choice(words, name, &["BOTH", "MD1", "MD2", "NONE"])? != "BOTH"
                }
                "MDHANDLING" => own.most_missing = words.whole_number()?,
                "WEIGHT" => own.weight = Some(variable(script, words)?),
                "CATE" => own.has_dummies = true,
                "IDVAR" => own.id = Some(variable(script, words)?),
                _ => own.printed.extend(choices(words, name, &["MATRIX"])?),
            }
            if ["MAXCASES", "WEIGHT", "CATE"].contains(&name) {
                own.raw_only = Some(name);
            }
        }
        Ok(own)
    }
}

impl Specification {
    pub fn read(script: &Script<'_>, words: &mut Words) -> Result<Self> {
        const NAMES: &[&str] = &[
            "METHOD",
            "DEPVAR",
            "VARS",
            "PARTIALS",
            "FORCE",
            "FINRATIO",
            "FOUTRATIO",
            "CONSTANT",
            "WRITE",
            "OUTFILE",
            "PRINT",
        ];
        let mut own = Self {
            span: words.span(),
            method: "STANDARD",
            dependent: String::new(),
            predictors: Vec::new(),
            partials: Vec::new(),
            forced: Vec::new(),
            f_to_enter: 0.001,
            f_to_remove: 0.0,
            has_constant: true,
            writes_residuals: false,
            output: "OUT".into(),
            printed: Vec::new(),
        };
        while let Some(name) = keyword(words, NAMES, "a regression parameter of REGRESSN")? {
            match name {
                "METHOD" => {
                    own.method = choice(words, name, &["STANDARD", "STEPWISE", "DESCENDING"])?
                }
                "DEPVAR" => own.dependent = variable(script, words)?,
                "VARS" => own.predictors = list(script, words)?,
                "PARTIALS" => own.partials = list(script, words)?,
                "FORCE" => own.forced = list(script, words)?,
                "FINRATIO" => own.f_to_enter = words.number()?,
                "FOUTRATIO" => own.f_to_remove = words.number()?,
                "CONSTANT" if words.number()? == 0.0 => own.has_constant = false,
                "CONSTANT" => return Err(words.error("CONSTANT can only be 0.")),
                "WRITE" => own.writes_residuals = !choices(words, name, &["RESIDUALS"])?.is_empty(),
                "OUTFILE" => own.output = words.take("a suffix")?.text.to_uppercase(),
                _ => own.printed.extend(choices(
                    words,
                    name,
                    &["STEP", "RESIDUALS", "ERESIDUALS", "INVERSE"],
                )?),
            }
        }
        own.fault()
            .map_or(Ok(()), |fault| Err(residua_engine::Error::new(fault).at(words.span())))?;
        Ok(own)
    }

    fn fault(&self) -> Option<String> {
        if self.dependent.is_empty() || self.predictors.is_empty() {
            Some("A regression needs DEPVAR and VARS. To go on in the next line, end this one with a dash.".into())
        } else if self.method != "STANDARD" && self.f_to_enter < self.f_to_remove {
            Some(format!(
                "FINRATIO ({}) must not be below FOUTRATIO ({}).",
                self.f_to_enter, self.f_to_remove
            ))
        } else {
            let stray = self
                .forced
                .iter()
                .chain(&self.partials)
                .find(|name| !self.predictors.contains(name))?;
            Some(format!("FORCE and PARTIALS choose from VARS, which does not have {stray}."))
        }
    }
}
