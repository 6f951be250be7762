use residua_core::random::Random;
use residua_engine::catalogue::SPECS;
use residua_engine::language::Value;
use residua_engine::{Command, parse_script};

use crate::support::{example, number, refusal, report, try_run};

#[test]
fn other_spellings_print_in_the_standard_one() {
    for (typed, standard) in [
        ("re v2 v1 tx=log ty=\"square root\" cl=95", "REGRESS v2 WITH v1 TX=E TY=G"),
        ("REGRESS a b, c-e with `x y` 2015  # comment", "REGRESS a, b, c-e WITH `x y`, `2015`"),
        (
            "model log(y) ~ a*g, I(b/c) x^2 - 1 then poly(z,3) cz=yes",
            "MODEL log(y) ~ a * g + I(b/c) + x^2 + 0 THEN poly(z, 3) CZ=Y",
        ),
        ("MODEL y. ~ . - Acid.Conc.", "MODEL y. ~ . - Acid.Conc."),
        (
            "compute z = -x**2 + 2^-1^3 − (a - (b - c))",
            "COMPUTE z = -x^2 + 2^(-1^3) - (a - (b - c))",
        ),
        ("FILTER wt=3 & g != “it” or not x ≥ .5", "FILTER wt = 3 and g <> \"it\" or not x >= 0.5"),
        ("filter off", "FILTER OFF"),
        ("PREDICT x=-6e2, g=b day=2024-03-01", "PREDICT x=-6e2 g=\"b\" day=\"2024-03-01\""),
    ] {
        let command: Command = typed.parse().unwrap_or_else(|error| panic!("{typed}: {error}"));
        assert_eq!(command.to_string(), standard);
        assert_eq!(standard.parse(), Ok(command));
    }
}

#[test]
fn an_options_line_adds_to_the_command_before_it() {
    let statements =
        parse_script("# title\r\nREGRESS y x TX=G\r\n\r\nOPTIONS TX=B\r\noptions DT=Y").unwrap();
    assert_eq!(statements.len(), 1);
    assert_eq!(statements[0].command.to_string(), "REGRESS y WITH x TX=B DT=Y");
}

#[test]
fn an_error_points_at_the_word_and_offers_the_nearest() {
    for (script, word, hint) in [
        ("REGRES dist speed", "REGRES", "REGRESS"),
        ("REGRESS dist sped", "sped", "speed"),
        ("COMPUTE a = 1\nMODEL dist ~ lg(speed)", "lg", "log"),
        ("REGRESS dist speed\nOPTIONS SIGNA=2", "SIGNA", "SIGMA"),
        ("REGRESS dist speed CL=120", "120", "below 100"),
        ("REGRESS dist speed TX=cube", "cube", "square root"),
        ("REGRESS dist speed CZ=Y TY=A", "CZ", "search"),
        ("REGRESS dist speed dist", "speed", "MODEL"),
        ("REGRESS dist speed\nPREDICT speed=fast", "fast", "number"),
        ("COMPUTE z = 2speed", "speed", "*"),
        ("FILTER 1 < speed < 5", "<", "and"),
        ("FILTER speed = \"ten", "\"ten", "never closed"),
    ] {
        let error =
            try_run(example("cars"), script).err().unwrap_or_else(|| panic!("{script} ran"));
        assert_eq!(&script[error.span.clone().unwrap()], word, "{script}");
        assert!(error.message.contains(hint), "{script}: {error}");
    }
}

#[test]
fn every_default_is_a_valid_value() {
    for field in
        SPECS.iter().flat_map(|spec| spec.fields()).filter(|field| !field.default.is_empty())
    {
        assert!(Value::parse(field, field.default).is_ok(), "{}", field.key);
    }
}

#[test]
fn a_column_really_named_like_a_number_wins() {
    let report = report("V2,x,X\n1,2,9\n2,4,1\n3,6.5,4\n4,8,7\n", "REGRESS V2 x");
    assert_eq!(report.command, "REGRESS V2 WITH x");
    assert!(number(&report, "fit", "model", "r2").unwrap() > 0.99);
}

