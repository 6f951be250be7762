//! Reads the rows of data in one pass, straight into their columns.
//!
//! A column of plain numbers is parsed as it is scanned. For any other, each cell's place in the
//! text is stored where its value will be, so that it can be judged as a whole at no cost in memory.

use std::ops::Range;

use super::records::{Dialect, Filler, OpenQuote, Scanner, Separator, count_line_ends};
use crate::import::account::EXAMPLES;
use crate::import::cells::is_missing_number;
use crate::number::Mark;

/// What to store for a column's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// Numbers with this decimal mark or, given none, whole numbers.
    Plain(Option<Mark>),
    /// Places in the text, as [`place`] reads them.
    Places,
    Skip,
}

/// The place of a cell that was read in [`Mode::Places`].
pub(super) fn place(stored: f64) -> Range<usize> {
    let bits = if stored.is_nan() { 0 } else { stored.to_bits() };
    let start = bits as u32 as usize;
    start..start + (bits >> 32) as usize
}

fn stored(place: Range<usize>) -> f64 {
    f64::from_bits((place.len() as u64) << 32 | place.start as u64)
}

/// Lines of one sort: how many, and the offsets of the first few.
#[derive(Default)]
pub(super) struct Lines {
    pub count: usize,
    pub offsets: Vec<usize>,
}

impl Lines {
    fn add(&mut self, offset: usize) {
        self.count += 1;
        if self.offsets.len() < EXAMPLES {
            self.offsets.push(offset);
        }
    }

    fn append(&mut self, other: Lines) {
        self.count += other.count;
        self.offsets.extend(other.offsets);
    }
}

#[derive(Default)]
pub(super) struct Outcome {
    pub rows: usize,
    /// The columns that were to be plain numbers, and are not.
    pub failed: Vec<usize>,
    /// Empty lines and comments.
    pub skipped: Lines,
    pub short: Lines,
    /// Rows with more cells than there are columns, which are stored as missing.
    pub overlong: Lines,
}

/// The rows of data, cut at line ends into pieces that can be read side by side.
pub(super) struct Body<'a> {
    text: &'a str,
    dialect: Dialect,
    /// Each piece, and the most rows that it can hold.
    pieces: Vec<(Range<usize>, usize)>,
}

impl<'a> Body<'a> {
    pub fn new(text: &'a str, span: Range<usize>, dialect: Dialect) -> Self {
        const PIECE_BYTES: usize = 1_000_000;
        let bytes = &text.as_bytes()[..span.end];
        let mut count = (span.len() / PIECE_BYTES).max(1);
        if count > 1 {
            count = count.min(std::thread::available_parallelism().map_or(1, usize::from));
        }
        let mut pieces = Vec::new();
        let mut start = span.start;
        for left in (1..=count).rev() {
            let aim = start + (span.end - start) / left;
            let end = memchr::memchr(b'\n', &bytes[aim..]).map_or(span.end, |at| aim + at + 1);
            pieces.push(start..end);
            start = end;
        }
        let pieces = side_by_side(pieces, |piece| {
            let lines = count_line_ends(&bytes[piece.clone()]) + 1;
            (piece, lines)
        });
        Self { text, dialect, pieces }
    }

    pub fn most_rows(&self) -> usize {
        self.pieces.iter().map(|piece| piece.1).sum::<usize>() - self.pieces.len()
    }

    /// One column for each mode; a skipped column is empty.
    pub fn read(&mut self, modes: &[Mode]) -> Result<(Vec<Vec<f64>>, Outcome), OpenQuote> {
        match self.read_pieces(modes) {
            // A cut inside a quoted cell leaves that quote open, so read the whole as one piece.
            Err(_) if self.pieces.len() > 1 => {
                let whole = self.pieces[0].0.start..self.pieces[self.pieces.len() - 1].0.end;
                self.pieces = vec![(whole, self.most_rows() + 1)];
                self.read_pieces(modes)
            }
            result => result,
        }
    }

    fn read_pieces(&self, modes: &[Mode]) -> Result<(Vec<Vec<f64>>, Outcome), OpenQuote> {
        // Only the last piece can end without a line end.
        let room = |index: usize| {
            self.pieces[index].1
                - usize::from(
                    index + 1 < self.pieces.len() && self.pieces[index].0.end < self.text.len(),
                )
        };
        let capacity = (0..self.pieces.len()).map(room).sum();
        let mut columns: Vec<Vec<f64>> = modes
            .iter()
            .map(|&mode| vec![0.0; if mode == Mode::Skip { 0 } else { capacity }])
            .collect();
        let mut rests: Vec<&mut [f64]> = columns.iter_mut().map(Vec::as_mut_slice).collect();
        let job = |index: usize| {
            let slices: Vec<&mut [f64]> = rests
                .iter_mut()
                .map(|rest| rest.split_off_mut(..room(index)).unwrap_or_default())
                .collect();
            (self.pieces[index].0.clone(), slices)
        };
        let jobs = (0..self.pieces.len()).map(job).collect();
        let outcomes = side_by_side(jobs, |(piece, mut slices)| {
            let scanner =
                Scanner { text: &self.text[..piece.end], at: piece.start, dialect: self.dialect };
            read_rows(scanner, modes.to_vec(), &mut slices)
        });
        let (mut whole, mut from) = (Outcome::default(), 0);
        for (index, outcome) in outcomes.into_iter().enumerate() {
            let outcome = outcome?;
            for column in
                columns.iter_mut().filter(|column| from > whole.rows && !column.is_empty())
            {
                column.copy_within(from..from + outcome.rows, whole.rows);
            }
            from += room(index);
            whole.rows += outcome.rows;
            whole.failed.extend(outcome.failed);
            whole.skipped.append(outcome.skipped);
            whole.short.append(outcome.short);
            whole.overlong.append(outcome.overlong);
        }
        columns.iter_mut().for_each(|column| column.truncate(whole.rows));
        Ok((columns, whole))
    }
}

