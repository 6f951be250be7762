//! Arithmetic and conditions as SPSS and Minitab write them.

use residua_engine::Result;
use residua_engine::language::{MAX_DEPTH, MAX_NESTING};
use residua_report::{Expr, Operator};

use crate::words::{Kind, Word, Words};

/// Some functions repeat an argument, which could otherwise double the size at each bracket.
const MAX_CALL_BYTES: usize = 20_000;

const OPERATORS: [(Operator, &[&str]); 13] = [
    (Operator::Or, &["OR", "|"]),
    (Operator::And, &["AND", "&"]),
    (Operator::Equal, &["=", "EQ"]),
    (Operator::NotEqual, &["<>", "NE"]),
    (Operator::Less, &["<", "LT"]),
    (Operator::LessOrEqual, &["<=", "LE"]),
    (Operator::Greater, &[">", "GT"]),
    (Operator::GreaterOrEqual, &[">=", "GE"]),
    (Operator::Add, &["+"]),
    (Operator::Subtract, &["-"]),
    (Operator::Multiply, &["*"]),
    (Operator::Divide, &["/"]),
    (Operator::Power, &["**"]),
];

/// What differs between the packages.
pub trait Grammar: Sized {
    /// The operand that begins with `word`, a name or quoted text that has just been read.
    fn operand(&mut self, word: Word, reader: &mut Reader<'_>) -> Result<Expr>;

    fn binary(&self, left: Expr, operator: Operator, right: Expr) -> Expr {
        left.binary(operator, right)
    }

    fn formula(&mut self, words: &mut Words) -> Result<Expr> {
        Reader { words, nesting: 0, operations: 0 }.expression(self)
    }
}

pub struct Reader<'a> {
    pub words: &'a mut Words,
    nesting: usize,
    operations: usize,
}

impl Reader<'_> {
    pub fn expression(&mut self, grammar: &mut impl Grammar) -> Result<Expr> {
        self.nested(grammar, 0)
    }

    fn nested(&mut self, grammar: &mut impl Grammar, least: u8) -> Result<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(self
                .words
                .error(format!("Brackets may be nested {MAX_NESTING} deep at most.")));
        }
        self.nesting += 1;
        let expr = self.climb(grammar, least);
        self.nesting -= 1;
        expr
    }

    /// Every operator groups from the left, even the power.
    fn climb(&mut self, grammar: &mut impl Grammar, least: u8) -> Result<Expr> {
        let mut left = self.prefixed(grammar)?;
        while let Some(operator) = self.operator().filter(|found| found.precedence() >= least) {
            self.words.skip(1);
            self.operations += 1;
            if self.operations > MAX_DEPTH {
                return Err(self
                    .words
                    .error(format!("A formula may have {MAX_DEPTH} operations at most.")));
            }
            let right = self.climb(grammar, operator.precedence() + 1)?;
            // Blank text and '*' are how the packages write a missing value.
            left = match (operator, right == missing()) {
                (Operator::Equal, true) => Expr::call("missing", left),
                (Operator::NotEqual, true) => present(left),
                _ => grammar.binary(left, operator, right),
            };
        }
        Ok(left)
    }

    fn operator(&self) -> Option<Operator> {
        let is_next = |spellings: &[&str]| spellings.iter().any(|spelling| self.words.is(spelling));
        OPERATORS.iter().find(|(_, spellings)| is_next(spellings)).map(|(operator, _)| *operator)
    }

    fn prefixed(&mut self, grammar: &mut impl Grammar) -> Result<Expr> {
        const OPERAND: &str = "a name, a number or a bracket";
        if self.words.eat("NOT") || self.words.eat("~") {
            return Ok(not(self.nested(grammar, Expr::NOT)?));
        } else if self.words.eat("-") {
            return Ok(match self.nested(grammar, Expr::NEGATE)? {
                Expr::Number(value) => Expr::Number(-value),
                other => Expr::Negate(Box::new(other)),
            });
        } else if self.words.eat("+") {
            return self.nested(grammar, Expr::NEGATE);
        } else if self.words.eat("(") {
            let inner = self.expression(grammar)?;
            return self.words.expect(")").map(|()| inner);
        }
        match self.words.peek().map(|word| word.kind) {
            Some(Kind::Number(_)) => self.words.number().map(Expr::Number),
            Some(Kind::Symbol) => Err(self.words.expected(OPERAND)),
            _ => {
                let word = self.words.take(OPERAND)?;
                let operand = grammar.operand(word, self)?;
                match operand.to_string().len() > MAX_CALL_BYTES {
                    true => Err(self.words.error("This formula is too long. Compute it in parts.")),
                    false => Ok(operand),
                }
            }
        }
    }
}

pub fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Call(function.into(), arguments.into_iter().collect())
}

pub fn missing() -> Expr {
    call("missing", [])
}

pub fn not(condition: Expr) -> Expr {
    Expr::Not(Box::new(condition))
}

pub fn present(value: Expr) -> Expr {
    not(Expr::call("missing", value))
}

pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|left, right| left.binary(Operator::And, right))
}

/// False if there are no conditions.
pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    let joined = conditions.into_iter().reduce(|left, right| left.binary(Operator::Or, right));
    joined.unwrap_or(Expr::Number(0.0))
}

pub fn between(value: &Expr, low: Expr, high: Expr) -> Expr {
    let above = value.clone().binary(Operator::GreaterOrEqual, low);
    above.binary(Operator::And, value.clone().binary(Operator::LessOrEqual, high))
}

/// A statistic across each row. With a single argument, Residua's would be down the column.
pub fn across(function: &str, mut arguments: Vec<Expr>) -> Expr {
    arguments.extend((arguments.len() == 1).then(missing));
    call(function, arguments)
}
