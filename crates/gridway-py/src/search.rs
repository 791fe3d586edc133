//! Runs the engine with the GIL released, where Ctrl-C can still stop it.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gridway::Watcher;
use pyo3::prelude::*;

use crate::errors::exception;

/// Looking for signals takes the GIL, which may mean waiting for another thread.
const BETWEEN_CHECKS: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Signals {
    checked: Option<Instant>,
    raised: Option<PyErr>,
}

impl Signals {
    fn check(&mut self) -> ControlFlow<()> {
        let due = self.checked.get_or_insert_with(Instant::now).elapsed() >= BETWEEN_CHECKS;
        if due && self.raised.is_none() {
            self.raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            self.checked = Some(Instant::now());
        }
        if self.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Runs `work`, whose watcher stops it when a Python signal handler raises an exception.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Watcher) -> gridway::Result<T> + Send,
) -> PyResult<T> {
    let signals = Mutex::new(Signals::default());
    let watcher = |_| signals.lock().unwrap_or_else(PoisonError::into_inner).check();
    let result = py.detach(|| work(&watcher));
    match signals.into_inner().unwrap_or_else(PoisonError::into_inner).raised {
        Some(raised) => Err(raised),
        None => result.map_err(exception),
    }
}
