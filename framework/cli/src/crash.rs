//! Naming the plugin that has crashed, before the process ends: part of the plugin boundary.
//!
//! The handler only speaks. The signal then takes its usual course, so that a debugger or a core
//! dump still shows the place.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::fmt::{self, Write};
use std::sync::OnceLock;
use std::{mem, ptr};

const SIGNALS: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "a segmentation fault or a stack overflow"),
    (libc::SIGBUS, "a bus error"),
    (libc::SIGABRT, "an abort"),
    (libc::SIGILL, "an illegal instruction"),
    (libc::SIGFPE, "an arithmetic fault"),
    (libc::SIGTRAP, "a trap"),
];

/// The actions that ours replace. Rust's own tells a stack overflow from another fault.
static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

pub(crate) fn report_crashes() {
    // SAFETY: zeros are a valid action, and the handler calls only what a handler may.
    let install = |(signal, _): (c_int, &str)| unsafe {
        let (mut ours, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        ours.sa_sigaction = on_signal as *const () as usize;
        // After an overflow, only the spare stack that Rust gives each thread has room.
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(signal, &ours, &mut earlier);
        earlier
    };
    EARLIER.get_or_init(|| SIGNALS.map(install));
}

extern "C" fn on_signal(signal: c_int, information: *mut libc::siginfo_t, _: *mut c_void) {
    let mut line = Line { bytes: [0; 1024], length: 0 };
    let cause = SIGNALS.iter().find(|known| known.0 == signal).map_or("a signal", |known| known.1);
    let _ = write!(line, "error: {cause} in ");
    let _ = match phiral_engine::describe_running_plugin(&mut line) {
        Ok(false) => writeln!(line, "phiral, or in a plugin outside its passes"),
        _ => writeln!(line),
    };
    // SAFETY: all of these may be called in a handler, and the system passes valid information.
    unsafe {
        libc::write(libc::STDERR_FILENO, line.bytes.as_ptr().cast(), line.length);
        for ((known, _), earlier) in SIGNALS.iter().zip(EARLIER.get().into_iter().flatten()) {
            libc::sigaction(*known, earlier, ptr::null_mut());
        }
        // A bad access happens again on return, and goes to the earlier action.
        let will_recur = signal == libc::SIGSEGV && (*information).si_code > 0;
        if !will_recur || EARLIER.get().is_none() {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

/// Text without the allocator, which may be what has crashed. What does not fit is left out.
struct Line {
    bytes: [u8; 1024],
    length: usize,
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = &mut self.bytes[self.length..];
        let length = text.len().min(room.len());
        room[..length].copy_from_slice(&text.as_bytes()[..length]);
        self.length += length;
        Ok(())
    }
}
