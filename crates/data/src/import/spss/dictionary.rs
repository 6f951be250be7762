//! The part of an SPSS system file that describes its variables.

use std::collections::HashMap;

use encoding_rs::Encoding;

use crate::limits;

/// A reader of a file's fields, each of which gives `None` past the end.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub rest: &'a [u8],
    pub big_endian: bool,
}

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    /// The next bytes, least significant first.
    fn ordered<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut bytes: [u8; N] = self.take(N)?.try_into().ok()?;
        if self.big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }

    pub fn integer(&mut self) -> Option<i32> {
        self.ordered().map(i32::from_le_bytes)
    }

    pub fn count(&mut self) -> Option<usize> {
        self.integer()?.try_into().ok()
    }

    pub fn offset(&mut self) -> Option<usize> {
        self.ordered().map(i64::from_le_bytes)?.try_into().ok()
    }

    pub fn float(&mut self) -> Option<f64> {
        self.ordered().map(f64::from_le_bytes)
    }

    /// Bytes that follow their length.
    fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    pub fn over(self, rest: &'a [u8]) -> Self {
        Self { rest, ..self }
    }
}

/// A variable, with its texts still in the file's encoding.
#[derive(Default)]
pub(super) struct Variable<'a> {
    pub name: &'a [u8],
    pub label: &'a [u8],
    /// 0 for a number, or else the length of a string.
    pub width: usize,
    /// How many 8-byte slots it takes in a case.
    pub slots: usize,
    /// The type of its print format.
    pub format: u8,
    pub missing_range: Option<(f64, f64)>,
    pub missing: Vec<&'a [u8]>,
    /// Values, each with its label.
    pub labels: Vec<(&'a [u8], &'a [u8])>,
}

pub(super) struct Dictionary<'a> {
    pub variables: Vec<Variable<'a>>,
    /// 0 for none, 1 for byte codes, 2 for byte codes in zlib blocks.
    pub compression: i32,
    /// What a byte code exceeds its number by.
    pub bias: f64,
    pub cases: Option<usize>,
    pub is_weighted: bool,
    pub encoding: Option<&'static Encoding>,
    /// What follows the dictionary.
    pub data: Fields<'a>,
}

impl<'a> Dictionary<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        // The layout code, 2 or 3, shows the byte order.
        let mut fields = Fields { rest: bytes.get(72..)?, big_endian: bytes[64] == 0 };
        let (compression, weight, cases, bias) =
            (fields.integer()?, fields.integer()?, fields.integer()?, fields.float()?);
        fields.take(84)?;
        let mut variables: Vec<Variable> = Vec::new();
        // The variable that each slot belongs to.
        let mut owners = Vec::new();
        let mut extensions = HashMap::new();
        let mut label_count = 0;
        loop {
            match fields.integer()? {
                2 => {
                    variables.extend(variable(&mut fields)?);
                    variables.last_mut()?.slots += 1;
                    owners.push(variables.len() - 1);
                }
                3 => {
                    let labels: Vec<_> = (0..fields.count()?)
                        .map(|_| value_label(&mut fields))
                        .collect::<Option<_>>()?;
                    fields.integer().filter(|&record| record == 4)?;
                    for _ in 0..fields.count()? {
                        label_count = Some(label_count + labels.len())
                            .filter(|&count| count < limits::CELLS / 10)?;
                        variables[*owners.get(fields.count()?.checked_sub(1)?)?]
                            .labels
                            .extend(&labels);
                    }
                }
                6 => _ = fields.count().and_then(|lines| fields.take(lines.checked_mul(80)?))?,
                7 => {
                    let (subtype, size, count) =
                        (fields.integer()?, fields.count()?, fields.count()?);
                    extensions.insert(subtype, fields.take(size.checked_mul(count)?)?);
                }
                999 => break,
                _ => return None,
            }
        }
        fields.integer()?;
        let extension =
            |subtype: i32| fields.over(extensions.get(&subtype).copied().unwrap_or_default());
        let mut variables = join_very_long_strings(variables, &pairs(extension(14).rest));
        let long_names = pairs(extension(13).rest);
        for variable in &mut variables {
            variable.name = long_names.get(variable.name).unwrap_or(&variable.name);
        }
        read_long_string_labels(extension(21), &mut variables)?;
        read_long_string_missing(extension(22), &mut variables)?;
        let code_page = extension(3)
            .rest
            .get(28..)
            .and_then(|rest| fields.over(rest).integer()?.try_into().ok());
        let encoding = Encoding::for_label_no_replacement(extension(20).rest)
            .or(code_page.and_then(codepage::to_encoding));
        Some(Self {
            variables,
            compression,
            bias,
            cases: cases.try_into().ok(),
            is_weighted: weight != 0,
            encoding,
            data: fields,
        })
    }
}

