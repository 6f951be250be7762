//! Awkward data get a plain sentence or a correct result.

use residua_engine::{Output, View};
use residua_report::{Block, Format};

use crate::support::{notes, number, refusal, report, try_run};

/// Every section and every view of every chart can be computed, and no text shows a non-number.
pub fn assert_sound(output: &Output) {
    let report = &output.report;
    let mut texts: Vec<String> = report.summary.clone();
    texts.extend(report.notes.iter().map(|note| note.text.clone()));
    texts.extend(report.equations.iter().map(|equation| equation.pretty()));
    let blocks = report.sections.iter().flat_map(|section| {
        let blocks = output.render_section(&section.key, &View::default());
        blocks.into_iter().map(|block| (&section.key, block))
    });
    for (section, block) in blocks {
        match block {
            Block::Figure(figure) => (1..figure.views.len()).for_each(|view| {
                let figures = [(figure.key.clone(), view)].into();
                output.render_section(
                    section,
                    &View { figures, selected: Some(0), ..View::default() },
                );
            }),
            Block::Table(table) => {
                assert!(
                    table.rows.iter().all(|row| row.cells.len() == table.headings.len()),
                    "{}",
                    table.key
                );
                texts.extend(
                    table
                        .rows
                        .iter()
                        .flat_map(|row| &row.cells)
                        .map(|cell| cell.show(Format::Significant)),
                );
            }
            Block::Checks(checks) => texts.extend(checks.into_iter().map(|check| check.finding)),
            Block::Note(note) => texts.push(note.text),
            _ => {}
        }
    }
    for text in texts {
        assert!(
            !text.split(|c: char| !c.is_alphabetic()).any(|word| word == "NaN" || word == "inf"),
            "{text}"
        );
    }
}

const ODD: &str = "x,y,flat,word,none,one,lone,h\n\
    1,2,7,a,NA,u,0,p\n2,4,7,b,NA,u,0,p\n3,5,7,c,NA,u,0,q\n4,4,7,d,NA,u,0,q\n5,9,7,e,NA,u,1,q\n";

#[test]
fn what_cannot_be_fitted_is_refused_by_name() {
    for (script, words) in [
        ("REGRESS y flat", "flat is 7 in every row"),
        ("REGRESS flat x", "nothing to explain"),
        ("REGRESS word x", "word holds text"),
        ("REGRESS y none", "none is missing"),
        ("FILTER x < 3\nREGRESS y x", "takes 3 complete rows, and there are only 2"),
        ("FILTER x > 9\nMODEL y ~ x", "the filter is x > 9"),
        ("MODEL y ~ poly(x, 6)", "7 coefficients"),
        ("MODEL y ~ one", "only one level"),
        ("MODEL y ~ word", "ID=word"),
        ("MODEL y ~ y + x", "also be a predictor"),
        ("MODEL y ~ x + lone SE=HC3", "leverage 1"),
        ("MODEL y ~ x ROBUST=Y SE=HC3", "Use one of them"),
        ("MODEL y ~ x SIGMA=lone", "in case 1"),
        ("MODEL y ~ h\nPREDICT h=\"r\"", "no level of h named r"),
        ("MODEL y ~ x + h\nPREDICT x=1", "a value for h"),
        ("PREDICT x=1", "needs a model"),
    ] {
        let message = refusal(ODD, script);
        assert!(message.contains(words), "{script}: {message}");
    }
}

#[test]
fn degenerate_fits_are_sound_and_say_what_happened() {
    for (script, words) in [
        ("COMPUTE z = 0.1 * x + 0.3\nREGRESS z x TX=A TY=L OA=D AC=Y", "exact"),
        ("COMPUTE z = 2 * x\nMODEL y ~ x + z", "z is a combination of x"),
        ("MODEL y ~ x + flat", "flat does not vary"),
        ("MODEL y ~ factor(lone) * h", "has no coefficient"),
        ("MODEL y ~ x + lone OA=D", "too small"),
        ("MODEL y ~ log(x - 2)", "2 rows left out"),
        ("REGRESS lone x TY=B", "shifted by 1"),
        ("COMPUTE z = if(x = 3, 9, x)\nREGRESS z x TX=I", "exactly on the robust fit"),
        ("MODEL y ~ 1 CL=50 OD=9", "too small"),
    ] {
        let output = try_run(ODD, script).unwrap_or_else(|error| panic!("{script}: {error}"));
        assert_sound(&output);
        assert!(notes(&output.report).contains(words), "{script}: {}", notes(&output.report));
    }
}

#[test]
fn a_case_of_leverage_one_has_no_influence_measures() {
    let report = report(ODD, "MODEL y ~ x + lone DT=Y");
    let cell = |column| number(&report, "cases", "5", column);
    assert_eq!([cell("leverage"), cell("cook"), cell("studentized")], [Some(1.0), None, None]);
    assert_eq!(number(&report, "fit", "model", "press"), None);
}

#[test]
fn extreme_scales_give_the_same_line() {
    // y = 2, 4, 5, 4, 5 on x = 1..5 has slope 0.6 and r² 0.6.
    for (x_scale, y_scale) in [(1e300, 1e300), (1e-300, 1e-300), (1.0, 1e300), (1e300, 1.0)] {
        let rows = [2.0, 4.0, 5.0, 4.0, 5.0]
            .iter()
            .zip(1..)
            .map(|(y, x)| format!("{:e},{:e}\n", f64::from(x) * x_scale, y * y_scale));
        let csv = format!("x,y\n{}", rows.collect::<String>());
        assert_sound(&try_run(&csv, "REGRESS y x TY=E").unwrap());
        let report = report(&csv, "REGRESS y x");
        let slope = number(&report, "coefficients", "x", "estimate").unwrap();
        assert!((slope / (0.6 * (y_scale / x_scale)) - 1.0).abs() < 1e-14);
        assert!((number(&report, "fit", "model", "r2").unwrap() - 0.6).abs() < 1e-14);
    }
}
