//! Builds a function from Rust, with variables and loops in place of phis.
//!
//! Each method adds instructions to an editor through the IR's own builder, and checks their types.

mod aggregates;
mod arithmetic;
mod built;
mod calls;
mod control;
mod exceptions;
mod finish;
mod global;
mod memory;
mod mistake;
mod operand;
mod prototype;
mod variables;

use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use chrec_ir::{
    BlockId, DataLayout, Editor, Header, Id, Instruction, Op, Origin, Position, Site,
    SourcePosition, Table, Type, ValueId, check_types,
};

pub use built::Built;
pub use control::Label;
use control::Loop;
pub use global::Global;
pub use memory::Access;
use mistake::Checked;
pub use mistake::{Mistake, MistakeKind};
pub use operand::Operand;
use operand::{Content, Reading};
pub use prototype::{Callee, Prototype};
use variables::History;
pub use variables::Variable;

/// A new builder has room for so many values.
const USUAL_SIZE: usize = 64;

/// Builds one function. What [`Builder::try_finish`] gives goes to [`super::Jit::define_built`].
///
/// No method panics. The first [`Mistake`] is kept, with its line of Rust, and all that follows it
/// is ignored.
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
/// let mut jit = Jit::new("");
/// jit.define_built([builder.try_finish()?])?;
/// assert_eq!(jit.function::<(i64,), i64>("triangle")?.call((101,))?, 5050);
/// # Ok::<(), chrec::jit::Error>(())
/// ```
pub struct Builder {
    id: BuilderId,
    prototype: Prototype,
    editor: Editor,
    /// Where instructions go.
    block: BlockId,
    /// A block that nothing leads to. It takes all that is built between a jump and the next label.
    unreachable: BlockId,
    /// The last block that was begun. New ones are written after it.
    last_block: BlockId,
    /// One for each step. An instruction's origin is the step that has made it.
    sites: Table<ValueId, Site>,
    position: Option<SourcePosition>,
    variables: Vec<History>,
    /// The enclosing loops, outermost first.
    loops: Vec<Loop>,
    /// The landing pad of the innermost `try_catch`.
    landing_pad: Option<BlockId>,
    mistake: Option<Mistake>,
}

/// No two builders have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct BuilderId(u64);

impl Builder {
    /// Begins an external function with no attributes, and gives its parameters.
    #[track_caller]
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
    #[track_caller]
    pub fn with_parameters(
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> (Builder, Vec<Operand>) {
        Builder::define(&Prototype::new(name, parameters.iter().cloned(), result))
    }

    /// Begins the function that a prototype describes, and gives its parameters.
    pub fn define(prototype: &Prototype) -> (Builder, Vec<Operand>) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let signature = &prototype.signature;
        let mut editor = empty_editor(signature.result_type.clone());
        editor.reserve(USUAL_SIZE, USUAL_SIZE / 4);
        editor.edit_header(|header| {
            header.convention = signature.convention.clone();
            header.result_attributes = signature.result.clone();
            header.is_variadic = signature.is_variadic;
            header.attributes = signature.function.clone();
        });
        for (ty, attributes) in signature.parameter_types.iter().zip(&signature.parameters) {
            let parameter = Instruction::new(Op::Parameter, ty.clone(), &[])
                .with_detail(|detail| detail.attributes = attributes.clone());
            editor.add_parameter(parameter, Origin::fresh(""));
        }
        let [entry, unreachable] = [(); 2].map(|()| editor.add_block(Origin::fresh("")));
        let builder = Builder {
            id: BuilderId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            prototype: prototype.clone(),
            block: entry,
            unreachable,
            last_block: entry,
            editor,
            sites: Vec::with_capacity(USUAL_SIZE).into(),
            position: None,
            variables: Vec::new(),
            loops: Vec::new(),
            landing_pad: None,
            mistake: prototype.mistake.clone(),
        };
        let parameters =
            builder.editor.parameters().iter().map(|&value| builder.operand(value)).collect();
        (builder, parameters)
    }

    /// Says which place in your user's program the following instructions stand for. Lines and
    /// columns count from one.
    pub fn set_position(&mut self, file: &str, line: u32, column: u32) {
        let file = match self.position.take() {
            Some(old) if *old.file == *file => old.file,
            _ => file.into(),
        };
        // Debug information has 16 bits for a column, and zero for one that is not known.
        self.position = Some(SourcePosition { file, line, column: column.try_into().unwrap_or(0) });
    }

