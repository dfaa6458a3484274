//! Scalar evolution.
