//! The command line's flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgGroup, ArgMatches, Args, FromArgMatches, Parser};
use residua_data::{IMPORT_OPTIONS, ImportOptions};
use residua_dialects::Dialect;
use residua_report::output::OutputFormat;

/// Regression and curve fitting from the terminal.
#[derive(Parser)]
#[command(name = "residua", version)]
pub enum Arguments {
    /// Run commands on a data file.
    #[command(
        after_help = "Example:\n  residua run --data cars.csv -e \"REGRESS dist WITH speed TX=L TY=L\""
    )]
    Run(Box<Run>),
    /// Print every command and option, as Markdown.
    Reference,
}

#[derive(Args)]
#[command(group(ArgGroup::new("commands").args(["script", "execute"]).required(true).multiple(true)))]
pub struct Run {
    /// A file of commands, one a line, or a .residua project.
    pub script: Option<PathBuf>,

    /// The data file; - reads standard input.
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,

    /// A command. Several are the lines of one script, and follow those of SCRIPT.
    #[arg(short, long, value_name = "COMMAND")]
    pub execute: Vec<String>,

    /// The syntax of the commands [default: residua, or what SCRIPT's name suggests: .sps, .mtb, .set]
    #[arg(long, value_parser = ["residua", "spss", "minitab", "idams"], ignore_case = true)]
    dialect: Option<String>,

    /// Print the Residua commands that the script becomes, and run nothing.
    #[arg(long)]
    pub translate: bool,

    /// The format of the results [default: text, or what the name given to --output suggests]
    #[arg(long, value_parser = formats())]
    pub format: Option<OutputFormat>,

    /// Write the results to this file.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Write each chart to this folder as SVG.
    #[arg(long, value_name = "DIR")]
    pub charts: Option<PathBuf>,

    /// Lay out tables in APA style.
    #[arg(long)]
    pub apa: bool,

    /// Write the data, with computed and saved columns, to this .csv or .xlsx file.
    #[arg(long, value_name = "FILE")]
    pub save_data: Option<PathBuf>,

    /// Write an R script that reproduces each analysis to this folder.
    #[arg(long, value_name = "DIR")]
    pub r_scripts: Option<PathBuf>,

    #[command(flatten)]
    pub import: ImportFlags,
}

impl Run {
    /// `None` is Residua's own language.
    pub fn dialect(&self) -> Option<Dialect> {
        match &self.dialect {
            Some(name) => Dialect::named(name),
            None => Dialect::of_file(&self.script.as_ref()?.to_string_lossy()),
        }
    }

    pub fn format(&self) -> OutputFormat {
        let suggested = || OutputFormat::named(self.output.as_ref()?.extension()?.to_str()?);
        self.format.or_else(suggested).unwrap_or(OutputFormat::Text)
    }
}

fn formats() -> impl TypedValueParser<Value = OutputFormat> {
    PossibleValuesParser::new(OutputFormat::ALL.map(OutputFormat::name))
        .try_map(|name| OutputFormat::named(&name).ok_or("unknown format"))
}

/// One flag for each choice that the importer declares.
#[derive(Default)]
pub struct ImportFlags(pub ImportOptions);

impl Args for ImportFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(IMPORT_OPTIONS.iter().map(|option| {
            let values: Vec<&str> = option.choices.iter().map(|choice| choice.0).collect();
            let listed =
                if values.is_empty() { String::new() } else { format!(" [{}]", values.join(", ")) };
            Arg::new(option.key)
                .long(option.key)
                .value_name("VALUE")
                .help(format!("{}{listed}", option.help))
                .help_heading("Reading the data (each is worked out from the file unless given)")
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ImportFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in IMPORT_OPTIONS {
            if let Some(value) = matches.get_one::<String>(option.key) {
                self.0
                    .set(option.key, value)
                    .map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
            }
        }
        Ok(())
    }
}
