//! A long run that can be watched, stopped and resumed: `cargo run --release --example glider_gun`.
//!
//! Each time, the Gosper gun runs for at most a second towards generation 10^1000, and is saved.

use std::time::{Duration, Instant};

use lifeplane::{BigUint, Control, Error, Stop, Universe, catalog};

fn main() -> Result<(), Error> {
    let checkpoint = std::env::temp_dir().join("glider_gun.mc");
    let mut gun = if checkpoint.exists() {
        Universe::open(&checkpoint)?
    } else {
        let mut gun: Universe = catalog::find("gosper-gun").expect("built in").rle().parse()?;
        for sample in gun.series(&30u8.into(), &120u8.into())? {
            let sample = sample?;
            println!("generation {:>3}: {} cells", sample.generation, sample.population);
        }
        gun
    };

    let digits = |number: BigUint| number.to_string().len();
    let mut control = Control::new()
        .deadline(Instant::now() + Duration::from_secs(1))
        .progress(|gun| println!("the generation has {} digits", digits(gun.generation())));
    let stop = gun.run_to(&BigUint::from(10u8).pow(1000), &mut control)?;
    gun.save(&checkpoint)?;

    match stop {
        Stop::Finished => println!("done: the population has {} digits", digits(gun.population())),
        _ => println!("stopped: run this again to go on"),
    }
    println!("saved in {}", checkpoint.display());
    Ok(())
}
