//! Dates and times, held as days since 1 January 1970. A time of day is a fraction of a day.

mod written;

use jiff::SignedDuration;
use jiff::civil::{Date, date};

pub(crate) use written::{Order, Written};

use crate::{Kind, number};

const EPOCH: Date = date(1970, 1, 1);
pub(crate) const SECONDS_A_DAY: f64 = 86_400.0;
const MILLISECONDS_A_DAY: i64 = 86_400_000;

/// The days from 1970 to this date, if the calendar has it.
pub fn from_civil(year: i16, month: i8, day: i8) -> Option<f64> {
    let elapsed = Date::new(year, month, day).ok()?.duration_since(EPOCH);
    Some(elapsed.as_secs() as f64 / SECONDS_A_DAY)
}

/// The year, month and day on which `days` falls.
pub fn to_civil(days: f64) -> Option<(i16, i8, i8)> {
    if days.is_nan() || days.abs() > 1e7 {
        return None;
    }
    let day = EPOCH.checked_add(SignedDuration::from_hours(24 * days.floor() as i64)).ok()?;
    Some((day.year(), day.month(), day.day()))
}

/// `2024-03-01`, `2024-03-01 14:05` or `14:05`, as `kind` asks; a plain number for other kinds.
pub fn format(days: f64, kind: Kind) -> String {
    if !kind.is_temporal() || to_civil(days).is_none() {
        return number::format(days);
    }
    let milliseconds = (days * MILLISECONDS_A_DAY as f64).round() as i64;
    if kind == Kind::Time {
        let sign = if milliseconds < 0 { "-" } else { "" };
        return format!("{sign}{}", clock(milliseconds.abs()));
    }
    let Some((year, month, day)) = to_civil(milliseconds.div_euclid(MILLISECONDS_A_DAY) as f64)
    else {
        return number::format(days);
    };
    let civil = format!("{year:04}-{month:02}-{day:02}");
    match kind {
        Kind::Date => civil,
        _ => format!("{civil} {}", clock(milliseconds.rem_euclid(MILLISECONDS_A_DAY))),
    }
}

fn clock(milliseconds: i64) -> String {
    let (seconds, thousandths) = (milliseconds / 1000, milliseconds % 1000);
    let minutes = format!("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    match (seconds % 60, thousandths) {
        (0, 0) => minutes,
        (second, 0) => format!("{minutes}:{second:02}"),
        (second, _) => format!("{minutes}:{second:02}.{thousandths:03}"),
    }
}

/// One date or time typed by hand, with the kind that it is. `03/04/2024` could be either of two
/// days, and is not taken.
pub fn parse(text: &str) -> Option<(f64, Kind)> {
    let written = Written::read(text.trim())?;
    match (written.days(Order::DayFirst), written.days(Order::MonthFirst)) {
        (Some(a), Some(b)) if a != b && !written.dotted => None,
        (a, b) => Some((a.or(b)?, written.kind())),
    }
}
