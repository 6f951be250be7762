//! A result table as HTML: rows, a list of labelled values, or a matrix.

use std::rc::Rc;

use residua_report::{Cell, Format, Heading, Layout, Mark, Row, Table};
use yew::prelude::*;

use super::Origin;
use super::long_table::LongTable;
use super::matrix::MatrixView;
use crate::store::use_store;
use crate::{actions, export};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub origin: Origin,
    pub table: Rc<Table>,
    /// False where the section's heading already says the same.
    pub titled: bool,
}

#[component]
pub fn TableView(Props { origin, table, titled }: &Props) -> Html {
    let has_cases = table.rows.iter().any(|row| row.case.is_some());
    let selected = use_store(move |state| state.selected_case.filter(|_| has_cases));
    let content = match &table.layout {
        _ if table.long_count.is_some() => {
            html! { <LongTable origin={origin.clone()} table={table.clone()} /> }
        }
        Layout::Rows => framed(table, rows(origin, table, selected)),
        Layout::Record => record(table),
        Layout::Matrix(layout) => {
            html! { <MatrixView origin={origin.clone()} table={table.clone()} layout={layout.clone()} /> }
        }
    };
    html! {
        <div class={classes!("table", (!titled).then_some("untitled"))} data-table={table.key.clone()}
            data-of-step={origin.step.0.to_string()} data-in-section={origin.section.to_string()}>
            <div class="block-bar">
                if *titled { <h4>{&table.title}</h4> }
                <span class="spacer" />
                {export::table_menu(origin, table)}
            </div>
            {content}
            for footnote in &table.footnotes { <p class="footnote">{footnote}</p> }
        </div>
    }
}

/// A frame that scrolls, by keyboard too, when the table is wider than the page.
pub fn framed(table: &Table, content: Html) -> Html {
    html! { <div class="table-frame" tabindex="0" role="group" aria-label={table.title.clone()}>{content}</div> }
}

/// A column that readers see.
pub struct ShownColumn<'a> {
    pub index: usize,
    pub heading: &'a Heading,
    format: Format,
    /// The most characters from the decimal point onwards in any of its cells.
    longest_tail: usize,
}

impl<'a> ShownColumn<'a> {
    pub fn all(table: &'a Table) -> Vec<Self> {
        let columns = table.headings.iter().zip(table.formats()).enumerate();
        let column = |(index, (heading, format)): (usize, (&'a Heading, Format))| {
            let numbers = table.rows.iter().filter_map(|row| match row.cells.get(index)? {
                Cell::Number(value) => Some(tail(&format.show(*value))),
                _ => None,
            });
            Self { index, heading, format, longest_tail: numbers.max().unwrap_or(0) }
        };
        columns.filter(|(_, (heading, _))| !heading.hidden).map(column).collect()
    }

    pub fn class(&self) -> Option<&'static str> {
        (self.format == Format::Text).then_some("text")
    }

    pub fn help(&self) -> Option<String> {
        Some(self.heading.help.clone()).filter(|help| !help.is_empty())
    }

    /// Numbers are padded with unseen digits, which lines up their decimal points.
    fn cell(&self, row: &Row) -> Html {
        let cell = row.cells.get(self.index).unwrap_or(&Cell::Missing);
        let text = cell.show(self.format);
        let padding = match (cell, tail(&text)) {
            (Cell::Number(_), 0) if self.longest_tail > 0 => {
                format!(".{}", "0".repeat(self.longest_tail - 1))
            }
            (Cell::Number(_), tail) => "0".repeat(self.longest_tail.saturating_sub(tail)),
            _ => String::new(),
        };
        let wrapped =
            matches!(cell, Cell::List(_) | Cell::Text(_)) && text.len() > 40 && row.case.is_none();
        html! {
            <td class={classes!(self.class(), wrapped.then_some("wrapped"))} data-column={self.heading.key.clone()}>
                {text}
                if !padding.is_empty() { <span class="padding" data-digits={padding} /> }
            </td>
        }
    }
}

fn tail(number: &str) -> usize {
    number.chars().skip_while(|letter| *letter != '.').count()
}

pub fn corner(table: &Table) -> Html {
    match table.corner.as_str() {
        "" => html! { <span class="unseen">{"Row"}</span> },
        corner => corner.into(),
    }
}

fn rows(origin: &Origin, table: &Table, selected: Option<usize>) -> Html {
    let columns = ShownColumn::all(table);
    html! {
        <table class="numbers" aria-label={table.title.clone()}>
            <thead><tr>
                <th scope="col">{corner(table)}</th>
                for column in &columns {
                    <th scope="col" class={column.class()} data-heading={column.heading.key.clone()}>{&column.heading.label}</th>
                }
            </tr></thead>
            <tbody>{for table.rows.iter().map(|shown| row(origin, shown, &columns, selected))}</tbody>
        </table>
    }
}

pub fn row(origin: &Origin, row: &Row, columns: &[ShownColumn], selected: Option<usize>) -> Html {
    let is_selected = row.case.is_some() && row.case == selected;
    let click = match (row.action.clone(), row.case) {
        (Some(action), _) => Some(origin.performer(action)),
        (None, Some(case)) => {
            Some(Callback::from(move |_| actions::select_case((!is_selected).then_some(case))))
        }
        (None, None) => None,
    };
    let label = html! { <>{row.shown_label()}{badges(row)}</> };
    let class = classes!(
        mark_classes(row),
        is_selected.then_some("selected"),
        click.is_some().then_some("clickable")
    );
    let is_clickable = click.is_some();
    html! {
        <tr {class} data-row={row.key.clone()} onclick={click}>
            <th scope="row">
                <span>if is_clickable {
                    <button type="button" class={row.action.as_ref().map(|_| "link")}
                        title={row.action.as_ref().map(|action| action.label.clone())}
                        aria-pressed={row.case.map(|_| is_selected.to_string())}>{label}</button>
                } else { {label} }</span>
            </th>
            {for columns.iter().map(|column| column.cell(row))}
        </tr>
    }
}

pub fn mark_classes(row: &Row) -> Classes {
    let class = |mark: &Mark| match mark {
        Mark::Best => "best",
        Mark::Current => "current",
        Mark::Flagged => "flagged",
        Mark::LeftOut => "left-out",
    };
    row.marks.iter().map(class).collect()
}

/// Signs for the marks, so that none is told by colour alone.
pub fn badges(row: &Row) -> Html {
    let badge = |mark: &Mark| {
        let (sign, meaning) = match mark {
            Mark::Best => ("★", "best"),
            Mark::Flagged => ("◆", "flagged"),
            Mark::LeftOut => ("∅", "left out"),
            Mark::Current => return html! { <span class="unseen" role="img" aria-label="shown" /> },
        };
        html! { <span class="mark" role="img" aria-label={meaning} title={meaning} data-sign={sign} /> }
    };
    row.marks.iter().map(badge).collect()
}

fn record(table: &Table) -> Html {
    let Some(row) = table.rows.first() else { return Html::default() };
    let entry = |column: ShownColumn| {
        let text = row.cells.get(column.index)?.show(column.format);
        (!text.is_empty()).then(|| {
            html! {
                <div>
                    <dt>{&column.heading.label}</dt>
                    <dd data-column={column.heading.key.clone()}>{text}</dd>
                </div>
            }
        })
    };
    html! { <dl class="record" tabindex="0" data-row={row.key.clone()}>{for ShownColumn::all(table).into_iter().filter_map(entry)}</dl> }
}
