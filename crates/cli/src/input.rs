//! Reads files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::thread;

use residua_data::{ImportOptions, Table, import, limits};

use crate::Result;

const LARGE_FILE: u64 = 8_000_000;

/// Reads a data file, and prints what the importer has to say about it.
pub fn table(path: &Path, options: &ImportOptions) -> Result<Table> {
    let name = path.display().to_string();
    let bytes = bytes(path)?;
    if residua_engine::saved::is_project(&name, &bytes) {
        return Err(format!(
            "{name} is a project, not a data file. Run it with: residua run {name}"
        ));
    }
    let read = import(&name, &bytes, options).map_err(|error| format!("{name}: {error}"))?;
    read.notes.iter().for_each(|note| eprintln!("note: {note}"));
    Ok(read.table)
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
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
        if size > LARGE_FILE {
            return read_side_by_side(path, size as usize);
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        source.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|error| format!("{} cannot be read: {error}.", path.display()))
}

/// Most of the time of reading a cached file goes on fresh pages of memory, which threads can share.
fn read_side_by_side(path: &Path, size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    let share = size.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let read = |start: usize, part: &mut [u8]| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start as u64))?;
        file.read_exact(part)
    };
    thread::scope(|scope| {
        let parts = (0..).step_by(share).zip(bytes.chunks_mut(share));
        let threads: Vec<_> =
            parts.map(|(start, part)| scope.spawn(move || read(start, part))).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    Ok(bytes)
}
