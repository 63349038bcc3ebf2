//! The state machine.

use super::allowance::allowance;
use super::credit::{Ledger, Terms, Turn};
use super::estimate::{Size, TileCost, Trend};
use super::familiarity::Familiarity;
use super::report::{Character, Gauges, Slice, TilesReport};
use super::skips::{Proof, Skips};

/// A first turn rests on a guess at the speed of tiles. So it gets at most twice the least credit,
/// and so much for each leaf.
const FIRST_CREDIT_PER_LEAF: f64 = 1_000.0;

/// A seed that has erupted is taken for a methuselah until so much work has been done: some 10 ms.
const YOUTH: f64 = 400_000.0;

/// After that it is taken to be growing for good, while so many times its generations lie ahead.
const FAR_AHEAD: f64 = 4.0;

/// A young seed is denied turns only until this share of its busy tiles is familiar, as a puffer's
/// soon are.
const SIGN_OF_ORDER: f64 = 0.04;

/// A tree of streams stays on HashLife until it has lost this share of a conversion, or at least so
/// much work. That is enough for even streams, and uneven ones need far more than they could get.
const PROBATION: f64 = 0.25;
const SHORTEST_PROBATION: f64 = 300_000.0;

/// The first so many generations on tiles cost far more than the rest, since none is asleep yet.
const SETTLING: f64 = 16.0;

/// A stream machine takes so many generations to get up to speed.
const TAKE_OFF: f64 = 1024.0;

/// In fewer generations than this, a circuit seldom repays the move to signals.
const SHORTEST_CIRCUIT_RUN: f64 = 16_384.0;

/// Signals and HashLife are worth a try once this share of the busy tiles is familiar. Ash alone
/// gives half.
const FAMILIAR: f64 = 0.6;

/// Even on familiar tiles, HashLife needs so many generations to learn enough to gain.
const SHORTEST_FAMILIAR_RUN: f64 = 1024.0;

/// Only HashLife, sleep or a skip will finish a run of more generations than this.
const LONG_RUN: f64 = 1e9;

/// A turn needs this many times the credit of the last, so all the failures cost little more than
/// the latest.
const BACKOFF: f64 = 2.0;

/// A turn that is overdrawn goes on if the new offer is at least this share of its credit.
const RENEWAL: f64 = 0.25;

/// A slice lasts this share of the run so far, but no less than the shortest.
const SLICE_SHARE: f64 = 1.0 / 16.0;
const SHORTEST_SLICE: f64 = 4_000.0;

/// So many jumps should fit in a turn's credit, for HashLife to show its worth.
const JUMPS_PER_CREDIT: f64 = 4.0;

/// Where the cells go for the next slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub(crate) enum Decision {
    Stay,
    MoveToTiles,
    MoveToHashLife,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    NotStarted,
    /// A tree has stayed on HashLife, in a run that is still short.
    FirstTurn(Turn),
    /// A tree of streams has a short turn, which cannot be lengthened by the cost of leaving.
    OnProbation(Turn),
    /// The cells have just moved, so their speed is not yet known.
    TakingOff {
        last_turn: Turn,
        generations: f64,
    },
    /// The last turn, which is blank if there was none, sets the bar for the next.
    OnTiles {
        last_turn: Turn,
    },
    OnHashLife(Turn),
}

impl State {
    fn latest_turn(self) -> Turn {
        match self {
            Self::NotStarted => Turn::default(),
            Self::TakingOff { last_turn, .. } | Self::OnTiles { last_turn } => last_turn,
            Self::FirstTurn(turn) | Self::OnProbation(turn) | Self::OnHashLife(turn) => turn,
        }
    }
}

/// Decides which engine has the cells. It must be told of every slice and every move.
#[derive(Clone, Default)]
pub(crate) struct Pilot {
    state: State,
    ledger: Ledger,
    size: Size,
    tile_cost: TileCost,
    trend: Trend,
    /// As of the last slice on tiles, since HashLife cannot see ships.
    character: Character,
    familiarity: Familiarity,
    skips: Skips,
}

