//! A column of words, in which different spellings may be one level.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Account, Cells, Fix, counted, is_missing_word, listed, quoted};
use crate::import::decode::composed;
use crate::number::plain_characters;
use crate::{Column, Kind, Level};

struct Spelling<'a> {
    text: Cow<'a, str>,
    count: usize,
}

pub(super) fn read(cells: &Cells, account: &mut Account) -> Column {
    let (mut values, spellings) = distinct(cells);
    // Each spelling stands for itself, or for the commoner one that it is merged into.
    let standard = merge_similar(cells.name, &spellings, account);
    let mut levels = Vec::new();
    let mut codes = vec![f64::NAN; spellings.len()];
    for (index, spelling) in spellings.into_iter().enumerate() {
        if !is_missing_word(&spelling.text) {
            if standard[index] == index {
                codes[index] = levels.len() as f64;
                levels.push(Level { code: codes[index], label: spelling.text.into_owned() });
            }
        } else if !spelling.text.is_empty() {
            let (name, rows) = (cells.name, counted(spelling.count, "row"));
            account.note(
                format!("In {name}, {} was read as missing in {rows}.", quoted(&spelling.text)),
                account.keep_as_text(name),
            );
        }
    }
    for value in &mut values {
        *value = codes[standard[*value as usize]];
    }
    Column::from_finite(cells.name.into(), Kind::Text, values).with_text_levels(levels)
}

/// Each row's place among the different spellings, which are in order of appearance.
fn distinct<'a>(cells: &Cells<'a>) -> (Vec<f64>, Vec<Spelling<'a>>) {
    let mut places: HashMap<Cow<str>, u32> = HashMap::new();
    let mut spellings: Vec<Spelling> = Vec::new();
    let place = |cell: Cow<'a, str>| {
        let cell = if cell.is_ascii() { cell } else { composed(&cell).into_owned().into() };
        let place = *places.entry(cell).or_insert_with_key(|text| {
            spellings.push(Spelling { text: text.clone(), count: 0 });
            spellings.len() as u32 - 1
        });
        spellings[place as usize].count += 1;
        f64::from(place)
    };
    (cells.iter().map(place).collect(), spellings)
}

fn merge_similar(name: &str, spellings: &[Spelling], account: &mut Account) -> Vec<usize> {
    let mut standard: Vec<usize> = (0..spellings.len()).collect();
    let choice = account.options.get("levels");
    if let Some(choice) = choice {
        account.took("levels", choice);
    }
    if choice == Some("exact") {
        return standard;
    }
    let words =
        spellings.iter().enumerate().filter(|(_, spelling)| !is_missing_word(&spelling.text));
    let mut keyed: Vec<(String, usize)> =
        words.map(|(index, spelling)| (folded(&spelling.text), index)).collect();
    keyed.sort_unstable();
    let (mut merged, mut apart) = (Vec::new(), Vec::new());
    for group in keyed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let texts = || group.iter().map(|member| &*spellings[member.1].text);
        let description = texts().map(quoted).take(4).collect::<Vec<_>>().join(" / ");
        if choice.is_none() && texts().any(|text| case_may_matter(text, &group[0].0)) {
            apart.push(description);
            continue;
        }
        let commonest = group
            .iter()
            .rev()
            .max_by_key(|member| spellings[member.1].count)
            .unwrap_or(&group[0])
            .1;
        group.iter().for_each(|member| standard[member.1] = commonest);
        merged.push(description);
    }
    if !merged.is_empty() {
        account.took("levels", "merge");
        let text = format!(
            "In {name}, words that differ only in case, spacing or a final point are one level: {}.",
            listed(merged.iter().cloned(), merged.len())
        );
        account.note(text, Some(Fix::option("Keep them apart", "levels", "exact")));
    }
    if !apart.is_empty() {
        account.took("levels", "exact");
        let text = format!(
            "In {name}, short codes that differ only in case are separate levels: {}.",
            listed(apart.iter().cloned(), apart.len())
        );
        account.note(text, Some(Fix::option("Merge them", "levels", "merge")));
    }
    standard
}

/// Lower case without a final point or spaces, except that one stays between digits: "1 2" is not "12".
fn folded(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for word in plain_characters(text).trim_end_matches('.').split_whitespace() {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key.extend(word.chars().flat_map(char::to_lowercase));
    }
    key
}

/// Codes such as the genotypes Aa and aabb, or the units mM and MPa, as opposed to words.
pub(crate) fn case_may_matter(text: &str, key: &str) -> bool {
    const SHORT_WORDS: [&str; 6] = ["no", "ok", "ja", "si", "on", "up"];
    let letters: Vec<char> = key.chars().filter(|c| c.is_alphabetic()).collect();
    let doubled = letters.chunks(2).all(|pair| pair.len() == 2 && pair[0] == pair[1]);
    let mixed = text.contains(char::is_lowercase) && text.chars().skip(1).any(char::is_uppercase);
    (letters.len() <= 2 && !SHORT_WORDS.contains(&key)) || doubled || (letters.len() <= 4 && mixed)
}
