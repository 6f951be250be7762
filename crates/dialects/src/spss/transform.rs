//! Commands that change values or choose cases.

use residua_engine::Result;
use residua_report::{Expr, Operator, quote_name};

use super::Spss;
use super::values::{self, Pattern};
use crate::formula::{Grammar, all, any, call, missing, not};
use crate::words::Words;

/// What a rule of `RECODE` matches.
enum Match {
    Values(Pattern),
    SystemMissing,
    /// System-missing or declared missing.
    Missing,
    Else,
}

/// The old values, and the new one; `None` copies.
type Rule = (Vec<Match>, Option<Expr>);

impl Spss<'_> {
    /// `x = formula`, for the cases that meet `condition`.
    pub(super) fn assignment(&mut self, words: &mut Words, condition: Option<Expr>) -> Result<()> {
        let name = words.name("the name of a variable")?.text;
        words.expect("=")?;
        let value = self.formula(words)?;
        match condition {
            Some(condition) => self.assign(&name, vec![(condition, value)], None),
            None => self.assign(&name, Vec::new(), Some(value)),
        }
    }

    pub(super) fn conditional(&mut self, words: &mut Words) -> Result<()> {
        let condition = self.formula(words)?;
        self.assignment(words, Some(condition))
    }

    /// Gives each case the value of the first condition that it meets, or else `otherwise`. A case
    /// that gets none, or is outside the open branches, keeps its value.
    pub(super) fn assign(
        &mut self,
        name: &str,
        choices: Vec<(Expr, Expr)>,
        otherwise: Option<Expr>,
    ) -> Result<()> {
        let known = self.script.variable(name).map(|variable| variable.name.clone());
        let name = known.as_deref().unwrap_or(name);
        let guard = self.guard(name)?;
        let keeps_some = otherwise.is_none() || guard.is_some();
        if self.lagged.iter().any(|lagged| lagged == name) {
            return Err(self.script.error(format!(
                "Changing {name} after LAG({name}) is not supported: SPSS would feed each case's result to the next. Put EXECUTE between them, or use a new variable."
            )));
        } else if keeps_some && name.starts_with('#') {
            return Err(self.script.error(format!(
                "Setting the scratch variable {name} for some cases only is not supported: SPSS would carry its value over from the case before."
            )));
        }
        let old = if keeps_some && known.is_some() { self.with_codes(name)? } else { missing() };
        let mut arguments: Vec<Expr> = choices.into_iter().flat_map(<[Expr; 2]>::from).collect();
        let last = otherwise.unwrap_or_else(|| old.clone());
        let mut value = if arguments.is_empty() {
            last
        } else {
            arguments.push(last);
            call("when", arguments)
        };
        if let Some(guard) = guard {
            value = call("when", [guard, value, old]);
        }
        self.script.compute(name, &value)?;
        self.missing.forget(name);
        self.touch_filter(name);
        Ok(())
    }

    pub(super) fn branch(&mut self, command: &str, words: &mut Words) -> Result<()> {
        const ALWAYS: Expr = Expr::Number(1.0);
        let condition = match command {
            "DO IF" | "ELSE IF" => Some(self.formula(words)?),
            "ELSE" => Some(ALWAYS),
            _ => None,
        };
        if command == "DO IF" {
            self.branches.push(Vec::new());
        }
        let depth: usize = self.branches.iter().map(Vec::len).sum();
        match (self.branches.last_mut(), condition) {
            (None, _) => {
                return Err(self.script.error(format!("{command} has no DO IF above it.")));
            }
            (_, Some(_)) if depth >= residua_engine::language::MAX_DEPTH => {
                return Err(self.script.error("This DO IF has too many branches."));
            }
            (Some(branches), Some(condition)) => branches.push(condition),
            (Some(_), None) => drop(self.branches.pop()),
        }
        Ok(())
    }

    /// The condition for being inside the open branches. It is missing where one of theirs is,
    /// since SPSS then skips the whole structure. Those that read `changing` are settled first.
    fn guard(&mut self, changing: &str) -> Result<Option<Expr>> {
        for condition in self.branches.iter_mut().flatten() {
            if condition.names().contains(&changing) {
                *condition = self.script.helper("condition", condition)?;
            }
        }
        let each = self.branches.iter().filter_map(|branches| branches.split_last());
        let conditions =
            each.flat_map(|(own, earlier)| earlier.iter().cloned().map(not).chain([own.clone()]));
        let conditions: Vec<Expr> =
            conditions.filter(|condition| *condition != Expr::Number(1.0)).collect();
        Ok(all(conditions))
    }

    pub(super) fn recode(&mut self, words: &mut Words) -> Result<()> {
        loop {
            let (sources, rules) = (self.variables(words)?, rules(words)?);
            let targets =
                if words.eat("INTO") { self.new_variables(words)? } else { sources.clone() };
            if targets.len() != sources.len() {
                let names = residua_engine::words::count(sources.len(), "name");
                return Err(words.error(format!("INTO needs {names}: one for each variable.")));
            }
            for (source, target) in sources.iter().zip(&targets) {
                self.recode_one(source, target, &rules)?;
            }
            if !words.eat("/") || words.is_done() {
                return Ok(());
            }
        }
    }

    fn recode_one(&mut self, source: &str, target: &str, rules: &[Rule]) -> Result<()> {
        let old = self.with_codes(source)?;
        let is_blank = || Expr::call("missing", old.clone());
        let (mut choices, mut otherwise) = (Vec::new(), None);
        for (matches, new) in rules {
            let new = new.clone().unwrap_or_else(|| old.clone());
            if matches.iter().any(|own| matches!(own, Match::Else)) {
                otherwise = Some(new);
                break;
            }
            let test = |own: &Match| match own {
                Match::Values(pattern) => pattern.test(&old),
                Match::Missing => any(self
                    .missing_codes(source)
                    .iter()
                    .map(|code| code.test(&old))
                    .chain([is_blank()])),
                _ => is_blank(),
            };
            choices.push((any(matches.iter().map(test)), new));
        }
        self.assign(target, choices, otherwise)
    }

    pub(super) fn select(&mut self, words: &mut Words) -> Result<()> {
        let condition = self.formula(words)?;
        if !self.lagged.is_empty() || self.has_counted {
            return Err(self.script.error(
                "SELECT IF would change what LAG or $CASENUM gives. Compute those first, then put EXECUTE before this line.",
            ));
        }
        let condition = match self.guard("")? {
            Some(guard) => call("when", [guard, condition, Expr::Number(1.0)]),
            None => condition,
        };
        match &mut self.temporary {
            Some(conditions) => conditions.push(condition),
            None => {
                self.has_selection = true;
                self.script.emit(format!("SELECT {condition}"))?;
            }
        }
        Ok(())
    }

    /// The variable of `BY x`; `None` for `OFF`.
    fn by_or_off(&self, words: &mut Words) -> Result<Option<String>> {
        if words.eat("OFF") {
            return Ok(None);
        }
        words.eat("BY");
        self.script.existing(&words.name("BY and a variable, or OFF")?).map(Some)
    }

    pub(super) fn weight(&mut self, words: &mut Words) -> Result<()> {
        self.weight = self.by_or_off(words)?;
        self.script.require_numbers(self.weight.as_slice())?;
        self.script.emit(
            self.weight
                .as_ref()
                .map_or("WEIGHT OFF".into(), |name| format!("WEIGHT BY {}", quote_name(name))),
        )
    }

    pub(super) fn filter(&mut self, words: &mut Words) -> Result<()> {
        match self.by_or_off(words)? {
            Some(name) => self.filter = Some((name, true)),
            None => return self.filter_off(),
        }
        self.refresh_filter()
    }

    pub(super) fn filter_off(&mut self) -> Result<()> {
        self.filter = None;
        if self.script.filter.is_some() { self.script.set_filter(None) } else { Ok(()) }
    }

    /// SPSS's filter follows its variable, while Residua's is settled when it is set.
    pub(super) fn touch_filter(&mut self, changed: &str) {
        if let Some((name, is_stale)) = &mut self.filter {
            *is_stale |= name == changed;
        }
    }

    pub(super) fn refresh_filter(&mut self) -> Result<()> {
        let Some((name, is_stale @ true)) = &mut self.filter else { return Ok(()) };
        *is_stale = false;
        let name = name.clone();
        let condition = self.read(name)?.binary(Operator::NotEqual, Expr::Number(0.0));
        self.script.set_filter(Some(condition))
    }
}

fn rules(words: &mut Words) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    while rules.is_empty() || words.is("(") {
        words.expect("(")?;
        let mut matches = Vec::new();
        while matches.is_empty() || !words.eat("=") {
            matches.push(match words.keyword(&["SYSMIS", "MISSING", "ELSE", "CONVERT"]) {
                Some("SYSMIS") => Match::SystemMissing,
                Some("MISSING") => Match::Missing,
                Some("ELSE") => Match::Else,
                Some(_) => {
                    return Err(words.error("CONVERT is not supported. Use Residua's NUMERIC."));
                }
                None if matches.len() == residua_engine::language::MAX_DEPTH => {
                    return Err(words.error("This rule lists too many values. Use THRU."));
                }
                None => Match::Values(Pattern::read(words)?),
            });
            words.eat(",");
        }
        let new = match words.keyword(&["SYSMIS", "COPY"]) {
            Some("SYSMIS") => Some(missing()),
            Some(_) => None,
            None => Some(values::value(words)?),
        };
        words.expect(")")?;
        words.eat(",");
        rules.push((matches, new));
    }
    Ok(rules)
}
