//! Round values along an axis, and their labels.

use jiff::civil::{Date, DateTime};
use jiff::{Timestamp, tz::Offset};

use super::range::Range;
use crate::Scale;

const DAY: f64 = 86_400.0;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub(super) type Tick = (f64, String);

/// The most ticks that fit along `length` pixels, when each label needs `room(label)`.
pub(super) fn choose(
    scale: &Scale,
    range: Range,
    length: f64,
    room: impl Fn(&str) -> f64,
) -> Vec<Tick> {
    let apart = |pair: &[Tick]| {
        let distance = (range.share(pair[1].0) - range.share(pair[0].0)) * length;
        distance >= (room(&pair[0].1) + room(&pair[1].1)) / 2.0
    };
    let mut most = (length / room("")).clamp(2.0, 14.0);
    if let Scale::Category(names) = scale {
        let every = (names.len() as f64 * room("") / length).ceil().max(1.0) as usize;
        let named = names.iter().enumerate().step_by(every);
        return named.map(|(i, name)| (i as f64, name.clone())).collect();
    }
    loop {
        let mut ticks = match scale {
            Scale::Date => dates(range, most),
            _ if range.log => powers(range, most),
            _ => None,
        }
        .unwrap_or_else(|| round_numbers(range, most, *scale == Scale::Integer));
        ticks.retain(|tick| range.holds(tick.0));
        if ticks.windows(2).all(apart) {
            return ticks;
        } else if most < 1.0 {
            ticks.truncate(1);
            return ticks;
        }
        most *= 0.8;
    }
}

/// The first step of 1, 2 or 5 times a power of ten that is at least `least`, as those two numbers.
fn step_above(least: f64) -> (i64, i32) {
    let exponent = libm::log10(least).floor() as i32;
    match least / libm::exp10(exponent.into()) {
        ..=1.0 => (1, exponent),
        ..=2.0 => (2, exponent),
        ..=5.0 => (5, exponent),
        _ => (1, exponent + 1),
    }
}

fn round_numbers(range: Range, most: f64, whole: bool) -> Vec<Tick> {
    let (low, high) = (range.value(0.0), range.value(1.0));
    let least = (high / most - low / most).clamp(if whole { 1.0 } else { 1e-305 }, 1e308);
    let (digit, exponent) = step_above(least);
    let unit = libm::exp10(exponent.into());
    let step = digit as f64 * unit;
    let scientific = exponent < -6 || (low.abs().max(high.abs()) >= 1e7 && exponent > 3);
    let (first, last) = ((low / step).floor() as i64, (high / step).ceil() as i64);
    let tick = |i: i64| {
        let count = i.saturating_mul(digit);
        (count as f64 * unit, decimal(count, exponent, scientific))
    };
    (first..=last).take(40).map(tick).collect()
}

/// Powers of ten, with 2 and 5 times them if there is room. `None` within a single decade.
fn powers(range: Range, most: f64) -> Option<Vec<Tick>> {
    let decades = range.high - range.low;
    if decades < 1.0 {
        return None;
    }
    let digits: &[i64] = match most / decades {
        3.0.. => &[1, 2, 5],
        2.0.. => &[1, 3],
        _ => &[1],
    };
    let every = (decades / most).ceil() as i32;
    let scientific = range.low < -5.0 || range.high > 7.0;
    let exponents =
        (range.low.floor() as i32..=range.high.ceil() as i32).filter(|e| e % every == 0);
    let decade = |exponent: i32| {
        digits.iter().map(move |&digit| {
            let value = digit as f64 * libm::exp10(exponent.into());
            (value, decimal(digit, exponent, scientific))
        })
    };
    Some(exponents.flat_map(decade).collect())
}

/// Writes `count` × 10^`exponent` from its digits, so that no rounding error can show.
fn decimal(count: i64, exponent: i32, scientific: bool) -> String {
    let sign = if count < 0 { "−" } else { "" };
    let mut digits = count.unsigned_abs().to_string();
    if count == 0 && (scientific || exponent >= 0) {
        return digits;
    }
    if scientific {
        let power = superscript(exponent + digits.len() as i32 - 1);
        let (lead, rest) = digits.trim_end_matches('0').split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        return format!("{sign}{lead}{point}{rest}×10{power}");
    }
    let places = exponent.unsigned_abs() as usize;
    if exponent < 0 {
        digits = format!("{digits:0>width$}", width = places + 1);
        digits.insert(digits.len() - places, '.');
    } else {
        digits.push_str(&"0".repeat(places));
        // Four digits stay together, as they may be a year.
        if digits.len() > 4 {
            for at in (1..digits.len() - 2).rev().step_by(3) {
                digits.insert(at, ',');
            }
        }
    }
    format!("{sign}{digits}")
}

