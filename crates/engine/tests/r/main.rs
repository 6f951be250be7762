//! Runs the scripts of "Show in R" in R, and compares its numbers with Residua's. It needs R with
//! MASS, leaps, lmtest and sandwich, so it runs only when asked: `cargo test --test r -- --ignored`.

use std::fmt::Write;
use std::path::Path;
use std::{fs, process};

use residua_data::{ImportOptions, export, import};
use residua_engine::{Extent, Project, RScript, View, Workspace, parse_script, r_script};

const FIT: &str = "coef(summary(fit))[, 1:2]";
const TESTS: &str = "tests[, 1:2]";
const LAST: &str = "last";
const ESTIMATES: &str = "coefficients: estimate se";

/// A script, an R expression, and the table and columns of the last result that it must equal.
/// `last` is the value of the R script's last line.
const CASES: &[(&str, &str, &str)] = &[
    ("REGRESS y x", FIT, ESTIMATES),
    ("REGRESS y z TX=L TY=L AC=Y DT=Y", FIT, ESTIMATES),
    ("REGRESS y z TX=E TY=C WT=w OA=D OD=2", FIT, ESTIMATES),
    ("REGRESS y x TY=G OA=A OD=1.5 WT=w FQ=count", FIT, ESTIMATES),
    ("REGRESS y x TY=I", FIT, ESTIMATES),
    ("REGRESS y x SIGMA=w CZ=Y OA=D OD=4", TESTS, ESTIMATES),
    ("REGRESS y day", FIT, ESTIMATES),
    ("REGRESS y x TY=E CL=90\nPREDICT x=4", LAST, "predictions: predicted pi_lower pi_upper"),
    (
        "MODEL y ~ x * g + poly(z, 2) WT=w\nPREDICT x=4 g=\"b\" z=0",
        LAST,
        "predictions: predicted pi_lower pi_upper",
    ),
    (
        "CATEGORICAL g REF=\"b\"\nMODEL log(y) ~ center(x) * g + if(z > 0, 1, 0) + lag(x)",
        FIT,
        ESTIMATES,
    ),
    (
        "COMPUTE v = x / w\nFILTER z > -0.5\nMODEL y ~ v + `a \"b\" \\ 5%` + log(z) SE=HC3",
        TESTS,
        ESTIMATES,
    ),
    ("MODEL y ~ x + z CLUSTER=count WT=w", TESTS, ESTIMATES),
    ("MODEL y ~ x + g ROBUST=Y WT=w OA=D OD=2", FIT, ESTIMATES),
    (
        "MODEL y ~ x THEN g THEN z + x:g",
        "c(anova(block0, block1)$F[2], anova(block1, block2)$F[2], last$F[2])",
        "blocks: f_change",
    ),
    ("LET k = -2\nWEIGHT BY count\nSELECT x > 2\nMODEL y ~ I(x^k) + g COMPLETE=z", FIT, ESTIMATES),
    ("WEIGHT BY count\nDESCRIBE x", "last[1:3]", "descriptives: n mean sd"),
    ("STEPWISE y ~ w + x * g + z + day", FIT, ESTIMATES),
    ("STEPWISE y ~ w + count + x + g + z METHOD=BACKWARD FO=1 FE=3", FIT, ESTIMATES),
    ("SUBSETS y ~ w + count + x + z WT=w", "last[c(\"r2\", \"cp\")]", "subsets: r2 cp"),
    ("MODEL y ~ x\nMODEL y ~ x + z\nCOMPARE", "AIC(model1, model2)$AIC", "comparison: aic"),
    ("NONLINEAR y = a * x^b + c * z OPTIONS WT=w", FIT, ESTIMATES),
    ("NONLINEAR y = a * exp(b * x) + c FIX c=1\nPREDICT x=3", LAST, "predictions: predicted"),
    ("NONLINEAR y = a + b * x^c ATMOST c=0.5", "coef(fit)", "coefficients: estimate"),
    ("NONLINEAR y = a * x^b OPTIONS SIGMA=w", LAST, "coefficients: se"),
    ("CURVES y WITH x", FIT, ESTIMATES),
    ("DEMING y WITH x RATIO=4", LAST, "coefficients: estimate"),
    ("DEMING y WITH x SIGMA=w SIGMAX=0.2", LAST, "coefficients: estimate"),
    ("LOGISTIC (y > 14) ~ x + z FQ=count", FIT, ESTIMATES),
    ("LOGISTIC sex ~ x + g LINK=PROBIT", FIT, ESTIMATES),
    ("BOXCOX y ~ x + g", LAST, "boxcox: estimate lower upper"),
    ("RIDGE y ~ x + z + g K=0.1 WT=w", LAST, "coefficients: estimate"),
    ("TWOSTAGE y ~ x + z INSTRUMENTS z + I(x^2) + w", LAST, ESTIMATES),
    ("TWOSTAGE y ~ x + z INSTRUMENTS z + I(x^2) + w SE=HC3 WT=w", LAST, ESTIMATES),
    ("PCA x y z w", LAST, "components: eigenvalue"),
    ("DESCRIBE x y z", LAST, "descriptives: n mean sd median min max skewness kurtosis"),
    ("CORRELATE x y z METHOD=SPEARMAN", "last[upper.tri(last)]", "correlations: r"),
    ("CORRELATE x y GIVEN z w", "last[1, 2]", "partial_correlations: r"),
    ("TALLY sex", LAST, "frequencies: count"),
    ("CROSSTAB g BY sex", "counts", "cells: count"),
    ("ALPHA x y z", LAST, "reliability: alpha"),
];

