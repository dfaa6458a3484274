//! Any bytes through the parser and the verifier, and what they accept through the passes.

#![no_main]

#[path = "../src/mutate/change.rs"]
mod change;
#[path = "../src/mutate/check.rs"]
mod check;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = chrec::decode(bytes) {
        check::check(&text).unwrap();
    }
});

// Changes of bytes try the lexer and the parser; changes of tokens get further.
fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let Some(text) = str::from_utf8(&bytes[..size]).ok().filter(|_| random.bool()) else {
        return fuzzer_mutate(bytes, size, max_size);
    };
    let mut text = text.to_owned();
    change::mutate(&mut text, &mut random);
    let size = text.len().min(max_size);
    bytes[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
});
