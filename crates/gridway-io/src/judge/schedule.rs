//! Shares cases among the cores, and hands on their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::Result;
use super::case::{Case, Cases};
use super::reader::Reader;

/// A batch closes at this many cases or cells: enough to repay taking two locks.
const BATCH_CASES: usize = 256;
const BATCH_CELLS: usize = 16 << 10;

/// A batch of this many cells takes long enough for a person to wait for its results.
const SLOW_CELLS: usize = 1 << 20;

/// Cases or their results, and the error that came after them.
struct Batch<T> {
    items: T,
    end: Result<()>,
    /// Whether someone may be waiting for these results.
    due: bool,
}

/// Lets `solve` append each case's results to a list, and gives the lists to `deliver` in order,
/// with whether they are due at once. Everything before the first error is delivered.
pub(super) fn run<T: Send>(
    mut reader: Reader,
    threads: Option<usize>,
    solve: impl Fn(Case, &mut Vec<T>) -> Result<()> + Sync,
    mut deliver: impl FnMut(Vec<T>, bool) -> Result<()> + Send,
) -> Result<()> {
    let solve_all = |Batch { items: mut cases, end, due }: Batch<Cases>| {
        let mut items = Vec::with_capacity(4 * cases.list.len());
        let solved = cases.for_each(|case| solve(case, &mut items));
        Batch { items, end: solved.and(end), due }
    };
    let mut hand_on = |batch: Batch<Vec<T>>| deliver(batch.items, batch.due).and(batch.end);

    // No thread is started until two batches are there to be shared.
    let first = loop {
        match read_batch(&mut reader) {
            None => return Ok(()),
            Some(batch) if batch.end.is_ok() && reader.has_more() => break batch,
            Some(batch) => hand_on(solve_all(batch))?,
        }
    };

    let stop = AtomicBool::new(false);
    let rest = std::iter::from_fn(|| {
        let batch = if stop.load(Ordering::Relaxed) { None } else { read_batch(&mut reader) }?;
        stop.fetch_or(batch.end.is_err(), Ordering::Relaxed);
        Some(batch)
    });
    let mut outcome = Ok(());
    let (mut early, mut next) = (BTreeMap::new(), 0);
    let put_in_order = Mutex::new(|number: usize, batch| {
        early.insert(number, batch);
        while outcome.is_ok()
            && let Some(batch) = early.remove(&next)
        {
            (outcome, next) = (hand_on(batch), next + 1);
        }
        stop.fetch_or(outcome.is_err(), Ordering::Relaxed);
    });
    gridway::for_each_parallel(
        threads,
        [first].into_iter().chain(rest).enumerate(),
        |(number, batch)| {
            let solved = solve_all(batch);
            put_in_order.lock().unwrap_or_else(PoisonError::into_inner)(number, solved);
        },
    );
    outcome
}

/// The next cases, without waiting for input between two of them.
fn read_batch(reader: &mut Reader) -> Option<Batch<Cases>> {
    let mut cases = Cases::default();
    loop {
        match reader.read_case(&mut cases) {
            Ok(true) => {}
            Ok(false) if cases.list.is_empty() => return None,
            last => return Some(Batch { items: cases, end: last.map(drop), due: true }),
        }
        let due = !reader.has_more() || cases.cells >= SLOW_CELLS;
        if due || cases.list.len() == BATCH_CASES || cases.cells >= BATCH_CELLS {
            return Some(Batch { items: cases, end: Ok(()), due });
        }
    }
}
