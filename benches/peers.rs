//! Times lifeplane beside `bgolly` and Python's lifelib, where they are installed.
//!
//! ```text
//! cargo bench --bench peers                            built-in and generated patterns
//! cargo bench --bench peers -- pi.mc 268435456 ...     those, and each FILE for so many generations
//! ```
//!
//! lifeplane and `bgolly` are timed as whole processes. lifelib is timed inside Python, from loading
//! the file to counting the cells, so that it does not pay for the interpreter.
//!
//! A second table times shifting, turning, combining and searching a large pattern beside lifelib.
//! A third times the population of each built-in gun at every generation, and the benchmark
//! fails if that is not 30 times as fast as `bgolly`.

mod algebra;
mod support;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use lifeplane::analysis::Identity;
use lifeplane::{BigUint, Format, Rule, Universe, catalog};

use self::support::{built_in, file, soup};

const RUNS: usize = 3;
const TIME_LIMIT: Duration = Duration::from_secs(5);

const SERIES_GENERATIONS: &str = "100000";
const SERIES_LEAD: f64 = 30.0;

const LIFELIB: &str = "
import sys, time, lifelib
tree = lifelib.load_rules('b3s23').lifetree(n_layers=1, memory=4000)
start = time.perf_counter()
population = tree.load(sys.argv[1])[int(sys.argv[2])].population
print(time.perf_counter() - start, population)";

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Lifeplane,
    Golly(&'static str),
    Lifelib,
}

struct Workload {
    name: String,
    path: PathBuf,
    generations: BigUint,
}

impl Runner {
    fn name(self) -> &'static str {
        match self {
            Self::Lifeplane => "lifeplane",
            Self::Golly(algorithm) => algorithm,
            Self::Lifelib => "lifelib",
        }
    }

    /// The seconds and the population, or `None` past the time limit.
    fn run(
        self,
        work: &Workload,
        end: &BigUint,
        limit: Duration,
    ) -> Result<Option<(f64, BigUint)>> {
        let (count, end) = (work.generations.to_string(), end.to_string());
        let (program, arguments) = match self {
            Self::Lifeplane => {
                (env!("CARGO_BIN_EXE_lifeplane"), vec!["run", "--json", "-g", &count])
            }
            Self::Golly(algorithm) => ("bgolly", vec!["-a", algorithm, "-M", "4000", "-m", &end]),
            Self::Lifelib => ("python3", vec!["-c", LIFELIB]),
        };
        let mut command = Command::new(program);
        command.args(arguments).arg(&work.path).args((self == Self::Lifelib).then_some(&count));
        let Some((seconds, output)) = timed(&mut command, limit)? else { return Ok(None) };
        let mut words = output.split_whitespace().rev();
        let population = match self {
            Self::Lifeplane => serde_json::from_str::<serde_json::Value>(&output)?["population"]
                .as_str()
                .map(String::from),
            _ => words.next().map(|word| word.replace(',', "")),
        };
        let seconds =
            if self == Self::Lifelib { words.next().context("no time")?.parse()? } else { seconds };
        Ok(Some((seconds, population.context("no population")?.parse()?)))
    }
}

/// The seconds and standard output of a command, unless it passes the limit.
fn timed(command: &mut Command, limit: Duration) -> Result<Option<(f64, String)>> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut pipe = child.stdout.take().context("no pipe")?;
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::spawn(move || {
        let mut text = String::new();
        sender.send(pipe.read_to_string(&mut text).map(|_| text))
    });
    let Ok(output) = receiver.recv_timeout(limit) else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    ensure!(child.wait()?.success(), "it failed");
    Ok(Some((started.elapsed().as_secs_f64(), output?)))
}

fn installed_peers() -> Vec<Runner> {
    let mut peers = Vec::new();
    if Command::new("bgolly").output().is_ok() {
        peers.extend([Runner::Golly("QuickLife"), Runner::Golly("HashLife")]);
    } else {
        println!("Not found: bgolly, which comes with Golly.");
    }
    // The first use compiles the rule, which must not count against the time limit.
    let probe = Command::new("python3")
        .args(["-c", "import lifelib; lifelib.load_rules('b3s23')"])
        .output();
    if probe.is_ok_and(|probe| probe.status.success()) {
        peers.push(Runner::Lifelib);
    } else {
        println!("Not found: lifelib (pip install python-lifelib).");
    }
    peers
}

fn workloads(folder: &Path, words: &[String]) -> Result<Vec<Workload>> {
    let mut workloads = Vec::new();
    for (name, pattern, rule, exponent) in [
        ("lidka", built_in("lidka"), "Life", 15),
        ("gosper-gun", built_in("gosper-gun"), "Life", 30),
        ("soup of 1024", soup(1, 1024), "Life", 13),
        ("soup of 512", soup(2, 512), "Life", 30),
        ("Day & Night soup", soup(3, 1024), "Day & Night", 11),
    ] {
        let path = folder.join(format!("{}.rle", workloads.len()));
        fs::write(&path, file(&Universe::new(pattern, rule.parse()?), Format::Rle))?;
        let generations = BigUint::from(1u8) << exponent;
        workloads.push(Workload { name: format!("{name}, 2^{exponent}"), path, generations });
    }
    for pair in words.chunks(2) {
        let [path, count] = pair else { bail!("{}: expected FILE GENERATIONS", pair[0]) };
        let generations = count.parse().with_context(|| format!("{count}: expected digits"))?;
        workloads.push(Workload { name: path.clone(), path: path.into(), generations });
    }
    Ok(workloads)
}

