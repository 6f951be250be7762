//! Finds each tool on the path, or installs it under `.tools/`.

use crate::Result;
use crate::shell::Shell;
use std::fs;
use std::path::Path;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.22.1";
const BINARYEN_VERSION: &str = "132";
const OLDEST_NODE: u32 = 26;

/// Makes sure that the `rustc` on the path can compile for the browser.
pub fn rust(shell: &Shell) -> Result {
    let libraries = shell.output("rustc", &["--print", "target-libdir", "--target", WASM_TARGET]);
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    shell.run("rustup", &["target", "add", WASM_TARGET]).map_err(|error| {
        format!("{error}\nResidua needs Rust's {WASM_TARGET} target. Add it to your toolchain.")
            .into()
    })
}

/// Trunk, and the wasm-bindgen whose version matches the library in `Cargo.lock`.
pub fn bundler(shell: &Shell) -> Result {
    rust(shell)?;
    // Ready-made where that can be had, as compiling Trunk takes minutes.
    if shell.find("trunk").is_none() && conda(shell, "trunk", &["trunk>=0.21"]).is_err() {
        // It does not compile without a TLS library.
        cargo_install(shell, "trunk", TRUNK_VERSION, &["--features", "rustls"])?;
    }
    let lock = fs::read_to_string(shell.root.join("Cargo.lock"))?;
    let wanted = locked_version(&lock, "wasm-bindgen").ok_or("Cargo.lock lacks wasm-bindgen.")?;
    let found = shell.output("wasm-bindgen", &["--version"]).unwrap_or_default();
    if found.split_whitespace().nth(1) != Some(wanted) {
        cargo_install(shell, "wasm-bindgen-cli", wanted, &["--bin", "wasm-bindgen"])?;
    }
    Ok(())
}

/// Only ready-made: building it from C++ would take longer than all the rest together.
pub fn wasm_opt(shell: &Shell) -> Result {
    if shell.find("wasm-opt").is_some() {
        return Ok(());
    }
    let package = format!("binaryen@{BINARYEN_VERSION}");
    conda(shell, "binaryen", &["binaryen"])
        .or_else(|_| shell.run("npm", &["install", "--prefix", ".tools/npm", &package]))
}

/// Node.js and the packages of `package.json`.
pub fn node(shell: &Shell) -> Result {
    let version = shell.output("node", &["--version"]).unwrap_or_default();
    let major = version.trim_start_matches('v').split('.').next().and_then(|n| n.parse().ok());
    if major.unwrap_or(0) < OLDEST_NODE {
        conda(shell, "node", &[&format!("nodejs>={OLDEST_NODE}")]).map_err(|error| {
            format!("The browser tests need Node.js {OLDEST_NODE} or later, and {error}")
        })?;
    }
    let modified = |file| fs::metadata(shell.root.join(file)).and_then(|m| m.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        shell.run("npm", &["ci"])?;
    }
    Ok(())
}

/// A Chromium that the browser tests can find.
pub fn chromium(shell: &Shell) -> Result {
    if shell.output("node", &["tests/browser/find-chromium.js"]).is_some() {
        return Ok(());
    }
    // Root on Debian means a container or a build machine, where downloads are often closed off.
    let is_root = shell.output("id", &["-u"]).as_deref() == Some("0");
    if is_root && shell.output("grep", &["-x", "ID=debian", "/etc/os-release"]).is_some() {
        shell.run("apt-get", &["update", "-qq"])?;
        return shell.run("apt-get", &["install", "-qqy", "--no-install-recommends", "chromium"]);
    }
    shell.run("npx", &["playwright-core", "install", "--no-shell", "chromium"])
}

fn conda(shell: &Shell, folder: &str, packages: &[&str]) -> Result {
    let prefix = shell.root.join(".tools").join(folder);
    let create = ["create", "-qy", "-c", "conda-forge", "-p", &prefix.to_string_lossy()];
    shell.run("micromamba", &[&create, packages].concat())
}

fn cargo_install(shell: &Shell, package: &str, version: &str, extra: &[&str]) -> Result {
    let install = ["install", package, "--version", version, "--locked", "--root", ".tools"];
    // The default features are for downloads, which are not made here, and are slow to compile.
    let quickly = ["--debug", "--config", "profile.dev.debug=false", "--no-default-features"];
    shell.run("cargo", &[&install[..], &quickly, extra].concat())
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let heading = format!("name = \"{package}\"");
    let line = lock.lines().skip_while(|line| *line != heading).nth(1)?;
    line.split('"').nth(1)
}

#[cfg(test)]
mod tests {
    use super::locked_version;

    #[test]
    fn the_locked_version_is_of_the_exact_package() {
        let lock = "name = \"a-b\"\nversion = \"1.0.0\"\n\nname = \"a\"\r\nversion = \"0.2.3\"\r\n";
        assert_eq!(locked_version(lock, "a"), Some("0.2.3"));
        assert_eq!(locked_version(lock, "b"), None);
    }
}
