//! Pluck is a console program, since shells wait only for those. The editor wants no console.
//!
//! From Windows 11 24H2 on, the manifest keeps one from being opened. Before that it shows for an
//! instant, except in the packages, whose `pluck.exe` is marked as a graphical program.

use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, RegisterClassW, WM_ENDSESSION,
    WNDCLASSW,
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

/// Calls `handler` when the user logs out or the system shuts down. Windows ends the process once that returns.
///
/// Only windows are told of that, and winit doesn't pass it on. So a thread keeps a hidden window of its own.
#[expect(unsafe_code)]
pub fn on_logout(handler: impl Fn() + Send + Sync + 'static) {
    static HANDLER: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

    unsafe extern "system" fn answer(
        window: HWND,
        message: u32,
        is_ending: WPARAM,
        reason: LPARAM,
    ) -> LRESULT {
        if let Some(handler) = HANDLER.get().filter(|_| message == WM_ENDSESSION && is_ending != 0) {
            handler();
        }
        // SAFETY: the arguments are those that the system gave.
        unsafe { DefWindowProcW(window, message, is_ending, reason) }
    }

    if HANDLER.set(Box::new(handler)).is_err() {
        return;
    }
    // SAFETY: the name is a constant that ends in a zero, and null stands for every handle that is not needed.
    std::thread::spawn(|| unsafe {
        let (name, none) = (windows_sys::w!("Pluck logout"), std::ptr::null_mut());
        RegisterClassW(&WNDCLASSW { lpfnWndProc: Some(answer), lpszClassName: name, ..Default::default() });
        CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, none, none, none, none);
        let mut message = MSG::default();
        while GetMessageW(&mut message, none, 0, 0) > 0 {
            DispatchMessageW(&message);
        }
    });
}
