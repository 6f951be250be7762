//! Dates and times as people write them.

use super::{SECONDS_A_DAY, from_civil};
use crate::Kind;
use crate::number::all_digits;

/// How to read a date of three numbers that does not begin with a four-digit year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "these are the names that users know")]
pub(crate) enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

/// A date, a time or both, before the order of day and month is known.
pub(crate) struct Written {
    calendar: Option<Calendar>,
    /// Since midnight; in UTC if `zoned`.
    seconds: Option<f64>,
    pub zoned: bool,
    /// As in 31.01.2024, which no country writes month first.
    pub dotted: bool,
}

#[derive(Clone, Copy)]
enum Calendar {
    Known(f64),
    /// 2024-03, which may also be a span of years such as 2010-11.
    YearAndMonth(f64),
    Unordered([Part; 3]),
}

/// A number in a date, and how many digits it was written with.
#[derive(Clone, Copy)]
struct Part(i16, usize);

const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

impl Written {
    pub fn read(text: &str) -> Option<Self> {
        if text.len() > 60 || !text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let Some(colon) = text.find(':') else {
            return Some(Self {
                calendar: Some(calendar(text)?),
                seconds: None,
                zoned: false,
                dotted: text.contains('.'),
            });
        };
        let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let (seconds, zoned) = clock(&text[before.len()..])?;
        let day = before.strip_suffix([' ', 'T']).map(|day| day.trim_end_matches([' ', ',']));
        let calendar = if before.is_empty() { None } else { Some(calendar(day?)?) };
        Some(Self { calendar, seconds: Some(seconds), zoned, dotted: before.contains('.') })
    }

    pub fn kind(&self) -> Kind {
        match (self.calendar, self.seconds) {
            (None, _) => Kind::Time,
            (_, None) => Kind::Date,
            _ => Kind::DateTime,
        }
    }

    pub fn is_year_and_month(&self) -> bool {
        matches!(self.calendar, Some(Calendar::YearAndMonth(_)))
    }

    pub fn depends_on_order(&self) -> bool {
        matches!(self.calendar, Some(Calendar::Unordered(_)))
    }

    pub fn days(&self, order: Order) -> Option<f64> {
        let day = match (self.calendar, order) {
            (None, _) => 0.0,
            (Some(Calendar::Known(day) | Calendar::YearAndMonth(day)), _) => day,
            (Some(Calendar::Unordered([d, m, y])), Order::DayFirst)
            | (Some(Calendar::Unordered([m, d, y])), Order::MonthFirst)
            | (Some(Calendar::Unordered([y, m, d])), Order::YearFirst) => civil(y, m, d)?,
        };
        Some(day + self.seconds.unwrap_or(0.0) / SECONDS_A_DAY)
    }
}

fn civil(year: Part, month: Part, day: Part) -> Option<f64> {
    let year = match year {
        Part(year, 4) => year,
        // Excel's rule, since Excel wrote most such dates.
        Part(year, 2) => year + if year < 30 { 2000 } else { 1900 },
        _ => return None,
    };
    let small = |part: Part| (part.1 <= 2).then_some(part.0 as i8);
    from_civil(year, small(month)?, small(day)?)
}

fn calendar(text: &str) -> Option<Calendar> {
    const FIRST: Part = Part(1, 1);
    let (mut parts, mut count, mut month) = ([FIRST; 3], 0, None);
    for word in
        text.split([' ', '-', '/', '.', ',', '年', '月', '日']).filter(|word| !word.is_empty())
    {
        let digits =
            ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        if all_digits(digits) && digits.len() <= 4 {
            *parts.get_mut(count)? = Part(digits.parse().ok()?, digits.len());
            count += 1;
            continue;
        }
        let word = word.to_lowercase();
        let begins =
            |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(&word));
        match MONTHS.iter().position(|names| begins(names)) {
            Some(index) if month.is_none() => month = Some(Part(index as i16 + 1, 2)),
            None if begins(WEEKDAYS) => {}
            _ => return None,
        }
    }
    let joined_by = |mark: char| text.matches(mark).count() >= count.saturating_sub(1);
    let joined = ['-', '/', '.'].into_iter().any(joined_by) || text.contains('年');
    match (month, &parts[..count]) {
        (Some(m), &[y @ Part(_, 4), d] | &[d, y]) => civil(y, m, d).map(Calendar::Known),
        (Some(m), &[y @ Part(_, 4)]) => civil(y, m, FIRST).map(Calendar::Known),
        (None, &[y @ Part(_, 4), m, d]) if joined => civil(y, m, d).map(Calendar::Known),
        (None, &[_, _, Part(_, 2 | 4)]) if joined => Some(Calendar::Unordered(parts)),
        (None, &[y @ Part(1500..2500, 4), m @ Part(_, 2)] | &[m, y @ Part(1500..2500, 4)])
            if joined_by('-') || joined_by('/') =>
        {
            civil(y, m, FIRST).map(Calendar::YearAndMonth)
        }
        _ => None,
    }
}

/// Seconds since midnight, and whether a time zone was taken off.
fn clock(text: &str) -> Option<(f64, bool)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len());
    let mut fields = text[..end].splitn(3, ':');
    let mut hours = f64::from(fields.next()?.parse::<u16>().ok()?);
    let below_sixty = |field: &str| {
        let two_digits = field.split(['.', ',']).next().is_some_and(|whole| whole.len() == 2);
        field.replace(',', ".").parse::<f64>().ok().filter(|&value| two_digits && value < 60.0)
    };
    let minutes = below_sixty(fields.next()?)?;
    let seconds = match fields.next() {
        Some(field) => below_sixty(field)?,
        // 1:23.45 is a stopwatch's minutes and seconds.
        None if text[..end].contains(['.', ',']) => {
            return (end == text.len()).then_some((hours * 60.0 + minutes, false));
        }
        None => 0.0,
    };
    let suffix = text[end..].to_ascii_lowercase().replace('.', "");
    let mut suffix = suffix.trim();
    for (half, start) in [("am", 0.0), ("pm", 12.0)] {
        if let Some(rest) = suffix.strip_prefix(half).filter(|_| hours <= 12.0) {
            (hours, suffix) = (hours % 12.0 + start, rest.trim());
        }
    }
    let zone =
        ["z", "utc", "gmt"].iter().find_map(|name| suffix.strip_prefix(name)).unwrap_or(suffix);
    let offset = if zone.is_empty() { 0.0 } else { zone_minutes(zone)? };
    Some(((hours * 60.0 + minutes - offset) * 60.0 + seconds, offset != 0.0))
}

/// +02:00, -0500 or +2.
fn zone_minutes(zone: &str) -> Option<f64> {
    let digits = zone.strip_prefix(['+', '-'])?.replace(':', "");
    let number: u16 = digits.parse().ok()?;
    let (hours, minutes) =
        if digits.len() <= 2 { (number, 0) } else { (number / 100, number % 100) };
    let sign = if zone.starts_with('-') { -1.0 } else { 1.0 };
    (hours <= 14 && minutes % 15 == 0).then(|| sign * f64::from(hours * 60 + minutes))
}
