//! Reading what the author meant, and writing what reads back.

use std::fs;

use lifeplane::{Engine, Error, Format, Options, Pattern, Universe, Warning};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{built_in, cells, load, moved, rule, seeded, soup, ten_to, written};

const FORMATS: [Format; 6] =
    [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell, Format::Json, Format::Csv];

/// The glider, with its corner at the origin.
const GLIDERS: &[&str] = &[
    "#N Glider\n#C A comment!\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nMore words.\n",
    "x=3,y=3\nb\no$2b\n#C in the middle\no$3o\n",
    "x = 3, y = 3, rule = LifeHistory\n.A$2BC$3E!\n",
    "x = 3, y = 3, rule = LifeSuper\n.pA$2.W$3A!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    ".*.\n..*\n***\n",
    "#Life 1.05\n#D A glider\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "#Life 1.06\n1 0\n 2 1\n0 2\n1 2\n2 2\n2 2\n",
    "[M2] (test)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A\n#L $3A\n",
    "[[0,1,0],\n [0,0,1],\n [1,1,1]]\n",
    "[[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 1.0]]\n",
    "xq4_456\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    ".#.\n..#\n###\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
];

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_format_survives_every_kind_of_handling() {
    for text in GLIDERS {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let indented: String = text.lines().map(|line| format!("    {line}  \n")).collect();
        let quoted: String = text.lines().map(|line| format!("> {line}\n")).collect();
        let handled = [
            text.as_bytes().to_vec(),
            text.trim_end().into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{FEFF}{text}").into(),
            format!("\n\n[code]{text}[/code]\n").into(),
            format!("```\n{text}```\n").into(),
            indented.into(),
            quoted.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            gzipped(text.as_bytes()),
            [
                gzipped(&text.as_bytes()[..5]),
                vec![0; 9],
                gzipped(&text.as_bytes()[5..]),
                vec![0; 512],
            ]
            .concat(),
        ];
        for (way, bytes) in handled.iter().enumerate() {
            let read = Universe::read(&bytes[..]).and_then(|universe| universe.to_pattern());
            assert_eq!(read.ok(), Some(built_in("glider")), "way {way} of {text:?}");
        }
    }
}

#[test]
fn pasted_rle_is_understood() {
    for text in [
        "My glider\nx = 3, y = 3\nbo$2bo$3o!",
        "X = 3, Y = 3, RULE = b3/s23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x\u{A0}=\u{A0}3, y = 3\nbz$2bx$3o!",
    ] {
        assert_eq!(cells(text), built_in("glider"), "{text:?}");
    }
}

#[test]
fn positions_generations_and_rules_are_read() {
    let universe =
        load("#C first\n#CXRLE Pos=-5000000000,7 Gen=40\nx = 3, y = 3, rule = 23/36\nbo$2bo$3o!");
    assert_eq!(universe.to_pattern().unwrap(), moved("glider", -5_000_000_000, 7));
    assert_eq!((universe.generation(), universe.rule()), (40u8.into(), rule("B36/S23")));

    assert_eq!(cells("#R -1 -2\nx = 3, y = 3\nbo$2bo$3o!"), moved("glider", -1, -2));
    assert_eq!(cells("x = 3, y = 3, rule = B3/S23:T20,20\nbo$2bo$3o!"), moved("glider", -1, -1));
    assert_eq!(cells("[M2]\n.*$..*$***$\n4 0 0 0 1"), moved("glider", 0, 1));
    let history = load("[M2]\n#R LifeHistory\n#G 12\n1 1 2 6 3\n2 0 0 0 1");
    assert_eq!(history.to_pattern().unwrap(), Pattern::from([(0, 1), (1, 2)]));
    assert_eq!(
        (history.generation(), history.warnings()),
        (12u8.into(), &[Warning::WallsLost][..])
    );
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (text, line, column, complaint) in [
        ("x = 3, y = 3\nbo$2b\u{7}o$3o!", 2, 6, "\\u{7}"),
        ("x = 3, y = 3\nbo$2bo", 2, 7, "cut short"),
        ("x = 3, y = 3\nbo$2bo$3", 2, 9, "cut short"),
        ("x = 3, y = 1\n2oB!", 2, 3, "state 2"),
        ("x = 3, y = 1, rule = B3/S23:X\n3o!", 1, 22, "a grid is written"),
        ("!Name: x\n.O\n.?\n", 3, 2, "expected"),
        ("#Life 1.06\n0 0\n1 one\n", 3, 3, "whole number"),
        ("[M2]\n*$\n4 0 0 0 2\n", 3, 9, "not defined yet"),
        ("[M2]\n*$\n5 1 0 0 0\n", 3, 3, "level 3"),
        ("[[0,1],\n[1,2]]", 2, 4, "0 or 1"),
        ("[[0.05]]", 1, 3, "0 or 1"),
    ] {
        let Err(Error::Parse(error)) = text.parse::<Universe>() else { panic!("{text:?}") };
        assert_eq!((error.line, error.column), (line, column), "{error}");
        assert!(error.to_string().contains(complaint), "{error}");
    }
}

