//! Reads the script and the data.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use residua_data::{ImportOptions, Table, import, limits};

use crate::Result;
use crate::arguments::Run;

pub fn script(arguments: &Run) -> Result<String> {
    let file = arguments.script.as_deref().map(bytes).transpose()?;
    let file = file.map(|bytes| residua_data::decode_text(&bytes).into_owned());
    Ok(file.into_iter().chain(arguments.execute.iter().cloned()).collect::<Vec<_>>().join("\n"))
}

/// The table of `--data`. Without one it is empty, which suits a command that needs no data.
pub fn data(arguments: &Run) -> Result<Table> {
    arguments.data.as_deref().map_or(Ok(Table::default()), |path| table(path, &arguments.import.0))
}

/// Reads a data file, and prints what the importer has to say about it.
pub fn table(path: &Path, options: &ImportOptions) -> Result<Table> {
    let name = path.display().to_string();
    let read = import(&name, &bytes(path)?, options).map_err(|error| format!("{name}: {error}"))?;
    read.notes.iter().for_each(|note| eprintln!("note: {note}"));
    Ok(read.table)
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let limit = limits::FILE_BYTES as u64;
        let too_large =
            || io::Error::other(format!("it is larger than the limit of {} MB", limit / 1_000_000));
        let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
            (Box::new(io::stdin()), 0)
        } else {
            (Box::new(File::open(path)?), path.metadata()?.len())
        };
        if size > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        source.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|error| format!("{} cannot be read: {error}.", path.display()))
}
