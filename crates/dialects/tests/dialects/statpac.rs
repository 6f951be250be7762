//! StatPac's commands are Residua's own, so they need no translation.

use crate::{FARM, Session};

fn run(script: &str) -> Session {
    Session::on(FARM).run(None, script)
}

#[test]
fn spells_one_command_in_several_ways() {
    let simple = ["REGRESS YIELD WITH RAIN", "REGRESS YIELD RAIN", "RE V1 WITH V2", "RE V1 V2"];
    let stepwise = [
        "STEPWISE YIELD, RAIN, SUN, SOIL",
        "STEPWISE V1,V2,V3,V4",
        "ST YIELD V2-V4",
        "STEPWISE V1-V4",
    ];
    for (spellings, model) in
        [(simple, "MODEL yield ~ rain"), (stepwise, "MODEL yield ~ rain + sun + soil")]
    {
        let wanted = run(model).value("fit", "model", "r2").unwrap();
        for spelling in spellings {
            let options = if spellings == stepwise { "\nOPTIONS FO=200" } else { "" };
            let found = run(&format!("{spelling}{options}")).value("fit", "model", "r2").unwrap();
            assert!((found - wanted).abs() < 1e-13, "{spelling}");
        }
    }
    assert_eq!(run("REGRESS V1, V4 WITH V2-V3").reports.len(), 4);
}

#[test]
fn transforms_by_option_as_by_compute() {
    for (options, x, y) in [("TX=G TY=H", "sqrt(V2)", "V1"), ("TX=B TY=E", "1 / V2", "log(V1)")] {
        let by_option = run(&format!("RE V1 V2\nOPTIONS {options}")).value("fit", "model", "r2");
        let by_hand =
            run(&format!("COMPUTE x = {x}\nCOMPUTE y = {y}\nRE y x")).value("fit", "model", "r2");
        assert!((by_option.unwrap() - by_hand.unwrap()).abs() < 1e-12, "{options}");
    }
}

#[test]
fn gives_the_table_that_each_option_asks_for() {
    let shared = [
        ("DT=Y", "cases"),
        ("DT=Y CI=Y", "cases"),
        ("DT=Y CI=P CL=95", "cases"),
        ("DT=Y OA=D OD=1.96", "cases"),
        ("DT=Y OA=A OD=1.96", "cases"),
    ];
    let simple =
        [("TX=A TY=A", "transformations"), ("AC=Y EX=Y", "acf"), ("AC=Y EX=N CZ=N OA=N", "acf")];
    let stepwise = [
        ("DS=Y", "descriptives"),
        ("RS=Y", "fit"),
        ("RC=Y", "coefficients"),
        ("SC=Y", "correlations"),
        ("PC=Y", "partial_correlations"),
        ("IC=Y", "inverse_correlations"),
        ("PS=Y ST=Y", "steps"),
    ];
    for (command, own) in [("RE V1 V2", &simple[..]), ("ST V1-V4", &stepwise)] {
        for (options, table) in shared.iter().chain(own) {
            assert!(
                run(&format!("{command}\nOPTIONS {options}")).last().table(table).is_some(),
                "{command} {options}"
            );
        }
    }
}

#[test]
fn acts_on_the_other_options() {
    let slope = |options: &str| {
        run(&format!("RE V1 V2\nOPTIONS {options}")).value("coefficients", "rain", "estimate")
    };
    assert_eq!(slope("TX=I"), slope("TY=I"));
    for options in ["TX=I", "CZ=Y", "OA=D OD=1.96", "OA=A OD=1.96"] {
        assert_ne!(slope(options), slope("CZ=N"), "{options}");
    }
    assert!(run("RE V1 V2\nOPTIONS PR=Y").last().asks_for_prediction);
    assert!(run("RE V1 V2\nOPTIONS SR=Y CI=P\nLIST").value("data", "1", "upper").is_some());
    assert!(
        run("ST V1 V6 V9 V8 V2\nOPTIONS FO=3").value("coefficients", "noise", "estimate").is_some()
    );
}
