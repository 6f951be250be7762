//! Carries a column's new name through a script, so that its analyses go on working.

use residua_report::Expr;

use crate::commands::summaries::print;
use crate::language::{Block, Command, Kind, NameRange, Role, Tokens, Value};
use crate::linear::plots;
use crate::{Project, Result};

impl Project {
    /// Writes `new` wherever a command names the column `old`.
    pub fn rename_column(&mut self, old: &str, new: &str) -> Result<()> {
        self.steps.iter_mut().try_for_each(|step| rename_in(&mut step.command, old, new))
    }
}

fn rename_in(command: &mut Command, old: &str, new: &str) -> Result<()> {
    let name = |name: &str| if name == old { new } else { name }.to_owned();
    let expr = |expr: &Expr| expr.map_names(&mut |written| Ok(Expr::Name(name(written))));
    let range = |range: &NameRange| NameRange {
        from: name(&range.from),
        to: range.to.as_deref().map(name),
    };
    let is_follow_up = command.spec().role == Role::FollowUp;
    for field in command.spec().fields() {
        let value = match command.given(field.key) {
            Some(Value::Name(written)) => Value::Name(name(written)),
            Some(Value::Names(ranges)) => Value::Names(ranges.iter().map(range).collect()),
            Some(Value::Expr(written)) => Value::Expr(expr(written)?),
            Some(Value::Blocks(blocks)) => Value::Blocks(Block::map_variables(blocks, &expr)?),
            // Elsewhere these name a model's parameters.
            Some(Value::Assignments(pairs)) if is_follow_up => Value::Assignments(
                pairs.iter().map(|(key, value)| (name(key), value.clone())).collect(),
            ),
            Some(Value::Literals(names))
                if field.leads.contains(&"INTO") && matches!(field.kind, Kind::Literals) =>
            {
                Value::Literals(names.iter().map(|written| name(written)).collect())
            }
            Some(Value::Custom(pairs)) if field.key == plots::PLOTS.key => {
                Value::Custom(plots::respell_pairs(&mut Tokens::new(pairs)?, &name)?)
            }
            Some(Value::Custom(text)) if command.spec().keyword == print::SPEC.keyword => {
                let formulas = print::formulas(&mut Tokens::new(text)?)?;
                Value::Custom(print::spell(&formulas.iter().map(expr).collect::<Result<Vec<_>>>()?))
            }
            _ => continue,
        };
        command.put(field, Some(value));
    }
    Ok(())
}
