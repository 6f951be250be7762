//! The `$` commands that divide a setup file, and the lines between them.

use residua_engine::Result;

use crate::Dialect::Idams;
use crate::script::Script;
use crate::words::{self, Kind, Word, Words};

/// The control statements of each `$RUN`. A line that ends in a dash goes on in the next.
pub fn executions(script: &mut Script<'_>) -> Result<Vec<Vec<Words>>> {
    let source = script.source;
    let mut executions: Vec<Vec<Words>> = Vec::new();
    let (mut open, mut in_files): (Vec<Word>, bool) = (Vec::new(), false);
    for line in words::lines(source).chain(std::iter::once(source.len()..source.len())) {
        script.span = line.clone();
        let mut words = Words::new(words::split(source, line, Idams), Idams);
        let is_command =
            words.peek().is_some_and(|word| word.kind == Kind::Name && word.text.starts_with('$'));
        // The manual's own first example leaves the dollar sign off this one.
        if words.is("SETUP") && words.all.len() == 1 && executions.last().is_none_or(Vec::is_empty)
        {
            in_files = false;
        } else if is_command {
            match command(&mut words)? {
                "$RUN" => {
                    executions.push(Vec::new());
                    in_files = false;
                }
                "$FILES" => in_files = true,
                "$SETUP" => in_files = false,
                _ => {}
            }
        } else if in_files && !words.is_done() {
            file(script, &mut words)?;
        } else {
            open.extend(words.all);
            if !words::take_ending(&mut open, '-', source, Idams) && !open.is_empty() {
                if executions.is_empty() {
                    executions.push(Vec::new());
                }
                let last = executions.len() - 1;
                executions[last].push(Words::new(std::mem::take(&mut open), Idams));
            }
        }
    }
    Ok(executions)
}

fn command(words: &mut Words) -> Result<&'static str> {
    let first = words.all[0].clone();
    let advice = match words.keyword(&[
        "$RUN", "$FILES", "$SETUP", "$COMMENT", "$PRINT", "$RECODE", "$DICT", "$DATA", "$MATRIX",
    ]) {
        Some("$RUN") => {
            let program = words.name("REGRESSN")?;
            return match program.text.to_uppercase().as_str() {
                "REGRESSN" => Ok("$RUN"),
                "MERGE" => Err(program.error("MERGE is not supported, nor needed: WRITE=RESI saves predictions and residuals as columns of the table.")),
                _ => Err(program.unsupported("an IDAMS program")),
            };
        }
        Some("$RECODE") => {
            "Make the variables with COMPUTE first; a column named R14 is then known as R14."
        }
        Some("$DICT" | "$DATA" | "$MATRIX") => {
            "IDAMS's own file layouts are not read. Load the data as a table."
        }
        Some(command) => return Ok(command),
        None => return Err(first.unsupported("an IDAMS command")),
    };
    Err(first.error(format!("{} is not supported. {advice}", first.text.to_uppercase())))
}

/// `DATAIN = STUDY.DAT  any comment`
fn file(script: &mut Script<'_>, words: &mut Words) -> Result<()> {
    let role = words.name("a file's role, such as DATAIN")?.text.to_uppercase();
    words.expect("=")?;
    let name = script.source[words.rest()].split_whitespace().next().unwrap_or_default();
    let is_written = |suffix: &str| {
        let named = format!("={suffix}");
        let mut words = script
            .source
            .split(|letter: char| letter.is_whitespace() || letter == ',')
            .map(str::to_uppercase);
        suffix.starts_with("OUT")
            || words.any(|word| word.starts_with("OUTF") && word.ends_with(&named))
    };
    match role.strip_prefix("DATA") {
        Some(suffix) if !is_written(suffix) => script.match_file(name),
        None if role == "FT09" => script.match_file(name),
        None if role.starts_with("DICT") => Ok(()),
        _ => {
            script.remark(format!("{name} is not written: a script never writes files."));
            Ok(())
        }
    }
}
