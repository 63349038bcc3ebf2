//! Rules: what each of the 512 neighbourhoods becomes, and on what kind of grid.

mod hensel;
mod neighbourhood;
mod notation;
mod topology;
mod twist;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::neighbourhood::{Neighbourhood, Table};
use self::notation::Notation;
pub(crate) use self::topology::{Extent, Topology};
use crate::error::Error;
use crate::geometry::Symmetry;

/// A two-state rule, and the grid that it runs on.
///
/// A rule is parsed from any usual spelling, and displayed in one canonical form. Two rules are
/// equal when that form is the same.
///
/// ```
/// use lifeplane::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::LIFE);
/// assert_eq!("HighLife".parse::<Rule>()?.to_string(), "B36/S23");
/// assert_eq!("b2ceikn_s12:t30".parse::<Rule>()?.to_string(), "B2-a/S12:T30,30");
/// assert!("WireWorld".parse::<Rule>().is_err());
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// Under a rule with B0 the infinite background comes alive, and a pattern is the cells that differ
/// from it. Unless the rule also has S8 it *strobes*: the background is alive in odd generations only.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    written: Table,
    /// What the cells that differ from the background do in the coming generation.
    table: Table,
    /// Whether the rule strobes, and this generation is odd. No rule that a user sees has it set.
    is_odd: bool,
    notation: Notation,
    topology: Topology,
}

impl Rule {
    /// Conway's Game of Life, `B3/S23`, on the infinite plane.
    pub const LIFE: Self = Self {
        written: Table::LIFE,
        table: Table::LIFE,
        is_odd: false,
        notation: Notation::Moore,
        topology: Topology::INFINITE,
    };

    /// Whether the grid has an edge or wraps round, in at least one direction.
    pub fn is_bounded(&self) -> bool {
        self.topology != Topology::INFINITE
    }

    /// The numbers of live neighbours, out of eight, at which a dead cell is born, in rising order.
    ///
    /// It is `None` if that number alone does not decide: where the arrangement matters, as in
    /// `B2-a`, or only some neighbours count, as in hexagonal and von Neumann rules.
    ///
    /// ```
    /// use lifeplane::Rule;
    ///
    /// assert_eq!(Rule::LIFE.births(), Some(vec![3]));
    /// assert_eq!(Rule::LIFE.survivals(), Some(vec![2, 3]));
    /// assert_eq!("B2-a/S12".parse::<Rule>()?.births(), None);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn births(&self) -> Option<Vec<u8>> {
        self.counts_that_live(false)
    }

    /// Like [`births`](Self::births), the numbers at which a live cell survives.
    pub fn survivals(&self) -> Option<Vec<u8>> {
        self.counts_that_live(true)
    }

    fn counts_that_live(&self, is_alive: bool) -> Option<Vec<u8>> {
        let mut fates = [None; 9];
        for cells in Neighbourhood::all().filter(|cells| cells.is_alive() == is_alive) {
            let lives = self.written.lives(cells);
            if *fates[cells.count() as usize].get_or_insert(lives) != lives {
                return None;
            }
        }
        Some((0..9).filter(|&count| fates[usize::from(count)] == Some(true)).collect())
    }

    /// Its table for the coming generation, in which nothing is born from nothing.
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn has_b0(&self) -> bool {
        self.written.lives(Neighbourhood::EMPTY)
    }

    /// Whether the background is alive in odd generations only, so that a step depends on the
    /// generation. That is so under B0 without S8.
    pub fn strobes(&self) -> bool {
        self.has_b0() && !self.written.with_inputs_inverted().lives(Neighbourhood::EMPTY)
    }

    /// Whether the same cells do the same, wherever and whenever they are.
    pub(crate) fn is_uniform(&self) -> bool {
        !self.is_bounded() && !self.strobes()
    }

    /// Whether cells do as in Conway's Life, whatever the grid.
    pub(crate) fn is_life(&self) -> bool {
        self.table == Table::LIFE && !self.strobes()
    }

    /// Every true period is a multiple of this.
    pub(crate) fn beat(&self) -> u64 {
        1 + u64::from(self.strobes())
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.is_odd
    }

    /// The rule as it is in an even or an odd generation.
    pub(crate) fn at(self, is_odd: bool) -> Self {
        if !self.has_b0() {
            return self;
        }
        let table = match (self.strobes(), is_odd) {
            (false, _) => !self.written.with_inputs_inverted(),
            (true, false) => !self.written,
            (true, true) => self.written.with_inputs_inverted(),
        };
        Self { table, is_odd: is_odd && self.strobes(), ..self }
    }

    /// The rule as it is so many generations later or earlier.
    pub(crate) fn after(self, generations: u64) -> Self {
        self.at(self.is_odd ^ (generations % 2 == 1))
    }

    pub(crate) fn refusal(&self, reason: &str) -> Error {
        Error::Rule { rule: self.to_string(), reason: reason.into() }
    }

    /// A fixed board shows its cells as they are, and has no way to show a live background.
    pub(crate) fn check_for_a_board(&self) -> Result<(), Error> {
        let reason = "a matrix cannot show the live background of B0; run it as a pattern";
        if self.has_b0() { Err(self.refusal(reason)) } else { Ok(()) }
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn on(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    pub(crate) const LAST_HISTORY_STATE: u64 = 6;

    /// Reads a rule, and the last state that a file under it may use: 1, unless a History or
    /// Super suffix adds states that only annotate the cells.
    pub(crate) fn with_last_state(text: &str) -> Result<(Self, u64), Error> {
        let refuse = |reason: String| Error::Rule { rule: text.trim().into(), reason };
        let (body, grid) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let body = body.trim();
        let annotated = [("history", Self::LAST_HISTORY_STATE), ("super", 25)]
            .into_iter()
            .find_map(|(suffix, last)| {
                let (base, end) = body.split_at_checked(body.len().checked_sub(suffix.len())?)?;
                Some((
                    notation::parse(end.eq_ignore_ascii_case(suffix).then_some(base)?).ok()?,
                    last,
                ))
            });
        let ((table, notation), last_state) = match annotated {
            Some(annotated) => annotated,
            None => (notation::parse(body).map_err(refuse)?, 1),
        };
        let topology = grid.map_or(Ok(Topology::INFINITE), Topology::parse).map_err(refuse)?;
        let rule = Self { written: table, table, is_odd: false, notation, topology };
        Ok((rule.at(false), last_state))
    }

    /// The rule with the History suffix, as Golly names it.
    pub(crate) fn history_name(&self) -> String {
        let plain = self.on(Topology::INFINITE);
        let body = if plain == Self::LIFE { "Life".into() } else { plain.to_string() };
        format!("{body}History{}", self.topology)
    }

    /// The cells that count as neighbours, and the centre.
    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.notation.neighbourhood()
    }

    /// The rotations and reflections that both the rule and the shape of its grid have.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let square = self.topology.x == self.topology.y;
        let is_isotropic = matches!(self.notation, Notation::Moore | Notation::VonNeumann);
        let keeps = |symmetry, n| self.table.lives(n) == self.table.lives(n.transformed(symmetry));
        let respected = |&symmetry: &Symmetry| {
            (square || !symmetry.swaps_axes())
                && (is_isotropic || Neighbourhood::all().all(|n| keeps(symmetry, n)))
        };
        Symmetry::ALL.into_iter().filter(respected).collect()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

/// A History or Super rule, such as `LifeHistory`, is read as the two-state rule behind it.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::with_last_state(text)?.0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", notation::canonical(&self.written, self.notation), self.topology))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
