//! `invoke`, `landingpad` and `resume`.

use chrec_ir::{BlockId, Int, Op, Type, ValueId};
use cranelift_codegen::ir::{Block, ExceptionTag, InstBuilder, Value, types};
use smallvec::smallvec;

use super::scalars::{Kind, leaves};
use super::{Parts, Translator, UNREACHABLE};
use crate::compiled::{Import, Supported, Unsupported, refuse};

/// Where a call goes on if its callee unwinds.
#[derive(Clone, Copy)]
pub(super) struct Handler {
    pub(super) block: Block,
    pub(super) action: ExceptionTag,
}

impl Translator<'_> {
    pub(super) fn invoke(&mut self, value: ValueId, block: BlockId) -> Supported<()> {
        let &[normal, pad] = self.body.get(value).targets else {
            unreachable!("an `invoke` has two targets")
        };
        let action = self.action_of(self.body.first_non_phi(pad))?.map(ExceptionTag::from_u32);
        // Cranelift would keep the values for the pad's phis in registers across the call.
        let edge = self.cold_block();
        self.append_exception_parameters(edge);
        match self.call(value, action.map(|action| Handler { block: edge, action })) {
            Ok(result) => {
                self.define(value, result);
                self.jump(block, normal, &[]);
            }
            Err(error) => self.trap_for(Unsupported { at: Some(value), ..error }),
        }

        self.builder.switch_to_block(edge);
        let exception = self.builder.block_params(edge).to_vec();
        self.jump(block, pad, &exception);
        Ok(())
    }

    /// The exception, and the selector of the clause that has caught it.
    pub(super) fn append_exception_parameters(&mut self, block: Block) {
        self.builder.append_block_param(block, types::I64);
        self.builder.append_block_param(block, types::I64);
    }

    pub(super) fn landing_pad(&mut self, pad: ValueId, parameters: &[Value]) -> Supported<Parts> {
        let leaves = leaves(self.type_of(pad))?;
        if leaves.len() > parameters.len()
            || leaves.iter().any(|leaf| !matches!(leaf.kind, Kind::Int(..=64)))
        {
            return refuse(format!("an exception of type {}", self.type_of(pad)));
        }
        Ok(leaves
            .iter()
            .zip(parameters)
            .map(|(leaf, &word)| self.narrowed_bits(word, 64, leaf.kind))
            .collect())
    }

    pub(super) fn resume(&mut self, data: chrec_ir::Value<'_>) -> Supported<()> {
        let parts = self.parts(data.operands[0])?;
        let Some(&exception) = parts.first() else { return refuse("an empty exception") };
        self.helper("_Unwind_Resume", &[exception], Kind::POINTER);
        self.builder.ins().trap(UNREACHABLE);
        Ok(())
    }

    /// `llvm.eh.typeid.for`
    pub(super) fn type_id(&mut self, ty: ValueId) -> Supported<Parts> {
        let selector = self.selector(ty)?;
        Ok(smallvec![self.int(Int::from_signed(32, selector.into()))])
    }

    /// `None` for a pad that no exception enters.
    fn action_of(&mut self, pad: ValueId) -> Supported<Option<u32>> {
        if let Some(&known) = self.actions.get(&pad) {
            return Ok(known);
        }
        let (body, mut selectors) = (self.body, Vec::new());
        let Op::LandingPad { cleanup } = body.op(pad) else {
            return refuse("the exceptions of Windows or WebAssembly");
        };
        let Some(personality) = body.roots().personality.and_then(|own| self.global_behind(own))
        else {
            return refuse("a personality that is no function");
        };
        for &clause in body.get(pad).operands {
            selectors.extend(match body.ty(clause) {
                Type::Compound(_) => self.filter(clause)?,
                _ => Some(self.selector(clause)?),
            });
        }
        self.landing_pads.personality = Some(self.imports.position(Import::Address(personality)));
        let is_entered = cleanup || !selectors.is_empty();
        let action = is_entered.then(|| self.landing_pads.action(&selectors, cleanup));
        self.actions.insert(pad, action);
        Ok(action)
    }

    /// `None` for a list with a null, which allows every exception. It must stay out of the table,
    /// since C++'s personality takes a null for any type only in a `catch`.
    fn filter(&mut self, list: ValueId) -> Supported<Option<i64>> {
        let list = self.body.get(list);
        if list.op == Op::Null && list.ty.member(0).is_some()
            || list.operands.iter().any(|&ty| self.body.op(ty) == Op::Null)
        {
            return Ok(None);
        }
        let selectors =
            list.operands.iter().map(|&ty| self.selector(ty)).collect::<Supported<Vec<_>>>()?;
        Ok(Some(self.landing_pads.filter(&selectors)))
    }

    fn selector(&mut self, ty: ValueId) -> Supported<i64> {
        let import = match self.global_behind(ty) {
            Some(global) => Some(self.imports.position(Import::Address(global))),
            None if self.body.op(ty) == Op::Null => None,
            None => return refuse("a type of exception that is no global"),
        };
        Ok(self.landing_pads.selector(import))
    }
}
