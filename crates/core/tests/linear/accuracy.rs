use residua_core::influence::{Case, Influence};
use residua_core::least_squares::{Design, Factor, Fit, FitError, NotPositiveDefinite, powers};
use residua_core::random::Random;
use residua_core::summary::Summary;
use serde_json::Value;

use crate::{assert_digits, known, numbers, simulate};

#[test]
fn ill_conditioned_polynomials_keep_their_digits() {
    let problems: Value = serde_json::from_str(include_str!("exact.json")).unwrap();
    for problem in problems.as_object().unwrap().values() {
        let [x, y, estimate, se] = ["x", "y", "estimate", "se"].map(|key| numbers(&problem[key]));
        // Many copies make the problem too large to be given double-double unasked.
        for copies in [1, 1000] {
            let (columns, y) = (powers(&x.repeat(copies), estimate.len() - 1), y.repeat(copies));
            let design = Design::new(&columns, &y);
            let fit = design.fit().unwrap();
            let shrink = (fit.df_residual() / (x.len() - estimate.len()) as f64).sqrt();
            assert_digits(fit.coefficients().to_vec(), &estimate, 14);
            assert_digits(known(&fit.standard_errors()).iter().map(|se| se * shrink), &se, 13);
            assert_digits(
                [fit.leverages(&design, None).iter().sum::<f64>()],
                &[estimate.len() as f64],
                11,
            );
            assert_digits(
                [fit.residuals(&design).iter().map(|e| e * e).sum::<f64>()],
                &[fit.sse()],
                11,
            );
        }
    }
}

#[test]
fn plain_doubles_agree_with_double_double() {
    for predictors in [1, 5, 6, 7, 13, 18] {
        let (x, y) = simulate(predictors as u64, 601, predictors);
        let design = Design::new(&x, &y);
        let (quick, full) = (design.fit_quickly().unwrap(), design.fit().unwrap());
        assert_digits(quick.coefficients().to_vec(), &known(full.coefficients()), 11);
        assert_digits(quick.standard_errors(), &known(&full.standard_errors()), 13);
    }
}

#[test]
fn row_order_and_units_do_not_matter() {
    let (x, y) = simulate(1, 3000, 12);
    let fit = Design::new(&x, &y).fit().unwrap();
    let mut order: Vec<usize> = (0..y.len()).collect();
    Random::new(2).shuffle(&mut order);
    for (x_unit, y_unit) in
        [(1.0, 1.0), (1e300, 1e300), (1e-300, 1e-300), (1e-150, 3e120), (7.0, 1e300)]
    {
        let change = |values: &[f64], unit: f64| -> Vec<f64> {
            order.iter().map(|&row| values[row] * unit).collect()
        };
        let (x, y): (Vec<_>, _) =
            (x.iter().map(|x| change(x, x_unit)).collect(), change(&y, y_unit));
        let other = Design::new(&x, &y).fit().unwrap();
        let slopes =
            |values: &[Option<f64>]| known(&values[1..]).into_iter().map(|b| b / (y_unit / x_unit));
        assert_digits(slopes(other.coefficients()), &known(&fit.coefficients()[1..]), 10);
        assert_digits(slopes(&other.standard_errors()), &known(&fit.standard_errors()[1..]), 13);
        assert_digits([other.r2()], &known(&[fit.r2()]), 14);
    }
}

#[test]
fn collinear_columns_are_found_in_order() {
    for rows in [30, 30_000] {
        let (x, y) = simulate(3, rows, 2);
        let column = |value: &dyn Fn(usize) -> f64| (0..rows).map(value).collect::<Vec<f64>>();
        let as_saved = |value: f64| format!("{value:.14e}").parse::<f64>().unwrap();
        let dummy = |level: usize| column(&|row| f64::from(row % 3 == level));
        let columns = [
            x[0].clone(),
            column(&|_| 0.1),
            x[1].clone(),
            column(&|row| as_saved(1e6 + x[0][row] / 3.0 - x[1][row])),
            dummy(0),
            dummy(1),
            dummy(2),
            column(&|_| 0.0),
        ];
        let fit = Design::new(&columns, &y).fit().unwrap();
        let aliased: Vec<usize> = (0..9).filter(|&j| fit.coefficients()[j].is_none()).collect();
        assert_eq!(aliased, [2, 4, 7, 8]);
        assert_eq!([2, 4, 7].map(|j| fit.aliased_with(j)), [vec![], vec![1, 3], vec![5, 6]]);
        let clean = Design::new([0, 2, 4, 5].map(|j| &columns[j]), &y).fit().unwrap();
        assert_digits(
            fit.standard_errors().into_iter().flatten(),
            &known(&clean.standard_errors()),
            12,
        );
        assert_digits(
            fit.subset(&[5, 0]).unwrap().standard_errors(),
            &known(&clean.subset(&[3, 0]).unwrap().standard_errors()),
            12,
        );

        let mut row: Vec<f64> = columns.iter().map(|column| column[0]).collect();
        assert!(fit.predict(&row).estimable);
        row[6] = 1.0;
        assert!(!fit.predict(&row).estimable);
    }
}

