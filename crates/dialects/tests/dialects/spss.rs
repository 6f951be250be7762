use std::fs;

use residua_dialects::Dialect::Spss;
use residua_report::Block;

use crate::{FARM, Session, assert_becomes, assert_refused, run};

#[test]
fn gives_the_numbers_of_pspp() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dialects/pspp")).unwrap();
    let scripts =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "sps");
    let compared = scripts.inspect(|path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        run(Spss, &fs::read_to_string(path).unwrap())
            .assert_gives(include_str!("pspp/expected.tsv"), name);
    });
    assert_eq!(compared.count(), 8);
}

#[test]
fn runs_a_handout_with_blocks_and_a_named_file() {
    let script = "title the farm's yields.\nget file=farm.sys.\nregression\nvariables=yield,rain,sun,soil to shade\n\
                  /statistics=defaults\n/dependent=yield\n/method=enter rain,sun\n/method=enter soil to shade.\nfinish.\nmanova x.";
    let session = assert_becomes(
        Spss,
        script,
        "TITLE \"the farm's yields\"\nMODEL yield ~ rain + sun THEN soil + shade",
    );
    assert!(session.remarks.contains("line 2: The loaded table is used as farm.sys"));
    assert!(session.last().method.ends_with("the farm's yields"));
    assert_eq!(session.last().table("blocks").unwrap().rows.len(), 2);
}

#[test]
fn reads_everything_that_paste_writes() {
    let script = "DATASET ACTIVATE DataSet1.\r\nREGRESSION\r\n  /DESCRIPTIVES MEAN STDDEV CORR SIG N\r\n  /MISSING LISTWISE\r\n\
        /STATISTICS COEFF OUTS CI(95) BCOV R ANOVA COLLIN TOL CHANGE ZPP\r\n  /CRITERIA=PIN(.05) POUT(.10) TOLERANCE(.0001)\r\n\
        /NOORIGIN \r\n  /DEPENDENT yield\r\n  /METHOD=ENTER rain sun\r\n  /PARTIALPLOT ALL\r\n\
        /SCATTERPLOT=(*ZRESID ,*ZPRED) (yield ,*ADJPRED)\r\n  /RESIDUALS DURBIN HISTOGRAM(ZRESID) NORMPROB(ZRESID) ID(crop)\r\n\
        /CASEWISE PLOT(ZRESID) OUTLIERS(2).\r\n";
    let commands = "MODEL yield ~ rain + sun DS=Y SC=Y IC=Y PC=Y DT=Y OD=2 ID=crop PLOT=std_residual:std_predicted, yield:adjusted_predicted";
    let session = assert_becomes(Spss, script, commands);
    let titles: Vec<&str> = (session.last().blocks())
        .filter_map(|block| match block {
            Block::Figure(figure) if figure.key.starts_with("plot_") => {
                Some(figure.chart.title.as_str())
            }
            _ => None,
        })
        .collect();
    assert_eq!(
        titles,
        ["Std. residual against Std. predicted", "yield against Adjusted prediction"]
    );
}

#[test]
fn knows_each_method_and_its_defaults() {
    let all = "yield ~ rain + sun + soil";
    for (subcommands, command) in [
        ("/dep=yield /method=step rain to soil", format!("STEPWISE {all}")),
        (
            "/var=yield to soil /statistics default tol /dep=yield /method=back",
            format!("STEPWISE {all} METHOD=BACKWARD"),
        ),
        (
            "/cri=pin(.2) /dep yield /forward yield to soil",
            format!("STEPWISE {all} METHOD=FORWARD PIN=0.2"),
        ),
        (
            "/criteria=fin(5) /dep yield /met=stepwise rain sun soil",
            format!("STEPWISE {all} FE=5 FR=2.71"),
        ),
        (
            "/criteria=fout(5) /dep yield /met=backward rain sun soil",
            format!("STEPWISE {all} METHOD=BACKWARD FE=5 FR=5"),
        ),
        (
            "/dep yield /method=enter rain /method=stepwise sun soil",
            "MODEL yield ~ rain THEN STEPWISE sun + soil".into(),
        ),
        ("/dep yield /enter rain to soil /remove sun", format!("MODEL {all} THEN REMOVE sun")),
        ("/origin /dep yield /enter rain", "MODEL yield ~ rain CZ=Y".into()),
        (
            "var=yield soil rain sun /dep yield /enter soil to sun",
            "MODEL yield ~ soil + rain + sun".into(),
        ),
        (
            "/dep yield sun /enter rain",
            "MODEL yield ~ rain COMPLETE=sun\nMODEL sun ~ rain COMPLETE=yield".into(),
        ),
    ] {
        assert_becomes(Spss, &format!("regression {subcommands}."), &command);
    }
}

