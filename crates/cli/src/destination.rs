//! What the name of an output stands for, and how to write there without harming anything else.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub enum Destination {
    /// A device, a pipe or a file that is open already. What it holds is not ours to replace.
    Stream(Box<dyn Write + Send>),
    /// A regular file that may be written, or the place for a new one. It is no symbolic link.
    File { path: PathBuf, old: Option<Metadata> },
}

impl Destination {
    pub fn of(name: &Path) -> io::Result<Destination> {
        if name == Path::new("-") {
            return Ok(Destination::Stream(Box::new(io::stdout())));
        }
        // This also refuses links that go round in a circle.
        let old = match fs::metadata(name) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let mut path = std::path::absolute(name)?;
        while path.is_symlink() {
            let folder = folder_of(&path).canonicalize()?;
            if folder.starts_with("/proc") {
                return Destination::descriptor(&folder, &path);
            }
            path = folder.join(path.read_link()?);
        }
        if let Some(old) = &old {
            // Renaming asks only for the folder's permission, so the file's is tried here.
            let file = File::options().append(true).open(&path)?;
            if !old.is_file() {
                return Ok(Destination::Stream(Box::new(file)));
            }
            // The superuser may open any file, and means the same by making it read-only.
            if old.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
        }
        Ok(Destination::File { path, old })
    }

    /// `/dev/stdout` and `/dev/fd/3` lead to a link in `/proc`, which stands for an open file.
    fn descriptor(folder: &Path, link: &Path) -> io::Result<Destination> {
        // Opening the link again gives another offset, so the next writer would write over us.
        let is_ours = folder == Path::new("/proc/self/fd").canonicalize()?;
        Ok(Destination::Stream(if is_ours && link.ends_with("1") {
            Box::new(io::stdout())
        } else if is_ours && link.ends_with("2") {
            Box::new(io::stderr())
        } else {
            Box::new(File::options().append(true).open(link)?)
        }))
    }

    /// A file is replaced in one step, so that a failure leaves the old one.
    pub fn write(self, pieces: &[impl AsRef<str>]) -> io::Result<()> {
        let write_to = |stream: &mut dyn Write| {
            let mut stream = io::BufWriter::with_capacity(1 << 16, stream);
            pieces.iter().try_for_each(|piece| stream.write_all(piece.as_ref().as_bytes()))?;
            stream.flush()
        };
        match self {
            Destination::Stream(mut stream) => write_to(&mut stream),
            Destination::File { path, old } => {
                let mut file = tempfile::Builder::new()
                    .make_in(folder_of(&path), |path| File::create_new(path))?;
                if let Some(old) = old {
                    file.as_file().set_permissions(old.permissions())?;
                }
                write_to(file.as_file_mut())?;
                file.persist(path)?;
                Ok(())
            }
        }
    }
}

fn folder_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}
