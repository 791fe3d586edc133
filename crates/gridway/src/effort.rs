//! Threads, progress and interruption.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// Follows long work. It is given a rough share done, from 0 to 1, and may stop the work.
///
/// It is called on the thread that asked, up to a few thousand times a second, and never by a
/// short query.
pub type Watcher<'a> = dyn Fn(f64) -> ControlFlow<()> + Sync + 'a;

/// How a job may run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort<'a> {
    /// The most threads to use; by default one for each core.
    pub threads: Option<usize>,
    pub watcher: Option<&'a Watcher<'a>>,
}

impl Effort<'_> {
    /// Tells the watcher the share done, and fails if it wants the work to stop.
    pub fn report(&self, done: f64) -> Result<()> {
        match self.watcher.map(|watcher| watcher(done)) {
            Some(ControlFlow::Break(())) => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    pub fn thread_count(&self) -> usize {
        thread_count(self.threads)
    }

    /// The same, on one thread unless `cells` of light work repay waking others.
    pub fn for_cells(self, cells: usize) -> Self {
        if cells < 1 << 20 { Self { threads: Some(1), ..self } } else { self }
    }
}

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

fn thread_count(most: Option<usize>) -> usize {
    match most {
        Some(0 | 1) => 1,
        Some(most) => most.min(cores()),
        None => cores(),
    }
}

/// Calls `work` on each of `items`, on up to `threads` threads; by default one for each core.
///
/// The caller's thread takes part, and items are started in order. Unlike rayon's global pool,
/// this also works in the child of a `fork`.
pub fn for_each_parallel<T>(
    threads: Option<usize>,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    let most = items.size_hint().1.unwrap_or(usize::MAX);
    let wanted = if most > 1 { thread_count(threads).min(most) - 1 } else { 0 };
    let Some(pool) = (wanted > 0).then(pool).flatten() else {
        return items.for_each(work);
    };
    let items = Mutex::new(items);
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    pool.threads.in_place_scope(|scope| {
        for helper in std::iter::from_fn(|| pool.claim()).take(wanted) {
            scope.spawn(move |_| {
                drain();
                drop(helper);
            });
        }
        drain();
    });
}

struct Pool {
    threads: ThreadPool,
    /// Work goes only to idle threads, so that no caller waits behind another's long job.
    idle: AtomicUsize,
}

/// The right to one of a pool's threads.
struct Claim<'a>(&'a Pool);

impl Pool {
    fn claim(&self) -> Option<Claim<'_>> {
        let claimed = self
            .idle
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |idle| idle.checked_sub(1));
        claimed.ok().map(|_| Claim(self))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.idle.fetch_add(1, Ordering::Relaxed);
    }
}

/// This process's helper threads, if the system grants them.
fn pool() -> Option<&'static Pool> {
    // A forked child has none of its parent's threads, so a pool belongs to one process.
    static POOL: Mutex<Option<(u32, &Pool)>> = Mutex::new(None);
    let process = std::process::id();
    // The lock may have been held at a fork, so waiting for it could be for ever.
    let mut owned =
        (0..1000).find_map(|_| POOL.try_lock().inspect_err(|_| std::thread::yield_now()).ok())?;
    if owned.is_none_or(|(owner, _)| owner != process) {
        let threads = ThreadPoolBuilder::new().num_threads(cores() - 1).build().ok()?;
        *owned = Some((process, Box::leak(Box::new(Pool { threads, idle: (cores() - 1).into() }))));
    }
    owned.map(|(_, pool)| pool)
}
