//! `bench` on many patterns, against scripts that stand in for the peers.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use assert_cmd::prelude::*;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Folder, signal, spawn, wait_until};

const GLIDER: &str = "bo$2bo$3o!";

/// A folder whose `bgolly` runs a script for each pattern, with the algorithm in `$2` and the last
/// generation in `$4`. Its `python3` has no lifelib.
fn with_peer(script: &str) -> Folder {
    let folder = Folder::new();
    let bgolly = format!("echo 'This is bgolly 9.9 Copyright'; [ $# = 0 ] && exit 10\n{script}");
    for (name, script) in [("bgolly", &*bgolly), ("python3", "echo No module >&2; exit 1")] {
        // A shell writes it, so that no child of another test holds it open when it is started.
        let mut writing = folder.shell(r#"printf '#!/bin/sh\n%s\n' "$1" >"$2""#);
        writing.args([script, name]).assert().success();
        fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    folder
}

fn bench(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(&format!("bench {arguments}"));
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.path("").display()));
    command
}

fn text(mut command: Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn report(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&text(bench(folder, &format!("{arguments} --json")))).unwrap()
}

fn column(report: &Value, key: &str) -> Value {
    report["rows"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_peer_runs_at_its_best_algorithm_to_the_same_generation() {
    let folder = with_peer(r#"[ $2 = HashLife ] && exec sleep 900; echo "$4" >end; echo "$4: 5""#);
    folder.write("late.rle", &format!("#CXRLE Gen=1000\nx = 3, y = 3\n{GLIDER}"));
    let report = report(&folder, "late.rle -g 8 --against bgolly --runs 2 --time-limit 600s");
    assert_eq!(column(&report, "algorithm"), json!(["auto", "QuickLife"]));
    assert_eq!(column(&report, "version"), json!([env!("CARGO_PKG_VERSION"), "9.9"]));
    assert_eq!(column(&report, "runs"), json!([2, 2]));
    assert_eq!(folder.read("end"), "1008\n");

    let [ours, theirs] = [0, 1].map(|at| report["rows"][at]["wall_seconds"].as_f64().unwrap());
    assert!((report["geometric_mean"].as_f64().unwrap() * ours / theirs - 1.0).abs() < 1e-9);
    assert!(report["rows"][0]["memory_bytes"].as_u64().unwrap() > 1 << 20);
}

#[test]
fn a_peer_that_goes_wrong_is_marked_and_gives_no_lead() {
    for (script, limit, status, advice) in [
        (r#"echo "$4: 6""#, "600s", "disagrees", "counts 6 cells, and lifeplane 5"),
        ("echo '7: 5'", "600s", "failed", "7: 5"),
        (r#"echo "$4: 5"; exit 3"#, "600s", "failed", "exit status: 3"),
        ("kill -9 $$", "600s", "failed", "signal: 9"),
        ("sleep 900", "1ms", "time-limit", "raise --time-limit"),
    ] {
        let arguments = format!("glider -g 8 --against bgolly,lifelib --time-limit {limit} --json");
        let output = bench(&with_peer(script), &arguments).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let [golly, lifelib] = [1, 2].map(|at| &report["rows"][at]);
        assert_eq!([&golly["status"], &lifelib["status"]], [status, "missing"], "{script}");
        assert!(golly["note"].as_str().unwrap().contains(advice), "{golly}");
        assert!(lifelib["note"].as_str().unwrap().contains("pip install python-lifelib"));
        assert_eq!([&golly["wall_seconds"], &report["geometric_mean"]], [&Value::Null; 2]);
        assert_eq!(report["not_compared"], json!(["glider"]));
    }
}

#[test]
fn a_wrong_algorithm_is_named_although_another_agrees() {
    // The right one waits for the wrong one, which a trial would otherwise drop if it were slow.
    let wrong = r#"[ $2 = HashLife ] && echo "$4: 4" && : >answered && exit"#;
    let folder = with_peer(&format!(r#"{wrong}; [ -e answered ] || sleep 900; echo "$4: 5""#));
    let table = text(bench(&folder, "glider -g 8 --against bgolly --runs 1 --time-limit 600s"));
    assert!(
        table.contains("bgolly     QuickLife") && table.contains("HashLife disagrees"),
        "{table}"
    );
    assert!(table.contains("on 1 pattern: "), "{table}");
}

#[test]
fn the_peers_choose_the_length() {
    let folder = with_peer(r#"[ $4 -gt 16 ] && exit 1; echo "$4: 5""#);
    let found = column(&report(&folder, "glider --against bgolly --runs 1"), "generations");
    // On a machine that stalls, even the first try is too long.
    assert!([json!(["16", "16"]), json!(["2", "2"])].contains(&found), "{found}");

    let output = bench(&folder, "glider --against lifelib").assert().code(1).get_output().clone();
    assert!(String::from_utf8(output.stderr).unwrap().contains("give -g"));
}

#[test]
fn a_folder_gives_every_pattern_in_it_and_their_names_stay_text() {
    let folder = with_peer(r#"echo "$4: 5""#);
    fs::create_dir_all(folder.path("all/more")).unwrap();
    let odd = "-$(touch x), <b>.rle";
    for name in ["=1.rle", "all/more/a.rle", &format!("all/{odd}"), "all/script.lua"] {
        folder.write(name, GLIDER);
    }
    folder.write("all/bad.rle", "x = 1, y = 1\n?!");
    let arguments = "=1.rle all -g 4 --against bgolly --runs 1 --csv rows.csv --plot leads.svg";
    let report = report(&folder, arguments);
    let odd = format!("all/{odd}");
    let names =
        json!(["=1.rle", "=1.rle", odd, odd, "all/bad.rle", "all/more/a.rle", "all/more/a.rle"]);
    assert_eq!(column(&report, "pattern"), names);
    assert_eq!(
        (&report["rows"][4]["status"], &report["compared"]),
        (&json!("unreadable"), &json!(3))
    );

    let rows = folder.read("rows.csv");
    assert!(rows.starts_with("pattern,rule,generations,population,program,"), "{rows}");
    assert!(
        rows.contains("\n'=1.rle,B3/S23,4,5,bgolly,9.9,")
            && rows.contains(&format!("\n\"{odd}\","))
    );
    assert!(folder.read("leads.svg").contains("$(touch x), &lt;b&gt;.rle"));
    assert!(!folder.path("x").exists());
}

#[test]
fn the_csv_of_an_earlier_comparison_is_no_pattern() {
    let folder = Folder::new();
    folder.write("board.csv", "1,1,1\n");
    for _ in 0..2 {
        let report = folder.json("bench . -g 1 --engine auto --runs 1 --csv rows.csv");
        assert_eq!(column(&report, "pattern"), json!(["./board.csv"]));
    }
}

#[test]
fn the_chart_says_on_how_many_patterns_a_rival_was_timed() {
    let folder = Folder::new();
    folder.write("torus.rle", &format!("x = 3, y = 3, rule = B3/S23:T9,9\n{GLIDER}"));
    folder.json("bench glider torus.rle -g 4 --engine auto,tiles,hashlife --runs 1 --plot a.svg");
    assert!(folder.read("a.svg").contains("against hashlife (on 1), tiles\n"));
}

#[test]
fn a_copy_is_the_same_pattern_or_is_not_run() {
    let folder = with_peer(r#"echo "${7##*.}" >>formats; echo "$4: 0""#);
    folder.write("far.lif", "#Life 1.06\n0 0\n4294967296 0\n");
    folder.write("walls.rle", "x = 3, y = 3, rule = LifeHistory\n3A2$F!");
    let report = report(&folder, "far.lif walls.rle -g 4 --against bgolly --runs 1");
    assert_eq!(column(&report, "status"), json!(["finished", "finished", "unsupported"]));
    assert_eq!(folder.read("formats"), "mc\nmc\n");
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_lifelib_its_row() {
    let folder = with_peer(r#"echo "$4: 5""#);
    folder.shell("printf '#!/bin/sh\\necho 1.0 /nowhere\\n' >python3").assert().success();
    let mut command = bench(&folder, "glider -g 4 --against bgolly,lifelib --runs 1 --json");
    command.env("XDG_CACHE_HOME", folder.path("bgolly"));
    let report: Value = serde_json::from_str(&text(command)).unwrap();
    assert_eq!(column(&report, "status"), json!(["finished", "finished", "failed"]));
    assert!(report["rows"][2]["note"].as_str().unwrap().contains("set XDG_CACHE_HOME"));
}

#[test]
fn without_peers_the_rivals_are_the_other_engines() {
    let report = Folder::new().json("bench glider acorn -g 30 --engine tiles,auto --runs 1");
    assert_eq!(column(&report, "algorithm"), json!(["auto", "tiles", "auto", "tiles"]));
    assert_eq!(report["compared"], 2);
}

#[test]
fn folders_of_one_name_are_told_apart() {
    let folder = Folder::new();
    for name in ["a/guns", "b/guns"] {
        fs::create_dir_all(folder.path(name)).unwrap();
        folder.write(&format!("{name}/it.rle"), GLIDER);
    }
    let names =
        |paths| column(&folder.json(&format!("bench {paths} -g 1 --engine auto")), "pattern");
    assert_eq!(names("a/guns b/guns"), json!(["a/guns/it.rle", "b/guns/it.rle"]));
    assert_eq!(names("a/guns/."), json!(["guns/it.rle"]));
}

#[test]
fn a_piped_pattern_is_timed_and_a_closed_pipe_costs_no_file() {
    for input in ["-", "/dev/stdin"] {
        let folder = Folder::new();
        let script =
            format!("echo 3o! | lifeplane bench {input} -g 1 --engine auto --csv a.csv | true");
        folder.shell(&script).assert().success();
        assert!(folder.read("a.csv").contains(",B3/S23,1,3,lifeplane,"));
    }
}

#[test]
fn what_cannot_be_done_is_refused_before_any_run() {
    let folder = Folder::new();
    folder.write("a.csv", "1,1,1\n");
    for (status, arguments, cause) in [
        (2, "a.csv --csv a.csv", "would overwrite the pattern"),
        (2, "acorn --csv - --json", "standard output"),
        (2, "acorn --against bgolly --engine tiles,auto", "one --engine"),
        (1, "acorn --plot leads.png", "must end in .svg"),
    ] {
        assert!(
            folder.complaint(status, &format!("bench {arguments}")).contains(cause),
            "{arguments}"
        );
    }
}

#[test]
fn nothing_that_a_peer_has_started_outlives_a_signal() {
    // The reader of the pipe sees its end only when the peer's own child is gone.
    let folder = with_peer("sleep 900 >pipe & wait");
    folder.shell("mkfifo pipe").assert().success();
    let reader = spawn(folder.shell("exec <pipe; touch started; cat"));
    let running =
        spawn(bench(&folder, "glider -g 8 --against bgolly --time-limit 900s --csv rows.csv"));
    wait_until(|| folder.path("started").exists());
    // A wrapper may pass on a Ctrl-C that has already arrived.
    for _ in 0..2 {
        signal(&running, Signal::INT);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(running.wait_with_output().unwrap().status.code(), Some(130));
    assert!(reader.wait_with_output().unwrap().status.success());
    assert!(!folder.path("rows.csv").exists());
}
