//! Builds the site into `dist/`.

use crate::shell::Shell;
use crate::{Result, pack, tools};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    /// Quick to build, slow to run.
    Preview,
}

const STAGING: &str = "target/site";

/// The WebAssembly features that rustc uses; wasm-opt refuses a module with any it was not given.
const FEATURES: [&str; 7] = [
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--enable-sign-ext",
    "--enable-reference-types",
    "--enable-multivalue",
    "--enable-mutable-globals",
];

/// Returns the folder that holds the site.
pub fn build(shell: &Shell, profile: Profile) -> Result<PathBuf> {
    tools::bundler(shell)?;
    let flags: &[&str] = match profile {
        Profile::Release => &["--release"],
        Profile::Preview => &[],
    };
    std::fs::create_dir_all(shell.root.join(STAGING))?;
    let build = ["build", "--offline", "--skip-version-check", "--dist", STAGING];
    shell.run("trunk", &[&build, flags].concat())?;
    if profile == Profile::Release {
        optimise(shell)?;
    }
    let dist = shell.root.join("dist");
    pack::site(&shell.root.join(STAGING), &dist)?;
    eprintln!("The site is in {}", dist.display());
    Ok(dist)
}

fn optimise(shell: &Shell) -> Result {
    if let Err(error) = tools::wasm_opt(shell) {
        eprintln!("{error} Without wasm-opt the site is 4% larger once gzipped.");
        return Ok(());
    }
    // Higher levels take longer, and their output is larger once gzipped. Sorting by name puts the
    // copies of a generic function side by side, where they compress well.
    let passes = ["-O1", "--reorder-functions-by-name", "--strip-debug"];
    pack::MODULES.iter().try_for_each(|(module, _)| {
        let program = format!("{STAGING}/{module}");
        shell.run("wasm-opt", &[&[&program, "-o", &program][..], &passes, &FEATURES].concat())
    })
}
