//! Drawing the viewer.

use lifeplane::viewer::internal::Request;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::simulator::Scene;
use super::state::{KEYS, Loss, Mode, Question, Viewer};
use crate::text::{brief, printable};

/// The bit of a braille character for each of its dots, by row and column.
const BRAILLE: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// The room for the board on a screen of this size.
pub fn board_size(screen: Size) -> Size {
    Size::new(screen.width, screen.height.saturating_sub(2))
}

pub fn draw(frame: &mut Frame<'_>, viewer: &Viewer, in_colour: bool) {
    let [board, status, prompt] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)])
            .areas(frame.area());
    if let Some(scene) = &viewer.scene {
        draw_board(frame.buffer_mut(), board, scene, !viewer.is_playing, in_colour);
        let line = Paragraph::new(status_line(viewer, scene));
        frame.render_widget(line.style(Style::new().reversed()), status);
    }
    frame.render_widget(Line::from(printable(&prompt_line(viewer))), prompt);
    if viewer.mode == Mode::Help {
        let lines = KEYS.map(|(keys, action)| Line::from(format!("{keys:22}{action}")));
        let area =
            board.centered(Constraint::Length(57), Constraint::Length(KEYS.len() as u16 + 2));
        frame.render_widget(Clear, area);
        let block = Block::bordered().title(" Keys and mouse ").padding(Padding::horizontal(1));
        frame.render_widget(Paragraph::new(lines.to_vec()).block(block), area);
    }
}

fn draw_board(buffer: &mut Buffer, area: Rect, scene: &Scene, with_cursor: bool, in_colour: bool) {
    let (Some(picture), lens) = (&scene.picture, &scene.lens) else { return };
    let (magnification, (columns, rows)) = (lens.magnification(), lens.dots());
    for place in area.positions() {
        let (x, y) = (u32::from(place.x - area.x), u32::from(place.y - area.y));
        let (symbol, shade, is_cursor) = if lens.is_braille() {
            let dots = (0..4).flat_map(|dy| (0..2).map(move |dx| (dx, dy)));
            let (bits, shade) = dots.fold((0, 0), |(bits, brightest), (dx, dy)| {
                let shade = picture.shade(2 * x + dx, 4 * y + dy);
                (
                    bits | if shade > 0 { BRAILLE[dy as usize][dx as usize] } else { 0 },
                    shade.max(brightest),
                )
            });
            let symbol = char::from_u32(0x2800 + bits).filter(|_| bits != 0);
            (symbol.unwrap_or(' '), shade, (x, y) == (columns / 4, rows / 8))
        } else {
            let dots = [2 * y, 2 * y + 1].map(|half| (x / magnification, half / magnification));
            let [upper, lower] =
                dots.map(|(column, row)| usize::from(picture.shade(column, row) > 0));
            let symbol = [[' ', '▄'], ['▀', '█']][upper][lower];
            (symbol, u8::MAX, dots.contains(&(columns / 2, rows / 2)))
        };
        let cell = buffer[place].set_char(symbol);
        if in_colour {
            cell.set_fg(if shade > 170 { Color::LightGreen } else { Color::Cyan });
        }
        match (is_cursor && with_cursor, symbol) {
            (false, _) => {}
            // A magnified cell takes several characters, and one mark is enough.
            (true, ' ') if x % magnification != 0 || 2 * y % magnification != 0 => {}
            (true, ' ') => drop(cell.set_char('+').set_fg(Color::Reset)),
            (true, _) if in_colour => drop(cell.set_fg(Color::LightYellow)),
            (true, _) => drop(cell.set_style(Style::new().dim())),
        }
    }
}

fn status_line(viewer: &Viewer, scene: &Scene) -> String {
    let activity = match (viewer.is_playing, scene.is_busy) {
        (true, _) => "playing",
        (false, true) => "working",
        (false, false) => "paused",
    };
    format!(
        " gen {}  pop {}  scale {}  {}  step 2^{}  {activity}{}",
        brief(&scene.generation),
        brief(&scene.population),
        viewer.lens.describe_scale(),
        scene.engine,
        viewer.speed,
        if scene.has_unsaved_edits { "  edited" } else { "" },
    )
}

fn prompt_line(viewer: &Viewer) -> String {
    match (&viewer.mode, &viewer.message) {
        (Mode::Asking(Question::Generation, answer), _) => format!(" Go to generation: {answer}_"),
        (Mode::Asking(Question::Place, answer), _) => format!(" Go to x, y: {answer}_"),
        (Mode::Asking(Question::FileName, answer), _) => {
            format!(" Save as (.rle, .mc, …): {answer}_")
        }
        (Mode::Confirming(loss), _) => {
            let action = match loss {
                Loss::Quit => "quit",
                Loss::Request(Request::Reset) => "reset",
                Loss::Request(Request::Back) => "undo the last one",
                Loss::Request(_) => "go to before the last one",
            };
            format!(" Unsaved edits: {action}?   y yes   n no   s save")
        }
        (_, Some(message)) => format!(" {message}"),
        (_, None) => format!(
            " ? keys   click draw   space play   q quit   cursor ({}, {})",
            brief(&viewer.lens.x),
            brief(&viewer.lens.y)
        ),
    }
}
