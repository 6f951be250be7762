//! The full worker, as a WebAssembly module of its own.

fn main() {
    residua_worker::serve(&residua_worker::FULL);
}
