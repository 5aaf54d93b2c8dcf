//! Ending cleanly on Ctrl+C, at logout and when the terminal closes.

/// A request from the system to end the program.
#[derive(Clone, Copy)]
pub struct Termination {
    #[cfg(unix)]
    signal: i32,
}

impl Termination {
    /// Ends the process as the request would have, but leaves no temporary files.
    pub fn end_process(self) -> ! {
        pluck_core::format::abandon_writes();
        // A shell stops a loop only if its command has died of the signal.
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(self.signal);
        end_at_once(130)
    }
}

/// Skips the libraries' exit handlers. Those of a graphics driver free what its other threads still use, and crash.
#[cfg(unix)]
pub fn end_at_once(status: u8) -> ! {
    signal_hook::low_level::exit(status.into())
}

/// Skips the libraries' exit handlers. Those of a graphics driver free what its other threads still use, and crash.
#[cfg(windows)]
#[expect(unsafe_code)]
pub fn end_at_once(status: u8) -> ! {
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
    // SAFETY: the handle of the current process is always valid.
    unsafe { TerminateProcess(GetCurrentProcess(), status.into()) };
    std::process::abort()
}

/// From now on such requests go to `handler`, on a thread of its own. Call it once.
#[cfg(unix)]
pub fn on_termination(mut handler: impl FnMut(Termination) + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use std::io::IsTerminal;

    // nohup turns SIGHUP off and redirects the output, and a handler would turn it on again.
    let hangup = std::io::stderr().is_terminal().then_some(SIGHUP);
    // Without a handler the program still ends, only less tidily.
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))
    {
        std::thread::spawn(move || signals.forever().for_each(|signal| handler(Termination { signal })));
    }
}

/// From now on such requests go to `handler`, on a thread of its own. Call it once.
#[cfg(windows)]
pub fn on_termination(mut handler: impl FnMut(Termination) + Send + 'static) {
    // Without a handler the program still ends, only less tidily.
    _ = ctrlc::set_handler(move || handler(Termination {}));
}