#[test]
fn leaves_regression_weights_unscaled() {
    run(Spss, "REGRESSION /REGWGT=care /DEPENDENT yield /METHOD=ENTER rain sun.")
        .assert_agrees_with_r("unscaled");
}

#[test]
fn deletes_listwise_over_every_declared_variable() {
    run(
        Spss,
        "REGRESSION VARIABLES=yield rain sun shade noise /DEPENDENT=yield /METHOD=ENTER rain sun.",
    )
    .assert_agrees_with_r("listwise");
}

#[test]
fn saves_measures_under_their_spss_names() {
    let save = "REGRESSION /CRITERIA=CIN(90) /DEP yield /ENTER rain sun /SAVE PRED ZPRED ADJPRED SEPRED MAHAL COOK LEVER MCIN ICIN\n\
                RESID(error) ZRESID SRESID DRESID SDRESID DFBETA SDBETA DFFIT SDFIT COVRATIO.";
    let session =
        run(Spss, &format!("{save}\nREGRESSION /DEP yield /ENTER rain /SAVE PRED.\nLIST."));
    session.assert_agrees_with_r("saved");
    let names: Vec<&str> =
        session.last().table("data").unwrap().headings.iter().map(|h| h.key.as_str()).collect();
    assert_eq!((names.len(), names.last()), (11 + 25 + 1, Some(&"PRE_2")));
}

#[test]
fn lists_what_write_would_write() {
    let script = "formats yield (f5.1) rain to sun (f4).\nwrite outfile=fields.DAT / yield rain to sun 20-30.\nexecute.\nfinish.";
    let session = assert_becomes(Spss, script, "LIST yield, rain, sun");
    assert!(session.remarks.contains("line 2: fields.DAT is not written"));
}

#[test]
fn leaves_out_comments_and_warns_of_one_that_swallows_a_command() {
    let script = "* it's a note\n  on two lines.\nCOMMENT another.\nfreq site /* inline */ crop. /* last\n\n* no period\nfreq plots.\nfreq score\n\ndesc rain";
    let session = assert_becomes(Spss, script, "TALLY site, crop\nTALLY score\nDESCRIBE rain");
    assert!(session.remarks.starts_with("line 7: ") && session.remarks.lines().count() == 1);
}

#[test]
fn fits_labelled_codes_as_numbers() {
    let script = "VARIABLE LABELS site 'Where it ' + 'lies' / rain \"Rain (mm)\".\nVALUE LABELS site 1 'N' 2 'E' 3 'S' 4 'W'.\n\
                  FREQUENCIES site /STATISTICS=MEAN.\nREGRESSION /DEP yield /ENTER site.";
    let session = run(Spss, script);
    assert!(
        session.value("frequencies", "N", "count").is_some()
            && session.value("descriptives", "site", "mean").is_some()
    );
    assert_eq!(session.last().table("coefficients").unwrap().rows.len(), 2);
}

#[test]
fn keeps_weights_and_selections_from_one_script_to_the_next() {
    let whole =
        run(Spss, "WEIGHT BY plots.\nSELECT IF rain > 50.\nUSE ALL.\nREG /DEP yield /ENTER sun.");
    let parts =
        run(Spss, "WEIGHT BY plots.").run(Spss, "SELECT IF rain > 50.").run(None, "FILTER OFF");
    let mut parts = parts.run(Spss, "REG /DEP yield /ENTER sun.");
    let rows = FARM.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
    let cases = rows
        .filter(|row| row[1].parse::<f64>().unwrap() > 50.0)
        .map(|row| row[7].parse::<f64>().unwrap());
    assert_eq!(
        [&whole, &parts].map(|each| each.value("fit", "model", "n")),
        [Some(cases.sum()); 2]
    );
    assert!(parts.attempt(None, "ALPHA rain, sun").unwrap_err().message.contains("WEIGHT OFF"));
}

