//! Signals, time limits and lost pipes, at every stage of the work.

#[cfg(target_os = "linux")]
use std::fs::{self, File};
use std::io::Read;
#[cfg(target_os = "linux")]
use std::{path::PathBuf, process::Stdio};

use assert_cmd::prelude::*;
use rustix::process::Signal;

use crate::support::{ENDLESS, Folder, signal, spawn, wait_until};

/// A square of blocks, 2^`level` cells wide, as macrocell.
fn blocks(level: u32) -> String {
    let branch = |level| format!("{level} {0} {0} {0} {0}\n", level - 3);
    format!("[M2]\n$.**$.**$\n{}", String::from_iter((4..=level).map(branch)))
}

#[test]
fn a_closed_pipe_does_not_cost_the_checkpoint() {
    let folder = Folder::new();
    let mut child = spawn(folder.command(&format!("{ENDLESS} --series - --checkpoint saved.mc")));
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
    assert_ne!(folder.json("run saved.mc -g 0")["generation"], "0");
}

#[test]
fn a_stalled_reader_holds_up_neither_a_signal_nor_the_time_limit() {
    let folder = Folder::new();
    folder.write("blocks.mc", &blocks(14));
    for job in [
        "run gosper-gun -g 1e15 --series - --checkpoint saved.mc --resume",
        "run blocks.mc -g 0 -o -",
        "run blocks.mc -g 0 -o /dev/stdout",
    ] {
        let mut child = spawn(folder.command(job));
        let mut pipe = child.stdout.take().unwrap();
        pipe.read_exact(&mut [0]).unwrap();
        signal(&child, Signal::TERM);
        assert_eq!(child.wait().unwrap().code(), Some(143), "{job}");
        assert!(std::io::read_to_string(pipe).unwrap().ends_with('\n'), "a line was cut");

        // With standard error on the same pipe, not even the last words can be delivered.
        let (_unread, pipe) = std::io::pipe().unwrap();
        let mut command = folder.command(&format!("{job} --time-limit 300ms --json"));
        command.stdout(pipe.try_clone().unwrap()).stderr(pipe).assert().code(3);
    }
    assert_ne!(folder.json("run saved.mc -g 0")["generation"], "0");
}

