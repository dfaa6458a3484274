//! The ways to change a session's module.

use std::ops::Range;

use chrec_lower::{Change, ChangeKind, Defined, ErrorKind, Module};
use chrec_program::global_name;
use salsa::Database;

use crate::storage::SessionDatabase;
use crate::{Diagnostics, Session, database};

impl Session {
    /// Takes a whole new text, which may have errors. Only the part that differs is read.
    ///
    /// ```
    /// let mut session = chrec::Session::new("@a = global i8 1\n@b = global i8 2\n");
    /// session.set_text("@a = global i8 1\n@b = global i8 3\n");
    /// assert!(session.changed().eq(["@b"]));
    /// ```
    pub fn set_text(&mut self, text: &str) {
        self.cancel_snapshots();
        let changes = self.module.set_text(&mut self.db, text);
        self.finish_edit(changes);
    }

    /// Replaces a range of bytes in [`Session::text`]. It fails only if there is no such range.
    ///
    /// ```
    /// let mut session = chrec::Session::new("@a = global i8 1");
    /// session.edit(15..16, "42")?;
    /// assert_eq!(session.text(), "@a = global i8 42");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edit(&mut self, range: Range<usize>, replacement: &str) -> Result<(), Diagnostics> {
        let mut text = self.text();
        if text.get(range.clone()).is_none() {
            let length = text.len();
            return Err(Diagnostics::new(
                ErrorKind::Request,
                format!("{range:?} is not a range of whole characters in a text of {length} bytes"),
            ));
        }
        text.replace_range(range, replacement);
        self.set_text(&text);
        Ok(())
    }

    /// Adds the functions, globals, types or metadata in `text`, or replaces those of their names.
    /// For a function, the time does not depend on the size of the module.
    ///
    /// If any of them has an error, nothing changes, and the errors point into `text`.
    pub fn define(&mut self, text: &str) -> Result<(), Diagnostics> {
        let define =
            |db: &mut SessionDatabase, module| database::define_tentatively(db, module, text);
        self.define_if(define, |_, _, _| Ok(()))
    }

    /// Lets `define` add items, and takes those back if `accept` finds fault with the new version.
    pub(crate) fn define_if(
        &mut self,
        define: impl FnOnce(&mut SessionDatabase, Module) -> Result<Defined, Diagnostics>,
        accept: impl FnOnce(&SessionDatabase, Module, &[Change]) -> Result<(), Diagnostics>,
    ) -> Result<(), Diagnostics> {
        self.cancel_snapshots();
        let changes = define(&mut self.db, self.module).and_then(|defined| {
            match accept(&self.db, self.module, &defined.changes) {
                Ok(()) => Ok(defined.changes),
                Err(errors) => {
                    defined.undo(&mut self.db);
                    Err(errors)
                }
            }
        });
        let result = changes.as_ref().map(drop).map_err(Diagnostics::clone);
        self.finish_edit(changes.unwrap_or_default());
        result
    }

    /// Removes a function or a global. What still uses it has an error from then on.
    ///
    /// ```
    /// let mut session = chrec::Session::new("@a = global i8 1\n@b = global ptr @a\n");
    /// session.remove("a")?;
    /// assert!(session.check().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove(&mut self, name: &str) -> Result<(), Diagnostics> {
        let name = global_name(name);
        if !self.module.names(&self.db).contains_key(&name) {
            return Err(Diagnostics::new(
                ErrorKind::MissingSymbol,
                format!("`{name}` is not defined"),
            ));
        }
        self.cancel_snapshots();
        let changes = self.module.remove(&mut self.db, &name);
        self.finish_edit(changes);
        Ok(())
    }

    /// Moves the module to a fresh database, which frees every result. Edits do this by themselves
    /// once the results for old versions outweigh those for the present one.
    ///
    /// ```
    /// let mut session = chrec::Session::new("@a = global i8 1");
    /// session.renew();
    /// assert_eq!((session.renewals(), &*session.text()), (1, "@a = global i8 1"));
    /// ```
    pub fn renew(&mut self) {
        let _span = tracing::debug_span!("renew").entered();
        self.cancel_snapshots();
        let mut fresh = SessionDatabase::new(self.db.recorder.clone());
        fresh.progress = self.db.progress.take();
        self.module = database::renew(&self.db, self.module, &fresh);
        self.db = fresh;
        self.renewals += 1;
        self.is_warm = false;
        self.db.recorder.iter().for_each(|recorder| recorder.note_renewal());
    }

    /// The items that the last edit added, changed or removed, each with its sigil.
    pub fn changed(&self) -> impl Iterator<Item = &str> {
        self.last_changes
            .iter()
            .filter(|change| change.kind != ChangeKind::Uses)
            .map(|change| change.name.as_str())
    }

    /// The text of any item, named as [`Session::changed`] does. An undo history can keep it.
    ///
    /// ```
    /// let session = chrec::Session::new("%T = type {}\n@a = global i8 1\n");
    /// assert_eq!(session.item_text("%T"), Some("%T = type {}\n"));
    /// ```
    pub fn item_text(&self, name: &str) -> Option<&str> {
        Some(self.module.names(&self.db).get(name)?.text(&self.db))
    }

    /// How many items stand before a function or a global in [`Session::text`].
    ///
    /// ```
    /// let mut session = chrec::Session::new("%T = type {}  @a = global i8 1  @b = global i8 2");
    /// session.remove("a")?;
    /// assert_eq!(session.position("b"), Some(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn position(&self, name: &str) -> Option<usize> {
        self.module.names(&self.db).rank(&global_name(name))
    }

    /// How often the database has been renewed.
    pub fn renewals(&self) -> usize {
        self.renewals
    }

    /// Returns once no other thread is reading.
    fn cancel_snapshots(&mut self) {
        if self.snapshots.revoke() {
            self.db.trigger_cancellation();
        }
    }

    fn finish_edit(&mut self, changes: Vec<Change>) {
        self.db.recorder.iter().for_each(|recorder| recorder.note(&changes));
        self.last_changes = changes;
        self.is_warm = true;
        if self.db.gauge.as_ref().is_none_or(|gauge| gauge.is_time_to_renew(&self.db, self.module))
        {
            self.renew();
        }
    }
}
