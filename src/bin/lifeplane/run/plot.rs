//! The chart of `--plot`.

use anyhow::Result;
use lifeplane::BigUint;
use plotters::prelude::*;

use crate::printable::printable;
use crate::target::Target;
use crate::text::{approximate, brief, grouped};

/// Between this many buckets and twice as many are kept: about one for each pixel.
const BUCKETS: usize = 1024;

const INK: RGBColor = RGBColor(0x24, 0x6B, 0xA8);

/// A generation and its population.
type Point = (BigUint, BigUint);

/// The lowest and the highest point of some consecutive samples.
#[derive(Clone)]
struct Bucket {
    low: Point,
    high: Point,
}

impl Bucket {
    fn include(&mut self, point: &Point) {
        if point.1 < self.low.1 {
            self.low = point.clone();
        } else if point.1 > self.high.1 {
            self.high = point.clone();
        }
    }
}

/// A series thinned to a bounded size, with every peak and trough still in it.
#[derive(Default)]
pub struct Plot {
    buckets: Vec<Bucket>,
    /// Each bucket holds 2^`halvings` samples.
    halvings: u32,
    samples: u64,
    first: Option<Point>,
    last: Option<Point>,
}

impl Plot {
    pub fn add(&mut self, generation: BigUint, population: BigUint) {
        let point = (generation, population);
        if (self.samples >> self.halvings) as usize == 2 * BUCKETS {
            let merged = self.buckets.as_chunks().0.iter().map(|[first, second]| {
                let mut both = first.clone();
                [&second.low, &second.high].into_iter().for_each(|point| both.include(point));
                both
            });
            (self.buckets, self.halvings) = (merged.collect(), self.halvings + 1);
        }
        match self.buckets.get_mut((self.samples >> self.halvings) as usize) {
            Some(bucket) => bucket.include(&point),
            None => self.buckets.push(Bucket { low: point.clone(), high: point.clone() }),
        }
        self.samples += 1;
        self.first.get_or_insert_with(|| point.clone());
        self.last = Some(point);
    }

    fn points(&self) -> Vec<&Point> {
        let extremes = self.buckets.iter().flat_map(|bucket| [&bucket.low, &bucket.high]);
        let mut points: Vec<&Point> = extremes.chain(&self.first).chain(&self.last).collect();
        points.sort();
        points.dedup();
        points
    }

    pub fn save(&self, target: &Target, name: Option<&str>) -> Result<()> {
        let svg = self.to_svg(name)?;
        target.write(|file| Ok(file.write_all(svg.as_bytes())?))
    }

    fn to_svg(&self, name: Option<&str>) -> Result<String> {
        let points = self.points();
        let x = Axis::new("Generation", points.iter().map(|point| &point.0), true);
        let y = Axis::new("Population", points.iter().map(|point| &point.1), false);
        let title = name
            .map_or("Population".into(), |name| format!("Population of {:.70}", printable(name)));

        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (880, 440)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 24))
            .margin(14)
            .margin_right(40)
            .x_label_area_size(46)
            .y_label_area_size(86)
            .build_cartesian_2d(0.0..x.span, 0.0..y.span * 1.05)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .x_labels(x.label_count(8))
            .y_labels(y.label_count(8))
            .x_label_formatter(&Axis::label)
            .y_label_formatter(&Axis::label)
            .label_style(("sans-serif", 15))
            .axis_desc_style(("sans-serif", 17))
            .x_desc(&x.title)
            .y_desc(&y.title)
            .draw()?;
        chart.draw_series(LineSeries::new(
            points.iter().map(|point| (x.place(&point.0), y.place(&point.1))),
            INK,
        ))?;
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }
}

/// An axis from 0, in a unit that keeps its labels short and its values within a float.
struct Axis {
    title: String,
    origin: BigUint,
    unit: BigUint,
    span: f64,
}

impl Axis {
    fn new<'a>(
        name: &str,
        values: impl Iterator<Item = &'a BigUint> + Clone,
        from_least: bool,
    ) -> Self {
        let origin = values.clone().min().filter(|_| from_least).cloned().unwrap_or_default();
        let span = values.max().cloned().unwrap_or_default() - &origin;
        let digits = span.to_string().len() as u32;
        let exponent = if digits > 8 { (digits - 2) / 3 * 3 } else { 0 };
        let mut title = name.to_owned();
        if origin != BigUint::ZERO {
            title = format!("{name}s after {}", brief(&origin));
        }
        if exponent > 0 {
            title += &format!(" (× 10^{exponent})");
        }
        let mut axis = Self { title, unit: BigUint::from(10u8).pow(exponent), span: 0.0, origin };
        axis.span = axis.place(&(&axis.origin + span)).max(1.0);
        axis
    }

    fn place(&self, value: &BigUint) -> f64 {
        approximate((value - &self.origin) * 1000u32 / &self.unit) / 1000.0
    }

    /// No more labels than there are whole numbers.
    fn label_count(&self, most: usize) -> usize {
        most.min(self.span as usize + 1)
    }

    fn label(value: &f64) -> String {
        grouped(value.round() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_is_bounded_and_keeps_the_peaks() {
        let mut plot = Plot::default();
        for generation in 0..100_000u32 {
            let population = match generation {
                31_337 => 9_000u32,
                77_777 => 1,
                _ => 500 + generation % 7,
            };
            plot.add(generation.into(), population.into());
        }
        let points = plot.points();
        assert!(points.len() <= 4 * BUCKETS + 2);
        for (generation, population) in [(31_337u32, 9_000u32), (77_777, 1), (99_999, 504)] {
            assert!(points.contains(&&(generation.into(), population.into())));
        }
    }

    #[test]
    fn a_name_stays_text_and_any_size_can_be_drawn() {
        let mut plot = Plot::default();
        plot.add(BigUint::ZERO, BigUint::ZERO);
        plot.add(BigUint::from(10u8).pow(1000), BigUint::from(10u8).pow(999));
        let svg = plot.to_svg(Some("<script>&\u{1b}")).unwrap();
        assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains('\u{1b}'));
        assert!(svg.contains("Generation (× 10^999)"), "{svg}");
    }
}
