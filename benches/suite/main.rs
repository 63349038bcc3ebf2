//! The `criterion` suite. `cargo bench --bench suite -- engines` runs one group of it.

mod analysis;
mod engines;
mod files;
mod grid;
mod small;
mod sparse;
mod support;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .configure_from_args();
    grid::in_place(&mut criterion);
    sparse::hashers(&mut criterion);
    small::calls(&mut criterion);
    engines::from_glider_to_soup(&mut criterion);
    engines::rules(&mut criterion);
    engines::growth(&mut criterion);
    files::parsing(&mut criterion);
    files::pictures(&mut criterion);
    analysis::identify(&mut criterion);
    criterion.final_summary();
}
