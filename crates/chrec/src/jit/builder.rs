//! Writes a function from Rust, with variables and loops in place of phis and blocks.

mod control;
mod mistake;
mod operand;

use std::fmt::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use chrec_ir::{BinaryOp, CastOp, FloatOp, FloatPredicate, Predicate, Type};

use control::Label;
use mistake::{Mistake, Reading};
pub use operand::Operand;
use operand::Origin;

use chrec_program::global_name;

/// Builds one function. What [`Builder::finish`] gives goes to [`super::Jit::define`], which checks
/// it: a mistake in the types is an error there, not a panic here. For a constant that does not fit
/// its place, and for another builder's operand or variable, the error names the line of Rust.
///
/// ```
/// use chrec::jit::{BinaryOp, Builder, Jit, Type};
///
/// let (mut builder, [n]) = Builder::new("triangle", [Type::Int(64)], Type::Int(64));
/// let sum = builder.variable(0_i64);
/// builder.for_range(0_i64, &n, |builder, i| {
///     let old = builder.get(&sum);
///     let new = builder.binary(BinaryOp::Add, old, i);
///     builder.set(&sum, new);
/// });
/// let result = builder.get(&sum);
/// builder.return_value(result);
///
/// let mut jit = Jit::new(&builder.finish());
/// assert_eq!(jit.function::<(i64,), i64>("triangle")?.call((101,))?, 5050);
/// # Ok::<(), chrec::jit::Error>(())
/// ```
pub struct Builder {
    /// No other builder has the same.
    id: u64,
    /// The first one.
    mistake: Option<Mistake>,
    header: String,
    /// The variables, which go first so that `mem2reg` finds them.
    allocas: String,
    body: String,
    /// How many values and blocks have been named.
    names: usize,
    /// Where each enclosing loop goes on and where it ends, outermost first.
    loops: Vec<(Label, Label)>,
    result: Type,
}

/// A place for a value that may change. The example of [`Builder`] sums into one.
#[derive(Clone, Debug)]
pub struct Variable {
    ty: Type,
    address: Operand,
}

impl Builder {
    /// Begins a function, and gives its parameters.
    pub fn new<const N: usize>(
        name: &str,
        parameters: [Type; N],
        result: Type,
    ) -> (Builder, [Operand; N]) {
        let (builder, operands) = Builder::with_parameters(name, &parameters, result);
        (builder, std::array::from_fn(|position| operands[position].clone()))
    }

