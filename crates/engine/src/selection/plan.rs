//! How a model's blocks enter, remove and select terms.

use residua_core::least_squares::Factor;
use residua_core::selection::{self as numeric, Rules, Stepwise, Term, Thresholds};

use super::Candidates;
use super::options::{FORCED, METHOD, thresholds};
use crate::language::Method;
use crate::{Error, Result};

pub struct Plan {
    pub thresholds: Thresholds,
    pub terms: Vec<Term>,
    blocks: Vec<(Method, Vec<usize>)>,
    intercept: bool,
}

/// What one block did.
pub struct Outcome {
    /// The model after it, in formula order.
    pub terms: Vec<usize>,
    /// For a selecting block: its steps, with the excluded terms limited to its own.
    pub search: Option<Stepwise>,
}

fn searching(method: Method) -> Option<numeric::Method> {
    match method {
        Method::Stepwise => Some(numeric::Method::Stepwise),
        Method::Forward => Some(numeric::Method::Forward),
        Method::Backward => Some(numeric::Method::Backward),
        Method::Descending => Some(numeric::Method::Descending),
        Method::Enter | Method::Remove => None,
    }
}

impl Plan {
    /// The formula's blocks or, for a command with `METHOD`, its forced terms and then the rest.
    pub fn new(candidates: &Candidates) -> Result<Self> {
        let (command, terms) = (&candidates.command, candidates.terms(0));
        let mut blocks = candidates.formula.blocks.clone();
        if command.spec().field(METHOD.key).is_some() {
            let method =
                Method::ALL.into_iter().find(|method| method.keyword() == command.choice(&METHOD));
            let first = terms.len().min(command.number(&FORCED) as usize);
            let (forced, free): (Vec<usize>, Vec<usize>) =
                (0..terms.len()).partition(|&term| term < first);
            blocks = vec![(Method::Enter, forced)];
            blocks.extend(method.filter(|_| !free.is_empty()).map(|method| (method, free)));
        }
        let methods: Vec<Method> = blocks
            .iter()
            .map(|block| block.0)
            .filter(|&method| searching(method).is_some())
            .collect();
        Ok(Self {
            thresholds: thresholds(command, &methods)?,
            terms,
            blocks,
            intercept: candidates.schema.intercept,
        })
    }

    pub fn selects(&self) -> bool {
        self.blocks.iter().any(|block| searching(block.0).is_some())
    }

    /// `factor`, that of all the candidates, is needed only if the plan [selects](Self::selects).
    pub fn run(&self, factor: Option<&Factor>, progress: &dyn Fn(f64)) -> Result<Vec<Outcome>> {
        let mut model: Vec<usize> = Vec::new();
        let mut outcomes = Vec::new();
        for (method, own) in &self.blocks {
            let search = searching(*method)
                .zip(factor)
                .map(|(method, factor)| self.search(factor, method, &model, own, progress));
            let search = search.transpose()?;
            match (&search, method) {
                (Some(search), _) => model.clone_from(&search.last().terms),
                (None, Method::Remove) => model.retain(|term| !own.contains(term)),
                (None, _) => model.extend(own),
            }
            model.sort_unstable();
            model.dedup();
            outcomes.push(Outcome { terms: model.clone(), search });
        }
        Ok(outcomes)
    }

    /// Selects among `own`. The rest of the `model` stays, and so does all of it unless the method
    /// starts by removing. A block that names no terms selects among those of the model.
    fn search(
        &self,
        factor: &Factor,
        method: numeric::Method,
        model: &[usize],
        own: &[usize],
        progress: &dyn Fn(f64),
    ) -> Result<Stepwise> {
        let own = if own.is_empty() { model } else { own };
        let starts_full = matches!(method, numeric::Method::Backward | numeric::Method::Descending);
        let is_available = |term: &usize| own.contains(term) || model.contains(term);
        let limited = |(index, term): (usize, &Term)| {
            let forced = model.contains(&index) && !(starts_full && own.contains(&index));
            let requires = term
                .requires
                .iter()
                .copied()
                .filter(|required| !forced || is_available(required))
                .collect();
            // A term with no columns can never enter.
            if is_available(&index) {
                Term { columns: term.columns.clone(), requires, forced }
            } else {
                Term::default()
            }
        };
        let terms: Vec<Term> = self.terms.iter().enumerate().map(limited).collect();
        let rules = Rules { method, thresholds: self.thresholds, intercept: self.intercept };
        let mut search = Stepwise::new(factor, &terms, rules, progress).map_err(|_| {
            let cases = factor.observations();
            Error::new(match starts_full {
                true => format!("Backward selection starts from all the terms, and {cases} cases are too few to test them. Use fewer terms, or the stepwise or forward method."),
                false => format!("With the forced terms in, {cases} cases are too few to test any other."),
            })
        })?;
        for stage in search.steps.iter_mut().map(|step| &mut step.after).chain([&mut search.start])
        {
            stage.excluded.retain(|excluded| !terms[excluded.term].columns.is_empty());
        }
        Ok(search)
    }
}
