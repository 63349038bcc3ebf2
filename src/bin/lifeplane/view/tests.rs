//! The viewer, driven by keys and the mouse and read off a test screen.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use lifeplane::Universe;
use lifeplane::viewer::internal::{Front, Session};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::MouseButton::{self, Left, Middle, Right};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Size};
use ratatui::style::Color;

use super::screen;
use super::simulator::{Order, Scene, Simulator};
use super::state::Viewer;

struct Rig {
    viewer: Viewer,
    simulator: Simulator,
    scenes: Receiver<Scene>,
    terminal: Terminal<TestBackend>,
}

impl Rig {
    fn new(rle: &str) -> Self {
        let universe: Universe = rle.parse().unwrap();
        let viewer = Viewer::new(universe.bounds(), screen::board_size(Size::new(72, 20)));
        let (outbox, scenes) = mpsc::channel();
        let simulator = Simulator::new(Session::new(universe), viewer.lens.clone(), outbox);
        Self {
            viewer,
            simulator,
            scenes,
            terminal: Terminal::new(TestBackend::new(72, 20)).unwrap(),
        }
    }

    /// Carries out an order, with one frame after it.
    fn send(&mut self, order: Option<Order>) {
        order.into_iter().for_each(|order| self.simulator.obey(order));
        let outcome = self.simulator.session().work(Instant::now() + Duration::from_secs(600));
        self.show(outcome);
    }

    fn show(&mut self, outcome: Result<(), lifeplane::Error>) {
        self.simulator.show(outcome);
        if let order @ Some(_) = self.viewer.show(self.scenes.recv().unwrap()) {
            self.send(order);
        }
    }

    fn point(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) {
        let request =
            self.viewer.point(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
        self.send(request);
    }

    /// Presses a button at the first place, drags it through the rest, and returns the screen.
    fn drag(&mut self, button: MouseButton, path: &[(u16, u16)]) -> String {
        self.point(MouseEventKind::Down(button), path[0]);
        path[1..].iter().for_each(|&place| self.point(MouseEventKind::Drag(button), place));
        self.point(MouseEventKind::Up(button), path[path.len() - 1]);
        self.type_keys("")
    }

    /// Types the keys, with one frame after each, and returns the screen.
    fn type_keys(&mut self, keys: &str) -> String {
        self.show(Ok(()));
        for key in
            keys.chars().map(|key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) })
        {
            let request = self.viewer.press(KeyEvent::from(key));
            self.send(request);
        }
        self.terminal.draw(|frame| screen::draw(frame, &self.viewer, false)).unwrap();
        let screen = self.terminal.backend().buffer();
        let rows = screen.content.chunks(usize::from(screen.area.width).max(1));
        rows.flat_map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"])).collect()
    }
}

const GLIDER: &str = "bo$2bo$3o!";
const EMPTY: &str = "x = 0, y = 0\n!";

fn symbol_at(screen: &str, (column, row): (u16, u16)) -> char {
    screen.lines().nth(row.into()).unwrap().chars().nth(column.into()).unwrap()
}

#[test]
fn cells_are_half_blocks_and_then_braille() {
    let mut rig = Rig::new("3o$2bo!");
    assert!(rig.type_keys("JJJJ").contains(" ▄▄▄ "));
    assert!(rig.type_keys("J").contains(" ▀▀█ "));
    assert!(rig.type_keys("-").chars().any(|symbol| ('\u{2801}'..='\u{28FF}').contains(&symbol)));
    assert!(rig.terminal.backend().buffer().content().iter().all(|cell| cell.fg == Color::Reset));
}

#[test]
fn steps_speed_up_go_back_and_reset() {
    let mut rig = Rig::new(GLIDER);
    assert!(rig.type_keys("n]]]n").contains("gen 9  pop 5  scale 1:1  tiles  step 2^3  paused"));
    assert!(rig.type_keys("b").contains("gen 1 "));
    assert!(rig.type_keys(" x").contains("gen 17  pop 5  scale 1:1  tiles  step 2^3  playing"));
    assert!(rig.type_keys("r").contains("gen 0 "));
}

#[test]
fn it_goes_to_any_generation_and_fits_what_is_there() {
    let mut rig = Rig::new(GLIDER);
    assert!(rig.type_keys("g4e30\nf").contains("cursor (1.00e30, 1.00e30)"));
    assert!(rig.type_keys("t").contains("only cells within 64-bit"));
    assert!(rig.type_keys("g40\nf").contains("cursor (11, 11)"));
    assert!(rig.type_keys("gsoon\n").contains("expected a whole number"));
}

#[test]
fn it_goes_to_a_place_and_to_the_nearest_cells() {
    let mut rig = Rig::new("o99bo!");
    for (typed, place) in
        [("70,-3", "70, -3"), ("(1,000, 1e30)", "1,000, 1.00e30"), ("60 9", "60, 9")]
    {
        assert!(rig.type_keys(&format!("p{typed}\n")).contains(&format!("cursor ({place})")));
    }
    assert!(rig.type_keys("c").contains("cursor (100, 0)"));
    assert!(rig.type_keys("p7\n").contains("expected x and y"));
    assert!(Rig::new(EMPTY).type_keys("c").contains("no cell is alive"));
}

#[test]
fn an_edit_can_be_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edited.rle");
    let mut rig = Rig::new(GLIDER);
    assert!(rig.type_keys("t").contains("pop 6"));
    assert!(rig.type_keys(&format!("s{}\n", path.display())).contains("saved"));
    assert!(Universe::open(path).unwrap().get((1, 1)));
}