impl Pilot {
    /// Decides, with so many generations to go. A move is taken as made, unless
    /// [`could_not_move`](Self::could_not_move) follows.
    pub(crate) fn decide(&mut self, remaining: f64, cells: &impl Gauges) -> Decision {
        let horizon = self.ledger.horizon(remaining);
        let (state, decision) = match self.state {
            State::NotStarted => self.start(horizon, cells),
            State::FirstTurn(turn) => self.first_turn(turn, horizon, cells),
            State::OnProbation(turn) if turn.is_overdrawn() => {
                self.ledger.lost += turn.loss;
                (State::OnTiles { last_turn: Turn::default() }, Decision::MoveToTiles)
            }
            State::OnProbation(_) | State::TakingOff { .. } => (self.state, Decision::Stay),
            State::OnTiles { last_turn } => self.on_tiles(last_turn, horizon, cells),
            State::OnHashLife(turn) => self.on_hashlife(turn, horizon, cells),
        };
        self.state = state;
        decision
    }

    /// The cells are about to leave a hash set.
    pub(crate) fn starts_from(&mut self, population: usize) {
        self.trend = Trend::starting_from(population as u64);
    }

    /// Whether a run is so long that it had better start on HashLife.
    pub(crate) fn is_long(remaining: f64) -> bool {
        remaining > LONG_RUN
    }

    #[cfg(test)]
    pub(crate) fn work(&self) -> f64 {
        self.ledger.spent.work
    }

    /// Plans for at least so many generations from now on, however few are asked for at once.
    #[cfg(feature = "viewer")]
    pub(crate) fn anticipate(&mut self, generations: f64) {
        self.ledger.expected = generations;
    }

    /// The generations to plan for, with so many to go.
    pub(crate) fn horizon(&self, remaining: f64) -> f64 {
        self.ledger.horizon(remaining)
    }

    /// How much work to do before deciding again.
    pub(crate) fn slice(&self) -> f64 {
        (self.ledger.spent.work * SLICE_SHARE).max(SHORTEST_SLICE)
    }

    /// How much work one of HashLife's jumps may take.
    pub(crate) fn patience(&self) -> f64 {
        self.state.latest_turn().credit / JUMPS_PER_CREDIT
    }

    /// The proof and the credit for a try at skipping the remaining generations, if one is due.
    pub(crate) fn credit_to_skip(
        &mut self,
        remaining: f64,
        cells: &impl Gauges,
    ) -> Option<(Proof, u64)> {
        if let Some(credit) = self.skips.credit_for_growth(remaining) {
            return Some((Proof::Growth, credit));
        }
        // Signals already remember what comes round.
        if matches!(self.character, Character::Circuit | Character::StreamMachine)
            && remaining <= LONG_RUN
        {
            return None;
        }
        let future = self.tile_cost.work_for(remaining);
        let credit = self.skips.credit_for_parts(self.ledger.spent, future, cells)?;
        Some((Proof::Parts, credit))
    }

    /// So many generations have been skipped, and the cells are in a new tree.
    pub(crate) fn skipped(&mut self, generations: f64) {
        self.ledger.spent.generations += generations;
        self.state = State::OnHashLife(Turn::with_credit(self.least_credit()));
    }

    /// Whether the busy tiles keep meeting cells that they have had before.
    pub(crate) fn is_familiar(&self) -> bool {
        self.familiarity.share > FAMILIAR
    }

    /// Whether a tree is mostly still or in flight, and the run has a length that suits signals.
    /// No run is too long for a stream machine, on which HashLife has been tried.
    pub(crate) fn is_circuit(&self, remaining: f64, cells: &impl Gauges) -> bool {
        let horizon = self.ledger.horizon(remaining);
        match self.character {
            Character::StreamMachine => horizon >= TAKE_OFF,
            _ => {
                (SHORTEST_CIRCUIT_RUN..=LONG_RUN).contains(&horizon) && cells.sample().is_circuit()
            }
        }
    }

    /// About how many leaves the cells occupy, if they are a stream machine.
    pub(crate) fn leaves_of_streams(&self) -> Option<f64> {
        (self.character == Character::StreamMachine).then_some(self.size.leaves)
    }

    /// Whether the turn that has just ended left too many memos to keep.
    pub(crate) fn has_outgrown_allowance(&self) -> bool {
        self.state.latest_turn().is_outgrown
    }

    /// Takes a slice on tiles, and the hashes of some of the busy ones.
    pub(crate) fn ran_on_tiles(&mut self, report: TilesReport, sample: impl Iterator<Item = u64>) {
        self.tile_cost.record(report.slice, self.slice());
        self.ledger.spent += report.slice;
        self.size.set_tiles(&report);
        self.character = report.character();
        self.familiarity.observe(sample);
        if let State::TakingOff { last_turn, generations } = self.state {
            let generations = generations + report.slice.generations;
            let has_streams = self.character == Character::StreamMachine;
            let unsettled = if has_streams { TAKE_OFF } else { SETTLING };
            self.state = if generations < unsettled {
                State::TakingOff { last_turn, generations }
            } else {
                State::OnTiles { last_turn }
            };
        }
    }

