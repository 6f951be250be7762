use std::sync::LazyLock;

use residua_core::distributions::*;
use residua_core::influence::{Case, Influence};
use residua_core::least_squares::{Design, PreciseColumn};
use residua_core::residual_tests::*;
use residua_core::robust::Robust;
use residua_core::smooth::{DEFAULT_SPAN, smooth};
use residua_core::summary::{Summary, median, mode, quantile, ranks};
use residua_core::transform::{LADDER, Search, Transform};
use residua_core::{correlation, vector};
use serde_json::Value;

use crate::{assert_digits, known, numbers};

static R: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("answers.json")).unwrap());

fn data<const N: usize>(names: [&str; N]) -> [Vec<f64>; N] {
    names.map(|name| numbers(&R["data"][name]))
}

#[test]
fn tails() {
    let [x, df1, df2, f, chi_square, t, density] =
        ["x", "df1", "df2", "f", "chi_square", "t", "t_density"]
            .map(|key| numbers(&R["tails"][key]));
    let rows = || 0..x.len();
    assert_digits(
        rows().map(|i| f_upper(x[i], df1[i], df2[i])),
        &f.iter().map(|f| f.exp()).collect::<Vec<_>>(),
        11,
    );
    assert_digits(rows().map(|i| chi_square_upper(x[i] * df1[i], df1[i])), &chi_square, 11);
    assert_digits(rows().map(|i| t_two_sided(x[i], df2[i])), &t, 12);
    assert_digits(rows().map(|i| t_density(x[i], df2[i])), &density, 12);
    // With two numerator degrees of freedom the tail is (1 + 2f/df)^(−df/2).
    assert_digits([f_log_upper(1e5, 2.0, 1e6)], &[-5e5 * 0.2f64.ln_1p()], 13);
}

#[test]
fn quantiles() {
    let [p, df, normal, t, chi_square] =
        ["p", "df", "normal", "t", "chi_square"].map(|key| numbers(&R["quantiles"][key]));
    assert_digits(p.iter().map(|&p| normal_quantile(p)), &normal, 14);
    assert_digits(p.iter().map(|&p| t_quantile(p, f64::INFINITY)), &normal, 13);
    assert_digits(p.iter().zip(&df).map(|(&p, &df)| t_quantile(p, df)), &t, 12);
    assert_digits(p.iter().zip(&df).map(|(&p, &df)| chi_square_quantile(p, df)), &chi_square, 11);
}

#[test]
fn summaries_and_correlations() {
    let [a, b, c, y, count] = data(["a", "b", "c", "y", "count"]);
    let describe = |y: &[f64], counts| {
        let summary = Summary::of(y, counts).unwrap();
        let shape = summary.shape(y, counts);
        [
            Some(summary.mean),
            summary.sd,
            median(y, counts),
            quantile(y, counts, 0.3),
            shape.skewness,
            shape.kurtosis,
        ]
    };
    assert_digits(describe(&y, None), &numbers(&R["summary"]), 13);
    assert_digits(describe(&y, Some(&count)), &known(&describe(&repeated(&y, &count), None)), 13);
    assert_eq!(ranks(&count), numbers(&R["ranks"]));
    assert_eq!(mode(&[3.0, 1.0, 3.0, 1.0, 2.0], None), Some((1.0, 2.0)));

    let test = correlation::test(correlation::pearson(&a, &y, None).unwrap(), 38.0).unwrap();
    assert_digits([test.t, Some(test.p)], &numbers(&R["correlation"]), 12);
    let matrix = correlation::matrix(&[&y, &a, &b, &c], None);
    assert_digits([correlation::partial(&matrix).unwrap()[(0, 1)]], &numbers(&R["partial"]), 13);
    let (given, controls) =
        correlation::partial_given(&correlation::matrix(&[&y, &a, &b, &c, &b], None), 3);
    assert_digits([given[(0, 1)]], &numbers(&R["partial"]), 13);
    assert_eq!(controls, 2);
}

