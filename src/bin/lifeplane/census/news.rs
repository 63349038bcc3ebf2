//! What a search says as it goes: its progress, its rare finds, and that a rule explodes.

use std::collections::HashSet;
use std::time::Instant;

use lifeplane::soup::Census;

use crate::progress::StatusLine;
use crate::text::{self, brief};

/// An object is rare if it is at most one in so many.
const RARITY: u64 = 1000;

/// Smaller still lifes come in too many kinds to be news.
const LARGE_STILL_LIFE: u64 = 30;

pub struct News {
    line: StatusLine,
    started: Instant,
    soups_at_start: u64,
    wanted: u64,
    told: HashSet<String>,
    has_warned: bool,
}

impl News {
    /// For a search that takes `census` up to `wanted` soups.
    pub fn new(census: &Census, wanted: u64) -> Self {
        Self {
            line: StatusLine::new(),
            started: Instant::now(),
            soups_at_start: census.soups(),
            wanted,
            told: rare_objects(census).map(String::from).collect(),
            has_warned: false,
        }
    }

    pub fn show(&mut self, census: &Census) {
        self.tell_finds(census);
        if self.line.is_due() {
            let soups = census.soups();
            let millis = self.started.elapsed().as_millis().max(1);
            let rate = u128::from(soups - self.soups_at_start) * 1000 / millis;
            let percent = u128::from(soups) * 100 / u128::from(self.wanted.max(1));
            let (soups, rate, kinds) = (brief(soups), brief(rate), brief(census.counts().len()));
            self.line.draw(percent as usize, &format!("{soups} soups  {rate}/s  {kinds} kinds"));
        }
    }

    pub fn tell_finds(&mut self, census: &Census) {
        if census.exploded() > 0 && !self.has_warned {
            self.has_warned = true;
            self.line.erase();
            text::tell(format_args!(
                "warning: soups explode under {} ({} of {} so far). They stay undecided, and add \
                 to no count",
                census.rule(),
                brief(census.exploded()),
                brief(census.soups()),
            ));
        }
        let new: HashSet<_> = rare_objects(census).filter(|it| !self.told.contains(*it)).collect();
        if new.is_empty() {
            return;
        }
        self.line.erase();
        for row in census.rows().iter().filter(|row| new.contains(row.apgcode)) {
            let name = row.name.map(|name| format!(" ({name})")).unwrap_or_default();
            let soup = format!("soup:{}:{}{}", census.symmetry(), census.seed(), row.samples[0]);
            text::tell(format_args!("Found {}{name} in {soup}", row.apgcode));
            self.told.insert(row.apgcode.into());
        }
    }
}

fn rare_objects(census: &Census) -> impl Iterator<Item = &str> {
    let most = census.objects() / RARITY;
    let rare =
        census.counts().filter(move |&(apgcode, count)| count <= most && is_notable(apgcode));
    rare.map(|(apgcode, _)| apgcode)
}

fn is_notable(apgcode: &str) -> bool {
    let prefix = apgcode.split_once('_').map_or(apgcode, |(prefix, _)| prefix);
    match prefix.strip_prefix("xs") {
        Some(cells) => cells.parse().is_ok_and(|cells: u64| cells >= LARGE_STILL_LIFE),
        None => prefix != "xp2",
    }
}
