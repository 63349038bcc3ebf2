//! Times shifting, turning, combining and searching a large pattern, beside Python's lifelib.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lifeplane::{BigUint, Control, Symmetry, Universe};

use crate::support::built_in;

/// Each operation is timed once on a fresh tree, since lifelib remembers its results.
const LIFELIB: &str = "
import sys, time, lifelib
rules = lifelib.load_rules('b3s23')
for name in ['shift', 'turn', 'xor', 'find']:
    tree = rules.lifetree(n_layers=1, memory=4000)
    pattern = tree.load(sys.argv[1])
    other = pattern(7, -3) if name == 'xor' else None
    block = tree.pattern('2o$2o!')
    start = time.perf_counter()
    if name == 'shift': result = pattern(7, -3)
    if name == 'turn': result = pattern('rccw')
    if name == 'xor': result = pattern ^ other
    if name == 'find': result = pattern.match(block, halo='3o$3o$3o!')
    population = result.population
    print(time.perf_counter() - start, population)";

/// Prints a row for each operation on the pattern in a macrocell file.
pub fn compare(path: &Path) -> Result<()> {
    let output = Command::new("python3").args(["-c", LIFELIB]).arg(path).output()?;
    ensure!(output.status.success(), "lifelib failed: {}", String::from_utf8_lossy(&output.stderr));
    let output = String::from_utf8(output.stdout)?;
    let rows: Vec<_> = output.lines().collect();

    let (pattern, block) = (Universe::open(path)?, built_in("block"));
    let other = pattern.translated(7, -3)?;
    let operations: [(&str, &dyn Fn() -> Result<BigUint>); 4] = [
        ("shift", &|| Ok(pattern.translated(7, -3)?.population())),
        ("turn", &|| Ok(pattern.transformed(Symmetry::Rotate270)?.population())),
        ("xor", &|| Ok((&pattern ^ &other)?.population())),
        ("find", &|| Ok(pattern.find_exact(&block, &Control::new())?.count())),
    ];
    for ((name, operation), row) in
        operations.into_iter().zip(&rows[rows.len().saturating_sub(4)..])
    {
        let started = Instant::now();
        let (population, ours) = (operation()?, started.elapsed().as_secs_f64());
        let (theirs, count) = row.split_once(' ').context("no time")?;
        ensure!(
            count.parse::<BigUint>()? == population,
            "{name}: lifelib counts {count}, not {population}"
        );
        let theirs: f64 = theirs.parse()?;
        println!("{name:26}{ours:>11.3}{theirs:>11.3}{:>10.1}x", theirs / ours);
    }
    Ok(())
}
