//! From a [proved formula](crate::engine::growth) to its kind, its periods and its closed forms.
//!
//! From the formula's first picture on, the surroundings of each core repeat, and each stretch of
//! strand between them gains the same repeat in each period. That holds in every phase, so two
//! periods of populations give all the rest.

mod contents;
mod envelope;
mod streams;

use self::contents::travel_of;
use self::envelope::GunBox;
use self::streams::Outflow;
use crate::analysis::answers::census::CensusEntry;
use crate::analysis::answers::departures::Departures;
use crate::analysis::answers::identity::Identity;
use crate::analysis::answers::law::{Extremes, Grower, Law};
use crate::analysis::answers::linear::{Core, Growth, Gun, Puffer};
use crate::analysis::answers::names;
use crate::engine::Engine;
use crate::engine::growth::formula::{Formula, RigidCore, Travel, difference, dot, wide};
use crate::engine::growth::{self, Reach, Scout, Verdict};
use crate::error::Result;
use crate::flight::{Body, Shapes, across_seams};
use crate::geometry::{Cell, Zone};
use crate::hash::{HashMap, HashSet};
use crate::pattern::Pattern;
use crate::platform::Effort;
use crate::universe::Universe;

/// Seeks a proof for a universe at generation `time`, with a period that is a multiple of `hint`.
/// If it foresees a crash, it puts `retry_at` off until then.
pub(crate) fn prove(
    now: &Universe,
    time: u64,
    hint: u64,
    reach: Reach,
    retry_at: &mut u64,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let mut simulation = now.simulation().clone();
    simulation.choose(Engine::Auto)?;
    match growth::prove(&mut Scout::new(simulation, reach), hint, effort)? {
        Verdict::Proved(formula, run) => {
            identity(Universe::of(run.simulation), time + run.time, &formula, effort)
        }
        Verdict::HoldsUntil(crash) => {
            *retry_at = time + crash;
            Ok(None)
        }
        Verdict::Unproved => Ok(None),
    }
}

/// Describes a pattern that is at generation `since`, which is the formula's first picture. There
/// is no description if the effort ran out.
fn identity(
    mut universe: Universe,
    since: u64,
    formula: &Formula,
    effort: &mut Effort<'_>,
) -> Result<Option<Identity>> {
    let period = formula.period;
    let carried = Contents::of(formula, effort);
    // A trace that was cut short must not pass for a wick.
    effort.check()?;
    let source = carried.only_source();
    let mut outflows: Vec<Outflow> = (carried.leaving.iter())
        .filter(|(core, body)| Some(formula.cores[*core].travel) == source && body.shape.is_ship())
        .map(|(core, ship)| Outflow::new(ship, &formula.cores[*core], period, &universe))
        .collect();

    let is_watched = |core: usize| {
        source.map_or(carried.is_engine(formula, core), |it| formula.cores[core].travel == it)
    };
    let watched = (0..formula.cores.len()).filter(|&core| is_watched(core));
    let mut rhythms: Vec<_> = watched
        .map(|core| Rhythm::new(&formula.cores[core], period, &universe))
        .collect::<Result<_>>()?;
    let gun = formula.cores.iter().filter(|core| source == Some((0, 0)) && core.travel == (0, 0));
    let mut gun_box = GunBox::new(gun.map(|core| core.zone.inflated(period.into())).collect());
    // Single generations are for tiles, whichever engine made the long run.
    universe.set_engine(Engine::Tiles)?;
    let mut populations = Vec::new();
    for now in 0..2 * period {
        populations.push(universe.small_population());
        if now < period {
            outflows.iter_mut().for_each(|outflow| outflow.observe(&universe, now));
            rhythms.iter_mut().try_for_each(|rhythm| rhythm.observe(formula, &universe, now))?;
        } else {
            let has_left = |cell| outflows.iter().any(|it| it.carries(cell, now, period));
            gun_box.observe(&universe, has_left)?;
        }
        universe.advance_under(1, effort.brake)?;
    }

    let mut law = Law::growing(since, &populations, carried.growers(formula));
    let window =
        |core: &RigidCore| across_seams(core.zone.inflated(formula.horizon()), &formula.rule);
    law.extremes = Extremes {
        cores: formula.cores.iter().map(|core| (window(core), core.travel)).collect(),
        strands: formula.strands.iter().map(|strand| strand.cores).collect(),
    };
    let in_period = |travel: Travel, own: u64| {
        (travel.0 / (period / own) as i64, travel.1 / (period / own) as i64)
    };
    let own = rhythms.iter().fold(1, |common, it| num_integer::lcm(common, it.period));
    let (population_period, growth) = law.rate(own);
    let Some(source) = source else {
        let engine =
            |it: &Rhythm| Core { period: it.period, displacement: in_period(it.travel, it.period) };
        let engines = rhythms.iter().map(engine).collect();
        let growth = Growth { period: own, engines, population_period, growth, since, law };
        return Ok(Some(Identity::Grows(growth)));
    };

    let displacement = in_period(source, own);
    let streams = streams::streams(&outflows, since, own, displacement, formula);
    law.departures =
        Departures::new(outflows.iter().map(|it| it.departure(since)).collect(), source);
    if source == (0, 0) {
        let envelope = gun_box.zone;
        let gun = Gun { period: own, streams, population_period, growth, since, envelope, law };
        return Ok(Some(Identity::Gun(gun)));
    }
    let (debris, period) = (carried.debris(formula, period / own), own);
    let kind = if debris.is_empty() { Identity::Rake } else { Identity::Puffer };
    let it =
        Puffer { period, displacement, streams, debris, population_period, growth, since, law };
    Ok(Some(kind(it)))
}

