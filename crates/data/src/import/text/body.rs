//! Reads the rows of data in one pass, straight into their columns.
//!
//! A column of plain numbers is parsed as it is scanned. For any other, each cell's place in the
//! text is stored where its value will be, so that it can be judged as a whole at no cost in memory.

use std::ops::Range;

use super::plain::{NO_BYTE, plain_cell, plain_number};
use super::records::{Dialect, Filler, OpenQuote, Scanner, Separator, count_line_ends};
use crate::import::account::EXAMPLES;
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
        // A browser optimises a function only between calls, so there the pieces stay many and small.
        if count > 1 && !cfg!(target_family = "wasm") {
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
            let content = &bytes[piece.clone()];
            let mut lines = count_line_ends(content) + 1;
            // Empty lines need no room. They are counted only where there can be many.
            if lines > content.len() / 16 && dialect.separator != Separator::None {
                lines -= content.windows(2).filter(|pair| pair == b"\n\n").count();
            }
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

/// Runs each job on a thread of its own. A browser has no threads to give.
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
            let cells = modes[index..].iter().zip(&mut columns[index..]);
            let run = read_plain_run(
                bytes,
                scanner.at,
                separator,
                cells.map(|(mode, column)| (*mode, &mut **column)),
                row,
            );
            (scanner.at, last) = (run.end, run.ends_row);
            index += run.cells;
            if last || index == modes.len() {
                break;
            }
            let span;
            (span, last) = scanner.cell()?;
            match modes[index] {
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

struct Run {
    cells: usize,
    end: usize,
    ends_row: bool,
}

/// Reads a row's cells for as long as they are bare numbers, which is where large files spend their time.
#[inline(never)]
fn read_plain_run<'a>(
    bytes: &[u8],
    start: usize,
    separator: u8,
    columns: impl Iterator<Item = (Mode, &'a mut [f64])>,
    row: usize,
) -> Run {
    let mut run = Run { cells: 0, end: start, ends_row: false };
    for (mode, column) in columns {
        let Mode::Plain(mark) = mode else { break };
        let Some((value, end)) = plain_number(bytes, run.end, mark) else { break };
        (run.end, run.ends_row) = match bytes[end..] {
            [next, ..] if next == separator => (end + 1, false),
            [b'\n', ..] => (end + 1, true),
            [b'\r', b'\n', ..] => (end + 2, true),
            _ => break,
        };
        column[row] = value;
        run.cells += 1;
        if run.ends_row {
            break;
        }
    }
    run
}
