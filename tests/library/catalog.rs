//! The built-in patterns against their published figures.

use lifeplane::analysis::Identity;
use lifeplane::{Universe, catalog};

use crate::support::built_in;

fn described(name: &str) -> String {
    match Universe::from(built_in(name)).identify_with(30_000, &mut Default::default()).unwrap() {
        Identity::StillLife(cycle) | Identity::Oscillator(cycle) => cycle.apgcode.unwrap(),
        Identity::Spaceship(cycle) => {
            format!("{} {}", cycle.apgcode.as_ref().unwrap(), cycle.speed())
        }
        Identity::Dies { lifespan, .. } => format!("dies at {lifespan}"),
        Identity::Settles(ash) => format!("{} cells at {}", ash.population, ash.lifespan),
        Identity::Gun(gun) => format!("gun of period {}", gun.period),
        _ => "undecided".into(),
    }
}

#[test]
fn each_is_what_it_is_known_to_be() {
    let published = [
        ("block", 4, "xs4_33"),
        ("beehive", 6, "xs6_696"),
        ("loaf", 7, "xs7_2596"),
        ("boat", 5, "xs5_253"),
        ("eater", 7, "xs7_178c"),
        ("blinker", 3, "xp2_7"),
        ("toad", 6, "xp2_7e"),
        ("beacon", 8, "xp2_318c"),
        ("pulsar", 48, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", 12, "xp15_4r4z4r4"),
        ("glider", 5, "xq4_153 c/4 diagonal"),
        ("lwss", 9, "xq4_6frc c/2 orthogonal"),
        ("mwss", 11, "xq4_27dee6 c/2 orthogonal"),
        ("hwss", 13, "xq4_27deee6 c/2 orthogonal"),
        ("loafer", 20, "xq7_3nw17862z6952 c/7 orthogonal"),
        ("r-pentomino", 5, "116 cells at 1103"),
        ("diehard", 7, "dies at 130"),
        ("acorn", 7, "633 cells at 5206"),
        ("rabbits", 9, "1744 cells at 17331"),
        ("lidka", 13, "1625 cells at 29055"),
        ("gosper-gun", 36, "gun of period 30"),
        ("simkin-gun", 36, "gun of period 120"),
        ("infinite-growth", 10, "undecided"),
    ];
    assert!(catalog::all().iter().map(|entry| entry.name()).eq(published.map(|row| row.0)));
    for (name, population, description) in published {
        assert_eq!((built_in(name).population(), &*described(name)), (population, description));
    }
}

#[test]
fn the_switch_engine_lays_eight_blocks_every_288_generations() {
    let mut universe = Universe::from(built_in("infinite-growth"));
    universe.advance(10_000).unwrap();
    let before = universe.population();
    universe.advance(288).unwrap();
    assert_eq!(universe.population(), before + 8 * 4u8);
}