#[test]
fn what_is_no_pattern_is_refused() {
    let truncated = &gzipped(GLIDERS[0].as_bytes())[..30];
    let html = b"<!DOCTYPE html><html><body>404</body></html>";
    for bytes in [&b""[..], b" \n\n", b"hello world", html, b"\x89PNG\r\n\x1a\n\0\0", truncated] {
        assert!(Universe::read(bytes).is_err(), "{bytes:?}");
    }
}

#[test]
fn words_stay_comments_whatever_they_hold() {
    let mut glider = Universe::from(built_in("glider"));
    glider.metadata_mut().name = Some("3o! [code] é".into());
    glider.metadata_mut().author = Some("x = 9, y = 9".into());
    glider.metadata_mut().comments = vec!["XRLE Pos=5,5".into(), "R B2/S\nOOO\r5 5".into()];
    for format in
        FORMATS.into_iter().filter(|&format| !matches!(format, Format::Json | Format::Csv))
    {
        let read = load(&written(&glider, format));
        assert_eq!((read.to_pattern().unwrap(), read.rule()), (built_in("glider"), glider.rule()));
        assert_eq!(read.metadata().name, glider.metadata().name, "{format}");
        assert_eq!(read.metadata().author, glider.metadata().author, "{format}");
        assert_eq!(read.metadata().comments, ["XRLE Pos=5,5", "R B2/S", "OOO", "5 5"], "{format}");
    }
}

#[test]
fn a_format_says_what_it_cannot_hold() {
    use Warning::{GenerationNotSaved, PositionNotSaved, RuleNotSaved};
    let universe = load("#CXRLE Pos=4,4 Gen=9\nx = 3, y = 1, rule = B36/S23\n3o!");
    let lost = |format| universe.write(std::io::sink(), format).unwrap();
    assert_eq!(lost(Format::Plaintext), [RuleNotSaved, PositionNotSaved, GenerationNotSaved]);
    assert_eq!(lost(Format::Life106), [RuleNotSaved, GenerationNotSaved]);
    assert_eq!([lost(Format::Rle), lost(Format::Macrocell)], [[], []]);
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.rle.gz");
    let mut gun = Universe::from(built_in("gosper-gun"));
    gun.save(&path).unwrap();
    gun.advance(1 << 60).unwrap();
    assert!(gun.save(&path).is_err());
    assert!(fs::read(&path).unwrap().starts_with(&[0x1F, 0x8B]));
    assert_eq!(Universe::open(&path).unwrap().to_pattern().unwrap(), built_in("gosper-gun"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_is_written_reads_back(
        (seed, side) in (any::<u64>(), 0..150i64),
        (x, y) in prop_oneof![(-99..99i64, -99..99i64), (i64::MIN..1 << 62, i64::MIN..1 << 62)],
        gap in 0..300i64,
        format in select(&FORMATS),
    ) {
        let pattern = soup(seed, side) | soup(seed, side / 4).translated(gap, gap / 2).unwrap();
        let pattern = pattern.translated(x, y).unwrap();
        let text = written(&pattern.clone().into(), format);
        let mut read = cells(&text);
        if let (Format::Plaintext | Format::Json | Format::Csv, Some(bounds)) = (format, pattern.bounds()) {
            read = read.translated(bounds.x(), bounds.y()).unwrap();
        }
        prop_assert_eq!(read, pattern);
        prop_assert!(format != Format::Rle || text.lines().skip(2).all(|line| line.len() <= 70));
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_mutated_file_is_refused_or_round_trips(
        text in select(GLIDERS),
        edits in prop::collection::vec((any::<Index>(), 0..3usize, select(&b"09$!#\n -ob.*[],=A\xFF"[..])), 1..6),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, byte) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), [byte]);
        }
        match Universe::read_with(&bytes[..], Options::new().memory(1 << 20)) {
            Ok(read) => {
                let again = load(&written(&read, Format::Macrocell));
                prop_assert_eq!(again.digest().unwrap(), read.digest().unwrap());
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{}", error),
        }
    }
}

