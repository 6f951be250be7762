//! Replaying a project: edits flow into results, and a cached result is never a stale one.

use residua_core::random::Random;
use residua_data::Edit;
use residua_engine::{Project, Workspace};

use crate::support::{example, extend, notes, number, table, written};

fn cars(script: &str) -> (Workspace, Project) {
    let (mut workspace, mut project) = (Workspace::new(table(example("cars"))), Project::default());
    extend(&mut workspace, &mut project, script).unwrap();
    (workspace, project)
}

#[test]
fn lists_give_one_analysis_for_each_pair() {
    let (_, project) = cars("COMPUTE z = speed^2\nRE v2 Z WITH v1-v2 TX=log");
    let expected =
        "REGRESS dist WITH speed TX=E\nREGRESS z WITH speed TX=E\nREGRESS z WITH dist TX=E\n";
    assert!(project.script().ends_with(expected), "{}", project.script());
}

#[test]
fn a_failed_filter_stops_the_analyses_after_it() {
    let (mut workspace, mut project) = cars("COMPUTE z = speed\nFILTER z > 10\nREGRESS dist speed");
    project.remove(project.steps[0].id);
    let error = workspace.run(&project, project.steps[1].id).err().unwrap();
    assert!(error.message.contains("FILTER z > 10"), "{error}");
}

#[test]
fn removing_an_analysis_takes_its_follow_ups_and_keeps_references_true() {
    let (_, mut project) =
        cars("RE dist speed\nPREDICT speed=9\nRE dist speed TX=E\nRE dist speed TX=G\nCOMPARE 2 3");
    project.remove(project.steps[0].id);
    assert_eq!(
        project.script(),
        "REGRESS dist WITH speed TX=E\nREGRESS dist WITH speed TX=G\nCOMPARE 1 2\n"
    );
}

#[test]
fn a_second_file_is_prepared_with_the_fitted_data_s_means() {
    let (mut workspace, mut project) =
        (Workspace::new(table("x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n")), Project::default());
    workspace.attach("new.csv", table("x,y\n10,9\n20,14\n-99,1\n"));
    let script = "MISSING x = -99\nLET k = sd(x)\nCOMPUTE c = (x - mean(x)) / k\nREGRESS y c\nSCORE \"new.csv\"";
    let report = written(&extend(&mut workspace, &mut project, script).unwrap());
    // The line is y = 2.2 + 0.6x, so the errors are 0.8 and −0.2.
    assert!((number(&report, "predictions", "2", "predicted").unwrap() - 14.2).abs() < 1e-12);
    assert!((number(&report, "score", "file", "rmse").unwrap() - 0.34f64.sqrt()).abs() < 1e-12);
    assert!(notes(&report).contains("No prediction for 1 row"));
}

#[test]
fn any_walk_of_changes_ends_as_a_fresh_replay_does() {
    const COMMANDS: [&str; 9] = [
        "COMPUTE z = dist - mean(dist)",
        "FILTER speed > 9",
        "FILTER OFF",
        "REGRESS z speed SR=Y",
        "MODEL dist ~ poly(speed, 2)",
        "REGRESS residual dist",
        "PREDICT speed=12",
        "COMPARE",
        "SORT dist",
    ];
    let mut random = Random::new(3);
    let (mut workspace, mut project) = cars("REGRESS dist speed");
    let mut history = vec![project.clone()];
    for _ in 0..300 {
        match random.below(8) {
            0 => project = history[random.below(history.len())].clone(),
            1 if !project.steps.is_empty() => {
                project.remove(project.steps[random.below(project.steps.len())].id)
            }
            2 => project.edits.push(Edit::SetCells {
                column: "dist".into(),
                cells: vec![(1 + random.below(50), random.below(99).to_string())],
            }),
            _ => drop(project.insert(
                random.below(project.steps.len() + 1),
                COMMANDS[random.below(COMMANDS.len())].parse().unwrap(),
            )),
        }
        history.push(project.clone());
        let Some(step) = project.steps.get(random.below(project.steps.len() + 1)) else { continue };
        let show = |workspace: &mut Workspace| {
            workspace.run(&project, step.id).map(|output| format!("{:?}", written(&output)))
        };
        assert_eq!(
            show(&mut workspace),
            show(&mut Workspace::new(table(example("cars")))),
            "{}",
            project.script()
        );
    }
}

#[test]
fn a_renamed_column_is_followed_into_plots_and_printed_formulas() {
    let script = "MODEL y ~ x PLOT=residual:x\nPRINT mean(x), 2\n";
    let statements = residua_engine::parse_script(script).unwrap();
    let mut project = Project::of(statements.into_iter().map(|statement| statement.command));
    project.rename_column("x", "new x").unwrap();
    assert_eq!(project.script(), script.replace('x', "`new x`"));
}
