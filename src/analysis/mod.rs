//! What a pattern is, and what it will become.
//!
//! [`Universe::identify`] runs a pattern until it can prove one of the kinds in [`Identity`].
//! Populations only ever suggest where to look: every claim is checked on the cells.
//!
//! ```
//! use lifeplane::Universe;
//! use lifeplane::analysis::Identity;
//!
//! let acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
//! let Identity::Settles(ash) = acorn.identify()? else { panic!("the acorn settles") };
//! assert_eq!((ash.lifespan, ash.population), (5206, 633));
//! assert_eq!((ash.census[0].name, ash.census[0].count), (Some("blinker"), 41));
//! # Ok::<(), lifeplane::Error>(())
//! ```

mod answers;
mod objects;
mod proofs;
mod search;
mod series;

pub use self::answers::census::{CensusEntry, Object, census};
pub use self::answers::identity::{Cycle, Identity, Settled};
pub use self::answers::linear::{Core, Growth, Gun, Puffer, Stream};
pub(crate) use self::answers::names::common_name;
pub use self::answers::prediction::Prediction;
pub use self::answers::speed::Speed;
pub use self::answers::undecided::{Observed, Reason};
#[cfg(feature = "viewer")]
pub(crate) use self::answers::words;
pub(crate) use self::proofs::cache::{Flotilla, ObjectCache, ObjectId};
pub(crate) use self::proofs::settled::objects_of;
use self::search::Search;
pub(crate) use self::series::growth_code::growth_codes;
pub(crate) use self::series::sampling::Sampling;
pub use self::series::{Sample, Series};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::{Control, Universe};

/// How many generations [`Universe::identify`] looks ahead.
pub const DEFAULT_LIMIT: u64 = 100_000;

impl Universe {
    /// Says what the pattern is, looking up to [`DEFAULT_LIMIT`] generations ahead. The universe
    /// itself does not advance.
    ///
    /// # Errors
    ///
    /// Those of [`advance`](Self::advance), except that running out of memory is only a
    /// [`Reason`] for being undecided. Walls are an [`Error::History`](crate::Error::History).
    pub fn identify(&self) -> Result<Identity> {
        self.identify_with(DEFAULT_LIMIT, &mut Control::new())
    }

    /// Like [`identify`](Self::identify), with a limit in generations and a way to watch or stop
    /// the search. A search that is stopped is [undecided](Identity::Undecided).
    ///
    /// # Errors
    ///
    /// As for [`identify`](Self::identify).
    pub fn identify_with(&self, limit: u64, control: &mut Control<'_>) -> Result<Identity> {
        let identity = Search::identify(self, limit, control)?;
        identity.law().inspect(|law| law.start.keep(self));
        Ok(identity)
    }
}

/// Splits a pattern into the still lifes, oscillators and spaceships that it consists of, or
/// returns `None` if it is not proved to be just that: objects that never affect each other.
/// [`Universe::objects`] also takes those that will meet.
///
/// ```
/// use lifeplane::{Rule, Universe, analysis};
///
/// let bi_block = "2ob2o$2ob2o!".parse::<Universe>()?.to_pattern()?;
/// let objects = analysis::objects(&bi_block, Rule::LIFE)?.expect("it is still");
/// let census = analysis::census(&objects);
/// assert_eq!((census[0].apgcode.as_str(), census[0].count), ("xs4_33", 2));
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// # Errors
///
/// As for [`Universe::identify`].
pub fn objects(pattern: &Pattern, rule: Rule) -> Result<Option<Vec<Object>>> {
    Ok(match Universe::new(pattern.clone(), rule).identify()? {
        Identity::Dies { lifespan: 0, .. } => Some(Vec::new()),
        Identity::Settles(ash) if ash.lifespan == 0 => Some(ash.objects),
        Identity::StillLife(cycle) | Identity::Oscillator(cycle) | Identity::Spaceship(cycle) => {
            objects_of(pattern, rule, cycle.period)
        }
        _ => None,
    })
}

/// The canonical apgcode of a still life, oscillator or spaceship, or `None` if the pattern is
/// none of those or is very large.
///
/// # Errors
///
/// As for [`Universe::identify`].
pub fn apgcode(pattern: &Pattern, rule: Rule) -> Result<Option<String>> {
    Ok(match Universe::new(pattern.clone(), rule).identify()? {
        Identity::StillLife(cycle) | Identity::Oscillator(cycle) | Identity::Spaceship(cycle) => {
            cycle.apgcode
        }
        _ => None,
    })
}

/// The cells of a built-in pattern, moved by `(dx, dy)`.
#[cfg(test)]
pub(crate) fn built_in(name: &str, dx: i64, dy: i64) -> Pattern {
    crate::catalog::find(name)
        .unwrap()
        .rle()
        .parse::<Pattern>()
        .unwrap()
        .translated(dx, dy)
        .unwrap()
}
