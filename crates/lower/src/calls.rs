//! Lowers `call`, `invoke` and `callbr`.

use chrec_ir::{
    Bundle, Call, Detail, Instruction, Intrinsic, Op, Payload, Shape, TailKind, Type, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, spell};

use crate::ErrorKind;
use crate::attributes::after_type;
use crate::function::{FunctionLowerer, opcode_position};
use crate::instructions::{Types, local_in_metadata};
use crate::lowerer::{Failed, Lowered};
use crate::symbols::undeclared_flags;

impl<'t> FunctionLowerer<'_, '_, 't> {
    /// Fills in the type and the operands of `instruction`, whose operation says which kind of call
    /// it is, and gives its detail.
    pub(crate) fn call(
        &mut self,
        node: Node<'t>,
        instruction: &mut Instruction,
    ) -> Lowered<Detail> {
        let leading = self.lowerer().leading(node)?;
        let mut call = Call {
            convention: leading.convention,
            tail: opcode_position(node)
                .checked_sub(1)
                .and_then(|at| TailKind::from_keyword(node.word(at))),
            address_space: leading.address_space,
            forwards_variadic: forwards_variadic(node),
            ..Call::default()
        };
        let types = self.call_types(node, instruction, &mut call)?;
        let mut detail = Detail { attributes: leading.result, ..Detail::default() };

        let callee = node.child(SyntaxKind::Value).ok_or(Failed)?;
        let builtin = callee.word(0).strip_prefix("@llvm.");
        let intrinsic = builtin.and_then(|_| Intrinsic::from_name(&callee.word(0)[1..]));
        let intrinsic = intrinsic.filter(|_| instruction.op == Op::Call);
        if intrinsic == Some(Intrinsic::ScopeDeclaration) && self.declare_scopes(node, &mut detail)
        {
            instruction.op = Op::Intrinsic(Intrinsic::ScopeDeclaration);
        } else {
            if !intrinsic.is_some_and(|intrinsic| {
                self.make_intrinsic(intrinsic, callee, &types, instruction)
            }) {
                let space = call.address_space.unwrap_or(self.lowerer().layout().program_space);
                instruction.operands.push(self.operand(callee, &Type::Pointer(space))?);
            }
            for (argument, ty) in node.children_of(SyntaxKind::Argument).zip(&types) {
                instruction.operands.push(self.argument(argument, ty)?);
                call.arguments.push(self.lowerer().value_attributes(argument)?);
            }
        }
        self.call_attributes(node, &mut call);
        if let Some(name) = builtin.filter(|_| instruction.op.has_callee()) {
            let declared = self.constants.values.get(instruction.operands[0]).signature();
            call.function.flags |= undeclared_flags(name, declared);
        }
        if let Some(bundles) = node.child(SyntaxKind::Bundles) {
            call.bundles = self.bundles(bundles, instruction)?;
        }
        for target in node.children_of(SyntaxKind::BlockReference) {
            instruction.targets.push(self.block(target)?);
        }
        if instruction.op.has_callee() || call != Call::plain(call.arguments.len()) {
            detail.payload = Payload::Call(Box::new(call));
        }
        Ok(detail)
    }

    /// Sets the type of the result, and gives those of the arguments.
    fn call_types(
        &mut self,
        node: Node<'t>,
        instruction: &mut Instruction,
        call: &mut Call,
    ) -> Lowered<Types> {
        let lowerer = self.lowerer();
        let stated = lowerer.ty(node.child(SyntaxKind::Type).ok_or(Failed)?)?;
        let mut types = Types::new();
        for argument in node.children_of(SyntaxKind::Argument) {
            types.push(lowerer.ty(argument.child(SyntaxKind::Type).ok_or(Failed)?)?);
        }
        let Some(Shape::Function { result, parameters, variadic }) = stated.shape() else {
            instruction.ty = stated;
            return Ok(types);
        };
        for (position, argument) in node.children_of(SyntaxKind::Argument).enumerate() {
            if parameters.get(position).map_or(!variadic, |wanted| *wanted != types[position]) {
                return lowerer
                    .error(argument, format!("this argument does not fit the type {stated}"));
            }
        }
        if types.len() < parameters.len() {
            return lowerer
                .error(node, format!("this call has too few arguments for the type {stated}"));
        }
        instruction.ty = result.clone();
        call.fixed_arguments = variadic.then_some(parameters.len() as u32);
        Ok(types)
    }

