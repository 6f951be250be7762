use residua_core::curves::Curve;
use residua_core::formula::Formula::{self, Column, Constant, Parameter as P};
use residua_core::formula::Function::Exp;
use residua_core::nonlinear::{self, Failure, Fit, Parameter, Problem, Route};
use residua_core::random::Random;

use crate::curves::{SCALES, Simulation, simulate};

const X: [f64; 6] = [1.0, 2.0, 3.0, 5.0, 7.0, 10.0];
const Y: [f64; 6] = [4.1, 6.2, 7.9, 9.1, 9.8, 9.9];

fn fit(formula: &Formula, parameters: &[Parameter], x: &[f64], y: &[f64]) -> Result<Fit, Failure> {
    let problem =
        Problem { formula, parameters, columns: &[x], y, weights: None, known_variance: false };
    nonlinear::fit(&problem, &|_| {})
}

fn saturation() -> Formula {
    P(0) * (Constant(1.0) - (-P(1) * Column(0)).through(Exp))
}

#[test]
fn the_search_fits_every_curve_without_knowing_which_it_is() {
    let mut random = Random::new(9);
    for curve in Curve::ALL {
        for scale in SCALES {
            let Simulation { x, y, formula, truth, true_sse } = simulate(curve, scale, &mut random);
            let found = fit(&formula, &vec![Parameter::FREE; truth.len()], &x, &y).map(|f| f.sse);
            assert!(
                found.as_ref().is_ok_and(|&sse| sse <= true_sse),
                "{curve:?} {scale:?} {found:?}"
            );
        }
    }
}

#[test]
fn the_search_works_from_a_sample_of_a_long_table() {
    let mut random = Random::new(2);
    let x: Vec<f64> = (0..20_000).map(|_| 10.0 * random.uniform()).collect();
    let exact = saturation().evaluate(&[&x], &[10.0, 0.5], x.len());
    let y: Vec<f64> = exact.iter().map(|y| y + random.normal()).collect();
    let values = fit(&saturation(), &[Parameter::FREE; 2], &x, &y).unwrap().estimates.values;
    assert!((values[0] - 10.0).abs() < 0.06 && (values[1] - 0.5).abs() < 0.012, "{values:?}");
}

#[test]
fn a_start_on_a_plateau_is_retried() {
    let searched = fit(&saturation(), &[Parameter::FREE; 2], &X, &Y).unwrap();
    let starts = [1.0, 900.0].map(|start| Parameter { start: Some(start), ..Parameter::FREE });
    let retried = fit(&saturation(), &starts, &X, &Y).unwrap();
    assert_eq!(retried.route, Route::Retried);
    assert!((retried.estimates.values[1] / searched.estimates.values[1] - 1.0).abs() < 1e-7);
}

#[test]
fn a_bound_that_binds_is_the_same_as_fixing() {
    for (index, upper) in [(0, 9.5), (1, 0.4)] {
        let (mut bounded, mut fixed) = ([Parameter::FREE; 2], [Parameter::FREE; 2]);
        (bounded[index].upper, fixed[index]) = (upper, Parameter::fixed(upper));
        let [bounded, fixed] = [bounded, fixed].map(|p| fit(&saturation(), &p, &X, &Y).unwrap());
        assert_eq!(bounded.on_bound, [index]);
        assert_eq!(bounded.estimates.covariance.standard_errors()[index], None);
        assert!((bounded.sse / fixed.sse - 1.0).abs() < 1e-12);
    }
}

#[test]
fn parameters_that_the_data_do_not_determine_are_named() {
    let free = [Parameter::FREE; 3];
    let product = P(0) + P(1) * P(2) * Column(0);
    assert_eq!(fit(&product, &free, &X, &Y).unwrap_err(), Failure::Confounded(vec![1, 2]));
    let level = [5.2, 4.9, 5.0, 5.1, 4.9, 5.0];
    assert_eq!(fit(&saturation(), &free[..2], &X, &level).unwrap_err(), Failure::NoEffect(vec![1]));
}
