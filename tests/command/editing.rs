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

#[test]
fn a_negative_advance_rewinds_or_says_why_not() {
    let edited = |steps: &str| printed(&format!("edit glider {steps} -o -"), "");
    assert!(edited("--advance -4e3").starts_with("#CXRLE Pos=-1000,-1000 Gen=0"));
    assert!(edited("--advance 12 --advance -4").starts_with("#CXRLE Pos=2,2 Gen=8"));
    assert!(printed("edit 3o! --envelope 1 -o -", "").ends_with("bo$3o$bo!\n"));

    let folder = Folder::new();
    let collision =
        folder.complaint(1, "edit glider --shift 50,50 --or block --advance -999 -o a.rle");
    assert!(
        collision.contains("the glider at (50, 50)") && collision.contains("the block at (0, 0)")
    );
    assert!(folder.complaint(1, "edit r-pentomino --advance -1 -o a.rle").contains("at (1, 0)"));
}

#[test]
fn ships_have_lanes_and_ash_has_places() {
    let folder = Folder::new();
    let glider = &folder.json("find glider glider")["matches"][0];
    assert_eq!(glider["direction"], "south-east");
    assert!(glider["lane"].is_string() && glider["time"].is_string());

    let ash = folder.json("identify 2o$o7$9b3o! --at 5");
    let place = |at: usize| ["name", "x", "y"].map(|key| ash["objects"][at][key].as_str().unwrap());
    assert_eq!([place(0), place(1)], [["block", "0", "0"], ["blinker", "10", "7"]]);
    assert_eq!(ash["at"]["population"], "7");
}
