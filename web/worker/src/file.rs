//! Files that the worker writes. They reach the page as blobs, never through its memory.

use std::io;

use js_sys::{Array, Uint8Array};
use residua_engine::{Error, Result, saved};
use serde::{Deserialize, Serialize};
use web_sys::{Blob, BlobPropertyBag};

use crate::{Query, Session};

const PIECE_BYTES: usize = 1 << 20;

struct Pieces(Array);

impl io::Write for Pieces {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(piece));
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes the file that answers a question put by `client::ask_for_file`.
pub fn written(
    media_type: &str,
    write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
) -> Result<Blob> {
    let unwritten = |cause: &dyn ToString| {
        Error::new(format!("The file could not be written: {}.", cause.to_string()))
    };
    let mut out = io::BufWriter::with_capacity(PIECE_BYTES, Pieces(Array::new()));
    write(&mut out).map_err(|error| unwritten(&error))?;
    let Pieces(pieces) = out.into_inner().map_err(|error| unwritten(&error))?;
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_u8_array_sequence_and_options(&pieces, &options)
        .map_err(|_| unwritten(&"memory ran out"))
}

/// The table as it was read, as a project file holds it.
#[derive(Serialize, Deserialize)]
pub struct Snapshot;

impl Query for Snapshot {
    type Answer = ();

    fn answer(self, session: &mut Session) -> Result<()> {
        let notes = session.import_notes.iter().map(|note| note.text.clone()).collect();
        let (table, files) = (session.workspace.source(), session.workspace.files());
        session.file = Some(written("", |out| saved::write_data(table, notes, files, out))?);
        Ok(())
    }
}

/// A text file, such as a script, in whatever encoding it was saved.
#[derive(Serialize, Deserialize)]
pub struct DecodeText(pub Vec<u8>);

impl Query for DecodeText {
    type Answer = String;

    fn answer(self, _: &mut Session) -> Result<String> {
        #[cfg(feature = "all-formats")]
        return Ok(residua_data::decode_text(&self.0).into());
        #[cfg(not(feature = "all-formats"))]
        unreachable!("only the full worker lists this query")
    }
}
