//! How commands spell the names of columns. It is here because import notes offer commands.

/// Words of the command language, which need backticks to be read as column names.
const RESERVED: [&str; 12] = [
    "and",
    "or",
    "not",
    "with",
    "then",
    "given",
    "start",
    "instruments",
    "by",
    "into",
    "off",
    "options",
];

/// A column's name as a command must spell it: in backticks unless it is one plain word.
pub fn quote_name(name: &str) -> String {
    let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    if is_word && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
        name.into()
    } else {
        format!("`{}`", name.replace('`', "``"))
    }
}
