//! Numbers as people write them.

use std::borrow::Cow;

/// The shortest text that reads back as exactly `value`; empty for a missing value.
pub fn format(value: f64) -> String {
    if value.is_nan() {
        String::new()
    } else if value == 0.0 {
        "0".into()
    } else if (1e-6..1e16).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// One number typed by hand, with a decimal point or a decimal comma. `1,234` could be either of
/// two numbers, and is not taken.
pub fn parse(text: &str) -> Option<f64> {
    let numeral = Numeral::read(text)?;
    if numeral.is_ambiguous() && text.contains(',') {
        None
    } else {
        Some(numeral.value(Mark::Point))
    }
}

/// Numbers written alike, whose decimal mark is decided from them all; `None` where one is no number.
pub fn parse_together<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Vec<Option<f64>> {
    let mut marks = MarkCount::default();
    texts.clone().filter_map(Numeral::read).for_each(|numeral| marks.add(&numeral));
    let value = |text| match marks.majority() {
        Some(mark) => Some(Numeral::read(text)?.value(mark)),
        None => parse(text),
    };
    texts.map(value).collect()
}

/// A decimal mark. The other one groups thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn byte(self) -> u8 {
        if self == Mark::Point { b'.' } else { b',' }
    }

    pub fn other(self) -> Mark {
        if self == Mark::Point { Mark::Comma } else { Mark::Point }
    }

    /// Also the value of the `decimal` import option.
    pub fn word(self) -> &'static str {
        if self == Mark::Point { "point" } else { "comma" }
    }
}

/// How many numerals can be read only with a decimal point, and only with a decimal comma.
#[derive(Clone, Copy, Default)]
pub(crate) struct MarkCount {
    pub point: usize,
    pub comma: usize,
}

impl MarkCount {
    pub fn add(&mut self, numeral: &Numeral) {
        self.point += usize::from(numeral.comma.is_none());
        self.comma += usize::from(numeral.point.is_none());
    }

    pub fn majority(self) -> Option<Mark> {
        (self.point + self.comma > 0).then_some(if self.comma > self.point {
            Mark::Comma
        } else {
            Mark::Point
        })
    }
}

/// Longer ones first, since the first that matches is taken.
const UNITS: &[&str] = &[
    "US$", "R$", "A$", "C$", "NZ$", "HK$", "$", "%", "€", "£", "¥", "₹", "₩", "₽", "₺", "₪", "₱",
    "₦", "฿", "￥", "USD", "EUR", "GBP", "CHF", "kr.", "kr", "zł", "Kč",
];

/// A written number, under each decimal mark that can read it; there is at least one.
pub(crate) struct Numeral {
    point: Option<f64>,
    comma: Option<f64>,
    /// The currency or percent sign, or nothing.
    pub unit: &'static str,
}

impl Numeral {
    pub fn read(text: &str) -> Option<Self> {
        let text = plain_characters(text);
        let (mut rest, mut unit, mut signs, mut negative) = (text.trim(), "", 0, false);
        // Signs, brackets and a unit wrap the digits in any order: -$5, $-5, ($5), $(5), 5- €.
        while !(rest.starts_with(is_digit_or_mark) && rest.ends_with(is_digit_or_mark)) {
            let bracketed = rest.strip_circumfix('(', ')');
            if let Some(inner) = bracketed.or(rest.strip_prefix('-')).or(rest.strip_suffix('-')) {
                (rest, signs, negative) = (inner, signs + 1, true);
            } else if let Some(inner) = rest.strip_prefix('+') {
                (rest, signs) = (inner, signs + 1);
            } else if unit.is_empty() && rest.contains(|c: char| c.is_ascii_digit()) {
                (rest, unit) = UNITS.iter().find_map(|&unit| {
                    Some((rest.strip_prefix(unit).or(rest.strip_suffix(unit))?, unit))
                })?;
            } else {
                return None;
            }
            if signs > 1 {
                return None;
            }
            rest = rest.trim();
        }
        let read = |mark| unsigned(rest, mark).map(|value| if negative { -value } else { value });
        let point = read(Mark::Point);
        let comma = if rest.contains(['.', ',']) { read(Mark::Comma) } else { point };
        point.or(comma).map(|_| Self { point, comma, unit })
    }

    pub fn with_mark(&self, mark: Mark) -> Option<f64> {
        if mark == Mark::Point { self.point } else { self.comma }
    }

    /// The value under `mark`, or else under the only mark that can read it.
    pub fn value(&self, mark: Mark) -> f64 {
        self.with_mark(mark).or(self.with_mark(mark.other())).unwrap_or(f64::NAN)
    }

    pub fn is_ambiguous(&self) -> bool {
        matches!((self.point, self.comma), (Some(a), Some(b)) if a != b)
    }
}

fn is_digit_or_mark(c: char) -> bool {
    c.is_ascii_digit() || c == '.' || c == ','
}

/// Full-width digits, typographic dashes and narrow spaces as their ASCII likenesses.
pub(crate) fn plain_characters(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        c if c.is_whitespace() => ' ',
        c => c,
    };
    text.chars().map(plain).collect()
}

fn unsigned(text: &str, mark: Mark) -> Option<f64> {
    // Fortran writes 1.5D+02; without the point, 1D2 is more likely a code.
    let is_exponent =
        |c: char| matches!(c, 'e' | 'E') || (matches!(c, 'd' | 'D') && text.contains('.'));
    let (mantissa, exponent) = text
        .split_once(is_exponent)
        .map_or((text, None), |(mantissa, exponent)| (mantissa, Some(exponent)));
    let (whole, fraction) = mantissa.split_once(char::from(mark.byte())).unwrap_or((mantissa, ""));
    if !(all_digits(fraction)
        && (all_digits(whole) || (exponent.is_none() && is_grouped(whole, mark))))
    {
        return None;
    }
    let mut plain = String::with_capacity(text.len() + 1);
    plain.extend(whole.chars().filter(char::is_ascii_digit));
    plain.extend([".", fraction]);
    plain.extend(exponent.into_iter().flat_map(|exponent| ["e", exponent]));
    fast_float2::parse(plain).ok().filter(|value: &f64| value.is_finite())
}

pub(crate) fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// 1,234,567 or 1 234 567 or 1'234'567, or in the Indian way 12,34,567.
fn is_grouped(whole: &str, mark: Mark) -> bool {
    let spacer = whole.chars().find(|c| !c.is_ascii_digit());
    let Some(spacer) =
        spacer.filter(|&c| c == ' ' || c == '\'' || c == char::from(mark.other().byte()))
    else {
        return false;
    };
    let last = whole.matches(spacer).count();
    let sound = |(index, group): (usize, &str)| {
        all_digits(group)
            && match index {
                0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
                _ => group.len() == 3 || (group.len() == 2 && index < last && spacer == ','),
            }
    };
    whole.split(spacer).enumerate().all(sound)
}