fn superscript(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    power.to_string().chars().map(raise).collect()
}

fn moment(seconds: i64) -> Option<DateTime> {
    Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?))
}

fn month_name(month: i8) -> &'static str {
    MONTHS[month as usize - 1]
}

/// Ticks on whole seconds, minutes, hours, days, months or years. `None` outside the calendar.
fn dates(range: Range, most: f64) -> Option<Vec<Tick>> {
    const STEPS: [i64; 15] = [
        1, 5, 15, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400, 172_800, 604_800,
        1_209_600,
    ];
    let (from, to) = ((range.low * DAY).ceil() as i64, (range.high * DAY) as i64);
    let (first, last) = (moment(from)?, moment(to)?);
    let least = (to - from) as f64 / most;
    let Some(&step) = STEPS.iter().find(|&&step| step as f64 >= least) else {
        return Some(months(first.year(), last.year(), least / DAY / 30.4));
    };
    let start = from + (-from).rem_euclid(step);
    let tick = |seconds: i64| {
        let at = moment(seconds)?;
        let day = format!("{} {}", at.day(), month_name(at.month()));
        let time = format!("{:02}:{:02}", at.hour(), at.minute());
        let label = match step {
            ..60 => format!("{time}:{:02}", at.second()),
            _ if seconds % 86_400 != 0 => time,
            _ if seconds == start => format!("{day} {}", at.year()),
            _ => day,
        };
        Some((seconds as f64 / DAY, label))
    };
    (start..=to).step_by(step as usize).map(tick).collect()
}

/// The first days of months at least `least` apart, from one year to another.
fn months(first_year: i16, last_year: i16, least: f64) -> Vec<Tick> {
    let step = [1, 2, 3, 6].into_iter().find(|&step| step as f64 >= least);
    let step = step.unwrap_or_else(|| {
        let (digit, exponent) = step_above((least / 12.0).max(1.0));
        12 * digit * 10_i64.pow(exponent as u32)
    });
    let (from, to) = (i64::from(first_year) * 12, i64::from(last_year) * 12 + 11);
    let tick = |index: i64| {
        let (year, month) = (index.div_euclid(12) as i16, index.rem_euclid(12) as i8 + 1);
        let start = Offset::UTC.to_timestamp(Date::new(year, month, 1).ok()?.into());
        let label = match step {
            ..12 => format!("{} {year}", month_name(month)),
            _ => year.to_string(),
        };
        Some((start.ok()?.as_second() as f64 / DAY, label))
    };
    let indices = (from + (-from).rem_euclid(step)..=to).step_by(step as usize);
    indices.filter_map(tick).collect()
}

impl Scale {
    /// One value in a few characters, as for a tooltip.
    pub fn format(&self, value: f64) -> String {
        let special = match self {
            Self::Category(names) => names.get(value.round() as usize).cloned(),
            Self::Date => moment((value * DAY).round() as i64).map(|at| {
                let text = at.to_string();
                text.trim_end_matches("T00:00:00").replace('T', " ")
            }),
            _ => None,
        };
        special.unwrap_or_else(|| significant(value, 6))
    }
}

/// A number rounded to `digits` significant digits, or to a whole number if that keeps more.
pub(super) fn significant(value: f64, digits: i32) -> String {
    if !value.is_finite() {
        return "–".into();
    } else if value.abs() < 1e-300 {
        return "0".into();
    }
    let magnitude = libm::log10(value.abs()).floor() as i32;
    let scientific = !(-5..12).contains(&magnitude);
    let mut exponent = magnitude + 1 - digits;
    if !scientific {
        exponent = exponent.min(0);
    }
    let mut count = (value / libm::exp10(exponent.into())).round() as i64;
    while count % 10 == 0 && exponent < 0 {
        (count, exponent) = (count / 10, exponent + 1);
    }
    decimal(count, exponent, scientific)
}
