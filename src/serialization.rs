//! The `serde` feature. Saved data depends on these forms, so they must not change.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::engine::Engine;
use crate::geometry::{BigRect, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::{Options, Universe};

/// A value as the string that it displays as.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

macro_rules! deserialize_by_parsing {
    ($($name:ty),*) => {$(
        /// From a string, as [`parse`](str::parse) reads it.
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Text::deserialize(deserializer).map(|Text(value)| value)
            }
        }
    )*};
}
deserialize_by_parsing!(Engine, Rule);

/// The line before the macrocell text of a universe that records history.
const HISTORY: &str = "#history\n";

/// From a string, as [`parse`](str::parse) reads it.
impl<'de> Deserialize<'de> for Universe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let rest = text.strip_prefix(HISTORY);
        let options = Options::new().history(rest.is_some());
        Self::read_with(rest.unwrap_or(&text).as_bytes(), options).map_err(de::Error::custom)
    }
}

/// As its name, such as `"hashlife"`.
impl Serialize for Engine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Text(self).serialize(serializer)
    }
}

/// As its canonical form, such as `"B3/S23"`.
impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Text(self).serialize(serializer)
    }
}

/// As macrocell text, which holds the cells, layers, rule, generation and metadata, but no options.
impl Serialize for Universe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = Vec::from(if self.has_history() { HISTORY } else { "" });
        self.write_whole(&mut text).map_err(ser::Error::custom)?;
        serializer.serialize_str(str::from_utf8(&text).map_err(ser::Error::custom)?)
    }
}

/// As a sequence of `(x, y)` pairs, in reading order.
impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.in_reading_order().iter().map(|cell| (cell.x, cell.y)))
    }
}

/// From a sequence of `(x, y)` pairs, in any order.
impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<(i64, i64)>::deserialize(deserializer).map(Self::from_iter)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rect")]
struct Fields<Position, Length> {
    x: Position,
    y: Position,
    width: Length,
    height: Length,
}

/// As the numbers `x`, `y`, `width` and `height`. The last two are `u128`.
impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Fields { x: self.x(), y: self.y(), width: self.width(), height: self.height() }
            .serialize(serializer)
    }
}

/// A rectangle that reaches past `i64::MAX` is refused.
impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Fields::<i64, u128> { x, y, width, height } = Fields::deserialize(deserializer)?;
        let rect = BigRect::new(x, y, width, height).to_rect();
        rect.ok_or_else(|| de::Error::custom("the rectangle reaches past 64-bit coordinates"))
    }
}

/// As `x`, `y`, `width` and `height` in decimal strings, since few formats hold such numbers.
impl Serialize for BigRect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { x, y, width, height } = self;
        Fields { x: Text(x), y: Text(y), width: Text(width), height: Text(height) }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BigRect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Fields { x: Text(x), y: Text(y), width: Text(width), height: Text(height) } =
            Fields::deserialize(deserializer)?;
        Ok(Self { x, y, width, height })
    }
}