#[test]
fn fits_and_influence() {
    let (x, [y, w, cluster]) = (data(["a", "b", "c"]), data(["y", "w", "cluster"]));
    let clusters: Vec<usize> = cluster.iter().map(|&cluster| cluster as usize).collect();
    for (name, weights, intercept) in
        [("plain", None, true), ("weighted", Some(&w[..]), true), ("origin", None, false)]
    {
        let check =
            |key: &str, got: Vec<Option<f64>>| assert_digits(got, &numbers(&R[name][key]), 11);
        let design = Design::new(&x, &y).weighted(weights).with_intercept(intercept);
        for fit in [design.fit().unwrap(), design.fit_quickly().unwrap()] {
            check("estimate", fit.coefficients().to_vec());
            check("se", fit.standard_errors());
            check("sigma", vec![fit.sigma()]);
            check("r2", vec![fit.r2()]);
            check("adj_r2", vec![fit.adjusted_r2()]);
            check("f", vec![fit.f_test().map(|test| test.f)]);
            check(
                "new_se",
                vec![fit.sigma().map(|sigma| sigma * fit.predict(&[12.0, -1.0, 2.0]).unit_se)],
            );
            check(
                "sequential",
                (0..3)
                    .map(|j| {
                        Some(fit.sequential_test(&[j + usize::from(intercept)]).sum_of_squares)
                    })
                    .collect(),
            );

            let (residuals, leverages) = (fit.own_residuals(&design), fit.leverages(&design, None));
            check("hc3", fit.hc3(&design, &residuals, None).unwrap().standard_errors());
            check(
                "clustered",
                fit.clustered(&design, &residuals, &clusters, 8).unwrap().standard_errors(),
            );
            let influence = Influence::new(&fit);
            let case = |row: usize| Case {
                residual: residuals[row],
                leverage: leverages[row],
                weight: design.weight(row),
            };
            let each = |measure: &dyn Fn(Case, usize) -> Option<f64>| -> Vec<Option<f64>> {
                (0..y.len()).map(|row| measure(case(row), row)).collect()
            };
            let changes = influence.changes(&fit, &design, 0..y.len(), case);
            check("residual", each(&|case, _| Some(case.residual)));
            check("leverage", each(&|case, _| Some(case.leverage)));
            check("studentized", each(&|case, _| influence.studentized(case)));
            check("deleted", each(&|case, _| influence.deleted(case)));
            check("cook", each(&|case, _| influence.cook(case)));
            check("dffits", each(&|case, _| influence.dffits(case)));
            check("covratio", each(&|case, _| influence.covratio(case)));
            check("dfbeta", each(&|_, row| changes.dfbeta(row, 1)));
            check("dfbetas", each(&|_, row| changes.dfbetas(row, 0)));
        }
    }
}

#[test]
fn term_tests_and_collinearity() {
    let (x, [y]) = (data(["a", "b", "c"]), data(["y"]));
    let product = PreciseColumn::product((&x[0]).into(), (&x[1]).into());
    let fit = Design::new([&x[0], &x[1], &product.high], &y).fit().unwrap();
    let tests =
        [fit.partial_test(&[1], &[3]), fit.partial_test(&[2], &[3]), fit.partial_test(&[3], &[])];
    assert_digits(tests.map(|test| test.sum_of_squares), &numbers(&R["type_two"]), 12);

    let design = Design::new(&x, &y);
    let fit = design.fit().unwrap();
    let covariance = fit.hc3(&design, &fit.residuals(&design), None).unwrap();
    let (wald, df) = covariance.wald(fit.coefficients(), &[1, 2]).unwrap();
    assert_digits([wald / df as f64], &numbers(&R["wald"]), 12);
    assert_digits(fit.vif().split_off(1), &numbers(&R["vif"]), 13);
    assert_digits(fit.inverse_correlations().diagonal().iter().copied(), &numbers(&R["vif"]), 13);
    assert_digits([fit.determinant()], &numbers(&R["determinant"]), 13);
    let dimensions = fit.dimensions();
    assert_digits(
        dimensions.iter().map(|dimension| dimension.condition_index),
        &numbers(&R["condition"]),
        12,
    );
    assert_digits(dimensions[3].proportions.clone(), &numbers(&R["proportions"]), 11);
}

#[test]
fn robust_fits() {
    let (x, [y, w]) = (data(["a", "b", "c"]), data(["y", "w"]));
    for (name, weights) in [("robust", None), ("robust_weighted", Some(&w[..]))] {
        let robust = Robust::new(&Design::new(&x, &y).weighted(weights), None, &|_| {}).unwrap();
        assert!(robust.converged);
        assert_digits(robust.fit.coefficients().to_vec(), &numbers(&R[name]["estimate"]), 7);
        assert_digits(robust.covariance().unwrap().standard_errors(), &numbers(&R[name]["se"]), 8);
        assert_digits([robust.scale], &numbers(&R[name]["scale"]), 8);
    }
}

#[test]
fn a_robust_fit_stops_on_an_exact_majority() {
    let x: Vec<f64> = (0..20).map(f64::from).collect();
    let mut y: Vec<f64> = x.iter().map(|x| 0.1 * x + 0.7).collect();
    y[5] = 1e9;
    let robust = Robust::new(&Design::new([&x], &y), None, &|_| {}).unwrap();
    assert_digits(robust.fit.coefficients().to_vec(), &[0.7, 0.1], 13);
    assert_eq!((robust.converged, robust.scale, robust.weights[5]), (true, 0.0, 0.0));
}

