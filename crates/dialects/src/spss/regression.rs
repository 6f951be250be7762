//! `REGRESSION`.

use residua_engine::Result;
use residua_engine::language::Method;
use residua_report::quote_name;

use super::Spss;
use super::saving::{self, Saving};
use crate::model::{Model, block};
use crate::script::{extend, list};
use crate::words::Words;

const SUBCOMMANDS: &[&str] = &[
    "VARIABLES",
    "DEPENDENT",
    "METHOD",
    "STATISTICS",
    "CRITERIA",
    "ORIGIN",
    "NOORIGIN",
    "MISSING",
    "REGWGT",
    "DESCRIPTIVES",
    "SAVE",
    "RESIDUALS",
    "CASEWISE",
    "SCATTERPLOT",
    "PARTIALPLOT",
    "WIDTH",
    "ENTER",
    "STEPWISE",
    "FORWARD",
    "BACKWARD",
    "REMOVE",
];
const METHODS: &[&str] = &["ENTER", "STEPWISE", "FORWARD", "BACKWARD", "REMOVE"];
const STATISTICS: &[&str] = &[
    "DEFAULTS",
    "ALL",
    "R",
    "ANOVA",
    "COEFFICIENTS",
    "OUTS",
    "ZPP",
    "CHANGE",
    "CI",
    "F",
    "BCOV",
    "SES",
    "TOLERANCE",
    "COLLIN",
    "XTX",
    "HISTORY",
    "SELECTION",
    "END",
    "LINE",
];
const DESCRIPTIVES: &[&str] = &[
    "DEFAULTS", "ALL", "NONE", "MEAN", "STDDEV", "VARIANCE", "N", "CORR", "SIG", "BADCORR", "COV",
    "XPROD",
];

/// SPSS's defaults for the F to enter and to remove, once either is named.
const F_LIMITS: [f64; 2] = [3.84, 2.71];
const P_LIMITS: [f64; 2] = [0.05, 0.1];
/// SPSS's default, which its Paste button may write out.
const TOLERANCE: f64 = 0.0001;
const LEVEL: f64 = 95.0;

/// What the subcommands have asked for.
struct Request {
    model: Model,
    /// Those of `/VARIABLES`, if it is given.
    declared: Vec<String>,
    dependents: Vec<String>,
    /// An empty list stands for every declared predictor.
    methods: Vec<(Method, Vec<String>)>,
    /// Variables that only weight, label or plot the cases.
    incidental: Vec<String>,
    weight: Option<String>,
    p_limits: [Option<f64>; 2],
    f_limits: [Option<f64>; 2],
    level: f64,
    saving: Saving,
    plots: Vec<String>,
}

