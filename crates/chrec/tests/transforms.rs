//! Runs the cases in `test-data/transforms`. Their format is described in `docs/testing.md`.

mod common;

#[test]
fn transforms_refine_their_input() {
    common::for_each_case("transforms", |path, text| {
        let snapshot = chrec::testing::run_case(None, text)?;
        expect_test::expect_file![path.with_extension("snap")].assert_eq(&snapshot);
        Ok(())
    });
}
