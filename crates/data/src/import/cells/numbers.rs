//! A column of written numbers.

use super::{Account, Cells, Clues, Fix, quoted};
use crate::number::{self, Mark, MarkCount, Numeral, all_digits};
use crate::{Column, Kind};

impl Account<'_> {
    pub(in crate::import) fn chosen_mark(&self) -> Option<Mark> {
        [Mark::Point, Mark::Comma]
            .into_iter()
            .find(|mark| self.options.get("decimal") == Some(mark.word()))
    }
}

pub(super) fn read(cells: &Cells, clues: Clues, account: &mut Account) -> Column {
    let name = cells.name;
    let mut marks = MarkCount::default();
    let (mut ambiguous, mut code) = (None, None);
    let mut units: Vec<(&str, usize)> = Vec::new();
    let chosen = account.chosen_mark();
    let value = |numeral: &Numeral, mark| {
        if chosen.is_some() {
            numeral.with_mark(mark).unwrap_or(f64::NAN)
        } else {
            numeral.value(mark)
        }
    };
    let mut values = vec![f64::NAN; cells.rows];
    let presumed = chosen.or(clues.mark).unwrap_or(Mark::Point);
    for (row, cell) in cells.present() {
        let Some(numeral) = Numeral::read(&cell) else {
            continue;
        };
        values[row] = value(&numeral, presumed);
        marks.add(&numeral);
        // Spreadsheets write a zero without its unit.
        if values[row] != 0.0 && !units.iter().any(|unit| unit.0 == numeral.unit) {
            units.push((numeral.unit, row));
        }
        if code.is_none() && loses_digits(&cell, values[row]) {
            code = Some(cell.clone());
        }
        if ambiguous.is_none() && numeral.is_ambiguous() {
            ambiguous = Some((cell, numeral));
        }
    }
    let mark = match (chosen.or(marks.majority()), &ambiguous) {
        (Some(mark), _) => mark,
        (None, Some((cell, numeral))) => settle(name, cell, numeral, clues, account),
        (None, None) => presumed,
    };
    if mark != presumed && ambiguous.is_some() {
        for (row, cell) in cells.present() {
            values[row] = Numeral::read(&cell).map_or(f64::NAN, |numeral| value(&numeral, mark));
        }
    }
    if marks.majority().is_some() || ambiguous.is_some() {
        account.took("decimal", mark.word());
    }
    if chosen.is_none() && marks.point > 0 && marks.comma > 0 {
        let doubt = ambiguous.map(|(cell, numeral)| {
            format!(" {} was read as {}.", quoted(&cell), number::format(numeral.value(mark)))
        });
        account.note(format!("{name} mixes decimal points and decimal commas; both were read as decimal marks.{}", doubt.unwrap_or_default()), None);
    }
    if let [(_, first), (_, second), ..] = units[..] {
        let [first, second] =
            [first, second].map(|row| format!("{} in row {}", quoted(&(cells.cell)(row)), row + 1));
        account.note(format!("{name} mixes units, as in {first} and {second}; the numbers were read without converting them."), None);
    }
    if let Some(code) = code {
        account.note(
            format!(
                "{name} is read as numbers, which do not keep every digit of a code such as {}.",
                quoted(&code)
            ),
            account.keep_as_text(name),
        );
    }
    Column::from_finite(name.into(), Kind::Number, values)
}

/// The mark for a column that shows none of its own, all its cells being like `1,234` or `1.234`.
fn settle(name: &str, cell: &str, numeral: &Numeral, clues: Clues, account: &mut Account) -> Mark {
    let has_comma = cell.contains(',');
    let is_money = !["", "%"].contains(&numeral.unit);
    let mark = match (clues.separator, clues.mark) {
        (Some(b','), _) if !has_comma => return Mark::Point,
        (_, Some(Mark::Point)) if !has_comma || clues.separator == Some(b',') => {
            return Mark::Point;
        }
        // A price such as $1,250 seldom has three decimals.
        _ if is_money && has_comma => Mark::Point,
        (_, Some(Mark::Comma)) if has_comma => return Mark::Comma,
        (_, Some(mark)) => mark,
        (Some(b';'), None) if has_comma => Mark::Comma,
        (_, None) => Mark::Point,
    };
    let [taken, other] = [mark, mark.other()].map(|mark| number::format(numeral.value(mark)));
    let text = format!(
        "In {name}, {} is ambiguous: it was read as {taken}, with a decimal {}, but could be {other}.",
        quoted(cell),
        mark.word()
    );
    let other = mark.other().word();
    account.note(text, Some(Fix::option(&format!("Use a decimal {other}"), "decimal", other)));
    mark
}

/// A postcode's leading zero, or the end of a long serial number.
pub(in crate::import) fn loses_digits(cell: &str, value: f64) -> bool {
    all_digits(cell)
        && ((cell.len() >= 5 && cell.starts_with('0'))
            || (cell.trim_end_matches('0').len() > 15 && format!("{value:.0}") != cell))
}
