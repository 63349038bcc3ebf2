//! What all the connections share.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, thread};

use touche::StatusCode;

use super::access::Secret;
use super::publisher::{Bulletin, Order, Publisher};
use super::reply::Refusal;
use super::snapshot::Snapshot;
use crate::universe::{Control, Options, Universe};
use crate::viewer::front::serve;
use crate::viewer::session::{Request, Session};

pub(super) struct Site {
    pub(super) secret: Secret,
    pub(super) bulletin: Arc<Bulletin>,
    /// The snapshot that the page was last told of. Frames come from it, so they need not wait
    /// while a later one is made ready.
    shown: Mutex<Arc<Snapshot>>,
    /// The memory and threads for any pattern that is opened.
    pub(super) resources: Options,
    /// Without it, the session's thread ends.
    orders: Mutex<Option<Sender<Order>>>,
    is_closed: AtomicBool,
}

impl Site {
    pub(super) fn start(universe: Universe) -> io::Result<Self> {
        let (resources, (orders, inbox)) = (universe.resources(), mpsc::channel());
        let (secret, publisher) = (Secret::new()?, Publisher::new(Session::new(universe)));
        let bulletin = Arc::clone(&publisher.bulletin);
        thread::Builder::new().spawn(move || serve(publisher, &inbox))?;
        let (orders, shown) = (Mutex::new(Some(orders)), bulletin.latest().snapshot.clone().into());
        Ok(Self { secret, bulletin, shown, resources, orders, is_closed: AtomicBool::new(false) })
    }

    pub(super) fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.bulletin.latest().snapshot)
    }

    pub(super) fn shown(&self) -> Arc<Snapshot> {
        Arc::clone(&self.shown.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Makes a snapshot ready, and draws frames from it unless a later one has overtaken it.
    pub(super) fn show(&self, snapshot: &Arc<Snapshot>) {
        // A frame will report any failure.
        _ = snapshot.universe();
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if snapshot.number > shown.number {
            *shown = Arc::clone(snapshot);
        }
    }

    pub(super) fn send(&self, order: Order) {
        let orders = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        // An order that is lost takes its channel for the reply with it.
        _ = orders.as_ref().map(|orders| orders.send(order));
    }

    /// Has the session carry out a request, and waits until the result is published.
    pub(super) fn handle(&self, request: Request) -> Result<(), Refusal> {
        let (reply, outcome) = mpsc::channel();
        self.send(Order::Handle(request, reply));
        Ok(outcome.recv().map_err(|_| Self::gone())??)
    }

    pub(super) fn gone() -> Refusal {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "lifeplane has stopped")
    }

    /// A control that stops any work when the site closes.
    pub(super) fn control(&self) -> Control<'_> {
        Control::new().cancel_flag(&self.is_closed)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }

    pub(super) fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.orders.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
