//! Variables and their codes: `V3`, `(V1,V5-V8)` and `V5(1,5-6)`.

use residua_engine::Result;

use crate::script::{MAX_COMMANDS, Script, extend};
use crate::words::{Word, Words};

/// A column with the very name wins over the column with that number.
fn resolve(script: &Script<'_>, word: &Word) -> Result<String> {
    let count = script.variables.len();
    match (script.existing(word), word.numbered('V')) {
        (Ok(name), _) => Ok(name),
        (_, Some(number)) if (1..=count).contains(&number) => {
            Ok(script.variables[number - 1].name.clone())
        }
        (_, Some(_)) => Err(word.error(format!(
            "There is no {}: the table has {count} columns, and none has that name.",
            word.text
        ))),
        _ if word.numbered('R').is_some() => {
            Err(word
                .error(format!("There is no {0}. Make it first, with COMPUTE {0} = …", word.text)))
        }
        (error, None) => error,
    }
}

pub fn variable(script: &Script<'_>, words: &mut Words) -> Result<String> {
    resolve(script, &words.name("a variable, such as V3")?)
}

/// One variable, or a list in brackets.
pub fn list(script: &Script<'_>, words: &mut Words) -> Result<Vec<String>> {
    let (has_bracket, mut names) = (words.eat("("), Vec::new());
    while names.is_empty() || (has_bracket && !words.eat(")")) {
        let first = words.name("a variable, such as V3")?;
        let range = if words.eat("-") {
            range(&first, words.name("the last variable of the range")?)?
        } else {
            vec![first]
        };
        extend(
            &mut names,
            range.iter().map(|word| resolve(script, word)).collect::<Result<Vec<_>>>()?,
        );
        if has_bracket {
            words.eat(",");
        }
    }
    Ok(names)
}

fn range(first: &Word, last: Word) -> Result<Vec<Word>> {
    let ends = |letter| Some((letter, first.numbered(letter)?, last.numbered(letter)?));
    match ends('V').or(ends('R')) {
        Some((letter, from, to)) if from <= to && to - from < MAX_COMMANDS => {
            let span = first.span.start..last.span.end;
            Ok((from..=to)
                .map(|number| Word {
                    text: format!("{letter}{number}"),
                    span: span.clone(),
                    ..last.clone()
                })
                .collect())
        }
        _ => Err(last.error(format!(
            "A range runs upwards, over {MAX_COMMANDS} variables at most, as V2-V6 does."
        ))),
    }
}

/// A categorical variable, and the codes that get a dummy variable each.
pub struct Dummies {
    pub name: String,
    pub codes: Vec<f64>,
}

/// `V100(5,6,1), V101 (1-6)`
pub fn dummies(script: &Script<'_>, words: &mut Words) -> Result<Vec<Dummies>> {
    const MOST_CODES: usize = 12;
    let mut all = Vec::new();
    while !words.is_done() {
        let (name, mut codes) = (variable(script, words)?, Vec::new());
        words.expect("(")?;
        while codes.is_empty() || !words.eat(")") {
            let first = words.number()?;
            let last = if words.eat("-") { words.number()? } else { first };
            for code in
                (0..=MOST_CODES).map(|step| first + step as f64).take_while(|code| *code <= last)
            {
                codes.extend((!codes.contains(&code)).then_some(code));
            }
            if last < first || codes.len() > MOST_CODES {
                return Err(words.error(format!("A variable may have {MOST_CODES} codes at most, and a range of them runs upwards.")));
            }
            words.eat(",");
        }
        words.eat(",");
        all.push(Dummies { name, codes });
    }
    Ok(all)
}
