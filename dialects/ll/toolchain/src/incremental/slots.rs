//! How many compilers run at once: one, and one more for each token that the jobserver lends.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};

use jobserver::{Client, FromEnvErrorKind};

pub(crate) struct Slots {
    client: Client,
    /// The most tokens to ask for.
    most_tokens: usize,
}

impl Slots {
    /// Call this before the process opens a pipe of its own.
    pub(crate) fn new(jobs: Option<NonZeroUsize>) -> Result<Self, String> {
        #[allow(unsafe_code, reason = "the only way to reach descriptors that make hands down")]
        // SAFETY: the descriptors that `MAKEFLAGS` names are used only if they are open pipes. This
        // process has opened none, so they are the ones that it inherited, which nothing else owns.
        let inherited = unsafe { Client::from_env_ext(true) }.client;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let most_tokens = match (&inherited, jobs) {
            (_, Some(jobs)) => jobs.get() - 1,
            (Ok(_), None) => usize::MAX,
            (Err(error), None) => match error.kind() {
                FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver => cores - 1,
                // make counts the jobs, but lends this recipe none.
                _ => 0,
            },
        };
        let client = inherited.or_else(|_| Client::new(most_tokens.min(1024)));
        let client = client.map_err(|error| format!("cannot count jobs: {error}"))?;
        Ok(Self { client, most_tokens })
    }

    /// `work` of each item, in any order. After a failure, no more are started.
    pub(crate) fn map<T: Sync, R: Send, E: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let drain = &|| {
            while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                let result = work(item);
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
            }
        };
        let (sender, tokens) = mpsc::channel();
        let lender = self.client.clone().into_helper_thread(move |token| _ = sender.send(token));
        if let Ok(lender) = &lender {
            (0..self.most_tokens.min(items.len().saturating_sub(1)))
                .for_each(|_| lender.request_token());
        }
        std::thread::scope(|scope| {
            scope.spawn(move || {
                for token in tokens.into_iter().flatten() {
                    scope.spawn(move || {
                        drain();
                        drop(token);
                    });
                }
            });
            drain();
            drop(lender);
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
    }
}
