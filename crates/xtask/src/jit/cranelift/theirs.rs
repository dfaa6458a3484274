//! A kernel through cranelift-jit, with the same shapes of loops as chrec's builder makes.

use anyhow::Result;
use chrec::jit::{BinaryOp, Predicate};
use cranelift_codegen::Context;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};

use super::kernels::{Condition, Expr, Kernel, RESULT, Statement, VARIABLES};

/// A JIT, and the tables that serve one function after another.
pub struct Cranelift {
    module: JITModule,
    context: Context,
    builder_context: FunctionBuilderContext,
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    array: Value,
    length: Value,
    variables: [Variable; VARIABLES],
}

impl Cranelift {
    pub fn new() -> Result<Cranelift> {
        let flags = [("opt_level", "speed"), ("enable_verifier", "false")];
        let module = JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names())?);
        let (context, builder_context) = (module.make_context(), FunctionBuilderContext::new());
        Ok(Cranelift { module, context, builder_context })
    }

    /// Gives the address of the code.
    pub fn compile(&mut self, name: &str, kernel: &Kernel) -> Result<usize> {
        let signature = &mut self.context.func.signature;
        signature.params.extend([AbiParam::new(I64); 2]);
        signature.returns.push(AbiParam::new(I64));
        let function = self.module.declare_function(name, Linkage::Export, signature)?;

        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder_context);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let [array, length] = [0, 1].map(|position| builder.block_params(entry)[position]);
        let zero = builder.ins().iconst(I64, 0);
        let variables = std::array::from_fn(|_| builder.declare_var(I64));
        for variable in variables {
            builder.def_var(variable, zero);
        }
        let mut translator = Translator { builder, array, length, variables };
        translator.statements(&kernel.0);
        let mut builder = translator.builder;
        let result = builder.use_var(variables[RESULT]);
        builder.ins().return_(&[result]);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());

        self.module.define_function(function, &mut self.context)?;
        self.module.clear_context(&mut self.context);
        self.module.finalize_definitions()?;
        Ok(self.module.get_finalized_function(function) as usize)
    }
}

impl Translator<'_> {
    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Set(variable, value) => {
                    let value = self.expr(value);
                    self.builder.def_var(self.variables[*variable], value);
                }
                Statement::Store(index, value) => {
                    let (address, value) = (self.address(index), self.expr(value));
                    self.builder.ins().store(MemFlagsData::trusted(), value, address, 0);
                }
                Statement::If(condition, then, otherwise) => {
                    self.if_else(condition, [then, otherwise])
                }
                Statement::While(condition, body) => self.while_loop(condition, body),
                Statement::For(variable, end, body) => {
                    self.for_loop(self.variables[*variable], end, body)
                }
            }
        }
    }

    fn if_else(&mut self, condition: &Condition, arms: [&[Statement]; 2]) {
        let [first, second, join] = [(); 3].map(|()| self.builder.create_block());
        let holds = self.condition(condition);
        self.builder.ins().brif(holds, first, &[], second, &[]);
        for (block, arm) in [first, second].into_iter().zip(arms) {
            self.builder.switch_to_block(block);
            self.statements(arm);
            self.builder.ins().jump(join, &[]);
        }
        self.builder.switch_to_block(join);
    }

    fn while_loop(&mut self, condition: &Condition, body: &[Statement]) {
        let [header, first, exit] = [(); 3].map(|()| self.builder.create_block());
        self.builder.ins().jump(header, &[]);
        self.builder.switch_to_block(header);
        let holds = self.condition(condition);
        self.builder.ins().brif(holds, first, &[], exit, &[]);
        self.builder.switch_to_block(first);
        self.statements(body);
        self.builder.ins().jump(header, &[]);
        self.builder.switch_to_block(exit);
    }

    fn for_loop(&mut self, counter: Variable, end: &Expr, body: &[Statement]) {
        let [header, exit] = [(); 2].map(|()| self.builder.create_block());
        let end = self.expr(end);
        let go_on_from = |builder: &mut FunctionBuilder<'_>, value: Value| {
            builder.def_var(counter, value);
            let goes_on = builder.ins().icmp(IntCC::SignedLessThan, value, end);
            builder.ins().brif(goes_on, header, &[], exit, &[]);
        };
        let zero = self.builder.ins().iconst(I64, 0);
        go_on_from(&mut self.builder, zero);
        self.builder.switch_to_block(header);
        self.statements(body);
        let (now, one) = (self.builder.use_var(counter), self.builder.ins().iconst(I64, 1));
        let next = self.builder.ins().iadd(now, one);
        go_on_from(&mut self.builder, next);
        self.builder.switch_to_block(exit);
    }

    fn condition(&mut self, Condition(left, predicate, right): &Condition) -> Value {
        let code = match predicate {
            Predicate::Ne => IntCC::NotEqual,
            Predicate::Slt => IntCC::SignedLessThan,
            Predicate::Sgt => IntCC::SignedGreaterThan,
            other => unreachable!("no kernel uses {other:?}"),
        };
        let (left, right) = (self.expr(left), self.expr(right));
        self.builder.ins().icmp(code, left, right)
    }

    fn address(&mut self, index: &Expr) -> Value {
        let (index, three) = (self.expr(index), self.builder.ins().iconst(I64, 3));
        let offset = self.builder.ins().ishl(index, three);
        self.builder.ins().iadd(self.array, offset)
    }

    fn expr(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Number(number) => self.builder.ins().iconst(I64, *number),
            Expr::Length => self.length,
            Expr::Var(variable) => self.builder.use_var(self.variables[*variable]),
            Expr::Load(index) => {
                let address = self.address(index);
                self.builder.ins().load(I64, MemFlagsData::trusted(), address, 0)
            }
            Expr::Binary(op, pair) => {
                let [left, right] = pair.each_ref().map(|own| self.expr(own));
                let instruction = self.builder.ins();
                match op {
                    BinaryOp::Add => instruction.iadd(left, right),
                    BinaryOp::Mul => instruction.imul(left, right),
                    BinaryOp::And => instruction.band(left, right),
                    BinaryOp::Xor => instruction.bxor(left, right),
                    BinaryOp::LShr => instruction.ushr(left, right),
                    other => unreachable!("no kernel uses {other:?}"),
                }
            }
        }
    }
}
