//! `STEPWISE`, `SUBSETS`, `VALIDATE` and correlation matrices.

use residua_core::random::Random;
use residua_engine::{Extent, View};
use residua_report::{Cell, Effect, Mark, Report};

use crate::against_r::disagreement;
use crate::bad_input::assert_sound;
use crate::support::{example, notes, number, refusal, report, try_run, written};

#[test]
fn random_selections_agree_with_r() {
    let cases: Vec<&str> = include_str!("selection.tsv").split("case\t").skip(1).collect();
    let disagreements: Vec<String> = cases.iter().filter_map(|case| disagreement(case)).collect();
    assert!(!cases.is_empty() && disagreements.is_empty(), "{}", disagreements.join("\n"));
}

/// Independent normal x1, x2, …, and y from them and a further normal value.
fn simulated(rows: usize, predictors: usize, y: fn(&[f64], f64) -> f64) -> String {
    let mut random = Random::new(1);
    let mut lines = vec![(1..=predictors).fold("y".to_owned(), |line, j| format!("{line},x{j}"))];
    for _ in 0..rows {
        let x: Vec<f64> = (0..predictors).map(|_| random.normal()).collect();
        lines.push(
            x.iter().fold(format!("{:e}", y(&x, random.normal())), |line, x| format!("{line},{x}")),
        );
    }
    lines.join("\n")
}

fn moves(report: &Report) -> Vec<String> {
    let table = report.table("steps").unwrap();
    let text = |row: &str, column| match table.cell(row, column) {
        Some(Cell::Text(text)) => text,
        other => panic!("{other:?}"),
    };
    table
        .rows
        .iter()
        .map(|row| format!("{} {}", text(&row.key, "action"), text(&row.key, "term")))
        .collect()
}

#[track_caller]
fn assert_close(got: Option<f64>, want: Option<f64>) {
    assert!((got.unwrap() / want.unwrap() - 1.0).abs() < 1e-9, "{got:?} for {want:?}");
}

const HALD: [&str; 4] =
    ["enter disilicate", "enter aluminate", "enter trisilicate", "remove disilicate"];

#[test]
fn hald_s_cement_takes_the_textbook_steps_however_it_is_asked() {
    for script in [
        "STEPWISE heat V1-V4 FE=4",
        "ST heat ~ . PIN=0.1 POUT=0.15",
        "MODEL heat ~ STEPWISE . FR=4",
        "MATRIX V1-V5\nSTEPWISE heat ~ . FE=4",
        "SORT ferrite\nCOMPUTE heat = heat * 1e200\nSTEPWISE heat ~ . FE=4",
    ] {
        let report = report(example("cement"), script);
        assert_eq!(moves(&report), HALD, "{script}");
        assert!(notes(&report).contains("optimistic"));
    }
}

#[test]
fn blocks_select_among_their_own_terms() {
    let run = |blocks: &str| report(example("cement"), &format!("MODEL heat ~ {blocks}"));
    let forced = report(example("cement"), "STEPWISE heat ~ ferrite + . FO=1");
    let blocks = run("ferrite THEN STEPWISE aluminate + trisilicate + disilicate");
    assert_eq!(moves(&blocks), moves(&forced));
    assert_close(number(&blocks, "blocks", "2", "r2"), number(&forced, "fit", "model", "r2"));
    assert_eq!(moves(&run(". THEN BACKWARD")), ["remove ferrite", "remove disilicate"]);
    assert_eq!(moves(&run(". THEN BACKWARD disilicate")), ["remove disilicate"]);
    assert_eq!(moves(&run("FORWARD ferrite THEN FORWARD disilicate")), ["enter disilicate"]);
}

