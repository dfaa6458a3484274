//! The earlier versions of the module's text.

use std::collections::VecDeque;
use std::ops::Range;

/// How many edits can be taken back.
const DEPTH: usize = 1000;

/// For each edit, the range that it wrote and what stood there before.
#[derive(Default)]
pub struct Undo(VecDeque<(Range<usize>, String)>);

impl Undo {
    pub fn record(&mut self, before: &str, after: &str) {
        if before == after {
            return;
        }
        let same = |(old, new): &(&str, &str)| old == new;
        let lines = || before.split_inclusive('\n').zip(after.split_inclusive('\n'));
        let start: usize = lines().take_while(same).map(|pair| pair.0.len()).sum();
        let (old, new) = (&before[start..], &after[start..]);
        let from_end = old.split_inclusive('\n').rev().zip(new.split_inclusive('\n').rev());
        let kept: usize = from_end.take_while(same).map(|pair| pair.0.len()).sum();
        if self.0.len() == DEPTH {
            self.0.pop_front();
        }
        self.0.push_back((start..after.len() - kept, old[..old.len() - kept].to_owned()));
    }

    /// The text as it was before the last recorded edit.
    pub fn take_back(&mut self, mut text: String) -> Option<String> {
        let (range, old) = self.0.pop_back()?;
        text.replace_range(range, &old);
        Some(text)
    }
}
