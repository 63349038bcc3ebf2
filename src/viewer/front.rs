//! The loop that runs a session in short slices, between the orders of whoever is looking at it.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::session::Session;
use crate::error::Result;

/// The side of a viewer that lives on its session's thread.
pub trait Front {
    /// What the viewer's other threads send.
    type Order;

    /// The longest that an order should wait for a heavy step.
    const SLICE: Duration;

    /// Its session.
    fn session(&mut self) -> &mut Session;

    /// Carries out an order.
    fn obey(&mut self, order: Self::Order);

    /// Passes the session's state on, after a slice of work with this outcome.
    fn show(&mut self, outcome: Result<()>);
}

/// Runs a front's session until no more orders can come.
pub fn serve<F: Front>(mut front: F, orders: &Receiver<F::Order>) {
    let mut last_step = Instant::now();
    let wait = |session: &Session, last_step: Instant| match (session.target(), session.speed()) {
        (Some(_), _) => Duration::ZERO,
        (None, Some(speed)) => speed.interval.saturating_sub(last_step.elapsed()),
        (None, None) => Duration::MAX,
    };
    loop {
        let (session, mut outcome) = (front.session(), Ok(()));
        if wait(session, last_step).is_zero() {
            let now = Instant::now();
            if session.target().is_none() {
                last_step = now;
            }
            outcome = session.work(now + F::SLICE);
        }
        front.show(outcome);
        match orders.recv_timeout(wait(front.session(), last_step)) {
            Ok(first) => [first].into_iter().chain(orders.try_iter()).for_each(|it| front.obey(it)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
