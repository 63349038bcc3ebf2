//! Soups: their cells, their spellings and their limits.

use std::sync::atomic::AtomicBool;

use lifeplane::soup::{Soup, SoupSymmetry};
use lifeplane::{Control, Error, Options, Pattern, Rect, Universe, Warning};

use crate::support::{cells, rule};

fn soup(text: &str) -> Soup {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn made(text: &str, options: Options) -> Result<Universe, Error> {
    soup(text).to_universe(options, &Control::new())
}

/// The cells come from a separate implementation of what docs/soups.md says.
#[test]
fn random_soups_never_change() {
    let pinned = [
        ("soup:8x4:7", "oobboooo$ooobbbbb$bobbbooo$bboobobo!"),
        (
            "soup:67x2:18446744073709551615:0.37",
            "bbobbbboboobobobboobobboobbbboobbbboooobbbobbobbbbobbobobobbbbobooo$\
             obbbbbobbobbbbbobbobbooobbooboobbooboooobbbbbobooobbbbbbobbbbobobbb!",
        ),
    ];
    for (text, rle) in pinned {
        assert_eq!(soup(text).to_pattern().unwrap(), cells(rle), "{text}");
    }
}

#[test]
fn the_density_is_the_share_of_live_cells() {
    let population =
        |density| Soup::random(300, 200, 1, density).unwrap().to_pattern().unwrap().population();
    assert_eq!((population(0.0), population(1.0)), (0, 60_000));
    assert!(population(0.37).abs_diff(22_200) < 500);
}

#[test]
fn each_symmetry_has_the_images_that_it_claims_and_no_others() {
    // The identity, a half turn, a quarter turn, two upright mirrors and two diagonal ones.
    let maps = [(1, 0, 0, 1), (-1, 0, 0, -1), (0, -1, 1, 0), (-1, 0, 0, 1), (1, 0, 0, -1)];
    let maps = maps.into_iter().chain([(0, 1, 1, 0), (0, -1, -1, 0)]);
    for &symmetry in SoupSymmetry::all() {
        let name = symmetry.to_string();
        // The sides of the box are odd where an axis lies on cells, and even where between them.
        let (claimed, size) = match &*name {
            "C1" => ("1000000", (16, 16)),
            "C2_1" => ("1100000", (31, 31)),
            "C2_2" => ("1100000", (32, 31)),
            "C2_4" => ("1100000", (32, 32)),
            "C4_1" => ("1110000", (31, 31)),
            "C4_4" => ("1110000", (32, 32)),
            "D2_+1" => ("1000100", (16, 31)),
            "D2_+2" => ("1000100", (16, 32)),
            "D2_x" => ("1000010", (16, 16)),
            "D4_+1" => ("1101100", (31, 31)),
            "D4_+2" => ("1101100", (32, 31)),
            "D4_+4" => ("1101100", (32, 32)),
            "D4_x1" => ("1100011", (31, 31)),
            "D4_x4" => ("1100011", (32, 32)),
            "D8_1" => ("1111111", (31, 31)),
            "D8_4" => ("1111111", (32, 32)),
            // A single row is its own mirror image.
            "1x256" => ("1000100", (256, 1)),
            oblong => {
                let height: u64 = oblong.split_once('x').unwrap().0.parse().unwrap();
                ("1000000", (256 / height, height))
            }
        };
        let soups = (0..20).map(|index| Soup::named(symmetry, format!("k_test{index}")));
        let mut covered = Pattern::new();
        for soup in soups {
            let pattern = soup.to_pattern().unwrap();
            let image = |(a, b, c, d): (i64, i64, i64, i64)| {
                let image: Pattern =
                    pattern.iter().map(|at| (a * at.x + b * at.y, c * at.x + d * at.y)).collect();
                let bounds = image.bounds().unwrap();
                image.translated(-bounds.x(), -bounds.y()).unwrap()
            };
            let kept = |map| if image(map) == image((1, 0, 0, 1)) { '1' } else { '0' };
            assert_eq!(maps.clone().map(kept).collect::<String>(), claimed, "{soup}");
            let universe = made(&soup.to_string(), Options::new()).unwrap();
            assert_eq!(universe.to_pattern().unwrap(), pattern, "{soup}");
            covered.extend(pattern.iter());
        }
        let bounds = covered.bounds().unwrap();
        assert_eq!((bounds.width() as u64, bounds.height() as u64), size, "{name}");
    }
}

#[test]
fn a_soup_parses_from_what_it_prints() {
    let oblong = "8x32".parse().unwrap();
    let spellings = [
        ("soup:C1:a:b$!", Soup::named(SoupSymmetry::C1, "a:b$!")),
        ("soup:8x32:7", Soup::named(oblong, "7")),
        ("soup:8x32:7:0.5", Soup::named(oblong, "7:0.5")),
        ("soup:08x32:7", Soup::random(8, 32, 7, 0.5).unwrap()),
        ("soup:32x8:7:0.37", Soup::random(32, 8, 7, 0.37).unwrap()),
        ("soup:5x5:0:0.000000001", Soup::random(5, 5, 0, 1e-9).unwrap()),
    ];
    for (text, value) in spellings {
        assert_eq!((soup(text), text), (value.clone(), &*value.to_string()));
    }
    assert_eq!(soup("soup:32X8:7:37%"), soup("soup:32x8:7:0.37"));
}

#[test]
fn a_bad_soup_says_what_is_wrong() {
    let faults = [
        ("soup:C1", "expected soup:"),
        ("soup:64:7", "expected soup:"),
        ("soup:C3:a", "no symmetry"),
        ("soup:0x5:7", "a side"),
        ("soup:1000000x1000000:7", "2^36"),
        ("soup:99999999999x1:7", "a side"),
        ("soup:5x5:-1", "seed"),
        ("soup:5x5:7:37", "density"),
        ("soup:5x5:7:NaN", "density"),
    ];
    for (text, cause) in faults {
        let message = text.parse::<Soup>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_soup_is_centred_on_a_bounded_grid() {
    let torus = Options::new().rule(rule("B36/S23:T50,21"));
    let universe = made("soup:50x21:7:1", torus).unwrap();
    assert_eq!(universe.to_pattern().unwrap().bounds(), Some(Rect::new(-25, -10, 50, 21)));
    assert_eq!((universe.rule(), universe.warnings()), (rule("B36/S23:T50,21"), &[][..]));
    assert_eq!(universe.metadata().name.as_deref(), Some("soup:50x21:7:1"));
    assert_eq!(made("soup:51x21:7:1", torus).unwrap().warnings(), [Warning::CellsOutsideGrid]);
}

#[test]
fn making_a_soup_obeys_the_budget_and_the_flag() {
    let small = Options::new().memory(4 << 20);
    assert!(matches!(made("soup:200000x200000:7", small), Err(Error::OutOfMemory { .. })));
    assert!(made("soup:1024x1024:7", small).is_ok());

    let flag = AtomicBool::new(true);
    let stopped =
        soup("soup:200000x200000:7:0").to_universe(small, &Control::new().cancel_flag(&flag));
    assert!(matches!(stopped, Err(Error::Stopped(_))));
}