    /// The first mistake so far. Those of control flow are found only by [`Builder::try_finish`].
    pub fn mistake(&self) -> Option<&Mistake> {
        self.mistake.as_ref()
    }

    /// Does the work of one of the user's calls, and checks the types of what that adds. It gives
    /// `None` if there is a mistake, or has been one.
    #[track_caller]
    fn step<T>(&mut self, work: impl FnOnce(&mut Builder) -> Checked<T>) -> Option<T> {
        if self.mistake.is_some() {
            return None;
        }
        let (at, first) = (Location::caller(), self.editor.value_count());
        self.sites.push(Site { built_at: at, position: self.position.clone() });
        let outcome = work(self).and_then(|result| {
            for index in first..self.editor.value_count() {
                self.check(ValueId::at(index))?;
            }
            Ok(result)
        });
        outcome.map_err(|kind| self.mistake = Some(Mistake { kind, at })).ok()
    }

    /// A step that has a result.
    #[track_caller]
    fn compute(&mut self, work: impl FnOnce(&mut Builder) -> Checked<ValueId>) -> Operand {
        match self.step(work) {
            Some(value) => self.operand(value),
            None => Operand::poison(Type::Void),
        }
    }

    fn check(&self, value: ValueId) -> Checked<()> {
        let data = self.editor.get(value);
        if *data.ty != Type::Void {
            mistake::check_value_type(data.ty)?;
        }
        let declares_scope = data.op == Op::Intrinsic(chrec_ir::Intrinsic::ScopeDeclaration);
        mistake::require(!declares_scope, "a scope is metadata, which cannot be built")?;
        check_types(&self.editor, data).map_err(|rule| {
            let operands = data.operands.iter().map(|&operand| self.editor.ty(operand).clone());
            MistakeKind::Types { rule, operands: operands.collect() }
        })
    }

    /// The IR's builder, for the present step.
    fn ir(&mut self) -> chrec_ir::Builder<'_> {
        self.ir_at(Position::End(self.block))
    }

    fn ir_at(&mut self, position: Position) -> chrec_ir::Builder<'_> {
        let origin = Origin::derived(self.site(), "built");
        self.editor.at(position).with_origin(origin)
    }

    /// The number of the present step.
    fn site(&self) -> ValueId {
        ValueId::at(self.sites.len() - 1)
    }

    fn operand(&self, value: ValueId) -> Operand {
        Operand { ty: self.editor.ty(value).clone(), content: Content::Value(self.id, value) }
    }

    /// Takes an operand from the user.
    fn accept(&mut self, operand: impl Into<Operand>) -> Checked<ValueId> {
        let operand = operand.into();
        self.accept_as(&operand, &operand.ty, Reading::Bits)
    }

    /// Takes an operand from the user in a place that has a type, which a number then takes too.
    fn accept_as(&mut self, operand: &Operand, ty: &Type, reading: Reading) -> Checked<ValueId> {
        match operand.content {
            Content::Value(builder, _) if builder != self.id => Err(MistakeKind::Foreign),
            Content::Value(_, value) => {
                mistake::check_value_type(&operand.ty)?;
                operand.check_is(ty)?;
                Ok(value)
            }
            _ => operand.add_constant(&mut self.editor, ty, reading),
        }
    }

    /// Takes two operands that must have one type. A number takes that of the other.
    fn accept_pair(
        &mut self,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        reading: Reading,
    ) -> Checked<(ValueId, ValueId)> {
        let (left, right) = (left.into(), right.into());
        let ty = if left.is_number() && !right.is_number() { &right.ty } else { &left.ty };
        Ok((self.accept_as(&left, ty, reading)?, self.accept_as(&right, ty, reading)?))
    }

    fn accept_all(&mut self, operands: &[Operand]) -> Checked<Vec<ValueId>> {
        operands.iter().map(|operand| self.accept(operand)).collect()
    }
}

/// The types get the module's layout when the item is defined.
fn empty_editor(result: Type) -> Editor {
    Editor::empty(Arc::new(Header::new(result, Arc::clone(&DataLayout::unstated().target))))
}
