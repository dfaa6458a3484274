//! The program generator.
