//! Series that come from a closed form or are refused, and runs that stop when settled.

use crate::support::Folder;

/// Far more than any of these needs, and far less than computing each row would.
const PATIENCE: &str = "--time-limit 60s";

#[test]
fn rows_that_lie_far_apart_come_from_the_closed_form() {
    let folder = Folder::new();
    folder.output(&format!("run gosper-gun -g 1e200 --plot far.svg {PATIENCE}"));
    let rows = folder.output(&format!("run gosper-gun -g 3e20 --every 3e15 --series - {PATIENCE}"));
    assert_eq!(rows.lines().count(), 100_002);
    for (row, index) in rows.lines().skip(1).zip(0u128..) {
        let generation = index * 3 * 10u128.pow(15);
        assert_eq!(row, format!("{generation},{}", 36 + generation / 6));
    }
}

#[test]
fn a_series_that_is_resumed_late_comes_from_the_closed_form() {
    let folder = Folder::new();
    folder.output("run gosper-gun -g 3e30 --checkpoint saved.mc");
    let rows = folder.output(&format!(
        "run gosper-gun -g 6e30 --every 3e25 --series - --checkpoint saved.mc --resume {PATIENCE}"
    ));
    assert_eq!(rows.lines().count(), 100_001);
    for (row, index) in rows.lines().skip(1).zip(100_001u128..) {
        let generation = index * 3 * 10u128.pow(25);
        assert_eq!(row, format!("{generation},{}", 36 + generation / 6));
    }
}

#[test]
fn a_series_that_could_never_end_is_refused_unless_something_ends_it() {
    let folder = Folder::new();
    folder.write("rows.csv", "kept");
    for flags in ["--series rows.csv --checkpoint saved.mc", "--plot plot.svg --every 2"] {
        let said = folder.complaint(1, &format!("run gosper-gun -g 1e18 {flags}"));
        assert!(said.contains("--every 1e12"), "{said}");
    }
    assert_eq!(folder.read("rows.csv"), "kept");
    assert!(!folder.path("saved.mc").exists());
    folder.complaint(3, "run gosper-gun -g 1e18 --series rows.csv --time-limit 30ms");
}

#[test]
fn until_settled_stops_at_the_lifespan_or_the_given_end() {
    let folder = Folder::new();
    folder.output("run diehard -g 30 -o later.rle");
    for (job, generation, settled, fate) in [
        ("r-pentomino", "1103", true, "settles"),
        ("r-pentomino -g 1e30", "1103", true, "settles"),
        ("r-pentomino --to 500", "500", false, "undecided"),
        ("later.rle", "130", true, "settles"),
        ("glider", "0", true, "settles"),
        ("gosper-gun -g 1e9", "1000000000", false, "grows"),
    ] {
        let report = folder.json(&format!("run {job} --until-settled"));
        assert!(
            report["generation"] == generation
                && report["settled"] == settled
                && report["fate"] == fate,
            "{job}: {report}"
        );
    }
    let job = "run r-pentomino --until-settled --series rows.csv --plot plot.svg -o ash.rle \
               --checkpoint saved.mc --resume";
    for _ in 0..2 {
        folder.output(job);
        assert!(folder.read("rows.csv").ends_with("\n1102,118\n1103,116\n"));
        assert!(folder.read("ash.rle").contains("Gen=1103"));
    }
}

#[test]
fn until_settled_writes_nothing_without_a_generation_to_stop_at() {
    let folder = Folder::new();
    let outputs = "--until-settled -o end.rle --series rows.csv";
    assert!(folder.complaint(1, &format!("run gosper-gun {outputs}")).contains("grow for ever"));
    let chaos = "run acorn --rule B34/S234 -g 1e9 --time-limit 50ms";
    assert!(folder.complaint(3, &format!("{chaos} {outputs}")).contains("time limit"));
    assert!(!folder.path("end.rle").exists() && !folder.path("rows.csv").exists());
}

#[test]
fn an_edited_checkpoint_never_follows_the_closed_form_of_its_origin() {
    let folder = Folder::new();
    folder.output("run gosper-gun -g 3000 --checkpoint saved.mc");
    let saved = folder.read("saved.mc");
    folder.write("blocks.lif", "#Life 1.05\n#P 0 4\n**\n**\n#P -50 4\n**\n**\n");
    folder.output("edit saved.mc --xor blocks.lif -o saved.mc");
    let resume = "run gosper-gun --to 1e6 --checkpoint saved.mc --resume";
    assert!(folder.complaint(1, resume).contains("not a checkpoint"));

    // Another program would have kept the comment.
    let mark = saved.lines().find(|line| line.contains("checkpoint")).unwrap();
    let edited = folder.read("saved.mc").replacen("#G", &format!("{mark}\n#G"), 1);
    folder.write("saved.mc", &edited);
    let rows = folder.output(&format!("{resume} --series - --every 10"));
    assert!(rows.ends_with("\n1000000,606\n"), "{:?}", rows.lines().last());
    folder.write("saved.mc", &edited);
    folder.output(&format!("{resume} --plot plot.svg --log x"));
    assert!(!folder.read("plot.svg").contains("150,000"), "the axis reaches the law of the gun");
}
