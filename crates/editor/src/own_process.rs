//! Starting Pluck from Pluck.

use std::process::Command;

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
