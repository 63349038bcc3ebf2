//! What is sent back.

use serde_json::Value;
use touche::header::{self, HeaderName, HeaderValue};
use touche::{Response, StatusCode};

use crate::error::{Error, Limit};

/// The page runs only its own files, and speaks only to its own server.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'";

/// The header with the JSON that goes with a picture or a file.
pub(super) const DETAILS: &str = "lifeplane-details";

pub(super) type Outcome = Result<Reply, Refusal>;

pub(super) struct Reply {
    kind: &'static str,
    body: Vec<u8>,
    details: Option<Value>,
}

impl Reply {
    pub(super) fn new(kind: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { kind, body: body.into(), details: None }
    }

    /// The details must be ASCII.
    pub(super) fn with_details(self, details: Value) -> Self {
        Self { details: Some(details), ..self }
    }
}

impl From<Value> for Reply {
    fn from(json: Value) -> Self {
        Self::new("application/json", json.to_string())
    }
}

/// Why a request was not carried out, in words for the user.
pub(super) struct Refusal {
    status: StatusCode,
    reason: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, reason)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        describe(&error).as_str().into()
    }
}

/// An error, with the page's advice on it.
pub(super) fn describe(error: &Error) -> String {
    match error {
        Error::OutOfMemory { .. } => {
            format!("{error}; turn History off if it is on, or start again with more memory")
        }
        Error::Limit(Limit::HistoryLength) => {
            "with history or walls, so many generations would take days; turn History off, or ask \
             for fewer"
                .into()
        }
        _ => error.to_string(),
    }
}

pub(super) fn response(outcome: Outcome) -> Response<Vec<u8>> {
    let (status, Reply { kind, body, details }) = match outcome {
        Ok(reply) => (StatusCode::OK, reply),
        Err(Refusal { status, reason }) => {
            (status, Reply::new("text/plain; charset=utf-8", reason))
        }
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let fixed = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        // Whoever is refused keeps no connection from the page.
        (header::CONNECTION, if status.is_success() { "keep-alive" } else { "close" }),
    ];
    let headers = response.headers_mut();
    headers.extend(fixed.map(|(name, value)| (name, HeaderValue::from_static(value))));
    let details = details.and_then(|json| HeaderValue::try_from(json.to_string()).ok());
    headers.extend(details.map(|value| (HeaderName::from_static(DETAILS), value)));
    response
}
