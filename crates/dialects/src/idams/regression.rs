//! One execution of REGRESSN: a filter, a label, parameters, dummy variables and regressions.

use residua_engine::Result;
use residua_engine::language::Term;
use residua_engine::selection::matrix_input::is_matrix;
use residua_report::{Expr, Operator, quote_name};

use super::filter;
use super::parameters::{Parameters, Specification};
use super::variables::{self, Dummies};
use crate::formula::{all, call, present};
use crate::model::Model;
use crate::script::{Script, extend, list};
use crate::words::Words;

struct Execution {
    parameters: Parameters,
    dummies: Vec<Dummies>,
    /// The variables of every regression. A case that lacks one is left out of them all.
    used: Vec<String>,
}

pub fn execute(script: &mut Script<'_>, lines: Vec<Words>) -> Result<()> {
    let mut lines = lines.into_iter().peekable();
    let filter = lines.next_if(filter::is_filter);
    let mut conditions = Vec::from_iter(
        filter.clone().map(|mut words| filter::condition(script, &mut words)).transpose()?,
    );

    let label = lines.next().ok_or_else(|| {
        script.error("A $RUN has no label, parameters or regression after its $SETUP.")
    })?;
    script.span = label.span();
    let is_specification = |words: &Words| {
        words
            .all
            .windows(2)
            .any(|pair| pair[0].text.to_uppercase().starts_with("DEPV") && pair[1].text == "=")
    };
    if is_specification(&label)
        || (label.is_ahead(1, "=") && Parameters::read(script, &mut label.clone()).is_ok())
    {
        return Err(script.error(
            "IDAMS would take this line as the label, and not act on it. Put a label above it.",
        ));
    }
    script.title(&script.source[label.span()])?;

    // A blank line of parameters leaves nothing to read.
    let mut parameters = Parameters::default();
    if let Some(mut words) = lines.next_if(|words| !is_specification(words)) {
        script.span = words.span();
        parameters = Parameters::read(script, &mut words)?;
    }
    check(script, &parameters, filter.is_some())?;
    let mut dummies = Vec::new();
    while let Some(mut words) = lines.next_if(|words| words.is_ahead(1, "(")) {
        if !parameters.has_dummies {
            return Err(words.error("Dummy variables need CATE among the parameters."));
        }
        dummies.extend(variables::dummies(script, &mut words)?);
    }
    let specifications = lines
        .map(|mut words| Specification::read(script, &mut words))
        .collect::<Result<Vec<_>>>()?;
    if specifications.is_empty() {
        return Err(script
            .error("No regression follows. Give DEPVAR and VARS on a line after the parameters."));
    } else if parameters.has_dummies && dummies.is_empty() {
        return Err(script
            .error("CATE promises a line of dummy variables, such as V5(1,2), but none follows."));
    }

    let mut used = Vec::new();
    for specification in &specifications {
        extend(
            &mut used,
            [&specification.dependent].into_iter().chain(&specification.predictors).cloned(),
        );
    }
    let execution = Execution { parameters, dummies, used };
    execution.prepare(script, &mut conditions)?;
    filter.iter().for_each(|words| script.span = words.span());
    script.filtered(conditions, |script| {
        specifications.iter().try_for_each(|specification| execution.regress(script, specification))
    })
}

fn check(script: &mut Script<'_>, parameters: &Parameters, has_filter: bool) -> Result<()> {
    let written = parameters.input.as_ref().filter(|suffix| {
        let saves = |statement: &residua_engine::language::Statement| {
            statement.command.name(&residua_engine::fields::SAVE_AS) == Some(suffix)
        };
        suffix.starts_with("OUT") || script.statements.iter().any(saves)
    });
    let fault = match (parameters.is_matrix, is_matrix(&script.data.table)) {
        _ if written.is_some() => "INFILE names the output of another run, which is not supported. The saved predictions and residuals are columns of this table.".into(),
        (true, false) => "INPUT=MATRIX needs a correlation matrix, loaded as a table whose first columns are ROWTYPE_ and VARNAME_.".into(),
        (false, true) => "The loaded table is a correlation matrix. Give INPUT=MATRIX and CASES.".into(),
        (true, _) if parameters.cases.is_none() => "INPUT=MATRIX needs CASES, the number of cases behind the matrix.".into(),
        (false, _) if parameters.cases.is_some() => "CASES is for INPUT=MATRIX. MAXCASES limits the cases of raw data.".into(),
        (true, _) => match parameters.raw_only.or(has_filter.then_some("A filter")) {
            Some(name) => format!("{name} needs raw data, not INPUT=MATRIX."),
            None => return Ok(()),
        },
        _ => return Ok(()),
    };
    Err(script.error(fault))
}

