//! The commands that the manual shows do run.

use std::path::Path;

use residua_engine::catalogue::SPECS;
use residua_engine::examples::EXAMPLES;
use residua_engine::{Project, Workspace, reference};

use crate::bad_input::assert_sound;
use crate::support::{extend, table};

/// Runs a script on the first example whose columns suit it.
fn assert_runs(script: &str) {
    let mut errors = Vec::new();
    for example in EXAMPLES {
        let mut workspace = Workspace::new(table(example.csv));
        workspace.attach("cars.csv", table(example.csv));
        match extend(&mut workspace, &mut Project::default(), script) {
            Ok(output) => return assert_sound(&output),
            Err(error) => errors.push(error.message),
        }
    }
    errors.sort_by_key(|message| message.contains("no column"));
    panic!("{script}\nruns on no example: {}", errors[0]);
}

#[test]
fn every_command_s_example_runs() {
    SPECS.iter().for_each(|spec| assert_runs(spec.example));
}

#[test]
fn every_example_opens_with_a_chart() {
    for example in EXAMPLES {
        for command in example.commands {
            let report = crate::support::report(example.csv, command);
            let is_figure = |block| matches!(block, &residua_report::Block::Figure(_));
            assert!(report.blocks().any(is_figure), "{command}");
        }
    }
}

#[test]
fn every_script_in_the_manual_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        for fenced in std::fs::read_to_string(page).unwrap().split("```residua\n").skip(1) {
            assert_runs(fenced.split("```").next().unwrap());
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_reference_page_is_up_to_date() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/commands.md"))
            .unwrap();
    assert!(
        page == reference::markdown(),
        "run: cargo run -p residua -- reference > docs/commands.md"
    );
}
