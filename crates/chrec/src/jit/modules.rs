//! Further modules, and shared libraries.

use std::path::Path;

use chrec_lower::ItemKind;
use chrec_program::plain_name;
use chrec_syntax::{parse, split_items};

use super::Jit;
use crate::Diagnostics;

impl Jit {
    /// Links another module with those that are there, and runs its constructors. Its internal
    /// names stay its own. It takes the place of an earlier one of this name, and is not edited
    /// otherwise.
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new(
    ///     "@n = internal global i32 1  declare i32 @other()
    ///      define i32 @sum() { %a = load i32, ptr @n  %b = call i32 @other()  %c = add i32 %a, %b  ret i32 %c }",
    /// );
    /// jit.load("b.ll", "@n = internal global i32 20  define i32 @other() { %a = load i32, ptr @n  ret i32 %a }")?;
    /// assert_eq!(jit.function::<(), i32>("sum")?.call(())?, 21);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(&mut self, name: &str, text: &str) -> Result<(), Diagnostics> {
        self.add_module(name, text)?;
        self.run_constructors()
    }

    /// As [`Jit::load`], but the constructors wait until something is used. So they may need a
    /// module that is added later.
    pub fn add_module(&mut self, name: &str, text: &str) -> Result<(), Diagnostics> {
        self.linker.add_module(&self.session.db, self.session.module, name, text)
    }

    /// As [`Linker::run_constructors`](super::Linker::run_constructors).
    pub fn run_constructors(&mut self) -> Result<(), Diagnostics> {
        self.linker.run_constructors(&self.session.db, self.session.module)
    }

    /// As [`Linker::load_library`](super::Linker::load_library).
    ///
    /// ```
    /// let errors = chrec::jit::Jit::new("").load_library("./absent.so").unwrap_err();
    /// assert_eq!(errors.kind(), chrec::ErrorKind::System);
    /// ```
    pub fn load_library(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        self.linker.load_library(path)
    }

    /// The `source_filename` of a text that is a module of its own, and whose items would take the
    /// places of this one's only because front ends name theirs alike.
    pub(super) fn name_of_other_module(&self, text: &str) -> Option<String> {
        let name = split_items(text, 0).find_map(|item| source_filename(&text[item.offset..]))?;
        if self.linker.has_module(&name) {
            return Some(name);
        }
        let (db, module) = (self.session.db(), self.session.module);
        let mut preamble = module
            .items(db)
            .iter()
            .take_while(|item| matches!(item.kind(db), ItemKind::Other | ItemKind::Type));
        let is_this_module =
            preamble.any(|item| source_filename(item.text(db)).as_ref() == Some(&name));
        let is_taken = |name: &str| {
            module.names(db).get(name).is_some_and(|item| {
                !matches!(item.kind(db), ItemKind::Declaration | ItemKind::Other)
            })
        };
        let replaces =
            split_items(text, 0).any(|item| item.name.is_some_and(|name| is_taken(&name)));
        (replaces && !is_this_module).then_some(name)
    }
}

/// The name in a text that starts with `source_filename = "name"`.
fn source_filename(text: &str) -> Option<String> {
    let line = text.lines().next().filter(|line| line.starts_with("source_filename"))?;
    Some(plain_name(parse(line).root().tokens().get(2)?.text(line)))
}
