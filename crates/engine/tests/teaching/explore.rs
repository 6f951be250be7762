use residua_engine::examples::EXAMPLES;
use residua_engine::explore::{
    Control, Exploration, Explorer, MOST_CASES, Mode, Scene, Subject, keep,
};
use residua_engine::{Project, Result, StepId, Workspace};
use residua_report::Effect;

use super::*;

/// The last analysis of a script, being explored.
struct Session {
    workspace: Workspace,
    project: Project,
    subject: Subject,
    state: Exploration,
}

impl Session {
    fn try_new(csv: &str, script: &str) -> Result<Self> {
        let (mut workspace, mut project) =
            (Workspace::new(support::table(csv)), Project::default());
        let output = support::extend(&mut workspace, &mut project, script).unwrap();
        let subject = Subject::of(&project.steps.last().unwrap().command, &output)?;
        Ok(Self { workspace, project, subject, state: Exploration::default() })
    }

    fn new(csv: &str, script: &str, mode: Mode) -> Self {
        let mut session = Self::try_new(csv, script).unwrap();
        assert!(session.subject.modes.contains(&mode));
        session.state.mode = Some(mode);
        session
    }

    fn explorer(&self) -> Explorer<'_> {
        Explorer { subject: &self.subject, state: &self.state }
    }

    fn scene(&self) -> Scene {
        self.explorer().scene(1.5).unwrap()
    }

    fn reading(&self, label: &str) -> f64 {
        self.scene().readings.iter().find(|reading| reading.label == label).unwrap().value
    }

    fn set(&mut self, key: &str, value: f64) {
        self.state.values.insert(key.into(), value);
    }

    /// Runs an animation to its end, or does what a button offers and gives the new report.
    fn press(&mut self, label: &str) -> Option<Report> {
        for control in self.scene().controls {
            match control {
                Control::Glide(glide) if glide.label == label => {
                    glide.at(1e3, true).0.into_iter().for_each(|(key, value)| self.set(key, value));
                    return None;
                }
                Control::Act(action) if action.label == label => {
                    for effect in action.effects {
                        match effect {
                            Effect::Set { key, value } => {
                                self.project.steps[0].command.set(&key, &value).unwrap()
                            }
                            Effect::Add(text) => _ = self.project.insert(1, text.parse().unwrap()),
                            other => panic!("{other:?}"),
                        }
                    }
                    return Some(self.report());
                }
                _ => {}
            }
        }
        panic!("there is no {label}")
    }

    fn step(&self) -> StepId {
        self.project.steps.last().unwrap().id
    }

    fn report(&mut self) -> Report {
        let step = self.step();
        support::written(&self.workspace.run(&self.project, step).unwrap())
    }

    /// The changes that `make.R` makes to the cars.
    fn changed(mut self) -> Self {
        self.state = self.explorer().with_point_at(0, (6.0, 90.0));
        self.state = self.explorer().without_point(2).unwrap();
        let (state, point) = self.explorer().with_new_point((0.5, 0.5));
        self.state = state;
        self.state = self.explorer().with_point_at(point, (28.0, 20.0));
        self
    }

    fn keep(&mut self) -> Result<()> {
        let step = self.step();
        self.project.step_mut(step).unwrap().view.explore = self.state.clone();
        self.project = keep(&mut self.workspace, &self.project, step)?;
        Ok(())
    }
}

#[track_caller]
fn assert_as_r(got: f64, key: &str) {
    assert_near(got / expected(key), 1.0, 1e-7);
}