#[test]
fn a_subset_opens_as_the_same_model() {
    let csv = example("motor-trend");
    let subsets = report(csv, "SUBSETS mpg ~ weight * gearbox + log(horsepower) WT=cylinders");
    let table = subsets.table("subsets").unwrap();
    assert_eq!(table.rows.iter().filter(|row| row.marks.contains(&Mark::Best)).count(), 1);
    for row in &table.rows {
        let [Effect::Add(command)] = &row.action.as_ref().unwrap().effects[..] else { panic!() };
        let model = report(csv, command);
        for key in ["r2", "adj_r2", "f", "see", "bic"] {
            assert_close(
                number(&subsets, "subsets", &row.key, key),
                number(&model, "fit", "model", key),
            );
        }
    }
}

#[test]
fn validation_is_seeded_and_leaving_one_out_gives_press() {
    let run = |options: &str| {
        report(example("cement"), &format!("MODEL heat ~ aluminate + ferrite\nVALIDATE {options}"))
    };
    let error = |options: &str| number(&run(options), "validation", "model", "rmse");
    let press = number(
        &report(example("cement"), "MODEL heat ~ aluminate + ferrite"),
        "fit",
        "model",
        "press",
    );
    assert_close(error("FOLDS=1000"), press.map(|press| (press / 13.0).sqrt()));
    assert_eq!(error("FOLDS=3 SEED=5"), error("FOLDS=3 SEED=5"));
    assert_ne!(error("FOLDS=3 SEED=5"), error("FOLDS=3 SEED=6"));
    assert_eq!(number(&run("HALF=Y"), "validation", "model", "n"), Some(7.0));
}

#[test]
fn validation_exposes_a_model_selected_from_noise() {
    let csv = simulated(50, 40, |_, noise| noise);
    for selection in ["STEPWISE y ~ . PIN=0.2 POUT=0.25", "SUBSETS y ~ . SIZE=4 BY=ADJ_R2"] {
        let report = report(&csv, &format!("{selection}\nVALIDATE FOLDS=5"));
        assert!(number(&report, "validation", "model", "fitted_r2") > Some(0.2), "{selection}");
        assert!(number(&report, "validation", "model", "r2") < Some(0.0), "{selection}");
    }
}

#[test]
fn two_hundred_candidates_yield_the_true_terms() {
    let csv = simulated(400, 200, |x, noise| x[6] + x[150] + noise);
    for method in ["STEPWISE", "DESCENDING"] {
        let report = report(&csv, &format!("STEPWISE y ~ . METHOD={method} FE=20"));
        assert_eq!(report.title, "y on x7 and x151");
    }
}

const MATRIX: &str = "ROWTYPE_,VARNAME_,y,a,b\nMEAN,,1,2,3\nSTDDEV,,2,1,4\nN,,30,30,30\nCORR,y,1,,\nCORR,a,0.6,1,\nCORR,b,0.3,0.2,1\n";

#[test]
fn a_matrix_gives_the_fit_of_its_cases() {
    let model = "MODEL mpg ~ weight + horsepower";
    let cases = report(example("motor-trend"), &format!("{model} FQ=cylinders"));
    let matrix = report(
        example("motor-trend"),
        &format!("MATRIX horsepower mpg weight FQ=cylinders\n{model}"),
    );
    for (row, column) in
        ["(Intercept)", "weight"].into_iter().flat_map(|row| [(row, "estimate"), (row, "se")])
    {
        assert_close(
            number(&matrix, "coefficients", row, column),
            number(&cases, "coefficients", row, column),
        );
    }
    assert_close(
        number(&report(MATRIX, "MODEL y ~ a"), "coefficients", "a", "estimate"),
        Some(0.6 * 2.0),
    );
    assert!(
        notes(&report(&MATRIX.replace("30,30,30", "30,25,30"), "MODEL y ~ a")).contains("25 to 30")
    );
}

