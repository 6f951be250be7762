//! Text widths, estimated so that a chart is laid out alike on the page and in the terminal.

/// The page's own faces.
pub(super) const FONT: &str =
    "-apple-system, BlinkMacSystemFont, 'Segoe UI', Inter, Roboto, 'Noto Sans', Arial, sans-serif";

/// A character's width in ems, in the widest of the usual system faces.
fn advance(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | '\'' | 'I' => 0.28,
        ' ' | '.' | ',' | ':' | ';' | '/' | '|' => 0.32,
        '(' | ')' | '[' | ']' | '-' | '!' | 'f' | 'r' | 't' => 0.39,
        'c' | 's' | 'z' | '_' => 0.53,
        'm' | 'M' | 'W' | '%' | '@' | '…' | '—' => 0.98,
        'w' | '&' | '−' | '×' | '+' | '=' | '<' | '>' => 0.83,
        'A'..='Z' => 0.71,
        '\u{2e80}'.. => 1.05,
        _ => 0.63,
    }
}

pub(super) fn width(text: &str, size: f64) -> f64 {
    text.chars().map(advance).sum::<f64>() * size
}

/// The text on one line, cut short with an ellipsis if it is wider than `room`.
pub(super) fn fit(text: &str, size: f64, room: f64) -> String {
    // XML has no way to write control characters or the two non-characters.
    let unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let printable = text.chars().map(|c| if unprintable(c) { ' ' } else { c });
    if width(text, size) <= room {
        return printable.collect();
    }
    let mut left = room / size - advance('…');
    let fits = |&character: &char| {
        left -= advance(character);
        left >= 0.0
    };
    printable.take_while(fits).chain(['…']).collect()
}
