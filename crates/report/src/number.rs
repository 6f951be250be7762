//! Numbers as readers see them. JSON and CSV keep full precision instead.

use serde::{Deserialize, Serialize};

use crate::exact;

const SIGNIFICANT_DIGITS: usize = 5;
/// Magnitudes outside this range are written with an exponent.
const PLAIN: std::ops::Range<f64> = 1e-5..1e12;
const SMALLEST_P: f64 = 0.0001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// Five significant digits in each cell, for columns whose rows have different units.
    Significant,
    /// The decimals that suit the column as a whole, for values that share a unit.
    Common,
    Decimals(u8),
    /// A correlation or a share: four decimals, and more where those would round it to 1.
    Ratio,
    /// The shortest text that reads back as the same number, for data and counts.
    Exact,
    /// A probability, which is never shown as zero.
    P,
    Text,
}

impl Format {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Decimals(decimals) if value.abs() < PLAIN.end => fixed(value, decimals.into()),
            Self::Significant | Self::Common | Self::Decimals(_) => {
                rounded(value, SIGNIFICANT_DIGITS)
            }
            Self::Ratio => {
                let gap = 1.0 - value.abs();
                let is_near_one = (1e-10..5e-5).contains(&gap);
                Self::Decimals(if is_near_one { decimals_for(gap, 1) as u8 } else { 4 }).show(value)
            }
            Self::Exact | Self::Text => with_minus_sign(&exact(value)),
            Self::P if value < SMALLEST_P => format!("<{SMALLEST_P}"),
            Self::P => fixed(value, 4),
        }
    }

    /// Turns `Common` into the decimals that give the column's typical value four digits.
    pub(crate) fn settled(self, values: impl Iterator<Item = f64>) -> Self {
        if self != Self::Common {
            return self;
        }
        let mut sizes: Vec<f64> = values.map(f64::abs).filter(|size| *size > 0.0).collect();
        if sizes.iter().all(|size| size.fract() == 0.0 && *size < PLAIN.end) {
            return Self::Exact;
        }
        sizes.sort_by(f64::total_cmp);
        let upper_quartile = sizes[sizes.len() * 3 / 4];
        if PLAIN.contains(&upper_quartile) {
            Self::Decimals(decimals_for(upper_quartile, 4) as u8)
        } else {
            Self::Significant
        }
    }
}

/// `value` for a sentence or an equation: rounded to `digits`, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    let text = rounded(value, digits);
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if mantissa.contains('.') {
        format!("{}{exponent}", mantissa.trim_end_matches('0').trim_end_matches('.'))
    } else {
        text
    }
}

/// "9.81 ± 0.03": the error to one digit, or to two where it begins with 1 or 2, and the value to
/// the same place.
pub fn plus_or_minus(value: f64, error: f64) -> String {
    let written = format!("{error:.1e}");
    let place = written.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok());
    let Some(place) = place.filter(|_| error > 1e-14 * value.abs()) else {
        return significant(value, 10);
    };
    let last = place - i32::from(written.starts_with(['1', '2']));
    let size = value.abs().max(error);
    if !(1e-4..1e7).contains(&size) {
        let power = size.log10().floor();
        let unit = 10f64.powi(power as i32);
        let scaled = plus_or_minus(value / unit, error / unit);
        return format!("({scaled})e{}", with_minus_sign(&exact(power)));
    }
    let step = 10f64.powi(last.max(0));
    let shown = |v: f64| {
        if last > 0 { fixed((v / step).round() * step, 0) } else { fixed(v, -last as usize) }
    };
    format!("{} ± {}", shown(value), shown(error))
}

/// "p = 0.0312" or "p < 0.0001".
pub fn p_statement(p: f64) -> String {
    if p < SMALLEST_P { format!("p < {SMALLEST_P}") } else { format!("p = {}", fixed(p, 4)) }
}

fn rounded(value: f64, digits: usize) -> String {
    if value == 0.0 {
        "0".into()
    } else if PLAIN.contains(&value.abs()) {
        fixed(value, decimals_for(value, digits))
    } else {
        with_minus_sign(&format!("{value:.*e}", digits - 1))
    }
}

fn decimals_for(value: f64, digits: usize) -> usize {
    // The exponent after rounding, so that 9.99996 counts as 10.
    let scientific = format!("{value:.*e}", digits - 1);
    let exponent: isize = scientific.rsplit('e').next().and_then(|e| e.parse().ok()).unwrap_or(0);
    (digits - 1).saturating_add_signed(-exponent)
}

fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let is_zero = !text.contains(|digit| ('1'..='9').contains(&digit));
    if is_zero { text.replace('-', "") } else { with_minus_sign(&text) }
}

fn with_minus_sign(text: &str) -> String {
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_to_significant_digits() {
        assert_eq!(Format::Significant.show(-17.579095), "−17.579");
        assert_eq!(Format::Significant.show(9.999996), "10.000");
        assert_eq!(Format::Significant.show(1234567.8), "1234568");
        assert_eq!(Format::Significant.show(1.5e-9), "1.5000e−9");
        assert_eq!(significant(1.5e300, 4), "1.5e300");
        assert_eq!(significant(0.6000000001, 4), "0.6");
        assert_eq!(significant(1200.0, 4), "1200");
    }

    #[test]
    fn never_shows_a_zero_p_or_a_negative_zero() {
        assert_eq!(Format::P.show(1e-12), "<0.0001");
        assert_eq!(p_statement(0.03124), "p = 0.0312");
        assert_eq!(Format::Decimals(2).show(-0.001), "0.00");
    }

    #[test]
    fn a_close_fit_does_not_read_as_a_perfect_one() {
        let shown = [0.65108, 0.9999972, -0.99996, 1.0].map(|value| Format::Ratio.show(value));
        assert_eq!(shown, ["0.6511", "0.999997", "−0.99996", "1.0000"]);
    }

    #[test]
    fn a_column_shares_its_decimals() {
        let settle = |values: &[f64]| Format::Common.settled(values.iter().copied());
        assert_eq!(settle(&[0.001, 12.5, 30.25]), Format::Decimals(2));
        assert_eq!(settle(&[1.0, 200.0]), Format::Exact);
        assert_eq!(settle(&[]), Format::Exact);
    }
}
