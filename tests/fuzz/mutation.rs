//! Seeded damage, and the loop that applies it.

use std::panic::catch_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use residua_core::random::Random;

/// Far longer than any round needs, even on a busy machine.
const HANG: Duration = Duration::from_secs(30);
const MOST_REPORTED: usize = 8;

const NUMERALS: &str = "0 1 2 -1 0.5 99 1e308 1e-320 -1e999 4294967295 18446744073709551615 null";
const INTEGERS: [i32; 10] = [0, 1, -1, -2, 8, 255, 256, 65_535, i32::MAX, i32::MIN];
const MARKS: &str = "\"'`,;:\t\n\r ()[]{}<>=+-*/^~.#%$&|\\é−\u{301}\u{feff}\0";

pub fn pick<'a, T>(random: &mut Random, choices: &'a [T]) -> &'a T {
    &choices[random.below(choices.len())]
}

/// Changes bytes where they stand, which keeps a binary file's offsets true.
pub fn overwrite(random: &mut Random, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=random.below(4) {
        // Headers come first, so early places are likelier.
        let reach = 1 + random.below(bytes.len() - 4);
        let at = if random.below(2) == 0 { reach - 1 } else { random.below(reach) };
        match random.below(3) {
            0 => bytes[at] = random.below(256) as u8,
            1 => bytes[at] ^= 1 << random.below(8),
            _ => bytes[at & !3..][..4].copy_from_slice(&pick(random, &INTEGERS).to_le_bytes()),
        }
    }
    bytes
}

/// Drops, repeats and swaps words, and puts in marks and extreme numbers.
pub fn rewrite(random: &mut Random, original: &str) -> String {
    let (marks, numerals): (Vec<_>, Vec<_>) =
        (MARKS.split_inclusive(|_| true).collect(), NUMERALS.split(' ').collect());
    let mut words = words(original);
    for _ in 0..=random.below(4).pow(2) / 2 {
        let at = random.below(words.len());
        let end = words.len().min(at + 1 + random.below(4).pow(2));
        let kind = |word: &str| word.chars().next().map(|c| (c.is_alphabetic(), c.is_numeric()));
        let other = *pick(random, &words);
        let next = |words: &[&str], wanted| (at..words.len()).find(|&i| kind(words[i]) == wanted);
        match random.below(8) {
            0 => words[at..end].fill(""),
            1 => words.insert(at, *pick(random, &marks)),
            2 => words.insert(at, other),
            3 => {
                let copies = words[at..end].repeat(*pick(random, &[1, 2, 70]));
                words.splice(at..at, copies);
            }
            // A word for one of its kind gets past the first checks.
            4 | 5 => next(&words, kind(other)).into_iter().for_each(|i| words[i] = other),
            _ => (next(&words, kind("0")).into_iter())
                .for_each(|i| words[i] = *pick(random, &numerals)),
        }
    }
    words.concat()
}

/// Runs of letters and digits, and each other character by itself.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
        let (word, rest) = text.split_at(end.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

/// Gives `accepts` an input from `make` in each round, or in `RESIDUA_ROUNDS` of them. An input
/// that makes it panic or hang is saved under `target/tmp`.
pub fn fuzz(
    name: &str,
    rounds: u64,
    make: impl Fn(&mut Random) -> Vec<u8>,
    accepts: fn(&mut Random, &[u8]) -> bool,
) {
    let rounds = env::var("RESIDUA_ROUNDS").map_or(rounds, |rounds| rounds.parse().unwrap());
    let (inputs, received) = mpsc::channel::<(u64, Vec<u8>)>();
    let (reply, outcomes) = mpsc::channel();
    thread::spawn(move || {
        for (round, input) in received {
            reply.send(catch_unwind(|| accepts(&mut Random::new(!round), &input)).ok()).ok();
        }
    });
    let (mut accepted, mut faults) = (0, Vec::new());
    for round in 0..rounds {
        let input = make(&mut Random::new(round));
        inputs.send((round, input.clone())).unwrap();
        let outcome = outcomes.recv_timeout(HANG);
        if let Ok(Some(is_accepted)) = outcome {
            accepted += u64::from(is_accepted);
            continue;
        }
        let path = format!("{}/{name}-{round}", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&path, input).unwrap();
        assert!(outcome != Err(RecvTimeoutError::Timeout), "{path} hangs");
        faults.push(path);
        if faults.len() == MOST_REPORTED {
            break;
        }
    }
    assert!(faults.is_empty(), "These panic: {faults:#?}");
    println!("{name}: {accepted} of {rounds} were accepted");
    assert!(accepted > rounds / 50, "too few inputs got past the first checks");
}
