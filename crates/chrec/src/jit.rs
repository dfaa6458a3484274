//! Compiles a module with Cranelift and calls it, while it is being edited.
//!
//! ```
//! let mut jit = chrec::jit::Jit::new("define i64 @scale(i64 %x) { %y = mul i64 %x, 2  ret i64 %y }");
//! let scale = jit.function::<(i64,), i64>("scale")?;
//! assert_eq!(scale.call((21,))?, 42);
//!
//! jit.define("define i64 @scale(i64 %x) { %y = mul i64 %x, 3  ret i64 %y }")?;
//! assert_eq!(scale.call((21,))?, 63);
//! # Ok::<(), chrec::jit::Error>(())
//! ```
//!
//! **This is not a sandbox.** Compiled code runs in your process and can do whatever that can,
//! including what safe Rust cannot. Traps catch accidents; run only IR that you trust.

mod builder;
mod listing;
mod modules;
mod program;
mod shared;

pub use builder::{
    Access, Builder, Built, Callee, Global, Label, Mistake, MistakeKind, Operand, Prototype,
    Variable,
};
pub use chrec_ir::{
    AtomicOp, AtomicOrdering, AttributeFlags, Attributes, BinaryOp, CastOp, Convention, Effects,
    Flags, FloatKind, FloatOp, FloatPredicate, FunctionFlags, Intrinsic, Linkage, Predicate,
    SourcePosition, Type,
};
pub use chrec_jit::{
    Argument, ArgumentError, Backtrace, ByValue, Caught, Error, Executable, Fields, Frame,
    Function, HostError, HostFunction, HostResult, Interrupter, LinkError, Linker, Listing,
    NotAValue, PanicPayload, Parameters, Scalar, Signature, Trap, TrapKind, Value,
};
pub use shared::SharedJit;

use chrec_lower::{Defined, ItemKind, Module, resolve, variable};
use chrec_program::global_name;

use crate::ir::SizedType;
use crate::storage::SessionDatabase;
use crate::{Diagnostics, ErrorKind, Pipeline, Session, database};

/// A [`Session`] with machine code for it. A function is compiled when it is first asked for,
/// together with all that it uses, and again after each edit that bears on it.
///
/// ```
/// let mut jit = chrec::jit::Jit::from_session(chrec::Session::new("define i8 @f() { ret i8 1 }"));
/// jit.set_pipeline("loops".parse()?)?;
/// assert_eq!((jit.pipeline().passes[0].name(), jit.code_size()), ("indvars", 0));
/// let f = jit.function::<(), i8>("f")?;
/// assert!(jit.code_size() > 0);
///
/// jit.set_text("define i8 @f() { ret i8 2 }")?;
/// assert_eq!(f.call(())?, 2);
/// jit.remove("f")?;
/// assert!(f.call(()).is_err() && jit.session().functions().count() == 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Jit {
    session: Session,
    linker: Linker,
}

impl Jit {
    /// Takes the text of a module. Errors in a function come out when that function is needed.
    pub fn new(text: &str) -> Jit {
        Jit::from_session(Session::new(text))
    }

    /// Takes over a session, with its results and its number of threads.
    pub fn from_session(session: Session) -> Jit {
        let mut linker = Linker::default();
        linker.set_jobs(std::num::NonZeroUsize::new(session.jobs).expect("a session has a thread"));
        Jit { session, linker }
    }

    /// The module, for analyses and optimised text.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The passes that run before Cranelift. At first, `default`.
    pub fn pipeline(&self) -> &Pipeline {
        self.linker.pipeline()
    }

    /// Changes the passes, and compiles again what has been compiled.
    pub fn set_pipeline(&mut self, pipeline: Pipeline) -> Result<(), Diagnostics> {
        self.linker.set_pipeline(&self.session.db, self.session.module, pipeline)
    }

