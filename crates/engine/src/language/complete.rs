//! What could be typed next in a command.

use std::ops::Range;

use residua_core::formula::Function;
use residua_report::quote_name;

use super::{Field, Kind, Spec};
use crate::catalogue::{self, SPECS};
use crate::evaluate::FUNCTIONS;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What replaces the word being typed.
    pub text: String,
    pub hint: String,
}

#[derive(Clone, Debug)]
pub struct Completion {
    /// The command being typed, once its keyword is whole.
    pub spec: Option<&'static Spec>,
    /// The bytes of the word being typed.
    pub word: Range<usize>,
    /// Those that begin with the word come first, then those whose hint has it.
    pub candidates: Vec<Candidate>,
}

/// Completes the end of `typed`, which is the text before the caret.
pub fn complete(typed: &str, columns: &[&str]) -> Completion {
    let (command, word) = last_word(typed);
    let Some(word) = word else {
        return Completion { spec: None, word: typed.len()..typed.len(), candidates: Vec::new() };
    };
    let before = typed[command..word].trim();
    let spec = before.split_whitespace().next().and_then(catalogue::find);
    let all = match spec {
        None if before.is_empty() => {
            SPECS.iter().map(|spec| candidate(format!("{} ", spec.keyword), spec.title)).collect()
        }
        None => names(columns).collect(),
        Some(spec) => match option_before(spec, before) {
            Some(field) => values(field, columns),
            None => parts(spec, before, columns),
        },
    };
    Completion { spec, word: word..typed.len(), candidates: matching(all, &typed[word..]) }
}

fn candidate(text: impl Into<String>, hint: &str) -> Candidate {
    Candidate { text: text.into(), hint: hint.into() }
}

/// Where the last command and its last word begin. There is no word inside a comment or quoted text.
fn last_word(typed: &str) -> (usize, Option<usize>) {
    let (mut command, mut word, mut closer) = (0, 0, None);
    for (at, letter) in typed.char_indices() {
        let next = at + letter.len_utf8();
        match (letter, closer) {
            ('\n', _) => (command, word, closer) = (next, next, None),
            (_, Some(end)) if letter == end => (word, closer) = (next, None),
            (_, Some(_)) => {}
            ('`' | '"' | '\'', None) => (word, closer) = (at, Some(letter)),
            ('#', None) => closer = Some('\n'),
            _ if letter.is_alphanumeric() || letter == '_' || (letter == '.' && at > word) => {}
            _ => word = next,
        }
    }
    (command, matches!(closer, None | Some('`')).then_some(word))
}

/// The option whose value comes next: `before` ends with `KEY=`, or with `KEY=a,b,`.
fn option_before(spec: &Spec, before: &str) -> Option<&'static Field> {
    let (start, listed) = before.rsplit_once('=')?;
    let key = start.split_whitespace().last()?;
    let is_open = listed.is_empty() || (listed.ends_with(',') && !listed.contains(' '));
    let field = spec.option_fields().find(|field| field.key.eq_ignore_ascii_case(key));
    field.filter(|_| is_open && takes_options(spec, before))
}

fn takes_options(spec: &Spec, before: &str) -> bool {
    !spec.needs_options_word() || has_word(before, "OPTIONS")
}

fn has_word(text: &str, word: &str) -> bool {
    text.split([' ', '=']).any(|other| other.eq_ignore_ascii_case(word))
}

fn names<'a>(columns: &'a [&str]) -> impl Iterator<Item = Candidate> + 'a {
    columns.iter().map(|name| candidate(quote_name(name), "column"))
}

fn values(field: &Field, columns: &[&str]) -> Vec<Candidate> {
    match field.kind {
        Kind::Flag => vec![candidate("Y", "yes"), candidate("N", "no")],
        Kind::Choice(choices) | Kind::Choices(choices) => {
            choices.iter().map(|choice| candidate(choice.code, choice.label)).collect()
        }
        Kind::Column(_) | Kind::Columns(_) | Kind::ColumnOrNumber | Kind::Terms => {
            names(columns).collect()
        }
        _ => Vec::new(),
    }
}

