//! Requests that are too large get an error, and leave the universe valid.

use std::io::Read;

use lifeplane::{Control, Engine, Error, Format, Limit, Options, Pattern, Rect, Rule, Universe};

use crate::support::{ENGINES, built_in, on, rule, soup, stepped, ten_to};

fn read_tightly(input: impl Read) -> Result<Universe, Error> {
    Universe::read_with(input, Options::new().memory(8 << 20))
}

#[test]
fn a_pattern_that_outgrows_its_budget_stops_at_a_known_generation() {
    let seeds = rule("B2/S");
    for engine in ENGINES {
        let options = Options::new().engine(engine).memory(100_000);
        let mut universe = Universe::new_with(soup(6, 8), seeds, options).unwrap();
        let error = universe.advance(100_000).unwrap_err();
        assert!(error.to_string().contains("memory limit"), "{engine}: {error}");

        let mut roomy = Universe::new(soup(6, 8), seeds);
        roomy.advance_big(&universe.generation()).unwrap();
        assert_eq!(universe.digest().unwrap(), roomy.digest().unwrap(), "{engine}");
    }
}

#[test]
fn an_astronomical_pattern_is_not_listed() {
    let mut gun = Universe::from(built_in("gosper-gun"));
    gun.advance_big(&ten_to(18)).unwrap();
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Json] {
        let mut bytes = Vec::new();
        let error = gun.write(&mut bytes, format).unwrap_err();
        assert!(error.to_string().contains("macrocell") && bytes.is_empty(), "{format}");
    }
    assert!(matches!(gun.to_pattern(), Err(Error::Limit(Limit::OutputSize))));

    // 10^18 is 100 modulo the gun's period.
    let (near, window) =
        (stepped(built_in("gosper-gun"), Rule::LIFE, 400), Rect::new(0, 0, 40, 40));
    assert_eq!(gun.window(window).unwrap(), Universe::from(near).window(window).unwrap());
}

#[test]
fn small_files_that_ask_for_much_are_refused_or_handled() {
    let refused = |text: &str| read_tightly(text.as_bytes()).unwrap_err().to_string();
    assert!(refused("1000000000000000o!").contains("memory limit"));
    assert!(refused("99999999999999999999o!").contains("too large"));
    assert!(refused(&"[".repeat(1_000_000)).contains("line 1"));
    assert!(refused(&format!("#CXRLE Gen=1{}\no!", "0".repeat(1001))).contains("10^1000"));

    let levels: String = (4..5000).map(|level| format!("{level} 0 0 0 {}\n", level - 3)).collect();
    let error = refused(&format!("[M2]\n*$\n{levels}"));
    assert!(error.contains("4,096 levels") && error.contains("line 4096"), "{error}");

    let vast = read_tightly("x = 4000000000000, y = 4000000000000\no3999999999998bo!".as_bytes());
    assert_eq!(vast.unwrap().population(), 2u8.into());
}

#[test]
fn endless_input_ends_at_the_budget() {
    let comment = read_tightly(b"#C ".chain(std::io::repeat(b'x')));
    assert!(matches!(comment, Err(Error::OutOfMemory { .. })));
    let cells = read_tightly(b"x = 0, y = 0\n".chain(std::io::repeat(b'o')));
    assert!(matches!(cells, Err(Error::OutOfMemory { .. })));
}

#[test]
fn hashlife_and_edits_respect_a_bounded_grid() {
    let torus = rule("B3/S23:T10,10");
    assert!(matches!(
        on(Engine::HashLife, soup(1, 4)).set_rule(torus),
        Err(Error::BoundedHashLife)
    ));
    let mut universe = Universe::new(built_in("block"), torus);
    assert!(matches!(universe.paste(&built_in("blinker"), (3, 3)), Err(Error::OutsideGrid(_))));
    assert_eq!(universe.to_pattern().unwrap(), built_in("block"));
}

#[test]
fn an_object_to_find_keeps_to_the_budget() {
    let object = soup(2, 300);
    let find = |object: &Pattern| {
        let options = Options::new().memory(1 << 20);
        let universe = Universe::new_with(built_in("block"), Rule::LIFE, options).unwrap();
        universe.find(object, &Control::new()).map(|matches| matches.count())
    };
    assert_eq!(find(&object).unwrap(), 0u8.into());
    let scattered: Pattern = object.iter().map(|cell| (16 * cell.x, 16 * cell.y)).collect();
    assert!(matches!(find(&scattered), Err(Error::OutOfMemory { .. })));
}
