//! `/SAVE`: the per-case measures of `REGRESSION`, under the names that SPSS gives them.

use residua_engine::Result;
use residua_engine::language::Method;

use crate::model::Model;
use crate::script::{Script, extend};
use crate::words::Words;

/// SPSS's keyword, the stem of its saved variable, and the measure in Residua's case table.
const MEASURES: [(&str, &str, &str); 19] = [
    ("PRED", "PRE", "predicted"),
    ("ZPRED", "ZPR", "std_predicted"),
    ("ADJPRED", "ADJ", "adjusted_predicted"),
    ("SEPRED", "SEP", "se_predicted"),
    ("RESID", "RES", "residual"),
    ("ZRESID", "ZRE", "std_residual"),
    ("SRESID", "SRE", "studentized"),
    ("DRESID", "DRE", "deleted_residual"),
    ("SDRESID", "SDR", "deleted"),
    ("MAHAL", "MAH", "mahalanobis"),
    ("COOK", "COO", "cook"),
    ("LEVER", "LEV", "centred_leverage"),
    ("DFFIT", "DFF", "dffit"),
    ("SDFIT", "SDF", "dffits"),
    ("COVRATIO", "COV", "covratio"),
    ("DFBETA", "DFB", "dfbeta"),
    ("SDBETA", "SDB", "dfbetas"),
    ("MCIN", "MCI", "confidence"),
    ("ICIN", "ICI", "prediction"),
];
/// The first so many can be plotted.
const PLOTTED: usize = 12;

pub fn names() -> Vec<&'static str> {
    MEASURES.iter().map(|entry| entry.0).collect()
}

fn entry(keyword: &str) -> (&'static str, &'static str, &'static str) {
    MEASURES.into_iter().find(|entry| entry.0 == keyword).unwrap_or(MEASURES[0])
}

/// Reads a measure to plot.
pub fn measure(words: &mut Words) -> Result<&'static str> {
    Ok(entry(words.one_of(&names()[..PLOTTED], "a measure to plot")?).2)
}

pub struct Saving {
    /// Of the saved intervals.
    pub level: f64,
    pub has_constant: bool,
    /// Each keyword, and the name that the script gives to its variable.
    pub asked: Vec<(&'static str, Option<String>)>,
}

impl Saving {
    pub fn read(&mut self, words: &mut Words) -> Result<()> {
        while let Some(keyword) = words.setting("SAVE", &names())? {
            let name = words.bracketed(|words| words.name("a name for the new variable"))?;
            self.asked.push((keyword, name.map(|word| word.text)));
        }
        Ok(())
    }

    /// Adds the model with what it saves. A model has one kind of interval at one `level`, so any
    /// other saved interval comes from the same model fitted once more, ahead of it.
    pub fn fit(
        &self,
        script: &mut Script<'_>,
        mut model: Model,
        methods: &[(Method, Vec<String>)],
        level: f64,
    ) -> Result<()> {
        let (plain, mut has_intervals) = (model.clone(), false);
        model.set("CL", level);
        for (keyword, given) in &self.asked {
            let (_, stem, measure) = entry(keyword);
            let parts: Vec<(String, &str, String)> = match *keyword {
                "MCIN" | "ICIN" => {
                    vec![("lower".into(), "L", String::new()), ("upper".into(), "U", String::new())]
                }
                "DFBETA" | "SDBETA" => {
                    let names = self.coefficients(methods).ok_or_else(|| {
                        script.error(format!("Saving {keyword} is not supported with a stepwise method. Enter the chosen variables in a second REGRESSION."))
                    })?;
                    names
                        .into_iter()
                        .map(|(number, name)| (format!("{measure}_{name}"), "", number.to_string()))
                        .collect()
                }
                "LEVER" if !self.has_constant => vec![("leverage".into(), "", String::new())],
                _ => vec![(measure.into(), "", String::new())],
            };
            let mut saved = Vec::new();
            for (measure, before, after) in parts {
                let is_free = |name: &String| {
                    script.position(name).is_none()
                        && model.saved.iter().all(|(_, other)| other != name)
                };
                let name = match given {
                    Some(given) => format!("{before}{given}{after}"),
                    None => (1..)
                        .map(|number| format!("{before}{stem}{after}_{number}"))
                        .find(is_free)
                        .unwrap_or_default(),
                };
                if !is_free(&name) {
                    return Err(
                        script.error(format!("/SAVE makes a new variable, but {name} exists."))
                    );
                }
                saved.push((measure, name));
            }
            if !keyword.ends_with("CIN") {
                model.saved.extend(saved);
            } else if self.level == level && !std::mem::replace(&mut has_intervals, true) {
                model.set("CI", measure);
                model.saved.extend(saved);
            } else {
                let mut again = plain.clone();
                again.set("CI", measure);
                again.set("CL", self.level);
                again.saved = saved;
                script.remark(format!("The model is fitted a second time, to save {keyword}."));
                script.fit(again)?;
            }
        }
        script.fit(model)
    }

    /// The final equation's coefficients: SPSS's number for each, and its name in a saved column.
    fn coefficients(&self, methods: &[(Method, Vec<String>)]) -> Option<Vec<(usize, String)>> {
        let mut names = Vec::new();
        for (method, block) in methods {
            match method {
                Method::Enter => extend(&mut names, block.iter().cloned()),
                Method::Remove => names.retain(|name| !block.contains(name)),
                _ => return None,
            }
        }
        let numbered = ["Intercept".to_owned()].into_iter().chain(names).enumerate();
        Some(numbered.skip(usize::from(!self.has_constant)).collect())
    }
}
