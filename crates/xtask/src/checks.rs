//! The `test` and `lint` tasks.

use crate::Result;
use crate::shell::Shell;
use crate::site::{self, Profile};
use crate::tools::{self, WASM_TARGET};

/// The page runs only in a browser, so it is compiled only for one.
const NATIVE: [&str; 5] =
    ["--workspace", "--exclude", "residua-web", "--exclude", "residua-readers"];

pub fn test(shell: &Shell) -> Result {
    tools::rust(shell)?;
    tools::node(shell)?;
    tools::chromium(shell)?;
    shell.run("cargo", &[&["test"][..], &NATIVE].concat())?;
    site::build(shell, Profile::Release)?;
    let mut files: Vec<String> = std::fs::read_dir(shell.root.join("tests/browser"))?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(|name| name.ends_with(".test.js"))
        .map(|name| format!("tests/browser/{name}"))
        .collect();
    files.sort();
    let mut arguments = vec!["--test", "--test-reporter=spec"];
    arguments.extend(files.iter().map(String::as_str));
    shell.run("node", &arguments)
}

pub fn lint(shell: &Shell) -> Result {
    tools::rust(shell)?;
    tools::node(shell)?;
    shell.run("cargo", &["fmt", "--all", "--check"])?;
    clippy(shell, &[&NATIVE[..], &["--all-targets"]].concat())?;
    clippy(shell, &["--package", "residua-web", "--target", WASM_TARGET])?;
    clippy(shell, &["--package", "residua-readers", "--target", WASM_TARGET])?;
    // Alone, so that no other crate switches on a `std` feature of a dependency.
    clippy(shell, &["--package", "no-std-proof", "--target", WASM_TARGET])?;
    shell.run("npx", &["eslint", "--max-warnings", "0", "."])?;
    shell.run("npx", &["tsc", "--project", "web/tsconfig.page.json"])?;
    shell.run("npx", &["tsc", "--project", "web/tsconfig.offline.json"])
}

fn clippy(shell: &Shell, scope: &[&str]) -> Result {
    shell.run("cargo", &[&["clippy"], scope, &["--", "-D", "warnings"]].concat())
}
