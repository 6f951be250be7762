use residua_core::binary::{self, Failure, Fit, Link};
use residua_core::least_squares::Design;
use residua_core::random::Random;

fn fit(columns: &[&[f64]], y: &[f64], link: Link) -> Result<Fit, Failure> {
    binary::fit(&Design::new(columns.iter().copied(), y), link, &|_| {})
}

/// With one predictor the estimates exist exactly when the two classes' ranges overlap.
#[test]
fn separation_is_found_exactly_when_the_classes_do_not_overlap() {
    let mut random = Random::new(3);
    for round in 0..600 {
        let x: Vec<f64> = (0..8).map(|_| random.below(6).pow(round % 4 + 1) as f64).collect();
        let y: Vec<f64> = x.iter().map(|x| f64::from(x + 2.0 * random.normal() > 3.0)).collect();
        let ends = |class: f64| {
            let members = x.iter().zip(&y).filter(|pair| *pair.1 == class);
            members.fold((f64::MAX, f64::MIN), |(low, high), (&x, _)| (low.min(x), high.max(x)))
        };
        let (zeros, ones) = (ends(0.0), ends(1.0));
        if zeros.0 > zeros.1 || ones.0 > ones.1 {
            continue;
        }
        for link in [Link::Logit, Link::Probit] {
            let outcome = fit(&[&x], &y, link).map(|fit| fit.deviance);
            if zeros.1 > ones.0 && ones.1 > zeros.0 {
                assert!(outcome.is_ok(), "{x:?} {y:?} {link:?} {outcome:?}");
            } else {
                assert!(matches!(outcome, Err(Failure::Separation { .. })), "{x:?} {y:?} {link:?}");
            }
        }
    }
}

#[test]
fn a_small_group_with_no_events_is_separation() {
    let mut random = Random::new(4);
    let x: Vec<f64> = (0..3000).map(|_| 2000.0 + random.normal()).collect();
    let group: Vec<f64> = (0..3000).map(|i| f64::from(i < 3)).collect();
    let y: Vec<f64> =
        (0..3000).map(|i| f64::from(i >= 3 && x[i] + random.normal() > 2e3)).collect();
    for link in [Link::Logit, Link::Probit] {
        assert_eq!(fit(&[&x, &group], &y, link).unwrap_err(), Failure::Separation { rows: 3 });
    }
}

#[test]
fn a_far_point_on_the_right_side_changes_nothing() {
    let (x, y) = ([1.0, 2.0, 3.0, 4.0, 5.0, 1e7], [0.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
    for link in [Link::Logit, Link::Probit] {
        let (with, without) = (fit(&[&x], &y, link), fit(&[&x[..5]], &y[..5], link));
        assert!((with.unwrap().deviance - without.unwrap().deviance).abs() < 1e-9);
    }
}