/// Runs each job on a thread of its own. A browser has one job, and so needs no thread.
fn side_by_side<J: Send, T: Send>(jobs: Vec<J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
    if cfg!(target_family = "wasm") || jobs.len() == 1 {
        return jobs.into_iter().map(work).collect();
    }
    std::thread::scope(|scope| {
        let threads: Vec<_> = jobs.into_iter().map(|job| scope.spawn(|| work(job))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

fn read_rows(
    mut scanner: Scanner,
    mut modes: Vec<Mode>,
    columns: &mut [&mut [f64]],
) -> Result<Outcome, OpenQuote> {
    let (bytes, dialect) = (scanner.text.as_bytes(), scanner.dialect);
    let separator = dialect.separator_byte().unwrap_or(NO_BYTE);
    let mut outcome = Outcome::default();
    while let Some(first) = bytes.get(scanner.at) {
        let (start, row) = (scanner.at, outcome.rows);
        let filler = if first.is_ascii_digit() { None } else { dialect.filler(&bytes[start..]) };
        // In a single column, an empty line is how a missing value is saved.
        if let Some(filler) =
            filler.filter(|&filler| filler != Filler::Blank || dialect.separator != Separator::None)
        {
            if filler != Filler::Rule {
                outcome.skipped.add(start);
            }
            scanner.skip_line();
            continue;
        }
        let (mut index, mut last, mut overlong) = (0, false, false);
        while !last && index < modes.len() {
            let mode = modes[index];
            if let Mode::Plain(mark) = mode
                && let Some((value, end)) = plain_number(bytes, scanner.at, mark)
                && let Some(&next) = bytes.get(end)
                && (next == separator || next == b'\n')
            {
                columns[index][row] = value;
                (scanner.at, last) = (end + 1, next == b'\n');
            } else {
                let span;
                (span, last) = scanner.cell()?;
                match mode {
                    Mode::Plain(mark) => {
                        match plain_cell(&dialect.content(&scanner.text[span]), mark) {
                            Some(value) => columns[index][row] = value,
                            None => {
                                modes[index] = Mode::Skip;
                                outcome.failed.push(index);
                            }
                        }
                    }
                    Mode::Places => columns[index][row] = stored(span),
                    Mode::Skip => {}
                }
            }
            index += 1;
        }
        while !last {
            let span;
            (span, last) = scanner.cell()?;
            overlong |= !dialect.content(&scanner.text[span]).is_empty();
        }
        if overlong || index < modes.len() {
            (if overlong { &mut outcome.overlong } else { &mut outcome.short }).add(start);
            let unread = &mut columns[if overlong { 0 } else { index }..];
            unread
                .iter_mut()
                .filter_map(|column| column.get_mut(row))
                .for_each(|value| *value = f64::NAN);
        }
        outcome.rows += 1;
    }
    Ok(outcome)
}

/// UTF-8 never holds this byte.
const NO_BYTE: u8 = 0xFF;

/// A whole cell as a plain number, or as missing.
pub(super) fn plain_cell(cell: &str, mark: Option<Mark>) -> Option<f64> {
    match plain_number(cell.as_bytes(), 0, mark) {
        Some((value, end)) if end == cell.len() => Some(value),
        _ => is_missing_number(cell).then_some(f64::NAN),
    }
}

/// The number such as `-12.5` that begins at `start`, correctly rounded, and where it ends.
#[inline(always)]
fn plain_number(bytes: &[u8], start: usize, mark: Option<Mark>) -> Option<(f64, usize)> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let negative = bytes.get(start) == Some(&b'-');
    let first = start + usize::from(negative);
    let mut mantissa = 0i64;
    let mut take_digits = |mut at: usize| {
        while let Some(digit) =
            bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10)
        {
            mantissa = mantissa.wrapping_mul(10).wrapping_add(i64::from(digit));
            at += 1;
        }
        at
    };
    let point = take_digits(first);
    let has_mark = bytes.get(point) == Some(&mark.map_or(NO_BYTE, Mark::byte));
    let end = if has_mark { take_digits(point + 1) } else { point };
    let decimals = end - point - usize::from(has_mark);
    let digits = point - first + decimals;
    let has_exponent = matches!(bytes.get(end), Some(b'e' | b'E'));
    if (1..=15).contains(&digits) && !has_exponent {
        // Both are exact as floats, so their quotient is correctly rounded.
        let value = mantissa as f64 / POWERS[decimals];
        return Some((if negative { -value } else { value }, end));
    }
    // A long whole number may be a code, which is for the column as a whole to judge.
    if digits == 0 || mark != Some(Mark::Point) || !(has_mark || has_exponent) {
        return None;
    }
    let (value, length) = fast_float2::parse_partial::<f64, _>(&bytes[start..]).ok()?;
    value.is_finite().then_some((value, start + length))
}
