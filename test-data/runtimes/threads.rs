//! Rust with std: threads, thread-local variables with destructors, and panics that are caught.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Instant;
use std::{panic, thread};

static DROPPED: AtomicU64 = AtomicU64::new(0);

struct Tally(Vec<u64>);

impl Drop for Tally {
    fn drop(&mut self) {
        DROPPED.fetch_add(self.0.iter().sum(), Relaxed);
    }
}

thread_local!(static TALLY: RefCell<Tally> = RefCell::new(Tally(vec![1])));

fn thread_locals() -> u64 {
    let (sender, receiver) = mpsc::channel();
    let spawn = |number: u64| {
        let sender = sender.clone();
        thread::spawn(move || {
            for step in 0..50_000 {
                TALLY.with_borrow_mut(|tally| tally.0.push(number * step));
            }
            sender.send(TALLY.with_borrow(|tally| tally.0.len() as u64)).unwrap();
        })
    };
    for worker in [1, 2, 3].map(spawn) {
        worker.join().unwrap();
    }
    receiver.try_iter().sum::<u64>() + DROPPED.swap(0, Relaxed)
}

fn panics() -> u64 {
    let (lock, mut length) = (Mutex::new(0), 0);
    for number in 0..500 {
        let caught = panic::catch_unwind(|| {
            let _tally = Tally(vec![number]);
            vec![0; 3][std::hint::black_box(number as usize + 3)]
        });
        length += caught.unwrap_err().downcast_ref::<String>().unwrap().len() as u64;
    }
    let has_failed = thread::scope(|scope| {
        let poisoner = scope.spawn(|| {
            let _guard = lock.lock();
            panic!("on purpose");
        });
        poisoner.join().is_err()
    });
    length + DROPPED.swap(0, Relaxed) + u64::from(has_failed && lock.is_poisoned())
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    for (name, job) in [("thread_locals", thread_locals as fn() -> u64), ("panics", panics)] {
        let timed = |_| {
            let (start, checksum) = (Instant::now(), job());
            (start.elapsed().as_nanos(), checksum)
        };
        let (nanoseconds, checksum) = (0..5).map(timed).min().unwrap();
        println!("{name} {checksum} {nanoseconds}");
    }
}
