//! The programs of a comparison, and the machine that they run on.

use anyhow::Result;
use lifeplane::internal::hardware;

use super::Args;
use super::program::{Peer, Program};
use super::results::Case;

const DEFAULT_RUNS: usize = 5;

/// What holds for every pattern.
pub struct Setting {
    pub hardware: String,
    /// lifeplane, and then its rivals: the peers, or if there are none its other engines.
    pub programs: Vec<Program>,
    pub runs: usize,
}

impl Setting {
    pub fn new(args: &Args) -> Result<Self> {
        let memory = args.loading.load_or_empty(None, false)?.memory_limit();
        let engines = args.engines().rev().map(|engine| Program::lifeplane(engine, &args.loading));
        let peers =
            [Peer::Bgolly, Peer::Lifelib].into_iter().filter(|it| args.against.contains(it));
        Ok(Self {
            hardware: hardware(),
            programs: engines
                .chain(peers.map(|it| Program::peer(it, memory)))
                .collect::<Result<_>>()?,
            runs: args.runs.map_or(DEFAULT_RUNS, usize::from),
        })
    }

    /// The programs with their versions, such as `lifeplane 0.1.0 against bgolly 3.3`. A rival that
    /// has no time for some of the `leads` is given with the number that it has.
    pub fn title(&self, leads: &[(&Case, f64)]) -> String {
        let label = |program: &Program| match (program.engine(), &program.version) {
            (Some(engine), _) => engine,
            (_, Some(version)) => format!("{} {version}", program.name()),
            _ if program.executable.is_ok() => format!("{} (version unknown)", program.name()),
            _ => format!("{} (not run)", program.name()),
        };
        let rival = |(at, program): (usize, &Program)| {
            let timed = leads.iter().filter(|(case, _)| case.rows[at].seconds().is_some()).count();
            if timed < leads.len() && program.executable.is_ok() {
                format!("{} (on {timed})", label(program))
            } else {
                label(program)
            }
        };
        let own = format!("lifeplane {} ({})", env!("CARGO_PKG_VERSION"), label(&self.programs[0]));
        match Vec::from_iter(self.programs.iter().enumerate().skip(1).map(rival)).join(", ") {
            rivals if rivals.is_empty() => own,
            rivals => format!("{own} against {rivals}"),
        }
    }
}
