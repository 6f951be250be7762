//! What a statistic means, and its formula with the report's own numbers in it.
//!
//! No analysis says which formula it used. Each candidate is worked out from the report's cells and
//! shown only if it gives the very value being explained, so one that weights, a missing constant or
//! other standard errors make untrue is left out.

mod formulas;

use residua_core::distributions::{chi_square_upper, f_upper, t_two_sided};
use residua_core::formula::Function;
use residua_report::{Expr, Heading, Operator, Row, Statistic, Table, significant};
use serde::{Deserialize, Serialize};

use crate::Output;
use crate::design::INTERCEPT;
use crate::language::Tokens;
use formulas::{FORMULAS, Rows, SYMBOLS, Symbol};

/// The digits of the numbers put into a formula.
const DIGITS: usize = 5;
/// Rounding error stays below this share of a value, and a different formula does not.
const AGREEMENT: f64 = 1e-9;

/// A place in a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    Headline(Statistic),
    /// A cell, or without a row its heading.
    Cell {
        section: String,
        table: String,
        row: Option<String>,
        column: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub title: String,
    pub meaning: String,
    pub working: Option<Working>,
}

/// name = formula = numbers = result
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub name: String,
    pub formula: String,
    pub numbers: String,
    pub result: String,
    /// Each symbol that needs it, with its meaning.
    pub legend: Vec<(String, String)>,
}

/// `None` where there is nothing to say.
pub fn explain(output: &Output, spot: &Spot) -> Option<Explanation> {
    let explanation = match spot {
        Spot::Headline(statistic) => Explanation {
            title: statistic.label.clone(),
            meaning: statistic.help.clone(),
            working: headline_working(output, statistic),
        },
        Spot::Cell { section, table, row, column } => {
            let table = output.table(section, table)?;
            let heading = table.headings.iter().find(|heading| heading.key == *column)?;
            let row = row.as_ref().and_then(|key| find_row(&table, key));
            let (mut title, mut meaning) = (heading.label.clone(), heading.help.clone());
            if let Some(row) = row.as_ref().filter(|_| !table.corner.is_empty()) {
                let case = if row.case.is_some() && row.label.is_none() { "case " } else { "" };
                title += &format!(": {case}{}", row.shown_label());
                if row.key == INTERCEPT && column == "estimate" {
                    meaning = "The value of the equation where every other term is zero.".into();
                }
            }
            let working =
                row.and_then(|row| Scope { output, table: &table, row: &row }.work(heading));
            Explanation { title, meaning, working }
        }
    };
    (!explanation.meaning.is_empty() || explanation.working.is_some()).then_some(explanation)
}

/// A headline repeats a cell of the fit, perhaps under a shorter label.
fn headline_working(output: &Output, statistic: &Statistic) -> Option<Working> {
    let table = output.table("fit", "fit")?;
    let row = table.rows.first()?;
    let (heading, _) = table.headings.iter().zip(&row.cells).find(|(heading, cell)| {
        heading.help == statistic.help && cell.show(heading.format) == statistic.value
    })?;
    Scope { output, table: &table, row }.work(&heading.clone().labelled(&statistic.label))
}

fn find_row(table: &Table, key: &str) -> Option<Row> {
    table.rows.iter().find(|row| row.key == key).cloned().or_else(|| {
        let (source, case) = (table.source()?, key.parse::<usize>().ok()?.checked_sub(1)?);
        Some(source.row(source.index_of_case(case)?)).filter(|row| row.key == key)
    })
}

fn number(table: &Table, row: &Row, column: &str) -> Option<f64> {
    row.cells.get(table.headings.iter().position(|heading| heading.key == column)?)?.number()
}

fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= AGREEMENT * b.abs()
}

/// The row being explained, within its report.
struct Scope<'a> {
    output: &'a Output,
    table: &'a Table,
    row: &'a Row,
}

