//! Taking connections, each on a thread of its own.

use std::convert::Infallible;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::routes;
use super::site::Site;

/// Any more are closed at once. A browser opens up to six.
pub(super) const MOST_CONNECTIONS: usize = 32;

/// A connection that sends nothing for so long is closed.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// The headers of its first request must come within so many bytes, and so soon.
const LONGEST_HEAD: usize = 32 << 10;
const SLOWEST_HEAD: Duration = Duration::from_secs(5);

/// Serves a site until it is closed.
pub(super) fn listen(listener: &TcpListener, site: &Arc<Site>) {
    // Each connection has a clone.
    let shared = Arc::new(Arc::clone(site));
    let streams = listener.incoming().take_while(|_| !site.is_closed()).flatten();
    for stream in streams.filter(|_| Arc::strong_count(&shared) <= MOST_CONNECTIONS) {
        let site = Arc::clone(&shared);
        // Whatever fails costs only this connection.
        _ = thread::Builder::new().spawn(move || serve(stream, &site));
    }
}

fn serve(stream: TcpStream, site: &Site) -> io::Result<()> {
    wait_for_head(&stream)?;
    touche::Server::builder()
        .read_timeout(LONGEST_SILENCE)
        .nodelay(true)
        .from_connections([stream])
        .serve_single_thread(|request| Ok::<_, Infallible>(routes::answer(site, request)))
}

/// `touche` would read headers of any length. A refusal closes the connection, so whoever lacks the
/// secret gets no further than this first request.
fn wait_for_head(stream: &TcpStream) -> io::Result<()> {
    let (began, mut head) = (Instant::now(), vec![0; LONGEST_HEAD]);
    stream.set_read_timeout(Some(SLOWEST_HEAD))?;
    loop {
        let length = stream.peek(&mut head)?;
        if memchr::memmem::find(&head[..length], b"\r\n\r\n").is_some() {
            return Ok(());
        } else if [0, LONGEST_HEAD].contains(&length) || began.elapsed() > SLOWEST_HEAD {
            return Err(io::ErrorKind::InvalidData.into());
        }
        thread::sleep(Duration::from_millis(5));
    }
}
