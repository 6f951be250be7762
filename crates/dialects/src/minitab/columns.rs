//! The worksheet: columns `C1`, `C2`, … and constants `K1`, `K2`, …, by number or by name.

use residua_engine::Result;
use residua_report::{Expr, quote_name};

use super::Minitab;
use crate::script::{MAX_COMMANDS, Script};
use crate::words::{Kind, Word, Words, numbered};

/// Words that handouts put between a command's arguments, which Minitab lets them.
const FILLERS: [&str; 30] = [
    "a",
    "against",
    "and",
    "by",
    "column",
    "columns",
    "constant",
    "data",
    "degrees",
    "df",
    "for",
    "freedom",
    "from",
    "in",
    "into",
    "is",
    "of",
    "on",
    "predictor",
    "predictors",
    "put",
    "store",
    "the",
    "to",
    "using",
    "values",
    "variables",
    "versus",
    "vs",
    "with",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Column(usize),
    Constant(usize),
}

impl Place {
    fn plain_name(self) -> String {
        match self {
            Self::Column(number) => format!("C{number}"),
            Self::Constant(number) => format!("K{number}"),
        }
    }
}

/// One argument of a command.
#[derive(Clone)]
pub struct Argument {
    pub value: Value,
    pub word: Word,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Place(Place),
    Number(f64),
}

impl<'a> Minitab<'a> {
    /// A column named like `C7` has that number. The others are numbered by their place in the
    /// table, up to the last one that was loaded.
    pub(super) fn new(script: Script<'a>) -> Self {
        let table = script.data.table.columns();
        let loaded =
            table.iter().rposition(|column| column.source.is_some()).map_or(0, |last| last + 1);
        let named = table
            .iter()
            .filter_map(|column| Some((numbered(&column.name, 'C')?, column.name.clone())));
        let placed =
            table[..loaded].iter().zip(1..).map(|(column, number)| (number, column.name.clone()));
        let mut columns: Vec<(usize, String)> = named.chain(placed).collect();
        // Columns added since then are reached by name only: their places say nothing of the
        // numbers that an earlier script gave them.
        columns.extend(
            table
                .iter()
                .zip(usize::MAX / 2..)
                .map(|(column, number)| (number, column.name.clone())),
        );
        let constants =
            script.data.standing.constants.iter().map(|(name, _)| name.to_uppercase()).collect();
        Self { script, columns, constants, reserved: Vec::new() }
    }

    /// The column or constant that a word stands for, whether or not it has values yet.
    pub(super) fn place(&self, word: &Word) -> Option<Place> {
        if let Some(place) =
            word.numbered('C').map(Place::Column).or(word.numbered('K').map(Place::Constant))
        {
            return Some(place);
        }
        let reserved =
            self.reserved.iter().find(|(_, name)| name.to_lowercase() == word.text.to_lowercase());
        reserved.map(|(place, _)| *place).or_else(|| {
            let name = self.script.existing(word).ok()?;
            let is_own = |(number, _): &&(usize, String)| self.filled(*number) == Some(&name);
            self.columns.iter().find(is_own).map(|(number, _)| Place::Column(*number))
        })
    }

    fn filled(&self, number: usize) -> Option<&String> {
        self.columns.iter().find(|(own, _)| *own == number).map(|(_, name)| name)
    }

    /// Like [`Self::place`]; an unknown name is refused with the nearest one.
    pub(super) fn known(&self, word: &Word) -> Result<Place> {
        self.place(word).ok_or_else(|| {
            self.script.existing(word).err().unwrap_or_else(|| word.error("This is no column."))
        })
    }

