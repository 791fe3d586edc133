//! Runs a search's workers on several threads, which trade borders by letter and never wait for
//! each other while they have tiles to visit.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::layout::Lane;
use super::store::Tiling;
use super::worker::{Letter, Tally, Worker};
use super::{Job, Next};
use crate::{Error, Result, for_each_parallel};

/// Visits between looks at the post: few, so that no worker runs on from stale borders.
pub(super) const ROUND: usize = 8;

struct Team<'a, L> {
    job: &'a Job<'a, L>,
    bound: f64,
    seats: Vec<Seat<'a>>,
    /// The letters not yet read, and one for each worker with tiles waiting. At 0 the search is
    /// done.
    unfinished: AtomicUsize,
    /// Why the search ended early, if it did.
    halt: OnceLock<Result<Next>>,
}

#[repr(align(128))]
struct Seat<'a> {
    worker: Mutex<&'a mut Worker>,
    post: Mutex<(Vec<Letter>, Tally)>,
}

/// Works until no tile waits, or until `review`, which is called on this thread, says to stop.
pub(super) fn run<L: Lane>(
    job: &Job<L>,
    workers: &mut [Worker],
    bound: f64,
    review: impl FnMut(Tally) -> Result<Option<Next>> + Send,
) -> Result<Option<Next>> {
    let unfinished = workers.iter().filter(|worker| worker.waiting() > 0).count().into();
    let seats =
        workers.iter_mut().map(|worker| Seat { worker: worker.into(), post: Mutex::default() });
    let team = Team { job, bound, seats: seats.collect(), unfinished, halt: OnceLock::new() };
    let (caller, review) = (std::thread::current().id(), Mutex::new(review));
    let helpers = AtomicUsize::new(0);
    for_each_parallel(Some(team.seats.len()), 0..team.seats.len(), |_| {
        let _guard = HaltOnPanic(&team.halt);
        if std::thread::current().id() == caller {
            team.lead(&mut *lock(&review));
        } else {
            team.help(helpers.fetch_add(1, SeqCst) + 1);
        }
    });
    team.halt.into_inner().transpose()
}

impl<L: Lane> Team<'_, L> {
    fn goes_on(&self) -> bool {
        self.unfinished.load(SeqCst) > 0 && self.halt.get().is_none()
    }

    /// Does the rounds of every worker that has no thread of its own, since none may be free.
    fn lead(&self, review: &mut impl FnMut(Tally) -> Result<Option<Next>>) {
        for turn in (1..).take_while(|_| self.goes_on()) {
            let free =
                self.seats.iter().filter_map(|seat| Some((seat, seat.worker.try_lock().ok()?)));
            if free
                .filter_map(|(seat, mut worker)| self.round(seat, &mut worker).then_some(()))
                .count()
                == 0
            {
                std::thread::yield_now();
            }
            if turn % 16usize == 0
                && let Some(halt) =
                    review(self.seats.iter().map(|seat| lock(&seat.post).1).sum()).transpose()
            {
                self.halt.get_or_init(|| halt);
            }
        }
    }

    fn help(&self, rank: usize) {
        let Some(seat) = self.seats.get(rank) else { return };
        // Asking without sleeping, since the leader takes the lock again at once.
        while self.goes_on() {
            let Ok(mut worker) = seat.worker.try_lock() else { continue };
            while self.goes_on() {
                if !self.round(seat, &mut worker) {
                    std::thread::yield_now();
                }
            }
        }
    }

    /// Lets a worker read its letters, visit a few tiles and post its own. Says whether it had
    /// work.
    fn round(&self, seat: &Seat, worker: &mut Worker) -> bool {
        let was_waiting = worker.waiting() > 0;
        let taken_on = {
            let (letters, tally) = &mut *lock(&seat.post);
            let count = letters.len();
            worker.inbox.append(letters);
            *tally = worker.tally;
            count + usize::from(was_waiting)
        };
        if taken_on == 0 {
            return false;
        }
        match self.job.work(worker, ROUND, self.bound) {
            Ok(()) if !worker.tally.overflowed => {}
            outcome => _ = self.halt.set(outcome.map(|()| Next::WiderLanes)),
        }
        // Adding before taking away keeps the count above 0 while any work is left.
        self.unfinished.fetch_add(worker.outbox.len() + usize::from(worker.waiting() > 0), SeqCst);
        for letter in worker.outbox.drain(..) {
            lock(&self.seats[Tiling::<L>::band(letter.to) % self.seats.len()].post).0.push(letter);
        }
        self.unfinished.fetch_sub(taken_on, SeqCst);
        true
    }
}

/// Keeps the other threads from waiting for ever for one that has failed.
struct HaltOnPanic<'a>(&'a OnceLock<Result<Next>>);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.get_or_init(|| Err(Error::Interrupted));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
