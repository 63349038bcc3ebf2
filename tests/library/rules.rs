//! Rule strings, and what they mean.

use lifeplane::{Pattern, Rule};

use crate::support::{built_in, moved, rule, soup, stepped};

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_has_one_canonical_form() {
    let spellings: [(&str, &[&str]); 15] = [
        ("B3/S23", &["LifeHistory", "B3/S23Super", "B3-/S23"]),
        ("B23/S", &["B2-3/S"]),
        ("B2-ac/S", &["B2-a2-c/S", "B22-ac/S", "B2e2ikn/S"]),
        ("B3/S23:K40,20*", &["LifeHistory:K40,20", "b3s23:k40,20*+0"]),
        ("B3/S23:T30-5,20", &["B3/S23:T30-35,20"]),
        ("B3/S23:T30,20", &["B3/S23:T30+0,20", "LifeHistory:T30,20-0"]),
        ("B3/S23", &["b3/s23", "S23/B3", "B3S23", "s23b3", "B3/23", "B33/S32", "23/3", "Life"]),
        ("B3/S23", &["B3/S23:T0,0", "B3aceijknqry/S23"]),
        ("B2/S", &["B2", "/2", "Seeds"]),
        ("B3678/S34678", &["Day & Night", "34678/3678"]),
        ("B2-a/S12", &["B2ceikn_S12"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B36/S23:T10,10", &["HighLife:t10"]),
        (LIFE_AS_MAP, &[&format!("{LIFE_AS_MAP}==")]),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([&canonical]) {
            assert_eq!(rule(text).to_string(), canonical, "{text}");
        }
    }
}

#[test]
fn other_families_are_refused_by_name_and_reason() {
    for (text, reason) in [
        ("345/2/4", "multi-state"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("B3/S23:K10*,10*", "one twisted pair"),
        ("B3/S23:K9*+1,10", "even side"),
        ("B3/S23:C0,10", "infinite side"),
        ("B3/S23:S10,9", "sphere"),
        ("B3/S23:T30+5,20+1", "shift"),
        ("B2c2-a/S", "with and without a minus"),
        ("B9/S23", "9"),
        ("WireWorld", "known name"),
    ] {
        let error = text.parse::<Rule>().unwrap_err().to_string();
        let (_, why) = error.split_once(text).expect("the rule is named");
        assert!(why.contains(reason), "{error}");
    }
}

#[test]
fn a_map_is_its_table() {
    assert_eq!(stepped(soup(2, 16), rule(LIFE_AS_MAP), 20), stepped(soup(2, 16), Rule::LIFE, 20));
}

#[test]
fn neighbourhoods_and_hensel_letters_pick_the_right_cells() {
    let next = |cells: &[(i64, i64)], text| stepped(cells.iter().copied().collect(), rule(text), 1);
    assert_eq!(next(&[(0, 0)], "B1/SV"), Pattern::from([(0, -1), (-1, 0), (1, 0), (0, 1)]));
    assert_eq!(next(&[(0, 0)], "B1c/S"), Pattern::from([(-1, -1), (1, -1), (-1, 1), (1, 1)]));
    assert_eq!(
        next(&[(0, 0)], "B1/SH"),
        Pattern::from([(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)])
    );
    assert_eq!(next(&[(0, 0), (2, 0)], "B2i/S"), Pattern::from([(1, 0)]));
    assert_eq!(next(&[(0, 0), (2, 0)], "B2-i/S"), Pattern::from([(1, -1), (1, 1)]));
}

#[test]
fn a_glider_comes_round_a_torus_and_dies_into_a_block_in_a_corner() {
    assert_eq!(stepped(built_in("glider"), rule("B3/S23:T8,8"), 32), built_in("glider"));
    assert_eq!(stepped(built_in("glider"), rule("B3/S23:P12,12"), 60), moved("block", 4, 4));
}
