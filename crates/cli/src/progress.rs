//! A line on the terminal while long work goes on.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use chrec::{Progress, Session};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Does `work` on the whole module, and shows how far it is.
pub fn of<T>(activity: &str, session: &mut Session, work: impl FnOnce(&Session) -> T) -> T {
    until_output(activity, session, |session, _line| work(session))
}

/// As [`of`], for work that ends by writing. It must drop the line first.
pub fn until_output<T>(
    activity: &str,
    session: &mut Session,
    work: impl FnOnce(&Session, Line) -> T,
) -> T {
    let progress = is_watched().then(|| session.progress());
    work(session, Line::show(activity, progress))
}

/// Does `work`, whose size is not known ahead, and shows for how long it has gone on.
pub fn timed<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    let _line = Line::show(activity, None);
    work()
}

fn is_watched() -> bool {
    static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| {
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    });
    *IS_WATCHED
}

/// Nothing else may be written until this is dropped, which takes the line off the screen.
pub struct Line(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Line {
    fn show(activity: &str, progress: Option<Progress>) -> Line {
        if !is_watched() {
            return Line(None);
        }
        let (activity, (working, end)) = (activity.to_owned(), mpsc::channel::<()>());
        let drawer = thread::spawn(move || {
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
        Line(Some((working, drawer)))
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if let Some((working, drawer)) = self.0.take() {
            drop(working);
            _ = drawer.join();
        }
    }
}

fn draw(line: &str) {
    _ = io::stderr().write_all([CLEAR_LINE, line].concat().as_bytes());
}
