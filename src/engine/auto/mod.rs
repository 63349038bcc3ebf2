//! Choosing between tiles and HashLife, from measured progress.
//!
//! The speed of tiles is steady and quickly measured. That of HashLife is not: it starts slowly,
//! and then either outruns tiles without bound or never catches up. The only way to find out is
//! to try, so the policy is about how much time to risk on trying.
//!
//! A run is cut into short *slices*, and between them the [`Pilot`] decides where the cells go.
//! Tiles have them by default. HashLife gets *turns*, each with a *credit* in seconds. Whatever
//! time it takes beyond what tiles would have needed is its *loss*, and time that it saves pays
//! the loss off. The turn ends when the loss exceeds the credit, so a winning turn never ends.
//!
//! The credit *on offer* is earned by time well spent, and capped at a share of what tiles would
//! still need, less what earlier turns have lost. The share is small unless tiles keep meeting
//! *familiar* cells, which HashLife would not work out twice. A turn begins when the offer is
//! worth the move and twice the last turn's credit. So turns on a soup get rarer and then stop,
//! while a long enough run gives HashLife all the time that it needs.
//!
//! A losing turn also ends when its memory outgrows an *allowance*, and its memos are then dropped.
//!
//! A *stream machine* is mostly ships in flight. Signals move those by arithmetic, while HashLife
//! does badly on irregular streams, so it gets a smaller share and nothing for familiarity.
//!
//! Signals count as tiles here: both have a steady speed, which HashLife must beat. The pilot says
//! when they look promising, and `handover` what may be risked on them.
//!
//! ```text
//!   NotStarted ── a regular tree ──► FirstTurn ── streams ──► OnProbation
//!       │                                │                        │ overdrawn
//!       │ any other                      │ no streams             ▼
//!       ▼                                ▼        overdrawn
//!    OnTiles ── the offer doubles ──► OnHashLife ───────────► TakingOff
//!       ▲                                                         │
//!       └─────────────────── the speed is known ──────────────────┘
//! ```
//!
//! Nothing here reads a clock or holds a cell: `report` is all that the pilot is told, `estimate`
//! what it makes of that, `credit` its accounts and `pilot` its choices. The cells of a generation
//! never depend on them.

mod allowance;
mod credit;
mod estimate;
mod familiarity;
mod pilot;
mod report;
#[cfg(test)]
mod tests;

pub(super) use self::familiarity::Familiarity;
pub(super) use self::pilot::{Decision, Pilot};
pub(super) use self::report::{Gauges, Sample, Slice, TilesReport, TreeSurvey};
