//! Reading files and drawing pictures.

use criterion::{Criterion, Throughput};
use lifeplane::render::Camera;
use lifeplane::{Format, Universe};

use crate::support::{built_in, file, soup};

/// In bytes a second. The larger soup has ten times the cells.
pub fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parsing");
    for (size, side) in [("x1", 500), ("x10", 1581)] {
        let universe = Universe::from(soup(1, side));
        for format in
            [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell, Format::Json]
        {
            let bytes = file(&universe, format);
            group.throughput(Throughput::Bytes(bytes.len() as u64));
            group.bench_function(format!("{format}/{size}"), |bencher| {
                bencher.iter(|| Universe::read(&bytes[..]).unwrap());
            });
        }
    }
}

/// One 1024×1024 frame of the whole gun, in pixels a second.
pub fn pictures(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pictures");
    group.throughput(Throughput::Elements(1024 * 1024));
    for exponent in [4, 18] {
        let mut gun = Universe::from(built_in("gosper-gun"));
        gun.advance(10u64.pow(exponent)).unwrap();
        let bounds = gun.bounds().unwrap();
        let scale = bounds.width.bits() as u32 - 10;
        let camera = Camera::new(bounds.x, bounds.y, 1024, 1024, scale).unwrap();
        group.bench_function(format!("gun at 1e{exponent}"), |bencher| {
            bencher.iter(|| camera.picture(&gun).unwrap());
        });
    }
}
