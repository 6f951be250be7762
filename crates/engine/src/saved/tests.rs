use residua_core::random::Random;
use residua_data::{Column, Kind};

use super::*;
use crate::Workspace;

/// Never to be edited: it stands for the files that users already have.
const VERSION_1: &str = include_str!("../../../../tests/browser/fixtures/version-1.residua");

fn written(saved: &Saved) -> Vec<u8> {
    let mut bytes = head(&saved.name, &saved.project, saved.current).into_bytes();
    write_data(&saved.table, saved.notes.clone(), &saved.files, &mut bytes).unwrap();
    [&bytes, TAIL.as_bytes()].concat()
}

#[test]
fn version_1_means_what_it_did() {
    let saved = read(VERSION_1.as_bytes()).unwrap();
    let first_row: Vec<_> =
        saved.table.columns().iter().map(|column| column.cell_text(0)).collect();
    assert_eq!(first_row[..5], ["4", "200", "dry", "B", "2024-02-29"]);
    assert_eq!(saved.table.columns()[5].kind, Kind::DateTime);
    assert_eq!(saved.files["new.csv"].row_count(), 1);
    assert_eq!(saved.current, Some(StepId(3)));

    let data = Workspace::new(saved.table).replay(&saved.project, 1).unwrap().data;
    let dist = &data.table.column("dist").unwrap().values;
    assert_eq!((dist.len(), dist[0], dist[50]), (51, 2.0, 1.0));
    assert_eq!(data.table.excluded_cases().iter().collect::<Vec<_>>(), [&51]);
    assert_eq!(data.table.column("metres").unwrap().values[0], 0.6096);
}

#[test]
fn a_round_trip_keeps_every_bit() {
    let mut saved = read(VERSION_1.as_bytes()).unwrap();
    assert_eq!(read(&written(&saved)).unwrap(), saved);

    let mut random = Random::new(1);
    let mut values = vec![-0.0, 5e-324, f64::MAX, 2147483648.0, -2147483648.0, f64::NAN];
    values.extend((-300..300).map(|power| random.normal() * libm::exp10(power.into())));
    saved.table = Table::new(vec![Column::number("\"<b>\n", values.clone())]);
    let bits = |values: &[f64]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    assert_eq!(bits(&read(&written(&saved)).unwrap().table.columns()[0].values), bits(&values));
}

#[test]
fn damage_and_newer_versions_are_refused_by_name() {
    for (old, new, cause) in [
        ("\"residua\": 1", "\"residua\": 2", "newer Residua"),
        ("\"current\"", "\"present\"", "unknown field `present`"),
        ("[4, 4, 7", "[4, 7", "values for 49 rows"),
        ("\"name\": \"driver\"", "\"name\": \"road\"", "used twice"),
        ("[1, 2, 1, null", "[1, 2, 3, null", "not among its levels"),
        ("TALLY road", "TALY road", "Step 2"),
    ] {
        let message = read(VERSION_1.replace(old, new).as_bytes()).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
    let whole = VERSION_1.trim_end().as_bytes();
    assert!((0..whole.len()).step_by(7).all(|end| read(&whole[..end]).is_err()));
}

#[test]
fn a_project_is_known_by_its_start_or_its_name() {
    let marked = format!("\u{feff}{VERSION_1}");
    assert!(is_project("download", marked.as_bytes()) && read(marked.as_bytes()).is_ok());
    assert!(is_project("Empty.RESIDUA", b""));
    assert!(!is_project("data.csv", b"\"residua\",x\n1,2\n"));
}