#[test]
fn help_lists_the_keys_and_any_size_of_screen_works() {
    let mut rig = Rig::new(GLIDER);
    assert!(rig.type_keys("?").contains("go to a generation"));
    for (width, height) in [(0, 0), (1, 1), (5, 3), (200, 60)] {
        rig.terminal.backend_mut().resize(width, height);
        rig.viewer
            .resize(screen::board_size(Size::new(width, height)))
            .into_iter()
            .for_each(|order| rig.simulator.obey(order));
        rig.type_keys("xf+++--?");
        rig.drag(Right, &[(0, 0), (0, 0)]);
        rig.drag(Right, &[(0, 0), (u16::MAX, u16::MAX)]);
        rig.type_keys("?");
    }
    assert!(!rig.viewer.has_quit);
    rig.type_keys("q");
    assert!(rig.viewer.has_quit);
}

#[test]
fn a_click_draws_under_the_pointer_and_another_erases() {
    for zoom in ["+", "", "-", "--"] {
        let mut rig = Rig::new(EMPTY);
        rig.type_keys(zoom);
        let screen = rig.drag(Left, &[(11, 5)]);
        assert!(screen.contains("pop 1 ") && symbol_at(&screen, (11, 5)) != ' ', "{screen}");
        assert!(rig.drag(Left, &[(11, 5)]).contains("pop 0 "));
        assert!(rig.drag(Left, &[(11, 18)]).contains("pop 0 "), "that is the status line");
    }
    let mut rig = Rig::new(EMPTY);
    rig.type_keys("---");
    assert!(rig.drag(Left, &[(11, 5), (20, 5)]).contains("zoom in to draw"));
}

#[test]
fn a_fast_drag_leaves_no_gaps_and_is_undone_as_one() {
    let mut rig = Rig::new(EMPTY);
    assert!(rig.drag(Left, &[(0, 0), (40, 7), (40, 99)]).contains("pop 31 "));
    assert!(rig.drag(Left, &[(40, 17), (40, 0)]).contains("pop 20 "));
    assert!(rig.type_keys("by").contains("pop 31 "));
    assert!(!rig.type_keys("by").contains("edited"));
}

#[test]
fn erasing_reaches_both_cells_of_a_character() {
    assert!(Rig::new("2o$2o!").drag(Left, &[(35, 8), (36, 8)]).contains("pop 2 "));
    let mut rig = Rig::new("2o$2o!");
    rig.type_keys("K");
    assert!(rig.drag(Left, &[(35, 9), (36, 9)]).contains("pop 0 "));
}

#[test]
fn a_stroke_across_a_bounded_grid_draws_what_is_inside() {
    let mut rig = Rig::new("x = 0, y = 0, rule = B3/S23:T8,8\n!");
    assert!(rig.drag(Left, &[(0, 9), (70, 9)]).contains("pop 8 "));
}

#[test]
fn the_board_follows_a_drag_and_stays_under_the_wheel() {
    let mut rig = Rig::new(EMPTY);
    rig.drag(Left, &[(10, 5)]);
    assert_eq!(symbol_at(&rig.drag(Right, &[(20, 2), (21, 9), (30, 4)]), (20, 7)), '█');
    assert_eq!(symbol_at(&rig.drag(Middle, &[(20, 7), (60, 3)]), (60, 3)), '█');
    let brush = rig.viewer.lens.brush_at(Position::new(60, 3));
    for kind in [[MouseEventKind::ScrollDown; 9], [MouseEventKind::ScrollUp; 9]].concat() {
        rig.point(kind, (60, 3));
        assert_ne!(symbol_at(&rig.type_keys(""), (60, 3)), ' ');
    }
    assert_eq!(rig.viewer.lens.brush_at(Position::new(60, 3)), brush);
}

#[test]
fn whatever_discards_edits_asks_first() {
    for keys in ["q", "?q", "r", "b", "g0\n"] {
        let mut rig = Rig::new(GLIDER);
        assert!(rig.type_keys(&format!("nt{keys}x")).contains("Unsaved edits"), "{keys}");
        assert!(rig.type_keys("n").contains("paused  edited") && !rig.viewer.has_quit);
        let screen = rig.type_keys(&format!("{keys}y"));
        assert!(rig.viewer.has_quit || !screen.contains("edited"), "{keys}");
    }
}

#[test]
fn a_drawing_can_be_returned_to_long_after() {
    let mut rig = Rig::new(EMPTY);
    rig.drag(Left, &[(10, 5), (16, 5)]);
    let screen = rig.type_keys(&format!("{}bg0\n", "n".repeat(300)));
    assert!(screen.contains("gen 0  pop 4 ") && !screen.contains("Unsaved"), "{screen}");
}

#[test]
fn only_a_save_that_worked_spares_the_question() {
    let folder = tempfile::tempdir().unwrap();
    let save_as = |name: &str| format!("s{}\nq", folder.path().join(name).display());
    let mut rig = Rig::new(GLIDER);
    assert!(rig.type_keys(&format!("t{}", save_as("no/such.rle"))).contains("Unsaved edits"));
    rig.type_keys(&save_as("edited.rle"));
    assert!(rig.viewer.has_quit);
}

#[test]
fn an_edit_not_yet_shown_counts_and_a_second_ctrl_c_quits() {
    let mut viewer = Rig::new(GLIDER).viewer;
    viewer.press(KeyCode::Enter.into());
    for has_quit in [false, true] {
        viewer.press(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL));
        assert_eq!(viewer.has_quit, has_quit);
    }
}
