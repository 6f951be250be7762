//! A column of words, in which different spellings may be one level.

use std::hash::{BuildHasher, RandomState};

use super::{Account, Cells, Fix, counted, is_missing_word, listed, quoted};
use crate::import::decode::composed;
use crate::interner::Interner;
use crate::number::plain_characters;
use crate::{Column, Kind, Level};

pub(super) fn read(cells: &Cells, account: &mut Account) -> Column {
    let mut interner = Interner::default();
    let mut values: Vec<f64> = cells.iter().map(|cell| interner.code(&composed(&cell))).collect();
    let mut levels = interner.into_levels();
    let mut counts = vec![0; levels.len()];
    values.iter().filter(|value| !value.is_nan()).for_each(|&value| counts[value as usize] += 1);
    // Each spelling stands for itself, or for the commoner one that it is merged into.
    let standard = merge_similar(cells.name, &levels, &counts, account);
    let (mut codes, mut next) = (vec![f64::NAN; levels.len()], 0.0);
    levels.retain_mut(|level| {
        let index = level.code as usize;
        if is_missing_word(&level.label) {
            let (name, rows) = (cells.name, counted(counts[index] as usize, "row"));
            account.note(
                format!("In {name}, {} was read as missing in {rows}.", quoted(&level.label)),
                account.keep_as_text(name),
            );
        } else if standard[index] as usize == index {
            (codes[index], level.code) = (next, next);
            next += 1.0;
        }
        !codes[index].is_nan()
    });
    for value in values.iter_mut().filter(|value| !value.is_nan()) {
        *value = codes[standard[*value as usize] as usize];
    }
    drop((codes, counts, standard));
    Column::from_finite(cells.name.into(), Kind::Text, values).with_text_levels(levels)
}

/// The spellings that fold to the same text as some other, each with that text, in its order.
fn lookalikes(spellings: &[Level]) -> Vec<(String, usize)> {
    // Hashes find them without keeping a folded copy of every spelling.
    let hasher = RandomState::new();
    let words =
        spellings.iter().zip(0u32..).filter(|(spelling, _)| !is_missing_word(&spelling.label));
    let mut hashed: Vec<(u32, u32)> = words
        .map(|(spelling, index)| (hasher.hash_one(folded(&spelling.label)) as u32, index))
        .collect();
    hashed.sort_unstable();
    let shared = hashed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1).flatten();
    let mut keyed: Vec<_> = shared
        .map(|&(_, index)| (folded(&spellings[index as usize].label), index as usize))
        .collect();
    keyed.sort_unstable();
    keyed
}

fn merge_similar(
    name: &str,
    spellings: &[Level],
    counts: &[u32],
    account: &mut Account,
) -> Vec<u32> {
    let mut standard: Vec<u32> = (0..spellings.len() as u32).collect();
    let choice = account.options.get("levels");
    if let Some(choice) = choice {
        account.took("levels", choice);
    }
    if choice == Some("exact") {
        return standard;
    }
    let keyed = lookalikes(spellings);
    let (mut merged, mut apart) = (Vec::new(), Vec::new());
    for group in keyed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let texts = || group.iter().map(|member| &*spellings[member.1].label);
        let description = texts().map(quoted).take(4).collect::<Vec<_>>().join(" / ");
        if choice.is_none() && texts().any(|text| case_may_matter(text, &group[0].0)) {
            apart.push(description);
            continue;
        }
        let commonest =
            group.iter().rev().max_by_key(|member| counts[member.1]).unwrap_or(&group[0]).1;
        group.iter().for_each(|member| standard[member.1] = commonest as u32);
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
