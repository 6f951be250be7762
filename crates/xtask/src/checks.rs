//! The `test`, `differential` and `lint` tasks.

use crate::Result;
use crate::shell::Shell;
use crate::site::{self, Profile};
use crate::tools::{self, WASM_TARGET};

/// The page runs only in a browser, so it is compiled only for one.
const NATIVE: [&str; 5] =
    ["--workspace", "--exclude", "residua-web", "--exclude", "residua-worker"];

pub fn test(shell: &Shell) -> Result {
    tools::rust(shell)?;
    tools::node(shell)?;
    tools::chromium(shell)?;
    shell.run("cargo", &[&["test"][..], &NATIVE].concat())?;
    site::build(shell, Profile::Release)?;
    let files = "tests/browser/*.test.js";
    shell.run("node", &["--test", "--test-reporter=spec", "--test-concurrency=2", files])
}

/// Has R answer new random analyses, and runs the test that compares the engine with them.
pub fn differential(shell: &Shell, count: &str) -> Result {
    let cases = shell.root.join("target/differential.tsv").display().to_string();
    // Seeds below 1000 belong to the sample that is kept with the tests.
    shell.run(
        "Rscript",
        &["crates/engine/tests/regression/random_cases.R", &cases, count, "1000"],
    )?;
    let setting = format!("env.RESIDUA_CASES={cases:?}");
    let test = ["--test", "regression", "against_r", "--", "--nocapture"];
    shell.run("cargo", &[&["test", "--config", &setting][..], &NATIVE, &test].concat())
}

pub fn lint(shell: &Shell) -> Result {
    tools::rust(shell)?;
    tools::node(shell)?;
    shell.run("cargo", &["fmt", "--all", "--check"])?;
    clippy(shell, &[&NATIVE[..], &["--all-targets"]].concat())?;
    clippy(shell, &["--package", "residua-web", "--target", WASM_TARGET])?;
    clippy(shell, &["--package", "residua-worker", "--all-features", "--target", WASM_TARGET])?;
    // Alone, so that no other crate switches on a `std` feature of a dependency.
    clippy(shell, &["--package", "no-std-proof", "--target", WASM_TARGET])?;
    shell.run("npx", &["eslint", "--max-warnings", "0", "."])?;
    let projects = ["web/tsconfig.page.json", "web/tsconfig.offline.json", "bench/tsconfig.json"];
    projects.iter().try_for_each(|project| shell.run("npx", &["tsc", "--project", project]))
}

fn clippy(shell: &Shell, scope: &[&str]) -> Result {
    shell.run("cargo", &[&["clippy"], scope, &["--", "-D", "warnings"]].concat())
}
