//! Answers that components show and keep up to date.

use std::rc::Rc;

use residua_worker::{Failure, Query};
use yew::prelude::*;

use super::{Answer, Ticket, ask};
use crate::store::use_store;

pub type SharedAnswer<Q> = Result<Rc<<Q as Query>::Answer>, Failure>;

/// The latest answer to a component's question.
pub struct Latest<Q: Query> {
    /// The question that was answered, and its answer.
    pub answered: Option<(Q, SharedAnswer<Q>)>,
    /// False while a newer answer is on its way.
    pub is_fresh: bool,
}

impl<Q: Query> Latest<Q> {
    pub fn value(&self) -> Option<Rc<Q::Answer>> {
        self.answered.as_ref()?.1.clone().ok()
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.answered.as_ref()?.1.as_ref().err()
    }
}

/// Keeps the answer to `query` up to date with it and with the work; `None` asks nothing.
#[hook]
pub fn use_answer<Q>(query: Option<Q>) -> Latest<Q>
where
    Q: Query + Clone + PartialEq,
{
    let question = (query, use_store(|state| (state.work.clone(), state.attempt)));
    let latest = use_state(|| None);
    let set = latest.setter();
    use_effect_with(question.clone(), move |(query, occasion)| {
        let ticket = query.as_ref().map(|query| {
            let question = (Some(query.clone()), occasion.clone());
            ask(query, move |answer: Answer<Q>| set.set(Some((question, answer.map(Rc::new)))))
        });
        move || ticket.iter().for_each(Ticket::withdraw)
    });
    Latest {
        is_fresh: latest.as_ref().is_some_and(|(asked, _)| *asked == question),
        answered: (*latest).clone().and_then(|((query, _), answer)| Some((query?, answer))),
    }
}
