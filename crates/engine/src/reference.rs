//! The reference manual, written from the commands' declarations.

use residua_core::formula::Function;

use crate::catalogue::SPECS;
use crate::evaluate::FUNCTIONS;
use crate::language::{Field, Group, Kind, Menu, Spec};

/// `REGRESS y WITH x`, with optional parts in brackets.
pub fn syntax(spec: &Spec) -> String {
    let slot = |slot: &Field| {
        let value = (!matches!(slot.kind, Kind::Flag)).then_some(slot.key);
        let words: Vec<&str> = slot.leads.first().copied().into_iter().chain(value).collect();
        if slot.required {
            format!(" {}", words.join(" "))
        } else {
            format!(" [{}]", words.join(" "))
        }
    };
    let options = match (spec.options.is_empty(), spec.needs_options_word()) {
        (true, _) => "",
        (false, true) => " [OPTIONS KEY=value …]",
        (false, false) => " [KEY=value …]",
    };
    format!("{}{}{options}", spec.keyword, spec.slots.iter().map(slot).collect::<String>())
}

/// What may be typed for a field.
pub fn values(field: &Field) -> String {
    match field.kind {
        Kind::Flag => "`Y` or `N`".into(),
        Kind::Number(bounds) => bounds.describe(),
        Kind::Choice(choices) | Kind::Choices(choices) => {
            let each: Vec<String> = choices
                .iter()
                .map(|choice| match choice.label.eq_ignore_ascii_case(choice.code) {
                    true => format!("`{}`", choice.code),
                    false => format!("`{}` {}", choice.code, choice.label),
                })
                .collect();
            format!(
                "{}{}",
                if matches!(field.kind, Kind::Choices(_)) { "any of " } else { "" },
                each.join("; ")
            )
        }
        Kind::Column(_) => "a column".into(),
        Kind::Columns(_) => "columns".into(),
        Kind::ColumnOrNumber => "a column or a number".into(),
        Kind::NewName => "a name".into(),
        Kind::Response(_) => "a column or a function of columns".into(),
        Kind::Terms | Kind::Blocks => "terms".into(),
        Kind::Expression => "an expression".into(),
        Kind::Assignments => "`name=value` pairs".into(),
        Kind::Literal => "a value".into(),
        Kind::Literals => "values".into(),
        Kind::Analyses => "numbers of analyses".into(),
        Kind::File => "a file's name, in quotes".into(),
        Kind::Custom(_) => "see the example".into(),
    }
}

/// The page `docs/commands.md`.
pub fn markdown() -> String {
    let mut page = String::from(
        "# Commands\n\nEvery command and option. [The command language](language.md) has the syntax that they share.\n\
         This page is written from the commands' declarations by `residua reference`.\n\n",
    );
    let in_menu = |menu: Menu| SPECS.iter().filter(move |spec| spec.menu == menu);
    let menus = || Menu::ALL.into_iter().filter(|menu| in_menu(*menu).next().is_some());
    for menu in menus() {
        let links: Vec<String> = in_menu(menu)
            .map(|spec| format!("[{}](#{})", spec.keyword, spec.keyword.to_lowercase()))
            .collect();
        page += &format!("- {}: {}\n", menu.title(), links.join(", "));
    }
    let mut described: Vec<(&str, String)> = Vec::new();
    for menu in menus() {
        page += &format!("\n## {}\n", menu.title());
        in_menu(menu).for_each(|spec| page += &command(spec, &mut described));
    }
    let mathematical = Function::ALL.map(|function| format!("`{}`", function.name())).join(", ");
    page += &format!(
        "\n## Functions\n\nOf one number, with angles in radians and `log` the natural logarithm: {mathematical}.\n\n| Function | Gives |\n|---|---|\n"
    );
    page + &FUNCTIONS
        .iter()
        .map(|(usage, meaning)| format!("| `{usage}` | {meaning} |\n"))
        .collect::<String>()
}

/// `described` holds each row printed so far and its command, so that a shared option is described once.
fn command(spec: &'static Spec, described: &mut Vec<(&'static str, String)>) -> String {
    let aliases: String = spec.aliases.iter().map(|alias| format!(" Also `{alias}`.")).collect();
    let example = spec.example.replace('\n', "\n    ");
    let mut text = format!(
        "\n### {}\n\n`{}`\n\n{}{aliases}\n\n    {example}\n",
        spec.keyword,
        syntax(spec),
        spec.summary
    );
    let mut rows: String = spec.slots.iter().map(row).collect();
    let mut shared: Vec<(&str, Vec<String>)> = Vec::new();
    for field in spec.options.iter().flat_map(|Group { fields, .. }| *fields) {
        let own = row(field);
        let Some(&(owner, _)) = described.iter().find(|(_, row)| *row == own) else {
            rows += &own;
            described.push((spec.keyword, own));
            continue;
        };
        match shared.iter_mut().find(|(other, _)| *other == owner) {
            Some((_, keys)) => keys.push(format!("`{}`", field.key)),
            None => shared.push((owner, vec![format!("`{}`", field.key)])),
        }
    }
    if !rows.is_empty() {
        text += &format!("\n| Part | Meaning | Values | Default |\n|---|---|---|---|\n{rows}");
    }
    for (owner, keys) in shared {
        text += &format!("\nAs in [{owner}](#{}): {}.\n", owner.to_lowercase(), keys.join(", "));
    }
    text
}

fn row(field: &Field) -> String {
    let meaning = if field.help.is_empty() {
        field.label.into()
    } else {
        format!("{}. {}", field.label, field.help)
    };
    let default =
        if field.default.is_empty() { String::new() } else { format!("`{}`", field.default) };
    format!(
        "| `{}` | {} | {} | {default} |\n",
        field.key,
        meaning.replace('|', "\\|").replace('*', "\\*"),
        values(field)
    )
}
