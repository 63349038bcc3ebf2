//! What the mouse does.

use lifeplane::viewer::internal::Request;
use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Size};

use super::simulator::Order;
use super::state::{Mode, Viewer};

impl Viewer {
    pub fn point(&mut self, event: MouseEvent) -> Option<Order> {
        let Size { width, height } = self.lens.size;
        let is_on_board = event.column < width && event.row < height;
        // A drag that leaves the board runs along its edge.
        let (right, bottom) = width.checked_sub(1).zip(height.checked_sub(1))?;
        let place = Position::new(event.column.min(right), event.row.min(bottom));
        if self.mode == Mode::Help && matches!(event.kind, MouseEventKind::Down(_)) {
            self.mode = Mode::Watching;
            return None;
        }
        let held = self.held.take();
        match event.kind {
            _ if self.mode != Mode::Watching => None,
            MouseEventKind::Down(button) if is_on_board => self.grab(button, place),
            MouseEventKind::Drag(button) => {
                let (_, from) = held.filter(|&(pressed, _)| pressed == button)?;
                self.held = Some((button, place));
                self.drag(button, from, place)
            }
            MouseEventKind::ScrollUp | MouseEventKind::ScrollDown => {
                (self.held, self.message) = (held, None);
                let steps = if event.kind == MouseEventKind::ScrollUp { -1 } else { 1 };
                self.look(|lens| lens.zoom_about(place, steps))
            }
            _ => None,
        }
    }

    fn grab(&mut self, button: MouseButton, place: Position) -> Option<Order> {
        self.message = None;
        let request = match button {
            MouseButton::Left => Some(self.edit(self.lens.brush_at(place).map(Request::Toggle))?),
            MouseButton::Right | MouseButton::Middle => None,
        };
        self.held = Some((button, place));
        request
    }

    fn drag(&mut self, button: MouseButton, from: Position, to: Position) -> Option<Order> {
        if button != MouseButton::Left {
            return self.look(|lens| lens.drag(from, to));
        }
        let (from, to) = (self.lens.brush_at(from), self.lens.brush_at(to));
        self.edit(from.and_then(|from| Ok(Request::Sweep(from, to?.corner))))
    }
}
