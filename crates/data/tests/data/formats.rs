//! Files written by other programs: see `fixtures/make.py`.

use residua_data::{Kind, Table};

use crate::{notes, read, shown, try_read};

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn check_survey(table: &Table) {
    assert_eq!(table.columns()[0].title(), "Âge");
    assert_eq!(shown(table, "town"), "Malmö||Lyon|Lyon");
    assert_eq!(shown(table, "born"), "1999-12-31|1960-01-01|2024-02-29|");
    assert_eq!(table.column("agree").unwrap().kind, Kind::Category);
    let scale = table.column("scale").unwrap();
    assert_eq!((scale.kind, scale.as_categorical().cell_text(2)), (Kind::Number, "High".into()));
}

fn essays() -> String {
    format!("{}end|short||{}", "long ".repeat(150), "é".repeat(200))
}

#[test]
fn spss() {
    for name in ["plain.sav", "coded.sav", "zipped.zsav"] {
        let table = read(fixture(name)).table;
        check_survey(&table);
        assert_eq!(shown(&table, "age_in_years"), "20.5||41|");
        assert_eq!(shown(&table, "agree"), "No|Yes||Yes");
        assert_eq!(shown(&table, "essay"), essays());
    }
}

#[test]
fn stata() {
    for name in ["114.dta", "118.dta"] {
        let table = read(fixture(name)).table;
        check_survey(&table);
        assert_eq!(shown(&table, "age_in_years"), "20.5|777|41|");
        assert_eq!(shown(&table, "agree"), "No|Yes|Refused|Yes");
    }
    assert_eq!(shown(&read(fixture("118.dta")).table, "essay"), essays());
}

#[test]
fn workbooks() {
    for name in ["trial.xlsx", "trial.xls", "trial.ods"] {
        let import = read(fixture(name));
        let table = &import.table;
        assert_eq!(import.reading.sheets, ["Read me", "Trial"]);
        assert_eq!(shown(table, "day"), "2024-03-01|2024-03-02|2024-03-04", "{name}");
        assert_eq!(shown(table, "mass"), "1.234|2.5|", "{name}");
        assert_eq!(shown(table, "at"), "08:30|12:00|18:00", "{name}");
        assert_eq!(shown(table, "plot"), "North|The \"pit\"|North", "{name}");
        assert_eq!(shown(table, "share"), "7|50|100", "{name}");
        assert!(notes(&import).contains("Total 3.734") && !notes(&import).contains("3.7340"));
        assert_eq!(try_read(fixture(name), &[("sheet", "1")]).unwrap().table.row_count(), 0);
        assert!(try_read(fixture(name), &[("sheet", "3")]).unwrap_err().message.contains("Trial"));
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    for name in
        ["plain.sav", "coded.sav", "zipped.zsav", "118.dta", "trial.xlsx", "trial.xls", "trial.ods"]
    {
        let bytes = fixture(name);
        for length in (8..bytes.len() * 3 / 4).step_by(97) {
            assert!(try_read(&bytes[..length], &[]).is_err(), "{name} cut at {length}");
        }
    }
}

#[test]
fn a_false_length_in_a_stata_file_is_refused_before_room_is_made() {
    for (tag, gap) in [("<lbl>", 0), ("GSO", 13)] {
        let mut bytes = fixture("118.dta");
        let at = bytes.windows(tag.len()).position(|bytes| bytes == tag.as_bytes()).unwrap();
        bytes[at + tag.len() + gap..][..4].fill(0xFF);
        assert!(try_read(bytes, &[]).unwrap_err().message.contains("longer than the rest"));
    }
}
