//! Captions, the speed of a GIF, logarithmic plots and plots that are resumed.

use std::fs;

use crate::support::Folder;

#[test]
fn a_caption_gives_the_facts_and_keeps_the_name_as_text() {
    let folder = Folder::new();
    folder.output("render gosper-gun -g 1e18 --frame core --caption -o far.svg");
    let svg = folder.read("far.svg");
    assert!(svg.contains("generation 10¹⁸, population 1.67×10¹⁷") && svg.contains(" cells<"));
    folder.write("named.rle", "#N <b>&生\nx = 2, y = 2\n2o$2o!");
    folder.output("render named.rle --caption -o named.svg");
    assert!(folder.read("named.svg").contains("&lt;b&gt;&amp;生</text>"));
    folder.output("render named.rle --caption --size 1 --window 0,0,1,1 -o tiny.png");
}

#[test]
fn a_gif_has_the_speed_asked_for() {
    let folder = Folder::new();
    folder.output("render glider --frames 2 --fps 4 --caption --theme light -o slow.gif");
    let mut gif = gif::Decoder::new(fs::File::open(folder.path("slow.gif")).unwrap()).unwrap();
    assert_eq!(gif.read_next_frame().unwrap().unwrap().delay, 25);
    for wrong in ["--fps 0 -o a.gif", "--fps nan -o a.gif", "--fps 5 -o a.png"] {
        assert!(folder.complaint(2, &format!("render glider {wrong}")).contains("--fps"));
    }
}

#[test]
fn logarithmic_axes_hold_zero_and_huge_numbers() {
    let folder = Folder::new();
    folder.output("run gosper-gun -g 1e400 --plot far.svg --log xy");
    assert!(folder.read("far.svg").contains("10²⁰⁰"));
    folder.output("run diehard -g 200 --plot dead.svg --log y");
    assert!(folder.read("dead.svg").contains("Population (log scale)"));
}

#[test]
fn a_resumed_run_draws_the_plot_of_an_unbroken_one() {
    for (job, pause, end) in [
        ("acorn", "2500", "5206"),
        ("acorn --every 7", "1000", "3000"),
        ("acorn --every 7 --series rows.csv", "1000", "3000"),
        ("acorn --log xy", "2500", "5206"),
        ("gosper-gun", "1e9", "3e9"),
        ("gosper-gun --log x", "1e9", "1e12"),
    ] {
        let folder = Folder::new();
        folder.output(&format!("run {job} -g {end} --plot whole.svg"));
        for count in [pause, end, end] {
            let resumed =
                format!("run {job} -g {count} --plot parts.svg --checkpoint c.mc --resume");
            assert_eq!(folder.complaint(0, &resumed), "");
        }
        assert!(folder.read("whole.svg") == folder.read("parts.svg"), "{job}");
    }
}

/// With the checkpoint as the pattern, only the saved points can give the plot its start.
#[test]
fn saved_points_are_read_and_a_checkpoint_does_without_them() {
    let points = include_str!("../saved/acorn-100.checkpoint.mc.lifeplane-plot");
    for (pattern, points) in
        [("c.mc", Some(points)), ("acorn", Some(&points[..200])), ("acorn", None)]
    {
        let folder = Folder::new();
        folder.output("run acorn --to 300 --plot whole.svg");
        folder.write("c.mc", include_str!("../saved/acorn-100.checkpoint.mc"));
        points.inspect(|points| folder.write("c.mc.lifeplane-plot", points));
        folder
            .output(&format!("run {pattern} --to 300 --plot parts.svg --checkpoint c.mc --resume"));
        assert!(folder.read("whole.svg") == folder.read("parts.svg"), "{pattern}");
    }
}