#[test]
fn transformation_search() {
    let [x, y] = data(["b", "y"]).map(|column| column.repeat(20));
    let design = Design::new([&x], &y);
    let search = Search::new(&design, None, &LADDER, &LADDER);
    assert_digits(
        search.candidates.iter().map(|candidate| candidate.r2),
        &numbers(&R["search"]["r2"]),
        10,
    );
    let likelihoods =
        search.candidates.iter().map(|candidate| candidate.log_likelihood.map(|sum| sum / 20.0));
    assert_digits(likelihoods, &numbers(&R["search"]["log_likelihood"]), 12);
    assert_digits(search.original_r2(&design), &numbers(&R["search"]["original_r2"]), 10);
}

#[test]
fn the_search_prefers_an_exact_and_then_a_mild_curve() {
    let [x] = data(["a"]);
    let best = |y: &[f64]| {
        let search = Search::new(&Design::new([&x], y), None, &LADDER, &LADDER);
        assert_eq!(search.best_by_r2(), search.best_by_likelihood());
        let best = search.candidates[search.best_by_r2().unwrap()];
        (best.x.power, best.y.power)
    };
    assert_eq!(best(&x), (1.0, 1.0));
    assert_eq!(best(&x.iter().map(|x| 3.0 * (0.4 * x).exp()).collect::<Vec<_>>()), (1.0, 0.0));
    assert_eq!(Transform::new(0.5, 0.0).invert(-1.0), None);
    assert_eq!(Transform::new(-1.0, 2.0).apply(-1.0), None);
}

#[test]
fn residual_tests_and_smoother() {
    let (x, [y]) = (data(["a", "b", "c"]), data(["y"]));
    let design = Design::new(&x, &y);
    let fit = design.fit().unwrap();
    let residuals = fit.residuals(&design);
    assert_digits([durbin_watson(&residuals)], &numbers(&R["durbin_watson"]), 13);
    assert_digits(
        autocorrelations(&residuals, 5, false).iter().map(|lag| lag.r),
        &numbers(&R["acf"]),
        12,
    );
    let (test, _) = breusch_pagan(&design, &residuals, None).unwrap();
    assert_digits([test.statistic, test.p], &numbers(&R["breusch_pagan"]), 12);
    let test = reset(&design, &fit, &fit.fitted(&design)).unwrap().test;
    assert_digits([test.f, test.p()], &numbers(&R["reset"]), 10);
    let tests = [3, 4, 5, 6, 11, 12, 40].map(|n| shapiro_wilk(&y[..n]).unwrap());
    assert_digits(
        tests.iter().flat_map(|test| [test.statistic, test.p]),
        &numbers(&R["shapiro_wilk"]),
        10,
    );
    assert_digits(
        smooth(&x[0], &y, DEFAULT_SPAN).iter().map(|point| point.1),
        &numbers(&R["lowess"]),
        7,
    );
}

fn repeated(values: &[f64], counts: &[f64]) -> Vec<f64> {
    values.iter().zip(counts).flat_map(|(&value, &count)| vec![value; count as usize]).collect()
}

#[test]
fn frequencies_repeat_rows() {
    let results = |design: &Design, counts: Option<&[f64]>| {
        let fit = design.fit().unwrap();
        let residuals = fit.residuals(design);
        let robust = Robust::new(design, counts, &|_| {}).unwrap();
        let line = Design { columns: design.columns[..1].to_vec(), ..design.clone() };
        let search = Search::new(&line, counts, &LADDER, &LADDER);
        let single = vec![
            fit.log_likelihood(),
            Some(fit.factor().sd(0)),
            Some(vector::range(&fit.leverages(design, counts)).1),
            breusch_pagan(design, &residuals, counts).map(|(test, _)| test.p),
            search.candidates[10].log_likelihood,
            search.original_r2(&line)[10],
        ];
        let hc3 = fit.hc3(design, &residuals, counts).unwrap();
        [
            single,
            fit.standard_errors(),
            hc3.standard_errors(),
            robust.covariance().unwrap().standard_errors(),
        ]
        .concat()
    };
    let [a, b, y, counts] = data(["a", "b", "y", "count"]);
    let counted =
        Design::new([&a, &b], &y).weighted(Some(&counts)).with_observations(counts.iter().sum());
    let [a, b, y] = [&a, &b, &y].map(|column| repeated(column, &counts));
    assert_digits(
        results(&counted, Some(&counts)),
        &known(&results(&Design::new([&a, &b], &y), None)),
        9,
    );
}
