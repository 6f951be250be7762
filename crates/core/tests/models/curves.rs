use residua_core::curves::{Curve, Data, Failure};
use residua_core::formula::Formula;
use residua_core::nonlinear::{Parameter, Problem, refit};
use residua_core::random::Random;
use residua_core::vector::range;

/// (first x, span of x, size of y)
pub const SCALES: [(f64, f64, f64); 8] = [
    (1e-7, 1e-6, 1e-6),
    (1e-7, 1e-6, 1e6),
    (1e-4, 1e-3, 1.0),
    (0.1, 1.0, 1.0),
    (100.0, 1e3, 1e-3),
    (1e5, 1e6, 1e-6),
    (1e5, 1e6, 1e6),
    (1990.0, 30.0, 300.0),
];

fn points(x: &[f64], y: &[f64]) -> Data {
    Data::new(x.to_vec().into(), y.to_vec().into(), None, false)
}

pub struct Simulation {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub formula: Formula,
    pub truth: Vec<f64>,
    pub true_sse: f64,
}

/// Sixty points on a curve with random parameters, with noise of a thousandth of its range.
pub fn simulate(curve: Curve, scale: (f64, f64, f64), random: &mut Random) -> Simulation {
    let (first, span, size) = scale;
    let x: Vec<f64> = (0..60).map(|i| first + span * f64::from(i) / 59.0).collect();
    let origin = points(&x, &x).origin();
    let sign = if random.below(2) == 0 { 1.0 } else { -1.0 };
    let mut about = |value: f64| value * (0.7 + 0.6 * random.uniform());
    let (height, base, middle) = (about(size), about(0.3 * size), first + about(0.5 * span));
    let log_span = (span / first).ln_1p();
    let truth = match curve {
        Curve::Line | Curve::Quadratic | Curve::Cubic | Curve::Quartic => {
            let powers = 0..curve.parameters().len() as i32;
            powers.map(|power| about(size) / (sign * span).powi(power)).collect()
        }
        Curve::Exponential => vec![height, about(3.0 * sign / span)],
        Curve::ExponentialOffset => vec![height, about(3.0 * sign / span), base],
        Curve::Power => vec![height, about(3.0 * sign / log_span)],
        Curve::Logarithmic => vec![base, sign * height],
        Curve::Reciprocal => vec![base, sign * height * first],
        Curve::Logistic3 | Curve::Gompertz => vec![height, about(9.0 * sign / span), middle],
        Curve::Logistic4 => vec![base, height, about(12.0 * sign / span), middle],
        Curve::DoseResponse => vec![base, height, about(12.0 * sign / log_span), middle],
        Curve::MichaelisMenten => vec![height, 0.5 * middle],
        Curve::Gaussian => vec![sign * height, middle, about(0.1 * span)],
        Curve::GaussianBaseline => vec![sign * height, middle, about(0.1 * span), base],
        Curve::Sinusoid => vec![height, about(0.2 * span), about(2.0 * sign), base],
    };
    let formula = curve.formula(origin);
    let exact = formula.evaluate(&[&x], &truth, x.len());
    let (least, greatest) = range(&exact);
    let noise: Vec<f64> = x.iter().map(|_| 1e-3 * (greatest - least) * random.normal()).collect();
    let y = exact.iter().zip(&noise).map(|(y, e)| y + e).collect();
    Simulation { x, y, formula, truth, true_sse: noise.iter().map(|e| e * e).sum() }
}

#[test]
fn recovers_every_curve_at_every_scale() {
    let mut random = Random::new(5);
    for curve in Curve::ALL {
        for scale in SCALES.repeat(3) {
            let Simulation { x, y, truth, true_sse, .. } = simulate(curve, scale, &mut random);
            let fitted = points(&x, &y).fit(curve);
            let fit = fitted.unwrap_or_else(|why| panic!("{curve:?} {scale:?}: {why:?}")).fit;
            assert!(fit.sse <= true_sse, "{curve:?} {scale:?}");
            let errors = fit.estimates.covariance.standard_errors();
            for ((found, truth), error) in fit.estimates.values.iter().zip(truth).zip(errors) {
                let misses = (found - truth).abs() / error.unwrap();
                assert!(misses < 4.5, "{curve:?} {scale:?}: {found} for {truth}");
            }
        }
    }
}

#[test]
fn a_long_table_gets_the_fit_of_all_its_rows() {
    let (mut random, scale) = (Random::new(8), (100.0, 1e3, 5.0));
    // Crowded at the low end, so that groups close both by count and by width.
    let x: Vec<f64> = (0..25_000).map(|_| scale.0 + scale.1 * random.uniform().powi(3)).collect();
    let weights: Vec<f64> = x.iter().map(|_| 0.5 + random.uniform()).collect();
    for curve in Curve::ALL {
        let Simulation { formula, truth, .. } = simulate(curve, scale, &mut random);
        let exact = formula.evaluate(&[&x], &truth, x.len());
        let (least, greatest) = range(&exact);
        let y: Vec<f64> =
            exact.iter().map(|y| y + 0.1 * (greatest - least) * random.normal()).collect();
        let data =
            Data::new(x.clone().into(), y.clone().into(), Some(weights.clone().into()), false);
        let fit = data.fit(curve).unwrap_or_else(|why| panic!("{curve:?}: {why:?}")).fit;

        let from_truth = |&start: &f64| Parameter { start: Some(start), ..Parameter::FREE };
        let parameters: &Vec<_> = &truth.iter().map(from_truth).collect();
        let (formula, columns, y, weights) = (&formula, &[&x[..]], &y, Some(&weights[..]));
        let direct =
            refit(&Problem { formula, parameters, columns, y, weights, known_variance: false });
        assert_eq!(fit.rows, x.len());
        assert!((fit.sse / direct.unwrap().sse - 1.0).abs() < 1e-9, "{curve:?}");
    }
}

#[test]
fn says_why_a_curve_cannot_fit() {
    let x = [-2.0, -1.0, 1.0, 2.0, 2.0];
    let data = points(&x, &[1.0, 3.0, 4.0, 7.0, 8.0]);
    let failure = |curve| data.fit(curve).unwrap_err();
    assert_eq!(failure(Curve::Logarithmic), Failure::NeedsPositiveX);
    assert_eq!(failure(Curve::Power), Failure::NeedsNonNegativeX);
    assert_eq!(failure(Curve::Reciprocal), Failure::SpansZero);
    assert_eq!(failure(Curve::Quartic), Failure::TooFewDistinctX { needed: 5 });
}

#[test]
fn finds_no_ceiling_in_pure_growth() {
    let x: Vec<f64> = (0..20).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| (0.3 * x).exp()).collect();
    let data = points(&x, &y);
    for curve in [Curve::Logistic3, Curve::Gompertz, Curve::MichaelisMenten, Curve::Gaussian] {
        assert!(data.fit(curve).is_err(), "{curve:?}");
    }
    let values = data.fit(Curve::Exponential).unwrap().fit.estimates.values;
    assert!((values[0] - 1.0).abs() < 1e-12 && (values[1] - 0.3).abs() < 1e-13);
}
