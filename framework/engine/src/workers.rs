//! The threads that run queries. Work is shared out only here, outside every query.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;
use crate::cores::Cores;
use crate::database::Database;

/// Parsers and printers recurse as deep as the nesting limit lets them.
const STACK_BYTES: usize = 64 << 20;
const MOST_DEFAULT_THREADS: usize = 32;
const MOST_THREADS: usize = 256;

/// How many threads leave most of a limited address space to the heap.
fn threads_that_fit() -> usize {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        if let Some(bytes) = limits.into_iter().flatten().min() {
            return (bytes / 8 / STACK_BYTES as u64).clamp(1, MOST_THREADS as u64) as usize;
        }
    }
    MOST_THREADS
}

fn on_deep_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

pub(crate) struct Pool {
    threads: ThreadPool,
    cores: Arc<Cores>,
}

impl Pool {
    /// A worker calls this between pieces of work.
    fn keep_apart(&self) {
        self.threads.current_thread_index().into_iter().for_each(|it| self.cores.keep_apart(it));
    }

    /// A worker calls this when it has woken another, which may wait on this very core, and must
    /// run before it can move.
    fn make_way(&self) {
        self.keep_apart();
        std::thread::yield_now();
    }
}

/// A pool of `threads`, or else of half as many as could be started, since others need some too.
fn largest_pool(mut threads: usize) -> Result<Pool, Error> {
    loop {
        let (mut started, cores) = (Vec::new(), Arc::new(Cores::new(threads)));
        let spawn = |thread: rayon::ThreadBuilder| {
            let (builder, cores) =
                (std::thread::Builder::new().stack_size(STACK_BYTES), Arc::clone(&cores));
            started.push(builder.spawn(move || {
                cores.keep_apart(thread.index());
                thread.run();
            })?);
            // It must run before it can move.
            std::thread::yield_now();
            Ok(())
        };
        match ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).build() {
            Ok(threads) => return Ok(Pool { threads, cores }),
            Err(error) if started.is_empty() => {
                return Err(Error(format!("cannot start a thread: {error}")));
            }
            Err(_) => threads = started.len().div_ceil(2),
        }
        started.into_iter().for_each(|handle| drop(handle.join()));
    }
}

/// Runs `meanwhile` on this thread, while each of the pool that a document with so many `threads`
/// gets repeats `work` until that gives false. `work` gets the thread's index, and never runs if
/// none can start.
pub fn on_each_worker<R>(
    threads: usize,
    work: impl Fn(usize) -> bool + Sync,
    meanwhile: impl FnOnce() -> R,
) -> R {
    let Ok(Workers::Pool(pool)) = Workers::pool(threads) else { return meanwhile() };
    pool.threads.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, thread| {
            while work(thread.index()) {
                pool.keep_apart();
            }
        });
        meanwhile()
    })
}

#[derive(Clone)]
pub(crate) enum Workers {
    Pool(Arc<Pool>),
    /// Whichever thread asks, on a stack as deep as a worker's.
    Caller,
}

impl Workers {
    /// None if there may be no room for its stack, which only a pool can report.
    pub(crate) fn caller() -> Option<Self> {
        (threads_that_fit() > 1).then_some(Self::Caller)
    }

    /// The pool of this many threads, which documents share; 0 means one for each core. It has
    /// fewer if the system allows no more, which changes no result.
    pub(crate) fn pool(threads: usize) -> Result<Self, Error> {
        static POOLS: Mutex<BTreeMap<usize, Workers>> = Mutex::new(BTreeMap::new());
        static CORES: LazyLock<usize> = LazyLock::new(|| {
            std::thread::available_parallelism().map_or(1, usize::from).min(MOST_DEFAULT_THREADS)
        });
        let threads = if threads == 0 { *CORES } else { threads.min(MOST_THREADS) };
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(workers) = pools.get(&threads) {
            return Ok(workers.clone());
        }
        let pool = largest_pool(threads.min(threads_that_fit()))?;
        Ok(pools.entry(threads).or_insert(Self::Pool(Arc::new(pool))).clone())
    }

