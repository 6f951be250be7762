//! The readers of workbooks, SPSS and Stata files and legacy encodings, as a WebAssembly module of
//! their own. They weigh as much as the rest of the page, and most files do not need them.

use wasm_bindgen::prelude::*;

/// [`residua_data::import`], with its options and its result in the page's message encoding.
#[wasm_bindgen]
pub fn read(name: &str, bytes: Vec<u8>, options: &[u8]) -> Vec<u8> {
    let options = postcard::from_bytes(options).expect("the page is of the same build");
    let result = residua_data::import(name, &bytes, &options);
    drop(bytes);
    postcard::to_allocvec(&result).expect("a table is plain data")
}

#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    residua_data::decode_text(bytes).into()
}
