//! Tells when one of some names leads to a new version of a file, and that version is whole.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::event::{AccessKind, AccessMode};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::route::route;

/// One save can be several steps. It is taken to be over after this much quiet.
const QUIET: Duration = Duration::from_millis(30);

/// The files that count in a folder. A build may write any other there, and must not start itself.
const SOURCE_EXTENSIONS: [&str; 12] =
    ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "inc", "def", "rs", "toml"];

pub struct Saves {
    /// Each as it was given, and from the root.
    names: Vec<(PathBuf, PathBuf)>,
    /// Those that are folders, without their symbolic links.
    folders: Vec<PathBuf>,
    /// What is being watched. It is empty until the first version is waited for.
    route: Vec<PathBuf>,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    /// A writer has closed the file.
    Closed,
    /// Anything else, after which a writer may be at work.
    Other,
}

impl Saves {
    pub fn of(names: &[PathBuf]) -> Result<Saves> {
        let both = |name: &PathBuf| Ok((name.clone(), std::path::absolute(name)?));
        let (sender, events) = mpsc::channel();
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        Ok(Saves {
            names: names.iter().map(both).collect::<Result<_>>()?,
            folders: Vec::new(),
            route: Vec::new(),
            watcher: RecommendedWatcher::new(sender, Config::default().with_event_kinds(kinds))?,
            events,
        })
    }

    /// Returns when there is a version to take. The first is the file as it is found.
    pub fn wait(&mut self) -> Result<()> {
        let first = if self.route.is_empty() { Change::Other } else { self.next_change()? };
        let Some(unfinished) = self.settle(first)? else { return Ok(()) };
        _ = writeln!(io::stderr(), "{} is still being written", unfinished.display());
        loop {
            let change = self.next_change()?;
            if self.settle(change)?.is_none() {
                return Ok(());
            }
        }
    }

    fn next_change(&self) -> Result<Change> {
        loop {
            if let Some(change) = self.change_of(self.events.recv()?) {
                return Ok(change);
            }
        }
    }

    /// Waits until the changes have stopped, and gives a file whose writers are not done.
    fn settle(&mut self, mut last: Change) -> Result<Option<PathBuf>> {
        loop {
            self.watch_route()?;
            let deadline = Instant::now() + QUIET;
            let mut is_quiet = true;
            while let Some(left) = deadline.checked_duration_since(Instant::now())
                && let Ok(event) = self.events.recv_timeout(left)
            {
                if let Some(change) = self.change_of(event) {
                    (last, is_quiet) = (change, false);
                }
            }
            if is_quiet {
                let mut names = self.names.iter().filter(|_| last != Change::Closed);
                return Ok(names.find(|name| has_writer(&name.1)).map(|name| name.0.clone()));
            }
        }
    }

    /// `None` if the event is about some other file.
    fn change_of(&self, event: notify::Result<Event>) -> Option<Change> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            _ => return Some(Change::Other),
        };
        if !event.paths.iter().any(|path| self.route.contains(path) || self.is_source(path)) {
            return None;
        }
        match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => Some(Change::Closed),
            _ => Some(Change::Other),
        }
    }

    /// Whether a file lies in one of the folders, and is neither hidden nor among cargo's output.
    fn is_source(&self, path: &Path) -> bool {
        let is_made = |part: &OsStr| part == "target" || part.as_encoded_bytes().starts_with(b".");
        let is_in = |folder: &PathBuf| {
            path.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_made))
        };
        path.extension().is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|known| own == *known))
            && self.folders.iter().any(is_in)
    }

    fn present_route(&self) -> Vec<PathBuf> {
        self.names.iter().flat_map(|name| route(&name.1)).collect()
    }

    /// Watches each folder on the way, which shows what is made or replaced in it, and the file,
    /// which may be written under another of its names.
    fn watch_route(&mut self) -> Result<()> {
        loop {
            let steps = self.present_route();
            let targets = self.names.iter().flat_map(|name| name.1.canonicalize());
            self.folders = targets.filter(|target| target.is_dir()).collect();
            for old in self.route.iter().filter(|old| !steps.contains(old)) {
                // A watch on what has been deleted is gone already.
                _ = self.watcher.unwatch(old);
            }
            for step in steps.iter().filter(|step| !step.is_symlink()) {
                let is_in_folder = self.folders.iter().any(|folder| step.starts_with(folder));
                let depth = if is_in_folder {
                    RecursiveMode::Recursive
                } else {
                    RecursiveMode::NonRecursive
                };
                if let Err(error) = self.watcher.watch(step, depth)
                    && !is_out_of_reach(&error)
                {
                    return Err(error.into());
                }
            }
            self.route = steps;
            // A link that was replaced before its folder was watched has made no event.
            if self.route == self.present_route() {
                return Ok(());
            }
        }
    }
}

/// Whether a step is missing or closed to us. The folder above it tells when that changes.
fn is_out_of_reach(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::PathNotFound => true,
        notify::ErrorKind::Io(error) => matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied
        ),
        _ => false,
    }
}

/// Whether a process has the file open for writing. Events cannot tell: a writer may have opened it
/// before it was watched, and some changes, such as a new link, are followed by no close.
#[cfg(target_os = "linux")]
fn has_writer(file: &Path) -> bool {
    use procfs::process::{FDPermissions, FDTarget, all_processes};
    let (Ok(file), Ok(processes)) = (file.canonicalize(), all_processes()) else { return false };
    let mut open = processes.flatten().flat_map(|process| process.fd()).flatten().flatten();
    open.any(|open| {
        matches!(&open.target, FDTarget::Path(path) if *path == file)
            && open.mode().contains(FDPermissions::WRITE)
    })
}

#[cfg(not(target_os = "linux"))]
fn has_writer(_: &Path) -> bool {
    false
}
