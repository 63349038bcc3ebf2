//! The census as a value, its file, and searches that are split or stopped.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use lifeplane::soup::{Census, SearchOptions, SoupSymmetry};
use lifeplane::{Control, Error, Limit, Rule, Stop};
use serde_json::{Value, json};

const SAVED: &str = include_str!("../saved/census-1.json");

fn blank() -> Census {
    Census::new("k_shown", SoupSymmetry::C1, Rule::LIFE)
}

fn extended(mut census: Census, soups: Range<u64>, threads: usize) -> Census {
    let stop = census.search(soups, SearchOptions::new().threads(threads), &Control::new());
    assert_eq!(stop.unwrap(), Stop::Finished);
    census
}

fn sum<'a>(parts: impl IntoIterator<Item = &'a Census>) -> Census {
    let mut sum = blank();
    parts.into_iter().for_each(|part| sum.merge(part).unwrap());
    sum
}

fn text_of(census: &Census) -> String {
    let mut json = Vec::new();
    census.write(&mut json).unwrap();
    String::from_utf8(json).unwrap()
}

/// The saved census, with the values at some JSON pointers replaced.
fn edited(changes: &[(&str, Value)]) -> Result<Census, Error> {
    let mut json: Value = serde_json::from_str(SAVED).unwrap();
    for (pointer, value) in changes {
        *json.pointer_mut(pointer).unwrap() = value.clone();
    }
    Census::read(json.to_string().as_bytes())
}

#[test]
fn neither_threads_nor_splits_nor_order_matter() {
    let whole = extended(blank(), 0..12, 1);
    let [a, b, c] = [0..3, 3..8, 8..12].map(|soups| extended(blank(), soups, 3));
    assert_eq!(sum([&a, &b, &c]), whole);
    assert_eq!(sum([&b, &sum([&c, &a])]), whole);
    let ends = sum([&c, &a]);
    assert_eq!(ends.missing(1..15), [3..8, 12..15]);
    assert_eq!(extended(ends, 0..12, 64), whole);
    assert_eq!(whole.rows()[0].samples.len(), 5);
    assert_eq!(whole.counts().map(|(_, count)| count).sum::<u64>(), whole.objects());
}

#[test]
fn the_last_indices_do_not_overflow() {
    let census = extended(blank(), u64::MAX - 2..u64::MAX, 2);
    assert_eq!(census.soups(), 2);
    assert_eq!(Census::read(text_of(&census).as_bytes()).unwrap(), census);
}

#[test]
fn a_refused_merge_says_why_and_changes_nothing() {
    let before = edited(&[]).unwrap();
    let mut census = before.clone();
    let overlap = census.merge(&extended(blank(), 11..13, 1)).unwrap_err();
    assert!(matches!(overlap, Error::CensusOverlap { soups, .. } if soups == (11..12)));
    for (name, other) in [
        ("seed", Census::new("k_other", SoupSymmetry::C1, Rule::LIFE)),
        ("symmetry", Census::new("k_shown", "D8_1".parse().unwrap(), Rule::LIFE)),
        ("rule", Census::new("k_shown", SoupSymmetry::C1, "B36/S23".parse().unwrap())),
    ] {
        let error = census.merge(&other).unwrap_err();
        assert!(matches!(error, Error::CensusMismatch { setting, .. } if setting == name));
    }
    let huge = edited(&[
        ("/first", json!(50)),
        ("/soups", json!(1)),
        ("/ranges", json!([[50, 51]])),
        ("/objects", json!(u64::MAX)),
        ("/census", json!([{"apgcode": "xs4_33", "count": u64::MAX, "samples": ["k_shown50"]}])),
    ]);
    assert!(matches!(census.merge(&huge.unwrap()), Err(Error::Limit(Limit::CensusSize))));
    assert_eq!(census, before);
}