#[test]
fn starts_afresh_at_get_or_says_why_it_cannot() {
    let handout = "GET FILE='farm.sav'.\nREG /DEP yield /ENTER sun.";
    let session = run(Spss, "WEIGHT BY plots.").run(None, "FILTER rain > 60").run(Spss, handout);
    assert_eq!(session.value("fit", "model", "n"), Some(48.0));
    let error = session.run(Spss, "SELECT IF rain > 60.").attempt(Some(Spss), handout).unwrap_err();
    assert!(error.message.contains("earlier SELECT"));
}

#[test]
fn carries_the_weight_into_a_script_for_r() {
    let mut session = run(Spss, "WEIGHT BY plots.\nREG /DEP yield /ENTER sun.");
    let model = session.project.steps[1].id;
    let script = residua_engine::r_script(&mut session.workspace, &session.project, model).unwrap();
    assert!(script.code.contains("rep(seq_len(nrow(d)), d$plots)"));
}

#[test]
fn finds_a_name_that_ends_in_a_period() {
    let session =
        Session::on("y,Acid.Conc.\n1,2\n2,3\n4,7\n").run(Spss, "REG /DEP y /ENTER acid.conc.");
    assert!(session.value("coefficients", "Acid.Conc.", "estimate").is_some());
}

#[test]
fn points_a_failure_at_its_source_line() {
    let script = "COMPUTE flat = 1.\n\nREGRESSION\n /DEPENDENT flat /ENTER rain.";
    let error = Session::on(FARM).attempt(Some(Spss), script).unwrap_err();
    assert!(error.pointing_into(script).starts_with("line 4: flat is the same"), "{error:?}");
}

#[test]
fn refuses_by_name_and_line() {
    assert_refused(
        Spss,
        &[
            ("FREQ site.\nMANOVA yield BY site(1,4).", 2, "MANOVA"),
            ("SPLIT FILE BY site.", 1, "SPLIT FILE"),
            ("t-test groups=site(1 2).", 1, "T-TEST"),
            ("SAVE OUTFILE='farm.sav'.", 1, "SAVE"),
            ("INCLUDE 'other.sps'.", 1, "INCLUDE"),
            ("REGRESSION\n/MISSING PAIRWISE /DEP yield /ENTER rain.", 2, "PAIRWISE"),
            ("REGRESSION /SELECT site EQ 1 /DEP yield /ENTER rain.", 1, "SELECT"),
            ("REGRESSION /DEP yield /METHOD=TEST(rain).", 1, "TEST"),
            ("REGRESSION /CRITERIA=TOL(.2) /DEP yield /ENTER rain.", 1, "TOLERANCE"),
            ("REGRESSION /CRITERIA=MAXSTEPS(1) /DEP yield /STEP rain.", 1, "MAXSTEPS"),
            ("REGRESSION /DEP yield /ENTER rian.", 1, "Did you mean rain?"),
            ("REGRESSION /DEP yield /ENTER crop.", 1, "crop holds text"),
            ("REGRESSION /DEP yield /ENTER sun TO rain.", 1, "backwards"),
            ("REGRESSION /ENTER rain.", 1, "DEPENDENT"),
            ("CORRELATIONS rain sun /PRINT=ONETAIL.", 1, "ONETAIL"),
            ("FREQUENCIES rain /PERCENTILES=10.", 1, "PERCENTILES"),
            ("COMPUTE z = RV.NORMAL(0, 1).", 1, "RV.NORMAL"),
            ("COMPUTE rain = LAG(rain) + 1.", 1, "LAG"),
            ("TEMPORARY.\nCOMPUTE rain = 1.", 2, "TEMPORARY"),
            ("DO REPEAT a = x y / b = 1.\nEND REPEAT.", 1, "equally long"),
            ("DO REPEAT a = x y.\nCOMPUTE a = 1.", 1, "END REPEAT"),
            ("COMPUTE z = 1.\nGET FILE='farm.sav'.", 2, "undo"),
            ("GET FILE='a.sav'.\nGET FILE='b.sav'.", 2, "two data files"),
            ("GET FILE='a.sav' /KEEP=rain.", 1, "KEEP"),
            ("COMPUTE z = 1\nCOMPUTE w = 2.", 2, "end of the command"),
        ],
    );
}
