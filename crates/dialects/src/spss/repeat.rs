//! `DO REPEAT`: the commands inside are translated once for each value of the stand-ins.

use residua_engine::Result;

use super::Spss;
use crate::Dialect;
use crate::script::MAX_COMMANDS;
use crate::words::{Kind, Word, Words};

/// The kind and the text of each word that takes a stand-in's place.
type Replacement = Vec<(Kind, String)>;

impl Spss<'_> {
    pub(super) fn repeat(
        &mut self,
        words: &mut Words,
        following: &mut impl Iterator<Item = Words>,
    ) -> Result<()> {
        let stand_ins = self.stand_ins(words)?;
        let mut body = Vec::new();
        loop {
            let command = following
                .next()
                .ok_or_else(|| self.script.error("This DO REPEAT has no END REPEAT."))?;
            if command.clone().keyword(&["END REPEAT"]).is_some() {
                break;
            }
            body.push(command);
        }
        for round in 0..stand_ins[0].1.len() {
            for command in &body {
                let replace = |(place, word): (usize, &Word)| {
                    let is_own = |name: &String| {
                        place > 0
                            && word.kind == Kind::Name
                            && name.eq_ignore_ascii_case(&word.text)
                    };
                    let Some((_, values)) = stand_ins.iter().find(|(name, _)| is_own(name)) else {
                        return vec![word.clone()];
                    };
                    values[round]
                        .iter()
                        .cloned()
                        .map(|(kind, text)| Word { kind, text, span: word.span.clone() })
                        .collect()
                };
                let mut words = Words::new(
                    command.all.iter().enumerate().flat_map(replace).collect(),
                    Dialect::Spss,
                );
                let command = self.begin(&mut words)?;
                self.command(command, &mut words)?;
            }
        }
        Ok(())
    }

    fn stand_ins(&self, words: &mut Words) -> Result<Vec<(String, Vec<Replacement>)>> {
        let mut stand_ins: Vec<(String, Vec<Replacement>)> = Vec::new();
        while stand_ins.is_empty() || (words.eat("/") && !words.is_done()) {
            let name = words.name("a stand-in name")?;
            words.expect("=")?;
            let mut values = Vec::new();
            while values.is_empty() || !words.ends_part() {
                values.extend(self.replacements(words)?);
                words.eat(",");
                if values.len() > MAX_COMMANDS {
                    return Err(
                        name.error(format!("A stand-in may have {MAX_COMMANDS} values at most."))
                    );
                }
            }
            if let Some((first, others)) =
                stand_ins.first().filter(|(_, others)| others.len() != values.len())
            {
                return Err(name.error(format!(
                    "The lists of DO REPEAT must be equally long, but {first} has {} and {} has {}.",
                    others.len(),
                    name.text,
                    values.len()
                )));
            }
            stand_ins.push((name.text, values));
        }
        words.end().map(|()| stand_ins)
    }

    fn replacements(&self, words: &mut Words) -> Result<Vec<Replacement>> {
        if let Some(text) = words.quoted() {
            return Ok(vec![vec![(Kind::Quoted('\''), text)]]);
        }
        let Some(first) = words.optional_number() else {
            return Ok(self
                .new_item(words)?
                .into_iter()
                .map(|name| vec![(Kind::Name, name)])
                .collect());
        };
        let last = if words.eat("TO") { words.number()? } else { first };
        if (last - first).fract() != 0.0 {
            return Err(words.error("TO counts in whole numbers."));
        }
        let steps = ((last - first).abs() as usize).min(MAX_COMMANDS);
        let spell = |value: f64| {
            let sign = (value < 0.0).then(|| (Kind::Symbol, "-".to_owned()));
            sign.into_iter()
                .chain([(Kind::Number(value.abs()), residua_report::exact(value.abs()))])
                .collect()
        };
        Ok((0..=steps).map(|step| spell(first + (step as f64).copysign(last - first))).collect())
    }
}
