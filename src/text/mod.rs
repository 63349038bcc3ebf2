//! Numbers for people to read, and someone else's text made safe to show.

#[cfg(feature = "viewer")]
pub mod count;

use std::fmt::Display;

use serde_json::{Value, json};

use crate::geometry::BigRect;

/// Whether a character would act on a terminal or on the text round it, instead of showing.
pub(crate) fn is_unprintable(character: char) -> bool {
    let sets_direction = matches!(
        character,
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{206F}'
    );
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    let is_barred_from_xml = matches!(character, '\u{FFFE}' | '\u{FFFF}');
    character.is_control() || sets_direction || breaks_line || is_barred_from_xml
}

/// The text with those characters spelt out, like `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for at in (first_digit + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A count and its noun, in the plural if need be.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

#[cfg(feature = "render")]
pub(crate) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Such as `10¹⁸`.
#[cfg(feature = "render")]
pub(crate) fn power_of_ten(exponent: usize) -> String {
    let raised = |digit: u8| SUPERSCRIPTS[usize::from(digit - b'0')];
    "10".chars().chain(exponent.to_string().bytes().map(raised)).collect()
}

/// A whole number in a few columns: as it is, or if it is long, like `1.66e17`.
pub fn brief(number: impl Display) -> String {
    let digits = number.to_string();
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    match digits.len() {
        ..=12 => format!("{sign}{}", grouped(digits)),
        length => format!("{sign}{}.{}e{}", &digits[..1], &digits[1..3], length - 1),
    }
}

/// A number as a float, which past about 10^308 is infinite.
#[cfg(feature = "render")]
pub fn approximate(number: impl Display) -> f64 {
    number.to_string().parse().unwrap_or(f64::INFINITY)
}

/// A rectangle's size and corner.
#[cfg(feature = "viewer")]
pub fn bounds(bounds: &BigRect) -> String {
    let (width, height) = (grouped(&bounds.width), grouped(&bounds.height));
    format!("{width} x {height} at ({}, {})", bounds.x, bounds.y)
}

/// A rectangle as decimal strings, or `null`.
pub fn bounds_as_json(bounds: Option<&BigRect>) -> Value {
    let Some(bounds) = bounds else { return Value::Null };
    json!({
        "x": bounds.x.to_string(), "y": bounds.y.to_string(),
        "width": bounds.width.to_string(), "height": bounds.height.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!(
            [0, 999, 1000, -100, -123_456, 1_234_567].map(grouped),
            ["0", "999", "1,000", "-100", "-123,456", "1,234,567"]
        );
        assert_eq!(brief(-166_666_666_666_666_713i64), "-1.66e17");
    }
}
