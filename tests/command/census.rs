//! `lifeplane census`: its reports, merging, and searches that are stopped and resumed.

use serde_json::Value;

use crate::support::*;

#[test]
fn parts_merge_into_the_whole() {
    let folder = Folder::new();
    let whole = folder.output("census --seed k_shown --soups 1e1 --threads 1 --json");
    let table = folder.output("census --seed k_shown --soups 4 -o a.json");
    assert!(table.contains("block") && table.contains("soup:C1:k_shown0"), "{table}");
    let rest = folder.output("census --seed k_shown --first 4 --soups 6 --threads 5 -o -");
    assert_eq!(folder.piped(&rest, "census --merge - a.json --json"), whole);

    let overlap = folder.complaint(1, "census --merge a.json a.json");
    assert!(overlap.contains("a.json") && overlap.contains("soups 0 to 3"), "{overlap}");
    folder.write("cut.json", &whole[..200]);
    assert!(folder.complaint(1, "census --merge a.json cut.json").contains("cut.json"));
    folder.output("census --seed k_shown --first 7 --soups 1 -o c.json");
    assert!(folder.complaint(0, "census --merge a.json c.json").contains("soups 4 to 6"));
}

#[test]
fn a_seed_is_picked_and_then_taken_from_the_checkpoint() {
    let folder = Folder::new();
    let said = folder.complaint(0, "census --soups 0 --checkpoint c.json");
    let saved: Value = serde_json::from_str(&folder.read("c.json")).unwrap();
    let seed = saved["seed"].as_str().unwrap();
    assert!(seed.starts_with("k_") && said.contains(seed));
    assert_eq!(folder.json("census --soups 0 --checkpoint c.json --resume")["seed"], seed);
    assert_ne!(folder.json("census --soups 0")["seed"], seed);
}

#[test]
fn a_checkpoint_resumes_only_its_own_search() {
    let folder = Folder::new();
    folder.output("census --seed k_shown --first 2 --soups 3 --checkpoint c.json");
    for (flags, fault) in [
        ("--soups 8", "already exists"),
        ("--soups 8 --resume --seed other", "seed"),
        ("--soups 8 --resume --symmetry D8_1", "symmetry"),
        ("--soups 8 --resume --rule B36/S23", "rule"),
        ("--soups 4 --resume", "soups 2 to 4"),
    ] {
        let said = folder.complaint(1, &format!("census --checkpoint c.json {flags}"));
        assert!(said.contains(fault), "{said}");
    }
    folder.output("census --soups 8 --checkpoint c.json --resume");
    assert_eq!(folder.read("c.json"), folder.output("census --seed k_shown --soups 8 --json"));
}

#[test]
fn the_time_limit_leaves_a_checkpoint_and_no_output() {
    let folder = Folder::new();
    let search = "census --seed k_shown --soups 1e15 --time-limit 200ms -o out.json";
    assert!(folder.complaint(3, &format!("{search} --checkpoint c.json")).contains("--resume"));
    assert!(folder.path("c.json").exists() && !folder.path("out.json").exists());

    let output = folder.command(&format!("{search} --json")).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["stopped"], "time-limit");
    folder.piped(&report, "census --merge -");
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_checkpoint_and_frees_its_lock() {
    let folder = Folder::new();
    let search = "census --soups 1e15 --checkpoint c.json --checkpoint-every 10ms --resume";
    let child = spawn(folder.command(search));
    wait_until(|| folder.path("c.json").exists());
    let second = folder.command(&format!("{search} --time-limit 5s")).output().unwrap();
    signal(&child, rustix::process::Signal::INT);
    let first = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another run is using it"));
    assert_eq!((first.status.code(), folder.file_count()), (Some(130), 1));
    assert_eq!(folder.output("census --merge c.json").as_bytes(), first.stdout);
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::new();
    for (status, flags, fault) in [
        (2, "", "--soups"),
        (2, "--soups 1e30", "2^64"),
        (2, "--soups 1e19 --first 1e19", "2^64"),
        (2, "--merge a.json --seed s", "--seed"),
        (2, "--soups 1 --checkpoint -", "needs a file"),
        (2, "--soups 1 --checkpoint a.json -o a.json", "two different outputs"),
        (1, "--soups 1 --symmetry C3", "C3"),
        (1, "--soups 1e15 -o absent/a.json", "absent"),
        (1, "--merge absent.json", "absent.json"),
    ] {
        let said = folder.complaint(status, &format!("census {flags}"));
        assert!(said.contains(fault), "{flags}: {said}");
    }
}

#[test]
fn growth_is_named_an_explosion_is_warned_of_and_a_small_grid_is_refused() {
    let folder = Folder::new();
    let table = folder.output("census --seed k_shown --first 29034 --soups 1");
    assert!(table.contains("block-laying switch engine"), "{table}");
    assert!(folder.complaint(0, "census --seed k_shown --soups 2 --rule B2/S").contains("explode"));
    assert!(folder.complaint(1, "census --soups 2 --rule B3/S23:P8,8").contains("too small"));
}