impl Execution {
    /// What comes before the regressions; it may add to the filter's `conditions`.
    fn prepare(&self, script: &mut Script<'_>, conditions: &mut Vec<Expr>) -> Result<()> {
        let parameters = &self.parameters;
        let numbers = [&self.used[..], parameters.weight.as_slice()].concat();
        if let Some(treatment) = parameters.bad_data {
            let bad: Vec<String> =
                numbers.iter().filter(|name| script.is_text(&Expr::name(*name))).cloned().collect();
            if !bad.is_empty() {
                script.emit(format!("NUMERIC {}", list(&bad)))?;
                let changed =
                    script.variables.iter_mut().filter(|variable| bad.contains(&variable.name));
                changed.for_each(|variable| variable.kind = residua_data::Kind::Number);
            }
            if treatment == "SKIP" {
                // IDAMS counts a blank as non-numeric too.
                let values = self.used.iter().map(Expr::name);
                conditions.extend(
                    values
                        .filter(|value| {
                            script.has_gaps(value)
                                || value
                                    .names()
                                    .iter()
                                    .any(|name| bad.iter().any(|own| own == name))
                        })
                        .map(present),
                );
            }
        }
        script.require_numbers(parameters.weight.as_slice())?;
        if parameters.ignores_codes {
            script.remark("The table has no MD1 and MD2 codes for MDVALUES to choose between: its empty cells are missing, and every number is used.");
        }
        if let Some(most) = parameters.most_cases {
            let passes = all(script.filter.iter().chain(conditions.iter()).cloned())
                .unwrap_or(Expr::Number(1.0));
            conditions.push(
                Expr::call("running_count", passes)
                    .binary(Operator::LessOrEqual, Expr::Number(most as f64)),
            );
        }
        match parameters.printed.iter().any(|name| name.ends_with("DICT")) {
            true => script.emit("COLUMNS"),
            false => Ok(()),
        }
    }

    fn term(&self, name: &String) -> Term {
        match self.dummies.iter().find(|dummies| dummies.name == *name) {
            Some(Dummies { codes, .. }) => Term::Variable(call(
                "dummies",
                [Expr::name(name)].into_iter().chain(codes.iter().copied().map(Expr::Number)),
            )),
            None => Term::column(name),
        }
    }

    /// The standard regression, with what the parameters say of the cases.
    fn standard(&self, specification: &Specification) -> Model {
        let (mut model, parameters) = (Model::new("MODEL"), &self.parameters);
        model.response = specification.dependent.clone();
        model.choose_from(&[], &specification.predictors, |name| self.term(name));
        model.set("CZ", u8::from(!specification.has_constant));
        match parameters.cases {
            Some(cases) => model.set("N", cases),
            None => {
                model.set("COMPLETE", list(&self.used));
                model.set("MDHANDLING", parameters.most_missing.min(u32::MAX as usize));
            }
        }
        for (key, name) in [("WT", &parameters.weight), ("ID", &parameters.id)] {
            name.iter().for_each(|name| model.set(key, quote_name(name)));
        }
        model
    }

    fn regress(&self, script: &mut Script<'_>, specification: &Specification) -> Result<()> {
        script.span = specification.span.clone();
        let dependent = &specification.dependent;
        if self.dummies.iter().any(|dummies| dummies.name == *dependent) {
            return Err(script.error(format!(
                "{dependent} is defined as dummy variables, so it cannot be the dependent variable."
            )));
        }
        script.require_numbers(
            &[&specification.predictors[..], std::slice::from_ref(dependent)].concat(),
        )?;
        let mut model = self.standard(specification);
        let has_partials = !specification.partials.is_empty();
        if specification.method == "STANDARD" {
            if has_partials {
                model.set("GIVEN", list(&specification.partials));
            }
        } else {
            if has_partials {
                let mut whole = model.clone();
                whole.set("GIVEN", list(&specification.partials));
                script.remark("The partial correlations are of all of VARS, so they come from the full model, fitted first.");
                script.fit(whole)?;
            }
            model.keyword = "STEPWISE";
            model.choose_from(&specification.forced, &specification.predictors, |name| {
                self.term(name)
            });
            model.set("METHOD", specification.method);
            model.set("FE", specification.f_to_enter);
            model.set("FR", specification.f_to_remove);
        }
        model.turn_on(&["DS"]);
        for printed in self.parameters.printed.iter().chain(&specification.printed) {
            match *printed {
                "MATRIX" => model.turn_on(&["SC"]),
                "XMOM" | "XPRODUCTS" => model.turn_on(&["XP"]),
                "STEP" if specification.method != "STANDARD" => model.turn_on(&["PS"]),
                "RESIDUALS" | "ERESIDUALS" => model.turn_on(&["DT"]),
                "INVERSE" => model.turn_on(&["IC"]),
                _ => {}
            }
        }
        if specification.writes_residuals {
            model.turn_on(&["DT", "SR"]);
            model.set("AS", quote_name(&specification.output));
        }
        script.fit(model)
    }
}
