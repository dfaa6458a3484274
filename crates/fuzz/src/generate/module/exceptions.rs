//! Exceptions: throws, handlers and clean-ups.

use crate::generate::Generator;
use crate::sketch::{Label, Operand, Type};

/// The library that a module throws and catches with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runtime {
    /// That of C++, with classes as libstdc++ describes them.
    Cpp,
    /// The JIT's own. A host function throws, and a handler takes every exception.
    Jit,
}

const TYPES: [&str; 3] = ["@base_error", "@derived_error", "@other_error"];

/// What stands for the host's error in the interpreter.
pub(crate) const HOST_ERROR: &str = "@host_error";
/// The interpreter's version of the host function that fails.
pub(crate) const RAISE: &str = "define void @fail_in_host() noreturn {
  %thrown = call ptr @__cxa_allocate_exception(size_t 0)
  call void @__cxa_throw(ptr %thrown, ptr @host_error, ptr null)
  unreachable
}";

pub(super) const DECLARATIONS: &[(&str, &str)] = &[
    (
        "@base_error",
        "@base_error = linkonce_odr constant [2 x ptr] [ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr @base_name]",
    ),
    (
        "@derived_error",
        "@derived_error = internal constant [3 x ptr] [ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i32 2), ptr @derived_name, ptr @base_error]",
    ),
    (
        "@other_error",
        "@other_error = constant [2 x ptr] [ptr getelementptr (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr @other_name]",
    ),
    ("@base_name", r#"@base_name = private constant [13 x i8] c"10base_error\00""#),
    ("@derived_name", r#"@derived_name = private constant [16 x i8] c"13derived_error\00""#),
    ("@other_name", r#"@other_name = private constant [14 x i8] c"11other_error\00""#),
    (
        "@_ZTVN10__cxxabiv117__class_type_infoE",
        "@_ZTVN10__cxxabiv117__class_type_infoE = external constant [0 x ptr]",
    ),
    (
        "@_ZTVN10__cxxabiv120__si_class_type_infoE",
        "@_ZTVN10__cxxabiv120__si_class_type_infoE = external constant [0 x ptr]",
    ),
    (HOST_ERROR, "@host_error = constant i8 0"),
    ("@fail_in_host", RAISE),
    ("@chrec.personality", "declare i32 @chrec.personality(...)"),
    ("@chrec.rethrow", "declare void @chrec.rethrow(ptr)"),
    ("@chrec.discard", "declare void @chrec.discard(ptr) nounwind"),
    ("@rust_eh_personality", "declare i32 @rust_eh_personality(...)"),
    ("@__cxa_allocate_exception", "declare ptr @__cxa_allocate_exception(size_t) nounwind"),
    ("@__cxa_throw", "declare void @__cxa_throw(ptr, ptr, ptr) noreturn"),
    ("@__cxa_rethrow", "declare void @__cxa_rethrow() noreturn"),
    ("@__cxa_begin_catch", "declare ptr @__cxa_begin_catch(ptr) nounwind"),
    ("@__cxa_end_catch", "declare void @__cxa_end_catch()"),
];

impl Generator {
    pub(super) fn personality(&mut self) -> &'static str {
        if self.scene.plan.runtime == Some(Runtime::Jit) {
            return "@chrec.personality";
        }
        if self.chance(3) { "@rust_eh_personality" } else { "@__gxx_personality_v0" }
    }

    pub(super) fn throw_sometimes(&mut self) {
        let condition = if self.chance(50) { self.rare_condition() } else { self.condition() };
        let thrower = self.aside(Self::throw);
        self.leave(condition, true, thrower);
    }

    /// Ends the block.
    pub(super) fn throw(&mut self) {
        if self.scene.plan.runtime == Some(Runtime::Jit) {
            // The call may be a terminator, in which `complete_facts` does not look.
            self.scene.facts.uses_inaccessible = true;
            return self.unwind_by("void @fail_in_host()", &[]);
        }
        let template = format!(
            "call ptr @__cxa_allocate_exception(i{} 4)",
            crate::sketch::pointer_width(self.layout)
        );
        let (thrown, value) = (self.temporary(Type::Pointer, template, &[]), self.operand(32));
        self.effect("store i32 $, ptr $", &[value, thrown]);
        let ty = Operand::Text(self.pick(&TYPES));
        self.unwind_by("void @__cxa_throw(ptr $, ptr $, ptr null)", &[thrown, ty]);
    }

    fn unwind_by(&mut self, call: &str, operands: &[Operand]) {
        self.scene.facts.unwinds = true;
        self.invoke_or_call(None, call, operands);
        self.terminate("unreachable", &[], &[]);
    }

    pub(super) fn try_block(&mut self) {
        self.guarded(|this| {
            this.some(0, 1, Self::statement);
            if this.scene.position > 0 && this.chance(65) {
                this.any_call()
            } else {
                this.throw_sometimes()
            }
            this.some(0, 2, Self::statement);
        });
    }

    pub(super) fn perhaps_guarded(&mut self, body: impl FnOnce(&mut Self)) {
        if self.scene.plan.runtime.is_some() && self.chance(60) {
            self.guarded(body)
        } else {
            body(self)
        }
    }

    /// Runs `body` with a landing pad of its own.
    fn guarded(&mut self, body: impl FnOnce(&mut Self)) {
        let (join, visible) = (self.label(), self.scope.len());
        let pad = self.aside(|this| this.landing_pad(join));
        let outer = self.scene.pad.replace(pad);
        body(self);
        self.scene.pad = outer;
        self.scope.truncate(visible);
        self.enter(join);
    }

    /// After inlining, a pad may be entered for the clauses of its callers and for the clean-ups of
    /// its callees. So it only cleans up until the selector has said that the exception is its own.
    fn landing_pad(&mut self, join: Label) {
        let odds = if self.scene.plan.runtime == Some(Runtime::Cpp) { 25 } else { 0 };
        let mut caught: Vec<&str> = TYPES.into_iter().filter(|_| self.chance(odds)).collect();
        self.rng.shuffle(&mut caught);
        let last = self.last_clause();
        let is_clean_up = caught.is_empty() && last == LastClause::None || self.chance(25);
        let clauses: String = caught.iter().flat_map(|ty| [" catch ptr ", ty]).collect();
        let template = format!(
            "landingpad {{ ptr, i32 }}{}{clauses}{}",
            if is_clean_up { " cleanup" } else { "" },
            last.text()
        );
        let exception = self.temporary(Type::Exception, template, &[]);
        if is_clean_up {
            self.clean_up();
        } else if last == LastClause::None && self.scene.plan.inlines_nothing() && self.chance(80) {
            // Nothing else lands here, so one handler needs no selector, and nothing is resumed.
            return self.handler(exception, join);
        }
        let selector =
            self.temporary(Type::Int(32), "extractvalue { ptr, i32 } $, 1", &[exception]);
        let handle_if = |this: &mut Self, test: &str, id: Operand| {
            let is_caught = this.temporary(Type::Int(1), test, &[selector, id]);
            let handler = this.aside(|this| this.handler(exception, join));
            this.leave(is_caught, true, handler);
        };
        for ty in caught {
            let template = format!("call i32 @llvm.eh.typeid.for.p0(ptr {ty})");
            let id = self.temporary(Type::Int(32), template, &[]);
            handle_if(self, "icmp eq i32 $, $", id);
        }
        match last {
            LastClause::CatchAll => return self.handler(exception, join),
            LastClause::PermitsNone => return self.stop(),
            LastClause::Permits(_) => handle_if(self, "icmp slt i32 $, $", Operand::Int(0)),
            LastClause::None => {}
        }
        self.resume_exception(exception);
    }

    fn last_clause(&mut self) -> LastClause {
        let has_types = self.scene.plan.runtime == Some(Runtime::Cpp);
        match self.rng.u32(..16) {
            0..=3 => LastClause::CatchAll,
            4 if has_types => LastClause::PermitsNone,
            // An inlined pad could not tell its own filter from that of a caller.
            5..=10 if has_types && self.scene.is_never_inlined() => {
                let mut types = TYPES;
                self.rng.shuffle(&mut types);
                LastClause::Permits(types[..self.rng.usize(1..=2)].to_vec())
            }
            _ => LastClause::None,
        }
    }

    /// The function's result is lost when it unwinds, so a clean-up leaves a mark elsewhere.
    fn clean_up(&mut self) {
        self.block(0, 1);
        let sum = self.accumulators[0];
        if self.scene.avoids_globals || self.chance(50) {
            let cell = self.pointer(Type::Cell);
            self.store_part(cell, 32, Operand::Variable(sum));
        } else {
            self.report_variable(sum);
        }
    }

    fn resume_exception(&mut self, exception: Operand) {
        self.terminate("resume { ptr, i32 } $", &[exception], &[]);
    }

    fn handler(&mut self, exception: Operand, join: Label) {
        let pointer = self.temporary(Type::Pointer, "extractvalue { ptr, i32 } $, 0", &[exception]);
        // Which handler has run shows in the result.
        let mark = Operand::Int(self.rng.i128(1..100));
        self.consume(mark, 32);
        let rethrows = self.chance(15);
        if self.scene.plan.runtime == Some(Runtime::Jit) {
            self.block(0, 2);
            if rethrows {
                return self.unwind_by("void @chrec.rethrow(ptr $)", &[pointer]);
            }
            self.effect("call void @chrec.discard(ptr $)", &[pointer]);
            return self.enter(join);
        }
        let thrown =
            self.temporary(Type::Pointer, "call ptr @__cxa_begin_catch(ptr $)", &[pointer]);
        let value = self.temporary(Type::Int(32), "load i32, ptr $", &[thrown]);
        self.consume(value, 32);
        // Other statements may leave handlers of their own without ending them, after which it is
        // not specified what would be thrown again.
        if rethrows {
            return self.rethrow();
        }
        self.block(0, 2);
        let end = self.pick(&["", " nounwind", " nounwind"]);
        self.effect(format!("call void @__cxa_end_catch(){end}"), &[]);
        self.enter(join);
    }

    /// `throw;`, with the clean-up that ends its handler.
    fn rethrow(&mut self) {
        let pad = self.aside(|this| {
            let exception = this.temporary(Type::Exception, "landingpad { ptr, i32 } cleanup", &[]);
            this.effect("call void @__cxa_end_catch() nounwind", &[]);
            this.resume_exception(exception);
        });
        let outer = self.scene.pad.replace(pad);
        self.unwind_by("void @__cxa_rethrow()", &[]);
        self.scene.pad = outer;
    }
}

/// What follows the types that a landing pad catches.
#[derive(PartialEq)]
enum LastClause {
    None,
    CatchAll,
    /// A filter with no types.
    PermitsNone,
    /// A filter that lets these types pass.
    Permits(Vec<&'static str>),
}

impl LastClause {
    fn text(&self) -> String {
        match self {
            LastClause::None => String::new(),
            LastClause::CatchAll => " catch ptr null".to_owned(),
            LastClause::PermitsNone => " filter [0 x ptr] zeroinitializer".to_owned(),
            LastClause::Permits(types) => {
                format!(" filter [{} x ptr] [ptr {}]", types.len(), types.join(", ptr "))
            }
        }
    }
}
