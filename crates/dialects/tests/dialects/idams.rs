use residua_dialects::Dialect::Idams;

use crate::{FARM, Session, assert_becomes, assert_refused, run};

fn setup(lines: &str) -> String {
    format!("$RUN REGRESSN\n$SETUP\n{lines}")
}

#[test]
fn makes_dummies_of_the_listed_codes_and_saves_residuals() {
    let script = "$RUN REGRESSN\n$FILES\nPRINT = FARM.LST\nDICTIN = FARM.DIC   the dictionary\nDATAIN = FARM.DAT   the data\n\
                  DATAOUT = LEFT.DAT\n$SETUP\nSITES\nMDHANDLING=5  IDVAR=V11  CATE\nV7(4,2), V8 (2-3)\nDEPV=V1  WRITE=RESI  VARS=(V2,V7)";
    let session = run(Idams, script);
    session.assert_agrees_with_r("dummies");
    assert!(
        session.remarks.contains("line 5: The loaded table is used as FARM.DAT")
            && session.remarks.contains("line 6: LEFT.DAT is not written")
    );
    let residual = session.value("cases", "3", "residual");
    assert_eq!(session.run(None, "LIST").value("data", "3", "OUT_residual"), residual);
}

#[test]
fn moves_a_set_of_dummies_as_one() {
    let session = run(
        Idams,
        &setup(
            "SETS\nMDHA=1 CATE\nV7(2-4)\nDEPV=V1 METH=STEP FORCE=(V2) PARTIALS=(V7) VARS=(V7,V3,V2)",
        ),
    );
    assert_eq!(session.last().table("steps").unwrap().rows.len(), 2);
    assert_eq!(session.last().table("coefficients").unwrap().rows.len(), 6);
    assert!(session.reports[0].table("partial_correlations").is_some());
}

#[test]
fn deletes_a_case_from_every_regression_up_to_the_limit() {
    let script =
        |limit| setup(&format!("TWO\n{limit}\nDEPV=V4 VARS=(V5-V6)\nDEPV=V1 VARS=(V2,V3)"));
    run(Idams, &script("MDHANDLING=4")).assert_agrees_with_r("listwise");
    for limit in ["MDHANDLING=3", "*"] {
        let error = Session::on(FARM).attempt(Some(Idams), &script(limit)).unwrap_err();
        assert!(
            error.message.contains("MDHANDLING") && error.message.contains("4 rows"),
            "{error}"
        );
    }
    assert_eq!(run(Idams, &script("BADDATA=SKIP")).value("fit", "model", "n"), Some(44.0));
}

#[test]
fn keeps_its_defaults_and_prints_what_is_asked() {
    let script = setup(
        "TWO FITS\nPRINT=(XMOM,XPROD,MATR), WRITE=MATRIX MDVALUES=BOTH\nDEPV=V1 VARS=(V2-V3) -\n PRINT=(INVERSE,ERES) CONSTANT=0\n\
                        DEPV=V1 METHOD=STEP PRINT=STEP VARS=(V2,V3)\nDEPVAR=V1, METH=DESC, FINR=3.0 FOUT=2.5 FORCE=V3 VARS=(V2,V3) PARTIALS=V2",
    );
    let shared = "COMPLETE=yield, rain, sun MDHANDLING=0";
    let printed = format!("{shared} DS=Y XP=Y SC=Y");
    assert_becomes(
        Idams,
        &script,
        &format!(
            "TITLE \"TWO FITS\"\nMODEL yield ~ rain + sun {printed} IC=Y DT=Y CZ=Y\nSTEPWISE yield ~ rain + sun {printed} FE=0.001 FR=0 PS=Y\n\
         MODEL yield ~ rain + sun {shared} GIVEN=rain\nSTEPWISE yield ~ sun + rain {printed} METHOD=DESCENDING FO=1 FE=3 FR=2.5"
        ),
    );
}

#[test]
fn rescales_weights() {
    run(Idams, &setup("WEIGHTED\nWEIGHT=V9\nDEPV=V1 VARS=(V2,V3)")).assert_agrees_with_r("scaled");
}