#[test]
fn what_if_points_are_fitted_as_the_analysis_is() {
    let changed = |script, mode| Session::new(CARS, script, mode).changed();
    let line = changed("REGRESS dist speed", Mode::WhatIf);
    assert_as_r(line.reading("Slope"), "what_if_slope");
    assert_as_r(line.reading("r²"), "what_if_r2");
    assert_eq!(line.scene().readings[0].remark, "was 3.932");
    assert_as_r(
        changed("REGRESS dist speed TY=sqrt", Mode::WhatIf).reading("r²"),
        "what_if_root_r2",
    );
    assert_as_r(
        changed("REGRESS dist speed", Mode::Robust).reading("Robust slope"),
        "what_if_robust",
    );
    assert_as_r(
        changed("NONLINEAR dist = a * speed^b", Mode::WhatIf).reading("b"),
        "what_if_power",
    );
}

#[test]
fn untouched_points_give_the_analysis_own_fit() {
    for script in [
        "REGRESS dist speed TX=log TY=B WT=speed",
        "REGRESS dist speed CZ=Y FQ=speed",
        "REGRESS dist speed OA=A OD=2",
        "MODEL log(dist) ~ poly(speed, 3)",
    ] {
        let mut session = Session::new(CARS, script, Mode::WhatIf);
        assert_eq!(session.scene().caption, session.report().equations[0].pretty(), "{script}");
    }
}

#[test]
fn a_point_stays_where_its_logarithm_is_defined() {
    let mut session = Session::new(CARS, "REGRESS dist speed TY=log", Mode::WhatIf);
    session.state = session.explorer().with_point_moved(9, (0.0, -5.0));
    assert_eq!(session.explorer().points()[9].1, (11.0, 2.0));
}

#[test]
fn kept_points_become_edits() {
    let mut session =
        Session::new(CARS, "SORT dist\nRENAME dist TO feet\nREGRESS feet speed", Mode::WhatIf)
            .changed();
    session.keep().unwrap();
    assert_as_r(cell(&session.report(), "coefficients", "speed", "estimate"), "what_if_slope");
    assert!(session.project.steps[2].view.explore.what_if.changed.is_empty());

    for (script, cause) in [
        ("MODEL log(dist) ~ speed", "computed"),
        ("COMPUTE dist = dist * 2\nREGRESS dist speed", "computed"),
        ("FILTER speed < 26\nREGRESS dist speed", "case 51"),
        ("MISSING dist = 90\nREGRESS dist speed", "case 1 "),
        ("REGRESS dist speed WT=speed", "other columns"),
    ] {
        let message =
            Session::new(CARS, script, Mode::WhatIf).changed().keep().unwrap_err().message;
        assert!(message.contains(cause), "{script}: {message}");
    }
}

#[test]
fn a_line_by_eye_starts_at_the_total_and_ends_at_the_least_sum() {
    let mut eye = Session::new(CARS, "REGRESS dist speed", Mode::Eye);
    assert_near(eye.reading("Sum of squares"), expected("sse") + expected("ssr"), 1e-6);
    eye.state = eye.explorer().dragged((0.8, 0.5), (0.8, 0.7));
    assert!(eye.reading("Slope") > 1.0);
    eye.set("reveal", 1.0);
    eye.press("Move mine onto it");
    assert_as_r(eye.reading("Sum of squares"), "sse");
    assert_as_r(Session::new(CARS, "REGRESS dist speed", Mode::Sums).reading("Explained"), "ssr");
}

#[test]
fn the_power_sliders_agree_with_r_and_with_the_search() {
    let mut session = Session::new(CARS, "REGRESS dist speed", Mode::Powers);
    session.set("power x", 0.0);
    session.set("power y", 0.35);
    assert_as_r(session.reading("r² on these scales"), "powers_r2");
    session.press("Find the best");
    let used = session.press("Use in the analysis").unwrap();
    assert_eq!(used.equations, report(CARS, "REGRESS dist speed TX=L TY=L").equations);
}

#[test]
fn the_degree_slider_cross_validates() {
    let mut session = Session::new(CARS, "REGRESS dist speed", Mode::Degree);
    session.set("degree", 5.0);
    assert_as_r(session.reading("Training error"), "degree_training");
    assert_as_r(session.reading("Cross-validated error"), "degree_validated");
    let r2 = session.reading("R²");
    assert_near(cell(&session.press("Add this model").unwrap(), "fit", "model", "r2"), r2, 1e-10);
}

