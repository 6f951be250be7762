//! The menus that copy a table or an equation.

use std::rc::Rc;

use residua_engine::words::{grouped, list};
use residua_report::output::{CLIPBOARD_ROWS, clip_table};
use residua_report::{Equation, Table};
use residua_worker::exports::{ClipTable, SheetFormula};
use yew::prelude::*;

use super::ask;
use super::clipboard::{copy, copy_text};
use crate::report::Origin;
use crate::widgets::{Icon, Menu, menu_item};

const COPY: Icon = Icon("M7.5 7.5h9v9h-9zM12.5 7.5v-4h-9v9h4");

pub fn table_menu(origin: &Origin, table: &Rc<Table>) -> Html {
    let copier = |apa: bool| {
        let (origin, table) = (origin.clone(), table.clone());
        move || copy_table(&origin, &table, apa)
    };
    html! {
        <Menu label={format!("Copy {}", table.title)} icon={COPY} class="icon-button">
            {menu_item("Copy table", "Pastes as a table into Word, Docs or Excel", copier(false))}
            {menu_item("Copy in APA style", "", copier(true))}
        </Menu>
    }
}

fn copy_table(origin: &Origin, table: &Table, apa: bool) {
    let confirmation = match table.long_count {
        Some(rows) if rows > CLIPBOARD_ROWS => format!(
            "The first {} rows are copied. A report exported as CSV has them all.",
            grouped(CLIPBOARD_ROWS)
        ),
        _ => "The table is copied.".into(),
    };
    if table.long_count.is_some_and(|rows| rows > table.rows.len()) {
        let (section, table) = (origin.section.to_string(), table.key.clone());
        ask(&ClipTable { step: origin.step, section, table, apa }, |rows| {
            _ = copy(rows, confirmation)
        });
    } else {
        copy(clip_table(table, apa), confirmation);
    }
}

pub fn equation_menu(equations: &[Equation]) -> Html {
    let choices = |equation: &Equation| {
        let as_text = |write: fn(&Equation) -> String| {
            let equation = equation.clone();
            move || _ = copy_text(write(&equation), "The equation is copied.".into())
        };
        let own = equation.clone();
        html! {
            <div role="group" aria-label={(equations.len() > 1).then(|| equation.left.pretty())}>
                if equations.len() > 1 { <div class="menu-heading as-written">{equation.left.pretty()}{" = …"}</div> }
                {menu_item("Copy as text", "", as_text(Equation::pretty))}
                {menu_item("Copy as LaTeX", "", as_text(Equation::latex))}
                {menu_item("Copy as spreadsheet formula", "At full precision", move || copy_formula(&own))}
            </div>
        }
    };
    html! {
        if !equations.is_empty() {
            <Menu label="Copy the equation" icon={COPY} class="icon-button">{for equations.iter().map(choices)}</Menu>
        }
    }
}

fn copy_formula(equation: &Equation) {
    let result = equation.left.pretty();
    ask(&SheetFormula(equation.right.clone()), move |(formula, cells)| {
        let mut confirmation = format!("The formula for {result} is copied.");
        if !cells.is_empty() {
            confirmation +=
                &format!(" It expects {}, as in the exported data.", list(&cells, "and"));
        }
        copy_text(formula, confirmation);
    });
}