#[test]
fn filters_before_it_counts_cases_and_for_one_run_only() {
    let first = setup("EXCLUDE V7=1,3\nINCLUDE THE FIRST FEW\nMAXCASES=15\nDEPV=V1 VARS=V2\n");
    run(Idams, &first).assert_agrees_with_r("first_cases");
    assert_eq!(
        run(Idams, &(first + &setup("ALL\n\nDEPV=V1 VARS=V2"))).value("fit", "model", "n"),
        Some(48.0)
    );
    let filtered =
        run(Idams, &setup("INCLUDE V7=1-2,4 AND V11='rye' OR V2=>70\nSOME\nDEPV=V1 VARS=V2"));
    let filter = "FILTER (site >= 1 and site <= 2 or site = 4) and crop = \"rye\" or rain > 70";
    assert_eq!(filtered.project.steps[1].command.to_string(), filter);
}

#[test]
fn takes_a_matrix_with_its_number_of_cases() {
    let matrix = "ROWTYPE_,VARNAME_,y,x\nMEAN,,10,4\nSTDDEV,,3,2\nCORR,y,1,0.6\nCORR,x,0.6,1\n";
    let script = "$RUN REGRESSN\n$FILES\nFT09 = FARM.MAT\nSETUP\nFROM A MATRIX\nINPUT=MATR  CASES=102\nDEPV=V3  VARS=(V4)";
    let session = Session::on(matrix).run(Idams, script);
    // b = r·sy/sx and t = r·√(n − 2)/√(1 − r²).
    for (column, wanted) in [("estimate", 0.9), ("t", 7.5)] {
        assert!((session.value("coefficients", "x", column).unwrap() - wanted).abs() < 1e-12);
    }
}

#[test]
fn does_two_stages_with_saved_and_computed_columns() {
    let native = "MODEL yield ~ rain + sun SR=Y AS=first\nMODEL first_predicted ~ soil + care";
    Session::on(FARM).run(None, native).assert_agrees_with_r("second_stage");
    let first = run(Idams, &setup("FIRST\nIDVAR=V11\nDEPV=V1 WRITE=RESI OUTF=OUTB VARS=(V2-V3)"));
    let second = first
        .run(None, "COMPUTE R1 = OUTB_predicted")
        .run(Idams, &setup("SECOND\nDEPV=R1 VARS=(V4,V9)"));
    second.assert_agrees_with_r("second_stage");
}

#[test]
fn refuses_by_name_and_line() {
    let fit = "DEPV=V1 VARS=(V2)";
    assert_refused(
        Idams,
        &[
            ("$RUN MERGE", 1, "MERGE"),
            ("$RUN PEARSON", 1, "PEARSON"),
            ("$RUN REGRESSN\n$RECODE\nR1=V1", 2, "$RECODE"),
            (&setup(&format!("A\n{fit}\n$DICT")), 5, "$DICT"),
            (&setup(&format!("WEIGHT=V9\n{fit}")), 3, "label"),
            (&setup(&format!("A\nCOLOUR=RED\n{fit}")), 4, "COLOUR"),
            (&setup(&format!("A\nINFI=OUT\n{fit}")), 4, "INFILE"),
            (&setup(&format!("A\nINPUT=MATR CASES=9\n{fit}")), 4, "ROWTYPE_"),
            (&setup(&format!("A\nCATE\n{fit}")), 4, "CATE"),
            (&setup("A\nCATE\nV7(1-13)"), 5, "12 codes"),
            (&setup("A\nCATE\nV7(1)\nDEPV=V7 VARS=(V2)"), 6, "dependent"),
            (&setup("A\n*\nDEPV=V1 VARS=(V2,R14)"), 5, "COMPUTE R14"),
            (&setup("A\n*\nDEPV=V1 VARS=(V2,V99)"), 5, "V99"),
            (&setup("A\n*\nDEPV=V1 VARS=(V11)"), 5, "text"),
            (&setup(&format!("A\n*\n{fit} METH=STEP FOUT=2.0")), 5, "FOUTRATIO"),
        ],
    );
}