impl Spss<'_> {
    pub(super) fn regression(&mut self, words: &mut Words) -> Result<()> {
        let mut request = Request {
            model: Model::new("MODEL"),
            declared: Vec::new(),
            dependents: Vec::new(),
            methods: Vec::new(),
            incidental: Vec::new(),
            weight: None,
            p_limits: [None; 2],
            f_limits: [None; 2],
            level: LEVEL,
            saving: Saving { level: LEVEL, has_constant: true, asked: Vec::new() },
            plots: Vec::new(),
        };
        while let Some(subcommand) = words.subcommand("REGRESSION", SUBCOMMANDS)? {
            self.subcommand(subcommand, words, &mut request)?;
        }
        if request.dependents.is_empty() {
            return Err(self.script.error("REGRESSION needs /DEPENDENT and a variable."));
        }
        let mut used = request.declared.clone();
        extend(&mut used, request.dependents.iter().cloned());
        extend(&mut used, request.methods.iter().flat_map(|(_, names)| names).cloned());
        let numbers = [&used[..], request.weight.as_slice()].concat();
        let all = [&numbers[..], &request.incidental].concat();
        self.procedure(&all, Vec::new(), |script| {
            script.require_numbers(&numbers)?;
            request.dependents.iter().try_for_each(|dependent| {
                let methods = request
                    .methods_for(dependent, &used)
                    .map_err(|message| script.error(message))?;
                request.saving.fit(
                    script,
                    request.model_of(dependent, &methods, &used),
                    &methods,
                    request.level,
                )
            })
        })
    }

    fn subcommand(&mut self, name: &str, words: &mut Words, request: &mut Request) -> Result<()> {
        let model = &mut request.model;
        match name {
            "VARIABLES" | "DEPENDENT"
                if name == "DEPENDENT" && !request.dependents.is_empty()
                    || name == "VARIABLES" && !request.declared.is_empty() =>
            {
                return Err(words.error(format!(
                    "A second /{name} is not supported. Write a REGRESSION for each equation."
                )));
            }
            "VARIABLES" if words.is("(") => drop(
                words.bracketed(|words| words.one_of(&["COLLECT"], "a keyword of /VARIABLES"))?,
            ),
            "VARIABLES" => request.declared = self.variables(words)?,
            "DEPENDENT" => request.dependents = self.variables_among(words, &request.declared)?,
            "STATISTICS" => {
                while let Some(statistic) = words.setting(name, STATISTICS)? {
                    match statistic {
                        "CI" => request.level = words.bracketed(Words::number)?.unwrap_or(LEVEL),
                        "BCOV" | "COLLIN" | "XTX" => model.turn_on(&["IC"]),
                        "ZPP" => model.turn_on(&["SC", "PC"]),
                        "ALL" => model.turn_on(&["IC", "SC", "PC"]),
                        _ => {}
                    }
                }
            }
            "CRITERIA" => self.criteria(words, request)?,
            "ORIGIN" | "NOORIGIN" => {
                request.saving.has_constant = name == "NOORIGIN";
                model.set("CZ", u8::from(name == "ORIGIN"));
            }
            "MISSING" => drop(words.settings(name, &["LISTWISE", "EXCLUDE"])?),
            "REGWGT" => request.weight = Some(self.script.existing(&words.name("a variable")?)?),
            "DESCRIPTIVES" => {
                let asked = words.settings(name, DESCRIPTIVES)?;
                if asked != ["NONE"] {
                    model.turn_on(&["DS", "SC"]);
                }
                if asked.iter().any(|name| ["COV", "XPROD", "ALL"].contains(name)) {
                    model.turn_on(&["XP"]);
                }
            }
            "SAVE" => request.saving.read(words)?,
            "RESIDUALS" => self.residuals(words, request)?,
            "CASEWISE" => self.casewise(words, request)?,
            "SCATTERPLOT" => self.scatterplots(words, request)?,
            // Every model has its added-variable plots.
            "PARTIALPLOT" | "WIDTH" => words.skip_part(),
            _ => {
                let keyword = if name == "METHOD" {
                    words.one_of(METHODS, "a method of REGRESSION")?
                } else {
                    name
                };
                let method = Method::ALL
                    .into_iter()
                    .find(|method| method.keyword() == keyword)
                    .unwrap_or(Method::Enter);
                words.eat("=");
                let names = if words.ends_part() {
                    Vec::new()
                } else {
                    self.variables_among(words, &request.declared)?
                };
                request.methods.push((method, names));
            }
        }
        Ok(())
    }

    fn criteria(&mut self, words: &mut Words, request: &mut Request) -> Result<()> {
        const CRITERIA: &[&str] = &["DEFAULTS", "PIN", "POUT", "FIN", "FOUT", "TOLERANCE", "CIN"];
        if request
            .methods
            .iter()
            .any(|(method, _)| ![Method::Enter, Method::Remove].contains(method))
            && !request.dependents.is_empty()
            && request.p_limits.iter().chain(&request.f_limits).any(Option::is_some)
        {
            return Err(words.error(
                "A second /CRITERIA after a /METHOD is not supported: one set serves every block.",
            ));
        }
        while let Some(criterion) = words.setting("CRITERIA", CRITERIA)? {
            let value = words.bracketed(Words::number)?;
            match criterion {
                "PIN" => request.p_limits[0] = value.or(Some(P_LIMITS[0])),
                "POUT" => request.p_limits[1] = value.or(Some(P_LIMITS[1])),
                "FIN" => request.f_limits[0] = value.or(Some(F_LIMITS[0])),
                "FOUT" => request.f_limits[1] = value.or(Some(F_LIMITS[1])),
                "CIN" => request.saving.level = value.unwrap_or(LEVEL),
                "TOLERANCE" if value > Some(TOLERANCE) => {
                    return Err(words.error("A TOLERANCE above .0001 is not supported: it could keep a variable out of the equation."));
                }
                "TOLERANCE" => self.script.remark("Only a variable that the others determine exactly is kept out; a low tolerance is flagged under Checks."),
                _ => (request.p_limits, request.f_limits) = ([None; 2], [None; 2]),
            }
        }
        if [request.p_limits, request.f_limits].iter().all(|limits| *limits != [None; 2]) {
            return Err(
                words.error("Select by p (PIN and POUT) or by F (FIN and FOUT), not by both.")
            );
        }
        Ok(())
    }

    /// Every model has the Durbin-Watson statistic, the histogram and the normal plot.
    fn residuals(&mut self, words: &mut Words, request: &mut Request) -> Result<()> {
        const KEYWORDS: &[&str] = &[
            "DEFAULTS",
            "DURBIN",
            "HISTOGRAM",
            "NORMPROB",
            "OUTLIERS",
            "ID",
            "SIZE",
            "SEPARATE",
            "POOLED",
        ];
        while let Some(keyword) = words.setting("RESIDUALS", KEYWORDS)? {
            if keyword == "OUTLIERS" {
                request.model.turn_on(&["DT"]);
            }
            if keyword != "ID" {
                words.skip_bracket()?;
            } else if let Some(word) = words.bracketed(|words| words.name("a variable"))? {
                request.model.set("ID", quote_name(&self.script.existing(&word)?));
            }
        }
        Ok(())
    }

    fn casewise(&mut self, words: &mut Words, request: &mut Request) -> Result<()> {
        let keywords =
            [&["DEFAULTS", "ALL", "OUTLIERS", "PLOT", "DEPENDENT"], &saving::names()[..]].concat();
        request.model.turn_on(&["DT"]);
        while let Some(keyword) = words.setting("CASEWISE", &keywords)? {
            match keyword {
                "OUTLIERS" => words
                    .bracketed(Words::number)?
                    .into_iter()
                    .for_each(|limit| request.model.set("OD", limit)),
                "PLOT" => drop(words.bracketed(|words| {
                    words.one_of(&["ZRESID"], "a measure to find outliers by")
                })?),
                _ => {}
            }
        }
        Ok(())
    }

    /// `(*ZRESID, *ZPRED) (y, x)`
    fn scatterplots(&mut self, words: &mut Words, request: &mut Request) -> Result<()> {
        let mut axis = |words: &mut Words| {
            words.eat(",");
            if words.eat("*") {
                return saving::measure(words).map(str::to_owned);
            }
            let name =
                self.script.existing(&words.name("a variable, or a measure such as *ZRESID")?)?;
            request.incidental.push(name.clone());
            Ok(quote_name(&name))
        };
        while !words.ends_part() {
            if words.keyword(&["SIZE"]).is_some() {
                words.skip_bracket()?;
            } else {
                let pair =
                    words.bracketed(|words| Ok(format!("{}:{}", axis(words)?, axis(words)?)))?;
                request.plots.push(pair.ok_or_else(|| words.expected("a pair in brackets"))?);
            }
            words.eat(",");
        }
        self.script.require_numbers(&request.incidental)
    }
}

