//! The verdicts are quiet on sound data, notice real faults, and offer remedies that run.

use std::rc::Rc;

use residua_core::random::Random;
use residua_data::{Column, Table};
use residua_engine::{Output, Project, View, Workspace};
use residua_report::{Block, Check, Effect, Verdict};

use crate::support::extend;

/// Three predictors, and y = `response(a, b, noise, row)`.
fn simulate(
    rows: usize,
    seed: u64,
    mut response: impl FnMut(f64, f64, f64, usize) -> f64,
) -> Table {
    let mut random = Random::new(seed);
    let [a, b, c, noise] = [(); 4].map(|()| (0..rows).map(|_| random.normal()).collect::<Vec<_>>());
    let y = (0..rows).map(|row| 50.0 + response(a[row], b[row], noise[row], row)).collect();
    Table::new(
        [("y", y), ("a", a), ("b", b), ("c", c)]
            .map(|(name, values)| Column::number(name, values))
            .to_vec(),
    )
}

fn concerns(output: &Output) -> Vec<Check> {
    let [Block::Checks(checks)] = &output.render_section("checks", &View::default())[..] else {
        panic!()
    };
    assert_eq!(checks.len(), 7);
    checks.iter().filter(|check| check.verdict == Verdict::Concern).cloned().collect()
}

fn fit(table: Table, script: &str) -> Rc<Output> {
    extend(&mut Workspace::new(table), &mut Project::default(), script).unwrap()
}

#[test]
fn sound_data_seldom_raise_a_concern() {
    let alarms = |rows: usize, samples: u64| {
        let is_alarmed = |&seed: &u64| {
            !concerns(&fit(simulate(rows, seed, |a, b, e, _| a + b + e), "MODEL y ~ .")).is_empty()
        };
        (0..samples).filter(is_alarmed).count()
    };
    let small = alarms(30, 1000);
    println!("{small} of 1000 samples of 30 raise a concern");
    assert!(small <= 50);
    assert_eq!(alarms(100_000, 3), 0);
}

#[test]
fn each_fault_is_noticed_and_its_remedies_run() {
    let mut drift = 0.0;
    let wandering = simulate(200, 4, |a, _, e, _| {
        drift = 0.8 * drift + e;
        a + drift
    });
    let sound = |rows| simulate(rows, 6, |a, _, e, _| a + e);
    for (title, table, script) in [
        ("Linearity", simulate(200, 1, |a, _, e, _| 3.0 * a + a * a + e), "MODEL y ~ a + b"),
        ("Linearity", simulate(200, 1, |a, _, e, _| 3.0 * a + a * a + e), "REGRESS y a"),
        (
            "Equal variance",
            simulate(200, 2, |a, _, e, _| a + e * (a / 2.0).exp()),
            "MODEL y ~ a + b",
        ),
        ("Normality", simulate(200, 3, |a, _, e, _| a + e.exp()), "MODEL y ~ a + b"),
        ("Independence", wandering, "MODEL y ~ a + b"),
        ("Collinearity", sound(200), "COMPUTE d = a + c / 20\nMODEL y ~ a + d"),
        ("Collinearity", sound(200), "COMPUTE d = a + 50\nMODEL y ~ d * b"),
        (
            "Influence",
            simulate(200, 5, |a, _, e, row| a + e + if row == 9 { 12.0 } else { 0.0 }),
            "MODEL y ~ a + b",
        ),
        ("Influence", sound(200), "MODEL y ~ a + b RULES=COURSE"),
        ("Sample size", sound(12), "MODEL y ~ ."),
    ] {
        let (mut workspace, mut project) = (Workspace::new(table), Project::default());
        let found = concerns(&extend(&mut workspace, &mut project, script).unwrap());
        let check = found
            .iter()
            .find(|check| check.title == title)
            .unwrap_or_else(|| panic!("{title}: {found:?}"));
        assert!(!check.remedies.is_empty(), "{title}");
        for remedy in &check.remedies {
            let mut project = project.clone();
            let mut command = project.steps.pop().unwrap().command;
            let mut added = String::new();
            for effect in &remedy.effects {
                match effect {
                    Effect::Set { key, value } => command.set(key, value).unwrap(),
                    Effect::Prepare(text) => {
                        drop(extend(&mut workspace, &mut project, text).unwrap())
                    }
                    Effect::Add(text) => added = text.clone(),
                    other => panic!("{other:?}"),
                }
            }
            let remedied = extend(&mut workspace, &mut project, &format!("{command}\n{added}"));
            assert!(remedied.is_ok(), "{}: {:?}", remedy.label, remedied.err());
        }
    }
}