    pub(crate) fn ran_on_hashlife(&mut self, slice: Slice) {
        self.ledger.spent += slice;
        if let State::FirstTurn(turn) | State::OnProbation(turn) | State::OnHashLife(turn) =
            &mut self.state
        {
            turn.record(slice, self.tile_cost.work_for(slice.generations));
        }
    }

    /// The cells are now on tiles, by decision or because HashLife failed.
    pub(crate) fn moved_to_tiles(&mut self) {
        self.state = State::TakingOff { last_turn: self.state.latest_turn(), generations: 0.0 };
    }

    /// The cells now occupy so many leaves. If tiles failed, the last turn is taken up again.
    pub(crate) fn moved_to_tree(&mut self, leaves: usize) {
        self.size.leaves = leaves as f64;
        self.state = State::OnHashLife(Turn { is_outgrown: false, ..self.state.latest_turn() });
    }

    /// The other engine had no room for the cells, so it is not asked again for a good while.
    pub(crate) fn could_not_move(&mut self) {
        let mut turn = self.state.latest_turn();
        turn.credit = BACKOFF * turn.credit.max(self.ledger.spent.work).max(self.least_credit());
        self.state = match self.state {
            State::NotStarted => State::NotStarted,
            State::TakingOff { .. } | State::OnTiles { .. } => State::OnHashLife(turn),
            State::FirstTurn(_) | State::OnProbation(_) | State::OnHashLife(_) => {
                State::OnTiles { last_turn: turn }
            }
        };
    }

    fn start(&mut self, horizon: f64, cells: &impl Gauges) -> (State, Decision) {
        let on_tiles = State::OnTiles { last_turn: Turn::default() };
        let Some(tree) = cells.survey() else { return (on_tiles, Decision::Stay) };
        self.size = Size::of_tree(tree.occupied_leaves);
        self.tile_cost = TileCost::guess(self.size, Character::Ordinary);
        if !tree.is_regular() {
            self.trend.record(cells.live_cells(), self.size, 0.0);
        }
        if tree.is_regular() || (horizon > LONG_RUN && !self.trend.is_dense) {
            let least = self.least_credit();
            let most = 2.0 * least + FIRST_CREDIT_PER_LEAF * self.size.leaves;
            let credit = (Terms::USUAL.share * self.tile_cost.work_for(horizon)).clamp(least, most);
            self.first_turn(Turn::with_credit(credit), horizon, cells)
        } else {
            (on_tiles, Decision::MoveToTiles)
        }
    }

    /// Looks for streams, as soon as the run is long enough for those to fly.
    fn first_turn(&mut self, turn: Turn, horizon: f64, cells: &impl Gauges) -> (State, Decision) {
        if horizon < TAKE_OFF {
            return match self.on_hashlife(turn, horizon, cells) {
                (State::OnHashLife(turn), decision) => (State::FirstTurn(turn), decision),
                other => other,
            };
        }
        self.character = Character::of_tree(self.size.leaves, cells);
        match self.character {
            Character::StreamMachine => {}
            // Signals may be far faster than the guess for tiles.
            Character::Circuit if horizon <= LONG_RUN => {
                return self.on_hashlife(
                    Turn { credit: self.least_credit(), ..turn },
                    horizon,
                    cells,
                );
            }
            _ => {
                self.character = Character::Ordinary;
                return self.on_hashlife(turn, horizon, cells);
            }
        }
        self.tile_cost = TileCost::guess(self.size, self.character);
        let least = if horizon > LONG_RUN { turn.credit } else { SHORTEST_PROBATION };
        let credit = (PROBATION * self.size.conversion()).max(least);
        (State::OnProbation(Turn::with_credit(credit)), Decision::Stay)
    }

    fn on_tiles(
        &mut self,
        last_turn: Turn,
        horizon: f64,
        cells: &impl Gauges,
    ) -> (State, Decision) {
        self.count_if_due(cells);
        let offer = self.offer(horizon);
        let least = self.terms(horizon).least * self.size.conversion();
        if offer >= least.max(BACKOFF * last_turn.credit) {
            (State::OnHashLife(Turn::with_credit(offer)), Decision::MoveToHashLife)
        } else {
            (State::OnTiles { last_turn }, Decision::Stay)
        }
    }

