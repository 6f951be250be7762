//! The formula builder. Each term is a chip, whose menu reshapes it or crosses it with another.

use std::rc::Rc;

use residua_engine::language::{Accepts, Block, Kind, Method, Term, Value};
use residua_report::{Expr, Operator};
use yew::prelude::*;

use super::typed::Typed;
use super::{Form, chips};
use crate::widgets::{Icon, Menu, Select, icon_button, link, menu_item, use_id};

/// A function that a variable can be put through.
pub struct Shape {
    pub label: &'static str,
    pub apply: fn(Expr) -> Expr,
}

pub const SHAPES: [Shape; 5] = [
    Shape { label: "as it is", apply: |x| x },
    Shape { label: "logarithm", apply: |x| Expr::call("log", x) },
    Shape { label: "square root", apply: |x| Expr::call("sqrt", x) },
    Shape { label: "reciprocal", apply: |x| Expr::Number(1.0).binary(Operator::Divide, x) },
    Shape { label: "square", apply: |x| x.binary(Operator::Power, Expr::Number(2.0)) },
];

/// Which of [`SHAPES`] an expression is, and of which column.
pub fn taken_apart(expr: &Expr) -> Option<(usize, String)> {
    let name = *expr.names().first()?;
    Some((SHAPES.iter().position(|shape| (shape.apply)(Expr::name(name)) == *expr)?, name.into()))
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub(super) form: Form,
    pub name: &'static str,
}

#[component]
pub fn Terms(Props { form, name }: &Props) -> Html {
    let (id, is_typed) = (use_id(), use_state_eq(|| false));
    let Some(field) = form.command.spec().field(name) else { return Html::default() };
    let mut blocks = form.command.blocks(field).to_vec();
    if blocks.is_empty() {
        blocks.push(Block::entering(Vec::new()));
    }
    let set = form.setter(field, |blocks| Some(Value::Blocks(blocks)));
    let builder = Rc::new(Builder { form: form.clone(), blocks: Rc::new(blocks), set });
    let has_blocks = matches!(field.kind, Kind::Blocks) && !builder.unused().is_empty();
    let new_block = builder.adder(|blocks, terms| blocks.push(Block::entering(terms)));
    let (toggle, typed) = (is_typed.setter(), *is_typed);
    html! {
        <>
            for index in 0..builder.blocks.len() { {builder.block(index)} }
            <div class="row term-tools">
                if has_blocks { <Menu label="Add a block" class="link">{chips::additions(builder.unused(), &new_block)}</Menu> }
                <span class="spacer" />
                {link(if typed { "Hide the text" } else { "Edit as text" }, move || toggle.set(!typed))}
            </div>
            if typed {
                <label class="unseen" for={&id}>{field.label}{" as text"}</label>
                <Typed form={form.clone()} name={field.key} {id} />
            }
        </>
    }
}

#[derive(PartialEq)]
struct Builder {
    form: Form,
    blocks: Rc<Vec<Block>>,
    set: Callback<Vec<Block>>,
}

