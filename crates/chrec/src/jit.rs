//! Runs a module as machine code.
