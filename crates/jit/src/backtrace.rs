//! Where in the program a call was when it trapped.

use std::fmt;

use chrec_ir::SourcePosition;

use crate::Name;
use crate::error::Readable;

/// The program's functions that were running, from the innermost out to the one that was called.
///
/// ```
/// let mut jit = chrec::jit::Jit::new(
///     "define internal i32 @share(i32 %n) { %x = udiv i32 12, %n  ret i32 %x }
///      define i32 @f(i32 %n) { %x = call i32 @share(i32 %n)  ret i32 %x }",
/// );
/// let trap = jit.function::<(i32,), i32>("f")?.call((0,)).unwrap_err();
/// assert_eq!(trap.backtrace.to_string(), "  0: @share (inlined)\n  1: @f\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Backtrace {
    frames: Box<[Frame]>,
}

/// One function in a [`Backtrace`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The function's name.
    pub function: Name,
    /// Whether its code is a part of the next frame's.
    pub is_inlined: bool,
    /// Where it was, if the instruction has a `!dbg`.
    pub position: Option<SourcePosition>,
}

impl Backtrace {
    /// The frames, innermost first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }
}

impl FromIterator<Frame> for Backtrace {
    fn from_iter<I: IntoIterator<Item = Frame>>(frames: I) -> Backtrace {
        Backtrace { frames: frames.into_iter().collect() }
    }
}

impl fmt::Display for Backtrace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut frames = self.frames.iter().enumerate();
        frames.try_for_each(|(depth, frame)| writeln!(out, "{depth:3}: {frame}"))
    }
}

/// The alternate form demangles nothing, and so does not allocate.
impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match out.alternate() {
            true => out.write_str(&self.function)?,
            false => Readable(&self.function).fmt(out)?,
        }
        if self.is_inlined {
            out.write_str(" (inlined)")?;
        }
        match &self.position {
            Some(SourcePosition { file, line, column: 0 }) => write!(out, " at {file}:{line}"),
            Some(SourcePosition { file, line, column }) => {
                write!(out, " at {file}:{line}:{column}")
            }
            None => Ok(()),
        }
    }
}

/// Which frames each part of a function's machine code stands for.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceMap {
    /// The offset at which each part starts, rising, and its innermost frame.
    pub(crate) parts: Vec<(u32, Option<FrameId>)>,
    /// Each frame, and the one that it is inlined into.
    pub(crate) frames: Vec<(Frame, Option<FrameId>)>,
}

/// A position in [`SourceMap::frames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameId(pub(crate) u32);

impl SourceMap {
    /// The frames of the instruction at `offset` in the function `name`. It does not allocate.
    pub(crate) fn frames_at(&self, name: &Name, offset: usize) -> impl Iterator<Item = Frame> {
        let after = self.parts.partition_point(|part| part.0 as usize <= offset);
        let innermost = after.checked_sub(1).and_then(|part| self.parts[part].1);
        let chain = std::iter::successors(innermost, |id| self.frames[id.0 as usize].1);
        let plain = Frame { function: name.clone(), is_inlined: false, position: None };
        chain
            .map(|id| self.frames[id.0 as usize].0.clone())
            .chain(innermost.is_none().then_some(plain))
    }
}
