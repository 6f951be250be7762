//! What must hold of any linear model, and of the words and equations that describe it.

use residua_core::random::Random;
use residua_report::Report;

use crate::support::{example, number, report, try_run};

fn assert_close(a: Option<f64>, b: Option<f64>) {
    let (a, b) = (a.unwrap(), b.unwrap());
    assert!((a - b).abs() <= 1e-10 * a.abs().max(b.abs()), "{a} is not {b}");
}

#[test]
fn row_order_and_units_change_no_test() {
    let model = "MODEL sepal_length ~ petal_length * species + poly(sepal_width, 2) WT=petal_width";
    let plain = report(example("iris"), model);
    for seed in 0..5 {
        let mut lines: Vec<&str> = example("iris").lines().collect();
        let mut random = Random::new(seed);
        random.shuffle(&mut lines[1..]);
        let [scale, shift] = [10f64.powf(12.0 * random.uniform() - 6.0), 100.0 * random.normal()];
        let rescale = format!(
            "COMPUTE sepal_width = (sepal_width + {shift}) * {scale}\nCOMPUTE petal_width = petal_width * {scale}"
        );
        let changed = report(&lines.join("\n"), &format!("{rescale}\n{model}"));
        for (table, row, column) in [
            ("fit", "model", "see"),
            ("fit", "model", "press"),
            ("terms", "poly(sepal_width, 2)", "f"),
            ("terms", "species", "f"),
        ] {
            assert_close(number(&plain, table, row, column), number(&changed, table, row, column));
        }
    }
}

#[test]
fn centring_changes_no_prediction() {
    let predict = |terms: &str| {
        report(
            example("trees"),
            &format!("FILTER height > 65\nMODEL volume ~ {terms}\nPREDICT diameter=15 height=80"),
        )
    };
    let (plain, centred) =
        (predict("diameter * height"), predict("center(diameter) * center(height)"));
    assert_close(
        number(&plain, "predictions", "1", "pi_upper"),
        number(&centred, "predictions", "1", "pi_upper"),
    );
}

#[test]
fn the_solved_equation_gives_the_predictions() {
    for (tx, ty) in
        ["B", "C", "D", "E", "F", "G", "H"].into_iter().zip(["E", "H", "B", "G", "C", "F", "D"])
    {
        let fit = format!(
            "COMPUTE x = speed - 9\nCOMPUTE y = dist - 5\nREGRESS y x TX={tx} TY={ty} SR=Y"
        );
        let equation = try_run(example("cars"), &fit)
            .unwrap()
            .report
            .equations
            .last()
            .unwrap()
            .right
            .to_string();
        let both = report(
            example("cars"),
            &format!("{fit}\nCOMPUTE again = {equation}\nLIST predicted again"),
        );
        assert_close(
            number(&both, "data", "30", "predicted"),
            number(&both, "data", "30", "again"),
        );
    }
}

#[test]
fn an_equation_shows_the_digits_that_its_predictions_need() {
    let shown = |script| try_run(example("census"), script).unwrap().report.equations[0].pretty();
    assert_eq!(
        try_run(example("cars"), "REGRESS dist speed").unwrap().report.equations[0].pretty(),
        "dist = −17.58 + 3.932·speed"
    );
    // Terms near 40,000 cancel to values near 100.
    let parabola = shown("MODEL millions ~ poly(year, 2)");
    let copied = parabola.replace('·', "*").replace('²', "^2").replace("millions", "COMPUTE copy");
    let errors = report(
        example("census"),
        &format!(
            "MODEL millions ~ poly(year, 2) SR=Y\n{copied}\nCOMPUTE error = abs(copy - predicted)\nDESCRIBE error"
        ),
    );
    assert!(number(&errors, "descriptives", "error", "max").unwrap() < 0.5, "{parabola}");
}

#[test]
fn sentences_read_logs_dummies_and_interactions_properly() {
    let said = |report: Report| report.summary.join(" ");
    // Exact data: y = 3·x², and z is 20% lower in group b and rises by half with each x.
    let csv = "x,y,g,z\n1,3,a,15\n2,12,b,18\n3,27,a,33.75\n4,48,b,40.5\n";
    assert!(
        said(report(csv, "REGRESS y x TX=E TY=E"))
            .contains("x is 10% higher, y is typically 21% higher")
    );
    assert!(
        said(report(csv, "FILTER x < 4\nREGRESS y x TY=G"))
            .contains("y is 3 at 1, 12 at 2 and 27 at 3")
    );
    let logged = said(report(csv, "MODEL log10(z) ~ x + g"));
    assert!(
        logged.contains("z is typically 50% higher") && logged.contains("b rather than a"),
        "{logged}"
    );
    assert!(logged.contains("z is typically 20% lower"), "{logged}");
    let crossed = said(report(example("insulation"), "MODEL gas ~ temperature * insulation"));
    assert!(
        crossed.contains("depends on insulation") && !crossed.contains("1 higher"),
        "{crossed}"
    );
}
