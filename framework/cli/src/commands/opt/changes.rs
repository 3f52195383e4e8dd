//! Waiting until a watched file has changed and its writer is done.
//!
//! Folders are watched, not files: an editor that saves by renaming replaces the file itself.
//! A slow poll stands behind the events, for file systems that send none.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, SystemTime};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

const POLL: Duration = Duration::from_millis(500);
/// How long a file must stay quiet when nothing says that its writer is done.
const SETTLE: Duration = Duration::from_millis(250);
/// The same, where the system will tell us when the writer closes the file.
const AWAIT_CLOSE: Duration =
    if cfg!(target_os = "linux") { Duration::from_secs(2) } else { SETTLE };

#[derive(Default)]
pub(super) struct Changed {
    pub(super) input: bool,
    pub(super) plugins: bool,
}

struct Watched {
    path: PathBuf,
    /// The path as events give it, and that of the file behind it if it is a link.
    real_paths: Vec<PathBuf>,
    stamp: Option<(SystemTime, u64)>,
    is_input: bool,
    /// If it has changed: how long it must stay quiet before it is read.
    pending: Option<Duration>,
}

impl Watched {
    fn new(path: PathBuf, is_input: bool) -> Self {
        let file = Self { path, real_paths: Vec::new(), stamp: None, is_input, pending: None };
        Self { stamp: file.current_stamp(), ..file }
    }

    fn current_stamp(&self) -> Option<(SystemTime, u64)> {
        let metadata = fs::metadata(&self.path).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    fn notice(&mut self, event: &Event) {
        if !event.paths.iter().any(|path| self.real_paths.contains(path)) {
            return;
        }
        // An empty file is most likely one that was truncated and is about to be filled.
        let is_whole = self.is_input && self.current_stamp().is_some_and(|(_, length)| length > 0);
        self.pending = Some(match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => {
                if is_whole {
                    Duration::ZERO
                } else {
                    SETTLE
                }
            }
            // A rename is also reported by its two halves.
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return,
            EventKind::Modify(ModifyKind::Data(_)) => AWAIT_CLOSE,
            _ => self.pending.unwrap_or(SETTLE).max(SETTLE),
        });
    }
}

pub(super) struct Changes {
    files: Vec<Watched>,
    watcher: Option<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    /// Keeps the channel open, and so its timeouts working, if there is no watcher.
    _sender: Sender<notify::Result<Event>>,
}

impl Changes {
    pub(super) fn watch(input: &Path, plugins: Vec<PathBuf>) -> Self {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender.clone()).ok();
        let files = vec![Watched::new(input.to_owned(), true)];
        let mut changes = Self { files, watcher, events, _sender: sender };
        changes.add(plugins);
        changes
    }

    /// Watches those of `plugins` that it does not yet.
    pub(super) fn add(&mut self, plugins: Vec<PathBuf>) {
        for path in plugins {
            if self.files.iter().all(|file| file.path != path) {
                self.files.push(Watched::new(path, false));
            }
        }
        self.watch_folders();
    }

    /// A folder may be made anew, as `cargo clean` and a build do, and a link may be repointed.
    fn watch_folders(&mut self) {
        for file in &mut self.files {
            let folder = file.path.with_file_name(".");
            let own = folder
                .canonicalize()
                .ok()
                .zip(file.path.file_name())
                .map(|(folder, name)| folder.join(name));
            file.real_paths = own.into_iter().chain(file.path.canonicalize()).collect();
            for folder in file.real_paths.iter().filter_map(|path| path.parent()) {
                // The poll covers a folder that cannot be watched.
                let _ = self
                    .watcher
                    .as_mut()
                    .map(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive));
            }
        }
    }

    pub(super) fn wait(&mut self) -> Changed {
        let mut quiet_since = std::time::Instant::now();
        loop {
            let wanted = self.files.iter().filter_map(|file| file.pending).max();
            match self
                .events
                .recv_timeout(wanted.unwrap_or(POLL).saturating_sub(quiet_since.elapsed()))
            {
                Ok(Ok(event)) if self.concerns_us(&event) => {
                    self.files.iter_mut().for_each(|file| file.notice(&event))
                }
                Ok(_) if quiet_since.elapsed() < wanted.unwrap_or(POLL) => continue,
                _ if wanted.is_some() => return self.take_pending(),
                _ => self.poll(),
            }
            quiet_since = std::time::Instant::now();
        }
    }

    fn concerns_us(&self, event: &Event) -> bool {
        self.files.iter().flat_map(|file| &file.real_paths).any(|path| event.paths.contains(path))
    }

    fn poll(&mut self) {
        self.watch_folders();
        for file in self.files.iter_mut().filter(|file| file.stamp != file.current_stamp()) {
            file.pending = Some(SETTLE);
        }
    }

    fn take_pending(&mut self) -> Changed {
        let mut changed = Changed::default();
        for file in &mut self.files {
            if file.pending.take().is_some() {
                file.stamp = file.current_stamp();
                *if file.is_input { &mut changed.input } else { &mut changed.plugins } = true;
            }
        }
        changed
    }
}
