//! A regression command, put together part by part.

use std::fmt::Display;

use residua_engine::Result;
use residua_engine::language::{Block, Method, Term};
use residua_report::{Expr, quote_name};

use crate::script::{Script, extend, list};

#[derive(Clone)]
pub struct Model {
    /// `MODEL`, `STEPWISE` or `SUBSETS`.
    pub keyword: &'static str,
    pub response: String,
    pub blocks: Vec<Block>,
    options: Vec<String>,
    /// Per-case measures, by their names in the case table, and the columns that they go to.
    pub saved: Vec<(String, String)>,
}

pub fn block(method: Method, names: &[String]) -> Block {
    Block { method, terms: names.iter().map(Term::column).collect() }
}

impl Model {
    pub fn new(keyword: &'static str) -> Self {
        Self {
            keyword,
            response: String::new(),
            blocks: Vec::new(),
            options: Vec::new(),
            saved: Vec::new(),
        }
    }

    /// A later value for the same key wins.
    pub fn set(&mut self, key: &str, value: impl Display) {
        self.options.push(format!("{key}={value}"));
    }

    pub fn turn_on(&mut self, keys: &[&str]) {
        keys.iter().for_each(|key| self.set(key, "Y"));
    }

    /// Sets the terms, of which the `forced` ones are in every model.
    pub fn choose_from(
        &mut self,
        forced: &[String],
        others: &[String],
        term: impl Fn(&String) -> Term,
    ) {
        let mut names = Vec::new();
        extend(&mut names, forced.iter().cloned());
        if !names.is_empty() {
            self.set("FO", names.len());
        }
        extend(&mut names, others.iter().cloned());
        self.blocks = vec![Block::entering(names.iter().map(term).collect())];
    }
}

impl Script<'_> {
    /// Adds the model, and moves what it saves into the columns that the script has named.
    pub fn fit(&mut self, mut model: Model) -> Result<()> {
        let prefix = self.unused_name("saved");
        let mut made = vec!["predicted".to_owned(), "residual".to_owned()];
        extend(&mut made, model.saved.iter().map(|(measure, _)| measure.clone()));
        if !model.saved.is_empty() {
            model.turn_on(&["SR"]);
            model.set("AS", &prefix);
            let mut kept = Vec::new();
            let codes =
                made[2..].iter().filter(|measure| !["lower", "upper"].contains(&measure.as_str()));
            extend(&mut kept, codes.map(|measure| keep_code(measure).to_owned()));
            if !kept.is_empty() {
                model.set("KEEP", kept.join(", "));
            }
        }
        let blocks: Vec<String> = model.blocks.iter().map(Block::to_string).collect();
        let (response, options) = (quote_name(&model.response), model.options.join(" "));
        self.emit(format!("{} {response} ~ {} {options}", model.keyword, blocks.join(" THEN ")))?;
        if model.saved.is_empty() {
            return Ok(());
        }
        let column = |measure: &String| format!("{prefix}_{measure}");
        for (measure, name) in &model.saved {
            self.compute(name, &Expr::Name(column(measure)))?;
        }
        self.emit(format!("DROP {}", list(&made.iter().map(column).collect::<Vec<_>>())))
    }
}

/// `dfbeta_x` and `dfbetas_x` are asked for without the coefficient's name.
fn keep_code(measure: &str) -> &str {
    measure
        .split_once('_')
        .map(|(first, _)| first)
        .filter(|first| first.starts_with("dfbeta"))
        .unwrap_or(measure)
}
