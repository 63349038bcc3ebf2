//! What a comparison has measured, and the leads that follow from it.

use std::time::Duration;

use lifeplane::BigUint;

use super::samples::Samples;

/// Why a program has no time that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Missing,
    Unreadable,
    Unsupported,
    Skipped,
    Failed,
    TimeLimit,
    Disagrees,
    /// It finished, but lifeplane has no population to hold it to.
    Unchecked,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Unreadable => "unreadable",
            Self::Unsupported => "unsupported",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::TimeLimit => "time-limit",
            Self::Disagrees => "disagrees",
            Self::Unchecked => "unchecked",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub status: Status,
    pub advice: String,
}

impl Mark {
    pub fn new(status: Status, advice: impl Into<String>) -> Self {
        Self { status, advice: advice.into() }
    }
}

/// What one run took.
#[derive(Clone, Copy)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// The runs of one algorithm, in seconds and bytes.
pub struct Timing {
    pub wall: Samples,
    pub cpu: Samples,
    pub memory: Samples,
}

impl Timing {
    pub fn add(timing: &mut Option<Self>, Usage { wall, cpu, peak_bytes }: Usage) {
        let values = [wall.as_secs_f64(), cpu.as_secs_f64(), peak_bytes as f64];
        if let Some(Self { wall, cpu, memory }) = timing {
            [wall, cpu, memory].into_iter().zip(values).for_each(|(all, value)| all.add(value));
        } else {
            let [wall, cpu, memory] = values.map(Samples::new);
            *timing = Some(Self { wall, cpu, memory });
        }
    }
}

/// How one program did on one pattern.
pub struct Row {
    pub program: &'static str,
    pub algorithm: Option<String>,
    pub timing: Option<Timing>,
    pub mark: Option<Mark>,
    /// What went wrong with its other algorithms.
    pub notes: Vec<String>,
}

impl Row {
    pub fn marked(program: &'static str, algorithm: Option<String>, mark: Mark) -> Self {
        Self { program, algorithm, timing: None, mark: Some(mark), notes: Vec::new() }
    }

    /// The median wall time, if it counts.
    pub fn seconds(&self) -> Option<f64> {
        self.timing.as_ref().filter(|_| self.mark.is_none()).map(|timing| timing.wall.median())
    }

    pub fn status(&self) -> Option<Status> {
        self.mark.as_ref().map(|mark| mark.status)
    }

    /// Its advice and its notes.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.mark.iter().map(|mark| &mark.advice).chain(&self.notes).map(String::as_str)
    }
}

/// One pattern.
#[derive(Default)]
pub struct Case {
    pub name: String,
    pub rule: Option<String>,
    pub generations: Option<BigUint>,
    /// What lifeplane counted in the end.
    pub population: Option<BigUint>,
    /// That of lifeplane, and then those of its rivals.
    pub rows: Vec<Row>,
}

impl Case {
    /// How many times as long as lifeplane a program took.
    pub fn ratio(&self, row: &Row) -> Option<f64> {
        Some(row.seconds()? / self.rows[0].seconds()?)
    }

    /// The lead over the fastest rival.
    pub fn lead(&self) -> Option<f64> {
        self.rows[1..].iter().filter_map(|row| self.ratio(row)).reduce(f64::min)
    }

    /// Whether a rival finished and lifeplane did not.
    fn is_forfeit(&self) -> bool {
        self.rows[0].seconds().is_none() && self.rows[1..].iter().any(|row| row.timing.is_some())
    }
}

/// Each case is in one of the lists.
pub struct Summary<'a> {
    /// With the least first.
    pub leads: Vec<(&'a Case, f64)>,
    /// The losses that have no figure, since lifeplane did not finish.
    pub forfeits: Vec<&'a Case>,
    pub uncompared: Vec<&'a Case>,
}

impl<'a> Summary<'a> {
    pub fn of(cases: &'a [Case]) -> Self {
        let mut leads: Vec<_> = cases.iter().filter_map(|it| Some((it, it.lead()?))).collect();
        leads.sort_by(|a, b| a.1.total_cmp(&b.1));
        let others = cases.iter().filter(|case| case.lead().is_none());
        let (forfeits, uncompared) = others.partition(|case| case.is_forfeit());
        Self { leads, forfeits, uncompared }
    }

    pub fn geometric_mean(&self) -> Option<f64> {
        let sum: f64 = self.leads.iter().map(|(_, lead)| lead.ln()).sum();
        (!self.leads.is_empty()).then(|| (sum / self.leads.len() as f64).exp())
    }

    /// The worst first, each with its lead if it has one.
    pub fn losses(&self) -> impl Iterator<Item = (&'a Case, Option<f64>)> {
        let slower = self.leads.iter().take_while(|(_, lead)| *lead < 1.0);
        let forfeits = self.forfeits.iter().map(|&case| (case, None));
        forfeits.chain(slower.map(|&(case, lead)| (case, Some(lead))))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A case in which each program took so many seconds, or has a mark.
    pub fn case(name: &str, rows: &[Result<u64, Status>]) -> Case {
        let row = |outcome: &Result<u64, Status>| {
            let (wall, mut timing) = (Duration::from_secs(outcome.unwrap_or(1)), None);
            if *outcome != Err(Status::TimeLimit) {
                Timing::add(&mut timing, Usage { wall, cpu: wall, peak_bytes: 1 });
            }
            let mark = outcome.err().map(|status| Mark::new(status, ""));
            Row { program: "it", algorithm: None, timing, mark, notes: Vec::new() }
        };
        Case { name: name.into(), rows: rows.iter().map(row).collect(), ..Case::default() }
    }

    #[test]
    fn a_lead_is_over_the_fastest_rival_that_agrees_and_no_loss_is_left_out() {
        let cases = [
            case("won", &[Ok(2), Ok(100), Ok(16), Err(Status::Disagrees)]),
            case("lost", &[Ok(4), Ok(2)]),
            case("unfinished", &[Err(Status::TimeLimit), Err(Status::Unchecked)]),
            case("faltered", &[Err(Status::TimeLimit), Ok(1)]),
            case("alone", &[Ok(1), Err(Status::TimeLimit)]),
        ];
        let summary = Summary::of(&cases);
        assert!((summary.geometric_mean().unwrap() - 2.0).abs() < 1e-9);
        let losses = Vec::from_iter(summary.losses().map(|(case, lead)| (&*case.name, lead)));
        assert_eq!(losses, [("unfinished", None), ("faltered", None), ("lost", Some(0.5))]);
        assert_eq!(Vec::from_iter(summary.uncompared.iter().map(|it| &it.name)), ["alone"]);
    }
}
