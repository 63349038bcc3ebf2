//! The viewer, driven by keys and read off a test screen.

use std::time::{Duration, Instant};

use lifeplane::Universe;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Size;
use ratatui::style::Color;

use super::screen;
use super::simulator::Simulator;
use super::state::Viewer;

struct Rig {
    viewer: Viewer,
    simulator: Simulator,
    terminal: Terminal<TestBackend>,
}

impl Rig {
    fn new(rle: &str) -> Self {
        let universe: Universe = rle.parse().unwrap();
        let viewer = Viewer::new(universe.bounds(), screen::board_size(Size::new(72, 20)));
        let simulator = Simulator::new(universe, viewer.lens.clone());
        Self { viewer, simulator, terminal: Terminal::new(TestBackend::new(72, 20)).unwrap() }
    }

    /// Types the keys, with one frame after each, and returns the screen.
    fn type_keys(&mut self, keys: &str) -> String {
        self.viewer.show(self.simulator.scene());
        for key in
            keys.chars().map(|key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) })
        {
            self.viewer
                .press(KeyEvent::from(key))
                .into_iter()
                .for_each(|request| self.simulator.handle(request));
            self.simulator.work(Instant::now() + Duration::from_secs(600));
            self.viewer.show(self.simulator.scene());
        }
        self.terminal.draw(|frame| screen::draw(frame, &self.viewer, false)).unwrap();
        let screen = self.terminal.backend().buffer();
        let rows = screen.content.chunks(usize::from(screen.area.width).max(1));
        rows.flat_map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"])).collect()
    }
}

const GLIDER: &str = "bo$2bo$3o!";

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
            .for_each(|request| rig.simulator.handle(request));
        rig.type_keys("xf+++--?");
    }
    assert!(!rig.viewer.has_quit);
    rig.type_keys("q");
    assert!(rig.viewer.has_quit);
}
