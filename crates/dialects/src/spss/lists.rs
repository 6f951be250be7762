//! Lists of variables, with `TO` and `ALL`.

use residua_engine::Result;

use super::Spss;
use crate::script::{MAX_COMMANDS, extend};
use crate::words::{Kind, Word, Words};

impl Words {
    /// Whether the next word continues a list of variables.
    pub(super) fn at_variable(&self) -> bool {
        self.peek().is_some_and(|word| word.kind == Kind::Name)
            && !self.is_ahead(1, "=")
            && !["WITH", "BY", "INTO"].iter().any(|word| self.is(word))
    }

    /// Reads `VARIABLES=`, which most procedures let you leave out.
    pub(super) fn variables_lead(&mut self) {
        self.eat("/");
        if self.is_ahead(1, "=") && self.keyword(&["VARIABLES"]).is_some() || self.eat("VARIABLES")
        {
            self.eat("=");
        }
    }
}

impl Spss<'_> {
    /// Variables that exist, each once.
    pub(super) fn variables(&self, words: &mut Words) -> Result<Vec<String>> {
        self.variables_among(words, &[])
    }

    /// Like [`Self::variables`], but `TO` and `ALL` follow `order` if it has the names.
    pub(super) fn variables_among(
        &self,
        words: &mut Words,
        order: &[String],
    ) -> Result<Vec<String>> {
        let mut names = Vec::new();
        while names.is_empty() || words.at_variable() {
            extend(&mut names, self.item(words, order)?);
            words.eat(",");
        }
        Ok(names)
    }

    /// One variable, one range or `ALL`.
    pub(super) fn item(&self, words: &mut Words, order: &[String]) -> Result<Vec<String>> {
        let in_file = || {
            self.script.variables.iter().map(|variable| variable.name.clone()).collect::<Vec<_>>()
        };
        if !self.script.variables.is_empty() && words.eat("ALL") {
            return Ok(if order.is_empty() { in_file() } else { order.to_vec() });
        }
        let first = self.script.existing(&words.name("a variable")?)?;
        if !words.eat("TO") {
            return Ok(vec![first]);
        }
        let last = self.script.existing(&words.name("a variable")?)?;
        let order = if order.contains(&first) && order.contains(&last) {
            order.to_vec()
        } else {
            in_file()
        };
        let [from, to] =
            [&first, &last].map(|end| order.iter().position(|name| name == end).unwrap_or(0));
        match order.get(from..=to).filter(|range| !range.is_empty()) {
            Some(range) => Ok(range.to_vec()),
            None => Err(words
                .error(format!("{first} TO {last} runs backwards: {last} comes before {first}."))),
        }
    }

    /// One name or range that need not exist yet: `d1 TO d4` counts up.
    pub(super) fn new_item(&self, words: &mut Words) -> Result<Vec<String>> {
        let exists =
            |count| words.ahead(count).is_some_and(|word| self.script.existing(word).is_ok());
        if words.is("ALL") || exists(0) && (!words.is_ahead(1, "TO") || exists(2)) {
            return self.item(words, &[]);
        }
        let first = words.name("a variable")?;
        if words.eat("TO") {
            counted(&first, &words.name("a variable")?)
        } else {
            Ok(vec![first.text])
        }
    }

    pub(super) fn new_variables(&self, words: &mut Words) -> Result<Vec<String>> {
        let mut names = Vec::new();
        while names.is_empty() || words.at_variable() {
            names.extend(self.new_item(words)?);
            words.eat(",");
        }
        Ok(names)
    }
}

fn counted(first: &Word, last: &Word) -> Result<Vec<String>> {
    let [(stem, from), (other, to)] = [first, last].map(|word| {
        word.text.split_at(word.text.trim_end_matches(|c: char| c.is_ascii_digit()).len())
    });
    match (from.parse::<usize>(), to.parse::<usize>()) {
        (Ok(start), Ok(end)) if stem.eq_ignore_ascii_case(other) && start <= end && end - start < MAX_COMMANDS => {
            Ok((start..=end).map(|number| format!("{stem}{number:0width$}", width = from.len())).collect())
        }
        _ => Err(last.error(format!(
            "{} TO {} is not a range of existing variables, nor of up to {MAX_COMMANDS} new ones such as d1 TO d5.",
            first.text, last.text
        ))),
    }
}
