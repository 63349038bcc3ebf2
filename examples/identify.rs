//! Says what some patterns are: `cargo run --release --example identify`.

use lifeplane::analysis::Identity;
use lifeplane::{BigUint, Error, Universe, catalog};

fn main() -> Result<(), Error> {
    for name in ["pulsar", "loafer", "diehard", "r-pentomino", "gosper-gun"] {
        let universe: Universe = catalog::find(name).expect("built in").rle().parse()?;
        let identity = universe.identify()?;
        match &identity {
            Identity::Oscillator(cycle) => {
                println!("{name}: oscillates with period {}", cycle.period)
            }
            Identity::Spaceship(ship) => println!("{name}: flies at {}", ship.speed()),
            Identity::Dies { lifespan, .. } => println!("{name}: dies at generation {lifespan}"),
            Identity::Gun(gun) => println!("{name}: fires every {} generations", gun.period),
            Identity::Settles(ash) => {
                println!("{name}: settles at generation {} into", ash.lifespan);
                for entry in &ash.census {
                    println!("  {:>2} {}", entry.count, entry.name.unwrap_or(&entry.apgcode));
                }
            }
            other => println!("{name}: {other:?}"),
        }
        if let Some(population) = identity.population_at(&BigUint::from(10u8).pow(30)) {
            println!("  {population} cells at generation 10^30");
        }
    }
    Ok(())
}
