//! Names, values and data frames as R writes them.

use residua_data::Column;
use residua_report::exact;

const RESERVED: [&str; 19] = [
    "if",
    "else",
    "repeat",
    "while",
    "function",
    "for",
    "in",
    "next",
    "break",
    "TRUE",
    "FALSE",
    "NULL",
    "Inf",
    "NaN",
    "NA",
    "NA_integer_",
    "NA_real_",
    "NA_character_",
    "NA_complex_",
];
const LINE_WIDTH: usize = 90;

fn quoted(text: &str, quote: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    format!("{quote}{}{quote}", escaped.replace('\n', "\\n").replace(char::is_control, " "))
}

pub fn text(text: &str) -> String {
    quoted(text, '"')
}

pub fn name(name: &str) -> String {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._".contains(letter));
    if is_plain && !RESERVED.contains(&name) { name.into() } else { quoted(name, '`') }
}

pub fn number(value: f64) -> String {
    if value.is_nan() { "NA".into() } else { exact(value) }
}

/// R's name for a function of one number, if it has one that means the same.
pub fn function(name: &str) -> Option<&str> {
    match name {
        "ln" => Some("log"),
        "ceil" => Some("ceiling"),
        "log" | "log10" | "log2" | "exp" | "sqrt" | "abs" | "sin" | "cos" | "tan" | "asin"
        | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "sign" | "floor" | "pnorm" => Some(name),
        _ => None,
    }
}

/// `c(…)`, over several lines if it is long.
pub fn vector(items: impl IntoIterator<Item = String>) -> String {
    let (mut code, mut used) = (String::new(), 16);
    for item in items {
        used += item.len() + 2;
        if used > LINE_WIDTH && !code.is_empty() {
            code += ",\n    ";
            used = item.len() + 6;
        } else if !code.is_empty() {
            code += ", ";
        }
        code += &item;
    }
    format!("c({code})")
}

/// The labels of the levels that occur, with the reference level first.
pub fn levels(column: &Column) -> Vec<&str> {
    let mut occurs = vec![false; column.levels.len()];
    for index in column.level_indexes() {
        occurs.get_mut(index as usize).into_iter().for_each(|occurs| *occurs = true);
    }
    let mut order: Vec<usize> = (0..occurs.len()).filter(|&index| occurs[index]).collect();
    let reference = column.reference_index();
    order.sort_by_key(|&index| Some(index) != reference);
    order.into_iter().map(|index| column.levels[index].label.as_str()).collect()
}

/// A data frame of numbers and factors. A date is its number of days since 1970.
pub fn data_frame(columns: &[Column]) -> String {
    let argument = |column: &Column| {
        let values = if column.is_categorical() {
            let label =
                |value: &f64| column.level(*value).map_or("NA".into(), |level| text(&level.label));
            let (labels, levels) = (vector(column.values.iter().map(label)), levels(column));
            let gap = if labels.len() > 40 { "\n    " } else { " " };
            format!("factor({labels},{gap}levels = {})", vector(levels.into_iter().map(text)))
        } else {
            vector(column.values.iter().copied().map(number))
        };
        format!("  {} = {values}", name(&column.name))
    };
    let mut arguments: Vec<String> = columns.iter().map(argument).collect();
    if columns.iter().any(|column| name(&column.name) != column.name) {
        arguments.push("  check.names = FALSE".into());
    }
    format!("data.frame(\n{}\n)", arguments.join(",\n"))
}
