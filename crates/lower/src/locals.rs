//! The names of a function's values and blocks.

use std::borrow::Cow;

use chrec_ir::{BlockId, ValueId};
use chrec_syntax::canonical_name;
use rustc_hash::FxHashMap;

/// What a name that starts with `%` stands for.
#[derive(Clone, Copy)]
pub(crate) enum Local {
    Value(ValueId),
    Block(BlockId),
}

#[derive(Default)]
pub(crate) struct Locals<'t> {
    named: FxHashMap<Cow<'t, str>, Local>,
    /// In order. Numbers rise, nearly always by one.
    numbered: Vec<(u32, Local)>,
    next_number: u32,
}

impl<'t> Locals<'t> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Locals { numbered: Vec::with_capacity(capacity), ..Locals::default() }
    }

    /// Binds the next number, and gives it.
    pub(crate) fn bind_next(&mut self, local: Local) -> u32 {
        let number = self.next_number;
        self.bind_number(number, local);
        number
    }

    fn bind_number(&mut self, number: u32, local: Local) {
        self.numbered.push((number, local));
        self.next_number = number.saturating_add(1);
    }

    /// Binds a canonical name, which comes without its `%`, or says why that cannot be done.
    #[inline]
    pub(crate) fn bind(&mut self, name: Cow<'t, str>, local: Local) -> Result<(), String> {
        match number(&name) {
            Some(number) if number < self.next_number => {
                return Err(format!(
                    "numbers must rise, so this one must be {} or more",
                    self.next_number
                ));
            }
            Some(number) => self.bind_number(number, local),
            None if self.named.insert(name.clone(), local).is_some() => {
                return Err(format!("`%{name}` is defined twice"));
            }
            None => {}
        }
        Ok(())
    }

    /// What a name, as it is written with its `%`, is bound to.
    #[inline]
    pub(crate) fn get(&self, written: &str) -> Option<Local> {
        let name = &written[1..];
        let Some(number) = number(name) else {
            return self.named.get(&*canonical_name(name)).copied();
        };
        let position = match self.numbered.get(number as usize) {
            Some(entry) if entry.0 == number => number as usize,
            _ => self.numbered.binary_search_by_key(&number, |entry| entry.0).ok()?,
        };
        Some(self.numbered[position].1)
    }
}

#[inline]
fn number(name: &str) -> Option<u32> {
    name.as_bytes().first().filter(|first| first.is_ascii_digit()).and_then(|_| name.parse().ok())
}