#[test]
fn parameter_sliders_become_starting_values() {
    let mut session = Session::new(CARS, "NONLINEAR dist = a * speed^b", Mode::Parameters);
    session.set("parameter a", 0.5);
    session.set("parameter b", 1.5);
    assert_as_r(session.reading("Sum of squares"), "parameters_sse");
    assert!(
        session.press("Use as starting values").unwrap().command.ends_with("START a=0.5 b=1.5")
    );
}

#[test]
fn controlling_moves_the_slope_to_the_coefficient() {
    const MODEL: &str = "MODEL minutes ~ climb_ft + miles";
    let mut session = Session::new(HILLS, MODEL, Mode::Controlling);
    assert_as_r(session.reading("Slope now"), "climb_alone");
    session.press("Control for the others");
    assert_as_r(session.reading("Slope now"), "climb_controlled");
    assert_as_r(
        Session::new(HILLS, MODEL, Mode::Plane).reading("Slope of climb_ft"),
        "climb_controlled",
    );
}

#[test]
fn a_stepwise_run_plays_its_own_steps() {
    let mut session = Session::new(
        support::example("cement"),
        "STEPWISE heat ~ . PIN=0.1 POUT=0.15",
        Mode::Steps,
    );
    let result = session.report();
    for step in 1..=4 {
        session.press("Next step");
        assert_eq!(session.reading("R²"), cell(&result, "steps", &step.to_string(), "r2"));
    }
    assert!(session.scene().caption.contains("leaves"));
}

#[test]
fn a_large_table_is_sampled_and_says_so() {
    let session = Session::new(CARS, "GENERATE N=9000\nREGRESS y x", Mode::WhatIf);
    assert_eq!(session.reading("n"), MOST_CASES as f64);
    assert_near(session.reading("Slope"), 2.0, 0.15);
    assert!(session.scene().notes[0].contains("2,000 of the 9,000"));
}

#[test]
fn every_mode_survives_every_example_and_any_setting() {
    let awkward = [
        "x,y\n1,1\n2,2\n3,3\n",
        "x,y\n0,1e300\n0,-1e300\n1,0\n1,5\n",
        "x,y\n2020-01-01,-1\n2020-03-01,0\n2021-01-01,9\n",
    ];
    let examples = EXAMPLES.iter().map(|example| (example.csv, example.commands[0]));
    let collinear =
        (CARS, "COMPUTE twice = 2 * speed\nCOMPUTE one = 1\nMODEL dist ~ one + speed + twice");
    for (csv, script) in examples.chain(awkward.map(|csv| (csv, "REGRESS y x"))).chain([collinear])
    {
        let Ok(mut session) = Session::try_new(csv, script) else { continue };
        let is_ordinary = csv.len() > 100 && script != collinear.1;
        for mode in session.subject.modes.clone() {
            session.state = Exploration { mode: Some(mode), ..Exploration::default() };
            let Ok(first) = session.explorer().scene(1.5) else {
                assert!(!is_ordinary, "{script}: {mode:?}");
                continue;
            };
            for value in [-1e300, 0.0, 1.0, 1.5, 1e300] {
                for control in &first.controls {
                    match control {
                        Control::Slider(slider) => session.set(&slider.key, value),
                        Control::Choice { key, .. } => session.set(key, value),
                        _ => {}
                    }
                }
                for scene in session.explorer().scene(1.5).into_iter().chain([first.clone()]) {
                    let picture =
                        residua_chart::to_svg(&scene.stage, (600.0, 400.0), &Default::default());
                    let shown: String =
                        scene.readings.iter().map(|reading| reading.shown.as_str()).collect();
                    assert!(
                        !format!("{picture}{shown}{}", scene.caption).contains("NaN"),
                        "{script}: {mode:?}"
                    );
                }
            }
        }
    }
}
