//! A static file server for this machine only.

use crate::Result;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;

const USUAL_PORT: u16 = 8080;
const LONGEST_REQUEST: u64 = 64 * 1024;

pub fn folder(site: &Path, port: Option<u16>) -> Result {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => bind(port).map_err(|error| format!("Cannot use port {port}: {error}."))?,
        None => bind(USUAL_PORT).or_else(|_| bind(0))?,
    };
    println!("Residua is at http://{}/ (Ctrl+C stops it)", listener.local_addr()?);
    std::thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A browser that hangs up is no fault of the server's.
            scope.spawn(move || answer(site, &stream).ok());
        }
    });
    Ok(())
}

fn answer(site: &Path, mut stream: &TcpStream) -> io::Result<()> {
    let request: Vec<String> = BufReader::new(stream.take(LONGEST_REQUEST))
        .lines()
        .map_while(io::Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let found = request
        .first()
        .and_then(|line| file_name(line))
        .and_then(|name| Some((media_type(name), std::fs::read(site.join(name)).ok()?)));
    let (status, (media_type, body)) = match found {
        Some(file) => ("200 OK", file),
        None => ("404 Not Found", ("text/plain", b"Not found".to_vec())),
    };
    write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\
         Cache-Control: no-cache\r\nConnection: close\r\n\r\n",
        body.len()
    )?;
    stream.write_all(&body)
}

/// The file that a request asks for. The site is one flat folder, so only plain names are served.
fn file_name(request_line: &str) -> Option<&str> {
    let name = request_line.strip_prefix("GET /")?.split([' ', '?']).next()?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain.then_some(if name.is_empty() { "index.html" } else { name })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webmanifest") => "application/manifest+json",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn only_names_inside_the_site_are_served() {
        assert_eq!(file_name("GET /?x=1 HTTP/1.1"), Some("index.html"));
        assert_eq!(file_name("GET /icon.svg HTTP/1.1"), Some("icon.svg"));
        assert_eq!(file_name("GET /../Cargo.toml HTTP/1.1"), None);
    }
}