#[test]
fn a_stopped_search_keeps_exactly_the_soups_that_it_finished() {
    let (mut census, flag) = (blank(), AtomicBool::new(true));
    for (control, stop) in [
        (Control::new().cancel_flag(&flag), Stop::Cancelled),
        (Control::new().deadline(Instant::now()), Stop::Deadline),
    ] {
        assert_eq!(census.search(0..9, SearchOptions::new(), &control).unwrap(), stop);
    }
    assert_eq!(census, blank());

    let options = SearchOptions::new().threads(3).watch(|so_far| match so_far.soups() {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert_eq!(census.search(0..u64::MAX, options, &Control::new()).unwrap(), Stop::Cancelled);
    assert!(census.soups() > 0);
    assert_eq!(census.ranges().fold(blank(), |again, soups| extended(again, soups, 2)), census);
}

/// Never regenerate the file.
#[test]
fn a_census_from_the_first_release_opens() {
    let saved = Census::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved/census-1.json"));
    let saved = saved.unwrap();
    assert_eq!(saved, extended(extended(blank(), 0..12, 2), 20..23, 2));
    let folder = tempfile::tempdir().unwrap();
    saved.save(folder.path().join("again.json")).unwrap();
    assert_eq!(Census::open(folder.path().join("again.json")).unwrap(), saved);
}

#[test]
fn a_damaged_file_is_refused_with_its_fault() {
    for length in (0..SAVED.trim_end().len()).step_by(37) {
        let error = Census::read(&SAVED.as_bytes()[..length]).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{error}");
    }
    assert!(Census::read("[".repeat(100_000).as_bytes()).is_err());
    for (pointer, value, fault) in [
        ("", json!([1]), "format"),
        ("/version", json!(2), "version 2"),
        ("/rule", json!("\u{1b}"), "rule"),
        ("/soups", json!(14), "soups"),
        ("/first", json!(-1), "first"),
        ("/ranges/1", json!([11, 14]), "ranges[1] overlaps"),
        ("/ranges/0", json!([12, 0]), "ranges[0]"),
        ("/unsettled", json!(16), "unsettled"),
        ("/exploded", json!(1), "exploded"),
        ("/undecided", json!(["k_shown1"]), "disagrees"),
        ("/undecided_ranges", json!([[12, 13]]), "not in"),
        ("/census/0/count", json!(u64::MAX), "add up"),
        ("/census/1/apgcode", json!("\u{1b}[2J"), "census[1]"),
        ("/census/2/apgcode", json!("xs4_33"), "twice"),
        ("/census/0/samples", json!([]), "samples"),
        ("/census/0/samples", json!(["k_shown01"]), "samples[0]"),
        ("/census/0/samples", json!(["k_shown2", "k_shown1"]), "order"),
        ("/census/0/samples", json!(["k_shown15"]), "not among"),
    ] {
        let message = edited(&[(pointer, value)]).unwrap_err().to_string();
        assert!(message.contains(fault) && !message.contains('\u{1b}'), "{pointer}: {message}");
    }
}

#[test]
fn any_number_of_undecided_soups_takes_little_room() {
    const MANY: u64 = 1 << 60;
    let census = edited(&[
        ("/soups", json!(MANY)),
        ("/ranges", json!([[0, MANY]])),
        ("/objects", json!(0)),
        ("/unsettled", json!(MANY)),
        ("/exploded", json!(MANY)),
        ("/undecided", (0..10_000).map(|index| format!("k_shown{index}")).collect()),
        ("/undecided_ranges", json!([[0, MANY]])),
        ("/census", json!([])),
    ]);
    let census = census.unwrap();
    assert_eq!(Census::read(text_of(&census).as_bytes()).unwrap(), census);
    assert!(census.to_string().contains("exploded: soup:C1:k_shown0, "));
}

#[test]
fn a_seed_stays_text() {
    let seed = "é\"\\\u{1b}[2J\u{9b}\u{202e}\n7";
    let census = extended(Census::new(seed, SoupSymmetry::C1, Rule::LIFE), 0..1, 1);
    assert_eq!(Census::read(text_of(&census).as_bytes()).unwrap(), census);
    for shown in [text_of(&census), census.to_string()] {
        assert!(!shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    }
}
