//! A column of written dates or times.

use super::{Account, Cells, Clues, Fix, quoted};
use crate::date::{self, Order, Written};
use crate::number::Mark;
use crate::{Column, Kind};

/// Each order with its value of the `dates` option and its description.
const ORDERS: [(Order, &str, &str); 3] = [
    (Order::DayFirst, "dmy", "day first"),
    (Order::MonthFirst, "mdy", "month first"),
    (Order::YearFirst, "ymd", "year first"),
];

/// `None` if the cells only look like dates, as the seasons 2011-12 and 2012-13 do.
pub(super) fn read(cells: &Cells, clues: Clues, account: &mut Account) -> Option<Column> {
    let (mut readable, mut times, mut days) = ([0; 3], 0, 0);
    let (mut timed, mut zoned, mut dotted, mut monthly, mut ordered, mut spans) =
        (false, false, false, false, false, false);
    for (_, cell) in cells.present() {
        let Some(written) = Written::read(&cell) else {
            spans |= cell.len() == 7 && cell.as_bytes()[4].is_ascii_punctuation();
            continue;
        };
        *(if written.kind() == Kind::Time { &mut times } else { &mut days }) += 1;
        timed |= written.kind() == Kind::DateTime;
        zoned |= written.zoned;
        dotted |= written.dotted;
        monthly |= written.is_year_and_month();
        if written.depends_on_order() {
            ordered = true;
            for (count, (order, ..)) in readable.iter_mut().zip(ORDERS) {
                *count += usize::from(written.days(order).is_some());
            }
        }
    }
    if monthly && spans {
        return None;
    }
    let european = dotted || clues.mark == Some(Mark::Comma) || clues.separator == Some(b';');
    let mut likeliest = if european { [0, 1, 2] } else { [1, 0, 2] };
    likeliest.sort_by_key(|&index| std::cmp::Reverse(readable[index]));
    let chosen = ORDERS.iter().position(|order| account.options.get("dates") == Some(order.1));
    let (order, key, description) = ORDERS[chosen.unwrap_or(likeliest[0])];
    if ordered {
        account.took("dates", key);
    }
    let (other, other_key, other_description) = ORDERS[likeliest[1]];
    if ordered && chosen.is_none() && !dotted && readable[likeliest[0]] == readable[likeliest[1]] {
        let differing = cells.present().find_map(|(_, cell)| {
            let written = Written::read(&cell)?;
            let (taken, other) = (written.days(order)?, written.days(other)?);
            (taken != other).then_some((cell, taken))
        });
        if let Some((cell, taken)) = differing {
            let (name, taken) = (cells.name, date::format(taken, Kind::Date));
            let text = format!(
                "The dates in {name} are ambiguous: they were read {description}, so {} is {taken}.",
                quoted(&cell)
            );
            account.note(
                text,
                Some(Fix::option(&format!("Read them {other_description}"), "dates", other_key)),
            );
        }
    }
    if zoned {
        account.note(
            format!("The times in {} name a time zone, and were converted to UTC.", cells.name),
            None,
        );
    }
    let kind = match (times > days, timed) {
        (true, _) => Kind::Time,
        (false, true) => Kind::DateTime,
        (false, false) => Kind::Date,
    };
    let value = |cell: &str| {
        Written::read(cell)
            .filter(|written| (written.kind() == Kind::Time) == (kind == Kind::Time))?
            .days(order)
    };
    Some(Column::from_finite(
        cells.name.into(),
        kind,
        cells.iter().map(|cell| value(&cell).unwrap_or(f64::NAN)).collect(),
    ))
}
