//! Exceptions as C++ has them: throws, handlers and clean-ups.

use crate::generate::Generator;
use crate::sketch::{Label, Operand, Type};

const TYPES: [&str; 3] = ["@base_error", "@derived_error", "@other_error"];

pub(super) const DECLARATIONS: &[(&str, &str)] = &[
    ("@base_error", "@base_error = linkonce_odr constant i8 0"),
    (
        "@derived_error",
        "@derived_error = internal constant [3 x ptr] [ptr null, ptr null, ptr @base_error]",
    ),
    ("@other_error", "@other_error = constant i8 0"),
    ("@rust_eh_personality", "declare i32 @rust_eh_personality(...)"),
    ("@__cxa_allocate_exception", "declare ptr @__cxa_allocate_exception(size_t) nounwind"),
    ("@__cxa_throw", "declare void @__cxa_throw(ptr, ptr, ptr) noreturn"),
    ("@__cxa_rethrow", "declare void @__cxa_rethrow() noreturn"),
    ("@__cxa_begin_catch", "declare ptr @__cxa_begin_catch(ptr) nounwind"),
    ("@__cxa_end_catch", "declare void @__cxa_end_catch()"),
];

impl Generator {
    pub(super) fn throw_sometimes(&mut self) {
        let condition = if self.chance(50) { self.rare_condition() } else { self.condition() };
        let thrower = self.aside(Self::throw);
        self.leave(condition, true, thrower);
    }

    /// Ends the block.
    pub(super) fn throw(&mut self) {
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
            this.any_call();
            this.some(0, 2, Self::statement);
        });
    }

    /// Runs `body` with a landing pad of its own.
    pub(super) fn guarded(&mut self, body: impl FnOnce(&mut Self)) {
        let (join, visible) = (self.label(), self.scope.len());
        let pad = self.aside(|this| this.landing_pad(join));
        let outer = self.scene.pad.replace(pad);
        body(self);
        self.scene.pad = outer;
        self.scope.truncate(visible);
        self.enter(join);
    }

    /// A pad may be entered for the clauses of its callers, once it is inlined. So it does nothing
    /// that is not a clean-up until the selector has said that the exception is its own.
    fn landing_pad(&mut self, join: Label) {
        let mut caught: Vec<&str> = TYPES.into_iter().filter(|_| self.chance(25)).collect();
        self.rng.shuffle(&mut caught);
        let rest = self.pick(&[
            "",
            "",
            "",
            "",
            "",
            " catch ptr null",
            " catch ptr null",
            " filter [0 x ptr] zeroinitializer",
        ]);
        let is_clean_up = caught.is_empty() && rest.is_empty() || self.chance(25);
        let clauses: String = caught.iter().flat_map(|ty| [" catch ptr ", ty]).collect();
        let template = format!(
            "landingpad {{ ptr, i32 }}{}{clauses}{rest}",
            if is_clean_up { " cleanup" } else { "" }
        );
        let exception = self.temporary(Type::Exception, template, &[]);
        if is_clean_up {
            self.block(1, 2);
        }
        for ty in caught {
            let selector =
                self.temporary(Type::Int(32), "extractvalue { ptr, i32 } $, 1", &[exception]);
            let id = self.temporary(
                Type::Int(32),
                format!("call i32 @llvm.eh.typeid.for.p0(ptr {ty})"),
                &[],
            );
            let is_caught = self.temporary(Type::Int(1), "icmp eq i32 $, $", &[selector, id]);
            let handler = self.aside(|this| this.handler(exception, join));
            self.leave(is_caught, true, handler);
        }
        match rest {
            "" => self.terminate("resume { ptr, i32 } $", &[exception], &[]),
            " catch ptr null" => self.handler(exception, join),
            _ => self.stop(),
        }
    }

    fn handler(&mut self, exception: Operand, join: Label) {
        let pointer = self.temporary(Type::Pointer, "extractvalue { ptr, i32 } $, 0", &[exception]);
        let thrown =
            self.temporary(Type::Pointer, "call ptr @__cxa_begin_catch(ptr $)", &[pointer]);
        let value = self.temporary(Type::Int(32), "load i32, ptr $", &[thrown]);
        self.consume(value, 32);
        self.block(0, 2);
        if self.chance(12) {
            return self.unwind_by("void @__cxa_rethrow()", &[]);
        }
        self.effect("call void @__cxa_end_catch()", &[]);
        self.enter(join);
    }
}
