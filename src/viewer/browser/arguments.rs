//! The JSON object that comes with a request. Its exact numbers are strings, as a user may type them.

use num_bigint::{BigInt, BigUint};
use serde_json::Value;
use touche::StatusCode;

use super::reply::Refusal;
use crate::geometry::{BigRect, Cell, Symmetry};
use crate::render::{Style, Theme};
use crate::text::count;

/// No count or coordinate within the limits is longer, commas and all.
const LONGEST_NUMBER: usize = 2_000;

type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub(super) &'a Value);

impl<'a> Arguments<'a> {
    /// The object under a key, if there is one.
    pub(super) fn part(self, key: &str) -> Option<Self> {
        self.0.get(key).filter(|it| it.is_object()).map(Self)
    }

    fn get<T>(self, key: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
        let fault =
            || Refusal::new(StatusCode::BAD_REQUEST, format!("{key} is missing or invalid"));
        self.0.get(key).and_then(read).ok_or_else(fault)
    }

    pub(super) fn text(self, key: &str) -> Result<&'a str> {
        self.get(key, Value::as_str)
    }

    pub(super) fn flag(self, key: &str) -> bool {
        self.0[key] == true
    }

    /// A plain JSON number.
    pub(super) fn up_to(self, key: &str, most: u32) -> Result<u32> {
        self.get(key, |it| u32::try_from(it.as_u64()?).ok().filter(|&number| number <= most))
    }

    fn digits(self, key: &str) -> Result<&'a str> {
        self.get(key, |it| it.as_str().filter(|text| text.len() <= LONGEST_NUMBER))
    }

    pub(super) fn count(self, key: &str) -> Result<BigUint> {
        Ok(count::parse(self.digits(key)?)?)
    }

    pub(super) fn positive(self, key: &str) -> Result<BigUint> {
        Ok(count::parse_positive(self.digits(key)?)?)
    }

    pub(super) fn signed(self, key: &str) -> Result<BigInt> {
        Ok(count::parse_signed(self.digits(key)?)?)
    }

    pub(super) fn place(self) -> Result<(BigInt, BigInt)> {
        Ok((self.signed("x")?, self.signed("y")?))
    }

    pub(super) fn cell(self) -> Result<Cell> {
        let (x, y) = self.place()?;
        let cell = i64::try_from(x).ok().zip(i64::try_from(y).ok()).map(Cell::from);
        Ok(cell.ok_or("cells can be drawn only within 64-bit coordinates; paste them instead")?)
    }

    pub(super) fn rect(self) -> Result<BigRect> {
        let (x, y) = self.place()?;
        Ok(BigRect::new(x, y, self.positive("width")?, self.positive("height")?))
    }

    pub(super) fn required(self, key: &str) -> Result<Self> {
        self.get(key, |_| self.part(key))
    }

    pub(super) fn symmetry(self) -> Result<Symmetry> {
        self.get("symmetry", |name| match name.as_str()? {
            "none" => Some(Symmetry::Identity),
            "right" => Some(Symmetry::Rotate90),
            "left" => Some(Symmetry::Rotate270),
            "across" => Some(Symmetry::FlipHorizontal),
            "down" => Some(Symmetry::FlipVertical),
            _ => None,
        })
    }

    pub(super) fn style(self) -> Style {
        style(self.0["theme"].as_str().unwrap_or_default())
    }
}

pub(super) fn style(theme: &str) -> Style {
    let mut style = Style::default();
    style.theme = if theme == "light" { Theme::Light } else { Theme::Dark };
    style
}
