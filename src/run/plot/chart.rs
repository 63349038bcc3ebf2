//! Drawing the chart of a plot.

use plotters::prelude::*;

use super::LogAxes;
use super::axis::Ruler;
use super::points::Point;
use crate::text::printable;

const INK: RGBColor = RGBColor(0x24, 0x6B, 0xA8);

pub(super) fn to_svg(
    points: &[Point],
    log: Option<LogAxes>,
    name: Option<&str>,
) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
    let (generations, populations): (Vec<_>, Vec<_>) = points.iter().cloned().unzip();
    let x = match log {
        Some(LogAxes::X | LogAxes::Both) => Ruler::logarithmic("Generation", &generations),
        _ => Ruler::linear("Generation", &generations, true),
    };
    let y = match log {
        Some(LogAxes::Y | LogAxes::Both) => Ruler::logarithmic("Population", &populations),
        _ => Ruler::linear("Population", &populations, false),
    }
    .with_headroom();
    let title =
        name.map_or("Population".into(), |name| format!("Population of {:.70}", printable(name)));

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (880, 440)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 24))
        .margin(14)
        .margin_right(40)
        .x_label_area_size(46)
        .y_label_area_size(86)
        .build_cartesian_2d(&x, &y)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .x_labels(x.label_count(8))
        .y_labels(y.label_count(8))
        .x_label_formatter(&|&at| x.label(at))
        .y_label_formatter(&|&at| y.label(at))
        .label_style(("sans-serif", 15))
        .axis_desc_style(("sans-serif", 17))
        .x_desc(&x.title)
        .y_desc(&y.title)
        .draw()?;
    let places = points.iter().map(|point| (x.place(&point.0), y.place(&point.1)));
    chart.draw_series(LineSeries::new(places, INK))?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    #[test]
    fn a_name_stays_text_and_any_size_can_be_drawn() {
        let ten = BigUint::from(10u8);
        let points = [(BigUint::ZERO, BigUint::ZERO), (ten.pow(1000), ten.pow(999))];
        let svg = to_svg(&points, None, Some("<script>&\u{1b}")).unwrap();
        assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains('\u{1b}'));
        assert!(svg.contains("Generation (× 10^999)"), "{svg}");
        for points in [&points[..1], &points[1..], &points] {
            assert!(!to_svg(points, Some(LogAxes::Both), None).unwrap().contains("NaN"));
        }
    }
}