/// One row of the table: the median of each runner, and the lead over the fastest peer.
fn compare(work: &Workload, peers: &[Runner]) -> Result<String> {
    let start = Universe::open(&work.path)?;
    let end = start.generation() + &work.generations;
    let median = |runner: Runner, limit| -> Result<Option<(f64, BigUint)>> {
        let runs = (0..RUNS).map(|_| runner.run(work, &end, limit));
        let runs: Result<Option<Vec<_>>> = runs.collect();
        Ok(runs.context(runner.name())?.map(|mut runs| {
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            runs.swap_remove(RUNS / 2)
        }))
    };
    let (ours, population) = median(Runner::Lifeplane, Duration::MAX)?.context("no result")?;
    let limit = TIME_LIMIT.max(Duration::from_secs_f64(10.0 * ours));

    let (mut row, mut fastest) = (format!("{ours:>11.3}"), None::<f64>);
    for &peer in peers {
        let cell = if peer == Runner::Lifelib && start.rule() != Rule::LIFE {
            "-".into()
        } else if let Some((seconds, theirs)) = median(peer, limit)? {
            ensure!(
                theirs == population,
                "{} counts {theirs} cells, not {population}",
                peer.name()
            );
            fastest = Some(fastest.map_or(seconds, |fastest| fastest.min(seconds)));
            format!("{seconds:.3}")
        } else {
            format!("> {}", limit.as_secs())
        };
        row += &format!("{cell:>11}");
    }
    Ok(row + &fastest.map(|seconds| format!("{:>10.1}x", seconds / ours)).unwrap_or_default())
}

/// The median seconds of a command that prints a row for each generation, and their populations.
fn time_series(command: &mut Command, limit: Duration) -> Result<Option<(f64, Vec<u64>)>> {
    let runs: Result<Option<Vec<_>>> = (0..RUNS).map(|_| timed(command, limit)).collect();
    let Some(mut runs) = runs? else { return Ok(None) };
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (seconds, output) = runs.swap_remove(RUNS / 2);
    // Golly writes `1,000: 213` where lifeplane writes `1000,213`.
    let populations = output.lines().filter_map(|line| {
        let (_, population) = line.split_once(": ").or_else(|| line.split_once(','))?;
        population.replace(',', "").parse().ok()
    });
    Ok(Some((seconds, populations.collect())))
}

/// Prints a row for the series of each built-in gun, and returns the guns that lead by too little.
fn compare_series(folder: &Path, golly: &[Runner]) -> Result<Vec<&'static str>> {
    let mut laggards = Vec::new();
    for entry in catalog::all() {
        let (name, gun) = (entry.name(), entry.rle().parse::<Universe>()?);
        if !matches!(gun.identify()?, Identity::Gun(_)) {
            continue;
        }
        let path = folder.join(format!("{name}.rle"));
        fs::write(&path, file(&gun, Format::Rle))?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifeplane"));
        command.args(["run", "--series", "-", "-g", SERIES_GENERATIONS]).arg(&path);
        let (ours, populations) = time_series(&mut command, Duration::MAX)?.context("no result")?;

        // A peer that passes the limit took at least that long.
        let limit = TIME_LIMIT.max(Duration::from_secs_f64(SERIES_LEAD * ours));
        let (mut row, mut fastest) = (format!("{ours:>11.3}"), limit.as_secs_f64());
        for algorithm in golly.iter().map(|peer| peer.name()) {
            let mut command = Command::new("bgolly");
            command.args(["-a", algorithm, "-M", "4000", "-i", "1", "-m", SERIES_GENERATIONS]);
            let Some((seconds, theirs)) = time_series(command.arg(&path), limit)? else {
                row += &format!("{:>11}", format!("> {}", limit.as_secs()));
                continue;
            };
            ensure!(theirs == populations, "{name}: {algorithm} gives another series");
            fastest = fastest.min(seconds);
            row += &format!("{seconds:>11.3}");
        }
        println!("{name:26}{row}{:>10.1}x", fastest / ours);
        laggards.extend((fastest < SERIES_LEAD * ours).then_some(name));
    }
    Ok(laggards)
}

fn print_header(title: &str, peers: &[Runner]) {
    let names = [Runner::Lifeplane].iter().chain(peers).map(|runner| runner.name());
    let header: String = names.chain(["lead"]).map(|name| format!("{name:>11}")).collect();
    println!("{title:26}{header}");
}

fn main() -> Result<()> {
    // Cargo adds `--bench`, and also passes on what is meant for the criterion suite.
    let words: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Some(word) = words.first().filter(|word| !Path::new(word).exists()) {
        println!("{word} is not a file, so the comparison with peers is skipped.");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let (workloads, peers) = (workloads(folder.path(), &words)?, installed_peers());
    print_header("median seconds", &peers);
    for work in &workloads {
        println!("{:26}{}", work.name, compare(work, &peers).with_context(|| work.name.clone())?);
    }
    if peers.contains(&Runner::Lifelib) {
        println!();
        print_header("ash of a soup of 4096", &[Runner::Lifelib]);
        let path = folder.path().join("ash.mc");
        Universe::from(soup(4, 4096)).after(1000u32)?.save(&path)?;
        algebra::compare(&path)?;
    }
    let golly: Vec<Runner> = peers.into_iter().filter(|&peer| peer != Runner::Lifelib).collect();
    if !golly.is_empty() {
        println!();
        print_header(&format!("series to {SERIES_GENERATIONS}"), &golly);
        let laggards = compare_series(folder.path(), &golly)?;
        ensure!(laggards.is_empty(), "the lead is under {SERIES_LEAD}x on {}", laggards.join(", "));
    }
    Ok(())
}
