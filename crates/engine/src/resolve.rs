//! Turns a typed command into the form that a project keeps: real column names, one fit a step.

use residua_report::Expr;

use crate::language::{Block, Command, Kind, Role, Value};
use crate::{Dataset, Error, Result};

/// More than this many analyses from one command is surely a slip.
const MAX_PAIRS: usize = 2500;

/// The command with `V3`, ranges and other spellings replaced by the columns' own names. A model
/// of a list with a list gives one command for each pair.
pub fn spell_out(command: &Command, data: &Dataset) -> Result<Vec<Command>> {
    let mut spelt = command.clone();
    // A name that is no column is left for the command to refuse, or to take as a parameter.
    let rename = |expr: &Expr| data.with_own_names(expr);
    for field in command.spec().fields() {
        let value = match (field.kind, command.given(field.key)) {
            (Kind::Column(_) | Kind::ColumnOrNumber, Some(Value::Name(name))) => {
                Value::Name(data.own_name(name).into())
            }
            (Kind::Columns(_), Some(Value::Names(names))) => {
                Value::names(data.columns(names)?.into_iter().map(|column| &column.name))
            }
            (Kind::Response(_), Some(Value::Expr(expr))) => Value::Expr(rename(expr)?),
            (_, Some(Value::Blocks(blocks))) => {
                Value::Blocks(Block::map_variables(blocks, &rename)?)
            }
            _ => continue,
        };
        spelt.put(field, Some(value));
    }
    pairs(spelt)
}

fn pairs(command: Command) -> Result<Vec<Command>> {
    let [y_slot, x_slot, ..] = command.spec().slots else { return Ok(vec![command]) };
    let (ys, xs) = (command.names(y_slot), command.names(x_slot));
    let count = ys.len() * xs.len();
    if command.spec().role != Role::Model || count <= 1 {
        return Ok(vec![command]);
    }
    if count > MAX_PAIRS {
        return Err(Error::new(format!(
            "These lists make {count} analyses; the limit is {MAX_PAIRS}."
        )));
    }
    let each = ys.iter().flat_map(|y| xs.iter().filter(move |x| *x != y).map(move |x| (y, x)));
    let one = |name: &crate::language::NameRange| Value::Names(vec![name.clone()]);
    Ok(each.map(|(y, x)| command.clone().with(y_slot, one(y)).with(x_slot, one(x))).collect())
}
