//! `cargo xtask`: sets up, builds, serves and tests Residua.

mod bench;
mod checks;
mod pack;
mod serve;
mod shell;
mod site;
mod tools;

use shell::Shell;
use site::Profile;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask TASK

  serve [--dev] [--port N]  build the site and serve it on this machine
  dist [--dev]              write the site to dist/; --dev is quick to build and slow to run
  test                      run every test, the browser tests included
  bench [--data DIR] [--cli | --peers | --everyday] [--only TEXT]
                            time the site, the terminal, both beside R and webR, or other actions
  lint                      check formatting, run Clippy and ESLint, and type-check the JavaScript
  differential [COUNT]      compare random analyses with R (2000 unless told)

Tools that are missing are installed under .tools/.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result {
    let shell = Shell::new()?;
    let (profile, plain) = match arguments {
        ["serve" | "dist", ..] if arguments.contains(&"--dev") => {
            (Profile::Preview, arguments.iter().copied().filter(|word| *word != "--dev").collect())
        }
        _ => (Profile::Release, arguments.to_vec()),
    };
    match plain[..] {
        ["dist"] => site::build(&shell, profile).map(drop),
        ["serve"] => serve::folder(&site::build(&shell, profile)?, None),
        ["serve", "--port", port] => {
            let port = port.parse().map_err(|_| format!("{port} is not a port number."))?;
            serve::folder(&site::build(&shell, profile)?, Some(port))
        }
        ["test"] => checks::test(&shell),
        ["differential"] => checks::differential(&shell, "2000"),
        ["differential", count] => checks::differential(&shell, count),
        ["bench", ref flags @ ..] => bench::run(&shell, flags),
        ["lint"] => checks::lint(&shell),
        _ => Err(USAGE.into()),
    }
}
