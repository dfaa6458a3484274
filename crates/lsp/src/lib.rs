//! A language server for LLVM IR.
//!
//! Each open file is a [`chrec::Session`]. One thread takes the client's messages and makes the
//! edits. Others answer questions from snapshots, and the next edit cancels them.

#![warn(missing_docs)]

mod commands;
mod document;
mod hints;
mod hover;
mod navigation;
mod rename;
mod server;
mod symbol;
mod text;

use anyhow::Result;
use chrec::Pipeline;
pub use lsp_server::Connection;
pub use server::serve;

/// Serves the client on standard input and output, until it says to exit. Hints and optimised
/// functions are those of `pipeline`.
pub fn serve_standard_streams(pipeline: Pipeline) -> Result<()> {
    let (connection, threads) = Connection::stdio();
    serve(connection, pipeline)?;
    Ok(threads.join()?)
}
