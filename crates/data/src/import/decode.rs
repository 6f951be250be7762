//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use unicode_normalization::UnicodeNormalization;

use super::{Account, ImportError};

pub(super) fn text<'a>(
    bytes: &'a [u8],
    account: &mut Account,
) -> Result<Cow<'a, str>, ImportError> {
    let chosen = chosen(account)?;
    let (text, encoding, damaged) = decoded(bytes, chosen);
    if chosen.is_none() && encoding != UTF_8 && Encoding::for_bom(bytes).is_none() {
        let text = format!(
            "The file is not Unicode; its encoding was taken to be {}. If letters look wrong, choose another encoding.",
            encoding.name()
        );
        account.note(text, None);
    }
    if damaged {
        account.note(
            format!(
                "Some bytes are not {} and show as �; choose another encoding.",
                encoding.name()
            ),
            None,
        );
    }
    account.took("encoding", encoding.name());
    Ok(text)
}

/// A text file, such as a script, in whatever encoding it was saved.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    decoded(bytes, None).0
}

/// The text, its encoding, and whether any bytes did not fit that.
fn decoded<'a>(
    bytes: &'a [u8],
    chosen: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding, bool) {
    let declared = chosen.or(Encoding::for_bom(bytes).map(|(encoding, _)| encoding));
    if declared.is_none()
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return (text, UTF_8, false);
    }
    let encoding = declared.unwrap_or_else(|| guess(bytes));
    let (text, damaged) = encoding.decode_with_bom_removal(bytes);
    (text, encoding, damaged)
}

/// The encoding that the user asked for.
pub(super) fn chosen(account: &Account) -> Result<Option<&'static Encoding>, ImportError> {
    let find = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| ImportError::new(format!("There is no encoding named \"{label}\".")))
    };
    account.options.get("encoding").map(find).transpose()
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow, and learns nothing from the ASCII before the first other byte.
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(100);
    let end = bytes.len().min(start + 300_000);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// Text with each accent joined to its letter; macOS stores them apart, and they look the same.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}
