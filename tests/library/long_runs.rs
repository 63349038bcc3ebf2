//! Runs and searches that are stopped and resumed.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use lifeplane::run::{Run, RunOptions};
use lifeplane::soup::{Census, CensusSearch, SearchOptions, SoupSymmetry};
use lifeplane::{Checkpoint, Control, Error, Rule, Stop, Universe};

use crate::support::built_in;

fn options(folder: &Path, end: u32) -> RunOptions {
    let checkpoint = Checkpoint::new(folder.join("saved.mc")).resume(true);
    RunOptions::to(end).checkpoint(checkpoint).series(folder.join("rows.csv")).every(7u8)
}

fn run(name: &str, options: RunOptions) -> Result<Run<'static>, Error> {
    Run::new(built_in(name).into(), options, &Control::new())
}

#[test]
fn a_run_in_parts_has_the_rows_and_cells_of_an_unbroken_one() {
    let [parts, whole] = [&[0, 100, 100, 700, 1000][..], &[1000]].map(|ends| {
        let folder = tempfile::tempdir().unwrap();
        for &end in ends {
            let stop = run("acorn", options(folder.path(), end)).unwrap().finish().unwrap();
            assert_eq!(stop, Stop::Finished);
        }
        let rows = fs::read_to_string(folder.path().join("rows.csv")).unwrap();
        (rows, Universe::open(folder.path().join("saved.mc")).unwrap())
    });
    assert_eq!(parts, whole);
    assert_eq!(whole.0.lines().count(), 1 + 143 + 1);
    assert_eq!(whole.1.to_pattern().unwrap(), built_in("acorn").after(1000).unwrap());
}

#[test]
fn rows_that_are_ahead_of_the_checkpoint_are_cut_back() {
    let folder = tempfile::tempdir().unwrap();
    let rows = folder.path().join("rows.csv");
    let _ = run("blinker", options(folder.path(), 7)).unwrap().finish().unwrap();
    fs::write(&rows, fs::read_to_string(&rows).unwrap() + "14,99\n21,9").unwrap();
    let _ = run("blinker", options(folder.path(), 15)).unwrap().finish().unwrap();
    assert_eq!(fs::read_to_string(rows).unwrap(), "generation,population\n0,3\n7,3\n14,3\n15,3\n");
}

#[test]
fn a_stopped_run_is_saved() {
    let (folder, flag) = (tempfile::tempdir().unwrap(), AtomicBool::new(true));
    let (start, control) = (built_in("acorn").into(), Control::new().cancel_flag(&flag));
    let mut run = Run::new(start, options(folder.path(), 1000), &control).unwrap();
    assert_eq!((run.finish().unwrap(), run.is_saved()), (Stop::Cancelled, true));
    assert!(!run.into_universe().has_origin());
}

#[test]
fn files_that_are_not_this_runs_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, rows) = (folder.path().join("saved.mc"), folder.path().join("rows.csv"));
    let mut first = run("acorn", options(folder.path(), 70)).unwrap();
    let _ = first.finish().unwrap();
    let before = [&saved, &rows].map(|path| fs::read(path).unwrap());
    let again = || options(folder.path(), 140);
    assert!(matches!(run("acorn", again()), Err(Error::InUse(_))));
    drop(first);
    assert!(matches!(run("glider", again()), Err(Error::WrongCheckpoint { .. })));
    assert!(matches!(run("acorn", again().every(5u8)), Err(Error::WrongSeries { .. })));
    assert!(matches!(run("acorn", again().series(&saved)), Err(Error::SameFile(_))));
    assert!(matches!(run("acorn", options(folder.path(), 7)), Err(Error::PastGeneration { .. })));
    let afresh = again().checkpoint(Checkpoint::new(&saved));
    assert!(matches!(run("acorn", afresh), Err(Error::CheckpointExists(_))));
    assert_eq!([&saved, &rows].map(|path| fs::read(path).unwrap()), before);
}

#[test]
fn a_search_keeps_its_seed_and_its_lock() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("census.json");
    let search = |soups, seed| {
        let checkpoint = Some(Checkpoint::new(&path).resume(true));
        CensusSearch::new(soups, seed, SoupSymmetry::C1, Rule::LIFE, checkpoint)
    };
    for (soups, seed) in [(0..10, Some("k_shown")), (0..30, None)] {
        let mut search_so_far = search(soups, seed).unwrap();
        assert!(matches!(search(0..30, None), Err(Error::InUse(_))));
        let _ = search_so_far.finish(SearchOptions::new(), &Control::new()).unwrap();
    }
    let mut unbroken = Census::new("k_shown", SoupSymmetry::C1, Rule::LIFE);
    let _ = unbroken.search(0..30, SearchOptions::new(), &Control::new()).unwrap();
    assert_eq!(Census::open(&path).unwrap(), unbroken);
    assert!(matches!(search(0..20, None), Err(Error::WrongCheckpoint { .. })));
    assert!(matches!(search(0..30, Some("k_other")), Err(Error::WrongCheckpoint { .. })));
}
