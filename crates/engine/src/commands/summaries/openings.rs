//! The sentences with which the summaries open, read from their own tables.

use residua_report::{Cell, Format, Row, Table, p_statement, significant};

/// A few examples are easier to read than a sentence for every row.
const MOST_DESCRIBED: usize = 3;

fn cell<'a>(table: &Table, row: &'a Row, key: &str) -> Option<&'a Cell> {
    row.cells.get(table.headings.iter().position(|heading| heading.key == key)?)
}

pub fn descriptives(table: &Table) -> Vec<String> {
    let sentence = |row: &Row| {
        let [mean, q1, q3, min, max] = ["mean", "q1", "q3", "min", "max"].map(|key| {
            let cell = cell(table, row, key)?;
            Some(match cell {
                Cell::Number(value) => significant(*value, 5),
                _ => Some(cell.show(Format::Significant)).filter(|text| !text.is_empty())?,
            })
        });
        let (name, min, max) = (row.shown_label(), min?, max?);
        let middle =
            q1.zip(q3).map(|(q1, q3)| format!("; the middle half lies between {q1} and {q3}"));
        Some(match min == max {
            true => format!("{name}: every value is {min}."),
            false => format!(
                "{name}: the mean is {}, and values run from {min} to {max}{}.",
                mean?,
                middle.unwrap_or_default()
            ),
        })
    };
    let mut sentences: Vec<String> =
        table.rows.iter().take(MOST_DESCRIBED).filter_map(sentence).collect();
    if table.rows.len() > MOST_DESCRIBED {
        sentences.push("The table has the others.".into());
    }
    sentences
}

pub fn frequencies(title: &str, labels: &[String], counts: &[f64]) -> Option<String> {
    let most = counts.iter().copied().reduce(f64::max).filter(|most| *most > 0.0)?;
    let share = significant(100.0 * most / counts.iter().sum::<f64>(), 3);
    let commonest: Vec<_> =
        labels.iter().zip(counts).filter(|(_, count)| **count == most).collect();
    Some(match commonest[..] {
        [(label, _)] => format!("The commonest value of {title} is {label}, at {share}%."),
        _ => format!("{} values of {title} are the commonest, at {share}% each.", commonest.len()),
    })
}

/// `table` has a row for each pair, labelled "a with b".
pub fn correlations(table: &Table, kind: &str) -> Option<String> {
    let number = |row, key| cell(table, row, key)?.number();
    let pairs = table.rows.iter().filter_map(|row| Some((row, number(row, "r")?)));
    let (row, r) = pairs.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let (pair, value) = (row.shown_label(), Format::Decimals(3).show(r));
    let reading =
        if r > 0.0 { "they tend to rise together" } else { "one tends to fall as the other rises" };
    Some(match (table.rows.len(), number(row, "p")) {
        (1, Some(p)) if p < 0.05 => {
            format!("The {kind} of {pair} is {value} ({}): {reading}.", p_statement(p))
        }
        (1, Some(p)) => format!(
            "The {kind} of {pair} is {value}, which chance alone could well give ({}).",
            p_statement(p)
        ),
        (1, None) => format!("The {kind} of {pair} is {value}."),
        (pairs, _) => {
            format!("Of the {pairs} pairs, the strongest {kind} is that of {pair}, {value}.")
        }
    })
}

pub fn reliability(alpha: f64, items: usize) -> String {
    let standing = if alpha < 0.7 { "falls short of" } else { "reaches" };
    let alpha = Format::Decimals(3).show(alpha);
    format!(
        "As one scale, the {items} items have α = {alpha}, which {standing} the 0.7 that is often asked for."
    )
}
