//! Counting objects by kind.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::identity::{CensusEntry, Object};

/// Counts objects by their apgcodes, commonest first.
pub fn census(objects: &[Object]) -> Vec<CensusEntry> {
    let mut entries = HashMap::<&str, CensusEntry, FxBuildHasher>::default();
    for Object { apgcode, name, .. } in objects {
        let first = || CensusEntry { apgcode: apgcode.clone(), name: *name, count: 0 };
        entries.entry(apgcode).or_insert_with(first).count += 1;
    }
    let mut census: Vec<CensusEntry> = entries.into_values().collect();
    census.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode.cmp(&b.apgcode)));
    census
}
