//! Images of two colours, in which a pixel is a cell: PNG, and Netpbm's PBM, PGM and PPM.

#[cfg(feature = "render")]
mod pixels;

#[cfg(feature = "render")]
pub(super) use self::pixels::read;
use super::matrix::words;
use super::source::{first_line, lines};

const PNG_MAGIC: &[u8] = b"\x89PNG";

/// The digit in the magic number of a Netpbm file. `P2` could also be a title, so a size must follow
/// that does not start a matrix.
pub(super) fn netpbm_number(text: &[u8]) -> Option<u8> {
    let [b'P', digit @ b'1'..=b'6', blank, rest @ ..] = text else { return None };
    let rows = lines(rest.trim_ascii_start()).map(first_line).filter(|row| row[0] != b'#');
    let rows = Vec::from_iter(rows.take(3).map(<[u8]>::trim_ascii_end));
    let is_side = |word: &&[u8]| word[0] != b'0' && word.iter().all(u8::is_ascii_digit);
    let has_size =
        rows.iter().flat_map(|row| words::words(row)).take(2).filter(is_side).count() == 2;
    let is_title = rows.iter().all(|row| words::is_row(row) && row.len() == rows[0].len());
    (blank.is_ascii_whitespace() && has_size && !is_title).then_some(digit - b'0')
}

/// Whether a file that starts so is an image, other than one that is written as text.
pub(super) fn is_binary(start: &[u8]) -> bool {
    start.starts_with(PNG_MAGIC) || matches!(netpbm_number(start), Some(4..))
}

#[cfg(not(feature = "render"))]
pub(super) fn read(
    _: &mut super::reader::Reader<'_>,
    _: &[u8],
    _: bool,
) -> crate::error::Result<super::array::Array> {
    let fault = "images are read only with the crate's feature \"render\"";
    Err(super::source::Place::of_byte(0).error(b"", fault))
}