    pub(crate) fn count(&self) -> usize {
        match self {
            Self::Pool(pool) => pool.threads.current_num_threads(),
            Self::Caller => 1,
        }
    }

    /// Runs `work` as a worker, so that what it asks needs no other thread or stack to begin. It
    /// must hold no lock meanwhile, since a worker that waits takes on other work.
    pub(crate) fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self {
            Self::Pool(pool) => pool.threads.install(work),
            Self::Caller => on_deep_stack(work),
        }
    }

    /// Runs `work` on a worker's stack.
    pub(crate) fn run<R: Send>(
        &self,
        db: &Database,
        work: impl FnOnce(&Database) -> R + Send,
    ) -> R {
        let Self::Pool(pool) = self else { return on_deep_stack(|| work(db)) };
        let db = db.clone();
        pool.threads.install(move || work(&db))
    }

    /// `work` of each item that `produce` hands over, in order. Other threads start on the first
    /// items while later ones are still being made.
    pub(crate) fn map_as_produced<T: Send, R: Send>(
        &self,
        db: &Database,
        produce: impl FnOnce(&Database, &mut dyn FnMut(T)) + Send,
        work: impl Fn(&Database, T) -> R + Sync,
    ) -> Vec<R> {
        let Self::Pool(pool) = self else {
            let mut results = Vec::new();
            on_deep_stack(|| produce(db, &mut |item| results.push(work(db, item))));
            return results;
        };
        let (results, work, db) = (Mutex::new(BTreeMap::new()), &work, db.clone());
        let (shared, mut positions) = (&results, 0_usize..);
        pool.threads.scope_fifo(move |scope| {
            produce(&db, &mut |item| {
                let (db, position) = (db.clone(), positions.next());
                scope.spawn_fifo(move |_| {
                    pool.keep_apart();
                    let result = work(&db, item);
                    shared.lock().unwrap_or_else(PoisonError::into_inner).insert(position, result);
                });
                if position == Some(0) {
                    pool.make_way();
                }
            });
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect()
    }

    /// `work` of each item, in the order of the items. Each thread starts on a stretch of its own,
    /// since neighbours say the same things, which a thread has to learn only once. It takes a few
    /// items at a time and then helps the others, since functions differ widely in size.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        db: &Database,
        items: &[T],
        work: impl Fn(&Database, &T) -> R + Sync,
    ) -> Vec<R> {
        let Self::Pool(pool) = self else {
            return on_deep_stack(|| items.iter().map(|item| work(db, item)).collect());
        };
        let threads = self.count().min(items.len());
        let batch = (items.len() / (threads.max(1) * 128)).max(1);
        let length = items.len().div_ceil(threads.max(1)).max(1);
        let stretches: Vec<_> = (0..).step_by(length).zip(items.chunks(length)).collect();
        let taken: Vec<_> = stretches.iter().map(|_| AtomicUsize::new(0)).collect();
        let take_batches = |(own, db): (usize, Database)| {
            let mut done = Vec::new();
            if threads > 1 {
                pool.make_way();
            }
            for (&(first, stretch), taken) in
                stretches.iter().zip(&taken).cycle().skip(own).take(taken.len())
            {
                while let start = taken.fetch_add(batch, Ordering::Relaxed)
                    && start < stretch.len()
                {
                    pool.keep_apart();
                    let results = stretch[start..].iter().take(batch).map(|item| work(&db, item));
                    done.push((first + start, results.collect::<Vec<R>>()));
                }
            }
            done
        };
        let handles = vec![db.clone(); threads];
        let mut batches: Vec<_> = pool.threads.install(|| {
            handles
                .into_par_iter()
                .enumerate()
                .with_max_len(1)
                .flat_map_iter(take_batches)
                .collect()
        });
        batches.sort_unstable_by_key(|&(start, _)| start);
        batches.into_iter().flat_map(|(_, results)| results).collect()
    }
}
