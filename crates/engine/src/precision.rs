//! Chooses how many digits an equation is shown with.
//!
//! Four are enough for most, but where large terms cancel, as in a polynomial in calendar years,
//! a reader who copied a four-digit equation would get nonsense from it.

use std::rc::Rc;

use residua_core::vector;
use residua_data::{Column, Table};
use residua_report::Equation;

use crate::evaluate::evaluate;
use crate::{Dataset, Sample};

/// The rounded equation may miss the exact one by this share of the range of its values.
const TOLERANCE: f64 = 0.002;
const ROWS_TRIED: usize = 32;
const ALL_DIGITS: usize = 17;

/// `inputs` are the columns that the equations use, in the rows that were fitted.
pub fn choose_digits(equations: &mut [Equation], inputs: &[Column]) {
    let rows = inputs.first().map_or(0, Column::len);
    let tried: Vec<usize> = (0..rows).step_by(rows / ROWS_TRIED + 1).collect();
    let table = Table::new(inputs.iter().map(|input| input.select(&tried)).collect());
    let sample = Sample::active(&Rc::new(Dataset::new(table)));
    for equation in equations {
        let Ok(exact) = evaluate(&equation.right, &sample) else { continue };
        let (low, high) = vector::range(&exact.values);
        let is_faithful = |digits: &usize| {
            evaluate(&equation.right.rounded(*digits), &sample).is_ok_and(|rounded| {
                let mut pairs = rounded.values.iter().zip(exact.values.iter());
                pairs.all(|(rounded, exact)| {
                    exact.is_nan() || (rounded - exact).abs() <= TOLERANCE * (high - low)
                })
            })
        };
        // A level line has no range to judge by.
        if high - low > 1e-12 * high.abs() {
            equation.digits = (equation.digits..ALL_DIGITS).find(is_faithful).unwrap_or(ALL_DIGITS);
        }
    }
}
