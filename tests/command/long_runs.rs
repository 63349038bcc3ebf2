//! Runs that are killed, interrupted or cut short, and then resumed.

use std::io::Read;
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::prelude::*;
use rustix::process::Signal;

use crate::support::{ENDLESS, Folder, signal, spawn, wait_until};

#[test]
fn a_run_killed_at_random_moments_ends_as_an_unbroken_one() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (flags, end) in
        [("rabbits --every 7 --engine sparse", 2500), ("gosper-gun --every 2", 300_001)]
    {
        let (folder, job) = (Folder::new(), format!("{flags} -g {end}"));
        folder.output(&format!("run {job} --series whole.csv -o whole.mc"));

        let resume = format!(
            "run {job} --series rows.csv --checkpoint saved.mc --checkpoint-every 3ms --resume"
        );
        // Nobody reads its result, so however fast a run is, it ends only when it is killed.
        folder.shell("mkfifo unread.mc").assert().success();
        for kills in (0..).take_while(|_| folder.generation_in("saved.mc") < end) {
            let mut child = spawn(folder.command(&format!("{resume} -o unread.mc")));
            sleep(Duration::from_micros(rng.u64(..8_000 << (kills / 4))));
            child.kill().unwrap();
            let ended = child.wait_with_output().unwrap();
            assert_eq!(ended.status.code(), None, "{}", String::from_utf8_lossy(&ended.stderr));
        }
        folder.output(&format!("{resume} -o end.mc"));
        assert!(folder.read("rows.csv") == folder.read("whole.csv"), "{job}");
        assert_eq!(folder.read("end.mc"), folder.read("whole.mc"));
    }
}

#[test]
fn a_signal_saves_the_work_and_says_how_to_go_on() {
    for (sent, status) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
        let folder = Folder::new();
        let job = format!("{ENDLESS} --checkpoint it's.mc --checkpoint-every 5ms -o end.mc");
        let child = spawn(folder.command(&job));
        wait_until(|| folder.generation_in("it's.mc") > 0);
        let earlier = folder.generation_in("it's.mc");
        signal(&child, sent);

        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(status));
        let said = String::from_utf8(ended.stderr).unwrap();
        let advice = shlex::split(said.lines().last().unwrap()).unwrap();
        assert_eq!(advice[1..].join(" "), format!("{job} --resume"));
        assert!(folder.generation_in("it's.mc") >= earlier);
        assert!(!folder.path("end.mc").exists(), "an unfinished state is not the result");
    }
}

#[test]
fn a_checkpoint_is_resumed_only_on_request_and_by_its_own_run() {
    let folder = Folder::new();
    folder.complaint(3, &format!("{ENDLESS} --checkpoint saved.mc --time-limit 50ms"));
    let saved = folder.read("saved.mc");
    for (arguments, complaint) in [
        ("infinite-growth", "--resume"),
        ("acorn --resume", "another pattern"),
        ("infinite-growth --rule HighLife --resume", "rule"),
    ] {
        let said = folder.complaint(1, &format!("run {arguments} -g 1e9 --checkpoint saved.mc"));
        assert!(said.contains(complaint), "{said}");
        assert_eq!(folder.read("saved.mc"), saved);
    }
    let [resumed, unbroken] =
        ["saved.mc", "infinite-growth"].map(|start| folder.json(&format!("run {start} --to 1e12")));
    assert_eq!(
        (&resumed["population"], &resumed["bounds"]),
        (&unbroken["population"], &unbroken["bounds"])
    );
}

#[test]
fn a_checkpoint_from_the_first_release_resumes() {
    let folder = Folder::new();
    folder.write("saved.mc", include_str!("../saved/acorn-100.checkpoint.mc"));
    let rows =
        folder.output("run acorn -g 5206 --checkpoint saved.mc --resume --series - --every 50");
    assert!(
        rows.starts_with("generation,population\n150,") && rows.ends_with("5206,633\n"),
        "{rows}"
    );
}

#[test]
fn running_out_of_memory_saves_a_checkpoint() {
    let folder = Folder::new();
    let job = "run acorn --rule B34/S234 -g 3000 --checkpoint saved.mc";
    assert!(folder.complaint(1, &format!("{job} --memory 200KiB")).contains("--resume"));
    let resumed = folder.json(&format!("{job} --resume"));
    assert_eq!(
        resumed["population"],
        folder.json("run acorn --rule B34/S234 -g 3000")["population"]
    );
}

#[test]
fn a_write_that_fails_leaves_the_last_checkpoint_whole() {
    let folder = Folder::new();
    folder.output("run acorn -g 10 --checkpoint saved.mc");
    let saved = folder.read("saved.mc");
    folder
        .shell("ulimit -f 1; lifeplane run acorn -g 5000 --checkpoint saved.mc --resume")
        .assert()
        .code(1);
    assert_eq!(folder.read("saved.mc"), saved);
    assert_eq!(folder.file_count(), 1);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = spawn(Folder::new().command("run gosper-gun -g 1e15 --series -"));
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}
