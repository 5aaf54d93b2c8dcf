//! Runs the built `pluck`, as a user or a script would.

mod animation;
mod blocks;
mod buildings;
mod checks;
mod command_line;
mod drawings;
mod edit;
mod folder;
mod folders;
mod formats;
mod issues;
mod lists;
#[cfg(target_os = "linux")]
mod page;
mod safety;
mod scans;
mod versions;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

const PLUCK: &str = env!("CARGO_BIN_EXE_pluck");

/// Two squares that face Z: a small one in front of a large one.
const SQUARES: &str = "o Front\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nf 1 2 3 4\n\
                       o Back\nv -3 -3 0\nv 3 -3 0\nv 3 3 0\nv -3 3 0\nf 5 6 7 8\n";

/// `pluck` in `folder`, with no display. The words of `line` are its arguments.
fn pluck(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(PLUCK);
    command.args(line.split_whitespace()).current_dir(folder).env("XDG_DATA_HOME", folder.join("data"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn names(list: &serde_json::Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap_or("")).collect()
}

#[cfg(unix)]
fn signal(signal: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill {signal} {process}")]).status().unwrap().success());
}
