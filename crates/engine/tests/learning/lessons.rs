//! `claims.tsv` ties each number in a lesson's notes to the cell of a result that it quotes.

use residua_engine::examples::LESSONS;
use residua_engine::saved::{self, Saved};
use residua_engine::{Step, Workspace};
use residua_report::Block;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/lessons");

fn read(id: &str) -> Saved {
    saved::read(&std::fs::read(format!("{FOLDER}/{id}.residua")).unwrap()).unwrap()
}

/// Each is: step, the number as shown, the step that it comes from, table, row, column.
fn claims(id: &str) -> Vec<[&'static str; 6]> {
    let own = include_str!("claims.tsv")
        .lines()
        .filter_map(|line| line.strip_prefix(id)?.strip_prefix('\t'));
    own.map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap()).collect()
}

fn numbers(notes: &str) -> impl Iterator<Item = &str> {
    let words =
        notes.split_whitespace().map(|word| word.trim_matches(['.', ',', ':', ';', '(', ')']));
    words.filter(|word| value(word).is_some())
}

fn value(shown: &str) -> Option<f64> {
    shown.trim_end_matches('%').replace('−', "-").parse().ok()
}

#[test]
fn every_lesson_is_listed_and_each_step_runs_and_has_notes() {
    assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), LESSONS.len());
    for lesson in LESSONS {
        let Saved { table, project, .. } = read(lesson.id);
        assert_eq!(project.lesson, lesson.title);
        let mut workspace = Workspace::new(table);
        for step in &project.steps {
            assert!(workspace.run(&project, step.id).is_ok(), "{}", step.command);
            assert_eq!(step.is_analysis(), !step.view.notes.is_empty(), "{}", step.command);
        }
    }
}

#[test]
fn the_notes_quote_the_results() {
    for lesson in LESSONS {
        let Saved { table, project, .. } = read(lesson.id);
        let (mut workspace, claims) = (Workspace::new(table), claims(lesson.id));
        let step = |number: &str| -> &Step {
            project.analyses().nth(number.parse::<usize>().unwrap() - 1).unwrap()
        };
        for [at, shown, from, key, row, column] in &claims {
            let place = format!("{} step {at}: {shown}", lesson.id);
            assert!(numbers(&step(at).view.notes).any(|number| number == *shown), "{place}");
            let output = match *key {
                "validation" => {
                    workspace.run(&project, project.follow_ups(step(from).id).next().unwrap().id)
                }
                _ => workspace.run(&project, step(from).id),
            };
            let output = output.unwrap();
            let mut blocks = (output.report.sections.iter())
                .flat_map(|section| output.render_section(&section.key, &Default::default()));
            let cell = blocks.find_map(|block| match block {
                Block::Table(table) if table.key == *key => table.cell(row, column)?.number(),
                _ => None,
            });
            let actual = cell.expect(&place) * if shown.ends_with('%') { 100.0 } else { 1.0 };
            let decimals =
                shown.trim_end_matches('%').split_once('.').map_or(0, |(_, rest)| rest.len());
            assert_eq!(value(&format!("{actual:.decimals$}")), value(shown), "{place}");
        }
        // Whole numbers may be counts, years or case numbers.
        for (step, at) in project.analyses().zip(1..) {
            for number in numbers(&step.view.notes).filter(|number| number.contains(['.', '%'])) {
                let is_claimed =
                    claims.iter().any(|claim| claim[..2] == [&*at.to_string(), number]);
                assert!(is_claimed, "{} step {at}: {number} is not checked", lesson.id);
            }
        }
    }
}