    fn on_hashlife(
        &mut self,
        mut turn: Turn,
        horizon: f64,
        cells: &impl Gauges,
    ) -> (State, Decision) {
        if turn.loss == 0.0 {
            // While it keeps up with tiles, it goes on earning credit.
            turn.credit = turn.credit.max(self.offer(horizon));
        }
        if !turn.is_overdrawn() && !self.is_wasting_memory(turn, horizon, cells) {
            return (State::OnHashLife(turn), Decision::Stay);
        }
        // The loss was reckoned against the pattern as it was, and tiles may be slower by now.
        if let Some(leaves) = cells.survey().map(|it| it.occupied_leaves) {
            self.tile_cost.scale(self.size.grow_to(leaves));
            self.count_if_due(cells);
        }
        if self.is_wasting_memory(turn, horizon, cells) {
            self.ledger.lost += std::mem::take(&mut turn.loss) + self.size.conversion();
            let last_turn = Turn { is_outgrown: true, ..turn };
            (State::OnTiles { last_turn }, Decision::MoveToTiles)
        } else if !turn.is_overdrawn() {
            (State::OnHashLife(turn), Decision::Stay)
        } else if self.is_worth_leaving(turn, horizon) {
            self.settle(turn, horizon)
        } else {
            (State::OnHashLife(Turn { credit: BACKOFF * turn.loss, ..turn }), Decision::Stay)
        }
    }

    /// Whether tiles would be faster, move and all.
    fn is_worth_leaving(&self, turn: Turn, horizon: f64) -> bool {
        let on_tiles = self.size.conversion() + self.tile_cost.work_for(horizon);
        turn.pace.work_for(horizon).is_some_and(|on_hashlife| on_tiles < on_hashlife)
    }

    /// Whether HashLife is losing after a fair try, and has outgrown its allowance. A turn that
    /// already had, and found no room on tiles, is left to its credit.
    fn is_wasting_memory(&self, turn: Turn, horizon: f64, cells: &impl Gauges) -> bool {
        let future = self.tile_cost.work_for(horizon);
        let speed = turn.pace.work_for(horizon).map_or(0.0, |on_hashlife| future / on_hashlife);
        let allowed = allowance(self.size.bytes_on_tiles(), future, speed, self.trend.is_dense);
        !turn.is_outgrown
            && turn.loss > self.least_credit() / 2.0
            && self.is_worth_leaving(turn, horizon)
            && cells.memory_used() as f64 > allowed
    }

    /// Writes a turn's loss off, and leaves for tiles unless a fair offer is left.
    fn settle(&mut self, mut turn: Turn, horizon: f64) -> (State, Decision) {
        self.ledger.lost += std::mem::take(&mut turn.loss);
        let offer = self.offer(horizon);
        if offer >= RENEWAL * turn.credit {
            (State::OnHashLife(Turn { credit: offer, ..turn }), Decision::Stay)
        } else {
            self.ledger.lost += self.size.conversion();
            (State::OnTiles { last_turn: turn }, Decision::MoveToTiles)
        }
    }

    fn count_if_due(&mut self, cells: &impl Gauges) {
        if self.trend.is_count_due(self.ledger.spent.work) {
            self.trend.record(cells.live_cells(), self.size, self.ledger.spent.work);
        }
    }

    fn offer(&self, horizon: f64) -> f64 {
        self.ledger.offer(self.terms(horizon), self.tile_cost.work_for(horizon))
    }

    fn terms(&self, horizon: f64) -> Terms {
        let is_late = horizon < FAR_AHEAD * self.ledger.spent.generations;
        let is_young = self.trend.has_erupted() && self.ledger.spent.work < YOUTH;
        let is_disorderly = self.familiarity.share < SIGN_OF_ORDER;
        match self.character {
            Character::StreamMachine => Terms::STREAM_MACHINE,
            Character::Circuit => Terms::CIRCUIT,
            _ if self.trend.is_dying_soup() => Terms::DYING_SOUP,
            _ if self.is_familiar() && horizon >= SHORTEST_FAMILIAR_RUN => Terms::FAMILIAR,
            Character::Gun => Terms::USUAL,
            // One short turn is enough for a seed that grows in a regular way.
            _ if is_young && is_disorderly && self.ledger.lost > 0.0 => Terms::METHUSELAH,
            _ if is_young || (is_late && self.trend.has_erupted()) || self.trend.is_dense => {
                Terms::CHAOS
            }
            _ => Terms::USUAL,
        }
    }

    fn least_credit(&self) -> f64 {
        Terms::USUAL.least * self.size.conversion()
    }
}
