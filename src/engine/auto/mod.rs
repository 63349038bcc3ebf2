//! Choosing between tiles and HashLife, from counted work.
//!
//! The speed of tiles is steady and quickly measured. That of HashLife is not: it starts slowly,
//! and then either outruns tiles without bound or never catches up. The only way to find out is
//! to try, so the policy is about how much work to risk on trying.
//!
//! A run is cut into short *slices*, and between them the [`Pilot`] decides where the cells go.
//! Tiles have them by default. HashLife gets *turns*, each with a *credit*. Whatever work it does
//! beyond what tiles would have needed is its *loss*, and work that it saves pays the loss off.
//! The turn ends when the loss exceeds the credit, so a winning turn never ends.
//!
//! The credit *on offer* is earned by work well spent, up to a share of what tiles would still
//! need, and what earlier turns have lost is taken off. The rate and the share are its *terms*, which are
//! worst for chaos and for streams of ships. A turn begins when the offer is worth the move and
//! twice the last turn's credit. So turns on a soup get rarer and then stop, while a long enough run
//! gives HashLife all that it needs.
//!
//! A losing turn also ends when its memory outgrows an *allowance*, and its memos are then dropped.
//!
//! Signals count as tiles here: both have a steady speed, which HashLife must beat. The pilot says
//! when they look promising, and `handover` what may be risked on them.
//!
//! ```text
//!   NotStarted ── a regular tree, ──► FirstTurn ── streams ──► OnProbation
//!       │         or a long run          │                        │ overdrawn
//!       │ any other                      │ no streams             ▼
//!       ▼                                ▼        overdrawn
//!    OnTiles ── the offer doubles ──► OnHashLife ───────────► TakingOff
//!       ▲                                                         │
//!       └─────────────────── the speed is known ──────────────────┘
//! ```
//!
//! Nothing here reads a clock or holds a cell, and slices are measured in work. So a run makes
//! the same choices however busy the machine is, except that threads which share a jump of HashLife
//! blur its count. `report` is all that the pilot is told, `estimate` what it makes of that,
//! `credit` its accounts, `pilot` its choices and `skips` its tries at skipping to the end. The
//! cells of a generation never depend on them.

mod allowance;
mod credit;
mod estimate;
mod familiarity;
mod pilot;
mod report;
mod skips;
#[cfg(test)]
mod tests;

pub(super) use self::familiarity::Familiarity;
pub(super) use self::pilot::{Decision, Pilot};
pub(super) use self::report::{Gauges, Sample, Slice, Spread, TilesReport, TreeSurvey};
pub(super) use self::skips::Proof;