#[test]
fn writing_rle_that_overhangs_its_grid_warns() {
    let warnings = |rule: &str| {
        let universe: Universe = format!("[M2]\n#R {rule}\n**$\n4 0 0 0 1").parse().unwrap();
        universe.write(Vec::new(), Format::Rle).unwrap()
    };
    assert_eq!(warnings("B3/S23:T1,8"), [Warning::CellsOutsideGrid]);
    assert_eq!(warnings("B3/S23:T8,8"), []);
}

#[test]
fn rarer_directives_give_the_right_rule_and_cells() {
    for (text, expected_rule, rle) in [
        ("x = 2, y = 2\n2o$2o2!", "B3/S23", "2o$2o!"),
        ("x = 3, y = 1, rule = B36/S23\n#r 23/3\n3o!", "B36/S23", "3o!"),
        ("x = 3, y = 1\n#rB36/S23\n3o!", "B36/S23", "3o!"),
        ("#R see http://example.org/a\n#P 2 is the period\n#r and so on\n3o!", "B3/S23", "3o!"),
        ("#CXRLE Foo=a1b Pos=2,1 Bar=x\n3o!", "B3/S23", "$2b3o!"),
        ("#Life 1.05\n#RB36/S23\n***", "B36/S23", "3o!"),
        ("#MCell 4.20\n#GOLLY B36/S23\n#RULE 23/3\n#L 3B", "B36/S23", "3o!"),
        ("#MCell 4.20\n#RULE LifeSuper\n#L A2BaA", "B3/S23", "o2bo!"),
        ("[M2]\n#RB36/S23\n***$\n4 0 0 0 1", "B36/S23", "$3o!"),
        (
            "[M2]\n#CLL state-numbering lifelib\n#R b3s23\n1 2 255 6 3\n2 0 0 0 1",
            "B3/S23",
            "$bo$bo!",
        ),
        ("[M2]\n#FRAMES 2 0 1^0\n*$\n4 0 0 0 1\n**$\n4 0 0 0 3", "B3/S23", "$2o!"),
    ] {
        let read = load(text);
        assert_eq!(
            (read.rule(), read.to_pattern().unwrap()),
            (rule(expected_rule), cells(rle)),
            "{text:?}"
        );
        assert_eq!(read.warnings(), [], "{text:?}");
    }
    for text in ["#MCell 4.20\n#GOLLY WireWorld\n#L A", "#r WireWorld\no!", "[M2]\n#RWireWorld\n"] {
        assert!(text.parse::<Universe>().unwrap_err().to_string().contains("WireWorld"));
    }
}

#[test]
fn every_cut_of_our_macrocell_is_refused() {
    let mut gun = Universe::from(built_in("gosper-gun"));
    gun.advance(1000).unwrap();
    gun.metadata_mut().comments.push("#END".into());
    for universe in [gun, Universe::default()] {
        let text = written(&universe, Format::Macrocell);
        assert_eq!(load(&text).metadata(), universe.metadata());
        for cut in 0..text.len() {
            let error = text[..cut].parse::<Universe>().unwrap_err().to_string();
            assert!(cut < 4 || error.contains("cut short"), "{cut}: {error}");
        }
    }
}

#[test]
fn other_macrocell_is_cut_short_if_it_ends_below_its_root() {
    for text in [
        "[M2]\n*$\n4 0 0 0 1\n**$\n",
        "[M2]\n*$\n4 0 0 0 1\n4 1 0 0 0\n",
        "[M2] (lifeplane)\n*$\n4 0 0 0 1\n",
    ] {
        assert!(
            text.parse::<Universe>().unwrap_err().to_string().contains("cut short"),
            "{text:?}"
        );
    }
}

