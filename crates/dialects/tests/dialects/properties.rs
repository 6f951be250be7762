//! What holds for any text.

use residua_dialects::Dialect::{self, *};

use crate::{FARM, Session};

const SAMPLES: [(Dialect, &str); 9] = [
    (Spss, include_str!("pspp/recoding.sps")),
    (Spss, include_str!("pspp/dummies.sps")),
    (Spss, include_str!("pspp/enter.sps")),
    (Spss, "COMPUTE z = MEAN(rain, sun)."),
    (Spss, "REGRESSION /DEP yield /ENTER rain /SCATTERPLOT (*ZRESID, sun) /SAVE ICIN DFBETA"),
    (Minitab, "MTB > TALLY site"),
    (
        Minitab,
        "NAME C12 'é'\nLET C12 = C1(2) * SQRT(C2)\nSTEP C1 C2-C4;\nFORCE C2.\nCDF 1 K1; F 1 2.\nPLOT C1*C2",
    ),
    (Minitab, "REGRESS C1 2 C2 C3"),
    (
        Idams,
        "$RUN REGRESSN\n$FILES\nDATAIN = A\n$SETUP\nINCLUDE V7=1-3\nLABEL\nCATE MAXC=30\nV7(1,2)\nDEPV=V1 VARS=(V2-V3,V7) PRINT=(RESI)",
    ),
];

#[test]
fn recognises_each_dialect_and_leaves_its_own_language_alone() {
    let is_column = |name: &str| ["Acid.Conc.", "c1"].contains(&name);
    for (dialect, script) in SAMPLES {
        assert_eq!(Dialect::recognise(script, is_column), Some(dialect), "{script}");
    }
    for text in [
        "MODEL y ~ .",
        "REGRESS y Acid.Conc.",
        "REGRESS y c1",
        "COMPUTE z = 2.5",
        "STEPWISE y ~ .",
        "list,price\n1.,2.",
        "weight,height\n70.,1.8",
        FARM,
    ] {
        assert_eq!(Dialect::recognise(text, is_column), None, "{text}");
    }
}

#[test]
fn translates_or_refuses_any_damaged_script() {
    let (mut state, mut session) = (1_u64, Session::on(FARM));
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let strays: Vec<char> = "().,;/=-'\"*&$#\n é’0e".chars().collect();
    for (dialect, script) in SAMPLES.iter().cycle().take(4000) {
        let mut letters: Vec<char> = script.chars().collect();
        for _ in 0..=below(3) {
            let start = below(letters.len() + 1);
            let end = (start + below(6)).min(letters.len());
            letters.splice(
                start..end,
                (0..below(2)).map(|_| strays[below(strays.len())]).collect::<Vec<_>>(),
            );
        }
        let text: String = letters.into_iter().collect();
        Dialect::recognise(&text, |_| false);
        if let Err(error) = session.translate(*dialect, &text) {
            assert!(error.span.is_some_and(|span| text.get(span).is_some()), "{text}");
        }
    }
}

#[test]
fn refuses_scripts_past_the_limits() {
    let nested =
        |opening: &str| format!("COMPUTE z = {}rain{}.", opening.repeat(50), ", sun)".repeat(50));
    for (script, words) in [
        (format!("COMPUTE z = {}1.", "(".repeat(5000)), "nested"),
        (format!("COMPUTE z = 1{}.", "+1".repeat(5000)), "operations"),
        (nested("MEAN.2("), "too long"),
        ("DO REPEAT n = 1 TO 1e15.\nEND REPEAT.".into(), "500 values"),
        ("COMPUTE z = 1.\n".repeat(501), "500 commands"),
        ("* note.\n".repeat(30_000), "200 kB"),
    ] {
        let error = Session::on(FARM).translate(Spss, &script).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
}
