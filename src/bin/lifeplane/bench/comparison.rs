//! Comparing lifeplane with its rivals, as whole processes, on any number of patterns.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use lifeplane::internal::Target;

use super::contest::{self, Contest};
use super::program::Program;
use super::results::{Case, Mark, Row, Status, Summary};
use super::setting::Setting;
use super::workload::{self, Source, Workload};
use super::{Args, chart, export, table};
use crate::failure::wrong_usage;
use crate::{output, standard, stopping};

pub fn run(args: &Args) -> Result<()> {
    if !args.against.is_empty() && args.engines().count() > 1 {
        return Err(wrong_usage("--against compares one --engine with the peers"));
    }
    let sources = workload::sources(&args.paths)?;
    let [csv, plot] = targets(args, &sources)?;
    let is_output_taken = args.json || csv.iter().chain(&plot).any(Target::is_standard_output);
    let has_files = csv.is_some() || plot.is_some();
    let show = |text: String| {
        if is_output_taken {
            if io::stderr().is_terminal() {
                standard::write_error(&text);
            }
            return Ok(());
        }
        match standard::output()?.write_all(text.as_bytes()) {
            // The files are still wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && has_files => Ok(()),
            written => written,
        }
    };

    // To exit at once would leave a peer's own children running.
    stopping::defer_repeated_signals();
    let (setting, mut cases) = (Setting::new(args)?, Vec::new());
    show(table::heading(&setting))?;
    for source in &sources {
        let case = measure(source, &setting, args)?;
        show(table::case(&case))?;
        cases.push(case);
    }
    let summary = Summary::of(&cases);
    show(table::summary(&summary))?;

    let write = |target: Target, text: String| {
        target.write((&stopping::control()).into(), |out| Ok(out.write_all(text.as_bytes())?))
    };
    csv.map(|target| write(target, export::csv(&setting, &cases))).transpose()?;
    if let Some(target) = plot {
        write(target, chart::svg(&setting.title(&summary.leads), &setting.hardware, &summary)?)?;
    }
    if args.json {
        standard::print_line(&export::json(&setting, &cases, &summary).to_string())?;
    }
    let rows = || cases.iter().flat_map(|case| &case.rows);
    if rows().any(|row| row.program == "lifeplane" && row.status() == Some(Status::Disagrees)) {
        bail!(super::engines::DISAGREEMENT);
    }
    if let Some(mark) = rows().next().and_then(|row| row.mark.as_ref()) {
        ensure!(rows().any(|row| row.timing.is_some()), "nothing was timed: {}", mark.advice);
    }
    Ok(())
}

/// The CSV and the plot. They are checked now, since the work may take an hour.
fn targets(args: &Args, sources: &[Source]) -> Result<[Option<Target>; 2]> {
    args.plot.as_deref().map(output::check_plot_name).transpose()?;
    let target = |path: Option<&Path>, flag: &str| {
        let Some(target) = path.map(output::target).transpose()? else { return Ok(None) };
        if args.json && target.is_standard_output() {
            return Err(wrong_usage(&format!(
                "--json and {flag} cannot both take standard output"
            )));
        }
        match sources.iter().find(|source| target.overwrites(&source.path)) {
            Some(Source { name, .. }) => {
                Err(wrong_usage(&format!("{flag} would overwrite the pattern {name}")))
            }
            None => Ok(Some(target)),
        }
    };
    let both = [target(args.csv.as_deref(), "--csv")?, target(args.plot.as_deref(), "--plot")?];
    Target::check_apart(both.iter().flatten())?;
    Ok(both)
}

fn measure(source: &Source, setting: &Setting, args: &Args) -> Result<Case> {
    let Setting { programs, runs, .. } = setting;
    let case = Case { name: source.name.clone(), ..Case::default() };
    let marked = |program: &Program, mark| Row::marked(program.name(), program.engine(), mark);
    let work = match Workload::new(source, &args.loading)? {
        Ok(work) => work,
        Err(mark) => return Ok(Case { rows: vec![marked(&programs[0], mark)], ..case }),
    };
    let case = Case { rule: Some(work.rule.clone()), ..case };
    let generations = match &args.generations {
        None => contest::length(&programs[1..], &work, args.time_limit)?,
        given => given.clone(),
    };
    let Some(generations) = generations else {
        let skipped = || Mark::new(Status::Skipped, "no rival can choose a length; give -g");
        let row = |it: &Program| marked(it, it.entrants(&work).err().unwrap_or_else(skipped));
        return Ok(Case { rows: programs.iter().map(row).collect(), ..case });
    };
    let mut contest = Contest {
        work: &work,
        generations: &generations,
        limit: args.time_limit,
        population: None,
    };
    let rows = contest.run(programs, *runs)?;
    Ok(Case { population: contest.population, generations: Some(generations), rows, ..case })
}
