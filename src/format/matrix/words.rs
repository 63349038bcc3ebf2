//! The words of a matrix or a list: cells and whole numbers, however they are spelt.

/// No number that a program prints is longer.
pub(super) const LONGEST_WORD: usize = 64;

/// What an error says was expected.
pub(super) const COORDINATE: &str = "a coordinate: a whole number within 64 bits";

pub(super) fn is_opener(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b'(')
}

pub(super) fn is_closer(byte: u8) -> bool {
    matches!(byte, b']' | b'}' | b')')
}

pub(super) fn closer_of(opener: u8) -> u8 {
    match opener {
        b'[' => b']',
        b'{' => b'}',
        _ => b')',
    }
}

pub(super) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b';')
}

pub(super) fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace()
        || is_separator(byte)
        || is_quote(byte)
        || is_opener(byte)
        || is_closer(byte)
}

/// The word that `text` starts with. One that is too long to mean anything is cut.
pub(super) fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take(LONGEST_WORD).take_while(|&&byte| !ends_word(byte)).count()]
}

pub(in crate::format) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| ends_word(byte)).filter(|word| !word.is_empty())
}

/// The value of `-12` or `5_000_000`.
pub(in crate::format) fn integer(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (first, rest) = text.split_once('_')?;
        let is_grouped = first.ends_with(|c: char| c.is_ascii_digit())
            && rest.split('_').all(|group| group.len() == 3);
        text.replace('_', "").parse().ok().filter(|_| is_grouped)
    })
}

/// The value of an [`integer`], of `12.` or of `1.2e+01`. It is exact: a float that is only near is
/// not taken.
pub(super) fn whole_number(word: &[u8]) -> Option<i64> {
    let text = str::from_utf8(word).ok().filter(|text| text.len() < LONGEST_WORD)?;
    if let Some(number) = integer(text) {
        return Some(number);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = i32::from(exponent.parse::<i16>().ok()?);
    if !whole.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "+" | "-") {
        return Some(0);
    }
    let power = exponent + whole.len() as i32 - significant.len() as i32;
    significant.parse::<i64>().ok()?.checked_mul(10i64.checked_pow(power.try_into().ok()?)?)
}

/// The 0 or 1 that a number or a boolean stands for.
pub(super) fn cell(word: &[u8]) -> Option<u8> {
    match word {
        // Cells that run together are not one number.
        [b'0', b'0'..=b'9' | b'_', ..] => None,
        _ if word.eq_ignore_ascii_case(b"false") => Some(0),
        _ if word.eq_ignore_ascii_case(b"true") => Some(1),
        _ => whole_number(word)?.try_into().ok().filter(|&value| value <= 1),
    }
}

/// How a dead cell and a live one are spelt, going by one of them.
pub(super) fn spellings(word: &[u8]) -> [Vec<u8>; 2] {
    let booleans = [["false", "true"], ["False", "True"], ["FALSE", "TRUE"]];
    let booleans = booleans.map(|pair| pair.map(Vec::from));
    let numbers = [b"0", b"1"].map(|digit| [digit, word.get(1..).unwrap_or_default()].concat());
    let fits = |pair: &[Vec<u8>; 2]| {
        pair.iter().any(|own| own == word) && (cell(&pair[0]), cell(&pair[1])) == (Some(0), Some(1))
    };
    booleans.into_iter().chain([numbers]).find(fits).unwrap_or(["0".into(), "1".into()])
}

/// Whether a word is cells that run together, such as `0110`.
pub(in crate::format) fn is_run_of_cells(word: &[u8]) -> bool {
    word.len() > 1 && word.iter().all(|byte| byte | 1 == b'1')
}

/// Whether a word is the kind of thing that a matrix holds, be it a valid cell or not.
pub(super) fn is_value(word: &[u8]) -> bool {
    let is_number = str::from_utf8(word).is_ok_and(|text| text.parse::<f64>().is_ok());
    is_number || whole_number(word).is_some() || cell(word).is_some()
}

/// Whether a line is certainly a row of a matrix.
pub(in crate::format) fn is_row(line: &[u8]) -> bool {
    let mut words = words(line).peekable();
    words.peek().is_some() && words.all(|word| cell(word).is_some() || is_run_of_cells(word))
}

/// Whether a line may be a row of a matrix with something wrong in it, and so is no mere comment.
pub(in crate::format) fn resembles_row(line: &[u8]) -> bool {
    let fields = line.split(|&byte| is_separator(byte) || byte == b'\t');
    let is_one_cell =
        |field| matches!(words(field).collect::<Vec<_>>()[..], [word] if cell(word).is_some());
    let is_word = |text: &[u8]| !text.iter().any(u8::is_ascii_whitespace);
    let is_table_row =
        fields.clone().next().is_some_and(is_word) && fields.clone().any(is_one_cell);
    let digits = line.iter().filter(|&byte| byte | 1 == b'1').count();
    let is_damaged_run = is_word(line) && digits > 0 && 3 * digits >= 2 * line.len();
    let values = words(line).filter(|word| is_value(word) || word == b"...").count();
    let is_mostly_values = !line.starts_with(b"#") && 2 * values > words(line).count();
    let has_only_letters = || words(line).all(|word| word.len() == 1 || is_value(word));
    let has_cells = !line.starts_with(b"#") && words(line).any(|word| cell(word).is_some());
    is_table_row || is_damaged_run || is_mostly_values || (has_cells && has_only_letters())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_whole_number_is_one() {
        let value = |text: &str| whole_number(text.as_bytes());
        assert_eq!(
            ["-12", "12.", "1.20e+01", "-0.0", "100e-2", "-1_000_002"].map(value),
            [-12, 12, 12, 0, 1, -1_000_002].map(Some)
        );
        assert_eq!(
            ["0.5", "1.00000000000000000001", "1e19", ".", "e", "1.-0", "-", "3_4", "_100", "1_"]
                .map(value),
            [None; 10]
        );
    }
}