/// What the strands carry from core to core in a period.
struct Contents {
    leaving: Vec<(usize, Body)>,
    arriving: Vec<(usize, Body)>,
    /// The cells of the strands, each with the core that it is nearer to. Objects are kept whole.
    trails: Vec<(usize, Cell)>,
    /// The cores at the ends of wicks.
    stretching: Vec<usize>,
    /// The vectors of the cores that make or absorb objects, and do not only let them pass.
    sources: HashSet<Travel>,
    /// Whether anything arrives at those.
    has_sink: bool,
}

impl Contents {
    fn of(formula: &Formula, effort: &mut Effort<'_>) -> Self {
        let (mut leaving, mut arriving, mut stretching) = (Vec::new(), Vec::new(), Vec::new());
        let (shapes, mut trails) = (&mut Shapes::new(formula.rule), Vec::new());
        for strand in &formula.strands {
            let Some(repeat) = contents::objects(formula, strand, shapes, effort) else {
                stretching.extend(strand.cores);
                continue;
            };
            trails.extend(contents::halves(formula, strand, &repeat));
            let [a, b] = formula.ends(strand);
            for (core, end, other) in [(strand.cores[0], a, b), (strand.cores[1], b, a)] {
                for (body, leaves) in
                    contents::crossing(&repeat, end, difference(other, end), formula.period)
                {
                    if leaves { &mut leaving } else { &mut arriving }.push((core, body));
                }
            }
        }
        let mut balance = HashMap::<_, i64>::default();
        for (bodies, sign) in [(&leaving, 1), (&arriving, -1)] {
            for (core, body) in bodies {
                let kind =
                    (travel_of(body, formula.period), body.shape.phases.iter().map(Vec::len).min());
                *balance.entry((formula.cores[*core].travel, kind)).or_default() += sign;
            }
        }
        let sources: HashSet<_> =
            balance.iter().filter(|(_, net)| **net != 0).map(|((it, _), _)| *it).collect();
        let has_sink =
            arriving.iter().any(|(core, _)| sources.contains(&formula.cores[*core].travel));
        Self { leaving, arriving, trails, stretching, sources, has_sink }
    }

    /// The vector of the cores that everything comes from, if there is just one, and no wick.
    fn only_source(&self) -> Option<Travel> {
        let is_simple = self.sources.len() == 1 && self.stretching.is_empty() && !self.has_sink;
        self.sources.iter().next().copied().filter(|_| is_simple)
    }

    fn is_engine(&self, formula: &Formula, index: usize) -> bool {
        let core = &formula.cores[index];
        let mut flows = self.leaving.iter().chain(&self.arriving);
        let is_source = self.sources.contains(&core.travel) && flows.any(|&(it, _)| it == index);
        // A wick that is cut where it passes a velocity goes on beyond, so that is no engine.
        let ways = formula.strands.iter().filter_map(|strand| {
            let [a, b] = formula.ends(strand);
            let way = [(a, b), (b, a)].into_iter().find(|way| way.0 == core.travel);
            way.map(|(from, to)| difference(to, from))
        });
        let is_cut =
            core.cells.is_empty() && ways.clone().any(|a| ways.clone().any(|b| dot(a, b) < 0));
        is_source || (self.stretching.contains(&index) && core.travel != (0, 0) && !is_cut)
    }

    /// Each engine with its trail, unless there is a wick, or one engine feeds another.
    fn growers(&self, formula: &Formula) -> Vec<Grower> {
        let are_independent = self.stretching.is_empty() && !self.has_sink;
        let cores = formula.cores.iter().enumerate();
        let engines = cores.filter(|&(index, _)| are_independent && self.is_engine(formula, index));
        let grower = |(index, core): (usize, &RigidCore)| {
            let trail = self.trails.iter().filter(|it| it.0 == index).map(|it| it.1);
            Grower { cells: core.cells.iter().copied().chain(trail).collect(), travel: core.travel }
        };
        engines.map(grower).collect()
    }

    /// What the only source leaves lying in one of so many equal parts of the period.
    fn debris(&self, formula: &Formula, parts: u64) -> Vec<CensusEntry> {
        let left = self.leaving.iter().filter(|(core, body)| {
            self.sources.contains(&formula.cores[*core].travel) && !body.shape.is_ship()
        });
        let kinds = left.map(|(_, body)| names::describe(&body.shape, &formula.rule));
        let mut census = CensusEntry::count(kinds.collect());
        census.iter_mut().for_each(|entry| entry.count /= parts);
        census
    }
}

/// The least period of a core. If its surroundings come back as far out as light goes in the
/// formula's period, then it repeats all through that period, and so for ever.
struct Rhythm {
    travel: Travel,
    zone: Zone,
    surroundings: Pattern,
    period: u64,
}

impl Rhythm {
    fn new(core: &RigidCore, period: u64, universe: &Universe) -> Result<Self> {
        let zone = core.zone.inflated(period.into());
        Ok(Self { travel: core.travel, zone, surroundings: universe.window(zone.into())?, period })
    }

    fn observe(&mut self, formula: &Formula, universe: &Universe, now: u64) -> Result<()> {
        if (1..self.period).contains(&now)
            && formula.period.is_multiple_of(now)
            && now.is_multiple_of(formula.rule.beat())
        {
            let ((dx, dy), parts) = (self.travel, (formula.period / now) as i64);
            let by = (dx / parts, dy / parts);
            let zone = self.zone.moved(wide(by, 1));
            if (dx % parts, dy % parts) == (0, 0)
                && universe.window(zone.into())?.translated(-by.0, -by.1)? == self.surroundings
            {
                self.period = now;
            }
        }
        Ok(())
    }
}
