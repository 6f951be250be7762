//! Small pieces of the sentences that notes and errors are made of.

/// "1 row", "12,000 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// "1,000,000"
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// "a, b and c"; a long list ends in "and 20 more".
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    const MOST: usize = 10;
    let mut shown: Vec<String> = items.iter().take(MOST).map(|item| item.as_ref().into()).collect();
    if items.len() > MOST {
        shown.push(format!("{} more", grouped(items.len() - MOST)));
    }
    match shown.pop() {
        Some(last) if !shown.is_empty() => format!("{} {conjunction} {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}
