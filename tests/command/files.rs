//! What a path may name, and that writing to it costs nothing else.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use assert_cmd::prelude::*;

use crate::support::{Folder, PROGRAM};

const BLOCK: &str = "#CXRLE Pos=0,0 Gen=0\nx = 2, y = 2, rule = B3/S23\n2o$2o!\n";
const ROWS: &str = "generation,population\n0,4\n";
const NOBODY: u32 = 65_534;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[test]
fn a_descriptor_is_written_through() {
    let folder = Folder::new();
    symlink("/dev/stdout", folder.path("link.rle")).unwrap();
    for (arguments, written) in [
        ("-o /dev/stdout >> log", BLOCK),
        ("-o link.rle >> log", BLOCK),
        ("-o /dev/stderr 2>> log", BLOCK),
        ("-o /dev/fd/5 5>> log", BLOCK),
        ("--series /dev/stdout >> log", ROWS),
        ("--series /dev/fd/5 5>> log", ROWS),
    ] {
        folder.write("log", "before\n");
        folder.shell(&format!("lifeplane run xs4_33 -g 0 {arguments}")).assert().success();
        assert_eq!(folder.read("log"), format!("before\n{written}"), "{arguments}");
    }
    let script = "{ echo a; lifeplane convert xs4_33 /dev/stdout; echo b; } > log";
    folder.shell(script).assert().success();
    assert_eq!(folder.read("log"), format!("a\n{BLOCK}b\n"));

    for unwritable in ["/dev/stdin < log", "/dev/fd/5 5< log", "/dev/fd/9"] {
        folder.shell(&format!("lifeplane convert glider {unwritable}")).assert().code(1);
        assert_eq!(folder.read("log"), format!("a\n{BLOCK}b\n"));
    }
}

#[test]
fn a_named_pipe_is_read_and_written() {
    let folder = Folder::new();
    let script = "mkfifo in out; lifeplane convert xs4_33 in & lifeplane convert in out & cat out";
    folder.shell(script).assert().stdout(BLOCK);
}

#[test]
fn a_dangling_link_is_followed() {
    let folder = Folder::new();
    fs::create_dir(folder.path("sub")).unwrap();
    let links = [("a.rle", "sub/b"), ("sub/b", "c"), ("rows", "sub/d"), ("lost.rle", "no/e")];
    links.iter().for_each(|(link, to)| symlink(to, folder.path(link)).unwrap());
    folder.output("run xs4_33 -g 0 -o a.rle --series rows");
    assert_eq!([folder.read("sub/c"), folder.read("sub/d")], [BLOCK, ROWS]);
    assert!(folder.complaint(1, "run acorn -g 1e999 -o lost.rle").contains("lost.rle"));
    assert!(links.iter().all(|(link, _)| folder.path(link).is_symlink()));
}

#[test]
fn the_pattern_is_replaced_only_by_a_pattern() {
    let folder = Folder::new();
    folder.write("in.rle", BLOCK);
    fs::hard_link(folder.path("in.rle"), folder.path("hard")).unwrap();
    symlink("in.rle", folder.path("soft.svg")).unwrap();
    for arguments in [
        "run in.rle --series hard",
        "run in.rle --series soft.svg",
        "run - --series in.rle < in.rle",
        "run /dev/stdin --series hard < in.rle",
        "run in.rle --plot soft.svg",
        "render in.rle -o soft.svg",
        "run glider -o in.rle --series hard",
        "run glider -o in.rle --series - >> in.rle",
    ] {
        folder.shell(&format!("lifeplane {arguments}")).assert().code(2);
        assert_eq!(folder.read("in.rle"), BLOCK, "{arguments}");
    }
    folder.shell("lifeplane run - -g 7 -o in.rle < in.rle").assert().success();
    assert_eq!(folder.read("in.rle"), BLOCK.replace("Gen=0", "Gen=7"));
}

#[test]
fn a_replaced_file_keeps_its_mode_and_owner() {
    let folder = Folder::new();
    let path = folder.path("out.rle");
    folder.write("out.rle", "old");
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    if is_root() {
        chown(&path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
    let attributes = || path.metadata().map(|file| (file.mode(), file.uid(), file.gid())).unwrap();
    let before = attributes();
    folder.output("convert xs4_33 out.rle");
    assert_eq!((attributes(), folder.read("out.rle")), (before, BLOCK.into()));
}

#[test]
fn the_check_before_a_run_agrees_with_the_write() {
    let folder = Folder::new();
    let set_mode =
        |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
    // Root is bound by no permission, so another user runs a copy that it can reach.
    Command::new("cp").arg(PROGRAM).arg(folder.path("copy")).assert().success();
    let run = |arguments: &str| {
        let mut command = Command::new(folder.path("copy"));
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(folder.path("")).args(arguments.split(' ')).assert()
    };
    for name in ["rows.csv", "out.rle"] {
        folder.write(name, "old");
        set_mode(name, 0o666);
    }
    set_mode("copy", 0o755);
    set_mode("", 0o555);
    run("run xs4_33 -g 0 --series rows.csv").success();
    run("run glider --series rows.csv -o out.rle").code(1);
    set_mode("", 0o1777);
    if is_root() {
        run("run glider --series rows.csv -o out.rle").code(1);
    }
    assert_eq!([folder.read("rows.csv"), folder.read("out.rle")], [ROWS, "old"]);
}

#[test]
fn names_and_paths_stay_text() {
    const SLY: &str = "\u{1b}]0;\u{9b}\u{202e}\u{2066}";
    let folder = Folder::new();
    folder.write("named.rle", &format!("#N a{SLY}b\n3o!"));
    folder.write(&format!("{SLY}.rle"), "x = 1, y = 1\n?");
    let mut shown = String::new();
    for arguments in [
        "run named.rle --plot plot.svg".into(),
        "render named.rle -o picture.svg".into(),
        format!("run {SLY}.rle"),
        format!("run {SLY}.rl"),
        format!("run glider -o {SLY}/out.rle"),
        format!("run glider -o {SLY}.mc --series {SLY}.mc"),
        format!("run glider --time-limit 0s --checkpoint {SLY}.mc"),
        format!("run glider -g {SLY}"),
        format!("run glider --engine {SLY}"),
        format!("run glider --{SLY}"),
    ] {
        let output = folder.command(&arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        shown += &String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    }
    shown += &(folder.read("plot.svg") + &folder.read("picture.svg"));
    assert!(
        !shown.contains("\u{1b}]") && !shown.contains(['\u{9b}', '\u{202e}', '\u{2066}']),
        "{shown:?}"
    );
}

#[test]
fn a_cause_is_told_once() {
    let said = Folder::new().complaint(1, "run .");
    assert_eq!(said.matches("os error").count(), 1, "{said}");
}
