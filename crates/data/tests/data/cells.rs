//! Numbers, dates and words as people write them.

use crate::{notes, read, shown};

/// Each case is a column's cells, what they are read as, and a piece of the notes ("" for none).
fn check(cases: &[(&str, &str, &str)]) {
    let mut faults = String::new();
    for (cells, expected, note) in cases {
        let rows: String =
            cells.split('|').enumerate().map(|(row, cell)| format!("{row}\t{cell}\n")).collect();
        let import = read(format!("n\tv\n{rows}"));
        let (got, said) = (shown(&import.table, "v"), notes(&import));
        if got != *expected || !said.contains(note) || said.is_empty() != note.is_empty() {
            faults += &format!("{cells}\n  gave {got}\n  said {said}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn numbers() {
    check(&[
        ("−1.5|2.5E+1|+.5|1.5D+02|１２", "-1.5|25|0.5|150|12", ""),
        ("1.204,50|980,25|12.000", "1204.5|980.25|12000", ""),
        ("1,234|2,500|0,5", "1.234|2.5|0.5", ""),
        ("1,234|1,200,300|12,34,567", "1234|1200300|1234567", ""),
        ("1\u{a0}234,5|2'000|3 000", "1234.5|2000|3000", ""),
        ("$1,200.50|($300)|-$4|$(5)|$6-", "1200.5|-300|-4|-5|-6", ""),
        ("12%|8,5 %", "12|8.5", ""),
        ("12%|0.5", "12|0.5", "mixes units"),
        ("1.5|2,5", "1.5|2.5", "mixes decimal"),
        ("1,234|2,500", "1234|2500", "--decimal comma"),
        ("1|NA|.|n/a|#DIV/0!|?|-|None", "1|||||||", ""),
        ("1|2|5..1|4", "1|2||4", "\"5..1\" in row 3"),
        ("1|2|Inf|1e999|4|5|6|7|8|9", "1|2|||4|5|6|7|8|9", "Inf"),
        ("1|2|3+|1|3+|2", "1|2|3+|1|3+|2", "NUMERIC v"),
        ("08123|90210", "8123|90210", "--text v"),
        ("1|2|3|-9999", "1|2|3|-9999", "MISSING v = -9999"),
        ("12|99|60", "12|99|60", ""),
    ]);
}

#[test]
fn a_convention_far_down_decides_the_whole_column() {
    let import = read(format!("a;b\n{}2;0,5\n", "1;1.234\n".repeat(9000)));
    assert_eq!(import.table.columns()[1].values[0], 1234.0);
    let import = read(format!("a,b\n{}{}", "1,1.50\n".repeat(5000), "2,word\n".repeat(9000)));
    assert_eq!(import.table.columns()[1].cell_text(0), "1.50");
}

#[test]
fn dates() {
    check(&[
        ("30/01/2024|01/02/2024", "2024-01-30|2024-02-01", ""),
        ("1/30/24|2/1/99", "2024-01-30|1999-02-01", ""),
        ("03/04/2024|05/04/2024", "2024-03-04|2024-05-04", "--dates dmy"),
        ("03.04.2024|05.04.2024", "2024-04-03|2024-04-05", ""),
        (
            "2024/1/31|31 Jan 2024|Wed, January 31st, 2024|31-Jan-24",
            "2024-01-31|2024-01-31|2024-01-31|2024-01-31",
            "",
        ),
        ("2024-03|Apr 2024", "2024-03-01|2024-04-01", ""),
        ("2010-11|2011-12|2012-13", "2010-11|2011-12|2012-13", ""),
        ("2024-01-01T23:30:15Z|2024-01-02", "2024-01-01 23:30:15|2024-01-02 00:00", ""),
        ("2024-01-01 01:00+02:00|1/13/2024 1:05 PM", "2023-12-31 23:00|2024-01-13 13:05", "UTC"),
        ("8:51|12:05 am|26:00:01.5", "08:51|00:05|26:00:01.500", ""),
        ("2023-02-27|2023-02-28|2023-02-29", "2023-02-27|2023-02-28|", "row 3"),
    ]);
    // date -u -d 2024-03-01 +%s, over 86,400
    assert_eq!(read("d\n2024-03-01\n").table.columns()[0].values[0], 19_783.0);
}

#[test]
fn words() {
    check(&[
        (
            "North|north |NORTH|No|no|New  York|new york",
            "North|North|North|No|No|New  York|New  York",
            "--levels exact",
        ),
        ("AA|Aa|aa|AaBb|aabb", "AA|Aa|aa|AaBb|aabb", "--levels merge"),
        ("caf\u{e9}|cafe\u{301}", "café|café", ""),
        ("None|Some|Na|NA", "None|Some|Na|", "--text v"),
    ]);
    let import = read("g\nb\nC\n10\na\n9\nd\n");
    let levels: Vec<&str> =
        import.table.columns()[0].levels.iter().map(|level| level.label.as_str()).collect();
    assert_eq!(levels, ["9", "10", "a", "b", "C", "d"]);
}
