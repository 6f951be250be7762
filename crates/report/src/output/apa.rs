//! Numbers and headings as the APA's Publication Manual (7th edition) sets them.

use crate::{Format, Heading};

/// Statistics that cannot exceed 1, and so lose the zero before the point.
const BOUNDED: [&str; 11] = [
    "r",
    "adj_r",
    "r2",
    "adj_r2",
    "r2_change",
    "r2_original",
    "partial_r2",
    "marginal_r2",
    "tolerance",
    "leverage",
    "acf",
];

/// Latin letters that stand for statistics are set in italics.
const SYMBOLS: [&str; 16] =
    ["B", "SE", "t", "z", "p", "F", "df", "SS", "MS", "M", "SD", "Mdn", "N", "r", "R²", "ΔR²"];

pub(super) fn label<'a>(table_key: &str, heading: &'a Heading) -> &'a str {
    match (table_key, heading.key.as_str()) {
        ("data", _) => &heading.label,
        ("coefficients", "estimate") => "B",
        ("coefficients", "se") => "SE",
        (_, "beta") => "β",
        (_, "ss") => "SS",
        (_, "ms") => "MS",
        (_, "mean") => "M",
        (_, "median") => "Mdn",
        (_, "sd") => "SD",
        (_, "n") => "N",
        (_, "r2_change") => "ΔR²",
        _ => &heading.label,
    }
}

pub(super) fn is_symbol(label: &str) -> bool {
    SYMBOLS.contains(&label) || matches!(label, "n" | "R" | "r²")
}

pub(super) fn number(value: f64, key: &str, format: Format) -> String {
    let bare = |text: String| if value.abs() < 1.0 { text.replacen("0.", ".", 1) } else { text };
    match format {
        Format::Exact | Format::Text | Format::Decimals(0) => format.show(value),
        Format::P if value < 0.001 => "< .001".into(),
        Format::P if value > 0.999 => "> .999".into(),
        Format::P => bare(Format::Decimals(3).show(value)),
        _ if BOUNDED.contains(&key) && value.abs() < 0.995 => bare(Format::Decimals(2).show(value)),
        // Two decimals would turn a small coefficient into 0.00.
        Format::Significant if value != 0.0 && value.abs() < 0.1 => crate::significant(value, 2),
        Format::Decimals(5..) => format.show(value),
        _ => Format::Decimals(2).show(value),
    }
}
