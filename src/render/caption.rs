//! The words of a caption, and the strip that they stand in.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::camera::Camera;
use super::marks::{Bar, GLYPH_HEIGHT, GLYPH_WIDTH, Lettering, columns};
use super::palette::{FAINT_INK, INK, STRIP};
use crate::text::{grouped, power_of_ten, printable};
use crate::universe::Universe;

const MARGIN: u32 = 12;
const LINE_GAP: u32 = 6;
const LONGEST_BAR: u32 = 120;

/// The strip and the scale bar, and the words on them. A frame's universe is a bare copy of its
/// `start`, and counts its generations from there.
pub(super) fn caption(
    camera: &Camera,
    universe: &Universe,
    start: Option<&Universe>,
) -> (Vec<Bar>, Vec<Lettering>) {
    let ((width, height), top, zoom) = (camera.size(), camera.view_size().1, camera.text_zoom());
    let (left, first) = (MARGIN * zoom, top + 9 * zoom);
    let mut bars = vec![Bar { x: 0..width, y: top..height, shade: STRIP }];
    let mut texts = Vec::new();
    let mut right = width - left;
    if let Some((cells, length)) = scale_bar(camera, LONGEST_BAR * zoom, width / 2) {
        let (start, middle) = (right - length, first + GLYPH_HEIGHT / 2 * zoom - zoom);
        let ends = middle - 4 * zoom..middle + 5 * zoom;
        for (x, y) in [
            (start..right, middle..middle + zoom),
            (start..start + zoom, ends.clone()),
            (right - zoom..right, ends),
        ] {
            bars.push(Bar { x, y, shade: INK });
        }
        let unit = if cells == BigUint::from(1u8) { "cell" } else { "cells" };
        let words = format!("{} {unit}", number(&cells, 6));
        right = start - (columns(&words) + 1) * GLYPH_WIDTH * zoom;
        texts.push(Lettering { x: right, y: first, zoom, words, shade: FAINT_INK });
    }
    let name =
        start.unwrap_or(universe).metadata().name.as_deref().filter(|name| !name.trim().is_empty());
    let name = name.map_or_else(|| universe.rule().to_string(), printable);
    let room = (right.saturating_sub(left) / (GLYPH_WIDTH * zoom)).saturating_sub(2);
    texts.push(Lettering { x: left, y: first, zoom, words: shortened(name, room), shade: INK });

    let generation = universe.generation() + start.map_or(BigUint::ZERO, Universe::generation);
    let [generation, population] =
        [generation, universe.population()].map(|count| number(&count, 12));
    let words = format!("generation {generation}, population {population}");
    let y = first + (GLYPH_HEIGHT + LINE_GAP) * zoom;
    texts.push(Lettering { x: left, y, zoom, words, shade: FAINT_INK });
    (bars, texts)
}

/// A round number of cells, and its length in pixels: at most `usual`, or for one cell, `most`.
fn scale_bar(camera: &Camera, usual: u32, most: u32) -> Option<(BigUint, u32)> {
    let fitting = ((BigUint::from(usual) << camera.scale) / camera.magnification).max(1u8.into());
    let power = BigUint::from(10u8).pow(fitting.to_string().len() as u32 - 1);
    let cells = [5u8, 2, 1].into_iter().map(|m| &power * m).find(|cells| *cells <= fitting)?;
    let half_pixels = (&cells * camera.magnification * 2u8) >> camera.scale;
    Some((cells, half_pixels.to_u32()?.div_ceil(2))).filter(|&(_, length)| length <= most)
}

/// In full if it has at most so many digits, and otherwise like `10¹⁸` or `1.67×10¹⁷`.
fn number(count: &BigUint, most_digits: usize) -> String {
    let digits = count.to_string();
    if digits.len() <= most_digits {
        return grouped(digits);
    }
    let rounded = (count + BigUint::from(10u8).pow(digits.len() as u32 - 4) * 5u8).to_string();
    let power = power_of_ten(rounded.len() - 1);
    match digits.trim_end_matches('0') {
        "1" => power,
        digit if digit.len() == 1 => format!("{digit}×{power}"),
        _ => format!("{}.{}×{power}", &rounded[..1], &rounded[1..3]),
    }
}

fn shortened(name: String, room: u32) -> String {
    if columns(&name) <= room {
        return name;
    }
    let mut short: String = name.chars().take(room as usize).collect();
    while columns(&short) + 3 > room && short.pop().is_some() {}
    short + "..."
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_size_are_short() {
        let counts = [0, 5206, 10u64.pow(18), 5 * 10u64.pow(17), 166_666_666_666_666_713];
        assert_eq!(
            counts.map(|count| number(&count.into(), 12)),
            ["0", "5,206", "10¹⁸", "5×10¹⁷", "1.67×10¹⁷"]
        );
        assert_eq!(number(&(10u64.pow(15) - 1).into(), 12), "1.00×10¹⁵");
    }
}