impl Builder {
    /// A click handler that makes one change to the blocks.
    fn changing<F: Fn(&mut Vec<Block>) + 'static>(&self, change: F) -> impl Fn() + use<F> {
        let apply = self.adder(move |blocks, _| change(blocks));
        move || apply.emit(Vec::new())
    }

    /// A callback that puts the named columns into the blocks.
    fn adder(&self, add: impl Fn(&mut Vec<Block>, Vec<Term>) + 'static) -> Callback<Vec<String>> {
        let blocks = self.blocks.clone();
        self.set.reform(move |names: Vec<String>| {
            let mut blocks = (*blocks).clone();
            add(&mut blocks, names.into_iter().map(Term::column).collect());
            blocks.retain(|block| !block.terms.is_empty());
            blocks
        })
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.blocks.iter().flat_map(|block| &block.terms)
    }

    /// The columns that are neither the response nor a term by themselves.
    fn unused(&self) -> Vec<String> {
        let command = &self.form.command;
        let response = command.spec().slots.first().and_then(|slot| command.expr(slot).ok());
        let mut used = response.map_or_default(Expr::names);
        for term in self.terms() {
            if let Term::Variable(Expr::Name(name)) | Term::Polynomial(Expr::Name(name), _) = term {
                used.push(name);
            }
        }
        let names = self.form.columns(Accepts::Any).map(|column| &column.name);
        names.filter(|name| !used.contains(&name.as_str())).cloned().collect()
    }

    fn block(self: &Rc<Self>, index: usize) -> Html {
        let block = &self.blocks[index];
        let add = self.adder(move |blocks, terms| blocks[index].terms.extend(terms));
        let (unused, is_one_of_several) = (self.unused(), self.blocks.len() > 1);
        let name = format!("block {}", index + 1);
        let label =
            if is_one_of_several { format!("Add to {name}") } else { "Add a predictor".into() };
        let face = html! { <>{Icon::PLUS.view()}<span aria-hidden="true">{"Add"}</span></> };
        html! {
            <>
                if is_one_of_several || block.method != Method::Enter {
                    <div class="block-name">
                        <span class="eyebrow">{&name}</span>
                        {self.method(index, &name)}
                        {icon_button(Icon::CLOSE, format!("Remove {name}"), self.changing(move |blocks| drop(blocks.remove(index))))}
                    </div>
                }
                <div class="chips">
                    for at in 0..block.terms.len() { {self.chip(index, at)} }
                    if !unused.is_empty() { <Menu {label} {face}>{chips::additions(unused, &add)}</Menu> }
                </div>
            </>
        }
    }

    fn method(&self, index: usize, name: &str) -> Html {
        let choices: Vec<_> = Method::ALL
            .map(|method| (method.keyword().into(), method.keyword().to_lowercase()))
            .into();
        let blocks = self.blocks.clone();
        let on_change = self.set.reform(move |keyword: String| {
            let mut blocks = (*blocks).clone();
            blocks[index].method = Method::ALL
                .into_iter()
                .find(|method| method.keyword() == keyword)
                .unwrap_or(Method::Enter);
            blocks
        });
        html! { <Select label={format!("Method of {name}")} {choices} value={self.blocks[index].method.keyword()} {on_change} /> }
    }

    fn chip(self: &Rc<Self>, block: usize, at: usize) -> Html {
        let term = &self.blocks[block].terms[at];
        let name = shown(term);
        let face = html! {
            <Menu label={name.clone()} class="term" icon={Icon::DOWN}><Choices builder={self.clone()} {block} {at} /></Menu>
        };
        chips::chip(&name, face, self.changing(move |blocks| drop(blocks[block].terms.remove(at))))
    }

    fn choices(&self, block: usize, at: usize) -> Html {
        let term = &self.blocks[block].terms[at];
        let item = |label: &str, new: Term, replaces: bool| {
            (!self.terms().any(|other| *other == new)).then(|| {
                menu_item(
                    label,
                    "",
                    self.changing(move |blocks| {
                        let terms = &mut blocks[block].terms;
                        if replaces { terms[at] = new.clone() } else { terms.push(new.clone()) }
                    }),
                )
            })
        };
        let is_numeric =
            |name: &String| self.form.columns(Accepts::Numeric).any(|column| column.name == *name);
        let column = match term {
            Term::Variable(expr) | Term::Polynomial(expr, _) => {
                taken_apart(expr).map(|(_, name)| name).filter(is_numeric)
            }
            _ => None,
        };
        let reshaped = column.iter().flat_map(|name| {
            let shapes = SHAPES
                .iter()
                .map(move |shape| (shape.label, Term::Variable((shape.apply)(Expr::name(name)))));
            let powers = [("quadratic", 2), ("cubic", 3)]
                .map(|(label, degree)| (label, Term::Polynomial(Expr::name(name), degree)));
            shapes.chain(powers).filter_map(|(label, new)| item(label, new, true))
        });
        let crossed = self
            .terms()
            .filter(|other| matches!(other, Term::Variable(_) | Term::Polynomial(..)))
            .filter_map(|other| {
                let factors = match term {
                    Term::Interaction(factors) => factors.clone(),
                    Term::Variable(_) | Term::Polynomial(..) => vec![term.clone()],
                    _ => return None,
                };
                let mirrored = Term::Interaction([std::slice::from_ref(other), &factors].concat());
                let is_new =
                    !factors.contains(other) && !self.terms().any(|term| *term == mirrored);
                item(
                    &shown(other),
                    Term::Interaction([factors, vec![other.clone()]].concat()),
                    false,
                )
                .filter(|_| is_new)
            });
        let group = |title: &'static str, items: Vec<Html>| {
            html! {
                if !items.is_empty() {
                    <div role="group" aria-label={title}><div class="menu-heading" aria-hidden="true">{title}</div>{for items}</div>
                }
            }
        };
        html! {
            <>
                {group("Change it to", reshaped.collect())}
                {group("Add its interaction with", crossed.collect())}
                <hr />
                {menu_item("Remove", "", self.changing(move |blocks| drop(blocks[block].terms.remove(at))))}
            </>
        }
    }
}

#[derive(Properties, PartialEq)]
struct ChoicesProps {
    builder: Rc<Builder>,
    block: usize,
    at: usize,
}

/// A component, so that a term's choices are worked out only when its menu opens.
#[component]
fn Choices(props: &ChoicesProps) -> Html {
    props.builder.choices(props.block, props.at)
}

/// A term as readers see it.
fn shown(term: &Term) -> String {
    let joined = |terms: &[Term], sign| terms.iter().map(shown).collect::<Vec<_>>().join(sign);
    match term {
        Term::Variable(expr) => expr.pretty(),
        Term::Interaction(factors) => joined(factors, " × "),
        Term::Others => "all other columns".into(),
        Term::Constant(is_present) => if *is_present { "constant" } else { "no constant" }.into(),
        other => other.to_string(),
    }
}
