//! The filter: `INCLUDE V3=5,7-9 AND V4='A'`, or `EXCLUDE` likewise.

use residua_engine::Result;
use residua_engine::language::MAX_DEPTH;
use residua_report::{Expr, Operator};

use super::variables::variable;
use crate::formula::{any, between, call};
use crate::script::Script;
use crate::words::Words;

/// A label may begin with the same word, but does not go on with a comparison.
pub fn is_filter(words: &Words) -> bool {
    let is_variable =
        |word: &crate::words::Word| word.numbered('V').or(word.numbered('R')).is_some();
    words.clone().keyword(&["INCLUDE", "EXCLUDE"]).is_some()
        && (words.ahead(1).is_some_and(is_variable)
            || words.all.iter().any(|word| word.text == "="))
}

/// The condition for a case to be used. `AND` binds tighter than `OR`.
pub fn condition(script: &Script<'_>, words: &mut Words) -> Result<Expr> {
    if words.all.len() > MAX_DEPTH {
        return Err(words.error("This filter is too long."));
    }
    let keeps = words.keyword(&["INCLUDE", "EXCLUDE"]) == Some("INCLUDE");
    let mut alternatives = Vec::new();
    while alternatives.is_empty() || words.eat("OR") {
        let mut both = test(script, words)?;
        while words.eat("AND") {
            both = both.binary(Operator::And, test(script, words)?);
        }
        alternatives.push(both);
    }
    words.end()?;
    // A case with a missing value matches nothing, so EXCLUDE keeps it.
    Ok(if keeps {
        any(alternatives)
    } else {
        call("when", [any(alternatives), Expr::Number(0.0), Expr::Number(1.0)])
    })
}

fn test(script: &Script<'_>, words: &mut Words) -> Result<Expr> {
    let value = Expr::Name(variable(script, words)?);
    words.expect("=")?;
    let mut tests = Vec::new();
    while tests.is_empty() || words.eat(",") {
        let compare = |operator, limit| value.clone().binary(operator, limit);
        tests.push(if let Some(text) = words.quoted() {
            compare(Operator::Equal, Expr::Text(text))
        } else if words.eat("<") {
            compare(Operator::Less, Expr::Number(words.number()?))
        } else if words.eat(">") {
            compare(Operator::Greater, Expr::Number(words.number()?))
        } else {
            let first = words.number()?;
            match words.eat("-").then(|| words.number()).transpose()? {
                Some(last) if last < first => {
                    return Err(words.error(format!("The range {first}-{last} runs backwards.")));
                }
                Some(last) => between(&value, Expr::Number(first), Expr::Number(last)),
                None => compare(Operator::Equal, Expr::Number(first)),
            }
        });
    }
    Ok(any(tests))
}
