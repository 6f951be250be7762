//! The `bench` task: builds what is to be timed, and runs `bench/main.js`.

use crate::shell::Shell;
use crate::site::{self, Profile};
use crate::{Result, tools};

const WEBR: &str = "webr@0.6";

pub fn run(shell: &Shell, flags: &[&str]) -> Result {
    let (is_cli, has_peers) = (flags.contains(&"--cli"), flags.contains(&"--peers"));
    // The script runs in the repository's root, which need not be where the caller is.
    let mut arguments = vec!["bench/main.js".to_owned()];
    for (index, flag) in flags.iter().enumerate() {
        let is_folder = index > 0 && flags[index - 1] == "--data";
        arguments.push(if is_folder {
            std::path::absolute(flag)?.display().to_string()
        } else {
            (*flag).into()
        });
    }
    tools::rust(shell)?;
    tools::node(shell)?;
    if is_cli || has_peers {
        shell.run("cargo", &["build", "--release", "--package", "residua"])?;
    }
    if !is_cli || has_peers {
        tools::chromium(shell)?;
        site::build(shell, Profile::Release)?;
    }
    if has_peers && !shell.root.join(".tools/webr/node_modules/webr").exists() {
        shell.run("npm", &["install", "--silent", "--prefix", ".tools/webr", WEBR])?;
    }
    shell.run("node", &arguments.iter().map(String::as_str).collect::<Vec<_>>())
}
