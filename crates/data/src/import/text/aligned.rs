//! Columns lined up with spaces, where a cell may be blank or hold spaces itself.

use super::records::{Dialect, Separator, commonest};
use crate::import::cells::Class;

/// The text with tabs between its columns, or `None` if splitting at every space does as well.
pub(super) fn with_tabs(text: &str, forced: bool) -> Option<String> {
    let spaces = Dialect { separator: Separator::Spaces, quote: None };
    let lines = || text.lines().flat_map(|line| line.split('\r'));
    let sample: Vec<&str> = lines().take(2000).collect();
    let block = sample.split(|line| line.trim().is_empty()).max_by_key(|block| block.len())?;
    let mut block: Vec<&str> =
        block.iter().copied().filter(|line| spaces.filler(line.as_bytes()).is_none()).collect();
    let words = |line: &str| line.split_whitespace().count();
    let (usual, _) = commonest(block.iter().map(|line| words(line)));
    // Titles and footnotes run across the gaps.
    let is_row = |line: &&str| {
        !line.contains(": ") && (line.trim_end().contains("  ") || words(line) == usual)
    };
    block.truncate(block.iter().rposition(is_row)? + 1);
    block.drain(..block.iter().position(is_row)?);

    let starts = column_starts(&block);
    let even = block.iter().skip(1).all(|line| words(line) == usual)
        && (usual - 1..=usual).contains(&words(block[0]));
    let padded = block.iter().any(|line| line.trim().contains("  "));
    // Two numbers in one cell mean that the lines are not really aligned.
    let sound = block.iter().skip(1).all(|line| {
        !line.contains(['\t', '"'])
            && !split(line, &starts).any(|cell| Class::of(cell) == Class::Word && is_crowded(cell))
    });
    if starts.len() < 2 || !(forced || (padded && sound && (!even || starts.len() < usual))) {
        return None;
    }
    let mut tabbed = String::with_capacity(text.len());
    for line in lines() {
        let is_space = |at: usize| line.chars().nth(at).is_none_or(|c| c == ' ');
        if starts[1..].iter().all(|&start| is_space(start - 1) || is_space(start)) {
            split(line, &starts).for_each(|cell| tabbed.extend([cell, "\t"]));
            tabbed.pop();
        } else {
            // Out of line: keep every word, so that a row of data is not cut through a number.
            tabbed.push_str(
                &line
                    .split("  ")
                    .map(str::trim)
                    .filter(|cell| !cell.is_empty())
                    .collect::<Vec<_>>()
                    .join("\t"),
            );
        }
        tabbed.push('\n');
    }
    Some(tabbed)
}

/// Where each column starts, in characters: at the gaps that run through every line.
fn column_starts(lines: &[&str]) -> Vec<usize> {
    let mut used: Vec<bool> = Vec::new();
    for line in lines {
        used.resize(used.len().max(line.chars().count()), false);
        used.iter_mut().zip(line.chars()).for_each(|(used, c)| *used |= c != ' ');
    }
    let mut starts = vec![0];
    let first = used.iter().position(|&used| used).unwrap_or(0);
    starts.extend(
        (first + 1..used.len())
            .filter(|&at| used[at - 1] && !used[at])
            .map(|at| at + 1)
            .filter(|&at| at < used.len()),
    );
    let cells: Vec<Vec<&str>> = lines.iter().map(|line| split(line, &starts).collect()).collect();
    // A gap is no border if it is a space that names such as "Old town" happen to share, or if
    // nothing stands below the word on one side of it.
    let is_border = |index: usize| {
        let start = starts[index];
        let wide = !used[start]
            || lines.iter().zip(&cells).any(|(line, cells)| {
                let near: Vec<char> = line.chars().skip(start - 2).take(3).collect();
                !cells[index].is_empty() && (near[0] == ' ' || near[2] == ' ')
            });
        let sides = |test: &dyn Fn(&str) -> bool| {
            [index - 1, index].map(|side| cells.iter().skip(1).any(|row| test(row[side])))
        };
        let both_filled = sides(&|cell| !cell.is_empty()) == [true; 2];
        let heading_runs_on = used[start] && !both_filled && !cells[0][index - 1].is_empty();
        let tail_of_name = cells[0][index].is_empty()
            && sides(&|cell| Class::of(cell) == Class::Word) == [true; 2];
        !heading_runs_on
            && !tail_of_name
            && (wide || sides(&|cell| Class::of(cell).is_value()).contains(&true))
    };
    (0..starts.len())
        .filter(|&index| index == 0 || is_border(index))
        .map(|index| starts[index])
        .collect()
}

fn split<'a>(line: &'a str, starts: &[usize]) -> impl Iterator<Item = &'a str> {
    let mut rest = line;
    (0..starts.len()).map(move |index| {
        let width = starts.get(index + 1).map(|next| next - starts[index]);
        let end =
            width.and_then(|width| rest.char_indices().nth(width)).map_or(rest.len(), |(at, _)| at);
        let cell;
        (cell, rest) = rest.split_at(end);
        cell.trim()
    })
}

/// Whether a cell that is no value is several values with spaces between them.
pub(super) fn is_crowded(cell: &str) -> bool {
    cell.contains(' ') && cell.split_whitespace().all(|word| Class::of(word).is_value())
}
