//! A builder's landing pads. They use the JIT's own personality, and so need no library.

use chrec_ir::{FunctionFlags, Instruction, Op, RuntimeFunction, Type};

use super::{Builder, Operand, Prototype};

impl Builder {
    /// Runs what `body` builds. If a call in it unwinds, what `handler` builds runs in place of the
    /// rest. That is given a pointer to the exception, and should [`discard`](Builder::discard) or
    /// [`rethrow`](Builder::rethrow) it. A trap is no exception, and is not caught.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let halve = Prototype::of::<(i32,), i32>("halve");
    /// let (mut builder, [x]) = Builder::new("f", [Type::Int(32)], Type::Int(32));
    /// builder.try_catch(
    ///     |builder| {
    ///         let half = builder.call_to(&halve, &[x]);
    ///         builder.return_value(half);
    ///     },
    ///     |builder, exception| {
    ///         builder.discard(exception);
    ///         builder.return_value(-1);
    ///     },
    /// );
    /// let mut jit = Jit::new("");
    /// jit.define_built([halve.declaration()?, builder.try_finish()?])?;
    /// jit.register("halve", |x: i32| if x % 2 == 0 { Ok(x / 2) } else { Err("it is odd") })?;
    /// let f = jit.function::<(i32,), i32>("f")?;
    /// assert_eq!((f.call((8,))?, f.call((7,))?), (4, -1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn try_catch(
        &mut self,
        body: impl FnOnce(&mut Builder),
        handler: impl FnOnce(&mut Builder, Operand),
    ) {
        let [pad, join] = self.labels_here();
        let outer = self.landing_pad.replace(pad.block);
        body(self);
        self.landing_pad = outer;
        self.jump(join);

        self.place(pad);
        let caught = self.compute(|builder| {
            let personality = builder.editor.named_global(RuntimeFunction::Personality.keyword());
            builder.editor.set_personality(personality);
            let any_type = builder.editor.zero(Type::POINTER);
            let ty = Type::structure([Type::POINTER, Type::Int(32)]);
            let pad = Instruction::new(Op::LandingPad { cleanup: false }, ty, &[any_type]);
            Ok(builder.ir().insert(pad))
        });
        let exception = self.member(caught, 0);
        handler(self, exception);
        self.place(join);
    }

    /// Runs what `body` builds. If a call in it unwinds, what `cleanup` builds runs on the way.
    #[track_caller]
    pub fn on_unwind(
        &mut self,
        body: impl FnOnce(&mut Builder),
        cleanup: impl FnOnce(&mut Builder),
    ) {
        self.try_catch(body, |builder, exception| {
            cleanup(builder);
            builder.rethrow(exception);
        });
    }

    /// Frees an exception that has been caught. Nothing may use it afterwards.
    #[track_caller]
    pub fn discard(&mut self, exception: impl Into<Operand>) {
        let discard =
            Prototype::new(RuntimeFunction::Discard.keyword(), [Type::POINTER], Type::Void);
        self.call_to(&discard.with_attributes(FunctionFlags::NO_UNWIND), &[exception.into()]);
    }

    /// Lets an exception that has been caught go on to the next handler.
    #[track_caller]
    pub fn rethrow(&mut self, exception: impl Into<Operand>) {
        let rethrow =
            Prototype::new(RuntimeFunction::Rethrow.keyword(), [Type::POINTER], Type::Void);
        self.call_to(&rethrow, &[exception.into()]);
        // It comes back only if the unwinder finds no handler, as outside any call of the host.
        self.trap();
    }
}
