//! The `dta` crate makes room for whatever length a record states, so four damaged bytes can ask
//! for 4 GB. This follows its progress through the file, to check each such length before it does.

use std::cell::Cell;
use std::io::{self, Read};

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::header::Header;
use dta::stata::dta::release::Release;

use crate::ImportError;

/// The bytes not yet read.
#[derive(Clone, Copy)]
pub(super) struct Rest<'a>(pub &'a Cell<&'a [u8]>);

impl Read for Rest<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut rest = self.0.get();
        rest.read(buffer).inspect(|_| self.0.set(rest))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Record {
    Characteristic,
    LongString,
    ValueLabels,
}

impl Record {
    /// The bytes from its length on, if a record of this kind comes next. Releases before 117 have
    /// no tags, and the oldest have lengths of two bytes, which need no check.
    fn find_length(self, rest: &[u8], release: Release) -> Option<&[u8]> {
        let after = |opening: &[u8], tag: &[u8]| rest.trim_prefix(opening).strip_prefix(tag);
        match (self, release >= Release::V117) {
            (Self::Characteristic, true) => {
                after(b"<characteristics>", b"<ch>").or(after(b"</ch>", b"<ch>"))
            }
            (Self::Characteristic, false) => {
                rest.get(1..).filter(|_| release >= Release::V110 && rest[0] != 0)
            }
            (Self::LongString, true) => {
                after(b"<strls>", b"GSO")?.get(if release == Release::V117 { 9 } else { 13 }..)
            }
            (Self::LongString, false) => None,
            (Self::ValueLabels, true) => after(b"<value_labels>", b"<lbl>"),
            (Self::ValueLabels, false) => (release >= Release::V108).then_some(rest),
        }
    }
}

impl Rest<'_> {
    /// Refuses the file if the next record is longer than what is left. Characteristics are skipped
    /// in one call, so all of them are checked.
    pub fn check(self, record: Record, header: &Header) -> Result<(), ImportError> {
        let mut rest = self.0.get();
        while let Some((&length, content)) =
            record.find_length(rest, header.release()).and_then(<[u8]>::split_first_chunk)
        {
            let length = match header.byte_order() {
                ByteOrder::BigEndian => u32::from_be_bytes(length),
                ByteOrder::LittleEndian => u32::from_le_bytes(length),
            };
            rest = content.get(length as usize..).ok_or_else(|| {
                ImportError::new(
                    "The Stata file is damaged or cut short: a record is longer than the rest of it.",
                )
            })?;
            if record != Record::Characteristic {
                break;
            }
        }
        Ok(())
    }
}
