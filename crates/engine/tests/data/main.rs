//! The commands that change and summarise the data.

#[path = "../support/mod.rs"]
mod support;

use residua_report::{Block, Format};
use support::{refusal, report, try_run};

/// The last column after the script, as `a|b|c`, then its levels if it is categorical.
fn last_column(csv: &str, script: &str) -> String {
    let output = try_run(csv, script).unwrap_or_else(|error| panic!("{script}: {error}"));
    let column = output.data.as_ref().unwrap().table.columns().last().unwrap();
    let cells = (0..column.len()).map(|row| column.cell_text(row)).collect::<Vec<_>>().join("|");
    let levels =
        column.levels.iter().map(|level| level.label.as_str()).collect::<Vec<_>>().join(" ");
    if column.is_categorical() { format!("{cells} [{levels}]") } else { cells }
}

#[test]
fn summaries_agree_with_r() {
    for line in include_str!("expected.tsv").lines() {
        let [command, table, row, column, expected] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let report = report(include_str!("survey.csv"), command);
        let got = report
            .table(table)
            .and_then(|table| table.cell(row, column)?.number())
            .unwrap_or(f64::NAN);
        assert!((got / expected.parse::<f64>().unwrap() - 1.0).abs() < 1e-11, "{line}: {got}");
        assert!(
            !report.blocks().any(|block| matches!(block, Block::Note(_))),
            "{command}: a part failed"
        );
    }
}

const CODES: &str = "id,v\n1,3\n2,1\n3,9\n4,NA\n5,2\n";
const WORDS: &str = "id,v\n1,low\n2,high\n3,\n4,mid\n";
const LABELS: &str = "MISSING v = 9\nVALUELABELS v (1 = \"no\") (2 = \"perhaps\") (3 = \"yes\")";

#[test]
fn values_are_changed_as_asked() {
    for (csv, script, expected) in [
        (CODES, "RECODE v (1, 2 = 0) (9 = MISSING)", "3|0|||0"),
        (CODES, "RECODE v (1 = 2) (2 = 1) (MISSING = -1)", "3|2|9|-1|1"),
        (
            CODES,
            "RECODE v (LO THRU 2 = \"small\") (ELSE = \"big\") INTO w",
            "big|small|big||small [small big]",
        ),
        (WORDS, "RECODE v (low = 1) (mid = 2) (high = 3)", "1|3||2"),
        (WORDS, "RECODE v (\"mid\" = \"low\")", "low|high||low [high low]"),
        (CODES, "MISSING v = 1, 5 THRU HIGHEST", "3||||2"),
        (WORDS, "MISSING v = \"mid\"", "low|high|| [high low]"),
        (CODES, "CATEGORICAL v", "3|1|9||2 [1 2 3 9]"),
        (CODES, LABELS, "yes|no|||perhaps [no perhaps yes]"),
        (CODES, &format!("{LABELS}\nNUMERIC v"), "3|1|||2"),
        (
            CODES,
            &format!("{LABELS}\nRECODE v (1 = 3) (3 = 1)"),
            "yes|no|||perhaps [yes perhaps no]",
        ),
        (CODES, &format!("{LABELS}\nRECODE v (2 = 1)"), "yes|1|||1 [1 yes]"),
        (WORDS, "ORDER v = low, mid", "low|high||mid [low mid high]"),
        (WORDS, "ORDER v = low, mid\nNUMERIC v SCORES=Y", "1|3||2"),
        (WORDS, "ORDER v = low, mid\nSORT v DESCENDING=Y", "high|mid|low| [low mid high]"),
        (WORDS, "INDICATOR v", "0|0||1"),
        (CODES, "SORT v", "1|2|3|9|"),
        (CODES, "ROWMEAN m = id v", "2|1.5|6|4|3.5"),
        (CODES, "ROWMEAN m = id v MIN=2", "2|1.5|6||3.5"),
        ("id,v\n1,2024-01-05\n2,2024-03-01\n", "MISSING v = LO THRU 2024-01-31", "|2024-03-01"),
    ] {
        assert_eq!(last_column(csv, script), expected, "{script}");
    }
}

#[test]
fn slips_are_refused_by_name() {
    for (csv, script, word) in [
        (WORDS, "RECODE v (\"lwo\" = 1)", "low"),
        (WORDS, "NUMERIC v", "SCORES"),
        (WORDS, "DESCRIBE v", "text"),
        (WORDS, "CATEGORICAL v REF=top", "top"),
        (CODES, "RENAME v TO id", "already"),
        (CODES, "RECODE v (5 THRU 1 = 0)", "backwards"),
        (CODES, "RECODE v (1 = 0) INTO id", "already"),
        (CODES, "VALUELABELS v (1 = \"a\") (2 = \"a\")", "RECODE"),
        (CODES, "CORRELATE v", "from 2"),
        (CODES, "DISTRIBUTION T", "DF"),
    ] {
        let message = refusal(csv, script);
        assert!(message.contains(word), "{script}: {message}");
    }
}

#[test]
fn cases_keep_their_numbers_through_a_sort_and_a_filter() {
    let report = report(CODES, "FILTER v < 9\nSORT v\nRENAME v TO w\nLIST w");
    let rows = &report.table("data").unwrap().rows;
    let listed: Vec<String> = rows
        .iter()
        .map(|row| format!("{}:{}", row.key, row.cells[0].show(Format::Exact)))
        .collect();
    assert_eq!(listed, ["2:1", "5:2", "1:3"]);
}

#[test]
fn labels_appear_in_output() {
    let report = report(
        CODES,
        &format!("{LABELS}\nLABEL v = \"Do you agree?\"\nFILTER v <> \"no\"\nTALLY v"),
    );
    let table = report.table("frequencies").unwrap();
    assert!(table.title.contains("Do you agree?"));
    assert_eq!(table.cell("no", "count").unwrap().number(), Some(0.0));
    assert_eq!(table.cell("yes", "percent").unwrap().number(), Some(50.0));
}

#[test]
fn constant_and_empty_columns_give_nulls() {
    let csv = "a,b,c\n1,5,NA\n2,5,NA\n4,5,NA\n";
    let correlations = report(csv, "CORRELATE COV=Y");
    assert_eq!(
        correlations.table("correlations").unwrap().cell("a|b", "r").unwrap().number(),
        None
    );
    assert!(correlations.notes.iter().any(|note| note.text.contains("a with b")));
    let described = report(csv, "DESCRIBE");
    let cell =
        |row, column| described.table("descriptives").unwrap().cell(row, column).unwrap().number();
    assert_eq!(
        [cell("b", "sd"), cell("b", "skewness"), cell("c", "mean")],
        [Some(0.0), None, None]
    );
}