#[test]
fn the_time_limit_ends_the_wait_for_the_other_end_of_a_pipe() {
    let folder = Folder::new();
    folder.shell("mkfifo pipe").assert().success();
    let mut jobs = vec!["-", "glider -o pipe", "glider --series pipe", "glider --checkpoint pipe"];
    jobs.extend(cfg!(target_os = "linux").then_some("pipe"));
    for job in jobs {
        let (pipe, _silent) = std::io::pipe().unwrap();
        folder.command(&format!("run {job} --time-limit 50ms")).stdin(pipe).assert().code(3);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_write_leaves_the_old_file_and_no_other() {
    for (job, name) in [
        ("run blocks.mc -g 0 -o", "out.rle"),
        ("convert blocks.mc", "out.rle.gz"),
        ("render blocks.mc --window 0,0,16384,16384 --size 16384 -o", "out.svg"),
        ("render blocks.mc --window 0,0,9,9 --size 256 --frames 65535 -o", "out.gif"),
    ] {
        let folder = Folder::new();
        folder.write("blocks.mc", &blocks(16));
        folder.write(name, "old");
        let mut child = spawn(folder.command(&format!("{job} {name}")));
        // The loader has large files open too, before the command can catch a signal.
        let home = folder.path("").canonicalize().unwrap();
        let is_draft = |link: PathBuf| {
            link.read_link().is_ok_and(|path| path.starts_with(&home))
                && link.metadata().is_ok_and(|file| file.is_file() && file.len() > 4096)
        };
        wait_until(|| {
            assert_eq!(child.try_wait().unwrap(), None, "{job}");
            let open = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten();
            open.map(|entry| entry.path()).any(is_draft)
        });
        signal(&child, Signal::INT);
        assert_eq!(child.wait().unwrap().code(), Some(130), "{job}");
        assert_eq!((folder.read(name), folder.file_count()), ("old".into(), 2), "{job}");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    let job = format!("{ENDLESS} --checkpoint saved.mc --checkpoint-every 1ms");
    let mut child = spawn(folder.shell(&format!(r#"trap "" INT HUP; exec "$0" {job}"#)));
    wait_until(|| folder.path("saved.mc").exists());
    signal(&child, Signal::INT);
    signal(&child, Signal::HUP);
    // A run that had stopped would save only once more.
    for _ in 0..4 {
        let saved = folder.read("saved.mc");
        wait_until(|| child.try_wait().unwrap().is_some() || folder.read("saved.mc") != saved);
    }
    signal(&child, Signal::TERM);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_second_run_on_the_same_files_is_refused_until_the_first_is_dead() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("saved.mc", folder.path("link.mc")).unwrap();
    let job = "run acorn -g 1e12 --engine sparse --series rows.csv";
    let mut first =
        spawn(folder.command(&format!("{job} --checkpoint saved.mc --checkpoint-every 5ms")));
    wait_until(|| folder.generation_in("saved.mc") > 0);
    for rest in ["--checkpoint saved.mc --resume", "--checkpoint link.mc --resume", ""] {
        assert!(folder.complaint(1, &format!("{job} {rest}")).contains("another run"), "{rest}");
    }
    first.kill().unwrap();
    first.wait().unwrap();
    folder.complaint(3, &format!("{job} --checkpoint saved.mc --resume --time-limit 50ms"));
    assert!(folder.read("rows.csv").starts_with("generation,population\n0,7\n1,8\n"));
    assert!(!folder.path(".saved.mc.lifeplane-lock").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_is_met_as_a_budget() {
    for (limit, flags) in [
        (80_000, "--engine sparse"),
        (80_000, "--engine sparse --memory 4GB"),
        (150_000, "--engine tiles"),
    ] {
        let folder = Folder::new();
        let job = "run 20000o! --rule B12345678/S012345678 -g 1e9 --checkpoint saved.mc";
        folder.shell(&format!("ulimit -v {limit}; lifeplane {job} {flags}")).assert().code(1);
        assert!(folder.generation_in("saved.mc") > 0, "{flags}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_picture_takes_little_memory() {
    let folder = Folder::new();
    let job = "ulimit -d 49152; lifeplane render glider --size 8192 --window 0,0,8192,8192";
    folder.shell(&format!("{job} --memory 16MiB -o out.png")).assert().success();
    folder.shell(&format!("{job} --memory 16MiB -o out.gif")).assert().code(1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_object_to_find_counts_against_the_budget() {
    let job = "ulimit -d 98304; lifeplane find glider --memory 64MiB --threads 1";
    Folder::new().shell(&format!("{job} soup:950x950:2")).assert().success();
    Folder::new().shell(&format!("{job} soup:1900x1900:2")).assert().code(1);
}

/// A new terminal: the end that a window would hold, and the end for a program.
#[cfg(target_os = "linux")]
fn terminal(columns: u16) -> (File, File) {
    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
    use rustix::termios::{Winsize, tcsetwinsize};

    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let window = openpt(flags).unwrap();
    unlockpt(&window).unwrap();
    tcsetwinsize(&window, Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 })
        .unwrap();
    let program = ioctl_tiocgptpeer(&window, flags).unwrap();
    (window.into(), program.into())
}

#[test]
#[cfg(target_os = "linux")]
fn the_viewer_ends_when_its_terminal_has_gone() {
    let (folder, (mut window, program)) = (Folder::new(), terminal(80));
    let [input, output, errors] = [(); 3].map(|()| Stdio::from(program.try_clone().unwrap()));
    let mut child =
        folder.command("view glider").stdin(input).stdout(output).stderr(errors).spawn().unwrap();
    window.read_exact(&mut [0; 100]).unwrap();
    drop(window);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_limit_ends_a_write_to_a_terminal_that_nobody_reads() {
    let (folder, (_window, program)) = (Folder::new(), terminal(80));
    let mut command = folder.command("run gosper-gun -g 1e15 --series - --time-limit 300ms");
    command.stdout(program).assert().code(3);
}

#[test]
#[cfg(target_os = "linux")]
fn the_progress_line_leaves_room_for_ctrl_c_and_is_erased() {
    for job in [ENDLESS, "render acorn --rule B34/S234 -g 1e9 -o out.png"] {
        let (folder, (mut window, program)) = (Folder::new(), terminal(40));
        let mut child = folder.command(job).env("TERM", "xterm").stderr(program).spawn().unwrap();
        let mut shown = vec![0];
        window.read_exact(&mut shown).unwrap();
        signal(&child, Signal::INT);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        // A terminal reports its end as an error.
        let _ = window.read_to_end(&mut shown);
        let shown = String::from_utf8(shown).unwrap();
        let (bars, rest) = shown.rsplit_once("\r\x1b[K").expect(&shown);
        assert!(bars.replace("\x1b[K", "").split('\r').all(|bar| bar.chars().count() <= 38));
        assert!(bars.contains("% gen") && !rest.contains("% gen"), "{shown:?}");
    }
}

#[test]
fn an_undecided_pattern_comes_with_the_reason_and_its_status() {
    let folder = Folder::new();
    let report = folder.json("identify acorn --limit 1000");
    assert!(report["reason"] == "limit" && report["observed"].is_string(), "{report}");
    assert!(folder.output("identify acorn --limit 1000").contains("--limit"));

    let endless = "identify acorn --rule B34/S234 --limit 1e12 --time-limit 200ms --json";
    let output = folder.command(endless).assert().code(3).get_output().clone();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["kind"] == "undecided" && report["reason"] == "time", "{report}");
}
