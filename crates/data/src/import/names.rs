//! Column names that commands can use: tidy, present and distinct.

use std::collections::{HashMap, HashSet};

use super::Account;
use super::account::listed;
use super::decode::composed;

/// Blank names become `V` and the column's number; repeated ones get `_2`, `_3`, ….
pub(super) fn usable(written: &[&str], account: &mut Account) -> Vec<String> {
    let tidy = |name: &&str| {
        let words = name
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty());
        composed(&words.collect::<Vec<_>>().join(" ").replace('`', "'")).into_owned()
    };
    let mut names: Vec<String> = written.iter().map(tidy).collect();
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut renamed = Vec::new();
    for (index, name) in names.iter_mut().enumerate() {
        let stem = if name.is_empty() { format!("V{}", index + 1) } else { name.clone() };
        let number = uses.entry(stem.clone()).or_default();
        *number += 1;
        if *number == 1 && !name.is_empty() {
            continue;
        }
        let mut fresh = stem.clone();
        while !taken.insert(fresh.clone()) {
            *number += usize::from(fresh != stem || *number == 1);
            fresh = format!("{stem}_{number}");
        }
        if !name.is_empty() {
            renamed.push(format!("{name} in column {} is now {fresh}", index + 1));
        }
        *name = fresh;
    }
    if !renamed.is_empty() {
        let total = renamed.len();
        account.note(format!("Column names are repeated: {}.", listed(renamed, total)), None);
    }
    names
}
