//! The server, through the protocol. Every test of a position runs with LF and with CRLF.

mod client;
mod editing;
mod questions;
mod renaming;

const SAMPLE: &str = include_str!("../../../../test-data/lsp/sample.ll");
