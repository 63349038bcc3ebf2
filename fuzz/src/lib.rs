//! What must hold for any bytes at all.

use lifeplane::{Control, Format, Matrix, Options, Universe};

/// Larger patterns are not listed, which keeps each run short.
const LONGEST_SIDE: u32 = 300;

fn options() -> Options {
    Options::new().memory(1 << 20).threads(1)
}

/// The bytes are refused in harmless words, or give a pattern that survives being written.
pub fn check(bytes: &[u8]) {
    let universe = match Universe::read_with(bytes, options()) {
        Ok(universe) => universe,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error}"),
    };
    let saved = written(&universe, Format::Macrocell);
    assert_eq!(read(&saved).digest().unwrap(), universe.digest().unwrap());
    let cut = bytes.iter().fold(0, |hash, &byte| (hash * 31 + usize::from(byte)) % saved.len());
    assert!(Universe::read(&saved[..cut]).is_err(), "a cut at {cut} went unnoticed");

    let is_small = universe.bounds().is_none_or(|b| b.width.max(b.height) <= LONGEST_SIDE.into());
    if is_small && !universe.rule().is_bounded() {
        let npy = written(&universe, Format::Npy);
        assert_eq!(written(&read(&written(&universe, Format::Csv)), Format::Npy), npy);
        assert_eq!(written(&read(&npy), Format::Npy), npy);
        check_dialect(bytes, &universe);
    }
}

/// An array that is written back in its own dialect has the same cells.
fn check_dialect(bytes: &[u8], universe: &Universe) {
    let Ok(matrix) = Matrix::read(bytes, options(), &Control::new()) else { return };
    let mut answer = [0; 1 << 16];
    let mut room = &mut answer[..];
    if matrix.write(&mut room, &Control::new()).is_ok() {
        let length = (1 << 16) - room.len();
        assert_eq!(read(&answer[..length]).digest().unwrap(), universe.digest().unwrap());
        // It may run out of memory, but not panic.
        let _ = matrix.after(&1u8.into(), &mut Control::new());
    }
}

fn read(bytes: &[u8]) -> Universe {
    Universe::read(bytes).unwrap_or_else(|error| panic!("{}: {error}", bytes.escape_ascii()))
}

fn written(universe: &Universe, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    universe.write(&mut bytes, format).unwrap();
    bytes
}
