//! Parses arithmetic and conditions, by precedence climbing.

use residua_report::{Expr, Operator};

use super::{Token, Tokens};
use crate::Result;

/// Brackets within brackets.
pub const MAX_NESTING: usize = 60;
/// Operations that each wait on the one before, as in a long sum. Both limits protect the stack.
pub const MAX_DEPTH: usize = 500;

const OPERATORS: [Operator; 13] = {
    use Operator::*;
    [
        Or,
        And,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        Power,
    ]
};

/// An expression and the depth of its tree.
type Parsed = (Expr, usize);

impl Tokens<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        Ok(self.climb(0, 0)?.0)
    }

    /// An expression without comparisons, so that `=` can follow it.
    pub fn arithmetic(&mut self) -> Result<Expr> {
        Ok(self.climb(Expr::COMPARISON + 1, 0)?.0)
    }

    /// A name, a call or a bracket, with any power of it.
    pub(super) fn operand(&mut self) -> Result<Expr> {
        Ok(self.climb(Operator::Power.precedence(), 0)?.0)
    }

    pub(super) fn check_nesting(&self, nesting: usize) -> Result<()> {
        if nesting > MAX_NESTING {
            return Err(self.error(format!("Brackets may be nested {MAX_NESTING} deep at most.")));
        }
        Ok(())
    }

    fn climb(&mut self, least: u8, nesting: usize) -> Result<Parsed> {
        self.check_nesting(nesting)?;
        let (mut left, mut depth) = self.prefixed(nesting)?;
        let mut compared = false;
        while let Some(operator) = OPERATORS.into_iter().find(|o| self.is(o.symbol())) {
            let level = operator.precedence();
            if level < least {
                break;
            }
            if level == Expr::COMPARISON && std::mem::replace(&mut compared, true) {
                return Err(self.error("Join two comparisons with and, as in 1 < x and x < 5."));
            }
            self.advance();
            // Powers group from the right.
            let (right, right_depth) = match operator {
                Operator::Power => self.climb(level, nesting + 1)?,
                _ => self.climb(level + 1, nesting)?,
            };
            depth = depth.max(right_depth) + 1;
            if depth > MAX_DEPTH {
                return Err(
                    self.error(format!("An expression may chain {MAX_DEPTH} operations at most."))
                );
            }
            left = left.binary(operator, right);
        }
        Ok((left, depth))
    }

    fn prefixed(&mut self, nesting: usize) -> Result<Parsed> {
        if self.eat("not") {
            let (inner, depth) = self.climb(Expr::NOT, nesting + 1)?;
            Ok((Expr::Not(Box::new(inner)), depth + 1))
        } else if self.eat("-") {
            Ok(match self.climb(Expr::NEGATE, nesting + 1)? {
                (Expr::Number(value), depth) => (Expr::Number(-value), depth),
                (inner, depth) => (Expr::Negate(Box::new(inner)), depth + 1),
            })
        } else if self.eat("+") {
            self.climb(Expr::NEGATE, nesting + 1)
        } else if self.eat("(") {
            let inner = self.climb(0, nesting + 1)?;
            self.expect(")")?;
            Ok(inner)
        } else {
            self.atom(nesting)
        }
    }

    fn atom(&mut self, nesting: usize) -> Result<Parsed> {
        let is_call = self.ahead(1) == Some(&Token::Symbol("("));
        let atom = match self.peek() {
            Some(Token::Word(function)) if is_call => {
                return self.call(function.to_lowercase(), nesting);
            }
            Some(Token::Word(name) | Token::Name(name)) => Expr::name(name),
            Some(Token::Text(text)) => Expr::Text(text.clone()),
            Some(Token::Number(value)) => Expr::Number(*value),
            _ => return Err(self.expected("a name, a number or a bracket")),
        };
        self.advance();
        let is_factor = matches!(self.peek(), Some(Token::Word(_) | Token::Symbol("(")));
        if matches!(atom, Expr::Number(_)) && is_factor && self.is_joined(0) {
            return Err(
                self.error(format!("Put * between {atom} and {} to multiply.", self.source()))
            );
        }
        Ok((atom, 0))
    }

    fn call(&mut self, function: String, nesting: usize) -> Result<Parsed> {
        self.advance();
        self.expect("(")?;
        let (mut arguments, mut depth) = (Vec::new(), 0);
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("a comma or )"));
            }
            let (argument, argument_depth) = self.climb(0, nesting + 1)?;
            arguments.push(argument);
            depth = depth.max(argument_depth);
        }
        let function = if function == "ln" { "log".into() } else { function };
        Ok((Expr::Call(function, arguments), depth + 1))
    }
}