/// The inner `None` is for a record that only continues a string.
fn variable<'a>(fields: &mut Fields<'a>) -> Option<Option<Variable<'a>>> {
    let (width, has_label, missing_count) =
        (fields.integer()?, fields.integer()?, fields.integer()?);
    let (print_format, _write_format) = (fields.integer()?, fields.integer()?);
    let mut variable = Variable {
        name: fields.take(8)?.trim_ascii_end(),
        format: (print_format >> 16) as u8,
        ..Variable::default()
    };
    if has_label != 0 {
        variable.label = fields.counted()?;
        fields.take(variable.label.len().next_multiple_of(4) - variable.label.len())?;
    }
    // A negative count means that the first two values are a range.
    if missing_count < 0 {
        variable.missing_range = Some((fields.float()?, fields.float()?));
    }
    for _ in 0..if missing_count < 0 { -2 - missing_count.max(-3) } else { missing_count } {
        variable.missing.push(fields.take(8)?);
    }
    Some(width.try_into().ok().map(|width| Variable { width, ..variable }))
}

fn value_label<'a>(fields: &mut Fields<'a>) -> Option<(&'a [u8], &'a [u8])> {
    let value = fields.take(8)?;
    let length = usize::from(fields.take(1)?[0]);
    let padded = fields.take((length + 1).next_multiple_of(8) - 1)?;
    Some((value, &padded[..length]))
}

/// `KEY=value` pairs between tabs.
fn pairs(bytes: &[u8]) -> HashMap<&[u8], &[u8]> {
    let split = |pair| {
        let at = memchr::memchr(b'=', pair)?;
        Some((&pair[..at], &pair[at + 1..]))
    };
    bytes.split(|&byte| byte == b'\t' || byte == 0).filter_map(split).collect()
}

/// A string over 255 bytes is stored as one variable for every 252 bytes of its width.
fn join_very_long_strings<'a>(
    parts: Vec<Variable<'a>>,
    widths: &HashMap<&[u8], &[u8]>,
) -> Vec<Variable<'a>> {
    let (mut variables, mut parts) = (Vec::new(), parts.into_iter());
    while let Some(mut variable) = parts.next() {
        let width = widths
            .get(variable.name)
            .and_then(|digits| str::from_utf8(digits).ok()?.trim().parse::<usize>().ok());
        if let Some(width) = width.filter(|&width| width > 255) {
            variable.width = width;
            variable.slots +=
                parts.by_ref().take(width.div_ceil(252) - 1).map(|part| part.slots).sum::<usize>();
        }
        variables.push(variable);
    }
    variables
}

fn named<'v, 'a>(variables: &'v mut [Variable<'a>], name: &[u8]) -> Option<&'v mut Variable<'a>> {
    variables.iter_mut().find(|variable| variable.name.eq_ignore_ascii_case(name))
}

fn read_long_string_labels<'a>(
    mut fields: Fields<'a>,
    variables: &mut [Variable<'a>],
) -> Option<()> {
    while !fields.rest.is_empty() {
        let (name, _width) = (fields.counted()?, fields.integer()?);
        let labels: Vec<_> = (0..fields.count()?)
            .map(|_| fields.counted().zip(fields.counted()))
            .collect::<Option<_>>()?;
        if let Some(variable) = named(variables, name) {
            variable.labels = labels;
        }
    }
    Some(())
}

fn read_long_string_missing<'a>(
    mut fields: Fields<'a>,
    variables: &mut [Variable<'a>],
) -> Option<()> {
    while !fields.rest.is_empty() {
        let (name, count, length) = (fields.counted()?, fields.take(1)?[0], fields.count()?);
        let mut missing = Vec::new();
        for _ in 0..count {
            // Some writers repeat the length before each value.
            if { fields }.count() == Some(length) {
                fields.count()?;
            }
            missing.push(fields.take(length)?);
        }
        if let Some(variable) = named(variables, name) {
            variable.missing = missing;
        }
    }
    Some(())
}