    /// Makes the call one of `intrinsic`, if that [takes](Intrinsic::takes_call) it.
    fn make_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        callee: Node<'t>,
        types: &[Type],
        instruction: &mut Instruction,
    ) -> bool {
        let types: smallvec::SmallVec<[&Type; 4]> = types.iter().collect();
        if !intrinsic.takes_call(&instruction.ty, &types) {
            return false;
        }
        instruction.op = Op::Intrinsic(intrinsic);
        self.scratch.clear();
        intrinsic.write_name(&instruction.ty, &types, &mut self.scratch);
        if self.scratch != callee.word(0) {
            let written = self.annotations.add(|out| out.push_str(callee.word(0)));
            self.annotations.intrinsic_names.push((self.current, written));
        }
        true
    }

    /// Reads the argument of `llvm.experimental.noalias.scope.decl`, and says whether it is sound.
    fn declare_scopes(&mut self, node: Node<'t>, detail: &mut Detail) -> bool {
        let mut arguments = node.children_of(SyntaxKind::Argument);
        let list = arguments.next().and_then(|argument| argument.child(SyntaxKind::Metadata));
        if let (Some(list), None) = (list, arguments.next()) {
            detail.metadata.scopes = self.scopes(Some(list), None);
        }
        detail.metadata.scopes.is_some()
    }

    fn call_attributes(&mut self, node: Node<'t>, call: &mut Call) {
        let attributes = after_type(node);
        if attributes.clone().next().is_none() {
            return;
        }
        call.function = self.lowerer().function_attributes(attributes.clone());
        self.annotations.values[self.current].attributes = self.annotations.add(|out| {
            for attribute in attributes {
                out.push(' ');
                spell(attribute, out, |_| None);
            }
        });
    }

    #[inline]
    fn argument(&mut self, argument: Node<'t>, ty: &Type) -> Lowered<ValueId> {
        if let Some(value) = argument.child(SyntaxKind::Value) {
            return self.operand(value, ty);
        }
        if let Some((_, local)) = argument.descendants().find_map(local_in_metadata) {
            let message = "a local value as metadata is supported only in debug records";
            return self.lowerer().error_of_kind(
                ErrorKind::Unsupported,
                local.first_token(),
                message,
            );
        }
        Ok(self.constants.metadata(argument.child(SyntaxKind::Metadata).ok_or(Failed)?))
    }

    /// Adds the operands of `["tag"(i32 0), …]`.
    fn bundles(&mut self, node: Node<'t>, instruction: &mut Instruction) -> Lowered<Vec<Bundle>> {
        let tags: Vec<_> =
            node.own_tokens().filter(|token| token.kind == SyntaxKind::String).collect();
        let mut bundles: Vec<Bundle> =
            tags.iter().map(|&tag| Bundle { tag: node.text_of(tag).into(), length: 0 }).collect();
        for argument in node.children() {
            let ty = self.lowerer().ty(argument.child(SyntaxKind::Type).ok_or(Failed)?)?;
            instruction.operands.push(self.argument(argument, &ty)?);
            bundles[tags.partition_point(|tag| tag.start < argument.range().start) - 1].length += 1;
        }
        Ok(bundles)
    }
}

/// Whether the arguments end in `...`.
#[inline]
fn forwards_variadic(call: Node<'_>) -> bool {
    call.tokens().iter().any(|token| token.kind == SyntaxKind::Ellipsis)
        && call.own_tokens().any(|token| token.kind == SyntaxKind::Ellipsis)
}
