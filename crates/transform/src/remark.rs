//! What passes say about their work.

use std::borrow::Cow;

use chrec_ir::{BlockId, Origin, ValueId};
use chrec_scev::Unknown;

use crate::History;

/// What a pass did, or why it did nothing. Ids are those of the body before all passes.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Remark {
    /// The name of the pass.
    pub pass: &'static str,
    /// What it is about.
    pub topic: Topic,
    /// Whether the pass changed that.
    pub changed: bool,
    /// `{}` in it stands for the name of the subject.
    pub message: Cow<'static, str>,
    /// The value that the message speaks of.
    pub subject: Option<Origin<ValueId>>,
}

/// What a remark is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The loop with this header.
    Loop(Origin<BlockId>),
    /// One instruction.
    Instruction(Origin<ValueId>),
}

impl Remark {
    /// The same remark about the body from which `history` starts.
    pub fn through(&self, history: &History) -> Remark {
        let topic = match self.topic.clone() {
            Topic::Loop(header) => Topic::Loop(history.block(header)),
            Topic::Instruction(value) => Topic::Instruction(history.value(value)),
        };
        let subject = self.subject.clone().map(|subject| history.value(subject));
        Remark { topic, subject, ..self.clone() }
    }
}

/// Why something was left alone. Any string converts to one.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Declined {
    /// `{}` in it stands for the name of the subject.
    pub message: Cow<'static, str>,
    /// The value that the message speaks of.
    pub subject: Option<ValueId>,
}

impl Declined {
    /// A reason in which `{}` stands for the name of `subject`.
    pub fn about(subject: ValueId, message: &'static str) -> Declined {
        Declined { message: message.into(), subject: Some(subject) }
    }

    /// The loop's count is not known.
    pub fn uncounted(unknown: Unknown) -> Declined {
        Declined::about(unknown.subject, unknown.reason.template())
    }
}

impl<T: Into<Cow<'static, str>>> From<T> for Declined {
    fn from(message: T) -> Self {
        Declined { message: message.into(), subject: None }
    }
}

/// `1 counter`, `2 counters`
pub(crate) fn counted(count: usize, noun: &str) -> impl std::fmt::Display {
    std::fmt::from_fn(move |out| write!(out, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}
