//! Who may make a request.

use std::io;

use touche::header::{HOST, ORIGIN};
use touche::{Request, StatusCode};

use super::reply::Refusal;

/// The first part of every path: 128 random bits.
pub(super) struct Secret(String);

impl Secret {
    pub(super) fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// The time that it takes does not tell how much of a guess is right.
    fn is(&self, guess: &str) -> bool {
        let pairs = self.0.bytes().zip(guess.bytes());
        guess.len() == self.0.len() && pairs.fold(0, |any, (own, other)| any | (own ^ other)) == 0
    }

    /// The rest of a request's path, if it comes from our own page.
    pub(super) fn admit<'a, B>(&self, request: &'a Request<B>) -> Result<&'a str, Refusal> {
        let refuse = |reason| Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        let header = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        // Another site can point its own name at this machine. A tunnel may change the port.
        let host = header(HOST).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !["127.0.0.1", "localhost"].contains(&name) || port.parse::<u16>().is_err() {
            return refuse("this page is served only as 127.0.0.1 or localhost");
        }
        if header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return refuse("this page takes no requests from other sites");
        }
        match request.uri().path().trim_start_matches('/').split_once('/') {
            Some((guess, rest)) if self.is(guess) => Ok(rest),
            _ => refuse("open the whole address that lifeplane printed, with its final slash"),
        }
    }
}
