//! What the analyses know of a function.
