//! The fast path for numbers that are only a sign, digits and a decimal mark.

use crate::import::cells::is_missing_number;
use crate::number::Mark;

const POWERS: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// UTF-8 never holds this byte.
pub(super) const NO_BYTE: u8 = 0xFF;

/// A whole cell as a plain number, or as missing.
pub(super) fn plain_cell(cell: &str, mark: Option<Mark>) -> Option<f64> {
    match plain_number(cell.as_bytes(), 0, mark) {
        Some((value, end)) if end == cell.len() => Some(value),
        _ => is_missing_number(cell).then_some(f64::NAN),
    }
}

/// The number such as `-12.5` that begins at `start`, correctly rounded, and where it ends.
/// Reading eight digits at once as one word was measured, and was no faster.
#[inline(always)]
pub(super) fn plain_number(bytes: &[u8], start: usize, mark: Option<Mark>) -> Option<(f64, usize)> {
    let negative = bytes.get(start) == Some(&b'-');
    let first = start + usize::from(negative);
    let mut mantissa = 0i64;
    let mut take_digits = |mut at: usize| {
        while let Some(digit) =
            bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10)
        {
            mantissa = mantissa.wrapping_mul(10).wrapping_add(i64::from(digit));
            at += 1;
        }
        at
    };
    let point = take_digits(first);
    let has_mark = bytes.get(point) == Some(&mark.map_or(NO_BYTE, Mark::byte));
    let end = if has_mark { take_digits(point + 1) } else { point };
    let decimals = end - point - usize::from(has_mark);
    let digits = point - first + decimals;
    let has_exponent = matches!(bytes.get(end), Some(b'e' | b'E'));
    if (1..=15).contains(&digits) && !has_exponent {
        // Both are exact as floats, so their quotient is correctly rounded.
        let value = mantissa as f64 / POWERS[decimals];
        return Some((if negative { -value } else { value }, end));
    }
    // A long whole number may be a code, which is for the column as a whole to judge.
    if digits == 0 || mark != Some(Mark::Point) || !(has_mark || has_exponent) {
        return None;
    }
    let (value, length) = fast_float2::parse_partial::<f64, _>(&bytes[start..]).ok()?;
    value.is_finite().then_some((value, start + length))
}
