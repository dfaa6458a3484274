//! Whether the processor that one function is built for has all that another's has.

use std::collections::BTreeSet;

use chrec_ir::{Architecture, FunctionAttributes};

/// What every x86-64 has, unless a function turns it off.
const BASELINE_FEATURES: [&str; 7] = ["cmov", "cx8", "fxsr", "mmx", "sse", "sse2", "x87"];

/// The features that take a call's floats out of their usual registers, on x86-64 and AArch64.
const FLOAT_CONVENTIONS: [&str; 5] = ["+soft-float", "-sse", "-sse2", "-x87", "-fp-armv8"];

/// A function's `"target-cpu"` and `"target-features"`.
#[derive(PartialEq)]
pub(super) struct Processor<'a> {
    name: Option<&'a str>,
    features: &'a str,
}

fn is_baseline(feature: &str) -> bool {
    BASELINE_FEATURES.contains(&feature)
}

impl<'a> Processor<'a> {
    pub(super) fn of(function: &'a FunctionAttributes) -> Self {
        let features = function.string("target-features").unwrap_or("");
        Processor { name: function.string("target-cpu"), features }
    }

    /// Such as `+avx2` and `-bmi`. A later one overrides an earlier one.
    fn words(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.features.split(',').filter(|word| !word.is_empty())
    }

    fn has_word(&self, wanted: &str) -> bool {
        self.words().any(|word| word == wanted)
    }

    /// For two processors that differ.
    pub(super) fn runs_code_for(&self, callee: &Self, architecture: Architecture) -> bool {
        // Elsewhere the baseline is not known, and a feature may be a mode, as `thumb-mode` is.
        architecture != Architecture::Other
            && (callee.is_generic() || callee.name == self.name)
            && callee.words().all(|word| word.starts_with('-') || self.asks_for(word))
            && !self.turns_off_what_is_implied(callee, architecture)
            && !self.turns_off_what_is_asked_for(callee)
    }

    /// Whether its calls may pass floats in an unusual way. It can depend on all else that it has:
    /// `-sse,+avx` turns SSE on again.
    pub(super) fn may_move_floats(&self) -> bool {
        FLOAT_CONVENTIONS.iter().any(|word| self.has_word(word))
    }

    fn is_generic(&self) -> bool {
        matches!(self.name, None | Some("x86-64" | "generic"))
    }

    fn asks_for(&self, word: &str) -> bool {
        self.has_word(word)
            || self.name.is_some() && word.strip_prefix('+').is_some_and(is_baseline)
    }

    /// A processor beyond the baseline may imply any feature. So may a generic AArch64, whose
    /// features are not listed here: it has `neon` and `fp-armv8`, among others.
    fn turns_off_what_is_implied(&self, callee: &Self, architecture: Architecture) -> bool {
        let has_only_baseline = architecture == Architecture::X86_64 && callee.is_generic();
        let may_be_implied = |feature: &str| !has_only_baseline || is_baseline(feature);
        self.words().any(|word| {
            word.strip_prefix('-').is_some_and(may_be_implied) && !callee.has_word(word)
        })
    }

    /// `-avx` also takes away what builds on it, though nothing of the baseline.
    fn turns_off_what_is_asked_for(&self, callee: &Self) -> bool {
        callee.words().any(|word| {
            let Some(wanted) = word.strip_prefix('+') else { return false };
            let off_in_both: BTreeSet<&str> = callee.turned_off_after(word).collect();
            self.turned_off_after(word)
                .filter(|feature| is_baseline(feature) || !is_baseline(wanted))
                .any(|feature| !off_in_both.contains(feature))
        })
    }

    /// The features that are turned off after the last `word`, or anywhere if there is none.
    fn turned_off_after(&self, word: &str) -> impl Iterator<Item = &'a str> {
        let later = self.words().rev().take_while(move |&other| other != word);
        later.filter_map(|other| other.strip_prefix('-'))
    }
}