    /// As [`Linker::enable_libc`].
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new(
    ///     "declare i32 @atoi(ptr)
    ///      define i32 @parse(ptr %text) { %n = call i32 @atoi(ptr %text)  ret i32 %n }",
    /// );
    /// jit.enable_libc()?;
    /// assert_eq!(jit.function::<_, i32>("parse")?.call((c"42".as_ptr(),))?, 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn enable_libc(&mut self) -> Result<(), Diagnostics> {
        self.linker.enable_libc()
    }

    /// As [`Linker::register`].
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new(
    ///     "declare i64 @next(i64)
    ///      define i64 @f() { %n = call i64 @next(i64 41)  ret i64 %n }",
    /// );
    /// jit.register("next", |x: i64| x + 1)?;
    /// assert_eq!(jit.function::<(), i64>("f")?.call(())?, 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn register<P: Parameters, R: HostResult>(
        &mut self,
        name: &str,
        function: impl HostFunction<P, R>,
    ) -> Result<(), Diagnostics> {
        self.linker.register(name, function)
    }

    /// A handle to a function that takes the tuple `P` and gives `R`.
    pub fn function<P: Parameters, R: ByValue>(
        &mut self,
        name: &str,
    ) -> Result<Function<P, R>, Diagnostics> {
        self.linker.function(&self.session.db, self.session.module, name)
    }

    /// Compiles a function, and gives its types.
    pub fn signature(&mut self, name: &str) -> Result<Signature, Diagnostics> {
        self.linker.signature(&self.session.db, self.session.module, name)
    }

