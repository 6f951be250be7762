//! Gathers a text column a cell at a time, keeping each different text once.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

use crate::{Column, Kind, Level};

#[derive(Default)]
pub(crate) struct Interner {
    /// In order of appearance, each coded by its position.
    levels: Vec<Level>,
    /// Positions in `levels`. A map would hold every text a second time, which tells with a million names.
    positions: HashTable<u32>,
    hasher: RandomState,
}

impl Interner {
    /// A code for `text`; missing if it is empty.
    pub fn code(&mut self, text: &str) -> f64 {
        if text.is_empty() {
            return f64::NAN;
        }
        let label = |position: &u32| self.levels[*position as usize].label.as_str();
        let next = self.levels.len() as u32;
        let entry = self.positions.entry(
            self.hasher.hash_one(text),
            |position| label(position) == text,
            |position| self.hasher.hash_one(label(position)),
        );
        let position = *entry.or_insert(next).get();
        if position == next {
            self.levels.push(Level { code: next.into(), label: text.into() });
        }
        position.into()
    }

    pub fn into_levels(self) -> Vec<Level> {
        self.levels
    }

    pub fn into_column(self, name: String, codes: Vec<f64>) -> Column {
        Column::from_finite(name, Kind::Text, codes).with_text_levels(self.into_levels())
    }
}
