//! Pluck is a console program, since shells wait only for those. The editor wants no console.
//!
//! From Windows 11 24H2 on, the manifest keeps one from being opened. Before that it shows for an
//! instant, except in the packages, whose `pluck.exe` is marked as a graphical program.

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Closes a console that was opened for this process alone, as by a double click.
#[expect(unsafe_code)]
pub fn close_own_console() {
    let mut processes = [0; 2];
    // SAFETY: the list is as long as is stated.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } != 1 {
        return;
    }
    // SAFETY: no other thread is using the handles, and Rust takes a null one for a stream that drops all.
    unsafe {
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            SetStdHandle(stream, std::ptr::null_mut());
        }
        FreeConsole();
    }
}