    /// The address of a global variable or a function.
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new("@a = global i8 1  define ptr @f() { ret ptr @a }");
    /// assert_eq!(jit.call("f", &[])?, chrec::jit::Value::Pointer(jit.address("a")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn address(&mut self, name: &str) -> Result<usize, Diagnostics> {
        self.linker.address(&self.session.db, self.session.module, name)
    }

    /// The type that a global variable of the main module is defined with, and its size.
    ///
    /// ```
    /// use chrec::jit::{Jit, Value};
    ///
    /// let mut jit = Jit::new("@pair = global { i8, double } { i8 1, double 2.5 }");
    /// let pair = jit.variable_type("pair")?;
    /// let bytes = jit.read("pair", pair.size().unwrap() as usize)?;
    /// assert_eq!(Value::from_bytes(pair.ty(), &bytes).unwrap().to_string(), "{ 1, 2.5 }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn variable_type(&self, name: &str) -> Result<SizedType, Diagnostics> {
        let (db, module, name) = (self.session.db(), self.session.module, global_name(name));
        let item = resolve(db, module, &name).filter(|item| item.kind(db) == ItemKind::Variable);
        let missing = || {
            Diagnostics::new(ErrorKind::MissingSymbol, format!("no variable `{name}` is defined"))
        };
        Ok(item.and_then(|item| variable(db, module, item)).ok_or_else(missing)?.ty.clone())
    }

    /// The first `length` bytes of a global variable, as they are now. Calls may be running: each
    /// aligned word is read, and by [`Jit::write`] written, in one step.
    pub fn read(&mut self, name: &str, length: usize) -> Result<Vec<u8>, Diagnostics> {
        self.linker.read(&self.session.db, self.session.module, name, length)
    }

    /// Overwrites the first bytes of a global variable.
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new("@pair = global [2 x i8] [i8 1, i8 2]");
    /// jit.write("pair", &[7])?;
    /// assert_eq!(jit.read("pair", 2)?, [7, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), Diagnostics> {
        self.linker.write(&self.session.db, self.session.module, name, bytes)
    }

    /// Calls a function whose types are known only at run time, and then flushes C's `stdout`.
    ///
    /// ```
    /// use chrec::jit::{Error, Jit, TrapKind, Value};
    ///
    /// let mut jit = Jit::new("define i32 @share(i32 %n) { %x = udiv i32 12, %n  ret i32 %x }");
    /// assert_eq!(jit.call("share", &[Value::Int(4)])?, Value::Int(3));
    /// let Err(Error::Trap(trap)) = jit.call("share", &[Value::Int(0)]) else { panic!() };
    /// assert_eq!(trap.kind, TrapKind::DivisionByZero);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        self.linker.call(&self.session.db, self.session.module, name, arguments)
    }

    /// As [`Session::define`]. If a function that has been compiled can no longer be, nothing
    /// changes.
    ///
    /// A whole module, whose `source_filename` is another than this one's, replaces nothing: if it
    /// would, it goes to [`Jit::load`] under that name.
    pub fn define(&mut self, text: &str) -> Result<(), Diagnostics> {
        if let Some(name) = self.name_of_other_module(text) {
            self.session.last_changes.clear();
            return self.load(&name, text);
        }
        self.define_with(|db, module| database::define_tentatively(db, module, text))
    }

    /// As [`Jit::define`], for what a [`Builder`], a [`Prototype`] or a [`Global`] has made. Nothing
    /// is printed or parsed. Items that use one another must come in one call.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, []) = Builder::new("answer", [], Type::Int(32));
    /// builder.return_value(42);
    /// let mut jit = Jit::new("");
    /// jit.define_built([builder.try_finish()?])?;
    /// assert_eq!(jit.function::<(), i32>("answer")?.call(())?, 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn define_built(
        &mut self,
        items: impl IntoIterator<Item = Built>,
    ) -> Result<(), Diagnostics> {
        let items = Vec::from_iter(items.into_iter().map(|built| built.0));
        self.define_with(|db, module| {
            module
                .define_built(db, &items, |db, item| database::errors_of(db, module, item))
                .map_err(|(text, errors)| Diagnostics::in_text(text, errors))
        })
    }

    fn define_with(
        &mut self,
        define: impl FnOnce(&mut SessionDatabase, Module) -> Result<Defined, Diagnostics>,
    ) -> Result<(), Diagnostics> {
        self.session.define_if(define, |db, module, changes| {
            self.linker.update_or_refuse(db, module, changes)
        })
    }

    /// As [`Session::set_text`]. A compiled function that now has errors keeps its old code, and
    /// those errors are returned.
    pub fn set_text(&mut self, text: &str) -> Result<(), Diagnostics> {
        self.session.set_text(text);
        self.linker.update(&self.session.db, self.session.module, &self.session.last_changes)
    }

    /// Removes a function or a global. Its callers keep their code, and a call of it traps.
    pub fn remove(&mut self, name: &str) -> Result<(), Diagnostics> {
        self.session.remove(name)?;
        // The callers have errors now, as was asked for.
        self.linker.update_quietly(
            &self.session.db,
            self.session.module,
            &self.session.last_changes,
        )
    }

    /// Runs the handlers that the program has given to `atexit`, as `exit` would. Dropping the JIT
    /// does not run them.
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new(
    ///     "@is_open = global i8 1
    ///      declare i32 @atexit(ptr)
    ///      define void @close() { store i8 0, ptr @is_open  ret void }
    ///      define void @open() { call i32 @atexit(ptr @close)  ret void }",
    /// );
    /// jit.enable_libc()?;
    /// jit.call("open", &[])?;
    /// jit.run_exit_handlers()?;
    /// assert_eq!(jit.read("is_open", 1)?, [0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_exit_handlers(&mut self) -> Result<(), Trap> {
        self.linker.run_exit_handlers()
    }

    /// As [`Linker::take_thread_trap`].
    pub fn take_thread_trap(&mut self) -> Option<Trap> {
        self.linker.take_thread_trap()
    }

    /// A means to stop running calls from another thread.
    pub fn interrupter(&self) -> Interrupter {
        self.linker.interrupter()
    }

    /// As [`Linker::code_size`].
    pub fn code_size(&self) -> usize {
        self.linker.code_size()
    }
}
