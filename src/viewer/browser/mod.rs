//! The server behind the page.
//!
//! One thread has the session, and publishes a `snapshot` after each step or edit. Each connection
//! has a thread of its own, which draws frames and answers questions from a snapshot. So
//! none of those waits for a heavy step.

mod access;
mod arguments;
mod chart;
mod connections;
mod files;
mod looking;
mod orders;
mod publisher;
mod reply;
mod routes;
mod site;
mod snapshot;
#[cfg(test)]
mod tests;

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::{fmt, io};

use self::site::Site;
use crate::error::Result;
use crate::universe::Universe;

/// A page on this machine that shows a universe. It is served until this is dropped.
///
/// It listens on 127.0.0.1 only, answers only those who know its [address](Self::address), and
/// reads and writes no file. The requests that the page makes are private, and may change in any
/// release.
pub struct Server {
    site: Arc<Site>,
    socket: SocketAddr,
    listener: Option<JoinHandle<()>>,
}

impl Server {
    /// Serves a universe on a port, or with 0 on any that is free. An empty one opens on a gallery.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io), as when the port is taken.
    pub fn start(universe: Universe, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot listen on port {port}: {cause}"))
        })?;
        let (socket, site) = (listener.local_addr()?, Arc::new(Site::start(universe)?));
        let shared = Arc::clone(&site);
        let listener =
            thread::Builder::new().spawn(move || connections::listen(&listener, &shared))?;
        Ok(Self { site, socket, listener: Some(listener) })
    }

    /// The address to open. It holds a secret, with which anyone on this machine can use the page.
    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.socket, self.site.secret.as_str())
    }

    /// A copy of the universe that the page shows now.
    pub fn universe(&self) -> Universe {
        Universe::clone(&self.site.snapshot().state.universe)
    }

    /// Whether the page has edits that were not saved from there, even if only its Undo has them.
    pub fn has_unsaved_edits(&self) -> bool {
        self.site.bulletin.latest().has_unsaved_edits
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.site.close();
        // The listener notices at its next connection.
        if TcpStream::connect(self.socket).is_ok() {
            _ = self.listener.take().map(JoinHandle::join);
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("socket", &self.socket).finish_non_exhaustive()
    }
}
