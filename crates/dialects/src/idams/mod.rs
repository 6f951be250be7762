//! IDAMS setups for the program REGRESSN.

mod filter;
mod parameters;
mod regression;
mod setup;
mod variables;

use residua_engine::Result;

use crate::script::Script;

pub fn translate(mut script: Script<'_>) -> Result<Script<'_>> {
    for lines in setup::executions(&mut script)? {
        regression::execute(&mut script, lines)?;
    }
    Ok(script)
}