impl Request {
    /// The blocks of one equation, with their lists filled in.
    fn methods_for(
        &self,
        dependent: &String,
        used: &[String],
    ) -> std::result::Result<Vec<(Method, Vec<String>)>, String> {
        let unstated = [(Method::Enter, Vec::new())];
        let fill = |(method, names): &(Method, Vec<String>)| {
            let names: Vec<String> = match names.is_empty() {
                true if *method == Method::Remove => Vec::new(),
                true => {
                    used.iter().filter(|name| !self.dependents.contains(name)).cloned().collect()
                }
                false => names.iter().filter(|name| *name != dependent).cloned().collect(),
            };
            let lacks = || {
                format!("/METHOD={} needs a predictor other than {dependent}.", method.keyword())
            };
            if names.is_empty() { Err(lacks()) } else { Ok((*method, names)) }
        };
        if self.methods.is_empty() { &unstated[..] } else { &self.methods }
            .iter()
            .map(fill)
            .collect()
    }

    fn model_of(
        &self,
        dependent: &str,
        methods: &[(Method, Vec<String>)],
        used: &[String],
    ) -> Model {
        let mut model = self.model.clone();
        model.response = dependent.into();
        model.blocks = methods.iter().map(|(method, names)| block(*method, names)).collect();
        let selects =
            methods.iter().any(|(method, _)| ![Method::Enter, Method::Remove].contains(method));
        if let ([only], true) = (model.blocks.as_mut_slice(), selects) {
            let method = std::mem::replace(&mut only.method, Method::Enter);
            model.keyword = "STEPWISE";
            model.set("METHOD", method.keyword());
        }
        if selects && self.f_limits != [None; 2] {
            let [mut enter, mut remove] =
                [0, 1].map(|at| self.f_limits[at].unwrap_or(F_LIMITS[at]));
            // A limit that the method never consults must not conflict with the other.
            let only =
                |wanted| methods.iter().all(|(method, _)| [wanted, Method::Enter].contains(method));
            if only(Method::Forward) {
                remove = remove.min(enter);
            } else if only(Method::Backward) {
                enter = enter.max(remove);
            }
            model.set("FE", enter);
            model.set("FR", remove);
        } else if selects {
            for (key, limit) in ["PIN", "POUT"].into_iter().zip(self.p_limits) {
                limit.into_iter().for_each(|limit| model.set(key, limit));
            }
        }
        if let Some(weight) = &self.weight {
            model.set("WT", quote_name(weight));
            model.turn_on(&["RAWWT"]);
        }
        // Listwise deletion is over every variable of the command, in the equation or not.
        let is_spare = |name: &&String| {
            *name != dependent && methods.iter().all(|(_, names)| !names.contains(name))
        };
        let spare: Vec<String> = used.iter().filter(is_spare).cloned().collect();
        if !spare.is_empty() {
            model.set("COMPLETE", list(&spare));
        }
        if !self.plots.is_empty() {
            model.set("PLOT", self.plots.join(", "));
        }
        model
    }
}
