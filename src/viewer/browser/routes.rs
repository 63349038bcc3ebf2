//! From a request to what answers it. No path leads to the disk.

use std::io::Read;

use serde_json::Value;
use touche::{Body, HttpBody, Method, Request, Response, StatusCode};

use super::arguments::Arguments;
use super::reply::{self, DETAILS, Outcome, Refusal, Reply};
use super::site::Site;
use super::{files, looking, orders};

const LARGEST_UPLOAD: u64 = 256 << 20;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = embedded![
    "index.html",
    "style.css",
    "icon.svg",
    "board.js",
    "camera.js",
    "chart.js",
    "commands.js",
    "dialogs.js",
    "dom.js",
    "editing.js",
    "files.js",
    "frames.js",
    "library.js",
    "main.js",
    "menus.js",
    "navigation.js",
    "notices.js",
    "numbers.js",
    "panel.js",
    "playing.js",
    "pointer.js",
    "questions.js",
    "server.js",
    "state.js"
];

pub(super) fn answer(site: &Site, request: Request<Body>) -> Response<Vec<u8>> {
    reply::response(route(site, request))
}

fn route(site: &Site, request: Request<Body>) -> Outcome {
    let path = site.secret.admit(&request)?.to_owned();
    if site.is_closed() {
        return Err(Site::gone());
    } else if request.method() == Method::GET {
        return match path.strip_prefix("thumbnail/") {
            Some(rest) => files::thumbnail(site, rest),
            None => page_file(&path),
        };
    } else if request.method() != Method::POST {
        return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "only GET and POST are served"));
    }
    let (head, body) = request.into_parts();
    let body = read(body)?;
    if path == "upload" {
        let details = head.headers.get(DETAILS).map_or(&b"{}"[..], |it| it.as_bytes());
        return files::upload(site, &body, Arguments(&json(details)?));
    }
    let answer = match path.as_str() {
        "do" => orders::obey,
        "watch" => looking::watch,
        "frame" => looking::frame,
        "bounds" => looking::bounds,
        "place" => looking::place,
        "nearest" => looking::nearest,
        "object" => looking::object,
        "identify" => looking::identify,
        "catalog" => files::catalog,
        "open" => files::open,
        "clip" => files::clip,
        "copy" => files::copy,
        "save" => files::save,
        _ => return Err(not_found()),
    };
    answer(site, Arguments(&json(&body)?))
}

pub(super) fn not_found() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address")
}

fn page_file(path: &str) -> Outcome {
    let name = if path.is_empty() { "index.html" } else { path };
    let (_, text) = PAGE.iter().find(|(own, _)| *own == name).ok_or_else(not_found)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(Reply::new(kind, *text))
}

fn read(body: Body) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    match body.len() {
        None => Err(Refusal::new(StatusCode::LENGTH_REQUIRED, "a request must give its length")),
        Some(length) if length > LARGEST_UPLOAD => Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "the page takes up to 256 MiB; give a larger file to `lifeplane view` as its PATTERN",
        )),
        Some(length) => match body.into_reader().read_to_end(&mut bytes) {
            Ok(read) if read as u64 == length => Ok(bytes),
            _ => Err(Refusal::new(StatusCode::BAD_REQUEST, "the request was cut short")),
        },
    }
}

fn json(bytes: &[u8]) -> Result<Value, Refusal> {
    serde_json::from_slice(bytes)
        .map_err(|it| Refusal::new(StatusCode::BAD_REQUEST, it.to_string()))
}
