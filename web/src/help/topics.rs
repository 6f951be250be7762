//! Everything that the help can show, and the search through it.

use residua_core::formula::Function;
use residua_engine::catalogue::SPECS;
use residua_engine::evaluate::FUNCTIONS;
use residua_engine::language::{Field, Spec};
use residua_engine::reference::{syntax, values};
use residua_engine::vocabulary::STATISTICS;

/// Topics that each begin `# Title`. A line with ` | ` is a term and its meaning, an indented line
/// is a command, and any other is a paragraph. Backticks mark code.
const GUIDES: &str = include_str!("guides.txt");

pub struct Topic {
    pub group: &'static str,
    pub title: String,
    pub keyword: Option<&'static str>,
    pub lines: Vec<Line>,
}

pub enum Line {
    Paragraph(String),
    Heading(&'static str),
    Syntax(String),
    /// Commands that can be sent to the command line.
    Example(&'static str),
    Entry(String, String),
}

impl Line {
    fn text(&self) -> String {
        match self {
            Self::Paragraph(text) | Self::Syntax(text) => text.clone(),
            Self::Heading(text) | Self::Example(text) => (*text).into(),
            Self::Entry(term, meaning) => format!("{term} {meaning}"),
        }
    }

    pub fn mentions(&self, words: &[String]) -> bool {
        !words.is_empty() && has_all(&self.text(), words)
    }
}

pub fn all() -> Vec<Topic> {
    let guides = GUIDES.split("# ").skip(1).map(guide);
    guides.chain([functions(), glossary()]).chain(SPECS.iter().copied().map(command)).collect()
}

fn guide(text: &'static str) -> Topic {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let title = lines.next().unwrap_or_default().into();
    let line = |line: &'static str| match (line.strip_prefix("    "), line.split_once(" | ")) {
        (Some(command), _) => Line::Example(command),
        (_, Some((term, meaning))) => Line::Entry(term.into(), meaning.into()),
        _ => Line::Paragraph(line.into()),
    };
    Topic { group: "How to", title, keyword: None, lines: lines.map(line).collect() }
}

fn functions() -> Topic {
    let names = Function::ALL.map(|function| format!("`{}`", function.name())).join(", ");
    let opening =
        format!("Of one number, with angles in radians and `log` the natural logarithm: {names}.");
    let each =
        FUNCTIONS.iter().map(|(usage, gives)| Line::Entry(format!("`{usage}`"), (*gives).into()));
    let lines = [Line::Paragraph(opening)].into_iter().chain(each).collect();
    Topic { group: "Reference", title: "Functions".into(), keyword: None, lines }
}

fn glossary() -> Topic {
    let mut explained: Vec<_> = STATISTICS.iter().filter(|(.., help)| !help.is_empty()).collect();
    explained.sort_by_cached_key(|(_, label, ..)| label.to_lowercase());
    let entry =
        |(_, label, _, help): &(_, &str, _, &str)| Line::Entry((*label).into(), (*help).into());
    let lines = explained.into_iter().map(entry).collect();
    Topic { group: "Reference", title: "Glossary".into(), keyword: None, lines }
}

fn command(spec: &'static Spec) -> Topic {
    let entry = |field: &Field| {
        let mut meaning = format!("{}: {}. {}", field.label, values(field), field.help);
        if !field.default.is_empty() {
            meaning += &format!(" The default is `{}`.", field.default);
        }
        Line::Entry(format!("`{}`", field.key), meaning)
    };
    let aliases: String = spec.aliases.iter().map(|alias| format!(" Also `{alias}`.")).collect();
    let mut lines = vec![
        Line::Paragraph(format!("{}{aliases}", spec.summary)),
        Line::Syntax(syntax(spec)),
        Line::Example(spec.example),
    ];
    lines.extend(spec.slots.iter().map(entry));
    for group in spec.options {
        lines.push(Line::Heading(group.title));
        lines.extend(group.fields.iter().map(entry));
    }
    Topic { group: spec.menu.title(), title: spec.title.into(), keyword: Some(spec.keyword), lines }
}

/// In lower case, with R² as it is typed.
fn plain(text: &str) -> String {
    text.to_lowercase().replace('²', "2")
}

pub fn words(search: &str) -> Vec<String> {
    plain(search).split_whitespace().map(String::from).collect()
}

fn has_all(text: &str, words: &[String]) -> bool {
    let text = plain(text);
    words.iter().all(|word| text.contains(word))
}

/// The indexes of the topics that have every word, best first.
pub fn search(topics: &[Topic], words: &[String]) -> Vec<usize> {
    let phrase = words.join(" ");
    let rank = |topic: &Topic| {
        let name = format!("{} {}", topic.keyword.unwrap_or_default(), topic.title);
        let defines = |line: &Line| matches!(line, Line::Entry(term, _) if has_all(term, words));
        let whole = || topic.lines.iter().fold(name.clone(), |all, line| all + " " + &line.text());
        [
            topic.keyword.is_some_and(|keyword| plain(keyword) == phrase),
            has_all(&name, words),
            topic.lines.iter().any(defines),
            topic.lines.iter().any(|line| line.mentions(words)),
            has_all(&whole(), words),
        ]
        .iter()
        .position(|holds| *holds)
    };
    let ranks: Vec<_> = topics.iter().map(rank).collect();
    let of_rank = |best| (0..ranks.len()).filter(|at| ranks[*at] == Some(best)).collect::<Vec<_>>();
    (0..5).flat_map(of_rank).collect()
}
