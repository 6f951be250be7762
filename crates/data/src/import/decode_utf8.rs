//! Stands in for `decode.rs` in a build without the tables of encodings and accents. It takes only
//! the text for which those tables would change nothing.

use std::borrow::Cow;

use super::{Account, ImportError};

pub(super) fn text<'a>(
    bytes: &'a [u8],
    account: &mut Account,
) -> Result<Cow<'a, str>, ImportError> {
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|text| bytes.chunks(1 << 16).all(is_ascii) || text.chars().all(is_composed));
    let text = text
        .filter(|_| account.options.get("encoding").is_none())
        .ok_or_else(ImportError::no_reader)?;
    account.took("encoding", "UTF-8");
    Ok(text.trim_prefix('\u{feff}').into())
}

/// Without an early exit this is vectorised, and as a call it is optimised while a browser runs it.
#[inline(never)]
fn is_ascii(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |all, byte| all | byte).is_ascii()
}

/// Latin letters, punctuation, currency signs and the byte-order mark, which no accent is split from.
fn is_composed(c: char) -> bool {
    matches!(c, ..'\u{300}' | '\u{2002}'..='\u{20bf}' | '\u{feff}')
}

pub(super) fn composed(text: &str) -> Cow<'_, str> {
    text.into()
}
