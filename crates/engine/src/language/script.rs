//! Reads lines of commands, each by its declaration.

use std::ops::Range;

use residua_report::Expr;

use super::{Command, Field, Kind, Spec, Token, Tokens, Value};
use crate::{Error, Result, catalogue};

const OPTIONS: &str = "OPTIONS";

/// A command and its place in a script, with any `OPTIONS` lines that follow it.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub command: Command,
    pub span: Range<usize>,
}

impl Statement {
    /// Points an error from running this command at the word of `script` that it is about.
    pub fn locate(&self, error: Error, script: &str) -> Error {
        let find = |word: &String| {
            let mut tokens = Tokens::within(script, self.span.clone()).ok()?;
            tokens.advance();
            tokens.find(word)
        };
        let span = error.word.as_ref().and_then(find).unwrap_or(self.span.clone());
        error.at(span)
    }
}

/// Parses one command a line. An `OPTIONS` line adds to the command before it.
pub fn parse_script(script: &str) -> Result<Vec<Statement>> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut start = 0;
    for line in script.split(['\n', '\r']) {
        let mut tokens = Tokens::within(script, start..start + line.len())?;
        let span = tokens.span().start..start + line.trim_end().len();
        start += line.len() + 1;
        if tokens.is(OPTIONS) {
            let last = statements
                .last_mut()
                .ok_or_else(|| tokens.error("OPTIONS must follow a command."))?;
            tokens.options(&mut last.command)?;
            last.span.end = span.end;
        } else if tokens.peek().is_some() {
            statements.push(Statement { command: tokens.command()?, span });
        }
    }
    Ok(statements)
}

impl Tokens<'_> {
    pub(super) fn command(&mut self) -> Result<Command> {
        let spec = self.keyword()?;
        let mut command = Command::new(spec);
        let mut slots = spec.slots;
        if let [first, second, rest @ ..] = slots
            && second.leads.contains(&"WITH")
            && second.required
            && !self.holds_any(second.leads)
        {
            self.slots_without_lead(&mut command, first, second)?;
            slots = rest;
        }
        for slot in slots.iter().filter(|slot| slot.leads.is_empty() || slot.required) {
            self.optional_slots(&mut command, slots)?;
            self.slot(&mut command, slot)?;
        }
        self.optional_slots(&mut command, slots)?;
        if spec.needs_options_word() && self.peek().is_some() && !self.is(OPTIONS) {
            let is_option = spec.option_fields().any(|field| self.is(field.key));
            return Err(if is_option {
                self.error(format!("Put the word OPTIONS before {}.", self.source()))
            } else {
                self.expected("an operator or the end of the command")
            });
        }
        self.options(&mut command)?;
        Ok(command)
    }

    fn keyword(&mut self) -> Result<&'static Spec> {
        if !matches!(self.peek(), Some(Token::Word(_))) {
            return Err(self.expected("a command, such as REGRESS"));
        }
        let keywords = catalogue::SPECS.iter().map(|spec| spec.keyword);
        let spec = catalogue::find(self.source())
            .ok_or_else(|| Error::unknown("command", self.source(), keywords).at(self.span()))?;
        self.advance();
        Ok(spec)
    }

    /// Slots with a lead of their own may come in any order.
    fn optional_slots(&mut self, command: &mut Command, slots: &[Field]) -> Result<()> {
        let is_next = |tokens: &Self, slot: &Field| {
            !slot.required && slot.leads.iter().any(|lead| tokens.is(lead))
        };
        while let Some(slot) = slots.iter().find(|slot| is_next(self, slot)) {
            if command.has(slot) {
                return Err(self.error(format!("{} is given twice.", self.source())));
            }
            self.slot(command, slot)?;
        }
        Ok(())
    }

    fn slot(&mut self, command: &mut Command, slot: &Field) -> Result<()> {
        if let Some(lead) =
            slot.leads.first().filter(|_| !slot.leads.iter().any(|lead| self.eat(lead)))
        {
            return if self.peek().is_none() { Ok(()) } else { Err(self.expected(lead)) };
        }
        self.slot_value(command, slot)
    }

    fn slot_value(&mut self, command: &mut Command, slot: &Field) -> Result<()> {
        let spec = command.spec();
        let later = spec.slots.iter().skip_while(|other| other.key != slot.key).skip(1);
        let equals_follows = later.clone().any(|other| other.leads.contains(&"="));
        let rules_follow = later
            .clone()
            .any(|other| matches!(other.kind, Kind::Custom(_)) && other.leads.is_empty());
        let others = spec.slots.iter().filter(|other| !other.required).chain(later);
        self.stop_words = others.flat_map(|other| other.leads).chain([&OPTIONS]).copied().collect();
        if rules_follow {
            self.stop_words.push("(");
        }
        self.stops_at_option = !spec.needs_options_word() && !equals_follows;
        if matches!(slot.kind, Kind::Flag) {
            command.put(slot, Some(Value::Flag(true)));
        } else if !self.at_part_end() {
            command.put(slot, Some(self.value(slot)?));
        }
        Ok(())
    }

    /// `REGRESS y x` and `STEPWISE y a b`: the first name is the response, and the rest predict it.
    fn slots_without_lead(
        &mut self,
        command: &mut Command,
        first: &Field,
        second: &Field,
    ) -> Result<()> {
        if self.peek().is_none() {
            return Ok(());
        }
        // In `V1-V4` the range is read again for the predictors, which leave the response out.
        let response = match first.kind {
            Kind::Response(_)
                if self.ahead(1) == Some(&Token::Symbol("(")) && self.is_joined(1) =>
            {
                self.operand()?
            }
            _ if self.at_range() => Expr::Name(self.clone().name()?),
            _ => Expr::Name(self.name()?),
        };
        command.put(first, Some(Value::parse(first, &response.to_string())?));
        self.eat(",");
        let start = self.span();
        self.slot_value(command, second)?;
        if command.names(second).len() > 1 {
            let message = "A list of variables needs WITH, as in y WITH a, b, which fits each on its own. \
                           For one model with several predictors, use MODEL y ~ a + b.";
            return Err(Error::new(message).at(start));
        }
        Ok(())
    }

    fn options(&mut self, command: &mut Command) -> Result<()> {
        let spec = command.spec();
        self.eat(OPTIONS);
        (self.stop_words, self.stops_at_option) = (Vec::new(), true);
        while self.peek().is_some() {
            if spec.options.is_empty() {
                return Err(
                    self.error(format!("{} takes no options, and nothing more.", spec.keyword))
                );
            }
            if !self.at_option() {
                return Err(self.expected("an option such as KEY=value"));
            }
            let field = spec.option_fields().find(|field| self.is(field.key)).ok_or_else(|| {
                let keys = spec.option_fields().map(|field| field.key);
                Error::unknown(&format!("{} option", spec.keyword), self.source(), keys)
                    .at(self.span())
            })?;
            self.advance();
            self.advance();
            command.put(field, Some(self.value(field)?));
            self.eat(",");
        }
        Ok(())
    }
}