/// Columns, the command's own words, its unused options, and functions where it takes them.
fn parts(spec: &Spec, before: &str, columns: &[&str]) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = names(columns).collect();
    for slot in spec.slots {
        let word = slot.leads.first().filter(|lead| lead.starts_with(char::is_alphabetic));
        let unused = word.filter(|word| !has_word(before, word));
        all.extend(unused.map(|word| candidate(format!("{word} "), slot.label)));
        match slot.kind {
            Kind::Blocks => all.push(candidate("THEN ", "The next block of terms")),
            Kind::Choice(_) | Kind::Choices(_) => all.extend(values(slot, columns)),
            _ => {}
        }
    }
    if takes_options(spec, before) {
        let unused = spec.option_fields().filter(|field| !has_word(before, field.key));
        all.extend(unused.map(|field| candidate(format!("{}=", field.key), field.label)));
    } else if !spec.options.is_empty() {
        all.push(candidate("OPTIONS ", "Options follow"));
    }
    let computes = |slot: &Field| {
        matches!(slot.kind, Kind::Expression | Kind::Response(_) | Kind::Terms | Kind::Blocks)
    };
    if spec.slots.iter().any(computes) {
        all.extend(Function::ALL.map(|each| candidate(format!("{}(", each.name()), "function")));
        all.extend(FUNCTIONS.iter().filter_map(|(usage, meaning)| {
            Some(candidate(usage.split_inclusive('(').next()?, meaning))
        }));
    }
    all
}

fn matching(all: Vec<Candidate>, word: &str) -> Vec<Candidate> {
    let word = word.trim_start_matches('`').to_lowercase();
    let (mut first, rest): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|each| each.text.trim_start_matches('`').to_lowercase().starts_with(&word));
    // So that "robust" finds the option whose key is two letters.
    let is_described = |each: &Candidate| {
        let is_code = !each.text.contains(char::is_lowercase) && each.hint != "column";
        is_code && each.hint.to_lowercase().split(' ').any(|other| other.starts_with(&word))
    };
    first.extend(rest.into_iter().filter(|each| word.len() > 2 && is_described(each)));
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(typed: &str) -> Vec<String> {
        let found = complete(typed, &["speed", "dist", "größe (cm)"]).candidates;
        found.into_iter().map(|candidate| candidate.text).collect()
    }

    #[test]
    fn offers_each_kind_of_word_in_its_place() {
        assert_eq!(offered("regr")[0], "REGRESS ");
        assert_eq!(offered("DESCRIBE dist\nregr")[0], "REGRESS ");
        assert_eq!(offered("REGRESS di")[0], "dist");
        assert_eq!(offered("REGRESS dist wi")[0], "WITH ");
        assert_eq!(offered("REGRESS dist WITH speed t")[..2], ["TX=", "TY="]);
        assert_eq!(offered("REGRESS dist WITH speed TX=A t")[0], "TY=");
        assert_eq!(offered("REGRESS dist WITH speed cz="), ["Y", "N"]);
        assert_eq!(offered("MODEL dist ~ speed WT=s"), ["speed"]);
        assert_eq!(offered("COMPUTE z = 2*sq"), ["sqrt("]);
    }

    #[test]
    fn finds_a_code_by_its_label() {
        assert!(offered("REGRESS dist WITH speed transf").contains(&"TX=".into()));
    }

    #[test]
    fn quotes_names_and_leaves_text_and_comments_alone() {
        let completion = complete("DESCRIBE `größe (", &["größe (cm)"]);
        assert_eq!((completion.word.start, &*completion.candidates[0].text), (9, "`größe (cm)`"));
        assert_eq!(offered("DESCRIBE grö"), ["`größe (cm)`"]);
        assert!(offered("FILTER dist = \"sp").is_empty() && offered("LIST # sp").is_empty());
    }
}
