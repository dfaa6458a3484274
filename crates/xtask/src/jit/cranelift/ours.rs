//! A kernel through chrec's builder.

use anyhow::Result;
use chrec::jit::{Builder, Jit, Operand, Type, Variable};

use super::kernels::{Condition, Expr, Kernel, RESULT, Statement, VARIABLES};

const LONG: Type = Type::Int(64);

struct Frame {
    array: Operand,
    length: Operand,
    variables: [Variable; VARIABLES],
}

/// Gives the address of the code.
pub fn compile(jit: &mut Jit, name: &str, kernel: &Kernel) -> Result<usize> {
    let (mut builder, [array, length]) = Builder::new(name, [Type::POINTER, LONG], LONG);
    let frame =
        Frame { array, length, variables: std::array::from_fn(|_| builder.variable(0_i64)) };
    frame.statements(&mut builder, &kernel.0);
    let result = builder.get(&frame.variables[RESULT]);
    builder.return_value(result);
    jit.define_built([builder.try_finish()?])?;
    Ok(jit.address(name)?)
}

impl Frame {
    fn statements(&self, builder: &mut Builder, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Set(variable, value) => {
                    let value = self.expr(builder, value);
                    builder.set(&self.variables[*variable], value);
                }
                Statement::Store(index, value) => {
                    let (address, value) =
                        (self.address(builder, index), self.expr(builder, value));
                    builder.store(value, address);
                }
                Statement::If(condition, then, otherwise) => {
                    let holds = self.condition(builder, condition);
                    builder.if_else(
                        holds,
                        |builder| self.statements(builder, then),
                        |builder| self.statements(builder, otherwise),
                    );
                }
                Statement::While(condition, body) => builder.while_loop(
                    |builder| self.condition(builder, condition),
                    |builder| self.statements(builder, body),
                ),
                Statement::For(variable, end, body) => {
                    let end = self.expr(builder, end);
                    builder.for_range(0_i64, end, |builder, counter| {
                        builder.set(&self.variables[*variable], counter);
                        self.statements(builder, body);
                    });
                }
            }
        }
    }

    fn condition(
        &self,
        builder: &mut Builder,
        Condition(left, predicate, right): &Condition,
    ) -> Operand {
        let (left, right) = (self.expr(builder, left), self.expr(builder, right));
        builder.compare(*predicate, left, right)
    }

    fn address(&self, builder: &mut Builder, index: &Expr) -> Operand {
        let index = self.expr(builder, index);
        builder.element(LONG, &self.array, index)
    }

    fn expr(&self, builder: &mut Builder, expr: &Expr) -> Operand {
        match expr {
            Expr::Number(number) => (*number).into(),
            Expr::Length => self.length.clone(),
            Expr::Var(variable) => builder.get(&self.variables[*variable]),
            Expr::Load(index) => {
                let address = self.address(builder, index);
                builder.load(LONG, address)
            }
            Expr::Binary(op, pair) => {
                let [left, right] = pair.each_ref().map(|own| self.expr(builder, own));
                builder.binary(*op, left, right)
            }
        }
    }
}
