//! A long run that can be stopped and resumed: `cargo run --release --example glider_gun`.
//!
//! Each time, the Gosper gun runs for at most a second more towards generation 10^18.

use std::time::Duration;

use lifeplane::run::{Run, RunOptions};
use lifeplane::{Checkpoint, Control, Error, Options, Universe};

fn main() -> Result<(), Error> {
    let control = Control::new().time_limit(Duration::from_secs(1));
    let options = RunOptions::to(10u64.pow(18))
        .checkpoint(Checkpoint::new(std::env::temp_dir().join("glider_gun.mc")).resume(true))
        .series(std::env::temp_dir().join("glider_gun.csv"))
        .every(10u64.pow(12));
    let gun = Universe::load("gosper-gun", Options::new(), &control)?;
    let mut run = Run::new(gun, options, &control)?;
    println!("{:?}, with {:?}", run.finish()?, run.universe());
    Ok(())
}
