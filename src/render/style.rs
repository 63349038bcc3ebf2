//! The choices of how a picture looks.

use std::time::Duration;

/// How a picture looks. The default is the cells alone, light on dark.
///
/// ```
/// use lifeplane::render::{Camera, Framing, Style, Theme};
/// use lifeplane::{Control, Universe};
///
/// let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
/// acorn.advance(5206)?;
/// let mut style = Style::default();
/// (style.caption, style.theme, style.frame) = (true, Theme::Light, Framing::Core);
/// let camera = Camera::fitting(style.bounds(&acorn, &Control::new())?, 800)?.styled(style);
/// assert!(camera.window().width < 300u32.into());
/// camera.picture(&acorn)?.write_png(Vec::new())?;
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Style {
    /// The colours.
    pub theme: Theme,
    /// Whether a strip below the cells gives the name, generation, population and a scale bar.
    /// It adds to the picture's height, and widens a picture of less than 480 pixels.
    pub caption: bool,
    /// Whether a line runs round a bounded grid.
    pub edge: bool,
    /// What [`bounds`](Self::bounds) takes in.
    pub frame: Framing,
    /// How long each frame of a GIF shows: 60 ms by default. It is rounded to hundredths of a
    /// second, from 0.02 s, below which browsers slow a GIF down, to 655.35 s.
    pub delay: Duration,
    /// Whether the colours are those of LifeHistory. The universe decides that.
    pub(super) has_history: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            caption: false,
            edge: false,
            frame: Framing::All,
            delay: Duration::from_millis(60),
            has_history: false,
        }
    }
}

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Light cells on a dark board.
    #[default]
    Dark,
    /// Dark cells on a white board, as for print.
    Light,
}

/// The part of a pattern to fit a camera to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Framing {
    /// Every live cell and any history, and the whole of a bounded grid if its [edge](Style::edge) is drawn.
    #[default]
    All,
    /// Every live cell that is not part of a lone spaceship, and whatever lies within 32 cells.
    ///
    /// The ships it knows are up to about 15 cells across, with periods up to 32. What it cannot
    /// tell in a bounded search stays in the frame. If there are only ships, or the grid is
    /// bounded, this is every live cell.
    Core,
}
