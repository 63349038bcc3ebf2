//! A chart of the lead on each pattern: a bar from 1 along a logarithmic axis, the greatest first.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::results::Summary;
use crate::text::{counted, printable};

const AHEAD: RGBColor = RGBColor(0x24, 0x6B, 0xA8);
const BEHIND: RGBColor = RGBColor(0xD9, 0x6B, 0x1E);
const GRID: RGBColor = RGBColor(0xE0, 0xE0, 0xE0);
const FAINT: RGBColor = RGBColor(0x55, 0x55, 0x55);

/// The picture's width, the sides of the axis, and the room above and below the bars.
const WIDTH: i32 = 880;
const LEFT: i32 = 360;
const RIGHT: i32 = WIDTH - 40;
const TOP: i32 = 122;
const BOTTOM: i32 = 62;

/// A bar with its name takes so much height. Many bars share the most that all may take, and only
/// some of them have names.
const NAMED_ROW: i32 = 18;
const MOST_HEIGHT: i32 = 42 * NAMED_ROW;
const THINNEST_ROW: i32 = 2;

const LONGEST_NAME: usize = 42;

pub fn svg(title: &str, hardware: &str, summary: &Summary<'_>) -> Result<String> {
    let count = summary.leads.len() as i32;
    let row = (MOST_HEIGHT / count.max(1)).clamp(THINNEST_ROW, NAMED_ROW);
    let (base, axis) = (TOP + count * row + 6, Axis::spanning(summary));
    let mut svg = String::new();
    let size = (WIDTH as u32, (base + BOTTOM) as u32);
    let page = Page(SVGBackend::with_string(&mut svg, size).into_drawing_area());
    page.0.fill(&WHITE)?;

    page.text(title, (16, 26), 24, BLACK, HPos::Left)?;
    page.text(&findings(summary), (16, 54), 17, BLACK, HPos::Left)?;
    page.text(hardware, (16, 77), 15, FAINT, HPos::Left)?;
    for lead in axis.ticks() {
        let x = axis.place(lead);
        page.line(x, TOP - 6, base, if lead == 1.0 { BLACK } else { GRID })?;
        page.text(&format!("{lead}×"), (x, base + 14), 15, BLACK, HPos::Center)?;
    }
    let caption = "Wall time of the fastest rival, divided by that of lifeplane";
    page.text(caption, ((LEFT + RIGHT) / 2, base + 40), 17, BLACK, HPos::Center)?;

    let named_every = (NAMED_ROW - 1) / row + 1;
    for (at, &(case, lead)) in (0..).zip(summary.leads.iter().rev()) {
        let (top, gap) = (TOP + at * row, (row / 4).max(1));
        let ends = [(axis.place(1.0), top), (axis.place(lead), top + row - gap)];
        page.0.draw(&Rectangle::new(ends, if lead < 1.0 { BEHIND } else { AHEAD }.filled()))?;
        let below = count - 1 - at;
        if at == 0 || (below % named_every == 0 && at >= named_every) {
            let y = top + (row - gap) / 2;
            page.text(&shortened(&case.name), (LEFT - 62, y), 14, BLACK, HPos::Right)?;
            page.text(&format!("{lead:.2}"), (LEFT - 10, y), 14, FAINT, HPos::Right)?;
        }
    }
    if let Some(mean) = summary.geometric_mean() {
        page.line(axis.place(mean), TOP - 12, base, FAINT)?;
        page.text("mean", (axis.place(mean), TOP - 20), 14, FAINT, HPos::Center)?;
    }
    page.0.present()?;
    drop(page);
    Ok(svg)
}

fn findings(summary: &Summary<'_>) -> String {
    let patterns = counted(summary.leads.len() as u64, "pattern");
    let mut text = match summary.geometric_mean().zip(summary.leads.first()) {
        Some((mean, (_, least))) => {
            format!("On {patterns}: {mean:.2}× in geometric mean, and {least:.2}× at least.")
        }
        None => "No pattern has a lead.".into(),
    };
    for (cases, words) in
        [(&summary.forfeits, "Lost by not finishing"), (&summary.uncompared, "Not compared")]
    {
        if !cases.is_empty() {
            text += &format!(" {words}: {}.", cases.len());
        }
    }
    text
}

/// A name without as many of its folders as do not fit, or else its end.
fn shortened(mut name: &str) -> String {
    while name.chars().count() > LONGEST_NAME
        && let Some((_, rest)) = name.split_once(std::path::is_separator)
    {
        name = rest;
    }
    let letters = Vec::from_iter(printable(name).chars());
    match letters.len().checked_sub(LONGEST_NAME) {
        Some(excess @ 1..) => ['…'].iter().chain(&letters[excess + 1..]).collect(),
        _ => letters.into_iter().collect(),
    }
}

/// The exponents of two at its ends.
struct Axis(i32, i32);

impl Axis {
    fn spanning(summary: &Summary<'_>) -> Self {
        let exponents = || summary.leads.iter().map(|(_, lead)| lead.log2());
        let (least, most) = (exponents().fold(0.0, f64::min), exponents().fold(1.0, f64::max));
        Self(least.floor() as i32, most.ceil() as i32)
    }

    fn place(&self, lead: f64) -> i32 {
        let share = (lead.log2() - f64::from(self.0)) / f64::from(self.1 - self.0);
        LEFT + (share * f64::from(RIGHT - LEFT)).round() as i32
    }

    /// At most about eight, of which one is 1.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let step = (self.1 - self.0) / 9 + 1;
        (self.0..=self.1).filter(move |it| it % step == 0).map(|it| 2f64.powi(it))
    }
}

struct Page<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl Page<'_> {
    fn text(&self, text: &str, at: (i32, i32), size: u32, ink: RGBColor, side: HPos) -> Result<()> {
        let style = ("sans-serif", size).into_font().color(&ink).pos(Pos::new(side, VPos::Center));
        Ok(self.0.draw_text(&printable(text), &style, at)?)
    }

    fn line(&self, x: i32, top: i32, bottom: i32, ink: RGBColor) -> Result<()> {
        Ok(self.0.draw(&PathElement::new([(x, top), (x, bottom)], ink))?)
    }
}

#[cfg(test)]
mod tests {
    use super::super::results::tests::case;
    use super::*;

    #[test]
    fn every_lead_has_a_bar_and_the_extremes_have_their_names_as_text() {
        for count in [0, 1, 2, 43, 500] {
            let cases = (1..=count).map(|at| case(&format!("<b>&\u{1b}{at}."), &[Ok(3), Ok(at)]));
            let svg = svg("", "", &Summary::of(&Vec::from_iter(cases))).unwrap();
            assert_eq!(svg.matches("<rect").count() as u64, 1 + count);
            let has_name = |at| svg.contains(&format!("&lt;b&gt;&amp;\\u{{1b}}{at}."));
            assert!(count == 0 || (has_name(1) && has_name(count)), "{svg}");
        }
    }
}
