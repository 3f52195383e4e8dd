//! A line on the terminal that says what a long run is doing. A short run, or a pipe, never sees it.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::output::say;

const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Dropping it clears the line, so drop it before anything else is printed.
pub(crate) struct Progress(Option<(Sender<String>, JoinHandle<()>)>);

impl Progress {
    pub(crate) fn start() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        let spawn = || {
            let (sender, receiver) = mpsc::channel();
            Some((sender, thread::Builder::new().spawn(move || tick(&receiver)).ok()?))
        };
        Self((io::stderr().is_terminal() && !is_dumb).then(spawn).flatten())
    }

    pub(crate) fn now(&self, activity: impl Into<String>) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(activity.into());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, ticker)) = self.0.take() {
            drop(sender);
            let _ = ticker.join();
        }
    }
}

fn tick(activities: &Receiver<String>) {
    let (started, mut activity, mut is_shown) = (Instant::now(), String::new(), false);
    loop {
        match activities.recv_timeout(TICK) {
            Ok(next) => activity = next,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if started.elapsed() >= PATIENCE {
            say(format!("{CLEAR_LINE}{activity} ({:.1} s)", started.elapsed().as_secs_f64()));
            is_shown = true;
        }
    }
    if is_shown {
        say(CLEAR_LINE);
    }
}
