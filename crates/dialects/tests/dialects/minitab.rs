use residua_dialects::Dialect::Minitab;

use crate::{FARM, Session, assert_becomes, assert_refused, run};

#[test]
fn reads_regress_as_handouts_write_it() {
    for script in [
        "MTB> REGRESS C1 2 C2 C3",
        "MTB > regr c1 2 c2-c3 # both",
        "REGRESSION of C1 on 2 predictors in C2, C3",
        "NOTE the main model\nRegress 'yield' 2 'rain' &\nCONT> sun;\nSUBC> Constant;\nSUBC> VIF;\nSUBC> Brief 2.",
        "REGRESS C1 C2 C3\nSTOP\nANOVA",
    ] {
        assert_becomes(Minitab, script, "MODEL yield ~ rain + sun");
    }
    assert_becomes(
        Minitab,
        "REGRESS C1 1 C2;\nNOCONSTANT;\nPREDICT 60.",
        "MODEL yield ~ rain CZ=Y\nPREDICT rain=60",
    );
}

#[test]
fn weights_and_stores() {
    run(Minitab, "REGRESS C1 2 C2 C3; WEIGHTS C9.").assert_agrees_with_r("unscaled");
    run(Minitab, "REGRESS C1 2 C2 C3 C12 C13;\nRESIDUALS C14;\nHI C15.\nPRINT C12-C15")
        .assert_agrees_with_r("stored");
}

#[test]
fn selects_with_minitabs_defaults() {
    let all = "yield ~ rain + sun + soil";
    for (script, command) in [
        ("STEPWISE C1 C2-C4", format!("STEPWISE {all} FE=4 FR=4")),
        (
            "STEP C1 C2-C4;\nFORCE C4;\nFREMOVE=0.",
            "STEPWISE yield ~ soil + rain + sun FO=1 FE=4 FR=0".into(),
        ),
        (
            "STEP C1 C2-C4;\nENTER C2-C4;\nFENTER 1000.",
            format!("STEPWISE {all} METHOD=DESCENDING FE=1000 FR=4"),
        ),
        ("STEP C1 C2-C4;\nAENTER 0.1.", format!("STEPWISE {all} PIN=0.1 POUT=0.15")),
        ("STEP C1 C2-C4;\nFORWARD.", format!("STEPWISE {all} METHOD=FORWARD PIN=0.25 POUT=1")),
        ("BREG C1 C2-C4", format!("SUBSETS {all}")),
        ("BREG C1 3 C2-C4;\nBEST 1;\nNVARS 1 2.", format!("SUBSETS {all} BEST=1 SIZE=2")),
    ] {
        assert_becomes(Minitab, script, &command);
    }
}

#[test]
fn makes_and_names_indicators() {
    let script =
        "NAME C22 'east'\nINDICATOR C7 C21-C24\nNAME C24 = 'west'\nREGRESS C1 3 C2 C24 'east'";
    let commands = "INDICATOR site INTO C21, east, C23, C24\nRENAME C24 TO west\nMODEL yield ~ rain + west + east";
    let session = assert_becomes(Minitab, script, commands);
    let dummies = Session::on(FARM).run(None, "MODEL yield ~ rain + dummies(site, 4, 2)");
    let (own, other) =
        (session.value("coefficients", "west", "t"), dummies.value("coefficients", "site[4]", "t"));
    assert!((own.unwrap() - other.unwrap()).abs() < 1e-12);

    // C12 is not the twelfth column of the table, which is C21.
    let mut later = session.run(Minitab, "TALLY C23");
    assert!(
        later.attempt(Some(Minitab), "TALLY C12").unwrap_err().message.contains("C12 is empty")
    );
    assert!(
        later
            .attempt(Some(Minitab), "INDICATOR C7 C31-C33")
            .unwrap_err()
            .message
            .contains("4 values")
    );
}

#[test]
fn calculates_with_constants() {
    let first = run(Minitab, "LET K1=((12.5+30.1+7.4)/3)/4.2\nPRINT K1\nCDF K1;\nF 3 40.");
    let script = "CDF K1 K2;\nSUBC> F 3 40.\nLET C12 = (C2 - MEAN(C2)) / STDEV('rain')\nLET K3 = C12(2)\n\
                  CDF 1.2 K5; NORMAL 1 2.\nCDF 1.2 K6; T 7.\nCDF 1.2 K7; CHISQUARE 3.\nCDF 1.2 K8\nLET K4 = K5 + K6 + K7 + K8\nPRINT K1-K4";
    let shown = first.value("values", "f_cdf(K1, 3, 40)", "value");
    let session = first.run(Minitab, script);
    session.assert_agrees_with_r("constants");
    assert_eq!(shown, session.value("values", "K2", "value"));
}

#[test]
fn changes_one_cell() {
    let session =
        run(Minitab, "LET C2(3) = '*'\nLET C2(4) = 7\nLET wet = LOGE(C2) ** 2\nPRINT C2 C12");
    assert_eq!(["3", "4"].map(|case| session.value("data", case, "rain")), [None, Some(7.0)]);
    assert!((session.value("data", "4", "wet").unwrap() - 7_f64.ln().powi(2)).abs() < 1e-12);
}

#[test]
fn tallies_plots_and_writes() {
    let script = "RETRIEVE 'farm.MTW'\nTALLY C7;\nPERCENTS.\nTABLE C7\nTABLE C7 C11\nPLOT C1 C2\nPLOT C1*C3\nWRITE C1 C2\nWRITE 'fields' C1-C3;\nFORMAT (3F8.2).";
    let commands = "TALLY site\nTALLY site\nCROSSTAB site BY crop\nPLOT yield WITH rain\nPLOT yield WITH sun\nLIST yield, rain\nLIST yield, rain, sun";
    let remarks = assert_becomes(Minitab, script, commands).remarks;
    assert!(
        remarks.contains("line 1: The loaded table is used as farm.MTW")
            && remarks.contains("line 9: fields is not written")
    );
}

#[test]
fn refuses_by_name_and_line() {
    assert_refused(
        Minitab,
        &[
            ("TALLY C7\nMTB > ONEWAY C1 C7", 2, "ONEWAY"),
            ("NOCONSTANT\nREGRESS C1 1 C2", 1, "NOCONSTANT"),
            ("REGRESS C1 1 C2;\nPURE.", 2, "PURE"),
            ("REGRESS C1 3 C2 C3", 1, "count"),
            ("REGRESS C1 1 C40", 1, "C40 is empty"),
            ("REGRESS C1 1 'rian'", 1, "Did you mean rain?"),
            ("BREG C1 1 C2 C3", 1, "count"),
            ("STEPWISE C1 C2-C4;\nENTER C2.", 2, "ENTER"),
            ("STEPWISE C1 C2-C4;\nFENTER 2.", 1, "FREMOVE"),
            ("PRINT K9", 1, "K9 has no value"),
            ("LET C12 = NSCORES(C1)", 1, "NSCORES"),
            ("LET C1(99) = 0", 1, "no row 99"),
            ("CDF 1;\nPOISSON 2.", 2, "POISSON"),
            ("READ 'farm' C2 C1", 1, "order"),
            ("EXECUTE 'other.mtb'", 1, "EXECUTE"),
        ],
    );
}
