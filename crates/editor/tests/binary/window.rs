//! The real window, on a display of its own, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::folder::Folder;
use crate::{pluck, signal};

/// Ends its process when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Running(
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb is installed"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { name: format!(":{}", number.trim()), _server: server }
    }

    fn open(&self, folder: &Folder, line: &str) -> Running {
        Running(pluck(folder.root(), line).env("DISPLAY", &self.name).spawn().unwrap())
    }

    fn xdotool(&self, line: &str) -> String {
        let output = Command::new("xdotool")
            .args(line.split(' '))
            .env("DISPLAY", &self.name)
            .output()
            .expect("xdotool is installed");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Repeats `input`, which must be harmless to repeat, until the window has this title.
    fn until_titled(&self, title: &str, input: &str) {
        eventually(title, || {
            // With no window manager, nothing else gives the window the keyboard.
            let now = self.xdotool("search --onlyvisible --name Pluck windowfocus %1 getwindowname %1");
            now == title || self.xdotool(input) == title
        });
    }
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let patience = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < patience, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(300));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn a_real_click_selects_and_the_edit_survives_a_kill() {
    let (folder, display) = (Folder::with_squares(), Display::start());
    folder.output("convert a.obj -o a.pluck");

    let window = display.open(&folder, "a.pluck");
    display.until_titled("a.pluck - Pluck", "sleep 0");
    // The middle of the viewport shows the small square. A second Delete finds nothing selected.
    display.xdotool("sleep 1 mousemove 627 400 sleep 1 click 1");
    display.until_titled("a.pluck* - Pluck", "key Delete");
    let autosaves = || std::fs::read_dir(folder.path("data/pluck/recovery")).into_iter().flatten().flatten();
    eventually("the autosave", || autosaves().any(|entry| entry.path().join("scene.pluck").exists()));
    drop(window);

    let _window = display.open(&folder, "");
    display.until_titled("a.pluck* - Pluck", "key Return");
    display.until_titled("a.pluck - Pluck", "key ctrl+s");
    let saved = folder.output("info --list a.pluck");
    assert!(saved.contains("Back") && !saved.contains("Front"), "{saved}");
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn a_logout_keeps_the_last_edit() {
    let (folder, display) = (Folder::with_squares(), Display::start());
    let mut window = display.open(&folder, "a.obj");
    display.until_titled("a.obj - Pluck", "sleep 0");
    display.until_titled("a.obj* - Pluck", "key ctrl+a Delete");
    signal("-TERM", window.0.id());
    window.0.wait().unwrap();

    let autosave = std::fs::read_dir(folder.path("data/pluck/recovery")).unwrap().next().unwrap().unwrap();
    let model = pluck_core::format::IncrementalProject::read(&autosave.path(), &Default::default()).unwrap();
    assert_eq!(model.nodes.len(), 1);
}

/// Only a debug build can be told to lose its device.
#[cfg(debug_assertions)]
#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn every_lost_device_restarts_the_window_on_its_project() {
    let (folder, display) = (Folder::with_squares(), Display::start());
    folder.output("convert a.obj -o a.pluck");
    let first = display.open(&folder, "a.pluck");
    let mut process = first.0.id();
    for _ in 0..2 {
        display.until_titled("a.pluck - Pluck", "key Return");
        signal("-USR1", process);
        let lost = process;
        eventually("a restart", || {
            process =
                display.xdotool("search --onlyvisible --name Pluck getwindowpid %1").parse().unwrap_or(lost);
            process != lost
        });
    }
    display.until_titled("a.pluck - Pluck", "key Return");
    signal("-KILL", process);
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn resizing_while_a_file_loads_does_not_end_drawing() {
    let (folder, display) = (Folder::with_squares(), Display::start());
    let specks = "o speck\nv 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf -3 -2 -1\n".repeat(20_000);
    folder.write("a.obj", format!("{}{specks}", crate::SQUARES));
    let _window = display.open(&folder, "a.obj");
    let resize = |width| format!("search --onlyvisible --name Pluck windowsize %1 {width} 760 sleep 0.02 ");
    display.until_titled("a.obj - Pluck", [1200, 1280].map(resize).concat().repeat(10).trim_end());
    // After a GPU error a dialog would take the click, and nothing would be deleted.
    display.xdotool("sleep 1 mousemove 627 400 sleep 1 click 1");
    display.until_titled("a.obj* - Pluck", "key Delete");
}
