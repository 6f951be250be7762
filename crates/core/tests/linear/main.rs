//! The linear numerics, against R (`answers.R`), exact arithmetic (`exact.py`) and brute force.

mod accuracy;
mod against_r;
mod selection;

use residua_core::random::Random;
use serde_json::Value;

fn numbers(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .expect("a list")
        .iter()
        .map(|number| number.as_f64().expect("a number"))
        .collect()
}

#[track_caller]
fn assert_digits<V: Into<Option<f64>>>(
    got: impl IntoIterator<Item = V>,
    want: &[f64],
    digits: i32,
) {
    let got: Vec<f64> = got.into_iter().map(|value| value.into().unwrap_or(f64::NAN)).collect();
    assert_eq!(got.len(), want.len());
    for (index, (got, want)) in got.iter().zip(want).enumerate() {
        assert!(
            (got - want).abs() <= want.abs() * 10f64.powi(-digits),
            "value {index}: {got:e} for {want:e}"
        );
    }
}

fn known(values: &[Option<f64>]) -> Vec<f64> {
    values.iter().map(|value| value.expect("a defined value")).collect()
}

/// Correlated predictors, and a y that depends on every third.
fn simulate(seed: u64, rows: usize, predictors: usize) -> (Vec<Vec<f64>>, Vec<f64>) {
    let mut random = Random::new(seed);
    let shared: Vec<f64> = (0..rows).map(|_| random.normal()).collect();
    let x: Vec<Vec<f64>> = (0..predictors)
        .map(|_| shared.iter().map(|s| 10.0 + 2.0 * s + random.normal()).collect())
        .collect();
    let y = (0..rows)
        .map(|row| x.iter().step_by(3).map(|x| 0.4 * x[row]).sum::<f64>() + random.normal())
        .collect();
    (x, y)
}
