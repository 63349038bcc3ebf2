//! The names of coordinates, in a heading or as keys.

use super::words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Axis {
    X,
    Y,
}

/// The coordinate that a name such as `x`, `row` or `cell_y` stands for.
pub(super) fn axis(name: &[u8]) -> Option<Axis> {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix(b"cell_").or(name.strip_prefix(b"pos_")).unwrap_or(&name) {
        b"x" | b"c" | b"col" | b"column" => Some(Axis::X),
        b"y" | b"r" | b"row" => Some(Axis::Y),
        _ => None,
    }
}

/// Which coordinate comes first, by a line such as `x,y` or `row,col`. numpy puts a `#` before it.
pub(in crate::format) fn header(line: &[u8]) -> Option<Axis> {
    let mut names = words::words(line.strip_prefix(b"#").unwrap_or(line));
    let (first, second) = (axis(names.next()?)?, axis(names.next()?)?);
    // A table with more columns is a list too, and its rows are refused. A sentence is not.
    let is_table = !line.starts_with(b"#") && !line.contains(&b' ');
    (first != second && (names.next().is_none() || is_table)).then_some(first)
}
