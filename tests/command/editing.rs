//! `edit`, `find` and `--window`.

use crate::support::Folder;

fn printed(arguments: &str, input: &str) -> String {
    Folder::new().piped(input, arguments)
}

#[test]
fn steps_are_made_in_the_order_given() {
    let edited = |steps: &str| printed(&format!("edit 2o! {steps} -o -"), "");
    assert!(edited("--shift -5,0 --rotate 90").starts_with("#CXRLE Pos=0,-5 "));
    assert!(edited("--rotate 90 --shift -5,0").starts_with("#CXRLE Pos=-5,0 "));
    assert!(edited("--xor o! --replace o! 3o! --minus 2o!").starts_with("#CXRLE Pos=2,0 "));
}

#[test]
fn a_board_comes_back_in_the_shape_of_the_window() {
    let board = "0,0,0,0\n1,1,1,0\n0,0,0,0\n";
    let later = printed("run - --window 0,0,4,3 -o - --format csv", board);
    assert_eq!(later, "0,1,0,0\n0,1,0,0\n0,1,0,0\n");
    assert_eq!(printed("convert - - --window 0,0,4,3 --format csv", board), board);
    assert!(printed("run - --window 0,0,4,2 --json", board).contains(r#""population":"2""#));
}

#[test]
fn an_object_is_found_in_any_phase_unless_it_must_be_exact() {
    let found = r#"{"count":"1","matches":[{"x":"0","y":"0","phase":0,"symmetry":"rotate-90"}]}"#;
    assert_eq!(printed("find o$o$o! blinker --json", "").trim(), found);
    assert_eq!(printed("find o$o$o! blinker --exact", ""), "0 matches\n");
}
