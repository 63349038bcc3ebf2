//! Carrying an answer from a narrowed [`Frame`] to the true places of the pattern's parts.
//!
//! A proof in the frame shows what each part does if it is left alone. That is what it does in
//! its true place too, unless it ever comes near another part. From the generation at which the
//! closed form holds, all cells lie in [`Band`]s that move steadily, so geometry decides that.

use crate::analysis::answers::frame::Frame;
use crate::analysis::answers::identity::{Identity, Settled};
use crate::analysis::answers::law::Extremes;
use crate::analysis::answers::linear::Stream;
use crate::flight::{Band, REACH, lane};
use crate::geometry::{Cell, Vector, Zone};
use crate::pattern::Pattern;
use crate::platform::Effort;

/// Whether what was proved in the frame holds of the pattern itself.
pub(crate) fn holds(identity: &Identity, frame: &Frame, effort: &mut Effort<'_>) -> bool {
    let bands = match (frame, identity) {
        (Frame::Own | Frame::Corner(_), _) => return true,
        (_, Identity::Settles(ash)) => bands_of_ash(ash),
        // A cycle has no extremes: its parts all move alike, and keep their distances.
        _ => identity.law().map_or(Vec::new(), |law| bands_of_growth(&law.extremes)),
    };
    let placed: Option<Vec<_>> = bands.into_iter().map(|band| placed(band, frame)).collect();
    let Some(placed) = placed else { return false };
    let mut moving = placed.iter().filter(|(_, band)| band.0.iter().any(|end| end.1 != (0, 0)));
    moving.all(|(part, band)| {
        let mut others = placed.iter().filter(|(other, _)| other != part);
        effort.spend(placed.len()).is_some()
            && others.all(|&(_, other)| band.times_near(other, REACH).is_none())
    })
}

/// How far a band is from its true place, and the band there, if it lies within one part.
fn placed(Band(ends): Band, frame: &Frame) -> Option<(Vector, Band)> {
    let whole = ends[0].0.union(ends[1].0);
    let shift = Some(frame.narrowing(whole.min)).filter(|&it| it == frame.narrowing(whole.max))?;
    Some((shift, Band(ends.map(|(zone, travel)| (zone.moved(shift), travel)))))
}

/// In one common period, an object goes no further from its cells than light does.
fn bands_of_ash(ash: &Settled) -> Vec<Band> {
    let period = i128::from(ash.law.period());
    let bands = ash.objects.iter().filter_map(|object| {
        let ((dx, dy), laps) = (object.displacement, period / i128::from(object.period));
        let zone = Zone::around(&object.cells)?.inflated(period);
        Some(Band::rigid(zone, (laps * i128::from(dx), laps * i128::from(dy))))
    });
    bands.collect()
}

fn bands_of_growth(Extremes { cores, strands }: &Extremes) -> Vec<Band> {
    let end = |core: usize| (cores[core].0, (cores[core].1.0.into(), cores[core].1.1.into()));
    let pairs = (0..cores.len()).map(|core| [core; 2]).chain(strands.iter().copied());
    pairs.map(|pair| Band(pair.map(end))).collect()
}

/// Moves the cells of an answer from a narrowed frame to their true places.
pub(crate) fn restore(identity: &mut Identity, frame: &Frame) {
    match (frame, identity) {
        (Frame::Corner(_), Identity::Settles(ash)) => ash.corner = frame.shift((0, 0)),
        (Frame::Own | Frame::Corner(_), _) => {}
        (_, Identity::Settles(ash)) => {
            ash.framed_objects = Some(ash.objects.clone());
            ash.objects.iter_mut().for_each(|object| _ = restore_cells(&mut object.cells, frame));
        }
        (_, Identity::Gun(it)) => restore_streams(&mut it.streams, frame),
        (_, Identity::Puffer(it) | Identity::Rake(it)) => restore_streams(&mut it.streams, frame),
        _ => {}
    }
}

fn restore_streams(streams: &mut [Stream], frame: &Frame) {
    for stream in streams {
        stream.lane += lane(restore_cells(&mut stream.ship, frame), stream.displacement);
    }
}

/// Returns how far the cells have moved. If any passes the range of `i64`, none is left.
fn restore_cells(cells: &mut Pattern, frame: &Frame) -> Vector {
    let (dx, dy) = Zone::around(&*cells).map_or((0, 0), |zone| frame.narrowing(zone.min));
    let moved = |cell: Cell| Cell::narrowed(i128::from(cell.x) + dx, i128::from(cell.y) + dy);
    *cells = cells.iter().map(moved).collect::<Option<_>>().unwrap_or_default();
    (dx, dy)
}
