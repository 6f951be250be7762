//! Forms, generated from each command's declaration. They edit the same `Command` that the command
//! line prints.

mod chips;
mod field;
mod terms;
mod typed;
mod values;

use std::rc::Rc;

use residua_engine::language::{Accepts, Block, Field, Group, Kind, NameRange, Role, Term, Value};
use residua_engine::{Command, StepId};
use residua_report::Expr;
use residua_worker::changes::{Place, PutStep};
use residua_worker::summary::{Describe, Summary, Variable};
use yew::prelude::*;

use crate::client::use_answer;
use crate::store::{self, Tab, use_work};
use crate::widgets::{Icon, Menu, Tone, note};
use crate::{actions, dom, sidebar};
use field::FieldView;

#[component]
pub fn OptionsPane() -> Html {
    let work = use_work();
    let summary =
        use_answer(work.as_ref().map(|work| Describe(work.current))).value().unwrap_or_default();
    let Some((work, step)) = work.as_ref().and_then(|work| Some((work, work.current_step()?)))
    else {
        return html! { <p class="fields hint">{"An analysis's options appear here."}</p> };
    };
    let form = |step: &residua_engine::Step| {
        let (id, spec) = (step.id, step.command.spec());
        let on_change =
            Callback::from(move |command| actions::change_step(id, |step| step.command = command));
        html! {
            <div key={spec.keyword.to_owned() + &id.0.to_string()} class="step-form">
                <div class="options-head"><h2>{spec.title}</h2><small>{spec.summary}</small></div>
                <CommandForm command={step.command.clone()} step={id} summary={summary.clone()} {on_change} />
            </div>
        }
    };
    // A prediction is typed where it is shown.
    let follow_ups =
        work.project.follow_ups(step.id).filter(|step| !crate::report::is_prediction(step));
    html! {
        <>
            <div>{for [step].into_iter().chain(follow_ups).map(form)}</div>
            if step.role() == Role::Model {
                <div class="pane-group add-steps">
                    <Menu label="Follow up this fit" icon={Icon::PLUS}>{sidebar::command_items(|role| role == Role::FollowUp)}</Menu>
                </div>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct StepDialogProps {
    pub command: Command,
    pub replaces: Option<StepId>,
}

/// The form of a command that cannot run until it is filled in.
#[component]
pub fn StepDialog(props: &StepDialogProps) -> Html {
    let (draft, refusal) = (use_state(|| props.command.clone()), use_state(|| None));
    let work = store::work();
    let place = props
        .replaces
        .map(Place::InsteadOf)
        .or(work.as_ref().map(|work| actions::place_for(&draft, work)));
    let summary = use_answer(Some(Describe(props.replaces))).value().unwrap_or_default();
    use_effect_with((), |()| dom::focus("dialog .fields :is(input[type=text], select, button)"));
    let onsubmit = {
        let (command, refusal) = ((*draft).clone(), refusal.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let Some(place) = place.filter(|_| dom::find("dialog [aria-invalid]").is_none()) else {
                return;
            };
            let (refusal, is_analysis) = (refusal.clone(), command.spec().role != Role::Data);
            actions::attempt(&PutStep { command: command.clone(), place }, move |outcome| {
                match outcome {
                    Ok(()) => store::update(|state| {
                        state.modal = None;
                        state.tab = if is_analysis { Tab::Results } else { state.tab };
                    }),
                    Err(failure) => refusal.set(Some(failure.to_string())),
                }
            });
        }
    };
    let set_draft = draft.setter();
    html! {
        <form class="stack" {onsubmit}>
            <p class="hint">{draft.spec().summary}</p>
            <CommandForm command={(*draft).clone()} step={props.replaces} {summary} explains=true on_change={move |command| set_draft.set(command)} />
            if let Some(refusal) = &*refusal { {note(Tone::Error, refusal, Html::default(), Html::default())} }
            <div class="dialog-foot">
                <code class="clipped">{draft.to_string()}</code>
                <button type="submit" class="button primary">{if props.replaces.is_some() { "Apply" } else { "Add" }}</button>
            </div>
        </form>
    }
}

#[derive(Clone, Properties, PartialEq)]
struct Form {
    command: Command,
    /// The step being edited, if the command is in the project yet.
    step: Option<StepId>,
    summary: Rc<Summary>,
    /// Whether each slot's help is written out, rather than left to its tooltip.
    #[prop_or_default]
    explains: bool,
    on_change: Callback<Command>,
}

impl Form {
    /// A callback that sets one field from whatever `value` makes of its argument.
    fn setter<T: 'static>(
        &self,
        field: &'static Field,
        value: impl Fn(T) -> Option<Value> + 'static,
    ) -> Callback<T> {
        let command = self.command.clone();
        self.on_change.reform(move |input| {
            let mut command = command.clone();
            command.put(field, value(input));
            command
        })
    }

    fn columns(&self, accepts: Accepts) -> impl Iterator<Item = &Variable> {
        self.summary.columns.iter().filter(move |column| suits(column, accepts))
    }
}

fn suits(variable: &Variable, accepts: Accepts) -> bool {
    accepts != Accepts::Numeric || !variable.kind.is_categorical()
}

fn fields(form: &Form, fields: &'static [Field]) -> Html {
    html! {
        <div class="fields">
            for field in fields { <FieldView form={form.clone()} name={field.key} /> }
        </div>
    }
}

#[component]
fn CommandForm(form: &Form) -> Html {
    let spec = form.command.spec();
    html! {
        <div>
            {fields(form, spec.slots)}
            for index in 0..spec.options.len() { <FieldGroup form={form.clone()} {index} /> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct GroupProps {
    form: Form,
    index: usize,
}

/// Its fields are made only while it is unfolded, as each may list thousands of columns.
#[component]
fn FieldGroup(GroupProps { form, index }: &GroupProps) -> Html {
    let group: &Group = &form.command.spec().options[*index];
    let is_open = use_state_eq(|| group.open);
    let (toggle, open) = (is_open.setter(), *is_open);
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        toggle.set(!open);
    };
    let changed = group.fields.iter().filter(|field| form.command.has(field)).count();
    html! {
        <details class="field-group" {open}>
            <summary {onclick}>
                {Icon::RIGHT.view()}{group.title}
                if changed > 0 { <span class="changed-count" title="Options changed">{changed}</span> }
            </summary>
            if open { {fields(form, group.fields)} }
        </details>
    }
}

/// A model fitted to each pair of two lists has one column in each.
fn takes_one(command: &Command) -> bool {
    let spec = command.spec();
    spec.role == Role::Model
        && matches!(spec.slots, [y, x, ..] if matches!((y.kind, x.kind), (Kind::Columns(_), Kind::Columns(_))))
}

/// Sets a field. A predictor that becomes the response changes places with the old response.
fn with_value(command: &Command, field: &Field, value: Value) -> Command {
    let term = |expr: &Expr| expr.names().first().map(|name| Term::column(*name));
    let mut changed = command.clone().with(field, value);
    let (Some(old), Some(new)) =
        (command.expr(field).ok().and_then(term), changed.expr(field).ok().and_then(term))
    else {
        return changed;
    };
    let slots = command.spec().slots.iter();
    for slot in slots.filter(|slot| matches!(slot.kind, Kind::Terms | Kind::Blocks)) {
        let mut blocks = command.blocks(slot).to_vec();
        let terms = blocks.iter_mut().flat_map(|block| block.terms.iter_mut());
        terms.filter(|term| **term == new).for_each(|term| *term = old.clone());
        changed.put(slot, Some(Value::Blocks(blocks)));
    }
    changed
}

/// The ways to bring a variable into a command: each one's label, and the command that results.
pub fn uses_of(command: &Command, variable: &Variable) -> Vec<(&'static str, Command)> {
    let name = &variable.name;
    let is_model = command.spec().role == Role::Model && command.spec().slots.len() > 1;
    let used = |(index, slot): (usize, &Field)| {
        let as_one =
            if index == 0 { "Use as the response (y)" } else { "Use as the predictor (x)" };
        let (label, value) = match slot.kind {
            Kind::Response(accepts) if suits(variable, accepts) => {
                (as_one, Value::Expr(Expr::name(name)))
            }
            Kind::Column(accepts) if is_model && suits(variable, accepts) => {
                (as_one, Value::Name(name.clone()))
            }
            Kind::Columns(accepts) if suits(variable, accepts) && takes_one(command) => {
                (as_one, Value::names([name]))
            }
            Kind::Columns(accepts)
                if suits(variable, accepts)
                    && !command.names(slot).iter().any(|used| used.from == *name) =>
            {
                (
                    "Add to this analysis",
                    Value::Names([command.names(slot), &[NameRange::single(name)]].concat()),
                )
            }
            Kind::Terms | Kind::Blocks => {
                let mut blocks = command.blocks(slot).to_vec();
                let mut last = blocks.pop().unwrap_or(Block::entering(Vec::new()));
                if !last.terms.contains(&Term::column(name)) {
                    last.terms.push(Term::column(name));
                }
                blocks.push(last);
                ("Add as a predictor", Value::Blocks(blocks))
            }
            _ => return None,
        };
        Some((label, with_value(command, slot, value))).filter(|(_, changed)| changed != command)
    };
    command
        .spec()
        .slots
        .iter()
        .take(2)
        .enumerate()
        .filter(|(_, slot)| slot.required)
        .filter_map(used)
        .collect()
}
