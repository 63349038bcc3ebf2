//! Words and numbers for people to read.

use std::fmt::Display;

use lifeplane::{BigRect, Warning};
use serde_json::{Value, json};

use crate::printable::printable;
use crate::standard;

/// Writes one line to standard error. Whatever names and paths are in it stay text.
pub fn tell(message: impl Display) {
    standard::write_error(&(printable(&message.to_string()) + "\n"));
}

pub fn warn(warnings: &[Warning]) {
    for warning in warnings {
        let flag = if *warning == Warning::MostlyAlive { " with --invert" } else { "" };
        tell(format_args!("warning: {warning}{flag}"));
    }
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

/// A whole number in a few columns: as it is, or if it is long, like `1.66e17`.
pub fn brief(number: impl Display) -> String {
    let digits = number.to_string();
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    match digits.len() {
        ..=12 => format!("{sign}{}", grouped(digits)),
        length => format!("{sign}{}.{}e{}", &digits[..1], &digits[1..3], length - 1),
    }
}

/// A count and its noun, in the plural if need be.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A rectangle's size and corner.
pub fn bounds(bounds: &BigRect) -> String {
    let (width, height) = (grouped(&bounds.width), grouped(&bounds.height));
    format!("{width} x {height} at ({}, {})", bounds.x, bounds.y)
}

pub fn bounds_as_json(bounds: Option<&BigRect>) -> Value {
    bounds.map_or(Value::Null, |bounds| {
        json!({
            "x": bounds.x.to_string(), "y": bounds.y.to_string(),
            "width": bounds.width.to_string(), "height": bounds.height.to_string(),
        })
    })
}

/// A number as a float, which past about 10^308 is infinite.
pub fn approximate(number: impl Display) -> f64 {
    number.to_string().parse().unwrap_or(f64::INFINITY)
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
