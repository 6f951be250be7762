use super::*;

fn coverage(options: &str, row: &str) -> f64 {
    cell(&report(CARS, &format!("SIMULATE SAMPLES=4000 {options}")), "coverage", row, "coverage")
}

/// Three standard errors of a count of 4,000 at 95%.
const CHANCE: f64 = 1.04;

#[test]
fn intervals_cover_the_truth_as_often_as_they_promise() {
    let result = report(CARS, "SIMULATE SAMPLES=4000 N=8 CURVE=1 Z=FITTED RHO=0.95");
    for row in ["(Intercept)", "x", "x^2", "z", "curve", "new_case"] {
        assert_near(cell(&result, "coverage", row, "coverage"), 95.0, CHANCE);
    }
    assert_near(coverage("", "x"), 95.0, CHANCE);
    assert_near(coverage("CL=50", "x"), 50.0, 2.4);
}

#[test]
fn broken_assumptions_break_the_coverage() {
    assert!(coverage("N=100 FAN=10", "x") < 87.0);
    assert!(coverage("N=100 FAN=10 FIT=HC3", "x") > 93.0);
    assert!(coverage("AR=0.8", "x") < 65.0);
    assert!(coverage("CURVE=1 STRAIGHT=Y", "curve") < 30.0);
}

#[test]
fn a_confounder_biases_the_slope_by_its_own_times_the_correlation() {
    let result = report(CARS, "SIMULATE Z=OMITTED ZSLOPE=3 RHO=0.5");
    assert_near(cell(&result, "coverage", "x", "mean"), 2.0 + 3.0 * 0.5, 0.06);
}

#[test]
fn a_robust_fit_is_steadier_among_outliers() {
    let sd = |fit| {
        cell(
            &report(CARS, &format!("SIMULATE SAMPLES=200 OUTLIERS=10 FIT={fit}")),
            "coverage",
            "x",
            "sd",
        )
    };
    assert!(sd("ROBUST") < 0.5 * sd("ORDINARY"));
}

#[test]
fn generate_draws_the_first_sample_of_a_simulation() {
    let simulated = report(CARS, "SIMULATE SAMPLES=1 SEED=9 AR=0.5 SKEWED=Y");
    let fitted = report(CARS, "GENERATE SEED=9 AR=0.5 SKEWED=Y EXTRA=3\nREGRESS y x");
    assert_near(
        cell(&fitted, "coefficients", "x", "estimate"),
        cell(&simulated, "coverage", "x", "mean"),
        1e-12,
    );
    let noise = report(CARS, "GENERATE N=5000 SLOPE=0 EXTRA=9 SKEWED=Y\nMODEL y ~ .");
    assert_eq!(cell(&noise, "fit", "model", "df_model"), 10.0);
    assert_near(cell(&noise, "fit", "model", "see"), 2.0, 0.12);
    assert!(cell(&noise, "fit", "model", "r2") < 0.006);
}
