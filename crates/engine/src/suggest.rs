//! A sensible first form of a command for the data at hand, so that a result appears at once.

use residua_data::{Column, Table};
use residua_report::Expr;

use crate::catalogue;
use crate::language::{Accepts, Block, Command, Kind, Role, Spec, Term, Value};
use crate::selection::matrix_input::is_matrix;

/// Rows looked at to judge a column.
const GLANCE: usize = 2000;
const MOST_GROUPS: usize = 12;
const MOST_COLUMNS: usize = 5;

/// The analysis that a newly opened table gets: a line if it has two columns of numbers.
pub fn first_analysis(table: &Table) -> Option<Command> {
    let fit = if is_matrix(table) { "MODEL" } else { "REGRESS" };
    let is_number = |column: &Column| column.kind == residua_data::Kind::Number;
    let summary = if table.columns().iter().any(is_number) { "DESCRIBE" } else { "TALLY" };
    let candidates = [fit, summary].into_iter().filter_map(catalogue::find);
    candidates
        .map(|spec| command(spec, table, None))
        .find(|command| command.check_complete().is_ok())
}

/// `spec` with columns in its required slots, as far as they can be guessed. The variables of
/// `current`, the analysis in view, come first.
pub fn command(spec: &'static Spec, table: &Table, current: Option<&Command>) -> Command {
    let mut command = Command::new(spec);
    if spec.role == Role::Data {
        return command;
    }
    let mut unused = ranked(table, current);
    for slot in spec.slots.iter().filter(|slot| slot.required) {
        let mut take = |accepts: Accepts, most: usize| {
            let chosen: Vec<&Column> =
                unused.iter().copied().filter(|c| suits(c, accepts)).take(most).collect();
            unused.retain(|column| chosen.iter().all(|other| other.name != column.name));
            chosen.into_iter().map(|column| column.name.clone()).collect::<Vec<_>>()
        };
        let is_paired = spec.slots.iter().any(|slot| slot.leads.first() == Some(&"WITH"));
        let value = match slot.kind {
            Kind::Column(accepts) => take(accepts, 1).pop().map(Value::Name),
            Kind::Response(accepts) => {
                take(accepts, 1).pop().map(|name| Value::Expr(Expr::Name(name)))
            }
            Kind::Columns(accepts) => {
                Some(Value::names(take(accepts, if is_paired { 1 } else { MOST_COLUMNS })))
            }
            Kind::Terms | Kind::Blocks => {
                let most = if ["STEPWISE", "SUBSETS"].contains(&spec.keyword) { 12 } else { 2 };
                let terms = take(Accepts::Numeric, most).into_iter().map(Term::column);
                Some(Value::Blocks(vec![Block::entering(terms.collect())]))
            }
            // A line is the one formula that always fits, and the easiest to edit into another.
            Kind::Expression if spec.role == Role::Model => {
                take(Accepts::Numeric, 1).pop().and_then(|x| {
                    Value::parse(slot, &format!("b0 + b1 * {}", residua_report::quote_name(&x)))
                        .ok()
                })
            }
            _ => None,
        };
        command.put(slot, value);
    }
    command
}

/// The columns, likeliest response first and likeliest predictors next.
fn ranked<'a>(table: &'a Table, current: Option<&Command>) -> Vec<&'a Column> {
    let (mut measured, others): (Vec<&Column>, Vec<&Column>) =
        table.columns().iter().partition(|column| {
            suits(column, Accepts::Numeric)
                && (distinct(column) > 2 || column.name.eq_ignore_ascii_case("y"))
        });
    if measured.iter().filter(|column| !is_row_number(column)).count() >= 2 {
        measured.sort_by_key(|column| is_row_number(column));
    }
    // A narrow table is usually written cause first, x then y; a wide one tends to lead with its outcome.
    let is_outcome = |column: &&Column| !column.kind.is_temporal() && !is_row_number(column);
    let named_y = measured.iter().position(|column| column.name.eq_ignore_ascii_case("y"));
    let mut outcomes = (0..measured.len()).filter(|&index| is_outcome(&measured[index]));
    let guess = if measured.len() > MOST_COLUMNS { outcomes.next() } else { outcomes.next_back() };
    if let Some(response) = named_y.or(guess) {
        measured[..=response].rotate_right(1);
    }
    measured.extend(others);
    let in_view: Vec<&str> = current.map_or_default(variables);
    measured.sort_by_key(|column| {
        in_view.iter().position(|name| *name == column.name).unwrap_or(usize::MAX)
    });
    measured
}

/// The plain columns in a command's slots.
fn variables(command: &Command) -> Vec<&str> {
    let mut names = Vec::new();
    for value in command.spec().slots.iter().filter_map(|slot| command.given(slot.key)) {
        match value {
            Value::Name(name) => names.push(name.as_str()),
            Value::Names(ranges) => names.extend(ranges.iter().map(|range| range.from.as_str())),
            Value::Expr(expr) => names.extend(expr.names()),
            Value::Blocks(blocks) => {
                for term in blocks.iter().flat_map(|block| &block.terms) {
                    if let Term::Variable(expr) | Term::Polynomial(expr, _) = term {
                        names.extend(expr.names());
                    }
                }
            }
            _ => {}
        }
    }
    names
}

fn suits(column: &Column, accepts: Accepts) -> bool {
    match accepts {
        Accepts::Any => true,
        Accepts::Numeric => !column.is_categorical() && distinct(column) > 1,
        Accepts::Groups => (2..=MOST_GROUPS).contains(&distinct(column)),
        Accepts::Binary => distinct(column) == 2,
    }
}

/// How many different values a glance finds, counting no further than past `MOST_GROUPS`.
fn distinct(column: &Column) -> usize {
    let mut seen: Vec<f64> = Vec::new();
    for value in column.values.iter().step_by(column.len() / GLANCE + 1) {
        if !value.is_nan() && !seen.contains(value) && seen.len() <= MOST_GROUPS {
            seen.push(*value);
        }
    }
    seen.len()
}

/// Whether the column counts up by one, as an identifier or a year does.
fn is_row_number(column: &Column) -> bool {
    column.values.array_windows().take(GLANCE).all(|[value, next]| next - value == 1.0)
}
