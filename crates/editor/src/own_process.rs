//! Starting Pluck from Pluck.

use std::process::Command;

use pluck_core::format::ReadOptions;
use pluck_core::workspace::Reader;

/// This program, without a console of its own.
pub fn command() -> std::io::Result<Command> {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(std::env::current_exe()?);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::DETACHED_PROCESS,
    );
    Ok(command)
}

/// The hidden subcommand that only tries to read a file.
pub const TRIAL: &str = "trial-read";

/// Reads with trials in a process of their own.
pub fn reader(options: ReadOptions) -> Reader {
    let trial_command = || {
        let mut command = command()?;
        command.arg(TRIAL);
        Ok(command)
    };
    // In a test, this program is the test harness.
    Reader { options, trial_command: if cfg!(test) { None } else { Some(trial_command) } }
}
