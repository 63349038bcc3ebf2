//! Each subcommand's everyday use, and its refusals.

use serde_json::json;

use crate::support::Folder;

#[test]
fn run_reports_exact_numbers() {
    let report = Folder::new().json("run gosper-gun -g 1e18");
    assert_eq!(report["rule"], "B3/S23");
    assert_eq!(report["generation"], "1000000000000000000");
    assert_eq!(report["population"], "166666666666666713");
    assert_eq!(report["bounds"]["width"], "250000000000000018");
    assert_eq!(report["engines"], json!(["tiles", "hashlife"]));
    assert_eq!(Folder::new().json("run gosper-gun -g 1e12")["engines"], json!(["hashlife"]));
    assert_eq!(Folder::new().json("run diehard -g 130")["bounds"], json!(null));
}

#[test]
fn a_pattern_is_a_file_a_name_a_code_or_the_cells() {
    let folder = Folder::new();
    let population =
        |pattern: &str| folder.json(&format!("run {pattern} -g 0"))["population"].clone();
    assert_eq!(["glider", "xs4_33", "3o!"].map(population), ["5", "4", "3"]);
    folder.write("glider", "7o!");
    assert_eq!(population("glider"), "7");
}

#[test]
fn position_and_generation_go_through_a_pipe() {
    let folder = Folder::new();
    let first = folder.output("run bo$2bo$3o! -g 8 -o -");
    assert_eq!(first, "#CXRLE Pos=2,2 Gen=8\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    assert!(folder.piped(&first, "run - -g 4 -o -").starts_with("#CXRLE Pos=3,3 Gen=12\n"));
    assert!(folder.piped(&first, "run - --to 40 -o -").starts_with("#CXRLE Pos=10,10 Gen=40\n"));
}

#[test]
fn grid_solves_the_original_problem() {
    let grid = |input, flags| {
        serde_json::from_str::<serde_json::Value>(&Folder::new().piped(input, flags)).unwrap()
    };
    assert_eq!(
        grid("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "grid"),
        json!([[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]])
    );
    assert_eq!(
        grid("[[1,1,1.0]]", "grid --infinite"),
        json!({"x": 0, "y": -1, "board": [[0, 1, 0], [0, 1, 0], [0, 1, 0]]})
    );
}

#[test]
fn a_mistake_gets_one_clear_line_and_costs_no_file() {
    let folder = Folder::new();
    folder.write("bad.rle", "x = 3, y = 3\nbo$2?o!");
    folder.write("out.rle", "precious");
    for (status, arguments, complaint) in [
        (1, "missing.rle", "missing.rle: no such file"),
        (1, "gosper", "did you mean gosper-gun?"),
        (1, "qqq", "`lifeplane list` shows those"),
        (1, "soup:64x64:seven", "the seed must be"),
        (1, "bad.rle", "bad.rle: line 2, column 5"),
        (1, "glider --rule B03/S23 --engine hashlife", "B0"),
        (1, "glider -g 1e1001", "10^1000"),
        (1, "glider --rule Seeds -g 1e6 --memory 100KiB", "--memory"),
        (1, "glider --series nowhere/rows.csv", "nowhere"),
        (2, "glider -g -5", "whole number"),
    ] {
        let said = folder.complaint(status, &format!("run {arguments} -o out.rle"));
        assert!(said.contains(complaint) && said.lines().count() == 1, "{arguments}: {said}");
        assert_eq!(folder.read("out.rle"), "precious");
    }
}

#[test]
fn a_result_too_large_for_its_format_is_kept_as_macrocell() {
    let folder = Folder::new();
    assert!(folder.complaint(1, "run gosper-gun -g 1e18 -o far.rle").contains("far.mc"));
    assert_eq!(folder.json("run far.mc -g 0")["population"], "166666666666666713");
}

#[test]
fn convert_warns_of_what_it_loses() {
    let folder = Folder::new();
    assert!(folder.complaint(0, "convert glider a.cells --rule HighLife").contains("rule"));
    assert_eq!(folder.complaint(0, "convert a.cells b.mc.gz"), "");
    assert_eq!(folder.output("convert b.mc.gz - --format cells"), folder.read("a.cells"));
}

#[test]
fn identify_prints_the_keys_of_its_kind() {
    let folder = Folder::new();
    let gun = folder.json("identify gosper-gun");
    assert_eq!((&gun["kind"], &gun["period"]), (&json!("gun"), &json!(30)));
    assert_eq!(gun["streams"][0]["displacement"], json!([1, 1]));
    assert!(folder.output("identify gosper-gun").contains("5 cells every 30 generations"));
    assert_eq!(folder.json("identify acorn")["census"][0]["count"], 41);
    assert_eq!(folder.json("identify acorn --limit 500")["searched"], 500);
}

#[test]
fn bench_compares_the_engines() {
    let report = Folder::new().json("bench acorn -g 300");
    let engines = report["engines"].as_array().unwrap();
    assert_eq!((&report["agree"], engines.len()), (&json!(true), 4));
    assert!(
        engines
            .iter()
            .all(|engine| engine["status"] == "finished" && engine["population"] == "178")
    );
}

#[test]
fn bench_repeats_short_runs_of_the_chosen_engines() {
    let report = Folder::new().json("bench glider -g 8 --engine auto,tiles --engine sparse,tiles");
    let engines = report["engines"].as_array().unwrap();
    let names = Vec::from_iter(engines.iter().map(|engine| &engine["engine"]));
    assert_eq!(names, ["sparse", "tiles", "auto"]);
    for engine in engines {
        let times = ["fastest", "seconds", "slowest"].map(|key| engine[key].as_f64().unwrap());
        assert!(times.is_sorted(), "{engine}");
        assert_eq!(engine["spread"].is_null(), engine["runs"] == 1);
        assert_eq!(engine["generations"], "8");
    }
    assert!(engines.iter().any(|engine| engine["runs"] != 1));
}

#[test]
fn signals_run_and_are_timed_when_named() {
    let report = Folder::new().json("run glider -g 1e18 --engine signals");
    assert_eq!((&report["engines"], &report["population"]), (&json!(["signals"]), &json!("5")));
    let report = Folder::new().json("bench acorn -g 300 --engine signals,sparse");
    assert_eq!(
        (&report["engines"][1]["engine"], &report["agree"]),
        (&json!("signals"), &json!(true))
    );
}

#[test]
fn bench_does_not_repeat_a_run_that_was_cut_short() {
    let report = Folder::new().json("bench acorn -g 1e12 --engine sparse --time-limit 1ms");
    let engine = &report["engines"][0];
    assert_eq!((&engine["status"], &engine["runs"]), (&json!("time-limit"), &json!(1)));
}

#[test]
fn pictures_and_plots_are_written() {
    let folder = Folder::new();
    folder.write("named.rle", "#N <b>&\nbo$3bo$2o2b3o!");
    folder.output("run named.rle -g 300 --plot plot.svg");
    folder.output("render named.rle -o picture.svg");
    for svg in ["plot.svg", "picture.svg"].map(|name| folder.read(name)) {
        assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"));
    }
    assert!(folder.complaint(1, "render glider -o huge.png --size 1e9").contains("16,384"));
    assert!(folder.complaint(1, "view glider").contains("terminal"));
}

#[test]
fn every_subcommand_has_an_example_and_completes() {
    let folder = Folder::new();
    let script = folder.output("completions bash");
    for name in
        ["run", "grid", "convert", "identify", "render", "view", "bench", "list", "completions"]
    {
        let help = folder.output(&format!("{name} --help"));
        let (_, examples) = help.split_once("Example").expect(name);
        assert!(examples.contains(&format!("lifeplane {name}")) && script.contains(name), "{name}");
    }
    assert!(folder.output("list").contains("simkin-gun"));
    assert!(folder.output("list --objects").contains("cis-boat with tail"));
}

#[test]
fn identify_says_what_it_leaves_out() {
    let folder = Folder::new();
    let warning = folder.complaint(0, "identify acorn --limit 100 --at 1e6");
    assert!(warning.contains("`lifeplane run PATTERN -g 1000000`"), "{warning}");

    folder.output("run gosper-gun -g 3000 -o gun.rle");
    folder.output("edit gun.rle --window 300,300,30,30 -o part.rle");
    folder.output("edit gun.rle --minus part.rle -o gap.rle");
    assert_eq!(folder.json("identify gun.rle --at 0")["at"]["ships"], "100");
    assert_eq!(folder.json("identify gap.rle --at 0")["at"].get("ships"), None);
    assert!(folder.complaint(0, "identify gap.rle --at 0").contains("a stream has a gap"));
}

#[test]
fn a_list_with_cells_at_both_ends_of_i64_is_run_and_identified() {
    let (folder, [low, high]) = (Folder::new(), [i64::MIN, i64::MAX]);
    let list = |cells: &[(i64, i64)]| {
        cells.iter().fold("#Life 1.06\n".to_string(), |text, (x, y)| format!("{text}{x} {y}\n"))
    };
    let blinker = [(low, 7), (low + 1, 7), (low + 2, 7)];
    let block = [(high - 1, 0), (high, 0), (high - 1, 1), (high, 1)];
    folder.write("a.lif", &list(&[&block[1..], &blinker].concat()));
    let later = folder.output("run a.lif -g 10 -o - --format lif");
    assert_eq!(later, list(&[&block[..], &blinker].concat()));
    let answer = folder.json("identify a.lif --at 2");
    assert_eq!((&answer["kind"], &answer["lifespan"]), (&"settles".into(), &1.into()));
    assert_eq!(answer["at"]["bounds"]["width"], (1u128 << 64).to_string());
}