#[test]
fn expressions_follow_the_usual_rules() {
    let csv = "x,g,day\n1,low,2024-01-31\n4,high,2024-02-01\nNA,low,2024-03-01\n-2,,2024-03-02\n";
    for (formula, expected) in [
        ("-x^2 + 2^3^2 / 256", "1|-14||-2"),
        ("sqrt(x)", "1|2||"),
        ("1 / (x - 1)", "|0.3333333333333333||-0.3333333333333333"),
        ("x > 0 or g = \"LOW\"", "1|1|1|"),
        ("x > 0 and g = \"high\"", "0|1|0|0"),
        ("if(x > 1, \"big\", g)", "low|big||"),
        ("x - mean(x) + count(x)", "3|6||0"),
        ("mean(x, 2, case())", "1.3333333333333333|2.6666666666666665|2.5|1.3333333333333333"),
        ("lag(x) + mod(-1, 3) + missing(g)", "|3|6|"),
        ("day + 29", "2024-02-29|2024-03-01|2024-03-30|2024-03-31"),
        ("day >= \"2024-03-01\"", "0|0|1|1"),
    ] {
        let output = try_run(csv, &format!("COMPUTE z = {formula}")).unwrap();
        let column = output.data.as_ref().unwrap().column("z").unwrap();
        assert_eq!(
            (0..4).map(|row| column.cell_text(row)).collect::<Vec<_>>().join("|"),
            expected,
            "{formula}"
        );
    }
}

#[test]
fn limits_of_depth_hold_from_both_sides() {
    let nested =
        |depth: usize| format!("COMPUTE z = {}speed{}", "(".repeat(depth), ")".repeat(depth));
    let chained = |length: usize| format!("COMPUTE z = speed{}", " + 1".repeat(length));
    assert!(
        try_run(example("cars"), &nested(60)).is_ok()
            && try_run(example("cars"), &chained(500)).is_ok()
    );
    assert!(refusal(example("cars"), &nested(100_000)).contains("60 deep"));
    assert!(refusal(example("cars"), &chained(501)).contains("500 operations"));
    let crossed: Vec<String> = (1..40).map(|power| format!("log(speed + {power})")).collect();
    assert!(
        refusal(example("cars"), &format!("MODEL dist ~ {}", crossed.join("*")))
            .contains("2000 terms")
    );
}

/// Commands made of random words either fail plainly or run, and print back as themselves.
/// `RESIDUA_ROUNDS` makes the run longer.
#[test]
fn random_commands_never_panic() {
    const WORDS: &str = "y x x g w `odd` V1 V9 V1-V3 WITH THEN ~ ~ + + - * : / ^ ( ) ( ) , . = = < 0 1 2 -1 0.5 1e300 \"a\" Y \
        log( sqrt( poly( mean( lag( if( I( center( factor( and not OFF OPTIONS START BY INTO GIVEN STEPWISE REMOVE é ' #";
    const CSV: &str = "y,x,g,w,odd\n1,0,a,1,5\n3,1,b,2,5\nNA,2,a,0,5\n2,3,b,1,NA\n7,4,c,3,5\n5,-6,a,1,5\n9,7,c,2,5\n8,9,b,1,5\n";
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    let rounds = std::env::var("RESIDUA_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    let (mut random, mut ran) = (Random::new(7), 0);
    for _ in 0..rounds {
        let spec = SPECS[random.below(SPECS.len())];
        let mut line = vec![spec.keyword.to_owned()];
        for slot in spec.slots {
            if slot.required || random.below(2) == 0 {
                line.extend(slot.leads.first().map(|lead| lead.to_string()));
                let (common, count) = (
                    if random.below(3) == 0 { words.len() } else { 5 },
                    1 + random.below(3).pow(2) / 2,
                );
                line.extend((0..count).map(|_| words[random.below(common)].to_owned()));
            }
        }
        let options: Vec<_> = spec.option_fields().collect();
        line.extend((spec.needs_options_word() && !options.is_empty()).then(|| "OPTIONS".into()));
        for _ in 0..random.below(4).min(options.len()) {
            let field = options[random.below(options.len())];
            let value = match field.kind {
                residua_engine::language::Kind::Flag => "Y",
                residua_engine::language::Kind::Choice(choices) => {
                    choices[random.below(choices.len())].code
                }
                residua_engine::language::Kind::Number(_) => {
                    ["0", "0.5", "1", "2", "100", "1e300"][random.below(6)]
                }
                _ => words[random.below(7)],
            };
            line.push(format!("{}={value}", field.key));
        }
        let few = if spec.field("N").is_some() { " N=100" } else { "" };
        let script = format!("REGRESS y x\n{}{few}", line.join(" "));
        let outcome = std::panic::catch_unwind(|| {
            try_run(CSV, &script).map(|output| crate::bad_input::assert_sound(&output)).is_ok()
        });
        ran += usize::from(outcome.unwrap_or_else(|_| panic!("{script}")));
    }
    assert!(ran > rounds / 20, "only {ran} commands ran");
}
