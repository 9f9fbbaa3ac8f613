//! Polls a group of futures only after one of them has asked for it.
//!
//! A watcher's task wakes for every frame. Polling its timer, its input and the stop signal each
//! time costs several cache misses, which was most of what a frame cost outside the kernel.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
};

pub struct Gate {
    open: AtomicBool,
    task: Waker,
}

impl Wake for Gate {
    fn wake(self: Arc<Self>) {
        self.open();
        self.task.wake_by_ref();
    }
}

impl Gate {
    /// For the task that calls this.
    pub async fn new() -> Arc<Gate> {
        let task = std::future::poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
        Arc::new(Gate { open: AtomicBool::new(true), task })
    }

    /// Makes the next [`Gate::poll`] look again.
    pub fn open(&self) {
        self.open.store(true, Ordering::Release);
    }

    pub fn poll<T>(self: &Arc<Self>, group: impl FnOnce(&mut Context) -> Poll<T>) -> Poll<T> {
        if !self.open.swap(false, Ordering::AcqRel) {
            return Poll::Pending;
        }
        let polled = group(&mut Context::from_waker(&self.clone().into()));
        if polled.is_ready() {
            self.open();
        }
        polled
    }
}
