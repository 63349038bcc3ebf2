use super::*;
use crate::geometry::{BigRect, Symmetry};
use crate::layers::Layer;
use crate::universe::Options;

const GLIDER: &str = "bo$2bo$3o!";

fn session(rle: &str) -> Session {
    Session::new(
        Universe::read_with(rle.as_bytes(), Options::new().history(rle.contains('H'))).unwrap(),
    )
}

fn dot(x: i64, y: i64) -> Brush {
    Brush { corner: Cell::new(x, y), size: (1, 1) }
}

fn go(generation: u32) -> Request {
    Request::GoTo(generation.into())
}

fn change(change: Change) -> Request {
    Request::Change(change.into())
}

impl Session {
    /// Carries out requests, each to its end, and returns the generation and the population.
    fn run<const N: usize>(&mut self, requests: [Request; N]) -> (u64, u64) {
        for request in requests {
            self.handle(request).unwrap();
            self.work(Instant::now() + Duration::from_secs(600)).unwrap();
        }
        (self.universe.generation().try_into().unwrap(), self.universe.small_population())
    }
}

#[test]
fn a_stroke_is_undone_and_redone_as_one_however_long_it_has_played() {
    let mut it = session(GLIDER);
    assert_eq!(
        it.run([Request::Toggle(dot(0, 50)), Request::Sweep(dot(0, 50), Cell::new(2, 50))]),
        (0, 8)
    );
    (0..300).for_each(|_| _ = it.run([Request::Step(1)]));
    assert_eq!(it.run([Request::Undo]), (0, 5));
    assert!(!it.has_unsaved_edits() && !it.allows(&Request::Undo));
    assert_eq!(it.run([Request::Redo]), (600, 8));
    assert_eq!(it.run([Request::Rewind]), (0, 8));
    assert!(it.has_unsaved_edits());
}

#[test]
fn an_edit_that_changes_nothing_or_fails_is_no_edit() {
    let mut it = session("x = 0, y = 0, rule = B3/S23:T8,8\no!");
    it.run([Request::Erase(dot(3, 3))]);
    let outside = it
        .universe
        .restarted_with([(90, 0)].into_iter().map(Cell::from).collect(), it.universe.budget());
    assert!(it.handle(change(Change::Paste(outside.into()))).is_err());
    assert!(it.handle(Request::Toggle(dot(90, 0))).is_err());
    assert!(!it.has_unsaved_edits() && !it.allows(&Request::Undo));
}

#[test]
fn whatever_discards_edits_can_be_undone() {
    let open = Request::Open(Box::new("o!".parse().unwrap()));
    for request in [Request::Back, Request::Reset, go(2), open] {
        let mut it = session(GLIDER);
        it.run([go(4), Request::Toggle(dot(50, 50)), request.clone()]);
        assert!(!it.has_unsaved_edits() && it.set_aside() == 1, "{request:?}");
        assert_eq!(it.run([Request::Undo]), (4, 6), "{request:?}");
        assert!(it.has_unsaved_edits() && it.set_aside() == 0);
        assert_eq!(it.run([Request::Reset]), (0, 5), "{request:?}");
    }
}

#[test]
fn an_earlier_generation_has_the_edits_that_were_made_by_then() {
    let block = |x| {
        change(Change::Paste(Box::new(
            "2o$2o!".parse::<Universe>().unwrap().translated(x, -9).unwrap(),
        )))
    };
    let mut it = session(GLIDER);
    it.run([go(10), block(0), go(20), block(10), go(30)]);
    assert_eq!([25, 15].map(|at| it.run([go(at)])), [(25, 13), (15, 9)]);
    // The second block belongs to a future that was left.
    it.run([go(40), block(20)]);
    assert_eq!([25, 5].map(|at| it.run([go(at)])), [(25, 9), (5, 5)]);
}

#[test]
fn a_generation_that_cannot_be_reached_costs_nothing() {
    let mut it = session("#CXRLE Pos=0,0 Gen=100\nx = 3, y = 1\n3o!");
    it.run([go(150)]);
    assert!(matches!(it.handle(go(5)), Err(Error::PastGeneration { .. })));
    assert_eq!(it.run([]), (150, 3));
}

#[test]
fn doubling_visits_the_powers_of_two() {
    let mut it = session(GLIDER);
    let doubling = Request::Play(Speed { exponent: None, interval: Duration::ZERO });
    assert_eq!([(); 5].map(|()| it.run([doubling.clone()]).0), [1, 2, 4, 8, 16]);
}

#[test]
fn a_selection_is_turned_and_cleared_with_its_layers() {
    let mut it = session("x = 0, y = 0, rule = LifeHistory\nAD3.A$B!");
    let frame = BigRect::new(0, 0, 3u8, 2u8);
    it.run([change(Change::Move(frame, Symmetry::Rotate90, (10.into(), 0.into())))]);
    let marks = it.universe.layer(Layer::Marks).unwrap();
    assert!(it.universe.get((11, 0)) && it.universe.get((5, 0)) && marks.get((11, 1)));
    it.run([change(Change::Clear(BigRect::new(10, 0, 2u8, 3u8)))]);
    let left = [Layer::Envelope, Layer::Marks].map(|layer| it.universe.layer(layer).unwrap());
    assert_eq!(left.map(|cells| cells.small_population()), [1, 0]);
}

#[test]
fn an_old_drawing_is_kept_when_the_steps_since_are_forgotten() {
    let mut it = session("x = 0, y = 0\n!");
    it.run([Request::Toggle(dot(0, 0)), Request::Sweep(dot(0, 0), Cell::new(2, 0))]);
    (0..300).for_each(|_| _ = it.run([Request::Step(0)]));
    assert_eq!(it.run([Request::Toggle(dot(9, 9)), go(10)]), (10, 3));
}

#[test]
fn history_is_no_edit_and_stays_on_through_a_rewind() {
    let mut it = session(GLIDER);
    assert_eq!(
        it.run([go(100), Request::History(true), Request::Step(0), Request::Rewind]),
        (0, 5)
    );
    assert!(it.universe.has_history() && !it.has_unsaved_edits());
    assert!(session("x = 1, y = 1, rule = B03/S23\no!").handle(Request::History(true)).is_err());
}

#[test]
fn walls_are_never_left_unseen() {
    let (mut it, wall) = (session(GLIDER), session("x = 0, y = 0, rule = LifeHistory\n9.F!"));
    it.run([change(Change::Paste(wall.universe.into()))]);
    assert!(it.universe.has_history() && it.universe.simulation().has_walls());
    it.run([Request::History(false)]);
    assert!(!it.universe.simulation().has_layers());
}

#[test]
fn a_new_grid_loses_no_cell() {
    let rule = |text: &str| change(Change::Rule(Box::new(text.parse().unwrap())));
    let mut it = session(GLIDER);
    assert_eq!(it.run([go(400), rule("B3/S23:T9,9"), Request::Step(5)]), (432, 5));
    assert!(matches!(it.handle(rule("B3/S23:T2,2")), Err(Error::OutsideGrid(_))));
}