/// Mixed columns, with missing values, an outlier and names that R must quote.
fn table(rows: usize) -> String {
    let mut random = residua_core::random::Random::new(7);
    let mut csv = String::from("y,x,z,w,count,g,sex,day,\"a \"\"b\"\" \\ 5%\"\n");
    for row in 0..rows {
        let (x, z, group) = (1.0 + 9.0 * random.uniform(), random.normal(), row % 3);
        let y = 6.0
            + 1.3 * x
            + z
            + group as f64
            + 1.5 * random.normal()
            + if row == 5 { 15.0 } else { 0.0 };
        let z = if row % 17 == 3 { String::new() } else { format!("{z:.3}") };
        let (w, count, other) = (0.5 + random.uniform(), 1 + row % 4, random.normal());
        let (g, sex) =
            (["=a", "b", "c \\ d"][group], ["f", "m"][usize::from(random.uniform() < 0.5)]);
        writeln!(
            csv,
            "{y:.3},{x:.3},{z},{w:.2},{count},{g},{sex},2024-03-{:02},{other:.3}",
            1 + row % 28
        )
        .unwrap();
    }
    csv
}

/// The R script of the last analysis, and the numbers that Residua gives.
fn analyse(csv: &str, script: &str, wanted: &str) -> (RScript, Vec<f64>) {
    let mut workspace =
        Workspace::new(import("", csv.as_bytes(), &ImportOptions::default()).unwrap().table);
    let (mut project, mut last) = (Project::default(), None);
    for statement in parse_script(script).unwrap() {
        let end = project.steps.len();
        last = workspace.add(&mut project, end, &statement.command).expect(script).pop();
    }
    let report = last.unwrap().1.render(Extent::Written { charts: false }, &View::default());
    let (key, columns) = wanted.split_once(": ").unwrap();
    let table = report.table(key).expect(key);
    let cells =
        |column| table.rows.iter().filter_map(move |row| table.cell(&row.key, column)?.number());
    let numbers = columns.split(' ').flat_map(cells).collect();
    let id = project.analyses().last().unwrap().id;
    (r_script(&mut workspace, &project, id).expect(script), numbers)
}

fn run_in_r(script: &RScript, expression: &str) -> Result<Vec<f64>, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("show-in-r");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("script.R"), &script.code).unwrap();
    if let Some(data) = &script.data {
        let mut file = fs::File::create(folder.join(format!("{}.csv", script.name))).unwrap();
        export::write_csv(data, &mut file).unwrap();
    }
    let driver =
        format!("last <- source('script.R')$value; cat(sprintf('%.17g', unlist({expression})))");
    let run = process::Command::new("Rscript")
        .args(["-e", &driver])
        .current_dir(folder)
        .output()
        .expect("R is installed");
    let printed = String::from_utf8_lossy(&run.stdout);
    let numbers = printed
        .lines()
        .last()
        .unwrap_or_default()
        .split(' ')
        .map(str::parse)
        .collect::<Result<_, _>>();
    numbers.map_err(|_| format!("{printed}{}", String::from_utf8_lossy(&run.stderr)))
}

#[test]
#[ignore = "needs R"]
fn r_gives_the_same_numbers() {
    let large = [("MODEL y ~ . - sex", FIT, ESTIMATES)];
    let mut faults = String::new();
    for (rows, cases) in [(60, CASES), (2000, &large)] {
        for (commands, expression, wanted) in cases {
            let (script, mut ours) = analyse(&table(rows), commands, wanted);
            assert_eq!(script.data.is_some(), rows == 2000);
            // The Box-Cox script searches a grid, and R stops iterating sooner than Residua.
            let agree = |(a, b): (&f64, &f64)| {
                (a - b).abs() <= if commands.starts_with("BOXCOX") { 1e-3 } else { 1e-6 * a.abs() }
            };
            // The two order their coefficients differently.
            ours.sort_by(f64::total_cmp);
            let theirs = run_in_r(&script, expression).map(|mut numbers| {
                numbers.sort_by(f64::total_cmp);
                numbers
            });
            if !theirs.as_ref().is_ok_and(|theirs| {
                theirs.len() == ours.len() && ours.iter().zip(theirs).all(agree)
            }) {
                writeln!(faults, "{commands}\n  Residua {ours:?}\n  R {theirs:?}").unwrap();
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_script_holds_its_data_and_quotes_its_names() {
    let csv = "y,a\\b,g\n1,1,\"p\"\"\"\n3,2,q\n4,3,q\n8,4,\"p\"\"\"\n,5,q\n";
    let (script, _) = analyse(csv, "MODEL y ~ sqrt(`a\\b`) + g", ESTIMATES);
    for line in [
        "# 1 row left out: y is missing.",
        "  y = c(1, 3, 4, 8),",
        r#"levels = c("p\"", "q"))"#,
        r"fit <- lm(y ~ sqrt(`a\\b`) + g, data = d)",
    ] {
        assert!(script.code.contains(line), "{line} is not in\n{}", script.code);
    }
}
