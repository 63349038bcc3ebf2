//! Exploring a universe in the browser.
//!
//! A [`Server`] serves one page on this machine. There a universe can be played, searched, edited,
//! identified and saved, while the engines run in this process.
//!
//! ```
//! use lifeplane::viewer::Server;
//!
//! let server = Server::start("bo$2bo$3o!".parse()?, 0)?;
//! println!("Open {}", server.address());
//! assert_eq!(server.universe().population(), 5u8.into());
//! # Ok::<(), lifeplane::Error>(())
//! ```

// The terminal's viewer and the page are both fronts of a `session`.
mod browser;
mod brush;
mod change;
mod front;
mod search;
mod session;
mod timeline;

pub use self::browser::Server;

/// What the command shares with this module. It is no part of the API, and may change at any time.
#[doc(hidden)]
pub mod internal {
    pub use super::brush::Brush;
    pub use super::change::without_blank_history;
    pub use super::front::{Front, serve};
    pub use super::search::nearest;
    pub use super::session::{Request, Session, Speed};
}
