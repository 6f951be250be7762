//! The fast reader against a plain one, on random tables.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::{read, try_read};

fn pick<T: Copy>(random: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[random.next_u32() as usize % choices.len()]
}

fn numeral(random: &mut ChaCha8Rng) -> String {
    let value = (random.next_u64() as i64) as f64 / pick(random, &[1e9, 1e13, 1e17, 1e19]);
    match random.next_u32() % 8 {
        0 => String::new(),
        1 => format!("{value}"),
        2 => format!("{value:e}"),
        _ => format!("{value:.*}", pick(random, &[0, 1, 2, 4, 9, 14, 20])),
    }
}

/// Compares with the `csv` crate and the standard library's number parser.
fn check_random_table(seed: u64, rows: usize, words: &[&str]) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let separator = pick(random, b",;\t");
    let terminator = pick(random, &[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]);
    let quoting = pick(random, &[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always]);
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .terminator(terminator)
        .quote_style(quoting)
        .from_writer(Vec::new());
    writer.write_record(["id", "a", "word", "b"]).unwrap();
    for row in 0..rows {
        writer
            .write_record([
                row.to_string().as_str(),
                &numeral(random),
                pick::<&str>(random, words),
                &numeral(random),
            ])
            .unwrap();
    }
    let bytes = writer.into_inner().unwrap();
    let table = read(&bytes).table;
    assert_eq!(table.row_count(), rows, "seed {seed}");
    for (row, record) in
        csv::ReaderBuilder::new().delimiter(separator).from_reader(&bytes[..]).records().enumerate()
    {
        let record = record.unwrap();
        assert_eq!(table.columns()[2].cell_text(row), record[2], "seed {seed}");
        for index in [0, 1, 3] {
            let (got, expected) =
                (table.columns()[index].values[row], record[index].parse().unwrap_or(f64::NAN));
            assert!(
                got == expected || (got.is_nan() && expected.is_nan()),
                "seed {seed}: {got} for {}",
                &record[index]
            );
        }
    }
}

const AWKWARD: &[&str] =
    &["plain", "a,b", "c;d", "say \"hi\"", "two\nlines", "\"", "end\\", "né", "x\",\"y"];

#[test]
fn small_tables_match_the_plain_reader() {
    for seed in 0..200 {
        check_random_table(seed, 5 + seed as usize % 60, AWKWARD);
    }
}

#[test]
fn tables_read_in_pieces_match_the_plain_reader() {
    check_random_table(1, 60_000, &["plain", "a,b"]);
    check_random_table(2, 20_000, &[("line\n".repeat(20) + "end").as_str()]);
}

#[test]
fn no_text_makes_the_reader_panic() {
    let pieces = [
        "1", "23", "2024", ",", ",", ";", "\t", " ", "  ", "\n", "\n", "\r", "\"", "'", "\\", "a",
        "é", ".", "-", ":", "/", "# ", "(", "e", "Total", "---",
    ];
    let choices = [
        ("header", "no"),
        ("header", "yes"),
        ("skip", "1"),
        ("footer", "2"),
        ("separator", "aligned"),
        ("separator", "spaces"),
        ("quote", "auto"),
        ("overlong", "blank"),
    ];
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    for _ in 0..10_000 {
        let text: String = (0..random.next_u32() % 30).map(|_| pick(random, &pieces)).collect();
        if let Ok(import) = try_read(&text, &[pick(random, &choices)]) {
            assert!(
                import
                    .table
                    .columns()
                    .iter()
                    .all(|column| column.values.iter().all(|value| !value.is_infinite())),
                "{text:?}"
            );
        }
    }
}
