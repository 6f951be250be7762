//! The curves and the models beyond least squares.

use residua_report::{Block, Effect, Report, plus_or_minus};

use crate::against_r::disagreement;
use crate::support::{example, notes, number, refusal, report, try_run, written};

const SMALL: &str =
    "t,y,g,e2\n1,2.1,a,0\n2,3.9,b,0\n3,8.2,a,0\n4,15.8,b,1\n5,32.5,a,1\n6,63.1,b,1\n7,,a,1\n";

#[test]
fn results_agree_with_r() {
    let cases = include_str!("models.tsv").split("case\t").skip(1);
    let disagreements: Vec<String> = cases.filter_map(disagreement).collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn refusals_name_their_cause() {
    for (script, cause) in [
        ("NONLINEAR y = a * b * t", "a and b cannot be told apart"),
        ("NONLINEAR y = a * T^b", "Case matters"),
        ("NONLINEAR y = t^2", "no parameter"),
        ("NONLINEAR y = a * t START z=1", "no parameter named z"),
        ("NONLINEAR y = a * t START t=1", "t is a column"),
        ("NONLINEAR y = a * t ATLEAST a=2 ATMOST a=1", "No value of a"),
        ("NONLINEAR y = a * g", "g holds text"),
        ("NONLINEAR y = a(t + b)", "write a * ("),
        ("NONLINEAR y = a * y + t", "y is the response"),
        ("NONLINEAR y = a / (t - 3) / b + sqrt(-1 - b^2)", "undefined"),
        ("FILTER t < 3\nNONLINEAR y = a * t^b", "It takes 3 rows"),
        ("COMPUTE u = t - 3\nCURVES y u CURVE=LOG", "u above 0"),
        ("DEMING y t SIGMA=1", "needs both"),
        ("LOGISTIC e2 ~ t", "Complete separation: t predicts e2"),
        ("LOGISTIC t ~ y", "two values"),
        ("RIDGE y ~ t + I(2 * t) K=0", "K must be above 0"),
        ("PCA t g", "g holds text"),
        ("TWOSTAGE y ~ t + g INSTRUMENTS e2", "not identified"),
        ("TWOSTAGE y ~ t INSTRUMENTS t + g", "ordinary least squares"),
        ("RIDGE y ~ t + g\nDERIVE u = 2 * t", "has none"),
        ("MODEL y ~ t + g\nCALIBRATE 9", "all but one of t and g"),
        ("CURVES y t CURVE=EXP\nCALIBRATE -5", "never reaches"),
    ] {
        let message = refusal(SMALL, script);
        assert!(message.contains(cause), "{script}: {message}");
    }
}

#[test]
fn case_tells_parameters_from_columns() {
    let report = report(SMALL, "NONLINEAR y = A * e^(t / T)");
    assert!(notes(&report).contains("Parameters: A and T. Columns: t."), "{}", notes(&report));
    let doubling = number(&report, "coefficients", "T", "estimate").unwrap() * 2f64.ln();
    assert!((doubling - 1.0).abs() < 0.02);
}

#[test]
fn a_row_without_y_is_predicted_and_saved() {
    for model in ["NONLINEAR y = a * 2^t OPTIONS", "CURVES y t", "RIDGE y ~ t + g", "DEMING y t"] {
        let listed = report(SMALL, &format!("{model} SR=Y\nLIST"));
        let predicted = report(
            SMALL,
            &format!("{model}\nPREDICT t=7{}", if model.contains('g') { " g=a" } else { "" }),
        );
        let expected = number(&predicted, "predictions", "1", "predicted");
        assert!(
            expected.is_some() && number(&listed, "data", "7", "predicted") == expected,
            "{model}"
        );
        assert_eq!(number(&listed, "data", "7", "residual"), None);
    }
}

#[test]
fn the_simplest_exact_curve_ranks_first() {
    for (formula, curve) in
        [("3 - 2 * t", "line"), ("t^2 + t", "quadratic"), ("5 * 0.5^t", "exponential")]
    {
        let report = report(SMALL, &format!("COMPUTE z = {formula}\nCURVES z t"));
        assert_eq!(report.table("curves").unwrap().rows[0].key, curve);
    }
}

fn added_commands(report: &Report) -> Vec<String> {
    let cards = report.blocks().flat_map(|block| match block {
        Block::Gallery(cards) => cards.iter().flat_map(|card| card.actions.clone()).collect(),
        Block::Table(table) => table.rows.iter().filter_map(|row| row.action.clone()).collect(),
        _ => Vec::new(),
    });
    let effects = cards.flat_map(|action| action.effects);
    effects
        .filter_map(|effect| if let Effect::Add(line) = effect { Some(line) } else { None })
        .collect()
}

#[test]
fn each_curve_of_the_gallery_fits_the_same_as_a_typed_formula() {
    let gallery = report(example("census"), "CURVES millions WITH year");
    let ranked = gallery.table("curves").unwrap();
    let commands = added_commands(&gallery);
    assert_eq!(commands.len(), ranked.rows.len());
    for (command, row) in commands.iter().zip(&ranked.rows) {
        let typed = number(&report(example("census"), command), "fit", "model", "sse").unwrap();
        let listed = number(&gallery, "curves", &row.key, "sse").unwrap();
        assert!((typed / listed - 1.0).abs() < 1e-9, "{command}");
    }
}

#[test]
fn box_cox_offers_models_that_run() {
    let found = report(example("cars"), "BOXCOX dist ~ . CL=99");
    let advice = &found.notes.last().unwrap().actions[0];
    assert_eq!(advice.effects, [Effect::Add("MODEL sqrt(dist) ~ speed CL=99".into())]);
    for command in added_commands(&found) {
        assert_eq!(number(&report(example("cars"), &command), "fit", "model", "n"), Some(50.0));
    }
}

#[test]
fn awkward_data_give_a_result_or_a_refusal() {
    let tables = [
        "x,y,z\n1,1,0\n2,2,1\n",
        "x,y,z\n1,1,0\n2,2,1\n3,3,0\n",
        "x,y,z\n1,1,0\n1,2,1\n1,4,0\n1,3,1\n",
        "x,y,z\n1,5,0\n2,5,0\n3,5,0\n4,5,0\n",
        "x,y,z\n-1e300,1,0\n0,0,1\n1e300,4,1\n5,3,0\n6,1,1\n",
        "x,y,z\n1e-300,1e300,0\n2e-300,-1e300,1\n3e-300,4,1\n5e-300,3,0\n",
        "x,y,z\n0,0,0\n0,0,1\n0,0,0\n1,0,1\n2,1,0\n",
        "x,y,z\n2024-01-01,1,0\n2024-02-01,3,1\n2024-03-01,4,0\n2024-04-01,9,1\n2024-05-01,11,1\n",
    ];
    let scripts = [
        "CURVES y x DT=Y",
        "NONLINEAR y = a * exp(b * x) OPTIONS CI=P",
        "NONLINEAR y = a * x FIX a=2 OPTIONS SIGMA=1",
        "DEMING y x DT=Y",
        "DEMING y x SIGMA=1 SIGMAX=1",
        "LOGISTIC z ~ x DT=Y",
        "LOGISTIC z ~ 1",
        "BOXCOX y ~ x SR=Y",
        "RIDGE y ~ x + z DT=Y",
        "PCA x y z DT=Y",
        "TWOSTAGE y ~ x INSTRUMENTS z DT=Y",
        "REGRESS y x\nCALIBRATE 2",
        "REGRESS y x\nDERIVE u = 1 / slope",
    ];
    let mut results = 0;
    for (csv, script) in tables.iter().flat_map(|csv| scripts.map(|script| (csv, script))) {
        let Ok(output) = try_run(csv, script) else { continue };
        let report = written(&output);
        let equations = report.equations.iter().map(|equation| equation.pretty());
        let said =
            [report.title.clone(), report.summary.join(" "), notes(&report), equations.collect()]
                .concat();
        assert!(!said.contains("NaN") && !said.contains("inf"), "{csv}{script}: {said}");
        results += 1;
    }
    assert!(results > 40);
}

#[test]
fn a_value_is_rounded_to_its_error() {
    for (value, error, shown) in [
        (9.8123, 0.0312, "9.81 ± 0.03"),
        (-9.8123, 0.0142, "−9.812 ± 0.014"),
        (12345.0, 678.0, "12300 ± 700"),
        (6.6743e-11, 1.5e-15, "(6.67430 ± 0.00015)e−11"),
        (2.5, 0.0, "2.5"),
    ] {
        assert_eq!(plus_or_minus(value, error), shown);
    }
}
