//! Runs a module in the reference interpreter.