#[test]
fn control_characters_are_spelt_out() {
    const WILD: &str = "\u{1B}[31m\u{9B}\u{202E}é";
    const TAME: &str = r"\u{1b}[31m\u{9b}\u{202e}é";
    let mut universe = load(&format!("#N {WILD}\n#O {WILD}\nx = 1, y = 1\no!\n#C {WILD}"));
    let words = universe.metadata().clone();
    assert_eq!([words.name.unwrap(), words.author.unwrap(), words.comments.concat()], [TAME; 3]);
    universe.metadata_mut().name = Some(WILD.into());
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell] {
        assert_eq!(written(&universe, format).matches(TAME).count(), 3, "{format}");
    }
}

#[test]
fn writing_what_golly_would_misread_warns() {
    use Warning::{TooFarForGolly, TooWideForGolly};
    let warnings = |text: &str, format| load(text).write(std::io::sink(), format).unwrap();
    assert_eq!(warnings("(2147483647, -2147483648)", Format::Rle), []);
    assert_eq!(warnings("(2147483648, 0)", Format::Rle), [TooFarForGolly]);
    assert_eq!(warnings("(-2000000000, 0), (2000000000, 0)", Format::Rle), [TooFarForGolly]);
    assert_eq!(warnings("(0, -2147483649)", Format::Life106), [TooFarForGolly]);
    let under = |rule| warnings(&format!("x = 1, y = 1, rule = {rule}\no!"), Format::Macrocell);
    assert_eq!((under("B03/S23"), under("B03/S238")), (vec![Warning::StrobesForGolly], vec![]));
    assert_eq!(warnings("20000o!", Format::Plaintext), []);
    assert_eq!(warnings("20001o!", Format::Plaintext), [TooWideForGolly]);
}

#[test]
fn a_vast_pattern_is_cropped_to_a_bounded_grid_first() {
    let on_a_torus = |generations, engine| {
        let mut gun = Universe::from(built_in("gosper-gun"));
        gun.advance_big(&generations).unwrap();
        let options = Options::new().rule(rule("B3/S23:T100,100")).engine(engine).memory(8 << 20);
        let mut gun =
            Universe::read_with(written(&gun, Format::Macrocell).as_bytes(), options).unwrap();
        gun.advance(50).unwrap();
        gun.to_pattern().unwrap()
    };
    // All three are 10 modulo the gun's period.
    let expected = on_a_torus(ten_to(3), Engine::Sparse);
    for engine in [Engine::Auto, Engine::Tiles, Engine::Sparse] {
        assert_eq!(on_a_torus(ten_to(18), engine), expected);
        assert_eq!(on_a_torus(ten_to(30), engine), expected);
    }
}

#[test]
fn a_list_is_sized_by_its_cells_and_not_by_its_bounds() {
    let ends = [i64::MIN, i64::MIN + 1, -1, i64::MAX - 1, i64::MAX];
    let all: Pattern = ends.iter().flat_map(|&x| ends.map(|y| (x, y))).collect();
    for pattern in [all, Pattern::from([(i64::MIN, i64::MAX), (i64::MAX, i64::MIN)])] {
        for format in [Format::Life106, Format::Rle] {
            assert_eq!(cells(&written(&pattern.clone().into(), format)), pattern, "{format}");
        }
    }
    for text in
        ["2o18446744073709551615bo!", "o$18446744073709551615$o!", "18446744073709551616bo!"]
    {
        assert!(text.parse::<Universe>().unwrap_err().to_string().contains("too large"), "{text}");
    }
}

#[test]
fn saving_without_the_envelope_or_marks_warns() {
    let history = |body: &str| load(&format!("x = 3, y = 1, rule = LifeHistory\n{body}"));
    let lost = |universe: Universe| universe.write(Vec::new(), Format::Rle).unwrap();
    assert_eq!(lost(history("A.A!")), []);
    for body in ["ABA!", "C!", "D!", "2E!"] {
        let (marked, control) = (history(body), lifeplane::Control::new());
        let union = load("o!").edited(lifeplane::Edit::Union(&marked), &control).unwrap();
        assert_eq!(marked.warnings(), [], "{body}");
        for universe in [marked.translated(1, 1).unwrap(), union, marked] {
            assert_eq!(lost(universe), [Warning::StatesLost], "{body}");
        }
    }
    assert_eq!(lost(load("[M2]\n#R LifeHistory\n1 1 2 0 0\n2 0 0 0 1")), [Warning::StatesLost]);
}