#[test]
fn degenerate_fits_are_plain() {
    let x = [0.1, 0.2, 0.3, 0.7, 1.1];
    let y = x.map(|x| 3.0 * x);
    let exact = Design::new([&x[..]], &y).fit().unwrap();
    assert_eq!(
        (exact.is_exact(), exact.sse(), exact.r2(), exact.f_test()),
        (true, 0.0, Some(1.0), None)
    );
    assert_eq!(exact.coefficients()[0], Some(0.0));

    let flat = Design::new([&x[..]], &[0.3; 5]).fit().unwrap();
    assert_eq!((flat.coefficients(), flat.r2()), (&[Some(0.3), Some(0.0)][..], None));

    let (many, y) = simulate(4, 3, 6);
    let saturated = Design::new(&many, &y).fit().unwrap();
    assert_eq!((saturated.rank(), saturated.sigma()), (3, None));

    let error = |x: &[f64], y: &[f64]| Design::new([x], y).fit().unwrap_err();
    assert_eq!(error(&[], &[]), FitError::NoRows);
    assert_eq!(error(&[1.0, f64::NAN], &[1.0, 2.0]), FitError::PredictorNotFinite(0));
    assert_eq!(error(&[1.0, 2.0], &[f64::INFINITY, 2.0]), FitError::ResponseNotFinite);
    assert_eq!(error(&[1e-300, 2e-300], &[1e300, 3e300]), FitError::Overflow);
}

#[test]
fn leverage_one_has_no_influence_measures() {
    let (x, y) = ([8.0, 8.0, 8.0, 8.0, 19.0], [6.6, 5.8, 7.7, 8.8, 12.5]);
    let design = Design::new([&x[..]], &y);
    let fit = design.fit().unwrap();
    let residuals = fit.residuals(&design);
    let case =
        Case { residual: residuals[4], leverage: fit.leverages(&design, None)[4], weight: 1.0 };
    let influence = Influence::new(&fit);
    assert_eq!(case.leverage, 1.0);
    assert_eq!(
        [influence.studentized(case), influence.cook(case), influence.dffit(case)],
        [None; 3]
    );
    assert!(fit.hc3(&design, &residuals, None).is_none());
}

#[test]
fn correlations_give_the_same_fit() {
    let (x, y) = simulate(5, 50, 3);
    let fit = Design::new(&x, &y).fit().unwrap();
    let factor = fit.factor();
    let (means, sds) = ([0, 1, 2, 3].map(|j| factor.mean(j)), [0, 1, 2, 3].map(|j| factor.sd(j)));
    let mut correlations = factor.correlations();
    let other =
        Fit::new(Factor::from_correlations(&correlations, &means, &sds, 50.0).unwrap(), true)
            .unwrap();
    assert_digits(other.coefficients().to_vec(), &known(fit.coefficients()), 11);
    assert_digits(other.standard_errors(), &known(&fit.standard_errors()), 12);
    correlations[(0, 2)] = -0.9;
    assert_eq!(
        Factor::from_correlations(&correlations, &means, &sds, 50.0).unwrap_err(),
        NotPositiveDefinite(2)
    );
}

#[test]
fn summaries_survive_offsets_and_extremes() {
    for (centre, step) in [(1e15, 1.0), (0.0, 1e300), (0.0, 1e-300)] {
        let summary =
            Summary::of(&[centre + step, centre + 3.0 * step, centre + 2.0 * step], None).unwrap();
        assert_digits([Some(summary.mean), summary.sd], &[centre + 2.0 * step, step], 15);
    }
    assert_eq!(Summary::of(&[0.1; 7], None).unwrap().sd, Some(0.0));
}
