//! The numbers are those of R's `summary(lm(dist ~ speed, cars))` and its relatives.

use residua_engine::explain::{Spot, Working, explain};

use crate::support::{example, try_run};

const PLAIN: &str = "REGRESS dist WITH speed";

fn spell(working: Option<Working>) -> String {
    working.map_or("none".into(), |w| format!("{} = {} = {}", w.formula, w.numbers, w.result))
}

fn working(command: &str, table: &str, row: &str, column: &str) -> Option<Working> {
    let section = if table == "anova" { "fit" } else { table }.into();
    let spot =
        Spot::Cell { section, table: table.into(), row: Some(row.into()), column: column.into() };
    explain(&try_run(example("cars"), command).unwrap(), &spot)?.working
}

#[test]
fn formulas_carry_the_numbers_of_the_data() {
    for (table, row, column, expected) in [
        ("fit", "model", "r2", "1 − SSE / SST = 1 − 11354 / 32539 = 0.6511"),
        ("fit", "model", "p", "P(X ≥ F) = P(X ≥ 89.567) = <0.0001"),
        ("anova", "regression", "f", "MSR / MSE = 21185 / 236.53 = 89.567"),
        (
            "coefficients",
            "speed",
            "estimate",
            "r × SD(y) / SD(x) = 0.80689 × 25.769 / 5.2876 = 3.9324",
        ),
        ("coefficients", "(Intercept)", "t", "estimate / SE = −17.579 / 6.7584 = −2.601"),
        ("coefficients", "(Intercept)", "p", "P(|T| ≥ |t|) = P(|T| ≥ 2.6011) = 0.0123"),
        (
            "coefficients",
            "speed",
            "lower",
            "estimate − c × SE = 3.9324 − 2.0106 × 0.41551 = 3.0970",
        ),
        (
            "cases",
            "39",
            "studentized",
            "e / (s × √(1 − h)) = −29.069 / (15.38 × √(1 − 0.035445)) = −1.925",
        ),
    ] {
        assert_eq!(spell(working(PLAIN, table, row, column)), expected);
    }
}

#[test]
fn every_usual_statistic_has_its_formula() {
    let multiple = "MODEL dist ~ speed + log(speed) INFLUENCE=Y";
    for (table, row, columns) in [
        ("fit", "model", "r adj_r r2 adj_r2 see sse mse f p df_resid aic bic"),
        (
            "coefficients",
            "speed",
            "se t p lower upper beta se_beta vif tolerance partial_r2 marginal_r2",
        ),
        ("terms", "speed", "p"),
        ("cases", "49", "residual std_residual studentized deleted cook mahalanobis dffit dffits"),
    ] {
        for column in columns.split(' ') {
            assert!(working(multiple, table, row, column).is_some(), "{table} {column}");
        }
    }
}

#[test]
fn a_formula_follows_the_options_or_is_absent() {
    let with = |option: &str, table, row, column| {
        spell(working(&format!("MODEL dist ~ speed {option}"), table, row, column))
    };
    assert_eq!(with("CZ=Y", "fit", "model", "df_resid"), "n − k = 50 − 1 = 49");
    assert!(with("CZ=Y", "fit", "model", "adj_r2").starts_with("1 − (1 − R²) × n / df"));
    assert!(with("WT=speed", "fit", "model", "r2").starts_with("1 − SSE / SST"));
    assert_eq!(with("WT=speed", "fit", "model", "mse"), "none");
    for option in ["SE=HC3", "ROBUST=Y", "CLUSTER=speed"] {
        assert_eq!(with(option, "fit", "model", "f"), "none", "{option}");
        assert_eq!(with(option, "coefficients", "speed", "se"), "none", "{option}");
        assert!(with(option, "coefficients", "speed", "t").starts_with("estimate / SE"));
    }
    // Clustered tests have fewer degrees of freedom than the residuals do.
    assert_eq!(with("CLUSTER=speed", "coefficients", "speed", "p"), "none");
    let known = working("MODEL dist ~ speed SIGMA=15", "coefficients", "speed", "p");
    assert_eq!(known.unwrap().legend, [("Z".into(), "standard normal".into())]);
}

#[test]
fn a_headline_is_explained_as_its_cell_is() {
    let output = try_run(example("cars"), PLAIN).unwrap();
    let statistic = output.report.headline.iter().find(|each| each.label == "Std. error");
    let explanation = explain(&output, &Spot::Headline(statistic.unwrap().clone())).unwrap();
    assert_eq!(spell(explanation.working), "√(SSE / df) = √(11354 / 48) = 15.380");
}
