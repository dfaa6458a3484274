//! For those who write a pass. `docs/writing-a-pass.md` is the guide.
//!
//! ```
//! use chrec::ir::{BinaryOp, Type};
//! use chrec::pass::{PassContext, Transform, Unit};
//!
//! /// Turns `x + x` into `x << 1`.
//! #[derive(PartialEq, Eq, Hash)]
//! struct Double;
//!
//! impl Transform for Double {
//!     fn name(&self) -> &'static str {
//!         "double"
//!     }
//!
//!     fn unit(&self) -> Unit {
//!         Unit::Function
//!     }
//!
//!     fn run(&self, context: &mut PassContext<'_>) {
//!         let (body, mut editor) = (&context.flow().body, context.editor());
//!         for value in body.all_instructions() {
//!             if let Some([x, y]) = body.as_binary(value, BinaryOp::Add)
//!                 && x == y
//!                 && matches!(body.ty(x), Type::Int(2..=128))
//!             {
//!                 let mut builder = editor.before(value, "doubled");
//!                 let one = builder.number(body.ty(x), 1);
//!                 let doubled = builder.binary(BinaryOp::Shl, x, one);
//!                 editor.replace(value, doubled);
//!             }
//!         }
//!         context.commit(editor);
//!     }
//! }
//!
//! let pipeline = chrec::Pipeline::of([chrec::Pass::new(Double)]);
//! let session = chrec::Session::new("define i8 @f(i8 %x) { %y = add i8 %x, %x  ret i8 %y }");
//! assert!(session.optimize(&pipeline)?.contains("%y.doubled = shl i8 %x, 1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use chrec_analysis::{Aliasing, Code, Flow, LoopId};
pub use chrec_scev::{Analysis, Expansion, Request};
pub use chrec_transform::{
    Declined, ExitBranch, Expander, Key, PassContext, SimpleLoop, Transform, Unit,
};
