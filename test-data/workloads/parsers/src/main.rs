//! More Rust: JSON, regular expressions, big numbers, and the standard library's strings and heaps.

use std::collections::BinaryHeap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

fn main() {
    let numbers: Vec<u32> = (0..10_000u32).map(|i| i.wrapping_mul(2_654_435_761) >> 17).collect();
    let record = |n: &u32| format!(r#"{{"id":{n},"name":"größe {}","at":[1.5,{n}]}}"#, n % 97);
    let json = format!("[{}]", numbers[..1000].iter().map(record).collect::<Vec<_>>().join(","));

    measure("json", &|| serde_json::from_str::<serde_json::Value>(&json).unwrap().to_string().len());
    measure("regex", &|| regex_lite::Regex::new(r"(\w+) 1\d").unwrap().find_iter(&json).count());
    measure("factorial", &|| (1..1500u32).map(BigUint::from).product::<BigUint>().to_string().len());
    measure("letters", &|| {
        let upper: String = json.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_uppercase).collect();
        upper.len()
    });
    measure("fields", &|| json.split([',', ':']).filter_map(|field| field.parse::<usize>().ok()).sum());
    measure("heap", &|| {
        let mut heap = BinaryHeap::new();
        numbers.iter().for_each(|&number| heap.push(number));
        std::iter::from_fn(|| heap.pop()).step_by(7).map(|number| number as usize).sum()
    });
}

/// Prints the name, the checksum and the best time in nanoseconds.
fn measure(name: &str, job: &dyn Fn() -> usize) {
    let (begun, mut times, mut checksum) = (Instant::now(), Vec::new(), 0);
    while times.len() < 3 || begun.elapsed() < Duration::from_millis(30) {
        let start = Instant::now();
        checksum = black_box(job)();
        times.push(start.elapsed());
    }
    println!("{name} {checksum} {}", times.iter().min().unwrap().as_nanos());
}
