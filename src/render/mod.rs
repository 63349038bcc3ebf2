//! Pictures of a universe at any scale: PNG, SVG and animated GIF.
//!
//! A [`Camera`] turns a window of a universe into a [`Picture`], at a cost that follows the dots
//! of the picture and not the cells behind them. A [`Style`] adds a caption and chooses the colours.
//!
//! ```
//! use lifeplane::render::Camera;
//! use lifeplane::{Universe, catalog};
//!
//! let mut gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
//! gun.advance(1_000_000_000_000)?;
//! let picture = Camera::fitting(gun.bounds(), 400)?.picture(&gun)?;
//! let mut png = Vec::new();
//! picture.write_png(&mut png)?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), lifeplane::Error>(())
//! ```

mod animation;
mod camera;
mod caption;
#[cfg(feature = "viewer")]
mod frame;
mod framing;
mod layers;
mod marks;
mod overlay;
mod palette;
mod picture;
mod png;
mod shading;
mod ships;
mod style;
mod svg;

pub use self::animation::Animation;
pub use self::camera::Camera;
#[cfg(feature = "viewer")]
pub(crate) use self::layers::Groundwork;
pub use self::picture::Picture;
pub use self::style::{Framing, Style, Theme};
