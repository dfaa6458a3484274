//! A line on the terminal while long work goes on.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use chrec::{Progress, Session};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Does `work` on the whole module, and shows how far it is.
pub fn of<T>(activity: &str, session: &mut Session, work: impl FnOnce(&Session) -> T) -> T {
    let progress = is_watched().then(|| session.progress());
    show(activity, progress, || work(session))
}

/// Does `work`, whose size is not known ahead, and shows for how long it has gone on.
pub fn timed<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    show(activity, None, work)
}

fn is_watched() -> bool {
    static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| {
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    });
    *IS_WATCHED
}

/// `work` must write nothing. The line is gone again when this returns.
fn show<T>(activity: &str, progress: Option<Progress>, work: impl FnOnce() -> T) -> T {
    if !is_watched() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, end) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (start, mut wait) = (Instant::now(), PATIENCE);
            while end.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let share = progress.as_ref().map(|progress| format!("{}%, ", progress.percent()));
                let (share, seconds) = (share.unwrap_or_default(), start.elapsed().as_secs_f64());
                draw(&format!("{activity}: {share}{seconds:.1} s"));
                wait = TICK;
            }
            if wait == TICK {
                draw("");
            }
        });
        work()
    })
}

fn draw(line: &str) {
    _ = io::stderr().write_all([CLEAR_LINE, line].concat().as_bytes());
}