#[test]
fn a_faulty_matrix_is_refused_with_its_fault() {
    for (from, to, script, fault) in [
        ("0.3,0.2", "0.9,-0.9", "MODEL y ~ .", "not positive definite"),
        ("y,1,,", "y,1,0.5,", "MODEL y ~ .", "both"),
        ("0.6", "1.6", "MODEL y ~ .", "outside"),
        ("0.2,1", ",1", "MODEL y ~ .", "a with b is missing"),
        ("0.6,1", "0.6,4", "MODEL y ~ .", "not 1"),
        ("STDDEV,,2,1", "STDDEV,,2,0", "MODEL y ~ .", "STDDEV of a"),
        ("MEAN", "OTHER", "MODEL y ~ .", "no MEAN row"),
        ("CORR,b", "CORR,a", "MODEL y ~ a", "more than one"),
        ("30,30,30", "3,3,3", "MODEL y ~ .", "too small"),
        ("", "", "MODEL y ~ a * b", "a:b cannot be computed"),
        ("", "", "MODEL y ~ a SE=HC3", "SE needs cases"),
        ("", "", "REGRESS y a", "REGRESS needs cases"),
    ] {
        let message = refusal(&MATRIX.replace(from, to), script);
        assert!(message.contains(fault), "{fault}: {message}");
    }
}

#[test]
fn impossible_requests_are_refused() {
    let (cement, few) = (example("cement"), simulated(10, 70, |_, noise| noise));
    for (csv, script, fault) in [
        (cement, "STEPWISE heat ~ . FE=2 FR=4", "FR=4 is above"),
        (cement, "STEPWISE heat ~ . PIN=0.2", "PIN=0.2 is above"),
        (cement, "STEPWISE heat ~ . FE=4 PIN=0.01", "not by both"),
        (cement, "COMPUTE k = 1\nSUBSETS k ~ .", "same in every row"),
        (&few, "STEPWISE y ~ . METHOD=BACKWARD", "too few"),
        (&few, "SUBSETS y ~ .", "64 terms"),
        (&few, "SUBSETS y ~ x1-x45", "Set SIZE="),
        (&few, "MODEL y ~ x1-x6\nVALIDATE HALF=Y", "too few cases"),
    ] {
        let message = refusal(csv, script);
        assert!(message.contains(fault), "{script}: {message}");
    }
}

#[test]
fn degenerate_selections_give_sound_reports() {
    let tables = [
        simulated(20, 3, |_, noise| noise),
        simulated(20, 3, |x, _| x[0] + 2.0 * x[2]),
        simulated(20, 3, |x, noise| 1e300 * (x[0] + noise)),
    ];
    let redundant = "COMPUTE twin = 2 * x1\nCOMPUTE flat = 5\n";
    for (csv, before) in tables.iter().flat_map(|csv| [(csv, ""), (csv, redundant)]) {
        for selection in
            ["STEPWISE y ~ . PS=Y", "STEPWISE y ~ . METHOD=DESCENDING PS=Y", "SUBSETS y ~ . BY=CP"]
        {
            for after in ["", "\nVALIDATE", "\nPREDICT x1=0 x2=0 x3=0"] {
                let script = format!("{before}{selection}{after}");
                assert_sound(
                    &try_run(csv, &script).unwrap_or_else(|error| panic!("{script}: {error}")),
                );
            }
        }
    }
}

#[test]
fn costly_statistics_of_a_large_table_wait_on_the_page_but_are_written() {
    let csv = simulated(35_000, 10, |x, noise| 20.0 + x[0] + noise);
    for (script, table, row, quick, costly) in [
        ("MODEL y ~ .", "fit", "model", "aic", "press"),
        ("REGRESS y x1 TX=A TY=A", "transformations", "H,E", "loglik", "r2_original"),
    ] {
        let output = try_run(&csv, script).unwrap();
        let (page, file) = (output.render(Extent::Open, &View::default()), written(&output));
        assert_close(number(&page, table, row, quick), number(&file, table, row, quick));
        assert_eq!(
            page.table(table).unwrap().cell(row, costly).and_then(|cell| cell.number()),
            None
        );
        assert!(number(&file, table, row, costly).is_some());
    }
}
