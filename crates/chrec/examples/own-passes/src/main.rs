//! Shows what the two passes make of a function, and then runs it as machine code.

use chrec::Session;
use chrec::jit::Jit;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pipeline = own_passes::pipeline();
    let session = Session::new(include_str!("hash.ll"));
    for remark in session.remarks(&pipeline) {
        println!("; {remark}");
    }
    println!("{}", session.optimize(&pipeline)?);

    let mut jit = Jit::from_session(session);
    jit.set_pipeline(pipeline)?;
    let hash = jit.function::<(i32, i32), i32>("hash")?;
    println!("; hash(1, 10) = {}", hash.call((1, 10))?);
    Ok(())
}
