//! Pictures and animations.

use lifeplane::render::{Animation, Camera, Framing, Style, Theme};
use lifeplane::{BigRect, BigUint, Control, Limit, Universe};
use pyo3::prelude::*;

use crate::call::Result;
use crate::numbers::{Window, rect};

/// What a picture shows, and how.
#[derive(FromPyObject)]
pub struct View {
    size: u32,
    window: Option<Window>,
    is_core: bool,
    is_light: bool,
    caption: bool,
    edge: bool,
}

impl View {
    fn camera(self, bounds: impl FnOnce(&Style) -> Result<Option<BigRect>>) -> Result<Camera> {
        let mut style = Style::default();
        style.frame = if self.is_core { Framing::Core } else { Framing::All };
        style.theme = if self.is_light { Theme::Light } else { Theme::Dark };
        (style.caption, style.edge) = (self.caption, self.edge || self.caption);
        let camera = match self.window {
            Some(window) => Camera::showing(&rect(window), self.size),
            None => Camera::fitting(bounds(&style)?, self.size),
        };
        Ok(camera?.styled(style))
    }
}

pub fn picture(
    universe: &Universe,
    is_svg: bool,
    view: View,
    control: &Control<'_>,
) -> Result<Vec<u8>> {
    let picture = view.camera(|style| style.bounds(universe, control))?.picture(universe)?;
    let mut data = Vec::new();
    if is_svg { picture.write_svg(&mut data) } else { picture.write_png(&mut data) }?;
    Ok(data)
}

pub fn gif(
    universe: &Universe,
    frames: u64,
    every: BigUint,
    view: View,
    control: &Control<'_>,
) -> Result<Vec<u8>> {
    let frames = u16::try_from(frames).map_err(|_| Limit::AnimationSize)?;
    let (animation, mut data) =
        (Animation::new(universe, frames, every).controlled(control), Vec::new());
    animation.write_gif(&view.camera(|style| animation.bounds_for(style))?, &mut data)?;
    Ok(data)
}
