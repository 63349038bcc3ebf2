//! `--history`.

use serde_json::json;

use crate::support::Folder;

#[test]
fn each_subcommand_keeps_the_layers_only_with_the_flag() {
    let folder = Folder::new();
    folder.write("in.rle", "x = 7, y = 1, rule = LifeHistory\nAEA3.F!");
    folder.output("convert in.rle saved.mc --history");
    assert!(folder.output("run saved.mc --history -o -").ends_with("\n.A$BEB3.F$.A!\n"));
    let edited = folder.output("edit in.rle --history --flip x --advance 1 -o -");
    assert!(edited.ends_with("\n5.A$F3.BEB$5.A!\n"), "{edited}");
    folder.output("render in.rle --history -o picture.svg");
    assert_eq!(folder.read("picture.svg").matches("<path fill").count(), 3);

    let warnings = folder.complaint(0, "convert in.rle plain.rle");
    assert_eq!(warnings.matches("--history").count(), 2, "{warnings}");
    assert!(folder.read("plain.rle").ends_with("B3/S23\n3o!\n"));
}

#[test]
fn the_summary_and_identify_give_the_box_of_a_gun() {
    let (folder, gun) = (Folder::new(), json!({"x": "0", "y": "0", "width": "36", "height": "9"}));
    let report = folder.json("run gosper-gun -g 1000 --history");
    assert_eq!((&report["envelope"]["width"], &report["gun_envelope"]), (&json!("268"), &gun));
    assert_eq!(folder.json("identify gosper-gun")["envelope"], gun);
    assert!(folder.json("run gosper-gun").get("envelope").is_none());
}

#[test]
fn only_what_loses_a_state_warns_of_it() {
    let folder = Folder::new();
    folder.write("walled.rle", "x = 7, y = 2, rule = LifeHistory\n2A4.F$2A!");
    folder.write("marked.rle", "x = 2, y = 2, rule = LifeHistory\n2C$2A!");
    for command in [
        "find block walled.rle",
        "edit block --history --and marked.rle -o out.rle",
        "edit boat --minus walled.rle -o out.rle",
    ] {
        assert_eq!(folder.complaint(0, command), "", "{command}");
    }
    assert_eq!(folder.complaint(1, "identify walled.rle").lines().count(), 1);
    for new in ["walled.rle", "marked.rle", "marked.rle --history"] {
        let warning = folder.complaint(0, &format!("edit block -o out.rle --replace block {new}"));
        assert!(warning.contains("only the live cells of NEW"), "{warning}");
    }
    assert_eq!(folder.complaint(0, "edit block --history -o out.rle --replace block tub"), "");
}