impl Scope<'_> {
    fn work(&self, heading: &Heading) -> Option<Working> {
        let value = self.beside(&heading.key)?;
        let column = self.table.headings.iter().position(|other| other.key == heading.key)?;
        let working = match heading.key.as_str() {
            // Every distribution gives 0 and 1, so they cannot tell which one was used.
            "p" if value > 0.0 && value < 1.0 => self.tail(value),
            "lower" | "upper" => self.limit(heading),
            key => (FORMULAS.iter().filter(|(of, _)| *of == key))
                .find_map(|(_, formula)| self.substitute(formula, value)),
        }?;
        let result = self.table.formats()[column].show(value);
        Some(Working { name: heading.label.clone(), result, ..working })
    }

    fn beside(&self, column: &str) -> Option<f64> {
        number(self.table, self.row, column)
    }

    fn value(&self, symbol: &Symbol) -> Option<f64> {
        let table = match symbol.table {
            "" => return self.beside(symbol.column),
            "anova" => self.output.table("fit", "anova")?,
            key => self.output.table(key, key)?,
        };
        let row = match symbol.row {
            Rows::Own => table.rows.iter().find(|row| row.key == self.row.key),
            Rows::Nth(index) => table.rows.get(index),
        };
        number(&table, row?, symbol.column)
    }

    fn named(&self, id: &str) -> Option<(&'static Symbol, f64)> {
        let symbol = SYMBOLS.iter().find(|symbol| symbol.id == id)?;
        Some((symbol, self.value(symbol)?))
    }

    /// The formula with its numbers, if it comes to `expected`.
    fn substitute(&self, formula: &str, expected: f64) -> Option<Working> {
        let (mut working, mut exact) = (Working::default(), String::new());
        for (index, part) in formula.split(['{', '}']).enumerate() {
            if index % 2 == 0 {
                working.formula += part;
                working.numbers += part;
                exact += &part.replace('√', "sqrt").replace('²', "^2").replace('π', "pi");
                continue;
            }
            let (symbol, value) = self.named(part)?;
            working.formula += symbol.shown;
            working.numbers +=
                &operand(value, working.numbers.is_empty() && !formula.contains('²'));
            exact += &format!("({})", residua_report::exact(value));
            let entry = (symbol.shown.into(), symbol.meaning.into());
            if !symbol.meaning.is_empty() && !working.legend.contains(&entry) {
                working.legend.push(entry);
            }
        }
        let value = calculate(&Tokens::new(&exact).ok()?.expression().ok()?)?;
        agree(value, expected).then_some(working)
    }

    /// A p-value, as the tail of whichever distribution gives it.
    fn tail(&self, p: f64) -> Option<Working> {
        let fit = |id| self.named(id).map(|(_, value)| value);
        let show = |value: f64| significant(value, DIGITS);
        let mut tails = Vec::new();
        if let Some(t) = self.beside("t").map(f64::abs) {
            for df in [fit("DF"), self.beside("df"), self.beside("n").map(|n| n - 2.0)] {
                let law = |df| format!("Student's t with {} df", show(df));
                tails.extend(df.map(|df| ("|T|", "|t|", t, law(df), t_two_sided(t, df))));
            }
            tails.push(("|Z|", "|z|", t, "standard normal".into(), t_two_sided(t, f64::INFINITY)));
        }
        for above in [self.beside("df"), fit("K")].into_iter().flatten() {
            if let Some((f, below)) = self.beside("f").zip(fit("DF")) {
                let law = format!("F distribution with {} and {} df", show(above), show(below));
                tails.push(("X", "F", f, law, f_upper(f, above, below)));
            }
            for key in ["chi_square", "lr_chi_square"] {
                let law = format!("χ² distribution with {} df", show(above));
                tails.extend(
                    self.beside(key).map(|x| ("X", "χ²", x, law, chi_square_upper(x, above))),
                );
            }
        }
        let (variable, name, value, law, _) = tails.into_iter().find(|tail| agree(tail.4, p))?;
        Some(Working {
            formula: format!("P({variable} ≥ {name})"),
            numbers: format!("P({variable} ≥ {})", show(value)),
            legend: vec![(variable.replace('|', ""), law)],
            ..Working::default()
        })
    }

    /// An end of an interval that lies evenly about its estimate.
    fn limit(&self, heading: &Heading) -> Option<Working> {
        let [estimate, se, lower, upper] =
            ["estimate", "se", "lower", "upper"].map(|key| self.beside(key));
        let (estimate, se, lower, upper) = (estimate?, se?, lower?, upper?);
        let multiplier = (upper - lower) / 2.0 / se;
        let is_even = ((upper + lower) / 2.0 - estimate).abs() < 1e-7 * se;
        let sign = if heading.key == "lower" { '−' } else { '+' };
        let [estimate, multiplier, se] = [estimate, multiplier, se].map(|x| significant(x, DIGITS));
        is_even.then(|| Working {
            formula: format!("estimate {sign} c × SE"),
            numbers: format!("{estimate} {sign} {multiplier} × {se}"),
            legend: vec![
                ("c".into(), "critical value for this level of confidence".into()),
                ("SE".into(), "standard error".into()),
            ],
            ..Working::default()
        })
    }
}

/// A number within a formula, in brackets where its sign or its exponent could mislead.
fn operand(value: f64, leads: bool) -> String {
    let text = significant(value, DIGITS);
    if (value < 0.0 && !leads) || text.contains('e') { format!("({text})") } else { text }
}

fn calculate(expr: &Expr) -> Option<f64> {
    Some(match expr {
        Expr::Number(value) => *value,
        Expr::Name(name) if name == "pi" => std::f64::consts::PI,
        Expr::Negate(inner) => -calculate(inner)?,
        Expr::Call(name, arguments) => Function::named(name)?.apply(calculate(arguments.first()?)?),
        Expr::Binary(operator, left, right) => {
            let (left, right) = (calculate(left)?, calculate(right)?);
            match operator {
                Operator::Add => left + right,
                Operator::Subtract => left - right,
                Operator::Multiply => left * right,
                Operator::Divide => left / right,
                Operator::Power => libm::pow(left, right),
                _ => return None,
            }
        }
        _ => return None,
    })
}
