use std::io::{Read, Write};

use serde_json::{Value, json};

use super::connections::MOST_CONNECTIONS;
use super::*;

struct Client {
    server: Server,
}

impl Client {
    fn new(pattern: &str) -> Self {
        let universe = Universe::load(pattern, crate::Options::new(), &crate::Control::new());
        Self { server: Server::start(universe.unwrap(), 0).unwrap() }
    }

    /// The status and the rest of the response. In the request, `KEY` stands for the secret.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.server.socket).unwrap();
        let head = head.replace("KEY", self.server.site.secret.as_str()).replace('\n', "\r\n");
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        // The server may have closed it first.
        _ = stream.shutdown(std::net::Shutdown::Write);
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let response = String::from_utf8_lossy(&response);
        (response[9..12].parse().unwrap(), response.into())
    }

    fn post(&self, path: &str, request: &Value) -> (u16, String) {
        let (body, host) = (request.to_string(), "Host: localhost:1");
        self.send(
            &format!("POST /KEY/{path} HTTP/1.1\n{host}\nContent-Length: {}", body.len()),
            &body,
        )
    }

    fn step(&self) {
        self.ask("do", json!({"action": "step", "exponent": 0}));
        while !self.ask("watch", json!({"edition": 0}))["target"].is_null() {}
    }

    fn ask(&self, path: &str, request: Value) -> Value {
        let (status, response) = self.post(path, &request);
        assert_eq!(status, 200, "{response}");
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let client = Client::new("glider");
    assert!(client.server.socket.ip().is_loopback());
    for (path, headers, status) in [
        ("KEY/", "Host: 127.0.0.1:9", 200),
        ("KEY/main.js", "Host: localhost:9\nOrigin: http://localhost:9", 200),
        ("", "Host: localhost:9", 403),
        ("KEY", "Host: localhost:9", 403),
        ("KEY0/", "Host: localhost:9", 403),
        ("00000000000000000000000000000000/", "Host: localhost:9", 403),
        ("KEY/", "Accept: */*", 403),
        ("KEY/", "Host: localhost.example:9", 403),
        ("KEY/", "Host: localhost:9@example", 403),
        ("KEY/", "Host: localhost:9\nOrigin: http://localhost:8", 403),
        ("KEY/", "Host: localhost:9\nOrigin: null", 403),
        ("KEY/../Cargo.toml", "Host: localhost:9", 404),
        ("KEY/do", "Host: localhost:9", 404),
    ] {
        let (own, response) = client.send(&format!("GET /{path} HTTP/1.1\n{headers}"), "");
        assert_eq!(own, status, "{path} {headers}");
        assert!(response.contains("default-src 'none'"));
    }
}

#[test]
fn no_request_names_a_file() {
    let (client, file) = (Client::new("glider"), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, "3o!").unwrap();
    for path in ["open", "clip"] {
        assert_eq!(client.post(path, &json!({"text": file.path(), "symmetry": "none"})).0, 422);
    }
    assert_eq!(client.server.universe().small_population(), 5);
}

#[test]
fn requests_beyond_the_limits_are_refused() {
    let client = Client::new("glider");
    let upload = |header| {
        client.send(&format!("POST /KEY/upload HTTP/1.1\nHost: localhost\n{header}"), "o!").0
    };
    assert_eq!(
        ["Content-Length: 268435457", "Content-Length: 2000", "Transfer-Encoding: chunked"]
            .map(upload),
        [413, 400, 411]
    );
    let frame =
        |columns: u32| json!({"x": "0", "y": "0", "columns": columns, "rows": 1, "scale": 0});
    assert_eq!(
        [4096, 4097, 0].map(|columns| client.post("frame", &frame(columns)).0),
        [200, 400, 422]
    );
    let sweep = json!({"action": "sweep", "x": "-9e18", "y": "0", "to": {"x": "9e18", "y": "0"}});
    assert_eq!(client.post("do", &sweep).0, 422);
    assert_eq!(client.post("do", &json!({"action": "step", "exponent": 1e9})).0, 400);
}

#[test]
fn connections_are_limited_and_end_with_the_server() {
    let Client { server } = Client::new("glider");
    let socket = server.socket;
    let idle = [(); MOST_CONNECTIONS].map(|()| TcpStream::connect(socket).unwrap());
    assert_eq!(TcpStream::connect(socket).unwrap().read(&mut [0]).unwrap(), 0);
    let request =
        format!("GET /{}/ HTTP/1.1\r\nHost: localhost\r\n\r\n", server.site.secret.as_str());
    drop(server);
    let (mut last, mut response) = (&idle[MOST_CONNECTIONS - 1], String::new());
    last.write_all(request.as_bytes()).unwrap();
    last.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 503"), "{response}");
}

#[test]
fn long_headers_get_no_answer() {
    let client = Client::new("glider");
    let (mut stream, mut response) =
        (TcpStream::connect(client.server.socket).unwrap(), Vec::new());
    // Either may find that the connection has been reset.
    _ = stream.write_all(format!("GET / HTTP/1.1\r\nX: {}\r\n\r\n", "a".repeat(40_000)).as_bytes());
    _ = stream.read_to_end(&mut response);
    assert!(response.is_empty());
}

#[test]
fn a_copy_goes_on_as_the_original_even_if_the_rule_strobes() {
    let client = Client::new("x = 3, y = 3, rule = B03/S23\nb2o$2o$bo!");
    client.step();
    let (_, response) =
        client.post("copy", &json!({"x": "-9", "y": "-9", "width": "30", "height": "30"}));
    let copy: Universe = response.split_once("\r\n\r\n").unwrap().1.parse().unwrap();
    assert_eq!(copy.after(1u8).unwrap().small_population(), 5);
}

#[test]
fn an_object_is_named_in_every_phase() {
    for name in ["pulsar", "pentadecathlon", "beacon", "heavyweight spaceship", "loafer", "eater 1"]
    {
        let client = Client::new(name);
        for _ in 0..15 {
            let cell = client.ask("nearest", json!({"x": "-99", "y": "-99"}));
            assert_eq!(client.ask("object", cell)["name"], name);
            client.step();
        }
    }
    assert_eq!(Client::new("r-pentomino").ask("object", json!({"x": "1", "y": "1"})), Value::Null);
}

#[test]
fn the_page_lists_all_its_files() {
    let client = Client::new("glider");
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/viewer/page")).unwrap()
    {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert_eq!(
            client.send(&format!("GET /KEY/{name} HTTP/1.1\nHost: localhost"), "").0,
            200,
            "{name}"
        );
    }
}
