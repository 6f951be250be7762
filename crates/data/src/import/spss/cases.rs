//! The cases of an SPSS system file, as rows of 8-byte slots whatever their compression.

use std::io::{self, BufReader, Read};

use flate2::bufread::ZlibDecoder;

use super::dictionary::Dictionary;

/// The number that SPSS stores for a missing value.
pub(super) const SYSTEM_MISSING: f64 = f64::MIN;

pub(super) struct Cases<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    is_coded: bool,
    bias: f64,
    big_endian: bool,
    /// Byte codes come eight at a time, before the slots that they could not shorten.
    codes: std::array::IntoIter<u8, 8>,
}

impl<'a> Cases<'a> {
    pub fn new(dictionary: &Dictionary<'a>, file: &'a [u8]) -> Option<Self> {
        let mut data = dictionary.data;
        let source: Box<dyn Read> = match dictionary.compression {
            0 | 1 => Box::new(data.rest),
            2 => {
                let (start, end) = (data.offset()?, data.offset()?);
                Box::new(Blocks(ZlibDecoder::new(file.get(start.checked_add(24)?..end)?)))
            }
            _ => return None,
        };
        Some(Self {
            source: BufReader::new(source),
            is_coded: dictionary.compression != 0,
            bias: dictionary.bias,
            big_endian: data.big_endian,
            codes: [0; 8].into_iter(),
        })
    }

    /// Fills `case` with the next one; false if there is no whole case left.
    pub fn next(&mut self, case: &mut [u8]) -> bool {
        case.as_chunks_mut()
            .0
            .iter_mut()
            .all(|slot| self.slot().map(|bytes| *slot = bytes).is_some())
    }

    fn slot(&mut self) -> Option<[u8; 8]> {
        if !self.is_coded {
            return self.stored();
        }
        let number = loop {
            match self.codes.next() {
                None => self.codes = self.stored()?.into_iter(),
                Some(0) => {}
                Some(252) => return None,
                Some(253) => return self.stored(),
                Some(254) => return Some([b' '; 8]),
                Some(255) => break SYSTEM_MISSING,
                Some(code) => break f64::from(code) - self.bias,
            }
        };
        Some(if self.big_endian { number.to_be_bytes() } else { number.to_le_bytes() })
    }

    fn stored(&mut self) -> Option<[u8; 8]> {
        let mut bytes = [0; 8];
        self.source.read_exact(&mut bytes).ok().map(|()| bytes)
    }
}

/// Zlib streams, one after another.
struct Blocks<'a>(ZlibDecoder<&'a [u8]>);

impl Read for Blocks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let rest = *self.0.get_ref();
        if length > 0 || rest.is_empty() {
            return Ok(length);
        }
        self.0 = ZlibDecoder::new(rest);
        self.0.read(buffer)
    }
}
