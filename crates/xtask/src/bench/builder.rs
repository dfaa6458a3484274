//! From the builder's first instruction to the result of a call.

use std::time::Instant;

use anyhow::{Result, ensure};
use chrec::jit::{BinaryOp, Builder, Built, Jit, Type};

use super::Options;
use super::timing::percentile;

const FUNCTIONS_PER_TURN: usize = 200;

/// Each `factor` is a new constant inside the loop, so the loop is optimised and compiled anew.
fn scaled_sum(factor: i64) -> Result<Built> {
    let long = || Type::Int(64);
    let (mut builder, [numbers, count]) = Builder::new("f", [Type::Pointer(0), long()], long());
    let sum = builder.variable(0_i64);
    builder.for_range(0_i64, count, |builder, i| {
        let address = builder.element(long(), numbers, i);
        let number = builder.load(long(), address);
        let (old, term) = (builder.get(&sum), builder.binary(BinaryOp::Mul, number, factor));
        let new = builder.binary(BinaryOp::Add, old, term);
        builder.set(&sum, new);
    });
    let result = builder.get(&sum);
    builder.return_value(result);
    Ok(builder.try_finish()?)
}

pub fn latency(options: &Options) -> Result<()> {
    let (mut jit, numbers) = (Jit::new(""), [1_i64, 2, 3, 4]);
    jit.define_built([scaled_sum(1)?])?;
    let function = jit.function::<(*const i64, usize), i64>("f")?;
    let (mut building, mut whole) = (Vec::new(), Vec::new());
    for factor in (2..).take(options.turns.get() * FUNCTIONS_PER_TURN) {
        let start = Instant::now();
        let built = scaled_sum(factor)?;
        building.push(start.elapsed());
        jit.define_built([built])?;
        let sum = function.call((numbers.as_ptr(), numbers.len()))?;
        whole.push(start.elapsed());
        ensure!(sum == 10 * factor, "the call gave a wrong result");
    }
    let (whole, building) = (percentile(whole, 50), percentile(building, 50));
    println!(
        "building, compiling and calling a loop takes {whole:.0?}; building is {building:.1?}"
    );
    Ok(())
}
