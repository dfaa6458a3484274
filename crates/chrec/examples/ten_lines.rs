//! From IR text to a checked callable, which follows a redefinition.

fn main() -> Result<(), chrec::jit::Error> {
    let mut jit =
        chrec::jit::Jit::new("define i64 @scale(i64 %x) { %y = mul i64 %x, 2  ret i64 %y }");
    let scale = jit.function::<(i64,), i64>("scale")?;
    assert_eq!(scale.call((21,))?, 42);

    jit.define("define i64 @scale(i64 %x) { %y = mul i64 %x, 3  ret i64 %y }")?;
    assert_eq!(scale.call((21,))?, 63);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
