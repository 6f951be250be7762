//! The program as a script would call it.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The line is y = 2.2 + 0.6x, and the last row lacks y.
const DATA: &str = "x,y,row\n1,2,a\n2,4,b\n3,5,c\n4,4,d\n5,5,e\n6,,f\n";

/// The exit status, standard output and standard error, with the data on standard input.
fn run(arguments: &[&str]) -> (i32, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_residua"))
        .args(["run", "--data", "-"])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refusal may come before the data are read.
    let _ = child.stdin.take().unwrap().write_all(DATA.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn scratch(name: &str) -> PathBuf {
    let folder =
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn json_has_each_analysis_and_notes_go_where_they_belong() {
    let commands =
        ["-e", "COMPUTE z = log(x - 1)", "-e", "re y x", "-e", "OPTIONS DT=Y", "-e", "LIST row"];
    let (status, out, errors) = run(&[&commands[..], &["--format", "json"]].concat());
    let json: serde_json::Value = serde_json::from_str(&out).unwrap();
    let [fit, list] = &json["analyses"].as_array().unwrap()[..] else { panic!("{out}") };
    assert_eq!((status, fit["command"].as_str()), (0, Some("REGRESS y WITH x DT=Y")));
    assert_eq!(fit["notes"][0], "1 row left out: y is missing.");
    let last = &fit["tables"]["cases"][5];
    assert!(last["row"] == "6" && last["residual"].is_null());
    assert!((last["predicted"].as_f64().unwrap() - 5.8).abs() < 1e-14);
    assert_eq!(list["tables"]["data"][0], serde_json::json!({"row": "1", "row_": "a"}));
    assert!(errors.contains("undefined in 1 row"), "{errors}");
}

#[test]
fn a_refusal_points_at_the_word_and_prints_no_results() {
    let (status, out, errors) = run(&["-e", "REGRESS y x", "-e", "MODEL y ~ xx"]);
    assert_eq!((status, out.as_str()), (1, ""));
    assert_eq!(
        errors,
        "error: line 2: There is no column named xx. Did you mean x?\n  MODEL y ~ xx\n            ^^\n"
    );
}

#[test]
fn a_wrong_call_exits_with_two() {
    assert_eq!(run(&[]).0, 2);
    assert_eq!(run(&["-e", "COLUMNS", "--format", "pdf"]).0, 2);
}

#[test]
fn a_script_file_gives_text_charts_and_saved_columns() {
    let folder = scratch("script");
    let [script, charts, saved] =
        ["script.txt", "charts", "saved.csv"].map(|name| folder.join(name).display().to_string());
    std::fs::write(&script, "\u{feff}# as Notepad saves it\r\nREGRESS y WITH x SR=Y\r\n").unwrap();
    let (status, out, errors) = run(&[&script, "--charts", &charts, "--save-data", &saved]);
    assert!(status == 0 && out.contains("y = 2.2 + 0.6·x"), "{out}{errors}");
    let pictures = std::fs::read_dir(&charts)
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    assert_eq!(
        pictures.filter(|svg| svg.contains("<svg") && svg.contains("y against x")).count(),
        1
    );
    assert!(std::fs::read_to_string(&saved).unwrap().contains("x,y,row,predicted,residual"));
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_project_runs_with_its_edits_and_notes_or_on_other_data() {
    let project = scratch("project").join("lab.residua");
    let text = r#"{"residua": 1, "name": "lab.csv", "edits": [{"exclude": {"cases": [4]}}],
        "steps": [{"command": "REGRESS y WITH x", "notes": "Case 4 slipped."}],
        "data": {"columns": [{"name": "x", "kind": "number", "values": [1, 2, 3, 4]},
                             {"name": "y", "kind": "number", "values": [4, 7, 10, 0]}]}}"#;
    std::fs::write(&project, text).unwrap();
    let own =
        Command::new(env!("CARGO_BIN_EXE_residua")).arg("run").arg(&project).output().unwrap();
    let own = String::from_utf8(own.stdout).unwrap();
    assert!(own.contains("y = 1 + 3·x") && own.contains("Case 4 slipped."), "{own}");

    let (status, other, errors) = run(&[project.to_str().unwrap()]);
    assert!(status == 0 && other.contains("y = 2.2 + 0.6·x"), "{other}");
    assert!(errors.contains("edits by hand"), "{errors}");
}

#[test]
fn a_dialect_comes_from_the_flag_or_the_extension_and_writes_no_file() {
    let (script, kept) =
        (scratch("dialect").join("handout.sps"), scratch("dialect").join("kept.dat"));
    std::fs::write(&kept, "mine").unwrap();
    let write = format!("write outfile='{}' / x.", kept.display());
    std::fs::write(&script, format!("{write}\nregression /dep y /enter x.")).unwrap();
    let (status, out, errors) = run(&[script.to_str().unwrap()]);
    assert!(status == 0 && out.contains("2.2") && errors.contains("line 1:"), "{out}{errors}");
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "mine");

    let minitab = ["-e", "MTB> REGRESS C2 1 C1"];
    assert_eq!(
        run(&[&minitab[..], &["--dialect", "minitab", "--translate"]].concat()).1,
        "MODEL y ~ x\n"
    );
    let (status, _, errors) = run(&minitab);
    assert!(status == 1 && errors.contains("--dialect minitab"), "{errors}");
}

#[test]
fn a_report_gives_each_data_step_before_the_next_analysis() {
    let script = ["-e", "FILTER x > 1", "-e", "REGRESS y WITH x", "-e", "DESCRIBE y"];
    let (_, report, _) = run(&[&script[..], &["--format", "md"]].concat());
    let (before, after) = report.split_once("REGRESS y WITH x").unwrap();
    assert!(before.contains("FILTER x > 1") && !after.contains("FILTER x > 1"), "{report}");
}
