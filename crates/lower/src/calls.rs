//! Lowers `call`, `invoke` and `callbr`, with what the callee's declaration adds.

use std::sync::Arc;

use chrec_ir::{Call, Effects, Flags, Intrinsic, Op, Passing, Shape, Type, ValueData};
use chrec_syntax::{Node, SyntaxKind};

use crate::function::FunctionLowerer;
use crate::instructions::local_in_metadata;
use crate::lowerer::{Failed, Lowered};
use crate::symbols::Symbol;

impl<'t> FunctionLowerer<'_, '_, 't> {
    pub(crate) fn call(
        &mut self,
        node: Node<'t>,
        opcode: &str,
        data: &mut ValueData,
    ) -> Lowered<()> {
        let before_type = |part: &Node<'t>| part.kind() != SyntaxKind::Type;
        let mut result = self.lowerer.attributes(node.children().take_while(before_type))?;
        let mut function = self.lowerer.attributes(node.children().skip_while(before_type))?;
        let stated = self.lowerer.ty(node.child(SyntaxKind::Type).ok_or(Failed)?)?;
        let callee_node = node.child(SyntaxKind::Value).ok_or(Failed)?;
        let space = result.address_space.unwrap_or(self.lowerer.layout().program_space);
        let callee = self.operand(callee_node, &Type::Pointer(space))?;
        data.operands.push(callee);
        let symbol = self.lowerer.symbols.get(&callee).copied();
        let (returned, parameters, variadic) = match stated.shape() {
            Some(Shape::Function { result, parameters, variadic }) => {
                (result, Some(parameters), *variadic)
            }
            _ => (&stated, None, false),
        };
        data.ty = returned.clone();

        let mut arguments = Vec::with_capacity(node.children_of(SyntaxKind::Argument).count());
        let mut written = 0;
        for (position, argument) in node.children_of(SyntaxKind::Argument).enumerate() {
            written += 1;
            let ty = self.lowerer.ty(argument.child(SyntaxKind::Type).ok_or(Failed)?)?;
            if parameters.is_some_and(|parameters| {
                parameters.get(position).map_or(!variadic, |wanted| *wanted != ty)
            }) {
                return self
                    .lowerer
                    .error(argument, format!("this argument does not fit the type {stated}"));
            }
            let Some(value) = argument.child(SyntaxKind::Value) else { continue };
            data.operands.push(self.operand(value, &ty)?);
            let mut attributes = self.lowerer.attributes(argument.children())?;
            attributes.flags.set(Flags::RANGED, attributes.range.is_some());
            if let Some(declared) =
                symbol.and_then(|symbol| symbol.signature.parameters.get(position))
            {
                attributes.merge(declared);
            }
            let copy_align = attributes.align.filter(|_| attributes.by_value.is_some());
            arguments.push(Passing {
                flags: attributes.flags,
                by_value: attributes.by_value,
                copy_align,
            });
        }
        if parameters.is_some_and(|parameters| written < parameters.len()) {
            return self
                .lowerer
                .error(node, format!("this call has too few arguments for the type {stated}"));
        }
        let wraps_local = |argument: Node<'t>| {
            argument.descendants().any(|part| local_in_metadata(part).is_some())
        };
        if written > arguments.len()
            && let Some(argument) =
                node.children_of(SyntaxKind::Argument).find(|&argument| wraps_local(argument))
        {
            return self
                .lowerer
                .error(argument, "a local value as metadata is supported only in debug records");
        }
        data.flags.set(Flags::HIDDEN_ARGUMENTS, written > arguments.len());
        let bundles = node.child(SyntaxKind::Bundles);
        for argument in bundles.into_iter().flat_map(Node::children) {
            self.other_argument(argument, data)?;
        }
        for target in node.children_of(SyntaxKind::BlockReference) {
            data.targets.push(self.block(target)?);
        }

        if let Some(symbol) = symbol {
            result.merge(&symbol.signature.result);
            function.merge(&symbol.signature.function);
        }
        result.apply(data);
        let intrinsic = symbol.and_then(|symbol| symbol.intrinsic);
        let mut effects = (Effects::UNKNOWN - function.excluded) | function.added;
        // A bundle's operands may be read or written whatever the callee does.
        if bundles.is_some() && intrinsic != Some(Intrinsic::Assume) {
            effects |= Effects::MEMORY;
        }
        // A speculated call drops its own `noundef`, but not one in the callee's header.
        let demands_values = |symbol: &Symbol| {
            symbol.signature.parameters.iter().any(|wanted| wanted.flags.contains(Flags::NOUNDEF))
        };
        if !effects.contains(Effects::MAY_TRAP)
            && intrinsic.is_none()
            && symbol.is_some_and(demands_values)
        {
            effects |= Effects::MAY_TRAP;
        }
        // The caller makes the copy, so the callee's attributes do not speak of it.
        if arguments.iter().any(|passed| passed.by_value.is_some()) {
            effects |= Effects::READS | Effects::ARGUMENT_MEMORY | Effects::MAY_TRAP;
        }
        if callee_node.word(0) == "asm" && callee_node.word(1) == "sideeffect" {
            effects |= Effects::READS | Effects::WRITES | Effects::MAY_TRAP;
        }
        let is_volatile =
            |flag: Node<'t>| !matches!(flag.word(flag.tokens().len() - 1), "false" | "0");
        if matches!(
            intrinsic,
            Some(Intrinsic::MemoryCopy | Intrinsic::MemoryMove | Intrinsic::MemorySet)
        ) && node.children_of(SyntaxKind::Argument).last().is_some_and(is_volatile)
        {
            effects |= Effects::MEMORY | Effects::MAY_NOT_RETURN;
        }
        let fixed_arguments =
            parameters.filter(|_| variadic).map(|parameters| parameters.len() as u32);
        let call = Arc::new(Call { intrinsic, effects, arguments, fixed_arguments });
        data.op = match opcode {
            "call" => Op::Call(call),
            "invoke" => Op::Invoke(call),
            _ => Op::CallBranch(call),
        };
        Ok(())
    }

    /// An operand of a bundle or a funclet pad.
    pub(crate) fn other_argument(
        &mut self,
        argument: Node<'t>,
        data: &mut ValueData,
    ) -> Lowered<()> {
        let wrapped = argument.descendants().filter_map(local_in_metadata);
        for (ty, value) in argument
            .child(SyntaxKind::Type)
            .zip(argument.child(SyntaxKind::Value))
            .into_iter()
            .chain(wrapped)
        {
            let ty = self.lowerer.ty(ty)?;
            data.operands.push(self.operand(value, &ty)?);
        }
        Ok(())
    }
}