    /// The remaining arguments, with ranges such as `C1-C6` filled in.
    pub(super) fn arguments(&self, words: &mut Words) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        while let Some(word) = words.peek().cloned() {
            if let Some(number) = words.optional_number() {
                arguments.push(Argument { value: Value::Number(number), word });
                continue;
            }
            let is_filler = word.kind == Kind::Name
                && FILLERS.iter().any(|filler| words.is(filler))
                && self.place(&word).is_none();
            if is_filler || words.is(",") || words.is("=") {
                words.skip(1);
            } else if word.kind == Kind::Symbol {
                break;
            } else {
                let places = self.range(words)?;
                arguments.extend(
                    places
                        .into_iter()
                        .map(|place| Argument { value: Value::Place(place), word: word.clone() }),
                );
            }
        }
        Ok(arguments)
    }

    fn range(&self, words: &mut Words) -> Result<Vec<Place>> {
        let first = self.known(&words.take("a column")?)?;
        if !words.is("-") || words.ahead(1).is_some_and(|word| matches!(word.kind, Kind::Number(_)))
        {
            return Ok(vec![first]);
        }
        words.skip(1);
        let is_sound = |from: usize, to: usize| from <= to && to - from < MAX_COMMANDS;
        match (first, self.known(&words.take("the last column of the range")?)?) {
            (Place::Column(from), Place::Column(to)) if is_sound(from, to) => Ok((from..=to).map(Place::Column).collect()),
            (Place::Constant(from), Place::Constant(to)) if is_sound(from, to) => Ok((from..=to).map(Place::Constant).collect()),
            _ => Err(words.error(format!("A range runs upwards, over {MAX_COMMANDS} columns or constants at most, as C1-C6 does."))),
        }
    }

    /// The name in the table of a column or a constant that has values.
    pub(super) fn name_of(&self, place: Place, word: &Word) -> Result<String> {
        let plain = place.plain_name();
        match place {
            Place::Column(number) => self.filled(number).cloned().ok_or_else(|| {
                word.error(format!("{plain} is empty: the table has no such column, and nothing has been stored there."))
            }),
            Place::Constant(_) if self.constants.contains(&plain) => Ok(plain),
            Place::Constant(_) => Err(word.error(format!("{plain} has no value. Give it one with LET."))),
        }
    }

    pub(super) fn column(&self, argument: &Argument) -> Result<String> {
        match argument.value {
            Value::Place(place @ Place::Column(_)) => self.name_of(place, &argument.word),
            _ => Err(argument
                .word
                .error(format!("Expected a column here, not {}.", argument.word.text))),
        }
    }

    /// The remaining arguments, which must be one column or more.
    pub(super) fn columns(&self, words: &mut Words) -> Result<Vec<String>> {
        let arguments = self.arguments(words)?;
        if arguments.is_empty() {
            return Err(words.expected("a column"));
        }
        arguments.iter().map(|argument| self.column(argument)).collect()
    }

    pub(super) fn value(&self, argument: &Argument) -> Result<Expr> {
        match argument.value {
            Value::Number(number) => Ok(Expr::Number(number)),
            Value::Place(place) => self.name_of(place, &argument.word).map(Expr::Name),
        }
    }

    /// The name of a column that is about to get values.
    pub(super) fn storage(&mut self, argument: &Argument) -> Result<String> {
        let Value::Place(place @ Place::Column(number)) = argument.value else {
            return self.column(argument);
        };
        if let Some(name) = self.filled(number) {
            return Ok(name.clone());
        }
        let reserved = self.reserved.iter().position(|(own, _)| *own == place);
        let name = reserved.map_or(place.plain_name(), |index| self.reserved.remove(index).1);
        self.columns.push((number, name.clone()));
        Ok(name)
    }

    /// Gives a column or a constant the value of a formula.
    pub(super) fn store(&mut self, target: &Argument, value: &Expr) -> Result<()> {
        if let Value::Place(place @ Place::Constant(_)) = target.value {
            self.constants.push(place.plain_name());
            return self.script.emit(format!("LET {} = {value}", place.plain_name()));
        }
        let name = self.storage(target)?;
        self.script.compute(&name, value)
    }

    /// The place that `LET` assigns to. A new name gets a column of its own.
    pub(super) fn target(&mut self, word: Word) -> Argument {
        let place = self.place(&word).unwrap_or_else(|| {
            let taken = self.columns.iter().map(|(number, _)| *number).chain(
                self.reserved.iter().filter_map(|(place, _)| match place {
                    Place::Column(number) => Some(*number),
                    Place::Constant(_) => None,
                }),
            );
            let place = Place::Column(
                taken.filter(|number| *number < usize::MAX / 2).max().unwrap_or(0) + 1,
            );
            self.reserved.push((place, word.text.clone()));
            place
        });
        Argument { value: Value::Place(place), word }
    }

    /// `NAME C1 'age' C2 = 'income'`
    pub(super) fn name(&mut self, words: &mut Words) -> Result<()> {
        loop {
            let place = self.known(&words.take("a column")?)?;
            words.eat("=");
            let word = words.take("a name in quotes")?;
            if self.place(&word).is_some_and(|other| other != place) || word.kind == Kind::Symbol {
                return Err(word.error(format!(
                    "{} cannot be used as a name: it stands for something else.",
                    word.text
                )));
            }
            match self.name_of(place, &word).ok().filter(|_| matches!(place, Place::Column(_))) {
                Some(old) if old == word.text => {}
                Some(old) => {
                    self.script.emit(format!(
                        "RENAME {} TO {}",
                        quote_name(&old),
                        quote_name(&word.text)
                    ))?;
                    let variables =
                        self.script.variables.iter_mut().map(|variable| &mut variable.name);
                    let names = self.columns.iter_mut().map(|(_, name)| name).chain(variables);
                    names.filter(|name| **name == old).for_each(|name| name.clone_from(&word.text));
                }
                None => {
                    self.reserved.retain(|(own, _)| *own != place);
                    self.reserved.push((place, word.text));
                }
            }
            words.eat(",");
            if words.is_done() {
                return Ok(());
            }
        }
    }
}
