//! A progress bar on standard error, shown only on a terminal and only once a run is slow.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    /// Dropping the sender wakes the thread that would reveal the bar.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start() -> Self {
        let bar = ProgressBar::hidden();
        let timer = stderr().is_terminal().then(|| {
            let (sender, finished) = mpsc::channel();
            let bar = bar.clone();
            let reveal = move || {
                if finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.tick();
                }
            };
            Some((sender, thread::Builder::new().spawn(reveal).ok()?))
        });
        Self { bar, timer: timer.flatten() }
    }

    pub fn expect(&self, steps: usize) {
        self.bar.set_length(steps as u64);
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, timer)) = self.timer.take() {
            drop(sender);
            _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}
