//! Changes by hand, and the table's own helpers.

use residua_data::{Edit, Kind, NO_LEVEL, Table};

use crate::{read, whole};

fn set(column: &str, cells: &[(usize, &str)]) -> Edit {
    Edit::SetCells {
        column: column.into(),
        cells: cells.iter().map(|&(case, text)| (case, text.into())).collect(),
    }
}

#[test]
fn a_table_can_be_typed_from_nothing() {
    let mut table = Table::default();
    for name in ["x", "day", "g"] {
        table.apply(&Edit::InsertColumn { name: name.into(), before: None }).unwrap();
    }
    for edit in [
        set("x", &[(1, "1,234"), (2, "0,5")]),
        set("day", &[(2, "31/1/2024")]),
        set("g", &[(1, "b")]),
        set("g", &[(3, "a")]),
    ] {
        table.apply(&edit).unwrap();
    }
    assert_eq!(whole(&table), "x=1.234|0.5| day=|2024-01-31| g=b||a");
    assert_eq!(
        table.columns().iter().map(|column| column.kind).collect::<Vec<_>>(),
        [Kind::Number, Kind::Date, Kind::Text]
    );
    assert_eq!(table.columns()[2].level_indexes(), [1, NO_LEVEL, 0]);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut table = read("x,y\n1,2\n3,4\n").table;
    let before = table.clone();
    let edit =
        Edit::Group { edits: vec![set("x", &[(5, "7")]), set("y", &[(1, "9"), (2, "oops")])] };
    assert!(table.apply(&edit).unwrap_err().0.contains("oops"));
    assert!(table.apply(&set("x", &[(1, "1,234")])).unwrap_err().0.contains("1234"));
    assert!(table.apply(&Edit::DeleteRows { cases: vec![3] }).is_err());
    assert_eq!(table, before);
}

#[test]
fn a_typed_code_is_not_taken_for_one_in_another_case() {
    let mut table = read("g,y\nAA,1\nNorth,2\n").table;
    table.apply(&set("g", &[(3, "aa"), (4, "north")])).unwrap();
    assert_eq!(whole(&table), "g=AA|North|aa|North y=1|2||");
}

#[test]
fn exclusions_stay_with_their_cases() {
    let mut table = read("x\n1\n2\n3\n4\n").table;
    for edit in [
        Edit::Exclude { cases: vec![1, 3] },
        Edit::InsertRows { before: 2, count: 2 },
        Edit::DeleteRows { cases: vec![1, 2] },
    ] {
        table.apply(&edit).unwrap();
    }
    assert_eq!(whole(&table), "x=|2|3|4");
    let sorted = table.reordered(&[2, 3, 1, 0]);
    assert!(sorted.is_excluded(0) && sorted.excluded_cases().len() == 1);
    assert_eq!((sorted.case_number(0), sorted.row_of_case(1)), (3, Some(3)));
}

#[test]
fn names_are_found_exactly_then_in_any_case_then_by_number() {
    let table = read("t,T,V1,Mass\n1,2,3,4\n").table;
    let found = ["T", "mass", "V1", "v2", "V5", "V0"].map(|name| table.position(name));
    assert_eq!(found, [Some(1), Some(3), Some(2), Some(1), None, None]);
}

#[test]
fn a_table_survives_json() {
    let table = read("x,g\n0.1,a\nNA,b\n").table;
    let json = serde_json::to_string(&table).unwrap();
    assert_eq!(serde_json::from_str::<Table>(&json).unwrap(), table);
    assert!(serde_json::from_str::<Table>(&json.replace("\"rows\":2", "\"rows\":3")).is_err());
}
