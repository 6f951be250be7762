//! Runs programs in the repository's root, with the project's own tools first on the path.

use crate::Result;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Shell {
    pub root: PathBuf,
    path: OsString,
}

impl Shell {
    pub fn new() -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .ancestors()
            .nth(2)
            .ok_or("xtask is not inside the repository.")?;
        let own = ["bin", "trunk/bin", "binaryen/bin", "node/bin", "npm/node_modules/.bin"]
            .map(|folder| root.join(".tools").join(folder));
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(own.into_iter().chain(env::split_paths(&inherited)))?;
        Ok(Self { root: root.to_owned(), path })
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        env::split_paths(&self.path)
            .flat_map(|folder| {
                endings.iter().map(move |end| folder.join(format!("{program}{end}")))
            })
            .find(|candidate| candidate.is_file())
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Result<Command> {
        let found = self.find(program).ok_or(format!("{program} is not installed."))?;
        let mut command = Command::new(found);
        command.args(arguments).current_dir(&self.root).env("PATH", &self.path);
        // Trunk reads NO_COLOR as a flag of its own and refuses the usual value, 1.
        if env::var_os("NO_COLOR").is_some() {
            command.env("NO_COLOR", "true");
        }
        Ok(command)
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Result {
        let line = format!("{program} {}", arguments.join(" "));
        eprintln!("$ {line}");
        let status = self.command(program, arguments)?.status()?;
        status.success().ok_or_else(|| format!("`{line}` failed ({status}).").into())
    }

    /// What a program prints, or nothing if it is absent or fails.
    pub fn output(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program, arguments).ok()?.stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