    /// As [`Builder::new`], for a number of parameters that is known only at run time.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, parameters) = Builder::with_parameters("f", &[Type::BOOL], Type::Int(8));
    /// let result = builder.select(&parameters[0], 1_i8, 2_i8);
    /// builder.return_value(result);
    /// assert_eq!(Jit::new(&builder.finish()).call("f", &[Value::Int(0)])?, Value::Int(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_parameters(
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> (Builder, Vec<Operand>) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let parameter = |(position, ty): (usize, &Type)| Operand {
            ty: ty.clone(),
            text: format!("%p{position}"),
            origin: Origin::Builder(id),
        };
        let operands: Vec<Operand> = parameters.iter().enumerate().map(parameter).collect();
        let header = format!("define {result} {}({})", global_name(name), list(&operands));
        let (allocas, body, loops) = Default::default();
        (Builder { id, mistake: None, header, allocas, body, names: 0, loops, result }, operands)
    }

    /// The function as LLVM IR. Running off its end returns if it is `void`, and otherwise traps.
    pub fn finish(self) -> String {
        let Builder { header, allocas, body, .. } = self;
        if let Some(mistake) = self.mistake {
            return format!("{header} {{\nentry:\n  {}\n}}\n", mistake.as_terminator());
        }
        let end = if self.result == Type::Void {
            "ret void"
        } else {
            "call void @llvm.trap()\n  unreachable"
        };
        format!("{header} {{\nentry:\n{allocas}{body}  {end}\n}}\n")
    }

    /// A new variable that starts as `value`.
    #[track_caller]
    pub fn variable(&mut self, value: impl Into<Operand>) -> Variable {
        let (value, address) = (self.accept(value), self.name(Type::Pointer(0)));
        _ = writeln!(self.allocas, "  {} = alloca {}", address.text, value.ty);
        self.store(&value, &address);
        Variable { ty: value.ty, address }
    }

    /// What a variable holds now.
    #[track_caller]
    pub fn get(&mut self, variable: &Variable) -> Operand {
        self.load(variable.ty.clone(), &variable.address)
    }

    /// Assigns to a variable.
    #[track_caller]
    pub fn set(&mut self, variable: &Variable, value: impl Into<Operand>) {
        let value = self.accept_as(value, &variable.ty, Reading::Bits);
        self.store(value, &variable.address);
    }

    /// Integer arithmetic, which wraps.
    #[track_caller]
    pub fn binary(
        &mut self,
        op: BinaryOp,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let reading = if is_signed { Reading::Signed } else { Reading::Bits };
        self.pair(op.keyword(), None, reading, left.into(), right.into())
    }

    /// Arithmetic on floats.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [n]) = Builder::new("is_large", [Type::Int(32)], Type::BOOL);
    /// let x = builder.cast(CastOp::SignedToFloat, n, Type::Float(FloatKind::Double));
    /// let square = builder.float(FloatOp::Mul, &x, &x);
    /// let is_large = builder.compare_floats(FloatPredicate::Ogt, square, 99.5);
    /// builder.return_value(is_large);
    /// assert!(Jit::new(&builder.finish()).function::<_, bool>("is_large")?.call((-10,))?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn float(
        &mut self,
        op: FloatOp,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(op.keyword(), None, Reading::Bits, left.into(), right.into())
    }

    /// Compares integers or pointers.
    #[track_caller]
    pub fn compare(
        &mut self,
        predicate: Predicate,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(
            &format!("icmp {}", predicate.keyword()),
            Some(Type::BOOL),
            if predicate.is_signed() { Reading::Signed } else { Reading::Bits },
            left.into(),
            right.into(),
        )
    }

    /// Compares floats.
    #[track_caller]
    pub fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(
            &format!("fcmp {}", predicate.keyword()),
            Some(Type::BOOL),
            Reading::Bits,
            left.into(),
            right.into(),
        )
    }

    /// Converts to another type.
    #[track_caller]
    pub fn cast(&mut self, op: CastOp, value: impl Into<Operand>, to: Type) -> Operand {
        let value = self.accept(value);
        self.emit(to.clone(), format_args!("{} {value} to {to}", op.keyword()))
    }

    /// One of two values.
    #[track_caller]
    pub fn select(
        &mut self,
        condition: impl Into<Operand>,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Operand {
        let (condition, yes, no) = (self.accept(condition), self.accept(yes), self.accept(no));
        self.emit(yes.ty.clone(), format_args!("select {condition}, {yes}, {no}"))
    }

    /// The address of an element in the array at `base`.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [pair]) = Builder::new("copy", [Type::Pointer(0)], Type::Void);
    /// let first = builder.load(Type::Int(8), &pair);
    /// let second = builder.element(Type::Int(8), &pair, 1);
    /// builder.store(first, second);
    /// builder.return_void();
    /// let mut pair = [7_u8, 0];
    /// Jit::new(&builder.finish()).function::<_, ()>("copy")?.call((pair.as_mut_ptr(),))?;
    /// assert_eq!(pair, [7, 7]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn element(
        &mut self,
        element: Type,
        base: impl Into<Operand>,
        index: impl Into<Operand>,
    ) -> Operand {
        let (base, index) = (self.accept(base), self.accept(index));
        self.emit(Type::Pointer(0), format_args!("getelementptr {element}, {base}, {index}"))
    }

    /// Reads memory.
    #[track_caller]
    pub fn load(&mut self, ty: Type, address: impl Into<Operand>) -> Operand {
        let address = self.accept(address);
        self.emit(ty.clone(), format_args!("load {ty}, {address}"))
    }

    /// Writes memory.
    #[track_caller]
    pub fn store(&mut self, value: impl Into<Operand>, address: impl Into<Operand>) {
        let (value, address) = (self.accept(value), self.accept(address));
        self.emit(Type::Void, format_args!("store {value}, {address}"));
    }

    /// Calls a function that the module defines or declares, or an intrinsic.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [x]) = Builder::new("ones", [Type::Int(8)], Type::Int(8));
    /// let ones = builder.call("llvm.ctpop.i8", &[x], Type::Int(8));
    /// builder.return_value(ones);
    /// assert_eq!(Jit::new(&builder.finish()).call("ones", &[Value::Int(7)])?, Value::Int(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: &[Operand], result: Type) -> Operand {
        for argument in arguments {
            self.accept(argument);
        }
        self.emit(
            result.clone(),
            format_args!("call {result} {}({})", global_name(name), list(arguments)),
        )
    }

    fn name(&mut self, ty: Type) -> Operand {
        self.names += 1;
        Operand { ty, text: format!("%v{}", self.names - 1), origin: Origin::Builder(self.id) }
    }

    #[track_caller]
    fn pair(
        &mut self,
        opcode: &str,
        result: Option<Type>,
        reading: Reading,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let left = self.accept(left);
        let right = self.accept_as(right, &left.ty, reading);
        self.emit(
            result.unwrap_or(left.ty.clone()),
            format_args!("{opcode} {left}, {}", right.text),
        )
    }

    fn emit(&mut self, ty: Type, instruction: fmt::Arguments<'_>) -> Operand {
        let result = self.name(ty);
        _ = match result.ty {
            Type::Void => writeln!(self.body, "  {instruction}"),
            _ => writeln!(self.body, "  {} = {instruction}", result.text),
        };
        result
    }
}

fn list(operands: &[Operand]) -> String {
    operands.iter().map(Operand::to_string).collect::<Vec<_>>().join(", ")
}
